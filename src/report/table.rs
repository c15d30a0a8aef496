//! CSV that a spreadsheet opens safely.

use std::fmt::Write;
use std::path::Path;

use crate::corpus::{ClassCode, Date};
use crate::store::write_atomically;
use crate::{Result, TopicId};

/// What can stand in a [`Table`]. `None` is an empty cell.
pub trait Cell {
    /// Appends its text.
    fn write(&self, text: &mut String);
}

macro_rules! cell_by_display {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            fn write(&self, text: &mut String) {
                write!(text, "{self}").expect("a string takes any text");
            }
        }
    )*};
}
cell_by_display!(str, String, bool, i16, i32, u32, u64, usize, f32, f64, TopicId, Date, ClassCode);

impl<C: Cell + ?Sized> Cell for &C {
    fn write(&self, text: &mut String) {
        C::write(self, text);
    }
}

impl<C: Cell> Cell for Option<C> {
    fn write(&self, text: &mut String) {
        self.iter().for_each(|cell| cell.write(text));
    }
}

/// A table of results, as UTF-8 CSV.
///
/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
///
/// ```
/// let mut table = patlas::report::Table::new("titles.csv", &["title", "score"]);
/// table.push(&[&"=1+1", &-0.5]);
/// assert_eq!(table.as_csv(), b"title,score\n'=1+1,-0.5\n");
/// ```
#[derive(Debug)]
pub struct Table {
    name: String,
    writer: csv::Writer<Vec<u8>>,
    cell: String,
}

impl Table {
    /// An empty table, with the name of its file.
    pub fn new(file_name: impl Into<String>, header: &[&str]) -> Self {
        let writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        let mut table = Self { name: file_name.into(), writer, cell: String::new() };
        table.push(&header.iter().map(|name| name as &dyn Cell).collect::<Vec<_>>());
        table
    }

    /// Adds a row.
    pub fn push(&mut self, cells: &[&dyn Cell]) {
        let mut write = || -> csv::Result<()> {
            for cell in cells {
                self.cell.clear();
                cell.write(&mut self.cell);
                if is_formula(&self.cell) {
                    self.cell.insert(0, '\'');
                }
                self.writer.write_field(&self.cell)?;
            }
            self.writer.write_record(None::<&[u8]>)?;
            Ok(self.writer.flush()?)
        };
        write().expect("memory takes rows of any length");
    }

    /// The name of its file, such as `documents.csv`.
    pub fn file_name(&self) -> &str {
        &self.name
    }

    /// The content of its file.
    pub fn as_csv(&self) -> &[u8] {
        self.writer.get_ref()
    }

    /// Writes its file into `folder`. If that fails, a file already there stays whole.
    pub fn write_in(&self, folder: impl AsRef<Path>) -> Result<()> {
        write_atomically(&folder.as_ref().join(&self.name), &[self.as_csv()])
    }
}

fn is_formula(text: &str) -> bool {
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    text.starts_with(['\t', '\r'])
        || (text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number())
}
