//! Telling what a source holds.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind};
use std::path::Path;

use encoding_rs::Encoding;

use super::cut::{Cutter, Syntax};
use super::decode::Text;
use super::delimited::{Header, Table};
use super::layout::{self, Layout};
use super::limits::{foreign, in_file, invalid};
use super::source::{Source, ZIP_MAGIC};
use super::{Reader, json, workbook, xml};
use crate::corpus::{FileReport, Problem};
use crate::{Error, Result};

/// How many objects are looked at for the keys of JSON.
const JSON_SAMPLE: usize = 50;

/// A source of documents whose format is known. It can be read any number of times.
pub struct Input {
    pub source: Source,
    pub syntax: Syntax,
    pub layout: Layout,
    pub table: Option<Table>,
    encoding: Option<&'static Encoding>,
    is_sheet: bool,
}

impl Input {
    fn new(
        source: Source,
        reader: &Reader,
        encoding: Option<&'static Encoding>,
        is_sheet: bool,
    ) -> io::Result<Self> {
        let mut cutter = Cutter::new(Text::new(source.open()?, encoding), source.meter.clone())?;
        let sample = cutter.ahead();
        let is_text_file = !is_sheet && is_text_file(&source.path);
        let mut table = None;
        let (syntax, layout) = if sample.bytes().filter(|&byte| byte == 0).count()
            > sample.len() / 8
            || sample.starts_with("%PDF")
        {
            return Err(foreign(
                "it is not text, or is UTF-16 without a byte-order mark: then name the encoding",
            ));
        } else if let Some(syntax) = json::syntax_of(sample).filter(|_| !is_sheet) {
            (syntax, Layout::of_names(&json_keys(&mut cutter, syntax)?, &reader.columns, true)?)
        } else if let Some(vendor) = xml::vendor_of(sample) {
            (Syntax::Xml, Layout::of_vendor(vendor))
        } else if sample.trim_start().starts_with('<') && !is_text_file {
            return Err(foreign(
                "it is HTML or XML, but not a patent of the USPTO (2005 on) or the EPO",
            ));
        } else {
            match Header::find(sample, |name| layout::is_known(name, &reader.columns)) {
                Some(header) if !is_text_file || header.is_table() => {
                    let layout = Layout::of_names(&header.names, &reader.columns, false)?;
                    let syntax = Syntax::Delimited(header.delimiter);
                    table = Some(Table::new(header, &layout, is_sheet));
                    (syntax, layout)
                }
                Some(_) => (
                    Syntax::Plain,
                    Layout::of_names(&["id", "text", "label"].map(Into::into), &[], false)?,
                ),
                None => return Err(foreign("it is empty")),
            }
        };
        Ok(Self { encoding: cutter.source.encoding(), source, syntax, layout, table, is_sheet })
    }

    pub fn open(&self) -> io::Result<Cutter> {
        Cutter::new(Text::new(self.source.open()?, self.encoding), self.source.meter.clone())
    }

    /// The report before anything is read.
    pub fn report(&self) -> FileReport {
        let syntax = match self.syntax {
            _ if self.is_sheet => "sheet",
            Syntax::Delimited(b'\t') => "TSV",
            Syntax::Delimited(_) => "CSV",
            Syntax::JsonLines => "JSON Lines",
            Syntax::Json => "JSON",
            Syntax::Xml => "XML",
            Syntax::Plain => "plain text",
        };
        let mut format = format!("{} {syntax}", self.layout.vendor.name).trim_start().to_owned();
        if let Some(line @ 2..) = self.table.as_ref().map(|table| table.header.line) {
            format += &format!(" (header on line {line})");
        }
        FileReport { path: self.source.path.clone(), format, ..FileReport::default() }
    }

    /// The encoding to report, once `cutter` has seen it.
    pub fn encoding_name(&self, cutter: &Cutter) -> Option<&'static str> {
        cutter.source.encoding().filter(|_| !self.is_sheet).map(Encoding::name)
    }

    fn known_names(&self) -> usize {
        self.table.as_ref().map_or(0, |table| table.header.known)
    }
}

fn is_text_file(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.ends_with(".txt") || name.ends_with(".txt.gz")
}

fn json_keys(cutter: &mut Cutter, syntax: Syntax) -> io::Result<Vec<String>> {
    let batch = cutter.next_batch(syntax)?.ok_or_else(|| foreign("it has no records"))?;
    let (mut keys, mut first_error) = (Vec::new(), None);
    for span in batch.spans.iter().take(JSON_SAMPLE) {
        match json::keys(&batch.text[span.bytes.clone()]) {
            Ok(found) => keys.extend(found),
            Err(cause) => drop(first_error.get_or_insert(format!("line {}: {cause}", span.line))),
        }
    }
    super::cell::keep_first(&mut keys, |key| key);
    first_error.filter(|_| keys.is_empty()).map_or(Ok(keys), |error| Err(invalid(error)))
}

/// The inputs that some paths hold, found as they are needed.
pub struct Inputs {
    reader: Reader,
    given: VecDeque<Source>,
    /// What is left of the folder or archive being read.
    inner: VecDeque<Source>,
    ready: VecDeque<Input>,
    /// That folder or archive, until it has given an input.
    barren: Option<Source>,
}

impl Inputs {
    pub fn new(reader: &Reader, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let given = paths.into_iter().map(|path| Source::on_disk(path.as_ref(), 0)).collect();
        Self {
            reader: reader.clone(),
            given,
            inner: VecDeque::new(),
            ready: VecDeque::new(),
            barren: None,
        }
    }

    /// The next input. Files and sheets that are passed over get a report in `files`.
    pub fn next(&mut self, files: &mut Vec<FileReport>) -> Result<Option<Input>> {
        while self.ready.is_empty() {
            let source = match (self.inner.pop_front(), &self.barren) {
                (Some(source), _) => source,
                (None, Some(container)) => {
                    let last = files.last().filter(|file| file.path.starts_with(&container.path));
                    let cause =
                        last.and_then(|file| Some((file.path.display(), file.problems.first()?)));
                    let cause = cause
                        .map(|(path, cause)| format!(" ({path}: {cause})"))
                        .unwrap_or_default();
                    return Err(in_file(&container.path)(foreign(format!(
                        "it holds no documents{cause}"
                    ))));
                }
                (None, None) => {
                    self.barren = self.given.pop_front();
                    let Some(source) = self.barren.clone() else { return Ok(None) };
                    source
                }
            };
            match self.unfold(&source, self.encoding()?, files) {
                Err(error) if error.kind() == ErrorKind::Unsupported && source.depth > 0 => {
                    files.push(passed_over(&source.path, &error));
                }
                other => other.map_err(in_file(&source.path))?,
            }
        }
        self.barren = None;
        Ok(self.ready.pop_front())
    }

    /// Makes `inputs` the next ones.
    pub fn put_back(&mut self, inputs: Vec<Input>) {
        inputs.into_iter().rev().for_each(|input| self.ready.push_front(input));
    }

    fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let named = |label: &String| {
            let unknown = || Error::Unknown { what: "encoding", name: label.clone() };
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
        };
        self.reader.encoding.as_ref().map(named).transpose()
    }

    fn unfold(
        &mut self,
        source: &Source,
        encoding: Option<&'static Encoding>,
        files: &mut Vec<FileReport>,
    ) -> io::Result<()> {
        let stem = source.path.file_stem().unwrap_or_default();
        if source.depth > 0
            && ["readme", "license"].iter().any(|name| stem.eq_ignore_ascii_case(name))
        {
            return Err(foreign("it is a note on the other files"));
        }
        let inner = if source.is_folder() {
            source.files()?
        } else {
            match source.open()?.fill_buf()?.get(..4) {
                Some(ZIP_MAGIC) => source.members()?,
                Some(workbook::XLS_MAGIC) => {
                    return self.unfold_sheets(workbook::sheets(source, &[])?, files);
                }
                _ => {
                    self.ready.push_back(Input::new(
                        source.clone(),
                        &self.reader,
                        encoding,
                        false,
                    )?);
                    return Ok(());
                }
            }
        };
        if !source.is_folder() && workbook::is_xlsx(&inner, source) {
            return self.unfold_sheets(workbook::sheets(source, &inner)?, files);
        }
        inner.into_iter().rev().for_each(|source| self.inner.push_front(source));
        Ok(())
    }

    /// Takes the sheets that hold data. A sheet of notes may have a cell `Title` too.
    fn unfold_sheets(
        &mut self,
        sheets: Vec<Source>,
        files: &mut Vec<FileReport>,
    ) -> io::Result<()> {
        let open = |sheet: &Source| {
            Input::new(sheet.clone(), &self.reader, Some(encoding_rs::UTF_8), true)
        };
        let inputs: Vec<_> = sheets.iter().map(open).collect();
        let enough = inputs.iter().flatten().map(Input::known_names).max().unwrap_or(0).min(3);
        for (sheet, input) in sheets.iter().zip(inputs) {
            match input {
                Ok(input) if input.known_names() >= enough => self.ready.push_back(input),
                Ok(_) => {
                    files.push(passed_over(&sheet.path, &"another sheet has more known columns"))
                }
                Err(error) => files.push(passed_over(&sheet.path, &error)),
            }
        }
        Ok(())
    }
}

fn passed_over(path: &Path, cause: &dyn std::fmt::Display) -> FileReport {
    let mut report =
        FileReport { path: path.to_owned(), format: "not read".into(), ..FileReport::default() };
    report.note(Problem { line: None, message: cause.to_string() });
    report
}
