//! Finds the topics of labelled patents, and scores how well they agree with the labels.

mod common;

use std::process::ExitCode;

use clap::Parser;
use common::{Common, Outcome};
use patlas::Context;
use patlas::report::{pages, tables};
use patlas::workflow::align::{Align, Search, SearchSpace};

/// Finds the topics of labelled patents, and scores how well they agree with the labels.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    common: Common,
    /// The number of topics [default: the number of labels]
    #[arg(long, value_name = "K", conflicts_with = "search")]
    topics: Option<usize>,
    /// Search pipelines, stop words and numbers of topics for the best agreement
    #[arg(long)]
    search: bool,
    /// The words that the patents were retrieved by: the search's first stop words
    #[arg(long, value_name = "WORD,...", value_delimiter = ',', requires = "search")]
    search_terms: Vec<String>,
    /// Subject words that the search must not stop
    #[arg(long, value_name = "WORD,...", value_delimiter = ',', requires = "search")]
    protect: Vec<String>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.common.run(|context| align(&arguments, context))
}

fn align(arguments: &Arguments, context: &Context) -> Outcome<String> {
    let common = &arguments.common;
    let corpus = common.corpus(patlas::sample::patents)?;
    let aligned = if arguments.search {
        let space = if common.paper { SearchSpace::paper() } else { SearchSpace::patents() };
        let search =
            Search::new(space).search_terms(&arguments.search_terms).protect(&arguments.protect);
        search.seed(common.seed).run_with(&corpus, context)?
    } else {
        let align = if common.paper { Align::paper() } else { Align::default() };
        align.topics(arguments.topics).seed(common.seed).run_with(&corpus, context)?
    };
    common.write_tables(|| tables::align(&aligned, &corpus))?;
    common.write("summary.json", || Ok(tables::align_summary(&aligned)))?;
    common.write_report(|| pages::align(&aligned, &corpus, common.seed))?;
    Ok(aligned.to_string())
}
