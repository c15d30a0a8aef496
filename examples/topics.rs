//! Finds the topics of an export, or applies saved topics to one.

mod common;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Common, Outcome};
use patlas::pipeline::Guide;
use patlas::report::{pages, tables};
use patlas::workflow::topics::{Findings, Model, Topics};
use patlas::{Context, FittedPipeline};

/// Finds the topics of an export, or applies saved topics to one.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    common: Common,
    /// The number of topics [default: one per category of the guide, or chosen from the data]
    #[arg(long, value_name = "K")]
    topics: Option<usize>,
    /// auto, lda, online-lda, nmf or lsa [default: auto, or nmf with --paper]
    #[arg(long)]
    model: Option<Model>,
    /// Sweeps of lda, passes of online-lda, or the most steps of nmf and auto
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,
    /// A labelled file: topics follow its categories, each given by a name, words or patents
    #[arg(long, value_name = "FILE")]
    guide: Option<PathBuf>,
    /// Save the model, with its preprocessing and names
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Apply a saved model instead of fitting one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["topics", "model", "iterations", "guide", "paper"])]
    load: Option<PathBuf>,
}

impl Arguments {
    fn settings(&self) -> Outcome<Topics> {
        let mut settings = if self.common.paper { Topics::paper() } else { Topics::default() };
        if let Some(model) = self.model {
            settings = settings.model(model);
        }
        if let Some(file) = &self.guide {
            settings =
                settings.guide(Guide::from_labelled(&common::read(std::slice::from_ref(file))?)?);
        }
        Ok(settings.topics(self.topics).iterations(self.iterations).seed(self.common.seed))
    }

    fn run(&self, context: &Context) -> Outcome<String> {
        let (settings, saved) =
            (self.settings()?, self.load.as_ref().map(FittedPipeline::load).transpose()?);
        let corpus = self.common.corpus(patlas::sample::patents)?;
        let findings = match saved {
            Some(model) => Findings::of(model, &corpus)?,
            None => settings.run_with(&corpus, context)?,
        };
        self.common.write_tables(|| tables::topics(&findings, &corpus))?;
        if let Some(file) = &self.save {
            findings.model.save(file)?;
        }
        self.common.write_report(|| pages::topics(&findings, &corpus, self.common.seed))?;
        Ok(findings.to_string())
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.common.run(|context| arguments.run(context))
}
