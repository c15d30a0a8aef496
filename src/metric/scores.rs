//! How good a classifier's scores are: as a ranking, and as probabilities.

use super::Estimate;
use crate::Result;
use crate::error::ensure;

const BINS: usize = 10;

/// The mean precision at each relevant row, when rows are ranked by falling score.
///
/// Equal scores share one precision, as in scikit-learn. A row without a score, given as NaN, ranks
/// last. The interval is that of a share of the relevant rows (Boyd, Eng and Page, 2013).
///
/// ```
/// let precision = patlas::metric::average_precision(&[true, false, true], &[0.9, 0.5, 0.1])?;
/// assert_eq!(precision.value, (1.0 + 2.0 / 3.0) / 2.0);
/// # Ok::<(), patlas::Error>(())
/// ```
pub fn average_precision(relevant: &[bool], scores: &[f32]) -> Result<Estimate> {
    ensure::shape("scores, one per row", relevant.len(), scores.len())?;
    let scores = scores.iter().map(|score| score.max(f32::NEG_INFINITY));
    let mut ranking: Vec<_> = scores.zip(relevant).collect();
    ranking.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let (mut seen, mut found, mut sum) = (0, 0, 0.0);
    for tied in ranking.chunk_by(|a, b| a.0 == b.0) {
        let hits = tied.iter().filter(|row| *row.1).count();
        seen += tied.len();
        found += hits;
        sum += hits as f64 * found as f64 / seen as f64;
    }
    ensure::enough("relevant rows", found, 1)?;
    Ok(Estimate::wilson(sum / found as f64, found as f64))
}

/// The forecasts within one tenth of the range of probabilities.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CalibrationBin {
    /// How many there are.
    pub forecasts: usize,
    /// Their mean probability.
    pub predicted: f64,
    /// The share that came true.
    pub observed: Estimate,
}

/// How often forecasts of each probability came true.
#[derive(Clone, Debug, PartialEq)]
pub struct Reliability {
    bins: Vec<CalibrationBin>,
}

impl Reliability {
    /// Takes each forecast's probability, and whether it came true.
    pub fn new(forecasts: impl IntoIterator<Item = (f32, bool)>) -> Result<Self> {
        let mut sums = [(0, 0, 0.0); BINS];
        for (probability, came_true) in forecasts {
            let possible = (0.0..=1.0).contains(&probability);
            ensure::setting(possible, "a probability", probability, "from 0 to 1")?;
            let bin = ((probability * BINS as f32) as usize).min(BINS - 1);
            let (forecasts, hits, sum) = &mut sums[bin];
            *forecasts += 1;
            *hits += usize::from(came_true);
            *sum += f64::from(probability);
        }
        let bins = sums.into_iter().filter_map(|(forecasts, hits, sum)| {
            let observed = Estimate::share(hits, forecasts)?;
            Some(CalibrationBin { forecasts, predicted: sum / forecasts as f64, observed })
        });
        Ok(Self { bins: bins.collect() })
    }

    /// The bins that hold a forecast, by rising probability.
    pub fn bins(&self) -> &[CalibrationBin] {
        &self.bins
    }

    /// The expected calibration error: the mean gap between a forecast's bin and what came true.
    pub fn error(&self) -> f64 {
        let gap = |bin: &CalibrationBin| (bin.predicted - bin.observed.value).abs();
        let forecasts: usize = self.bins.iter().map(|bin| bin.forecasts).sum();
        self.bins.iter().map(|bin| gap(bin) * bin.forecasts as f64 / forecasts as f64).sum()
    }
}
