//! Documents, and the collection that every question is asked of.

mod class;
mod date;
mod document;
mod filter;
mod fingerprint;
mod invention;
mod reading;

pub use class::{ClassCode, ClassLevel};
pub use date::Date;
pub use document::{Applicant, Document, Field};
pub use filter::Filter;
pub(crate) use fingerprint::fingerprints;
pub use invention::Inventions;
pub use reading::{FileReport, Problem, ReadingReport};
#[cfg(feature = "read")]
pub(crate) use {document::is_country, fingerprint::is_placeholder};

/// Documents in the order they were read, grouped into inventions.
///
/// It derefs to a slice of [`Document`]s. Results have one row per document, in this order.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    documents: Vec<Document>,
    inventions: Inventions,
    files: Vec<FileReport>,
}

impl Corpus {
    /// Takes `documents`, and groups those that share a patent number, a family or a text.
    pub fn new(documents: Vec<Document>) -> Self {
        Self { inventions: Inventions::of(&documents), documents, files: Vec::new() }
    }

    /// The same, with what was seen in the files that they came from, such as a stream's.
    pub fn from_files(documents: Vec<Document>, files: Vec<FileReport>) -> Self {
        Self { files, ..Self::new(documents) }
    }

    /// What was read, and what was wrong with it.
    pub fn report(&self) -> ReadingReport<'_> {
        ReadingReport {
            files: &self.files,
            records: self.len(),
            without_abstract: self.iter().filter(|d| d.abstract_text.is_empty()).count(),
            duplicates: self.len() - self.inventions.count(),
        }
    }

    /// Which documents describe the same invention.
    pub fn inventions(&self) -> &Inventions {
        &self.inventions
    }

    /// Each document's label, if it has one.
    pub fn labels(&self) -> Vec<Option<&str>> {
        self.iter().map(|document| document.label.as_deref()).collect()
    }

    /// Gives the documents back.
    pub fn into_documents(self) -> Vec<Document> {
        self.documents
    }
}

impl std::ops::Deref for Corpus {
    type Target = [Document];

    fn deref(&self) -> &[Document] {
        &self.documents
    }
}

impl FromIterator<Document> for Corpus {
    fn from_iter<I: IntoIterator<Item = Document>>(documents: I) -> Self {
        Self::new(documents.into_iter().collect())
    }
}
