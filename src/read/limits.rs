//! The limits on input, and the errors of reading.
//!
//! Inside this module a failure is an `io::Error`, which can pass through readers. [`in_file`]
//! turns it into the crate's error.

use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Error;

pub const MIB: usize = 1 << 20;
/// The longest record, in bytes of UTF-8.
pub const RECORD: usize = 64 * MIB;
/// The longest value that is not a text, such as a list of codes or names.
pub const LIST: usize = MIB;
/// The most values in one record of JSON, or elements in one of XML that are not part of a text.
pub const VALUES: usize = 1_000_000;
/// The largest workbook or inner archive, which must be held in memory.
pub const HELD: usize = 256 * MIB;
/// How deep XML elements may nest.
pub const XML_DEPTH: usize = 256;
/// How deep folders and archives may nest.
pub const CONTAINER_DEPTH: usize = 16;
/// How many applicants a stream remembers the spelling of.
pub const REMEMBERED_APPLICANTS: usize = 200_000;
/// How many numbers, families and texts a stream remembers, to count duplicates.
pub const REMEMBERED_KEYS: usize = 1_500_000;

// Patent text unpacks to about 10 times its size, and a bomb to 1,000 times.
const BYTES_PER_STORED_BYTE: usize = 200;
const FREE_BYTES: usize = 80 * MIB;
const RECORDS_PER_STORED_BYTE: usize = 2;
const FREE_RECORDS: usize = 250_000;

/// Compares what one file on disk unpacks to with how much of it has been read.
#[derive(Debug, Default)]
pub struct Meter {
    size: usize,
    stored: AtomicUsize,
    unpacked: AtomicUsize,
    records: AtomicUsize,
}

impl Meter {
    pub fn of_file(size: u64) -> Arc<Self> {
        Arc::new(Self { size: size.try_into().unwrap_or(usize::MAX), ..Self::default() })
    }

    /// KiB read, and KiB in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.stored.load(Relaxed).min(self.size) >> 10, self.size >> 10)
    }

    pub fn add_stored(&self, bytes: usize) -> io::Result<()> {
        self.stored.fetch_add(bytes, Relaxed);
        Ok(())
    }

    pub fn add_unpacked(&self, bytes: usize) -> io::Result<()> {
        self.add(&self.unpacked, bytes, FREE_BYTES, BYTES_PER_STORED_BYTE, "bytes")
    }

    pub fn add_records(&self, records: usize) -> io::Result<()> {
        self.add(&self.records, records, FREE_RECORDS, RECORDS_PER_STORED_BYTE, "records")
    }

    fn add(
        &self,
        total: &AtomicUsize,
        more: usize,
        free: usize,
        ratio: usize,
        unit: &str,
    ) -> io::Result<()> {
        let total = total.fetch_add(more, Relaxed).saturating_add(more);
        if total.saturating_sub(free) / ratio <= self.stored.load(Relaxed) {
            return Ok(());
        }
        Err(invalid(format!(
            "it unpacks to more than the limit of {ratio} {unit} per stored byte, as a \
             decompression bomb does; if you trust it, unpack it first"
        )))
    }
}

/// A reader that tells a meter what passes through it.
pub struct Metered<R> {
    pub inner: R,
    pub meter: Arc<Meter>,
    pub add: fn(&Meter, usize) -> io::Result<()>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        (self.add)(&self.meter, count).map(|()| count)
    }
}

/// The file is damaged, or past a limit.
pub fn invalid(reason: impl ToString) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason.to_string())
}

/// The file holds no documents. In a folder or archive it is noted and passed over.
pub fn foreign(reason: impl ToString) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, reason.to_string())
}

pub fn too_large(what: impl std::fmt::Display, limit: usize) -> io::Error {
    invalid(format!("{what} is above the limit of {} MiB", limit / MIB))
}

pub fn in_file(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| {
        let reason = match error.kind() {
            ErrorKind::InvalidData | ErrorKind::Unsupported => error.to_string(),
            ErrorKind::UnexpectedEof | ErrorKind::InvalidInput => {
                format!("the file is cut short or damaged: {error}")
            }
            _ => return Error::io(path)(error),
        };
        Error::Unreadable { path: path.to_owned(), reason }
    }
}

/// The start of a user's text, quoted for a message.
pub fn quoted(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(60)];
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}
