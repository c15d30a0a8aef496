//! The lists of patents that a report's numbers lead back to.

use hashbrown::HashMap;
use maud::Render;
use serde_json::{Value, json};

use super::wording::clipped;
use crate::Document;
use crate::corpus::Date;

/// The most patents that one list names.
const LONGEST: usize = 500;
/// The most that all lists name together. Long lists are cut to keep a page of any corpus small.
const BUDGET: usize = 20_000;

/// The number of a list. An element with it as `data-list` opens the list.
#[derive(Clone, Copy, Debug)]
pub struct Link(usize);

impl Render for Link {
    fn render_to(&self, buffer: &mut String) {
        self.0.render_to(buffer);
    }
}

/// What a list says of a patent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Patent<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub date: Option<Date>,
    pub applicant: Option<&'a str>,
}

impl<'a> From<&'a Document> for Patent<'a> {
    fn from(document: &'a Document) -> Self {
        let title =
            if document.title.is_empty() { &document.abstract_text } else { &document.title };
        let applicant = document.applicants.first().map(|applicant| applicant.name.as_str());
        Self { id: &document.id, title, date: document.date(), applicant }
    }
}

impl Patent<'_> {
    /// Its number and its title.
    pub fn name(self) -> String {
        clipped(&format!("{} {}", self.id, self.title))
    }
}

struct List<'a> {
    title: String,
    total: usize,
    /// Each patent, with a remark on it.
    entries: Vec<(Patent<'a>, String)>,
}

/// The lists of one report.
#[derive(Default)]
pub struct Lists<'a>(Vec<List<'a>>);

impl<'a> Lists<'a> {
    /// Adds a list of `total` patents, which starts with `entries`. An empty list gets no link.
    pub fn add(
        &mut self,
        title: String,
        total: usize,
        entries: impl Iterator<Item = (Patent<'a>, String)>,
    ) -> Option<Link> {
        (total > 0).then(|| {
            self.0.push(List { title, total, entries: entries.take(LONGEST).collect() });
            Link(self.0.len() - 1)
        })
    }

    /// The JSON that `report.js` reads. It has each patent once, and is safe within a `script`.
    pub fn to_json(&self) -> String {
        let size = |length: usize| self.0.iter().map(|list| list.entries.len().min(length)).sum();
        let length = (1..=LONGEST).take_while(|&length| BUDGET >= size(length)).last().unwrap_or(1);

        let (mut places, mut patents) = (HashMap::new(), Vec::new());
        let mut entry = |(patent, remark): &(Patent<'a>, String)| {
            let place = *places.entry(*patent).or_insert_with(|| {
                let Patent { id, title, date, applicant } = *patent;
                patents.push(json!([clipped(id), clipped(title), date, applicant.map(clipped)]));
                patents.len() - 1
            });
            if remark.is_empty() { json!([place]) } else { json!([place, remark]) }
        };
        let list = |List { title, total, entries }: &List<'a>| {
            let entries: Value = entries.iter().take(length).map(&mut entry).collect();
            json!({"title": title, "total": total, "entries": entries})
        };
        let lists: Value = self.0.iter().map(list).collect();
        format!(r#"{{"lists":{lists},"patents":{}}}"#, Value::Array(patents))
            .replace('<', "\\u003c")
    }
}
