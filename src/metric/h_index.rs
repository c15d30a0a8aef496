//! The alignment paper's three scores.

use super::contingency::mode;
use super::{AlignmentMetric, Contingency};

/// The mean, over categories, of the share of a category that has its most frequent topic (Eq. 1).
/// A document without a topic still counts in its category's size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Purity;

impl AlignmentMetric for Purity {
    fn of(&self, table: &Contingency) -> f64 {
        let categories = table.by_category();
        categories.iter().map(|category| category.purity).sum::<f64>() / categories.len() as f64
    }
}

/// The number of distinct most frequent topics, over the number of categories (Eq. 2).
///
/// The paper leaves ties open. This is the expected value when each is broken at random, so it does
/// not depend on how topics are numbered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dispersion;

impl AlignmentMetric for Dispersion {
    fn of(&self, table: &Contingency) -> f64 {
        let mut chance_unchosen = vec![1.0; table.topics().len()];
        for counts in table.counts().rows() {
            let (_, most) = mode(counts);
            let tied = (0..counts.len()).filter(|&topic| most > 0 && counts[topic] == most);
            let chance_chosen = 1.0 / tied.clone().count() as f64;
            tied.for_each(|topic| chance_unchosen[topic] *= 1.0 - chance_chosen);
        }
        let chosen = chance_unchosen.iter().fold(0.0, |sum, unchosen| sum + (1.0 - unchosen));
        chosen / table.categories().len() as f64
    }
}

/// The harmonic mean of [`Purity`] and [`Dispersion`] (Eq. 3).
///
/// Random topics score 0.2 to 0.4, so read it beside [`Alignment::chance`](super::Alignment::chance).
#[derive(Clone, Copy, Debug, Default)]
pub struct HIndex;

impl HIndex {
    /// The index of a given purity and dispersion.
    pub fn from_parts(purity: f64, dispersion: f64) -> f64 {
        if purity + dispersion > 0.0 {
            2.0 * purity * dispersion / (purity + dispersion)
        } else {
            0.0
        }
    }
}

impl AlignmentMetric for HIndex {
    fn of(&self, table: &Contingency) -> f64 {
        Self::from_parts(Purity.of(table), Dispersion.of(table))
    }
}
