//! The space in which documents are clustered.

use ndarray::{Array2, Axis, concatenate};

use super::points::{Points, to_unit_rows};
use super::sample::Sample;
use super::view::{View, to_unit_length};
use crate::neighbours::{Graph, Index, Measure, Search, Vectors, Weights};
use crate::numeric::svd::{Svd, project};
use crate::vectorize::{TermMatrix, Values};
use crate::{Context, Result};

const MOST_NEIGHBOURS: usize = 15;
const LEAST_RANK: usize = 48;
const MOST_RANK: usize = 320;
/// How many points the density around each point is estimated from.
const PROBES: usize = 1024;

/// A point per row of a sample, and how much it counts.
pub struct Space {
    pub points: Points,
    pub weights: Vec<f32>,
    /// Each row's terms with those of its neighbours, which the points were made from.
    pub borrowed: TermMatrix,
}

impl Space {
    /// A space that is fine enough for up to `topics` topics.
    pub fn of(sample: &Sample, topics: usize, seed: u64, context: &Context) -> Result<Self> {
        let View { terms, vectors } = &sample.view;
        let count = neighbour_count(terms.rows(), topics);
        let graph = neighbours(terms.into(), count, context)?;
        let borrowed = borrow_terms(terms, &graph);

        let rank = (2 * topics).clamp(LEAST_RANK, MOST_RANK);
        let svd = Svd { rank, centre: true, tolerance: 0.1, seed };
        let factors = svd.of(&borrowed.sparse(), context)?;
        let latent = match factors.values.len() {
            // Documents that are all alike differ in no direction.
            0 => Array2::zeros((terms.rows(), 1)),
            _ => to_unit_rows(project(&borrowed.sparse(), &factors.right, &factors.origin)),
        };
        // The blend also gives a vector to a row that has none.
        let vectors = to_unit_rows(graph.smooth(vectors.view(), 0.5, Weights::Equal)?);
        let views = [latent.view(), vectors.view()];
        let joined = to_unit_rows(concatenate(Axis(1), &views).expect("a row each"));

        let graph = neighbours((&joined).into(), 2 * count, context)?;
        let points =
            Points::new(&to_unit_rows(graph.smooth(joined.view(), 0.5, Weights::Equal)?));
        Ok(Self { weights: sparseness(&points), points, borrowed })
    }
}

/// Few enough that a topic of average size can hold twice as many.
fn neighbour_count(documents: usize, topics: usize) -> usize {
    (documents.isqrt() / 2).min(documents / (2 * topics)).min(MOST_NEIGHBOURS)
}

fn neighbours(rows: Vectors<'_>, count: usize, context: &Context) -> Result<Graph> {
    let search = Search::top(count.max(1)).context(context);
    Ok(Index::new(rows, Measure::Cosine)?.all_pairs(&search)?.truncated(count))
}

/// Adds the mean of its neighbours to each row, and takes the root of each weight.
///
/// An abstract uses few of its field's words. The root favours the words that many neighbours use
/// a little over those that one of them uses a lot.
fn borrow_terms(terms: &TermMatrix, graph: &Graph) -> TermMatrix {
    let cost = |row: usize| terms.row(row).len() * (1 + graph.of(row).len());
    let shape = (terms.rows(), terms.columns());
    let summed = TermMatrix::build(shape, Values::Weights, cost, |rows, builder| {
        let mut sums = vec![0.0_f32; terms.columns()];
        let mut used = vec![0_u64; terms.columns().div_ceil(64)];
        for row in rows {
            let share = 1.0 / graph.of(row).len() as f32;
            let lenders = graph.of(row).iter().map(|neighbour| (neighbour.row(), share));
            for (lender, share) in lenders.chain([(row, 1.0)]) {
                for (column, value) in terms.row(lender).iter() {
                    sums[column] += share * value;
                    used[column / 64] |= 1 << (column % 64);
                }
            }
            for (word, bits) in used.iter_mut().enumerate() {
                while *bits != 0 {
                    let column = word * 64 + bits.trailing_zeros() as usize;
                    builder.push(column as u32, std::mem::take(&mut sums[column]).sqrt());
                    *bits &= *bits - 1;
                }
            }
            builder.end_row();
        }
    });
    summed.map_rows(Values::Weights, |_, values| to_unit_length(values))
}

/// For each point, the inverse of how crowded its region is.
///
/// Plain k-means cuts a large field into several topics before it gives one to a small field.
/// Under these weights, fields count more nearly the same.
fn sparseness(points: &Points) -> Vec<f32> {
    let len = points.rows().len();
    let probes: Vec<_> = (0..len.min(PROBES)).map(|probe| probe * len / len.min(PROBES)).collect();
    // Starting at 1 bounds the weight of a point that is near no probe.
    let mut densities = vec![1.0_f32; len];
    points.cosines(&points.select(&probes), |_, range, cosines| {
        for (density, cosine) in densities[range].iter_mut().zip(cosines) {
            *density += cosine.max(0.0) * cosine.max(0.0);
        }
    });
    let present = |point: usize| points.rows().values(point).iter().any(|&value| value != 0.0);
    let weight = |(point, density): (usize, f32)| f32::from(present(point)) / density;
    densities.into_iter().enumerate().map(weight).collect()
}
