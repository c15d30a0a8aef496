//! Which names of one file fill which columns.

use std::io;
use std::sync::LazyLock;

use hashbrown::{HashMap, HashSet};

use super::Column;
use super::limits::{foreign, quoted};
use super::vendors::{OWN_TABLE, VENDORS, Vendor};

/// No column has a longer name.
const LONGEST_NAME: usize = 200;

/// A name without its case, spaces and punctuation.
pub fn key(name: &str) -> String {
    let mut key = String::new();
    push_key(&mut key, name);
    key
}

pub fn push_key(key: &mut String, name: &str) {
    for c in name.chars().filter(|c| c.is_alphanumeric()) {
        if c.is_ascii() { key.push(c.to_ascii_lowercase()) } else { key.extend(c.to_lowercase()) }
    }
}

/// Whether the user or any vendor has a column of this name.
pub fn is_known(name: &str, explicit: &[(Column, String)]) -> bool {
    static KNOWN: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let names = VENDORS.iter().chain([&OWN_TABLE]).flat_map(Vendor::names);
        names.map(|(_, name)| key(name)).collect()
    });
    name.len() <= LONGEST_NAME && {
        let name = key(name);
        KNOWN.contains(&name) || explicit.iter().any(|(_, header)| key(header) == name)
    }
}

pub struct Layout {
    pub vendor: &'static Vendor,
    /// Columns and their names, the preferred ones first. An index here is a name's rank.
    pub names: Vec<(Column, String)>,
    /// By key. A path that only leads to others has no ranks.
    ranks: HashMap<String, Vec<usize>>,
}

impl Layout {
    pub fn of_vendor(vendor: &'static Vendor) -> Self {
        let mut layout = Self { vendor, names: Vec::new(), ranks: HashMap::new() };
        vendor.names().for_each(|(column, name)| layout.add(column, name));
        layout
    }

    /// The layout for a table's header, or for the keys of the first objects of JSON. Later
    /// objects may have other keys, so that an open layout has every name that could occur.
    pub fn of_names(
        found: &[String],
        explicit: &[(Column, String)],
        is_open: bool,
    ) -> io::Result<Self> {
        let spellings: HashMap<_, _> = found.iter().rev().map(|name| (key(name), name)).collect();
        let has = |name: &str| spellings.contains_key(&key(name));
        let is_marked =
            |vendor: &&Vendor| vendor.marks.split('|').any(|all| all.split('+').all(has));
        let vendor = VENDORS.iter().find(is_marked).unwrap_or(&OWN_TABLE);
        let mut layout = Self { vendor, names: Vec::new(), ranks: HashMap::new() };

        let explicit = explicit.iter().map(|(column, name)| (*column, name.as_str()));
        let is_free = |&(column, _): &(Column, _)| explicit.clone().all(|(set, _)| set != column);
        let tiers: [Vec<_>; 3] = [
            explicit.clone().collect(),
            vendor.names().filter(is_free).collect(),
            OWN_TABLE.names().filter(is_free).collect(),
        ];
        for mut tier in tiers {
            tier.retain(|(_, name)| layout.ranks(&key(name)).is_none() && (is_open || has(name)));
            for (column, name) in tier {
                layout.add(column, spellings.get(&key(name)).map_or(name, |spelling| spelling));
            }
        }

        let missing =
            explicit.clone().find(|(_, name)| !is_open && !vendor.is_joined && !has(name));
        if let Some((_, name)) = missing {
            return Err(foreign(format!("it has no column {name:?}, only {}", listed(found))));
        }
        let is_found = |name: &str| has(name) || name.split('/').next().is_some_and(has);
        let columns: Vec<_> = layout
            .names
            .iter()
            .filter(|(_, name)| is_found(name))
            .map(|(column, _)| *column)
            .collect();
        if !vendor.is_joined && !columns.iter().any(|&c| c.is_text() || c == Column::Number) {
            return Err(foreign(format!(
                "found no column of text among {}: name one `title`, `abstract` or `text`, or set \
                 `Reader::column`",
                listed(found)
            )));
        }
        // Without an abstract or claims beside it, a `description` is not a patent's but the text.
        if !columns.iter().any(|c| matches!(c, Column::Abstract | Column::Claims))
            && is_free(&(Column::Description, ""))
            && has("description")
        {
            let described = layout.names.iter_mut().filter(|(c, _)| *c == Column::Description);
            described.for_each(|(column, _)| *column = Column::Abstract);
        }
        Ok(layout)
    }

    fn add(&mut self, column: Column, name: &str) {
        for (end, _) in name.match_indices('/') {
            self.ranks.entry(key(&name[..end])).or_default();
        }
        let ranks = self.ranks.entry(key(name)).or_default();
        if ranks.iter().all(|&rank| self.names[rank].0 != column) {
            ranks.push(self.names.len());
            self.names.push((column, name.to_owned()));
        }
    }

    /// The ranks of the name or path with this key: none if it only leads to others.
    pub fn ranks(&self, key: &str) -> Option<&[usize]> {
        self.ranks.get(key).map(Vec::as_slice)
    }

    pub fn column(&self, rank: usize) -> Column {
        self.names[rank].0
    }

    pub fn columns(&self) -> impl Iterator<Item = Column> {
        self.names.iter().map(|(column, _)| *column)
    }
}

fn listed(names: &[String]) -> String {
    let shown: Vec<_> = names.iter().take(12).map(|name| quoted(name)).collect();
    format!("[{}{}]", shown.join(", "), if names.len() > shown.len() { ", …" } else { "" })
}
