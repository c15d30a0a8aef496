//! Finds the patents of a field, from example papers or patents.

mod common;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Common, Outcome};
use patlas::corpus::{Date, Filter};
use patlas::prelude::*;
use patlas::report::{pages, tables};
use patlas::svm::OneClassSvm;
use patlas::text::Texts;
use patlas::workflow::find::{Find, FittedFind, Found, Keep, Method};
use patlas::{TopicId, sample};

/// Finds the patents of a field among those in FILE, from example papers or patents.
#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    common: Common,
    /// Examples of the field; repeat it for more files
    #[arg(long, value_name = "FILE")]
    like: Vec<PathBuf>,
    /// Ids of candidates that you know to belong to the field
    #[arg(long, value_name = "ID", value_delimiter = ',', conflicts_with = "paper")]
    yes: Vec<String>,
    /// Ids of candidates that you know not to
    #[arg(long, value_name = "ID", value_delimiter = ',', conflicts_with = "paper")]
    no: Vec<String>,
    /// The SVM's nu
    #[arg(long, requires = "paper", default_value_t = Find::PAPER_NU, allow_negative_numbers = true)]
    nu: f64,
    /// Give the SVM binary weights instead of TF-IDF
    #[arg(long, requires = "paper")]
    binary: bool,
    /// Sort the matches into this many topics, or 0 for none [default: up to 10]
    #[arg(long, value_name = "K")]
    topics: Option<usize>,
    /// Select only the matches of a topic, given by number or by words; repeat it for more
    #[arg(long, value_name = "TOPIC")]
    keep: Vec<String>,
    /// Keep a match that has this share of a kept topic, even if another dominates it
    #[arg(long, requires = "keep")]
    share: Option<f32>,
    /// Search only this kind code, such as A
    #[arg(long)]
    kind: Option<String>,
    /// Search only from this date or year on
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,
    /// Search only these offices, such as EP,US
    #[arg(long, value_delimiter = ',')]
    country: Vec<String>,
    /// Search only patents with an applicant from these countries, such as DE,FR
    #[arg(long, value_name = "COUNTRY", value_delimiter = ',')]
    applicant_country: Vec<String>,
    /// Search only this language, such as en
    #[arg(long)]
    language: Option<String>,
    /// Save the finder
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Use a saved finder instead of examples
    #[arg(long, value_name = "FILE", conflicts_with_all = ["like", "paper", "topics"])]
    load: Option<PathBuf>,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    flags.common.run(|context| {
        let corpus = flags.common.corpus(sample::patents)?;
        let filter = flags.filter();
        let mut finder = match &flags.load {
            Some(path) => FittedFind::load(path)?,
            None => {
                let candidates = Texts::from(&corpus).select(&filter.rows(&corpus));
                flags.settings().fit_with(&flags.examples()?, candidates, context)?
            }
        };
        if !(flags.yes.is_empty() && flags.no.is_empty()) {
            finder = finder.refine(named(&corpus, &flags.yes)?, named(&corpus, &flags.no)?)?;
        }
        flags.save.iter().try_for_each(|path| finder.save(path))?;

        let mut found = finder.search_with(&corpus, &filter, context)?;
        if !flags.keep.is_empty() {
            let topic = |name: &String| name.parse().map(TopicId).or_else(|_| found.topic_of(name));
            let topics = flags.keep.iter().map(topic).collect::<Result<Vec<_>, _>>()?;
            found.keep(&topics, flags.share.map_or(Keep::Dominant, Keep::Share))?;
        }
        flags.common.write_tables(|| tables::find(&corpus, &found))?;
        flags.common.write_report(|| pages::find(&found, &corpus))?;
        summary(&corpus, &found)
    })
}

impl Flags {
    fn examples(&self) -> Outcome<Corpus> {
        match (self.like.is_empty(), self.common.files.is_empty()) {
            (true, true) => Ok(sample::papers()),
            (true, false) => Err("no examples: give --like FILE, or --load a saved finder".into()),
            (false, _) => common::read(&self.like),
        }
    }

    fn settings(&self) -> Find {
        let method = if self.binary { Method::BinarySvm } else { Method::TfidfSvm };
        let paper = || Find::paper().method(method(OneClassSvm::new(self.nu)));
        let find = if self.common.paper { paper() } else { Find::default() };
        self.topics.into_iter().fold(find.seed(self.common.seed), Find::topics)
    }

    fn filter(&self) -> Filter {
        let filter = self.since.into_iter().fold(Filter::default(), Filter::since);
        let filter = self.kind.as_deref().into_iter().fold(filter, Filter::kind);
        let filter = self.language.as_deref().into_iter().fold(filter, Filter::language);
        let filter = self.country.iter().map(String::as_str).fold(filter, Filter::country);
        self.applicant_country.iter().map(String::as_str).fold(filter, Filter::applicant_country)
    }
}

fn named<'a>(corpus: &'a Corpus, ids: &[String]) -> Outcome<Texts<'a>> {
    let with_id = |id| corpus.iter().find(|document| &document.id == id);
    ids.iter()
        .map(|id| with_id(id).ok_or(format!("no candidate has the id {id:?}").into()))
        .collect()
}

fn summary(corpus: &Corpus, found: &Found) -> Outcome<String> {
    let rows: Vec<_> = found.selected().map(|one| one.row).collect();
    let inventions = Texts::from(corpus).select(&rows).inventions().count();
    let mut text = format!(
        "Selected {} of {} records ({inventions} inventions), above a score of {:.3}.\n\
         {} were filtered out, and {} have no known term.\n\n",
        rows.len(),
        corpus.len(),
        found.cut,
        found.filtered_out,
        found.unscorable
    );
    for one in found.selected().take(10) {
        let Document { id, title, .. } = &corpus[one.row];
        let terms: Vec<_> = one.terms.iter().map(|(term, _)| term.as_str()).collect();
        writeln!(text, "{:7.3}  {id}  {title:.60}  [{}]", one.score, terms.join(", "))?;
    }
    for (topic, size, terms) in found.topic_summaries(8) {
        write!(text, "\nTopic {topic} ({size} matches): {}", terms.join(", "))?;
    }
    Ok(text)
}
