//! Which parts of a document are read, and how much each counts.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::corpus::Field;
use crate::error::ensure;

/// How much a word counts in each field of a document. A field of weight 0 is not read.
///
/// The default is title and abstract, once each. A plain string is read as an abstract or, if
/// abstracts are not read, as the first field that is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fields {
    weights: [f32; 4],
    opening_boost: f32,
    opening_words: f32,
}

impl Default for Fields {
    fn default() -> Self {
        Self::only(Field::Title).weight(Field::Abstract, 1.0)
    }
}

impl Fields {
    /// One field.
    pub fn only(field: Field) -> Self {
        Self { weights: [0.0; 4], opening_boost: 0.0, opening_words: 1.0 }.weight(field, 1.0)
    }

    /// Every field, once each.
    pub fn all() -> Self {
        Self { weights: [1.0; 4], ..Self::default() }
    }

    /// Makes a word of `field` count `weight` times.
    #[must_use]
    pub fn weight(mut self, field: Field, weight: f32) -> Self {
        self.weights[field as usize] = weight;
        self
    }

    /// Stresses how the abstract opens, which is where it names its subject: the term at position
    /// `p` counts `1 + boost * exp(-p / words)` times its field's weight.
    #[must_use]
    pub fn opening(self, boost: f32, words: f32) -> Self {
        Self { opening_boost: boost, opening_words: words, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        for weight in self.weights.into_iter().chain([self.opening_boost]) {
            ensure::setting(
                (0.0..=1e6).contains(&weight),
                "a field weight",
                weight,
                "from 0 to 1,000,000",
            )?;
        }
        ensure::positive("the opening's length", self.opening_words)?;
        ensure::positive("the sum of the field weights", self.weights.iter().sum::<f32>())
    }

    pub(super) fn reads(&self, field: Field) -> bool {
        self.weights[field as usize] > 0.0
    }

    pub(super) fn plain(&self) -> Field {
        let mut choices = [Field::Abstract].into_iter().chain(Field::ALL);
        choices.find(|&field| self.reads(field)).unwrap_or(Field::Abstract)
    }

    /// Whether weighted counts are still whole numbers.
    pub(crate) fn keeps_counts(&self) -> bool {
        self.opening_boost == 0.0 && self.weights.iter().all(|weight| weight.fract() == 0.0)
    }

    /// The weight of each position of a field, without end.
    #[inline]
    pub(crate) fn position_weights(&self, field: Field) -> impl Iterator<Item = f32> + use<> {
        let weight = self.weights[field as usize];
        let mut boost = if field == Field::Abstract { self.opening_boost } else { 0.0 };
        let decay =
            if boost > 0.0 { (-1.0 / f64::from(self.opening_words)).exp() as f32 } else { 0.0 };
        std::iter::repeat_with(move || {
            let current = weight * (1.0 + boost);
            // Cut off before it turns subnormal, which is slow.
            boost = if boost > 1e-8 { boost * decay } else { 0.0 };
            current
        })
    }
}
