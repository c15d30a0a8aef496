//! The result of a search, and the paper's second step: choosing among the matches by topic.

use super::fitted::Finder;
use super::sample_of;
use crate::error::ensure;
use crate::text::{Fields, Texts};
use crate::topic::{FittedTopicModel, Lda};
use crate::vectorize::Counts;
use crate::{Context, Error, FittedPipeline, Pipeline, Result, TopicId};

/// The most matches that topics are learnt from. The others are then given theirs.
const TOPIC_SAMPLE: usize = 10_000;

/// A candidate that scores above the cut.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Match {
    /// Its row among the candidates.
    pub row: usize,
    /// Its score.
    pub score: f32,
    /// The terms that made it a match, each with what it adds to the score, largest first.
    /// With an SVM, the amounts are only in proportion, and only to first order.
    pub terms: Vec<(String, f32)>,
    /// Its dominant topic.
    pub topic: Option<TopicId>,
    /// Its share of each topic.
    pub shares: Vec<f32>,
    /// True, unless [`Found::keep`] chose other topics.
    pub selected: bool,
}

impl Match {
    pub(super) fn new(row: usize, score: f32, terms: Vec<(String, f32)>) -> Self {
        Self { row, score, terms, topic: None, shares: Vec::new(), selected: true }
    }
}

/// When a match belongs to a topic.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Keep {
    /// When it is the match's dominant topic.
    Dominant,
    /// When it has at least this share of the match. The paper tries 0.15.
    Share(f32),
}

/// Every candidate's score, and the matches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// A score per row. A row that was filtered out, or has no known term, has none.
    pub scores: Vec<Option<f32>>,
    /// The score that a match exceeds.
    pub cut: f32,
    /// The matches, best first.
    pub matches: Vec<Match>,
    /// How many rows the filter left out.
    pub filtered_out: usize,
    /// How many of the other rows have no known term.
    pub unscorable: usize,
    /// The topics of the matches, if there are matches and topics were asked for.
    pub topics: Option<FittedPipeline>,
}

impl Found {
    pub(super) fn new(
        scores: Vec<Option<f32>>,
        matches: Vec<Match>,
        cut: f32,
        searched: usize,
    ) -> Self {
        let unscorable = searched - scores.iter().flatten().count();
        Self {
            filtered_out: scores.len() - searched,
            unscorable,
            scores,
            cut,
            matches,
            topics: None,
        }
    }

    /// The matches that are selected, best first.
    pub fn selected(&self) -> impl Iterator<Item = &Match> + Clone {
        self.matches.iter().filter(|found| found.selected)
    }

    /// Each topic, the number of matches that it dominates, and up to `terms` of its top terms.
    pub fn topic_summaries(&self, terms: usize) -> Vec<(TopicId, usize, Vec<&str>)> {
        let Some(model) = &self.topics else { return Vec::new() };
        let summary = |topic| {
            let size = self.matches.iter().filter(|found| found.topic == Some(topic)).count();
            (topic, size, model.top_terms(topic, terms).into_iter().map(|(term, _)| term).collect())
        };
        model.topics().map(summary).collect()
    }

    /// The topic that is likeliest to use all of `words`, such as `neural network`.
    pub fn topic_of(&self, words: &str) -> Result<TopicId> {
        let unknown =
            || Error::Unknown { what: "words among the matches' topics", name: words.to_owned() };
        let topics = self.topics.as_ref().ok_or_else(unknown)?;
        let terms = topics.analyzer().terms(words)?;
        let columns: Option<Vec<_>> =
            terms.iter().map(|term| topics.vocabulary().column(term)).collect();
        let columns = columns.filter(|columns| !columns.is_empty()).ok_or_else(unknown)?;
        let weights = topics.model().term_weights();
        let likelihood = |topic: &TopicId| -> f32 {
            columns.iter().map(|&column| weights[[topic.index(), column]].ln()).sum()
        };
        topics.topics().max_by(|a, b| likelihood(a).total_cmp(&likelihood(b))).ok_or_else(unknown)
    }

    /// Selects only the matches that belong to one of `topics`. It replaces any earlier choice.
    pub fn keep(&mut self, topics: &[TopicId], rule: Keep) -> Result<()> {
        let count = self.topics.as_ref().map_or(0, |model| model.topics().len());
        for topic in topics {
            let expected = format_args!("below {count}, the number of topics");
            ensure::setting(topic.index() < count, "a chosen topic", topic, expected)?;
        }
        if let Keep::Share(share) = rule {
            ensure::setting(
                share > 0.0 && share <= 1.0,
                "the share",
                share,
                "above 0 and at most 1",
            )?;
        }
        for found in &mut self.matches {
            found.selected = topics.iter().any(|&topic| match rule {
                Keep::Dominant => found.topic == Some(topic),
                Keep::Share(least) => found.shares.get(topic.index()) >= Some(&least),
            });
        }
        Ok(())
    }

    pub(super) fn sort_into_topics(
        &mut self,
        texts: &Texts<'_>,
        finder: &Finder,
        context: &Context,
    ) -> Result<()> {
        let matches = texts.select(&self.matches.iter().map(|found| found.row).collect::<Vec<_>>());
        let sample = sample_of(matches.inventions().lead_rows(), TOPIC_SAMPLE, finder.seed);
        let count = finder.topics.unwrap_or_else(|| (sample.len() / 2).isqrt().clamp(1, 10));
        if count == 0 || sample.is_empty() {
            return Ok(());
        }
        let analyzer = finder.analyzer.clone().fields(Fields::default());
        let pipeline =
            Pipeline::new(analyzer, Counts::default(), Lda::new(count).seed(finder.seed));
        let model = pipeline.fit_with(matches.select(&sample), context)?;
        let documents = model.transform(matches)?;
        for (place, found) in self.matches.iter_mut().enumerate() {
            found.topic = documents.assignments()[place];
            found.shares = documents.weights().row(place).to_vec();
        }
        self.topics = Some(model.into_any());
        Ok(())
    }
}
