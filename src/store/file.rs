//! The saved file: magic number, format version, checksum, then one [`Stage`].

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::stage::decode;
use super::{Saved, Stage};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"\x89PATLAS\n";
const FORMAT_VERSION: u32 = 1;

impl Stage {
    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let body = postcard::to_stdvec(self).map_err(Error::custom)?;
        let (version, checksum) =
            (FORMAT_VERSION.to_le_bytes(), crc32fast::hash(&body).to_le_bytes());
        write_atomically(path, &[MAGIC, &version, &checksum, &body])
    }

    pub(crate) fn read<T: Saved>(path: &Path) -> Result<T> {
        let unloadable = |reason: String| Error::Unloadable { path: path.to_owned(), reason };
        let mut file = File::open(path).map_err(Error::io(path))?;
        let mut bytes = Vec::new();
        // The magic number first, so that a large file of another kind is never read.
        (&file).take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(Error::io(path))?;
        if bytes != MAGIC {
            return Err(unloadable("not a file saved by patlas".to_owned()));
        }
        bytes.clear();
        file.read_to_end(&mut bytes).map_err(Error::io(path))?;
        open(&bytes).map_err(|error| unloadable(error.to_string()))
    }
}

/// Replaces the file at `path` by `parts`, or leaves it as it was.
pub(crate) fn write_atomically(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        file.commit()
    };
    write().map_err(Error::io(path))
}

/// `bytes` follow the magic number.
fn open<T: Saved>(bytes: &[u8]) -> Result<T> {
    const DAMAGED: Error =
        Error::Invalid { what: "the file is truncated or altered (its checksum does not match)" };
    let (version, rest) = bytes.split_first_chunk().ok_or(DAMAGED)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let found = u32::from_le_bytes(*version);
    if found > FORMAT_VERSION {
        return Err(Error::Newer {
            what: "the file format".to_owned(),
            found,
            supported: FORMAT_VERSION,
        });
    }
    if found == 0 || crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(DAMAGED);
    }
    // A stage's fields, borrowed, since a copy of a large index would double the time.
    let (name, version, stored) = postcard::from_bytes(body).map_err(|_| DAMAGED)?;
    decode(name, version, stored)
}
