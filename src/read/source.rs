//! Where bytes come from: files, folders, gzip and zip.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use zip::{CompressionMethod, ZipArchive};

use super::limits::{self, Meter, Metered, foreign, invalid, too_large};

pub const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const BUFFER: usize = 32 << 10;

pub type Bytes = Box<dyn BufRead + Send>;

/// Bytes that can be read any number of times.
#[derive(Clone)]
pub struct Source {
    /// The name in reports.
    pub path: PathBuf,
    pub meter: Arc<Meter>,
    /// How many folders and archives it lies in, below the path that was given.
    pub depth: usize,
    /// The name of its folder, if that sets it apart from other files of the folder or archive.
    pub group: Option<String>,
    store: Store,
    member: Option<Member>,
}

#[derive(Clone)]
enum Store {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
}

/// The place of a file in a zip archive. The `zip` crate's own reader borrows the archive, so a
/// stream could not own it.
#[derive(Clone, Copy)]
struct Member {
    start: u64,
    length: u64,
    method: CompressionMethod,
    encrypted: bool,
    crc: u32,
}

trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

impl Source {
    pub fn on_disk(path: &Path, depth: usize) -> Self {
        let meter = Meter::of_file(path.metadata().map_or(0, |file| file.len()));
        let store = Store::Disk(path.to_owned());
        Self { path: path.to_owned(), meter, depth, group: None, store, member: None }
    }

    /// A source with the same name and meter that holds `bytes`.
    pub fn holding(&self, bytes: Arc<[u8]>) -> Self {
        Self { store: Store::Memory(bytes), member: None, ..self.clone() }
    }

    pub fn is_folder(&self) -> bool {
        self.member.is_none() && matches!(&self.store, Store::Disk(path) if path.is_dir())
    }

    /// The content, with gzip undone.
    pub fn open(&self) -> io::Result<Bytes> {
        let mut store = self.open_store()?;
        store.seek(SeekFrom::Start(self.member.map_or(0, |member| member.start)))?;
        let mut bytes = match self.store {
            Store::Disk(_) => self.metered(store, Meter::add_stored),
            Store::Memory(_) => Box::new(BufReader::new(store)),
        };
        if let Some(member) = self.member {
            bytes = self.metered(member.unpack(bytes)?, Meter::add_unpacked);
        }
        if bytes.fill_buf()?.starts_with(GZIP_MAGIC) {
            bytes = self.metered(MultiGzDecoder::new(bytes), Meter::add_unpacked);
        }
        Ok(bytes)
    }

    /// The whole content, for formats that cannot be read in order.
    pub fn load(&self) -> io::Result<Arc<[u8]>> {
        let mut bytes = Vec::new();
        self.open()?.take(limits::HELD as u64).read_to_end(&mut bytes)?;
        if bytes.len() == limits::HELD {
            return Err(too_large("the workbook or inner archive", limits::HELD));
        }
        Ok(bytes.into())
    }

    /// The files in this folder and below it, in the order of their names.
    pub fn files(&self) -> io::Result<Vec<Self>> {
        let (mut files, mut folders) = (Vec::new(), vec![(self.path.clone(), self.inner_depth()?)]);
        while let Some((folder, depth)) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                if is_hidden(&entry.file_name().to_string_lossy()) {
                    continue;
                }
                // A link to a folder is not followed, since it may lead in a circle.
                if entry.file_type()?.is_dir() {
                    folders.push((entry.path(), depth));
                } else if !entry.path().is_dir() {
                    files.push(Self::on_disk(&entry.path(), depth));
                }
            }
        }
        Ok(arranged(files))
    }

    /// The files in this zip archive, in the order of their names.
    pub fn members(&self) -> io::Result<Vec<Self>> {
        let mut magic = [0; 4];
        self.open_store()?.read_exact(&mut magic)?;
        if self.member.is_some() || magic != ZIP_MAGIC {
            return self.holding(self.load()?).members();
        }
        let damaged = |error| invalid(format!("the zip archive is cut short or damaged: {error}"));
        let mut archive = ZipArchive::new(BufReader::new(self.open_store()?)).map_err(damaged)?;
        let (mut members, depth) = (Vec::new(), self.inner_depth()?);
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index).map_err(damaged)?;
            let name = file.name().map_err(damaged)?;
            if file.is_dir() || name.split('/').any(is_hidden) {
                continue;
            }
            let member = Member {
                start: file.data_start().ok_or_else(|| invalid("a zip member has no data"))?,
                length: file.compressed_size(),
                method: file.compression(),
                encrypted: file.encrypted(),
                crc: file.crc32(),
            };
            let path = self.path.join(name.trim_start_matches('/'));
            members.push(Self { path, depth, member: Some(member), ..self.clone() });
        }
        Ok(arranged(members))
    }

    fn inner_depth(&self) -> io::Result<usize> {
        let limit = limits::CONTAINER_DEPTH;
        if self.depth == limit {
            return Err(invalid(format!("archives nest deeper than the limit of {limit}")));
        }
        Ok(self.depth + 1)
    }

    fn open_store(&self) -> io::Result<Box<dyn ReadSeek>> {
        match &self.store {
            Store::Memory(bytes) => Ok(Box::new(Cursor::new(Arc::clone(bytes)))),
            Store::Disk(path) if path.metadata()?.is_file() => Ok(Box::new(File::open(path)?)),
            Store::Disk(_) => Err(foreign("it is a pipe or device: save it to a file first")),
        }
    }

    fn metered(
        &self,
        inner: impl Read + Send + 'static,
        add: fn(&Meter, usize) -> io::Result<()>,
    ) -> Bytes {
        let meter = Arc::clone(&self.meter);
        Box::new(BufReader::with_capacity(BUFFER, Metered { inner, meter, add }))
    }
}

fn is_hidden(name: &str) -> bool {
    let is_dotted = name.starts_with('.') && !matches!(name, "." | "..");
    is_dotted || name.starts_with("~$") || name == "__MACOSX"
}

fn arranged(mut files: Vec<Source>) -> Vec<Source> {
    files.sort_by(|a, b| a.path.cmp(&b.path));
    if files.windows(2).any(|pair| pair[0].path.parent() != pair[1].path.parent()) {
        for file in &mut files {
            let folder = file.path.parent().and_then(Path::file_name);
            file.group = folder.map(|name| name.to_string_lossy().into_owned());
        }
    }
    files
}

impl Member {
    fn unpack(self, archive: Bytes) -> io::Result<Verified> {
        let packed = archive.take(self.length);
        let content: Box<dyn Read + Send> = match self.method {
            _ if self.encrypted => return Err(invalid("it needs a password: unpack it first")),
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            method => return Err(invalid(format!("it is packed with {method}: unpack it first"))),
        };
        Ok(Verified { content: CrcReader::new(content), crc: self.crc })
    }
}

/// Fails at the end if the checksum differs.
struct Verified {
    content: CrcReader<Box<dyn Read + Send>>,
    crc: u32,
}

impl Read for Verified {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.content.read(buffer)? {
            0 if !buffer.is_empty() && self.content.crc().sum() != self.crc => {
                Err(invalid("the zip archive is damaged: a checksum differs"))
            }
            count => Ok(count),
        }
    }
}
