//! Documents in order, across inputs.

use std::fmt;
use std::path::Path;

use hashbrown::HashSet;

use super::applicants::Spellings;
use super::input::{Input, Inputs};
use super::join::Join;
use super::pass::{Pass, Record};
use super::{Reader, limits};
use crate::corpus::{FileReport, ReadingReport, fingerprints};
use crate::{Context, Corpus, Document, Result};

/// One reading of some paths.
pub struct Session {
    pub files: Vec<FileReport>,
    reader: Reader,
    context: Context,
    inputs: Inputs,
    current: Option<(Input, Pass)>,
    spellings: Spellings,
    /// The records of finished inputs, kept or not.
    records: usize,
    /// The vendors whose tables have been looked through for a join.
    joined: Vec<&'static str>,
}

impl Session {
    pub fn new(
        reader: &Reader,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        context: &Context,
        remembered_applicants: usize,
    ) -> Self {
        Self {
            files: Vec::new(),
            reader: reader.clone(),
            context: context.clone(),
            inputs: Inputs::new(reader, paths),
            current: None,
            spellings: Spellings::new(&reader.aliases, remembered_applicants),
            records: 0,
            joined: Vec::new(),
        }
    }

    /// Appends the next documents, which may be none. Tells whether more may follow.
    pub fn read_some(&mut self, documents: &mut Vec<Document>) -> Result<bool> {
        let Some((input, mut pass)) = self.current.take() else {
            return self.start_next(documents);
        };
        let keep = |record: &Record| self.reader.filter.matches(&record.document);
        let mut sink = |Record { mut document, place, .. }| {
            if document.id.is_empty() {
                document.id = format!("row-{}", self.records + place + 1);
            }
            self.spellings.merge(&mut document.applicants);
            documents.push(document);
        };
        if pass.advance(&input, &self.context, &keep, &mut sink)? {
            self.current = Some((input, pass));
        } else {
            self.records += pass.records();
            self.files.push(pass.finish(&input, &self.reader)?);
        }
        Ok(true)
    }

    fn start_next(&mut self, documents: &mut Vec<Document>) -> Result<bool> {
        let Some(input) = self.inputs.next(&mut self.files)? else { return Ok(false) };
        let vendor = input.layout.vendor;
        if !vendor.is_joined || self.joined.contains(&vendor.name) {
            let pass = Pass::new(&input, self.reader.date_order)?;
            self.current = Some((input, pass));
            return Ok(true);
        }
        self.joined.push(vendor.name);
        let mut rest = vec![input];
        while let Some(input) = self.inputs.next(&mut self.files)? {
            rest.push(input);
        }
        if let Some(join) = Join::take(&mut rest) {
            let mut joined = join.read(&self.reader, &self.context, &mut self.files)?;
            joined.iter_mut().for_each(|document| self.spellings.merge(&mut document.applicants));
            if documents.is_empty() { *documents = joined } else { documents.append(&mut joined) }
        }
        self.inputs.put_back(rest);
        Ok(true)
    }
}

/// The documents of some files, one by one: see [`Reader::stream`]. It ends after an error.
pub struct Stream {
    session: Session,
    has_ended: bool,
    ready: std::vec::IntoIter<Document>,
    records: usize,
    without_abstract: usize,
    duplicates: usize,
    fingerprints: HashSet<u64>,
}

impl Stream {
    pub(super) fn new(session: Session) -> Self {
        Self {
            session,
            has_ended: false,
            ready: Vec::new().into_iter(),
            records: 0,
            without_abstract: 0,
            duplicates: 0,
            fingerprints: HashSet::new(),
        }
    }

    /// The remaining documents as corpora of `size`, the last one smaller. Inventions are grouped
    /// within each.
    pub fn batches(&mut self, size: usize) -> impl Iterator<Item = Result<Corpus>> {
        std::iter::from_fn(move || match self.take(size.max(1)).collect::<Result<Corpus>>() {
            Ok(batch) if batch.is_empty() => None,
            batch => Some(batch),
        })
    }

    /// The report on the documents given so far, and on the files read to their end.
    ///
    /// A duplicate is missed if it comes more than about half a million records after its like.
    pub fn report(&self) -> ReadingReport<'_> {
        let Self { records, without_abstract, duplicates, .. } = *self;
        ReadingReport { files: &self.session.files, records, without_abstract, duplicates }
    }

    fn count(&mut self, document: &Document) {
        if self.fingerprints.len() >= limits::REMEMBERED_KEYS {
            self.fingerprints.clear();
        }
        let keys = fingerprints(document).into_iter().flatten();
        let repeats = keys.filter(|key| !self.fingerprints.insert(key.get())).count();
        self.records += 1;
        self.without_abstract += usize::from(document.abstract_text.is_empty());
        self.duplicates += usize::from(repeats > 0);
    }
}

impl Iterator for Stream {
    type Item = Result<Document>;

    fn next(&mut self) -> Option<Result<Document>> {
        while self.ready.len() == 0 && !self.has_ended {
            let mut documents = Vec::new();
            let has_more = self.session.read_some(&mut documents);
            self.has_ended = !matches!(has_more, Ok(true));
            if let Err(error) = has_more {
                return Some(Err(error));
            }
            self.ready = documents.into_iter();
        }
        let document = self.ready.next()?;
        self.count(&document);
        Some(Ok(document))
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("report", &self.report()).finish_non_exhaustive()
    }
}
