//! What a score would be by chance, and on another sample of documents.

use ndarray::{ArrayView1, ArrayViewMut1};
use rand_distr::{Binomial, Distribution};
use rayon::prelude::*;

use super::{AlignmentMetric, Contingency};
use crate::numeric::random::{self, Random};

/// Tables are redrawn this many times, or less often where that would draw too many cells.
const DRAWS: usize = 1_000;
const FEWEST_DRAWS: usize = 40;
const CELL_BUDGET: usize = 2_000_000;

impl Contingency {
    /// The mean score when each document gets one of the table's topics at random.
    pub fn chance(&self, metric: &dyn AlignmentMetric, seed: u64) -> f64 {
        let topics = self.topics().len();
        let evenly = ndarray::Array1::from_shape_fn(topics + 1, |column| {
            usize::from(column < topics.max(1))
        });
        let scores = self.redrawn_scores(metric, seed, |_| evenly.view());
        scores.iter().sum::<f64>() / scores.len() as f64
    }

    /// A 95% bootstrap interval of the score. Each category's documents are redrawn with
    /// replacement, and the topics are held fixed.
    ///
    /// Redrawing raises a category's largest count, and so its purity. The interval is therefore
    /// shifted until its median is the score itself.
    pub fn interval(&self, metric: &dyn AlignmentMetric, seed: u64) -> (f64, f64) {
        let cells = self.cells();
        let mut scores = self.redrawn_scores(metric, seed, |category| cells.row(category));
        scores.sort_unstable_by(f64::total_cmp);
        let tail = scores.len() / 40;
        let bias = scores[scores.len() / 2] - metric.of(self);
        (scores[tail] - bias, scores[scores.len() - 1 - tail] - bias)
    }

    /// The scores of tables whose categories keep their sizes, and are spread by `odds`.
    fn redrawn_scores<'a>(
        &self,
        metric: &dyn AlignmentMetric,
        seed: u64,
        odds: impl Fn(usize) -> ArrayView1<'a, usize> + Sync,
    ) -> Vec<f64> {
        let draws = (CELL_BUDGET / self.cells().len()).clamp(FEWEST_DRAWS, DRAWS);
        let score = |table: &mut Self, draw: usize| {
            let mut random = random::stream(seed, [draw as u64]);
            for (category, counts) in table.cells_mut().rows_mut().into_iter().enumerate() {
                spread(counts, odds(category), &mut random);
            }
            metric.of(table)
        };
        (0..draws).into_par_iter().map_init(|| self.clone(), score).collect()
    }
}

/// Redraws `counts` from a multinomial, one binomial per cell, so the cost does not grow with them.
fn spread(mut counts: ArrayViewMut1<'_, usize>, odds: ArrayView1<'_, usize>, random: &mut Random) {
    let (mut documents, mut odds_left) = (counts.sum(), odds.sum());
    for (count, &odds) in counts.iter_mut().zip(odds) {
        let binomial = (odds > 0 && documents > 0)
            .then(|| Binomial::new(documents as u64, odds as f64 / odds_left as f64));
        *count =
            binomial.and_then(Result::ok).map_or(0, |binomial| binomial.sample(random) as usize);
        documents -= *count;
        odds_left -= odds;
    }
}
