//! Excel workbooks. Each sheet is rewritten as CSV with one line per row, so that one reader
//! serves every table and its line numbers are the sheet's row numbers.

use std::io::{self, Cursor};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, Reader, Xls, Xlsx};

use super::limits::{self, Meter, invalid, too_large};
use super::source::Source;

pub const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
/// Stands for a line break inside a cell: the vertical tab.
pub const CELL_BREAK: char = '\u{b}';

pub fn is_xlsx(members: &[Source], archive: &Source) -> bool {
    let workbook = archive.path.join("xl/workbook.xml");
    members.iter().any(|member| member.path == workbook)
}

/// The sheets of a workbook, as sources of UTF-8. An xls file has no `members`.
pub fn sheets(workbook: &Source, members: &[Source]) -> io::Result<Vec<Source>> {
    // calamine unpacks without limit, and an archive may lie about its sizes.
    for member in members {
        io::copy(&mut member.open()?, &mut io::sink())?;
    }
    let bytes = workbook.load()?;
    let read = if members.is_empty() { xls_sheets } else { xlsx_sheets };
    // calamine indexes by what the file says, and so can panic on a damaged one.
    let sheets = catch_unwind(AssertUnwindSafe(|| read(&bytes, &workbook.meter)));
    let as_source = |sheet: Sheet<'_>| {
        let mut source = workbook.holding(sheet.text.into_bytes().into());
        source.path.push(sheet.name.trim_start_matches('/'));
        source
    };
    Ok(sheets.map_err(|_| damaged("it contradicts itself"))??.into_iter().map(as_source).collect())
}

fn damaged(error: impl std::fmt::Display) -> io::Error {
    invalid(format!("the workbook cannot be opened: {error}"))
}

fn xls_sheets<'a>(bytes: &[u8], meter: &'a Meter) -> io::Result<Vec<Sheet<'a>>> {
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let range = workbook.worksheet_range(&name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut sheet = Sheet::new(name, meter);
        for (row, column, value) in range.used_cells() {
            sheet.push(top as usize + row, left as usize + column, value)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// Reads cell by cell, since a whole range takes memory for its empty cells too.
fn xlsx_sheets<'a>(bytes: &[u8], meter: &'a Meter) -> io::Result<Vec<Sheet<'a>>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for about in workbook.sheets_metadata().to_vec() {
        if about.typ != calamine::SheetType::WorkSheet {
            continue;
        }
        let mut cells = workbook.worksheet_cells_reader(&about.name).map_err(damaged)?;
        let mut sheet = Sheet::new(about.name, meter);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            sheet.push(row as usize, column as usize, &cell.get_value().clone().into())?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

struct Sheet<'a> {
    name: String,
    meter: &'a Meter,
    text: String,
    row: usize,
    column: usize,
}

impl<'a> Sheet<'a> {
    fn new(name: String, meter: &'a Meter) -> Self {
        Self { name, meter, text: String::new(), row: 0, column: 0 }
    }

    fn push(&mut self, row: usize, column: usize, value: &Data) -> io::Result<()> {
        let value = match value {
            Data::Empty | Data::Error(_) => return Ok(()),
            Data::DateTime(date) => {
                let (year, month, day, ..) = date.to_ymd_hms_milli();
                format!("{year:04}-{month:02}-{day:02}")
            }
            other => other.to_string(),
        };
        if !self.text.is_empty() && (row, column) <= (self.row, self.column) {
            return Err(damaged("its cells are out of order"));
        }
        let (breaks, commas) =
            (row - self.row, if row > self.row { column } else { column - self.column });
        // A shared string is stored once, however many cells show it.
        let length = breaks + commas + value.len();
        self.meter.add_unpacked(length)?;
        if self.text.len() + length > limits::HELD {
            return Err(too_large("the text of a sheet", limits::HELD));
        }
        self.text.extend(std::iter::repeat_n('\n', breaks).chain(std::iter::repeat_n(',', commas)));
        let value =
            value.replace('"', "\"\"").replace(['\r', '\n'], CELL_BREAK.encode_utf8(&mut [0]));
        self.text.extend(["\"", &value, "\""]);
        (self.row, self.column) = (row, column);
        Ok(())
    }
}
