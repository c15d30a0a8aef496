//! Analyzed text.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Fields;
use crate::corpus::Field;

const FIELDS: usize = Field::ALL.len();

/// One use of a term in a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence(u32);

impl Occurrence {
    const BREAK: u32 = 1 << 31;
    const GAP: u32 = 1 << 30;
    pub(super) const MAX_ID: usize = Self::GAP as usize - 1;

    #[inline]
    pub(super) fn new(id: u32, after_break: bool) -> Self {
        Self(id | if after_break { Self::BREAK } else { 0 })
    }

    /// The term's number in its [`Terms`].
    #[inline]
    pub fn id(self) -> usize {
        self.0 as usize & Self::MAX_ID
    }

    /// Whether it opens a field or follows punctuation, which no phrase continues across.
    #[inline]
    pub fn after_break(self) -> bool {
        self.0 & Self::BREAK != 0
    }

    /// Whether a stop word or another dropped token stood just before it.
    #[inline]
    pub fn after_gap(self) -> bool {
        self.0 & Self::GAP != 0
    }
}

/// A term, and the words that were written for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub term: String,
    /// Each with how often it was.
    pub words: Vec<(String, u64)>,
}

impl Entry {
    /// The commonest word, the alphabetically first of equals.
    pub fn word(&self) -> &str {
        let commonest = self.words.iter().min_by_key(|(word, count)| (Reverse(count), word));
        commonest.map_or(&self.term, |(word, _)| word)
    }

    pub fn count(&mut self, word: &str, times: u64) {
        match self.words.iter_mut().find(|(known, _)| known == word) {
            Some((_, count)) => *count = count.saturating_add(times),
            None => self.words.push((word.to_owned(), times)),
        }
    }
}

/// The occurrences of consecutive documents.
#[derive(Clone, Debug)]
pub(super) struct Part {
    first_row: usize,
    occurrences: Vec<Occurrence>,
    /// Where each field of each document starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Part {
    pub fn starting_at(first_row: usize) -> Self {
        Self { first_row, occurrences: Vec::new(), bounds: vec![0] }
    }

    #[inline]
    pub fn extend(&mut self, occurrences: impl Iterator<Item = Occurrence>) {
        self.occurrences.extend(occurrences);
    }

    pub fn end_field(&mut self) {
        self.bounds.push(self.occurrences.len());
    }

    /// Gives each occurrence its new id, or drops it and leaves its marks on the next.
    pub fn rename(&mut self, ids: &[Option<u32>]) {
        let (mut start, mut kept) = (0, 0);
        for end in &mut self.bounds[1..] {
            let mut marks = Occurrence::BREAK;
            for at in start..*end {
                // No branch on the id: stop words are too many and too irregular to predict.
                let old = self.occurrences[at];
                let id = ids[old.id()];
                marks |= old.0 & (Occurrence::BREAK | Occurrence::GAP);
                self.occurrences[kept] = Occurrence(id.unwrap_or(0) | marks);
                kept += usize::from(id.is_some());
                marks = std::hint::select_unpredictable(id.is_some(), 0, marks | Occurrence::GAP);
            }
            start = std::mem::replace(end, kept);
        }
        self.occurrences.truncate(kept);
        self.occurrences.shrink_to_fit();
    }

    fn rows(&self) -> usize {
        self.bounds.len() / FIELDS
    }
}

/// The terms of each document, in order: what an [`Analyzer`](super::Analyzer) gives a
/// [`Vectorizer`](crate::vectorize::Vectorizer).
///
/// Terms are numbered alphabetically. The numbers hold within this value only. Methods that take a
/// row or an id panic if it is out of range, as indexing does.
#[derive(Clone, Debug)]
pub struct Terms {
    fields: Fields,
    entries: Vec<Entry>,
    parts: Vec<Part>,
}

impl Terms {
    pub(super) fn new(fields: Fields, entries: Vec<Entry>, parts: Vec<Part>) -> Self {
        Self { fields, entries, parts }
    }

    /// The number of documents.
    pub fn documents(&self) -> usize {
        self.parts.last().map_or(0, |part| part.first_row + part.rows())
    }

    /// The number of distinct terms.
    pub fn distinct(&self) -> usize {
        self.entries.len()
    }

    /// A term, such as the stem `valv`.
    pub fn term(&self, id: usize) -> &str {
        &self.entries[id].term
    }

    /// The word most often written for a term, such as `valve`.
    pub fn word(&self, id: usize) -> &str {
        self.entries[id].word()
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The terms of a document, field after field.
    #[inline]
    pub fn document(&self, row: usize) -> &[Occurrence] {
        self.span(row, 0, FIELDS)
    }

    /// The terms of one field of a document.
    #[inline]
    pub fn field(&self, row: usize, field: Field) -> &[Occurrence] {
        self.span(row, field as usize, field as usize + 1)
    }

    /// The weights that the fields were given.
    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    /// These documents, in this order. Terms keep their numbers.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut part = Part::starting_at(0);
        part.occurrences.reserve_exact(rows.iter().map(|&row| self.document(row).len()).sum());
        for &row in rows {
            for field in Field::ALL {
                part.occurrences.extend_from_slice(self.field(row, field));
                part.end_field();
            }
        }
        Self::new(self.fields, self.entries.clone(), vec![part])
    }

    #[inline]
    fn span(&self, row: usize, from: usize, to: usize) -> &[Occurrence] {
        let part = &self.parts[self.parts.partition_point(|part| part.first_row <= row) - 1];
        let bounds = &part.bounds[(row - part.first_row) * FIELDS..];
        &part.occurrences[bounds[from]..bounds[to]]
    }
}
