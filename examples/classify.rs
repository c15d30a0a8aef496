//! Learns a classifier from labelled patents, says how good it is, and labels other patents.
//!
//! ```text
//! cargo run --release --example classify -- --train labelled.csv new.csv --out results
//! ```

mod common;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Common, Outcome};
use patlas::mlp::Search;
use patlas::prelude::*;
use patlas::report::{pages, tables};
use patlas::sample;
use patlas::workflow::classify::{Classifier, Classify, Prediction, Rater};

/// Learn a classifier from labelled patents, and label the patents of FILE with it.
///
/// With only --train or only FILE, it learns from that file and reports on it.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    common: Common,
    /// The labelled export to learn from
    #[arg(long, value_name = "FILE")]
    train: Option<PathBuf>,
    /// Save the classifier
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Use a saved classifier instead of learning one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["train", "save", "search", "compare"])]
    load: Option<PathBuf>,
    /// Search over layers, units, batch size and dropout
    #[arg(long)]
    search: bool,
    /// Compare titles with abstracts, and each rater's labels with their common labels
    #[arg(long)]
    compare: bool,
    /// Another rater's labels of the same ids, for --compare
    #[arg(long, value_name = "FILE", requires = "compare")]
    rater: Vec<PathBuf>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.common.run(|context| match &arguments.load {
        Some(path) => arguments.apply(&Classifier::load(path)?, context),
        None => arguments.learn(context),
    })
}

impl Arguments {
    fn learn(&self, context: &Context) -> Outcome<String> {
        let common = &self.common;
        let training = match &self.train {
            Some(path) => common::read(std::slice::from_ref(path))?,
            None => common.corpus(sample::product_or_process)?,
        };
        let mut recipe = if common.paper { Classify::paper() } else { Classify::default() };
        recipe = recipe.seed(common.seed);
        if self.search {
            recipe = recipe.search(Search::default());
        }

        let result = recipe.run_with(&training, context)?;
        let classifier = &result.classifier;
        self.save.iter().try_for_each(|path| classifier.save(path))?;
        common.write_tables(|| tables::classify(&training, &result))?;
        let mut text = format!("{result}\n");
        if self.compare {
            text += &self.compare(&recipe, &training, context)?;
        }
        if self.train.is_some() && !common.files.is_empty() {
            let (corpus, predictions) = self.label(classifier, context)?;
            let applied = Some((&corpus, &predictions[..]));
            common.write_report(|| pages::classify(&result, &training, applied))?;
            return Ok(text + &classifier.tally(&predictions).to_string());
        }
        common.write_report(|| pages::classify(&result, &training, None))?;
        common.write_tables(|| {
            vec![tables::classify_documents(&training, classifier, &result.predictions)]
        })?;
        Ok(text)
    }

    fn compare(&self, recipe: &Classify, training: &Corpus, context: &Context) -> Outcome<String> {
        let mut raters = vec![Rater::new("training labels", &training.labels())];
        for path in &self.rater {
            let rated = common::read(std::slice::from_ref(path))?;
            raters.push(Rater::by_id(path.display().to_string(), training, &rated)?);
        }
        let comparison = recipe.compare(training, &raters, context)?;
        self.common.write_tables(|| tables::classify_comparison(&comparison))?;
        Ok(format!("{comparison}\n"))
    }

    fn apply(&self, classifier: &Classifier, context: &Context) -> Outcome<String> {
        let (corpus, predictions) = self.label(classifier, context)?;
        self.common
            .write_report(|| pages::classify_documents(&corpus, classifier, &predictions))?;
        Ok(classifier.tally(&predictions).to_string())
    }

    fn label(
        &self,
        classifier: &Classifier,
        context: &Context,
    ) -> Outcome<(Corpus, Vec<Option<Prediction>>)> {
        let corpus = self.common.corpus(sample::product_or_process)?;
        let predictions = classifier.predict_with(&corpus, context)?;
        self.common
            .write_tables(|| vec![tables::classify_documents(&corpus, classifier, &predictions)])?;
        Ok((corpus, predictions))
    }
}
