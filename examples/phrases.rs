//! Finds the key phrases of patents, and what else each is called.

mod common;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Common, Outcome};
use patlas::corpus::ClassLevel;
use patlas::phrase::PhraseIndex;
use patlas::prelude::*;
use patlas::report::tables;
use patlas::workflow::phrases::{Glossary, Phrases};

/// Finds the key phrases of patents, and what else each is called.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    common: Common,
    /// A phrase, or any text, to find synonyms and classes for
    #[arg(long, value_name = "TEXT")]
    query: Option<String>,
    /// How many synonyms to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Score each pair of a table with the columns `anchor` and `target`
    #[arg(long, value_name = "CSV")]
    pairs: Option<PathBuf>,
    /// A table of class titles, with the columns `code` and `title`
    #[arg(long, value_name = "CSV")]
    titles: Option<PathBuf>,
    /// Embed phrases by subclasses, not main groups
    #[arg(long, conflicts_with = "load")]
    subclasses: bool,
    /// Save the index
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start from a saved index, and add any files to it
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.common.run(|context| phrases(&arguments, context))
}

fn phrases(arguments: &Arguments, context: &Context) -> Outcome<String> {
    let common = &arguments.common;
    let pairs = arguments
        .pairs
        .as_ref()
        .map(|path| patlas::read::columns(path, ["anchor", "target"]))
        .transpose()?;
    let corpus = if arguments.load.is_some() && common.files.is_empty() {
        Corpus::default()
    } else {
        common.corpus(patlas::sample::patents)?
    };
    let glossary = glossary(arguments, &corpus, context)?;
    arguments.save.iter().try_for_each(|path| glossary.index.save(path))?;

    let answer =
        arguments.query.as_ref().map(|text| glossary.answer(text, arguments.top)).transpose()?;
    common.write_tables(|| tables::phrases(&glossary, answer.as_ref()))?;
    if let Some(pairs) = pairs {
        let table = tables::phrase_pairs(&glossary, &pairs);
        match &common.out {
            Some(folder) => table.write_in(folder)?,
            None => return Ok(String::from_utf8_lossy(table.as_csv()).into_owned()),
        }
    }
    Ok(answer.map_or_else(|| glossary.to_string(), |answer| answer.to_string()))
}

fn glossary(arguments: &Arguments, corpus: &Corpus, context: &Context) -> Outcome<Glossary> {
    let mut phrases = if arguments.common.paper { Phrases::paper() } else { Phrases::default() };
    if arguments.subclasses {
        phrases = phrases.level(ClassLevel::Subclass);
    }
    if let Some(path) = &arguments.titles {
        phrases =
            phrases.titles(patlas::read::columns(path, ["code", "title"])?.into_iter().collect());
    }
    Ok(match &arguments.load {
        Some(path) => phrases.resume(PhraseIndex::load(path)?, corpus, context)?,
        None => phrases.run_with(corpus, context)?,
    })
}
