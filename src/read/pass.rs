//! Reading one input from start to end. While one thread cuts the next batch, the others parse.

use rayon::prelude::*;

use super::cut::{Batch, Cutter, Span, Syntax};
use super::delimited::Splitter;
use super::input::Input;
use super::limits::{in_file, invalid};
use super::record::{Draft, Outcome, Seen};
use super::{DateOrder, Reader, json, xml};
use crate::corpus::{FileReport, Problem};
use crate::{Context, Document, Result};

/// How many pieces a batch is parsed in.
const PIECES: usize = 16;

pub struct Record {
    pub document: Document,
    /// The id that the tables of a join share.
    pub key: String,
    pub line: u64,
    /// How many records of the input, kept or not, come before it.
    pub place: usize,
}

/// Says which records are wanted. It runs on any thread.
pub type Keep<'a> = &'a (dyn Fn(&Record) -> bool + Sync);

pub struct Pass {
    cutter: Cutter,
    ahead: Option<Batch>,
    tally: Tally,
}

/// The state of parsing, apart from that of cutting so that both can change at once.
struct Tally {
    report: FileReport,
    seen: Vec<Seen>,
    orders: Vec<Option<DateOrder>>,
    orders_are_final: bool,
}

/// What some records of a batch gave.
#[derive(Default)]
struct Piece {
    kept: Vec<Record>,
    filtered_out: usize,
    skipped: usize,
    problems: Vec<Problem>,
    seen: Vec<Seen>,
}

impl Pass {
    pub fn new(input: &Input, date_order: Option<DateOrder>) -> Result<Self> {
        let names = input.layout.names.len();
        let tally = Tally {
            report: input.report(),
            seen: vec![Seen::default(); names],
            orders: vec![date_order; names],
            orders_are_final: date_order.is_some(),
        };
        let mut cutter = input.open().map_err(in_file(&input.source.path))?;
        let ahead = cutter.next_batch(input.syntax).map_err(in_file(&input.source.path))?;
        Ok(Self { cutter, ahead, tally })
    }

    /// Gives `sink` the kept records of the next batch, in order. Tells whether there was one.
    pub fn advance(
        &mut self,
        input: &Input,
        context: &Context,
        keep: Keep<'_>,
        sink: &mut (dyn FnMut(Record) + Send),
    ) -> Result<bool> {
        let Some(batch) = self.ahead.take() else { return Ok(false) };
        let (ahead, taken) = rayon::join(
            || self.cutter.next_batch(input.syntax),
            || self.tally.take(input, &batch, context, keep, sink),
        );
        taken?;
        self.ahead = ahead.map_err(in_file(&input.source.path))?;
        let (done, total) = input.source.meter.progress();
        context.step("reading", done, total).map(|()| true)
    }

    /// Reads to the end.
    pub fn run(
        mut self,
        input: &Input,
        context: &Context,
        keep: Keep<'_>,
        sink: &mut (dyn FnMut(Record) + Send),
    ) -> Result<Self> {
        while self.advance(input, context, keep, sink)? {}
        Ok(self)
    }

    /// How many records there have been, kept or not.
    pub fn records(&self) -> usize {
        self.tally.report.records + self.tally.report.filtered_out
    }

    /// Fails if every row was bad, or if a column that the user named never occurred.
    pub fn finish(self, input: &Input, reader: &Reader) -> Result<FileReport> {
        let (is_empty, Tally { mut report, seen, .. }) = (self.records() == 0, self.tally);
        let fail = |reason| Err(in_file(&input.source.path)(invalid(reason)));
        if let Some(first) = report.problems.first().filter(|_| is_empty && input.source.depth == 0)
        {
            return fail(format!("no record can be read; {first}"));
        }
        let used = input.layout.names.iter().zip(seen).filter(|(_, seen)| seen.is_used);
        let mut used: Vec<_> = used.map(|(name, _)| name).collect();
        used.sort_by_key(|(column, _)| *column);
        if matches!(input.syntax, Syntax::Json | Syntax::JsonLines)
            && let Some((_, key)) =
                reader.columns.iter().find(|(set, _)| used.iter().all(|(c, _)| c != set))
        {
            return fail(format!("no record has a value for the key {key:?}"));
        }
        report.columns =
            used.into_iter().map(|(column, name)| (name.clone(), column.name())).collect();
        report.encoding = input.encoding_name(&self.cutter);
        Ok(report)
    }
}

impl Tally {
    fn take(
        &mut self,
        input: &Input,
        batch: &Batch,
        context: &Context,
        keep: Keep<'_>,
        sink: &mut (dyn FnMut(Record) + Send),
    ) -> Result<()> {
        let mut pieces = parse_batch(input, batch, &self.orders, keep);
        let is_unsure = |piece: &Piece| piece.seen.iter().any(|seen| seen.either_order);
        if !self.orders_are_final && pieces.iter().any(is_unsure) {
            (self.orders, self.orders_are_final) = (date_orders(input, context)?, true);
            pieces = parse_batch(input, batch, &self.orders, keep);
        }
        for piece in pieces {
            let before = self.report.records + self.report.filtered_out;
            self.report.records += piece.kept.len();
            self.report.filtered_out += piece.filtered_out;
            self.report.skipped += piece.skipped;
            piece.problems.into_iter().for_each(|problem| self.report.note(problem));
            Seen::merge(&mut self.seen, &piece.seen);
            for record in piece.kept {
                sink(Record { place: before + record.place, ..record });
            }
        }
        Ok(())
    }
}

/// Settles each column's order of day and month, by a pass of its own over the whole input.
fn date_orders(input: &Input, context: &Context) -> Result<Vec<Option<DateOrder>>> {
    // Any order will do, since only the dates that fit just one are looked at.
    let survey = Pass::new(input, Some(DateOrder::DayFirst))?;
    let survey = survey.run(input, &context.silent(), &|_| false, &mut drop)?;
    Ok(survey.tally.seen.iter().map(Seen::order).collect())
}

fn parse_batch(
    input: &Input,
    batch: &Batch,
    orders: &[Option<DateOrder>],
    keep: Keep<'_>,
) -> Vec<Piece> {
    let header_line = input.table.as_ref().map_or(0, |table| table.header.line);
    let spans = &batch.spans[batch.spans.partition_point(|span| span.line <= header_line)..];
    let pieces = spans.par_chunks(spans.len().div_ceil(PIECES).max(1));
    pieces.map(|spans| parse_piece(input, batch, spans, orders, keep)).collect()
}

fn parse_piece(
    input: &Input,
    batch: &Batch,
    spans: &[Span],
    orders: &[Option<DateOrder>],
    keep: Keep<'_>,
) -> Piece {
    let (kept, seen) = (Vec::with_capacity(spans.len()), vec![Seen::default(); orders.len()]);
    let mut piece = Piece { kept, seen, ..Piece::default() };
    let mut table =
        input.table.as_ref().map(|table| (table, Splitter::new(table.header.delimiter)));
    for span in spans {
        let (text, line) = (&batch.text[span.bytes.clone()], span.line);
        let mut draft = Draft::new(&input.layout, orders, &mut piece.seen);
        if batch.is_damaged && text.contains(char::REPLACEMENT_CHARACTER) {
            draft.note(
                "some bytes do not fit the file's encoding, and are replaced by U+FFFD".into(),
            );
        }
        let outcome = match (&mut table, input.syntax) {
            (Some((table, splitter)), _) => table.parse(text, splitter, &mut draft),
            (None, Syntax::Xml) => xml::parse(text, &mut draft),
            (None, Syntax::Plain) => parse_plain(input, text, &mut draft),
            (None, _) => json::parse(text, &mut draft),
        };
        let document = match outcome {
            Outcome::Record => draft.finish(),
            Outcome::Blank => continue,
            Outcome::Bad(cause) => Err(cause),
        };
        let problem = |message| Problem { line: Some(line), message };
        match document {
            Ok(document) => {
                piece.problems.extend(draft.notes.into_iter().map(problem));
                let place = piece.kept.len() + piece.filtered_out;
                let record = Record { document, key: draft.key, line, place };
                if keep(&record) { piece.kept.push(record) } else { piece.filtered_out += 1 }
            }
            Err(cause) => {
                piece.problems.push(problem(format!("skipped, since {cause}")));
                piece.skipped += 1;
            }
        }
    }
    piece
}

/// A text file is one document, named after the file and labelled with its subfolder.
fn parse_plain<'a>(input: &'a Input, text: &'a str, draft: &mut Draft<'a>) -> Outcome {
    let name = input.source.path.file_stem().unwrap_or_default().to_string_lossy();
    let label = input.source.group.as_deref().unwrap_or_default();
    for (key, value) in [("id", name), ("text", text.into()), ("label", label.into())] {
        if let Some(&[rank]) = input.layout.ranks(key) {
            draft.push(rank, value);
        }
    }
    Outcome::Record
}
