//! Shows what patlas reads from a file: each record as a line of JSON, then the reading report on
//! standard error. It streams, so the file may be larger than memory.

mod common;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::Outcome;
use patlas::Document;
use patlas::corpus::{ClassCode, Date, Filter};
use patlas::read::{Column, DateOrder, Reader};

#[derive(Parser)]
#[command(about = "Print the records of an export as JSON Lines")]
struct Arguments {
    /// Files, archives or folders to read, or none for the bundled sample
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fill a field from a column, as in label=Technology
    #[arg(long, value_name = "FIELD=HEADER", value_parser = column)]
    column: Vec<(Column, String)>,
    /// The text encoding, such as windows-1252 [default: guessed]
    #[arg(long)]
    encoding: Option<String>,
    /// Read 03/04/2020 as 3 April [default: settled from the column]
    #[arg(long, conflicts_with = "month_first")]
    day_first: bool,
    /// Read 03/04/2020 as 4 March
    #[arg(long)]
    month_first: bool,
    /// Keep records within this CPC or IPC code
    #[arg(long)]
    class: Vec<ClassCode>,
    /// Keep records from this day or year on
    #[arg(long)]
    since: Option<Date>,
    /// Keep records up to this day or year
    #[arg(long)]
    until: Option<Date>,
    /// Keep records of this kind, such as B2
    #[arg(long)]
    kind: Vec<String>,
    /// Keep records of this office, such as US
    #[arg(long)]
    country: Vec<String>,
    /// Keep records in this language, such as en
    #[arg(long)]
    language: Vec<String>,
    /// Keep records with this phrase
    #[arg(long)]
    phrase: Vec<String>,
    /// Threads to use [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Arguments {
    fn filter(&self) -> Filter {
        let filter = self.class.iter().cloned().fold(Filter::default(), Filter::class);
        let filter = self.since.into_iter().fold(filter, Filter::since);
        let filter = self.until.into_iter().fold(filter, Filter::until);
        let filter = self.kind.iter().map(String::as_str).fold(filter, Filter::kind);
        let filter = self.country.iter().map(String::as_str).fold(filter, Filter::country);
        let filter = self.language.iter().map(String::as_str).fold(filter, Filter::language);
        self.phrase.iter().map(String::as_str).fold(filter, Filter::phrase)
    }

    fn reader(&self) -> Reader {
        let reader = Reader::default().filter(self.filter());
        let reader = self
            .column
            .iter()
            .fold(reader, |reader, (column, header)| reader.column(*column, header));
        let reader = self.encoding.iter().fold(reader, Reader::encoding);
        match (self.day_first, self.month_first) {
            (true, _) => reader.date_order(DateOrder::DayFirst),
            (_, true) => reader.date_order(DateOrder::MonthFirst),
            _ => reader,
        }
    }
}

fn column(text: &str) -> Result<(Column, String), String> {
    let (field, header) = text.split_once('=').ok_or("expected FIELD=HEADER")?;
    Ok((field.parse().map_err(|error| format!("{error}"))?, header.to_owned()))
}

fn print(documents: impl Iterator<Item = patlas::Result<Document>>) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for document in documents {
        serde_json::to_writer(&mut out, &document?).map_err(io::Error::from)?;
        out.write_all(b"\n")?;
    }
    Ok(out.flush()?)
}

fn inspect(arguments: &Arguments) -> Outcome {
    rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.map_or(0, usize::from))
        .build_global()?;
    if arguments.files.is_empty() {
        eprintln!("No file given: using the bundled, model-written sample.");
        let (sample, filter) = (patlas::sample::patents(), arguments.filter());
        let sample: patlas::Corpus = sample.iter().filter(|d| filter.matches(d)).cloned().collect();
        print(sample.iter().cloned().map(Ok))?;
        eprintln!("{:#}", sample.report());
    } else {
        let mut stream = arguments.reader().stream(&arguments.files);
        print(&mut stream)?;
        eprintln!("{:#}", stream.report());
    }
    Ok(())
}

fn main() -> ExitCode {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match inspect(&Arguments::parse()) {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
