//! Rows, laid out to be searched.

use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::scorer::Scorer;
use super::{Graph, Measure, Mixture, Owned, Search, Vectors};
use crate::numeric::inverted::{self, Inverted};
use crate::numeric::panels::{self, Panels};
use crate::numeric::rows::Rows;
use crate::numeric::simd::{LANES, Lanes};
use crate::store::{Check, Checked, Saved};
use crate::vectorize::Row;
use crate::{Error, Result};

/// Rows among which the nearest are found, exactly.
///
/// Of equally near rows, the lower comes first. A row of zeros has no neighbours and is nobody's.
/// Sparse rows need a positive cosine or dot product, so rows that share no term are not neighbours.
#[derive(Clone, Debug)]
pub struct Index {
    stored: Stored,
    layout: Layout,
    occupied: Vec<bool>,
    /// For a distance, half of each row's sum with itself.
    halves: Vec<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    measure: Measure,
    rows: Owned,
}

impl Check for Stored {
    fn check(&self) -> Result<()> {
        self.rows.view().check(self.measure)
    }
}

#[derive(Clone, Debug)]
enum Layout {
    Sparse(Inverted),
    Dense(Panels),
}

impl Index {
    /// Indexes a copy of `vectors`.
    pub fn new<'a>(vectors: impl Into<Vectors<'a>>, measure: Measure) -> Result<Self> {
        let rows = match vectors.into() {
            Vectors::Sparse(matrix) => Owned::Sparse(matrix.clone()),
            Vectors::Dense(array) => Owned::Dense(array.as_standard_layout().into_owned()),
        };
        Self::owning(rows, measure)
    }

    pub(crate) fn owning(rows: Owned, measure: Measure) -> Result<Self> {
        let stored = Stored { measure, rows };
        stored.check()?;
        Ok(Self::lay_out(stored))
    }

    fn lay_out(stored: Stored) -> Self {
        let measure = stored.measure;
        let (layout, halves) = match &stored.rows {
            Owned::Sparse(matrix) => {
                let row = |row| scaled_sparse(matrix.row(row), measure);
                let index = Inverted::new((matrix.rows(), matrix.columns()), row);
                let halves = halves(measure, matrix.rows(), |i| index.query(row(i)).square());
                (Layout::Sparse(index), halves)
            }
            Owned::Dense(array) => {
                let rows = scaled_dense(array.view(), measure);
                (Layout::Dense(Panels::new(&rows)), dense_halves(&rows, measure))
            }
        };
        Self { occupied: stored.rows.view().occupied(), stored, layout, halves }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.occupied.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.occupied.is_empty()
    }

    /// How rows are compared.
    pub fn measure(&self) -> Measure {
        self.stored.measure
    }

    /// The rows, as they were given.
    pub fn vectors(&self) -> Vectors<'_> {
        self.stored.rows.view()
    }

    /// The nearest other rows of every row.
    pub fn all_pairs(&self, search: &Search<'_>) -> Result<Graph> {
        Mixture::from(self).all_pairs(search)
    }

    /// The nearest rows of each of `queries`, which must be sparse or dense as the rows are.
    pub fn query<'a>(&self, queries: impl Into<Vectors<'a>>, search: &Search<'_>) -> Result<Graph> {
        Mixture::from(self).query(&[queries.into()], search)
    }

    /// Takes some of its own rows as the queries. Each finds itself, unless `search` forbids that.
    pub fn query_rows(&self, rows: &[usize], search: &Search<'_>) -> Result<Graph> {
        Mixture::from(self).query_rows(rows, search)
    }

    /// For each row, whether it holds anything but zeros.
    pub(crate) fn occupied(&self) -> &[bool] {
        &self.occupied
    }

    /// Prepares `queries` to be scored against the rows.
    pub(super) fn scorer(&self, queries: Vectors<'_>) -> Result<Scorer<'_>> {
        let measure = self.measure();
        match (&self.layout, queries) {
            (Layout::Sparse(index), Vectors::Sparse(matrix)) => {
                let prepare = |row| index.query(scaled_sparse(matrix.row(row), measure));
                let rows = (0..matrix.rows()).into_par_iter().with_min_len(256);
                let prepared: Vec<_> = rows.map(prepare).collect();
                let halves = halves(measure, prepared.len(), |row| prepared[row].square());
                let dots = Scorer::new(inverted::TILE, move |queries, tile, take| {
                    let mut room = [Lanes::ZERO; inverted::TILE / LANES];
                    queries.for_each(|i| take(i, index.tile_dots(&prepared[i], tile, &mut room)));
                });
                Ok(dots.less(halves, &self.halves))
            }
            (Layout::Dense(index), Vectors::Dense(array)) => {
                let rows = scaled_dense(array, measure);
                let halves = dense_halves(&rows, measure);
                let sums = Scorer::new(panels::TILE, move |queries, tile, take| {
                    index.tile_sums(measure.summand(), (&rows, queries), tile, take);
                });
                Ok(sums.less(halves, &self.halves))
            }
            _ => Err(Error::Setting {
                setting: "the storage of the queries",
                value: if queries.is_sparse() { "sparse" } else { "dense" }.to_owned(),
                expected: "that of the index".to_owned(),
            }),
        }
    }
}

fn scaled_sparse(row: Row<'_>, measure: Measure) -> impl Iterator<Item = (usize, f32)> + Clone {
    let scale = measure.scale(row.values);
    row.iter().map(move |(column, value)| (column, (f64::from(value) * scale) as f32))
}

fn scaled_dense(array: ArrayView2<'_, f32>, measure: Measure) -> Rows {
    let mut rows = Rows::from_array(array);
    rows.par_rows_mut().with_min_len(256).for_each(|row| {
        let values: &mut [f32] = bytemuck::cast_slice_mut(row);
        let scale = measure.scale(values);
        values.iter_mut().for_each(|value| *value = (f64::from(*value) * scale) as f32);
    });
    rows
}

fn halves(measure: Measure, rows: usize, own_sum: impl Fn(usize) -> f32) -> Vec<f32> {
    let rows = if measure.is_distance() { rows } else { 0 };
    (0..rows).map(|row| own_sum(row) / 2.0).collect()
}

fn dense_halves(rows: &Rows, measure: Measure) -> Vec<f32> {
    halves(measure, rows.len(), |row| measure.summand().own_sum(rows.values(row)))
}

impl Saved for Index {
    const NAME: &'static str = "neighbour-index";
}

impl Serialize for Index {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Index {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Checked::deserialize(deserializer).map(|Checked(stored)| Self::lay_out(stored))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::numeric::random::mix;
    use crate::numeric::simd::testing::same_at_every_level;
    use crate::vectorize::TermMatrix;

    #[test]
    fn every_measure_has_the_same_bits_at_every_level() {
        // More terms than dense columns, and more postings than one queue holds.
        let dense = Array2::from_shape_fn((150, 130), |(row, column)| {
            ((mix((row * 130 + column) as u64) % 100) as f32 - 40.0).max(0.0).sqrt()
        });
        let rows = dense.outer_iter().map(|row| row.into_iter().copied().enumerate());
        let sparse = TermMatrix::from_rows(130, rows).unwrap();
        let search = |vectors: Vectors<'_>, measure| {
            same_at_every_level(|| {
                Index::new(vectors, measure).unwrap().all_pairs(&Search::top(3)).unwrap()
            })
        };
        search((&dense).into(), Measure::JensenShannon);
        for measure in [Measure::Cosine, Measure::Euclidean] {
            let (a, b) = (search((&dense).into(), measure), search((&sparse).into(), measure));
            let mut pairs = a.iter().flatten().zip(b.iter().flatten());
            assert!(pairs.all(|(a, b)| (a.score() / b.score() - 1.0).abs() < 1e-4));
        }
    }
}
