//! CSV and its relatives.

use csv_core::ReadRecordResult;
use memchr::{memchr, memchr2};

use super::cut::Syntax;
use super::layout::{self, Layout};
use super::record::{Draft, Outcome};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// For a table of one column, whose commas are text: ASCII's unit separator.
const NO_DELIMITER: u8 = 0x1f;
/// How many rows may stand above the header.
const HEADER_SEARCH: usize = 50;
/// Excel's own limit.
const MAX_COLUMNS: usize = 16_384;

/// The length of the row that `text` starts with. A quote that opens a cell and is not properly
/// closed on a later line is stray: its row ends with its line, and swallows no others.
pub fn record_length(text: &str, delimiter: u8, is_all: bool) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == delimiter || byte == b'\n');
    let mut at = 0;
    loop {
        let open = at + memchr2(b'"', b'\n', &bytes[at..])?;
        if bytes[open] == b'\n' {
            return Some(open + 1);
        }
        at = open + 1;
        if !is_edge(bytes[..open].iter().rfind(|&&byte| byte != b' ')) {
            continue;
        }
        let close = closing_quote(bytes, at);
        let next = close.and_then(|close| bytes[close + 1..].iter().find(|&&byte| byte != b' '));
        if next.is_none() && !is_all {
            return None;
        }
        if !(close.is_some() && is_edge(next))
            && let Some(line_end) = memchr(b'\n', &bytes[at..close.unwrap_or(bytes.len())])
        {
            return Some(at + line_end + 1);
        }
        at = close? + 1;
    }
}

fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Splits rows into cells, reusing its buffers.
pub struct Splitter {
    parser: csv_core::Reader,
    delimiter: char,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        Self { parser, delimiter: delimiter.into(), text: Vec::new(), ends: Vec::new() }
    }

    /// The cells of `row`, and whether its quotes were stray and so taken as text.
    pub fn split<'a>(&'a mut self, row: &'a str) -> (Vec<&'a str>, bool) {
        let row = row.strip_suffix('\n').unwrap_or(row);
        let delimiter = self.delimiter;
        let unquoted = || row.splitn(MAX_COLUMNS + 1, delimiter).collect();
        if memchr(b'"', row.as_bytes()).is_none() {
            return (unquoted(), false);
        }
        let mut count = self.parse(row);
        // The parser takes a quote after a space as text, but people type `a, "b, c"`.
        let mut starts = [0].iter().chain(&self.ends[..count.unwrap_or(0).saturating_sub(1)]);
        if starts.any(|&start| self.text[start..].starts_with(b" \"")) {
            count = self.parse(&row.replace(&format!("{delimiter} \""), &format!("{delimiter}\"")));
        }
        let Some(ends) = count.map(|count| &self.ends[..count]) else { return (unquoted(), true) };
        let text = str::from_utf8(&self.text[..ends[ends.len() - 1]]).unwrap_or_default();
        let starts = [0].iter().chain(ends);
        (starts.zip(ends).map(|(&start, &end)| text.get(start..end).unwrap_or("")).collect(), false)
    }

    /// How many cells there are, unless a quote is left open.
    fn parse(&mut self, row: &str) -> Option<usize> {
        self.text.resize(self.text.len().max(row.len() + 2), 0);
        self.ends.resize(self.ends.len().max(row.len().min(MAX_COLUMNS) + 2), 0);
        self.parser.reset();
        let (.., written, ended) =
            self.parser.read_record(row.as_bytes(), &mut self.text, &mut self.ends);
        let (result, .., last) =
            self.parser.read_record(b"\n", &mut self.text[written..], &mut self.ends[ended..]);
        (result == ReadRecordResult::Record).then_some(ended + last)
    }
}

/// The row that names the columns.
#[derive(Clone, Debug)]
pub struct Header {
    pub names: Vec<String>,
    pub delimiter: u8,
    pub line: u64,
    /// How many of the names are known.
    pub known: usize,
}

impl Header {
    /// The row, and the delimiter, that give the most known names. If none gives any, the widest
    /// reading of the first row.
    pub fn find(sample: &str, is_known: impl Fn(&str) -> bool) -> Option<Self> {
        let mut best: Option<Self> = None;
        for delimiter in DELIMITERS {
            let mut splitter = Splitter::new(delimiter);
            let (mut rest, mut line, mut widest) = (sample, 1, 0);
            for _ in 0..HEADER_SEARCH {
                let (start, Some(end)) = Syntax::Delimited(delimiter).next_record(rest, true)
                else {
                    break;
                };
                let cells = splitter.split(&rest[start..end]).0;
                let known = cells.iter().filter(|cell| is_known(cell)).count();
                let width = cells.iter().filter(|cell| !cell.trim().is_empty()).count();
                let is_better = best.as_ref().is_none_or(|best| match known {
                    0 => best.known == 0 && line == 1 && cells.len() > best.names.len(),
                    // One known word below rows that are as wide is a value, not a name.
                    1 => best.known == 0 && width > widest,
                    _ => known > best.known,
                });
                if is_better {
                    let names: Vec<_> = cells.iter().map(|cell| cell.trim().to_owned()).collect();
                    let delimiter = if names.len() == 1 { NO_DELIMITER } else { delimiter };
                    best = Some(Self { names, delimiter, line: line + start as u64, known });
                }
                line += rest[..end].matches('\n').count() as u64;
                (rest, widest) = (&rest[end..], widest.max(width));
            }
        }
        best
    }

    /// Whether a `.txt` file with this row is a table, and not prose with a heading `Abstract`.
    pub fn is_table(&self) -> bool {
        self.known > 1 || (self.known == 1 && self.delimiter == b'\t')
    }
}

/// A header, and where the columns that are read stand in it.
pub struct Table {
    pub header: Header,
    /// Each cell's index, and the rank of its name in the layout.
    cells: Vec<(usize, usize)>,
    /// A sheet's rows leave out their last cells if those are empty.
    is_sheet: bool,
}

impl Table {
    pub fn new(header: Header, layout: &Layout, is_sheet: bool) -> Self {
        let ranks = |name: &String| layout.ranks(&layout::key(name)).unwrap_or_default();
        let names = header.names.iter().enumerate();
        let cells =
            names.flat_map(|(cell, name)| ranks(name).iter().map(move |&rank| (cell, rank)));
        Self { cells: cells.collect(), header, is_sheet }
    }

    pub fn parse<'a>(
        &self,
        row: &'a str,
        splitter: &'a mut Splitter,
        draft: &mut Draft<'a>,
    ) -> Outcome {
        let (cells, is_stray) = splitter.split(row);
        let (found, names) = (cells.len(), &self.header.names);
        let is_empty = |cells: &[&str]| cells.iter().all(|cell| cell.trim().is_empty());
        let mismatch = || format!("the header has {} cells, but this row has {found}", names.len());
        if is_empty(&cells) {
            return Outcome::Blank;
        } else if cells.iter().map(|cell| cell.trim().trim_start_matches('\u{feff}')).eq(names) {
            return Outcome::Bad("it repeats the header".into());
        } else if cells.iter().all(|cell| matches!(cell.trim(), "" | "-")) {
            return Outcome::Bad("it holds only dashes".into());
        } else if found == 1 && names.len() > 3 {
            return Outcome::Bad(mismatch());
        } else if !self.is_sheet && found != names.len() {
            // A delimiter in unquoted text moves the later cells into the wrong columns.
            if found == 1 || !is_empty(cells.get(names.len()..).unwrap_or_default()) {
                return Outcome::Bad(mismatch());
            } else if found < names.len() {
                draft.note(format!("{}; the rest are taken as empty", mismatch()));
            }
        }
        if is_stray {
            draft.note("a quote is never closed, and is taken as text".into());
        } else if self.header.delimiter == b'\t'
            && cells.iter().any(|cell| cell.contains('\n') && cell.contains('\t'))
        {
            let lines = row.lines().count();
            draft.note(format!("a quoted cell with tabs joins {lines} lines: is its quote stray?"));
        }
        for &(cell, rank) in &self.cells {
            draft.push(rank, cells.get(cell).copied().unwrap_or_default());
        }
        Outcome::Record
    }
}
