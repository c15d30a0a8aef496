//! Finds the patents that are most like each other, like one patent, or like a text.

mod common;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use common::{Common, Outcome};
use patlas::corpus::{ClassCode, ClassLevel, Date, Filter};
use patlas::neighbours::Measure;
use patlas::prelude::*;
use patlas::report::{pages, tables};
use patlas::workflow::analogy::{
    Analogues, Analogy, AnalogyIndex, Method, Scope, View, class_precision,
};

/// Finds the patents that are most like each other, like one patent, or like a text.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    common: Common,
    /// Hits to list for each query
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Compare all words, verbs (function) or nouns (surface)
    #[arg(long, value_name = "all|verbs|nouns", default_value_t)]
    view: View,
    /// Search for this text, instead of for every patent
    #[arg(long, value_name = "TEXT")]
    query: Option<String>,
    /// Search for this patent, instead of for every patent
    #[arg(long, conflicts_with = "query")]
    id: Option<String>,
    /// Also run the paper's study of LSA against LDA, on every view
    #[arg(long)]
    compare: bool,
    /// How likeness is measured [default: blend, or lsa with --paper]
    #[arg(long)]
    method: Option<MethodName>,
    /// Look for the same function in other things: alike in verbs, unlike in nouns
    #[arg(long, conflicts_with = "view")]
    far: bool,
    /// Only hits that share no subclass with the query
    #[arg(long)]
    other_class: bool,
    /// Only hits within this class; may be repeated
    #[arg(long, value_name = "CODE")]
    class: Vec<ClassCode>,
    /// Only hits published before this day or year
    #[arg(long, value_name = "DATE")]
    before: Option<Date>,
    /// Only hits published before the query's earliest date
    #[arg(long)]
    prior_art: bool,
    /// Let each record stand alone, so that it can find its own family
    #[arg(long)]
    keep_family: bool,
    /// Save the index
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Search a saved index
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["files", "paper", "view", "compare", "method", "far", "keep_family"])]
    load: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    Blend,
    Tfidf,
    Lsa,
    Lda,
    /// LDA, by the Jensen-Shannon distance
    LdaJs,
}

impl Arguments {
    fn analogy(&self) -> Analogy {
        let preset = if self.common.paper { Analogy::paper() } else { Analogy::default() };
        let analogy =
            preset.view(self.view).merge_families(!self.keep_family).seed(self.common.seed);
        let analogy = if self.far { analogy.far_field(0.5) } else { analogy };
        analogy.method(match self.method {
            None if self.common.paper => Method::LSA,
            None | Some(MethodName::Blend) => Method::Blend,
            Some(MethodName::Tfidf) => Method::Tfidf,
            Some(MethodName::Lsa) => Method::LSA,
            Some(MethodName::Lda) => Method::LDA,
            Some(MethodName::LdaJs) => Method::Lda { topics: 150, measure: Measure::JensenShannon },
        })
    }

    fn scope(&self, context: &Context) -> Scope {
        let filter = self.class.iter().cloned().fold(Filter::default(), Filter::class);
        let scope = Scope::top(self.top).filter(filter).prior_art(self.prior_art).context(context);
        let scope = self.before.into_iter().fold(scope, Scope::published_before);
        if self.other_class { scope.other_class(ClassLevel::Subclass) } else { scope }
    }

    fn run(&self, context: &Context) -> Outcome<String> {
        let mut corpus = Corpus::default();
        let index = if let Some(path) = &self.load {
            AnalogyIndex::load(path)?
        } else {
            corpus = self.common.corpus(patlas::sample::patents)?;
            self.analogy().fit_with(&corpus, context)?
        };
        self.save.iter().try_for_each(|path| index.save(path))?;

        let scope = self.scope(context);
        let found = match (&self.query, &self.id) {
            (Some(text), _) => vec![index.query(text, &scope)?],
            (_, Some(id)) => vec![index.like(id, &scope)?],
            _ => index.all_pairs(&scope)?,
        };
        self.common.write_tables(|| vec![tables::analogy(&found)])?;
        let mut text = summary(&found, index.measure())?;
        let mut study = Vec::new();
        if self.compare {
            study = self.analogy().study(&corpus, context)?;
            self.common.write_tables(|| tables::analogy_study(&study))?;
            study.iter().try_for_each(|view| writeln!(text, "{view}"))?;
        }
        self.common.write_report(|| Ok(pages::analogy(&index, &found, &study, &corpus)))?;
        Ok(text)
    }
}

fn summary(found: &[Analogues<'_>], measure: Measure) -> Outcome<String> {
    let shown = found.iter().find(|analogues| !analogues.hits.is_empty()).or(found.first());
    let mut text = shown.map(ToString::to_string).unwrap_or_default();
    if measure.is_distance() {
        writeln!(text, "Scores are distances: smaller is nearer.")?;
    }
    if found.len() > 1 {
        let without = found.iter().filter(|analogues| analogues.hits.is_empty()).count();
        writeln!(text, "\nSearched for {} records; {without} have no hit.", found.len())?;
        if let Some(share) = class_precision(found, ClassLevel::Subclass) {
            writeln!(text, "Share of hits in a subclass of their query: {share:.3}")?;
        }
    }
    Ok(text)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.common.run(|context| arguments.run(context))
}
