//! The default ranking: one weight per term, so that a score is a sum that can be shown.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Genre;
use super::cut::Expected;
use crate::error::ensure;
use crate::neighbours::{Index, Measure, Search};
use crate::numeric::rank::largest;
use crate::vectorize::{Norm, Row, TermMatrix, Tfidf, Values, Weighting};
use crate::{Context, Result};

/// The graph holds this many of the best candidates, and ever fewer of those that follow.
const GRAPH_HEAD: usize = 1000;
const NEIGHBOURS: usize = 15;
/// How far a score moves to the mean of its neighbours' scores.
const SMOOTHING: f32 = 0.7;
/// An example's score in the graph, as a multiple of a typical match's.
const ANCHOR: f32 = 2.0;
/// The lowest cut, as a share of a typical match's score. It holds where the field is absent.
const LOWEST_CUT: f32 = 0.25;
/// How much a change of the weights costs, against an error in a score.
const STIFFNESS: f32 = 0.4;
const SWEEPS: usize = 10;
/// The most sweeps that go into obeying answers, which may contradict each other.
const OBEYING_SWEEPS: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contrast {
    weighting: Weighting,
    /// How much each term is stressed for recurring in the texts that use it.
    stress: Vec<f32>,
    /// What each term adds to a score. A typical match is expected to score 1.
    pub weights: Vec<f32>,
    pub cut: f32,
}

impl Contrast {
    /// The first `examples` rows of `counts` are examples, and the rest candidates.
    pub fn fit(
        counts: TermMatrix,
        examples: usize,
        genre: Genre,
        context: &Context,
    ) -> Result<Self> {
        let weighting = Tfidf::default().sublinear(true).norm(Norm::None).weighting(&counts);
        let tfidf = weighting.apply(counts)?;
        let stress = stress(&tfidf, weighting.idf());
        let matrix = stressed(tfidf, &stress);
        let (examples, candidates): (Vec<_>, Vec<_>) = (0..matrix.rows())
            .filter(|&row| !matrix.row(row).is_empty())
            .partition(|&row| row < examples);
        ensure::enough("examples with a term that another text has", examples.len(), 2)?;
        ensure::enough("candidates with a term that another text has", candidates.len(), 1)?;

        let (mut weights, held_out) = difference(&matrix, &examples, &candidates, genre);
        let sharing = held_out.iter().filter(|&&score| score > 0.0).count();
        ensure::enough("examples that share a term which sets them apart", sharing, 1)?;
        let expected = Expected::new(&held_out, genre);
        let typical = expected.typical();
        let ranked = rank(&matrix, &candidates, &weights);
        let count = expected.best_count(&Vec::from_iter(ranked.iter().map(|&(_, score)| score)));

        // The patents nearest to a paper are often just those that are written like one.
        let anchors = examples.iter().take(if genre == Genre::Same { GRAPH_HEAD } else { 0 });
        let anchors = anchors.map(|&row| (row, ANCHOR * typical));
        smooth(&mut weights, &matrix, &ranked, anchors, context)?;
        weights.iter_mut().for_each(|weight| *weight /= typical);
        let ranked = rank(&matrix, &candidates, &weights);
        let first_left = ranked.get(count).map_or(0.0, |&(_, score)| score);
        let cut = ranked[count - 1].1.midpoint(first_left).max(LOWEST_CUT);
        Ok(Self { weighting, stress, weights, cut })
    }

    pub fn check(&self, terms: usize) -> Result<()> {
        for len in [self.weighting.idf().len(), self.stress.len(), self.weights.len()] {
            ensure::shape("weights, one per term", terms, len)?;
        }
        let in_range = self.stress.iter().all(|stress| (1e-12..=1e12).contains(stress))
            && self.weights.iter().chain([&self.cut]).all(|weight| weight.abs() < 1e20);
        ensure::valid(in_range, "a finder's weights are out of range")
    }

    /// The rows that the weights apply to.
    pub fn features(&self, counts: TermMatrix) -> Result<TermMatrix> {
        Ok(stressed(self.weighting.apply(counts)?, &self.stress))
    }

    /// Changes the weights so that the first `yes` rows of `features` pass the cut and the others
    /// do not. Texts like them follow.
    pub fn learn(&mut self, features: &TermMatrix, yes: usize) -> Result<()> {
        let cut = self.cut;
        let goals = |margin: f32| -> Vec<_> {
            let goal = |row| match row < yes {
                true => Goal::AtLeast(cut * (1.0 + margin)),
                false => Goal::AtMost(cut * (1.0 - margin)),
            };
            (0..features.rows()).map(goal).collect()
        };
        // A wide, soft margin carries over to other texts; a narrow, hard one settles these.
        pursue(&mut self.weights, features, &goals(1.0), STIFFNESS, SWEEPS);
        pursue(&mut self.weights, features, &goals(0.1), 1e-3, OBEYING_SWEEPS);
        let passes = features.iter().map(|row| score(row, &self.weights) > cut);
        let obeyed = passes.enumerate().filter(|&(row, passes)| passes == (row < yes)).count();
        ensure::enough("answers that do not contradict each other", obeyed, features.rows())
    }
}

pub fn score(row: Row<'_>, weights: &[f32]) -> f32 {
    row.iter().map(|(column, value)| value * weights[column]).sum()
}

/// A text repeats the terms that it is about, or has them in its title, and uses others once.
fn stress(tfidf: &TermMatrix, idf: &[f32]) -> Vec<f32> {
    // Each term starts with this many single uses, so that a rare one is not judged on one text.
    const PRIOR: f32 = 2.0;
    let sums = tfidf.sparse().sum_of_rows((0..tfidf.rows()).map(|row| (row, 1.0)));
    let terms = sums.into_iter().zip(tfidf.column_frequencies()).zip(idf);
    let mean_use = terms.map(|((sum, texts), idf)| (sum / idf + PRIOR) / (texts as f32 + PRIOR));
    mean_use.map(|mean| mean * mean.sqrt()).collect()
}

/// Multiplies each column by its stress, and scales each row to a length of 1.
fn stressed(tfidf: TermMatrix, stress: &[f32]) -> TermMatrix {
    tfidf.map_rows(Values::Weights, |columns, values| {
        let times = |column: u32, value: f32| f64::from(value) * f64::from(stress[column as usize]);
        let squares = columns.iter().zip(&*values).map(|(&c, &value)| times(c, value).powi(2));
        let scale = squares.sum::<f64>().sqrt().recip();
        for (&column, value) in columns.iter().zip(values) {
            *value = ((times(column, *value) * scale) as f32).max(f32::MIN_POSITIVE);
        }
    })
}

/// How much more of each term the mean example has than the mean candidate, and each example's
/// score had it been left out.
fn difference(
    matrix: &TermMatrix,
    examples: &[usize],
    candidates: &[usize],
    genre: Genre,
) -> (Vec<f32>, Vec<f32>) {
    let sums = matrix.sparse().sum_of_rows(examples.iter().map(|&row| (row, 1.0)));
    // Papers differ from patents most in style, so the difference would not show their subject.
    let share = if genre == Genre::Papers { 0.0 } else { 1.0 / candidates.len() as f32 };
    let background = matrix.sparse().sum_of_rows(candidates.iter().map(|&row| (row, share)));
    let weight = |column: usize, left_out: f32, count: usize| {
        ((sums[column] - left_out) / count as f32 - background[column]).max(0.0)
    };
    let held_out = |&row: &usize| -> f32 {
        let terms = matrix.row(row).iter();
        terms.map(|(column, value)| value * weight(column, value, examples.len() - 1)).sum()
    };
    let weights = (0..matrix.columns()).map(|column| weight(column, 0.0, examples.len()));
    (weights.collect(), examples.iter().map(held_out).collect())
}

fn rank(matrix: &TermMatrix, rows: &[usize], weights: &[f32]) -> Vec<(usize, f32)> {
    let scored =
        rows.par_iter().with_min_len(1024).map(|&row| (row, score(matrix.row(row), weights)));
    largest(scored.collect::<Vec<_>>(), rows.len())
}

/// Texts that are alike should score alike, and `anchors` score high. The smoothed scores are learnt
/// back into the weights, which brings in the candidates' own words and leaves no graph to keep.
fn smooth(
    weights: &mut [f32],
    matrix: &TermMatrix,
    ranked: &[(usize, f32)],
    anchors: impl Iterator<Item = (usize, f32)>,
    context: &Context,
) -> Result<()> {
    let places = std::iter::successors(Some(0), |place| Some(place + 1 + place / GRAPH_HEAD));
    let candidates: Vec<_> = places.map_while(|place| ranked.get(place).copied()).collect();
    let (rows, scores): (Vec<_>, Vec<_>) = candidates.iter().copied().chain(anchors).unzip();
    let pool = matrix.select(&rows);
    let search = Search::top(NEIGHBOURS).context(context);
    let graph = Index::new(&pool, Measure::Cosine)?.all_pairs(&search)?;

    // An edge counts at both ends, so that an anchor reaches the candidates nearest to it.
    let (mut gaps, mut totals) = (vec![0.0; rows.len()], vec![f32::MIN_POSITIVE; rows.len()]);
    for (node, neighbours) in graph.iter().enumerate() {
        for neighbour in neighbours {
            for (own, other) in [(node, neighbour.row()), (neighbour.row(), node)] {
                gaps[own] += neighbour.score() * (scores[other] - scores[own]);
                totals[own] += neighbour.score();
            }
        }
    }
    let goal = |node: usize| Goal::Exactly(scores[node] + SMOOTHING * gaps[node] / totals[node]);
    pursue(weights, &pool, &Vec::from_iter((0..candidates.len()).map(goal)), STIFFNESS, SWEEPS);
    Ok(())
}

/// The score that a row should have.
#[derive(Clone, Copy)]
enum Goal {
    Exactly(f32),
    AtLeast(f32),
    AtMost(f32),
}

/// Minimises the squared misses of the goals plus `stiffness` times the squared change of the
/// weights, by coordinate descent on the dual. Rows have a length of 1; those past the last goal
/// play no part.
fn pursue(weights: &mut [f32], rows: &TermMatrix, goals: &[Goal], stiffness: f32, sweeps: usize) {
    const SETTLED: f32 = 1e-4;
    let mut pulls = vec![0.0; goals.len()];
    for _ in 0..sweeps {
        let mut largest_step = 0.0_f32;
        for ((row, &goal), pull) in rows.iter().zip(goals).zip(&mut pulls) {
            let toward = |target| (*pull + target - score(row, weights)) / (1.0 + stiffness);
            let new: f32 = match goal {
                Goal::Exactly(target) => toward(target),
                Goal::AtLeast(target) => toward(target).max(0.0),
                Goal::AtMost(target) => toward(target).min(0.0),
            };
            let step = new - std::mem::replace(pull, new);
            row.iter().for_each(|(column, value)| weights[column] += step * value);
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < SETTLED {
            break;
        }
    }
}
