//! Choosing how many candidates to select, with no labels.
//!
//! The examples show how matches score, and so what recall any cut has. The top of the ranking is
//! mostly matches, so its length over its recall bounds their number. Both together give every cut
//! an estimated F1.

use super::Genre;

/// The number of matches is taken to be this share of its bound, since no top is pure.
const SHARE_OF_BOUND: f64 = 0.6;
/// Each cut that is tried selects this many times more than the one before.
const GROWTH: f64 = 1.02;
/// A score below this share of the one before it lies beyond a gap.
const GAP: f32 = 0.7;

/// What is expected of the scores of matches.
pub struct Expected {
    scores: Vec<f64>,
    /// How uncertain each is: the scale of a logistic distribution around its logarithm.
    blur: f64,
    /// The least recall from which the number of matches is bounded.
    least_recall: f64,
    /// The lowest cut, as a share of the score at which the candidates fall into two groups.
    share_of_split: f32,
}

impl Expected {
    /// `held_out` is each example's score under weights that were learnt without it.
    pub fn new(held_out: &[f32], genre: Genre) -> Self {
        let times = |level: f64| held_out.iter().map(|&score| level * f64::from(score)).collect();
        match genre {
            Genre::Same => {
                Self { scores: times(1.0), blur: 0.1, least_recall: 0.5, share_of_split: 0.0 }
            }
            // A patent is less like papers of its field than they are like each other, by a factor
            // that varies. This one is at the low end, and the split steps in where it is too low.
            Genre::Papers => {
                Self { scores: times(0.31), blur: 0.3, least_recall: 0.05, share_of_split: 0.8 }
            }
        }
    }

    /// The mean score of a match.
    pub fn typical(&self) -> f32 {
        (self.scores.iter().sum::<f64>() / self.scores.len() as f64) as f32
    }

    /// How many of the best to select, from 1 to all. `ranked` falls, and is not empty.
    pub fn best_count(&self, ranked: &[f32]) -> usize {
        let grown = |&count: &usize| {
            let next = (count as f64 * GROWTH).ceil() as usize;
            (count < ranked.len()).then_some(next.min(ranked.len()))
        };
        let cuts: Vec<_> = std::iter::successors(Some(1), grown)
            .map(|count| (count as f64, self.recall(ranked[count - 1])))
            .collect();

        let bounds = cuts.iter().filter_map(|&(count, recall)| self.bound(count, recall));
        let matches = SHARE_OF_BOUND * bounds.reduce(f64::min).unwrap_or(ranked.len() as f64);
        let f1 =
            |&(count, recall): &(f64, f64)| 2.0 * (recall * matches).min(count) / (count + matches);
        let best = cuts.iter().max_by(|a, b| f1(a).total_cmp(&f1(b)));
        let count = best.map_or(1, |&(count, _)| count as usize);
        let count = count + self.steps_to_gap(&ranked[count - 1..]).unwrap_or(0);
        let lowest = self.share_of_split * split(ranked);
        let above = ranked.partition_point(|&score| score >= lowest);
        count.min(above).max(1)
    }

    /// A gap among scores that a match could have shows the field's end better than any estimate.
    fn steps_to_gap(&self, ranked: &[f32]) -> Option<usize> {
        let least = self.typical() / 3.0;
        let mut plausible = ranked.windows(2).take_while(|pair| pair[0] > least);
        plausible.position(|pair| pair[1] < GAP * pair[0])
    }

    fn recall(&self, cut: f32) -> f64 {
        let cut = f64::from(cut.max(f32::MIN_POSITIVE));
        let above = |score: &f64| 1.0 / (1.0 + (cut / score).powf(self.blur.recip()));
        self.scores.iter().map(above).sum::<f64>() / self.scores.len() as f64
    }

    /// The most matches there can be, allowing a standard error in both the count and the recall.
    fn bound(&self, count: f64, recall: f64) -> Option<f64> {
        let low_recall = recall - (recall * (1.0 - recall) / self.scores.len() as f64).sqrt();
        (recall >= self.least_recall && low_recall > 0.0)
            .then(|| (count + count.sqrt()) / low_recall)
    }
}

/// The last score of the upper group, of the two that lie farthest apart (Otsu's method).
fn split(ranked: &[f32]) -> f32 {
    let len = ranked.len() as f64;
    let mean = ranked.iter().copied().map(f64::from).sum::<f64>() / len;
    let (mut excess, mut widest, mut split) = (0.0, 0.0, 0.0);
    for (upper, &score) in (1..ranked.len()).zip(ranked) {
        excess += f64::from(score) - mean;
        let spread = excess * excess / (upper as f64 * (len - upper as f64));
        if spread > widest {
            (widest, split) = (spread, score);
        }
    }
    split
}
