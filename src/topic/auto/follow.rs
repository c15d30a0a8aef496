//! Placing a sample in topics that are all guided.
//!
//! A regression on the examples finds what tells the categories apart. The other documents then
//! teach each topic the rest of its words, while the regression's scores keep it from drifting.

use ndarray::{Array1, Array2};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::kmeans::directions;
use super::sample::Sample;
use super::space::Space;
use crate::numeric::perceptron::softmax;
use crate::numeric::random::stream;
use crate::numeric::rank::largest;
use crate::numeric::rows::Rows;
use crate::numeric::simd::vectorized;
use crate::vectorize::{TermMatrix, Values};
use crate::{Context, Result, TopicId};

/// In the regression, how much a cosine between borrowed terms counts beside one between points.
const BORROWED_WEIGHT: f32 = 3.0;
const PENALTY: f32 = 3.0;
const PASSES: u64 = 10;

/// More rounds let topics drift from the categories to the corpus's own clusters.
const ROUNDS: usize = 2;
/// How much the regression's score counts, beside the cosine between a point and a topic.
const PRIOR_WEIGHT: f32 = 1.5;
/// The same for the cosine between a row's own terms and a topic's.
const TERM_WEIGHT: f32 = 4.0;
/// Memberships are proportional to `exp(SHARPNESS * score)`.
const SHARPNESS: f32 = 8.0;

/// The topic of each row of a sample that has examples of all `topics`.
pub fn follow_examples(
    sample: &Sample,
    space: &Space,
    topics: usize,
    seed: u64,
    context: &Context,
) -> Result<Vec<TopicId>> {
    let examples: Vec<_> = sample.examples().collect();
    let prior = regress(&features(space), &examples, topics, seed) * PRIOR_WEIGHT;
    let mut scores = prior.clone();
    for round in 1..=ROUNDS {
        let members = memberships(&scores, sample, &space.weights);
        scores = point_cosines(space, &members) + &prior;
        scores.scaled_add(TERM_WEIGHT, &term_cosines(&sample.view.terms, &members));
        context.step("following the guide", round, ROUNDS)?;
    }
    let best = |row| TopicId(largest(scores.row(row).iter().copied().enumerate(), 1)[0].0 as u32);
    Ok(sample.given.iter().enumerate().map(|(row, given)| given.unwrap_or(best(row))).collect())
}

/// Each row's borrowed terms, followed by its point.
fn features(space: &Space) -> TermMatrix {
    let (terms, points) = (&space.borrowed, space.points.rows());
    let shape = (terms.rows(), terms.columns() + points.columns());
    let cost = |row| terms.row(row).len() + points.columns();
    TermMatrix::build(shape, Values::Weights, cost, |rows, builder| {
        for row in rows {
            let scaled = terms.row(row).iter().map(|(term, v)| (term, v * BORROWED_WEIGHT.sqrt()));
            let point = (terms.columns()..).zip(points.values(row).iter().copied());
            scaled.chain(point).for_each(|(column, value)| builder.push(column as u32, value));
            builder.end_row();
        }
    })
}

/// Each row's score for each topic, by ridge regression on the examples, given as `(row, topic)`.
///
/// It is solved by coordinate descent on the dual, whose cost is linear in the examples.
fn regress(
    features: &TermMatrix,
    examples: &[(usize, usize)],
    topics: usize,
    seed: u64,
) -> Array2<f32> {
    // Every topic counts the same, however many examples it has.
    let mut penalties = vec![0.0; topics];
    for &(_, topic) in examples {
        penalties[topic] += PENALTY * topics as f32 / examples.len() as f32;
    }
    let features = features.sparse();
    let mut weights = Rows::zeros(features.width(), topics);
    let mut duals = Rows::zeros(examples.len(), topics);
    let mut step = Rows::zeros(1, topics);
    let mut order: Vec<_> = (0..examples.len()).collect();
    for pass in 0..PASSES {
        order.shuffle(&mut stream(seed, [pass]));
        for &example in &order {
            let (row, own) = examples[example];
            let curvature = penalties[own] + features.row(row).map(|(_, v)| v * v).sum::<f32>();
            // `step` first holds the example's scores.
            features.gather(row..row + 1, &weights, step.row_mut(0));
            let pairs = step.values_mut(0).iter_mut().zip(duals.values_mut(example));
            for (topic, (step, dual)) in pairs.enumerate() {
                *step = (f32::from(topic == own) - *step - penalties[own] * *dual) / curvature;
                *dual += *step;
            }
            features.scatter(row..row + 1, step.row(0), &mut weights);
        }
    }
    features.times(&weights)
}

/// How much each row counts in each topic. An example counts in its own alone.
fn memberships(scores: &Array2<f32>, sample: &Sample, weights: &[f32]) -> Rows {
    let mean = (weights.iter().sum::<f32>() / weights.len() as f32).max(f32::MIN_POSITIVE);
    let mut members = Rows::from_array((scores * SHARPNESS).view());
    members.par_rows_mut().zip(weights).with_min_len(1024).for_each(|(row, weight)| {
        vectorized!(simd => softmax(simd, row, scores.ncols()));
        bytemuck::cast_slice_mut::<_, f32>(row).iter_mut().for_each(|m| *m *= weight / mean);
    });
    for (row, topic) in sample.examples() {
        members.values_mut(row).fill(0.0);
        members.values_mut(row)[topic] = Sample::EXAMPLE_WEIGHT;
    }
    members
}

/// Each point's cosine with the sum of each topic's points.
fn point_cosines(space: &Space, members: &Rows) -> Array2<f32> {
    let (rows, topics) = (members.len(), members.columns());
    let of_row = |row| members.values(row).iter().enumerate().map(move |(t, &m)| (row, t, m));
    let centres = directions(space.points.rows(), topics, (0..rows).flat_map(of_row));
    let mut cosines = Array2::zeros((rows, topics));
    space.points.cosines(&centres, |topic, range, new| {
        range.zip(new).for_each(|(row, &cosine)| cosines[[row, topic]] = cosine);
    });
    cosines
}

/// Each row's cosine with the sum of each topic's terms, less its own part in that sum.
///
/// Its rare terms would otherwise hold a row in whatever topic it was first put in.
fn term_cosines(terms: &TermMatrix, members: &Rows) -> Array2<f32> {
    let mut sums = Rows::zeros(terms.columns(), members.columns());
    terms.sparse().scatter(0..terms.rows(), members.vectors(), &mut sums);
    let mut squares = Array1::<f32>::zeros(members.columns());
    for term in 0..sums.len() {
        squares.iter_mut().zip(sums.values(term)).for_each(|(square, sum)| *square += sum * sum);
    }
    (terms.sparse().times(&sums) - members.to_array()) / squares.mapv(f32::sqrt)
}
