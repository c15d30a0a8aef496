//! Cutting text into records. This is the serial part of reading, so it only looks for their ends.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::decode::Text;
use super::limits::{self, MIB, Meter, too_large};
use super::{delimited, json, xml};

/// Bounds the memory of a batch of very short records.
const BATCH_RECORDS: usize = 8192;

/// How records are written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Delimited(u8),
    JsonLines,
    /// Objects in an array, or over several lines each.
    Json,
    Xml,
    /// The whole text is one record.
    Plain,
}

impl Syntax {
    /// The place of the first record in `text`. Its end is `None` if more text is needed to tell.
    pub fn next_record(self, text: &str, is_all: bool) -> (usize, Option<usize>) {
        let record = match self {
            Self::Delimited(_) | Self::Plain => text.trim_start_matches('\n'),
            Self::Json => text.trim_start_matches(|c: char| c.is_whitespace() || "[,]".contains(c)),
            Self::JsonLines | Self::Xml => {
                text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
            }
        };
        let length = match self {
            Self::Delimited(delimiter) => delimited::record_length(record, delimiter, is_all),
            Self::Json if record.starts_with('{') => json::object_length(record),
            Self::Json | Self::JsonLines => memchr::memchr(b'\n', record.as_bytes()),
            Self::Xml => xml::document_length(record),
            Self::Plain => None,
        };
        let start = text.len() - record.len();
        let length = length.or((is_all && !record.is_empty()).then_some(record.len()));
        (start, length.map(|length| start + length))
    }
}

/// A record's first line, from 1, and its place in a batch.
pub struct Span {
    pub line: u64,
    pub bytes: Range<usize>,
}

/// Whole records, about a megabyte of them.
pub struct Batch {
    pub text: Arc<String>,
    pub spans: Vec<Span>,
    /// Whether the text may have bytes that could not be decoded.
    pub is_damaged: bool,
}

pub struct Cutter {
    pub source: Text,
    meter: Arc<Meter>,
    text: Arc<String>,
    at: usize,
    line: u64,
}

impl Cutter {
    pub fn new(mut source: Text, meter: Arc<Meter>) -> io::Result<Self> {
        let mut text = String::new();
        source.read_into(&mut text)?;
        Ok(Self { source, meter, text: Arc::new(text), at: 0, line: 1 })
    }

    /// The text that is decoded and not yet cut. At first it is a sample to tell the format from.
    pub fn ahead(&self) -> &str {
        &self.text[self.at..]
    }

    pub fn next_batch(&mut self, syntax: Syntax) -> io::Result<Option<Batch>> {
        loop {
            let spans = self.cut(syntax)?;
            if !spans.is_empty() {
                self.meter.add_records(spans.len())?;
                let (text, is_damaged) = (Arc::clone(&self.text), self.source.is_damaged);
                return Ok(Some(Batch { text, spans, is_damaged }));
            }
            if self.source.has_ended {
                return Ok(None);
            }
            self.refill()?;
        }
    }

    fn cut(&mut self, syntax: Syntax) -> io::Result<Vec<Span>> {
        let mut spans = Vec::new();
        while spans.len() < BATCH_RECORDS {
            let is_all = self.source.has_ended || self.ahead().len() > limits::RECORD;
            let (start, end) = syntax.next_record(self.ahead(), is_all);
            self.advance(start);
            let Some(length) = end.map(|end| end - start) else { break };
            if length > limits::RECORD {
                return Err(too_large(format!("the record at line {}", self.line), limits::RECORD));
            }
            spans.push(Span { line: self.line, bytes: self.at..self.at + length });
            self.advance(length);
        }
        Ok(spans)
    }

    fn advance(&mut self, bytes: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.ahead().as_bytes()[..bytes]).count() as u64;
        self.at += bytes;
    }

    /// Doubles an unfinished record's text, so that a long one is not scanned over and over.
    fn refill(&mut self) -> io::Result<()> {
        let wanted = (2 * self.ahead().len()).clamp(MIB, limits::RECORD + 1);
        let mut text = String::with_capacity(wanted + MIB / 2);
        text.push_str(self.ahead());
        while text.len() < wanted && !self.source.has_ended {
            self.source.read_into(&mut text)?;
        }
        (self.text, self.at) = (Arc::new(text), 0);
        Ok(())
    }
}
