//! An expert's labels, numbered.

use std::borrow::Cow;

use hashbrown::HashMap;

/// What can serve as a document's label: text, a number, or an `Option` of either.
pub trait Label {
    /// Its text, or `None` for a document without a label.
    fn text(&self) -> Option<Cow<'_, str>>;
}

impl Label for str {
    fn text(&self) -> Option<Cow<'_, str>> {
        Some(Cow::Borrowed(self))
    }
}

impl<L: Label + ?Sized> Label for &L {
    fn text(&self) -> Option<Cow<'_, str>> {
        L::text(self)
    }
}

impl<L: Label> Label for Option<L> {
    fn text(&self) -> Option<Cow<'_, str>> {
        self.as_ref()?.text()
    }
}

macro_rules! label_by_display {
    ($($type:ty),*) => {$(
        impl Label for $type {
            fn text(&self) -> Option<Cow<'_, str>> {
                Some(Cow::Owned(self.to_string()))
            }
        }
    )*};
}
label_by_display!(String, bool, char, u8, u16, u32, u64, usize, i32, i64, crate::TopicId);

/// Each document's category, numbered in alphabetical order.
///
/// Labels are typed by people, so those that differ only in letter case or spacing are one
/// category, named as it was most often spelled. A blank label is no label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Categories {
    names: Vec<String>,
    of_rows: Vec<Option<usize>>,
}

impl Categories {
    /// Numbers the labels of a list of documents.
    pub fn new<L: Label>(labels: &[L]) -> Self {
        let mut uses: HashMap<Cow<'_, str>, usize> = HashMap::new();
        labels.iter().filter_map(L::text).for_each(|label| *uses.entry(label).or_default() += 1);
        let mut spellings: Vec<_> = uses
            .iter()
            .map(|(label, &uses)| (key(label), std::cmp::Reverse(uses), label.as_ref()))
            .collect();
        spellings.retain(|(key, ..)| !key.is_empty());
        spellings.sort_unstable();

        let mut names = Vec::new();
        let mut numbers = HashMap::new();
        for same in spellings.chunk_by(|a, b| a.0 == b.0) {
            numbers.extend(same.iter().map(|&(.., label)| (label, names.len())));
            names.push(same[0].2.trim().to_owned());
        }
        let of_rows =
            labels.iter().map(|label| numbers.get(label.text()?.as_ref()).copied()).collect();
        Self { names, of_rows }
    }

    /// The name of each category.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each document's category, as a place in [`names`](Self::names).
    pub fn of_rows(&self) -> &[Option<usize>] {
        &self.of_rows
    }

    /// The name of a document's category, if it has one.
    pub fn name_of(&self, row: usize) -> Option<&str> {
        Some(&self.names[(*self.of_rows.get(row)?)?])
    }

    /// The category that `label` is a spelling of.
    pub fn find(&self, label: &str) -> Option<usize> {
        let wanted = key(label);
        self.names.binary_search_by(|name| key(name).cmp(&wanted)).ok()
    }

    /// The same categories, with labels left only on the rows that `keep` accepts.
    #[must_use]
    pub fn only(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept =
            self.of_rows.iter().enumerate().map(|(row, category)| category.filter(|_| keep(row)));
        Self { names: self.names.clone(), of_rows: kept.collect() }
    }
}

fn key(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
