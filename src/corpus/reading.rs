//! The reading report.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

/// What a [`Corpus`](super::Corpus) was read from, and what was wrong with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReadingReport<'a> {
    /// Each file. There are none if the documents came from memory.
    pub files: &'a [FileReport],
    /// How many documents the corpus has.
    pub records: usize,
    /// How many of them have no abstract.
    pub without_abstract: usize,
    /// How many of them repeat an invention that another stands for.
    pub duplicates: usize,
}

/// What was seen in one file or sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FileReport {
    /// The file. A member of an archive or a sheet of a workbook is a further component.
    pub path: PathBuf,
    /// The format seen, such as `Lens CSV`.
    pub format: String,
    /// The text encoding, unless the file is a workbook or plain ASCII.
    pub encoding: Option<&'static str>,
    /// The header of each column used, and the field that it filled.
    pub columns: Vec<(String, &'static str)>,
    /// How many records were kept.
    pub records: usize,
    /// How many records the filter left out.
    pub filtered_out: usize,
    /// How many rows gave no record. Each is a problem too.
    pub skipped: usize,
    /// How many problems there were.
    pub problem_count: usize,
    /// The problems, up to the first [`MAX_PROBLEMS`](Self::MAX_PROBLEMS).
    pub problems: Vec<Problem>,
}

impl FileReport {
    /// The most problems that are listed for a file, which bounds a stream's memory.
    pub const MAX_PROBLEMS: usize = 10_000;

    #[cfg(feature = "read")]
    pub(crate) fn note(&mut self, problem: Problem) {
        self.problem_count += 1;
        if self.problems.len() < Self::MAX_PROBLEMS {
            self.problems.push(problem);
        }
    }
}

/// A row that was skipped, or a value that was not understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The line or sheet row where the record starts, from 1. `None` concerns the whole file.
    pub line: Option<u64>,
    /// What is wrong, and what was done about it.
    pub message: String,
}

impl fmt::Display for ReadingReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for file in self.files {
            file.fmt(f)?;
            writeln!(f)?;
        }
        let Self { records, without_abstract, duplicates, .. } = self;
        write!(f, "records: {records}, without an abstract: {without_abstract}, ")?;
        write!(f, "duplicates by number, family or text: {duplicates}")
    }
}

/// Lists the first ten problems or, with `{:#}`, all that were kept.
impl fmt::Display for FileReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.format)?;
        if let Some(encoding) = self.encoding {
            write!(f, " in {encoding}")?;
        }
        write!(f, ", records: {}", self.records)?;
        for (what, count) in [("filtered out", self.filtered_out), ("skipped", self.skipped)] {
            if count > 0 {
                write!(f, ", {what}: {count}")?;
            }
        }
        for (i, (header, field)) in self.columns.iter().enumerate() {
            write!(f, "{} {header:?} as {field}", if i == 0 { "\n  columns:" } else { "," })?;
        }
        let listed = self.problems.len().min(if f.alternate() { usize::MAX } else { 10 });
        for problem in &self.problems[..listed] {
            write!(f, "\n  {problem}")?;
        }
        if self.problem_count > listed {
            write!(f, "\n  and {} more problems", self.problem_count - listed)?;
        }
        Ok(())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
