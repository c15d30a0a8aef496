//! A score with its uncertainty.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A score measured on a sample, and its 95% interval. It prints as `0.850 (0.812 to 0.881)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The score on the sample.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval, which stays honest for few trials and for shares near 0 or 1.
    pub(super) fn wilson(value: f64, trials: f64) -> Self {
        let pull = Z * Z / trials;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * (value * (1.0 - value) + pull / 4.0)).sqrt() / (1.0 + pull);
        let (low, high) = (centre - reach, centre + reach);
        Self { value, low: low.max(0.0).min(value), high: high.min(1.0).max(value) }
    }

    /// The share of `successes`, if there was a trial.
    pub(super) fn share(successes: usize, trials: usize) -> Option<Self> {
        (trials > 0).then(|| Self::wilson(successes as f64 / trials as f64, trials as f64))
    }

    /// The estimate of a rising function of the score.
    pub(super) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} ({:.3} to {:.3})", self.value, self.low, self.high)
    }
}
