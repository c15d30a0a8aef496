//! Files to documents.

use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use serde_json::{Map, Value};

use crate::corpus::ClassCode;
use crate::{Corpus, Document, Error, Result};

/// Reads a file of JSON Lines or CSV, gzipped or not.
pub fn read(path: impl AsRef<Path>) -> Result<Corpus> {
    read_all([path])
}

/// Reads several files into one corpus, in order.
pub fn read_all(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Corpus> {
    let mut documents = Vec::new();
    for path in paths {
        let path = path.as_ref();
        documents.extend(documents_of(path).map_err(Error::io(path))?);
    }
    Ok(Corpus::new(documents))
}

fn documents_of(path: &Path) -> std::io::Result<Vec<Document>> {
    let mut bytes = std::fs::read(path)?;
    if bytes.starts_with(b"\x1f\x8b") {
        let packed = std::mem::take(&mut bytes);
        flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes)?;
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if text.starts_with('{') {
        return text.par_lines().map(|line| document(serde_json::from_str(line)?)).collect();
    }
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let header = table.headers()?.clone();
    let cell = |(key, cell): (&str, &str)| (key.to_lowercase(), cell.into());
    table.records().map(|row| document(header.iter().zip(&row?).map(cell).collect())).collect()
}

fn document(mut record: Map<String, Value>) -> std::io::Result<Document> {
    record.retain(|_, value| !value.is_null() && value != "");
    let codes = record.remove("cpc").unwrap_or_default().to_string();
    let date = record.remove("date").and_then(|date| date.as_str()?.parse().ok());
    let document = serde_json::from_value(record.into())?;
    let classes = ClassCode::find_all(&codes).collect();
    Ok(Document { classes, publication_date: date, ..document })
}
