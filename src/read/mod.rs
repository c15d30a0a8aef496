//! Files to documents.
//!
//! [`read`] tells the format from the content and the header names. [`Reader`] adds a filter,
//! explicit columns and streaming. `docs/formats.md` lists the formats and limits.

mod applicants;
mod boilerplate;
mod cell;
mod column;
mod columns;
mod cut;
mod dates;
mod decode;
mod delimited;
mod input;
mod join;
mod json;
mod layout;
mod limits;
mod markup;
mod numbers;
mod parts;
mod pass;
mod record;
mod source;
mod stream;
mod vendors;
mod workbook;
mod xml;

use std::path::Path;

pub use column::Column;
pub use columns::columns;
pub use dates::DateOrder;
use stream::Session;
pub use stream::Stream;

use crate::corpus::Filter;
use crate::{Context, Corpus, Result};

/// Reads a file, an archive or a folder, whatever its format.
///
/// A bad row does not fail the call: it is listed in the corpus's [report](Corpus::report).
///
/// ```no_run
/// let corpus = patlas::read("lens-export.csv")?;
/// eprintln!("{}", corpus.report());
/// # Ok::<(), patlas::Error>(())
/// ```
pub fn read(path: impl AsRef<Path>) -> Result<Corpus> {
    read_all([path])
}

/// Reads several files into one corpus, in order. Tables of PatentsView or PATSTAT are joined.
pub fn read_all(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Corpus> {
    Reader::default().read(paths)
}

/// Settings for reading.
///
/// ```no_run
/// use patlas::corpus::Filter;
/// use patlas::read::{Column, Reader};
///
/// let reader = Reader::default()
///     .column(Column::Label, "Technology field")
///     .filter(Filter::default().class("B60W".parse()?).phrase("autonomous vehicle"));
/// for batch in reader.stream(["2023.csv.gz", "2024.csv.gz"]).batches(10_000) {
///     println!("{} inventions", batch?.inventions().count());
/// }
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader {
    columns: Vec<(Column, String)>,
    filter: Filter,
    encoding: Option<String>,
    date_order: Option<DateOrder>,
    aliases: Vec<(String, String)>,
}

impl Reader {
    /// Fills `column` from this header or JSON key, and from no other. A nested key is `a/b`.
    #[must_use]
    pub fn column(mut self, column: Column, header: impl Into<String>) -> Self {
        self.columns.push((column, header.into()));
        self
    }

    /// Keeps only the documents that `filter` matches. The others are counted, and never held.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Names the text encoding, such as `windows-1252` or `shift_jis`, instead of having it
    /// guessed. A byte-order mark overrides it.
    #[must_use]
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Says how to read `03/04/2020`, instead of having it settled from the whole column.
    #[must_use]
    pub fn date_order(self, order: DateOrder) -> Self {
        Self { date_order: Some(order), ..self }
    }

    /// Gives the applicant `alias`, however it is spelled, this `name`.
    #[must_use]
    pub fn alias(mut self, alias: impl Into<String>, name: impl Into<String>) -> Self {
        self.aliases.push((alias.into(), name.into()));
        self
    }

    /// Reads `paths` into one corpus, in order.
    pub fn read(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Corpus> {
        self.read_with(paths, &Context::default())
    }

    /// As [`read`](Self::read), reporting how many KiB of each file are done.
    pub fn read_with(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        context: &Context,
    ) -> Result<Corpus> {
        let mut session = Session::new(self, paths, context, usize::MAX);
        let mut documents = Vec::new();
        while session.read_some(&mut documents)? {}
        Ok(Corpus::from_files(documents, session.files))
    }

    /// Gives the documents of `paths` one by one, in memory that does not grow with the files.
    /// Only a join of tables holds all the documents that its filter keeps.
    pub fn stream(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Stream {
        Stream::new(Session::new(self, paths, &Context::default(), limits::REMEMBERED_APPLICANTS))
    }
}
