//! The trait of alignment scores, and all of them at once.

use std::fmt;

use serde::Serialize;

use super::{Ami, Ari, Categories, Contingency, Dispersion, HIndex, Label, Nmi, Purity, VMeasure};
use crate::{DEFAULT_SEED, Result, TopicId};

/// A score of how well topics agree with an expert's categories. Higher is better.
pub trait AlignmentMetric: Send + Sync {
    /// The score of a table of counts.
    fn of(&self, table: &Contingency) -> f64;

    /// The score of documents, given the label and the topic of each.
    fn score<L: Label>(&self, labels: &[L], topics: &[Option<TopicId>]) -> Result<f64>
    where
        Self: Sized,
    {
        Ok(self.of(&Contingency::new(&Categories::new(labels), topics)?))
    }
}

/// Every alignment score of one set of topics.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Alignment {
    /// The [`HIndex`].
    pub h_index: f64,
    /// Its 95% bootstrap interval.
    pub h_index_interval: (f64, f64),
    /// The mean H-index of as many random topics.
    pub chance: f64,
    /// The [`Purity`].
    pub purity: f64,
    /// The [`Dispersion`].
    pub dispersion: f64,
    /// The [`Ami`].
    pub ami: f64,
    /// The [`Nmi`].
    pub nmi: f64,
    /// The [`Ari`].
    pub ari: f64,
    /// The [`VMeasure`].
    pub v_measure: f64,
    /// The counts behind them.
    #[serde(skip)]
    pub table: Contingency,
}

impl Alignment {
    /// Scores documents, given the label and the topic of each.
    pub fn new<L: Label>(labels: &[L], topics: &[Option<TopicId>]) -> Result<Self> {
        Contingency::new(&Categories::new(labels), topics).map(Self::from)
    }
}

impl From<Contingency> for Alignment {
    fn from(table: Contingency) -> Self {
        let (low, high) = table.interval(&HIndex, DEFAULT_SEED);
        Self {
            h_index: HIndex.of(&table),
            h_index_interval: (low.max(0.0), high.min(1.0)),
            chance: table.chance(&HIndex, DEFAULT_SEED),
            purity: Purity.of(&table),
            dispersion: Dispersion.of(&table),
            ami: Ami.of(&table),
            nmi: Nmi.of(&table),
            ari: Ari.of(&table),
            v_measure: VMeasure::default().of(&table),
            table,
        }
    }
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            h_index, h_index_interval: (low, high), chance, purity, dispersion, ami, ..
        } = self;
        write!(
            f,
            "H-index {h_index:.3} (95% interval {low:.3} to {high:.3}; chance {chance:.3}), "
        )?;
        write!(f, "purity {purity:.3}, dispersion {dispersion:.3}, AMI {ami:.3}")
    }
}
