//! The input of every text stage.

use crate::corpus::{Corpus, Document, Field, Inventions};

/// Borrowed text to analyze. Plain strings, documents and a [`Corpus`] all convert into it.
///
/// A corpus brings its inventions, so that a family counts once in whatever is fitted.
#[derive(Clone, Debug)]
pub struct Texts<'a> {
    rows: Vec<Row<'a>>,
    inventions: Inventions,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Row<'a> {
    Plain(&'a str),
    Document(&'a Document),
}

impl<'a> Texts<'a> {
    /// The number of documents.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Which rows describe the same invention.
    pub fn inventions(&self) -> &Inventions {
        &self.inventions
    }

    /// These rows, in this order.
    ///
    /// # Panics
    /// If a row is out of range, as indexing does.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            rows: rows.iter().map(|&row| self.rows[row]).collect(),
            inventions: self.inventions.select(rows),
        }
    }

    /// These rows and then those of `other`, each as an invention of its own.
    pub(crate) fn chain(&self, other: &Self) -> Self {
        Self::ungrouped(self.rows.iter().chain(&other.rows).copied())
    }

    /// A row's text in `field`. A plain string is all in the field `plain`.
    pub(crate) fn text(&self, row: usize, field: Field, plain: Field) -> &'a str {
        match self.rows[row] {
            Row::Document(document) => document.text(field),
            Row::Plain(text) if field == plain => text,
            Row::Plain(_) => "",
        }
    }

    fn ungrouped(rows: impl Iterator<Item = Row<'a>>) -> Self {
        let rows: Vec<_> = rows.collect();
        Self { inventions: Inventions::distinct(rows.len()), rows }
    }
}

impl<'a> From<&'a Corpus> for Texts<'a> {
    fn from(corpus: &'a Corpus) -> Self {
        Self {
            rows: corpus.iter().map(Row::Document).collect(),
            inventions: corpus.inventions().clone(),
        }
    }
}

impl<'a> From<&'a [Document]> for Texts<'a> {
    fn from(documents: &'a [Document]) -> Self {
        documents.iter().collect()
    }
}

impl<'a> FromIterator<&'a Document> for Texts<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Document>>(documents: I) -> Self {
        Self::ungrouped(documents.into_iter().map(Row::Document))
    }
}

impl<'a> FromIterator<&'a str> for Texts<'a> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        Self::ungrouped(texts.into_iter().map(Row::Plain))
    }
}

impl<'a, S: AsRef<str>> From<&'a [S]> for Texts<'a> {
    fn from(texts: &'a [S]) -> Self {
        texts.iter().map(S::as_ref).collect()
    }
}

impl<'a, S: AsRef<str>> From<&'a Vec<S>> for Texts<'a> {
    fn from(texts: &'a Vec<S>) -> Self {
        texts.as_slice().into()
    }
}

impl<'a, const N: usize> From<[&'a str; N]> for Texts<'a> {
    fn from(texts: [&'a str; N]) -> Self {
        texts.into_iter().collect()
    }
}
