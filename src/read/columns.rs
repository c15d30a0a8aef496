//! Small tables that hold no documents.

use std::path::Path;

use super::cut::Syntax;
use super::delimited::Splitter;
use super::input::{Input, Inputs};
use super::layout::key;
use super::limits::{in_file, invalid};
use super::{Column, Reader};
use crate::Result;

/// The trimmed cells under these headers, row by row, from a table in any form that
/// [`read`](super::read) takes. A row with more cells than the header is an error.
pub fn columns<const N: usize>(
    path: impl AsRef<Path>,
    headers: [&str; N],
) -> Result<Vec<[String; N]>> {
    let named = |reader: Reader, header| reader.column(Column::Title, header);
    let mut inputs = Inputs::new(&headers.into_iter().fold(Reader::default(), named), [path]);
    let mut rows = Vec::new();
    while let Some(input) = inputs.next(&mut Vec::new())? {
        append(&input, headers, &mut rows).map_err(in_file(&input.source.path))?;
    }
    Ok(rows)
}

fn append<const N: usize>(
    input: &Input,
    headers: [&str; N],
    rows: &mut Vec<[String; N]>,
) -> std::io::Result<()> {
    let header = &input.table.as_ref().ok_or_else(|| invalid("it is not a table"))?.header;
    let places =
        headers.map(|wanted| header.names.iter().position(|name| key(name) == key(wanted)));
    let (mut cutter, mut splitter) = (input.open()?, Splitter::new(header.delimiter));
    while let Some(batch) = cutter.next_batch(Syntax::Delimited(header.delimiter))? {
        for span in batch.spans.iter().filter(|span| span.line > header.line) {
            let cells = splitter.split(&batch.text[span.bytes.clone()]).0;
            let cell = |place: Option<usize>| Some(cells.get(place?)?.trim().to_owned());
            match cells.iter().rposition(|cell| !cell.trim().is_empty()) {
                Some(last) if last >= header.names.len() => {
                    return Err(invalid(format!(
                        "line {} has more cells than the header",
                        span.line
                    )));
                }
                Some(_) => rows.push(places.map(|place| cell(place).unwrap_or_default())),
                None => {}
            }
        }
    }
    Ok(())
}
