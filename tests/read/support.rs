use std::io::{Cursor, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;
use patlas::read::Reader;
use patlas::{Corpus, Result};
use serde_json::Value;
use tempfile::TempDir;

pub const USPTO: &str = include_str!("files/uspto.xml");
pub const EPO: &str = include_str!("files/epo.xml");
pub const LENS: &str = include_str!("files/lens.jsonl");
pub const XLS: &[u8] = include_bytes!("files/patentscope.xls");

pub fn on_disk(files: &[(&str, &[u8])]) -> (TempDir, Vec<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    let write = |(name, bytes): &(&str, &[u8])| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    };
    let paths = files.iter().map(write).collect();
    (folder, paths)
}

/// The file's name says nothing of its format.
pub fn read_by(reader: &Reader, bytes: impl AsRef<[u8]>) -> Result<Corpus> {
    let (_folder, paths) = on_disk(&[("export", bytes.as_ref())]);
    reader.read(paths)
}

pub fn try_read(bytes: impl AsRef<[u8]>) -> Result<Corpus> {
    read_by(&Reader::default(), bytes)
}

#[track_caller]
pub fn read(bytes: impl AsRef<[u8]>) -> Corpus {
    try_read(bytes).unwrap()
}

/// One key of each document's JSON form.
pub fn values(corpus: &Corpus, key: &str) -> Value {
    corpus.iter().map(|document| serde_json::to_value(document).unwrap()[key].clone()).collect()
}

/// Asserts that the first document has these keys and values.
#[track_caller]
pub fn assert_first(corpus: &Corpus, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&values(corpus, key)[0], value, "{key} of {}", corpus.report());
    }
}

pub fn problems(corpus: &Corpus) -> Vec<String> {
    corpus.report().files.iter().flat_map(|file| &file.problems).map(ToString::to_string).collect()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A sheet's XML. A cell that parses as a number is stored as one.
pub fn sheet(rows: &[&[&str]]) -> String {
    let row = |(row, cells): (u32, &&[&str])| {
        let cell = |(column, text): (char, &&str)| match text.parse::<f64>() {
            Ok(_) => format!(r#"<c r="{column}{row}"><v>{text}</v></c>"#),
            Err(_) => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        format!(r#"<row r="{row}">{}</row>"#, ('A'..).zip(*cells).map(cell).collect::<String>())
    };
    format!(
        "<worksheet><sheetData>{}</sheetData></worksheet>",
        (1..).zip(rows).map(row).collect::<String>()
    )
}

/// A workbook with a sheet of notes, and then `data`.
pub fn xlsx(data: impl AsRef<[u8]>) -> Vec<u8> {
    const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id, kind, target| {
        format!(r#"<Relationship Id="{id}" Type="{SCHEMA}/{kind}" Target="{target}"/>"#)
    };
    let root = format!(
        "<Relationships>{}</Relationships>",
        link("w", "officeDocument", "xl/workbook.xml")
    );
    let links =
        link("a", "worksheet", "worksheets/a.xml") + &link("b", "worksheet", "worksheets/b.xml");
    let sheets =
        r#"<sheet name="Notes" sheetId="1" r:id="a"/><sheet name="Data" sheetId="2" r:id="b"/>"#;
    zip(&[
        ("_rels/.rels", root.as_bytes()),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{SCHEMA}"><sheets>{sheets}</sheets></workbook>"#)
                .as_bytes(),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            format!("<Relationships>{links}</Relationships>").as_bytes(),
        ),
        (
            "xl/worksheets/a.xml",
            sheet(&[&["Field", "Description"], &["pn", "The number"]]).as_bytes(),
        ),
        ("xl/worksheets/b.xml", data.as_ref()),
    ])
}
