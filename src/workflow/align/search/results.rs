//! What a search found, as data.

use std::fmt;

use super::PipelineName;
use crate::metric::{Alignment, AlignmentMetric, Ami, Contingency, Dispersion, HIndex, Purity};

/// The record of a search.
///
/// Its scores come from the labels that it was tuned on, so they flatter the winner.
/// [`held_out`](Self::held_out) does not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchResults {
    /// Each pass over all pipelines, in order.
    pub rounds: Vec<Round>,
    /// The place in `rounds` of the pass with the best score.
    pub best_round: usize,
    /// Whether the best pipeline stayed the same before the rounds ran out.
    pub settled: bool,
    /// The stop words that the best round ran with: the search terms, then those engineered.
    pub stop_words: Vec<String>,
    /// What cleaning did to the winner's vocabulary: the paper's Table 3.
    pub cleaning: Cleaning,
    /// The winner's scores at each number of topics: the paper's Figure 7.
    pub sweep: Vec<(usize, Scores)>,
    /// The final model on the labels that the search saw.
    pub tuned: Alignment,
    /// The final model on the labels that the search did not see, if any were held out.
    pub held_out: Option<Alignment>,
}

/// One pass over all pipelines, and the stop-word engineering that followed it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// Every pipeline: the paper's Table 4.
    pub trials: Vec<Trial>,
    /// The place in `trials` of the best, the first of equals.
    pub best: usize,
    /// The words that were then stopped, in one list per refit of the best pipeline.
    pub stopped: Vec<Vec<String>>,
}

/// How one pipeline did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The pipeline.
    pub pipeline: PipelineName,
    /// Its scores, or why it could not be fitted.
    pub outcome: Result<Scores, String>,
}

/// The scores of one fit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// The metric that the search maximizes.
    pub objective: f64,
    /// The [`HIndex`].
    pub h_index: f64,
    /// The [`Purity`].
    pub purity: f64,
    /// The [`Dispersion`].
    pub dispersion: f64,
    /// The [`Ami`].
    pub ami: f64,
}

/// The size of the vocabulary after each step of cleaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cleaning {
    /// Distinct tokens, as they are written.
    pub tokens: usize,
    /// Stop words on the analyzer's own list.
    pub listed_stop_words: usize,
    /// Search terms and engineered stop words.
    pub engineered_stop_words: usize,
    /// Distinct terms after normalizing and stopping.
    pub terms: usize,
    /// Columns after the vocabulary filter.
    pub columns: usize,
}

impl SearchResults {
    /// The pass that the winner comes from.
    pub fn best_round(&self) -> &Round {
        &self.rounds[self.best_round]
    }

    /// The winner.
    pub fn best(&self) -> &PipelineName {
        self.best_round().winner()
    }
}

impl Round {
    /// Its best pipeline.
    pub fn winner(&self) -> &PipelineName {
        &self.trials[self.best].pipeline
    }

    pub(super) fn objective(&self) -> f64 {
        self.trials[self.best].outcome.as_ref().map_or(f64::NAN, |scores| scores.objective)
    }
}

impl Scores {
    pub(super) fn of(table: &Contingency, objective: &dyn AlignmentMetric) -> Self {
        Self {
            objective: objective.of(table),
            h_index: HIndex.of(table),
            purity: Purity.of(table),
            dispersion: Dispersion.of(table),
            ami: Ami.of(table),
        }
    }
}

impl fmt::Display for SearchResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, round) in (1..).zip(&self.rounds) {
            let (winner, stopped) = (round.winner(), round.stopped.iter().flatten().count());
            write!(
                f,
                "Round {number}: best of {} is pipeline {} ({winner}), ",
                round.trials.len(),
                winner.number
            )?;
            writeln!(f, "scoring {:.3}; {stopped} words stopped after it", round.objective())?;
        }
        writeln!(
            f,
            "Chosen: round {}, with {} added stop words.",
            self.best_round + 1,
            self.stop_words.len()
        )?;
        write!(f, "On the labels that it was tuned on: {}", self.tuned)?;
        self.held_out
            .iter()
            .try_for_each(|held_out| write!(f, "\nOn labels that it never saw: {held_out}"))
    }
}
