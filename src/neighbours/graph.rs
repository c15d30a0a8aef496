//! What a search finds, and averaging over it.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use super::Measure;
use crate::Result;
use crate::error::ensure;

/// A row that is near a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    row: u32,
    score: f32,
}

impl Neighbour {
    pub(super) fn new(row: u32, score: f32) -> Self {
        Self { row, score }
    }

    /// Its row in the index.
    #[inline]
    pub fn row(self) -> usize {
        self.row as usize
    }

    /// Its similarity or distance, as the [`Measure`] defines it.
    #[inline]
    pub fn score(self) -> f32 {
        self.score
    }
}

/// How much each neighbour counts in a mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weights {
    /// All the same.
    #[default]
    Equal,
    /// By its similarity, if that is positive. Not for distances.
    Similarity,
}

/// The neighbours of each query, nearest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    measure: Measure,
    indexed: usize,
    offsets: Vec<usize>,
    neighbours: Vec<Neighbour>,
}

impl Graph {
    pub(super) fn new(
        measure: Measure,
        indexed: usize,
        lists: impl Iterator<Item = impl Iterator<Item = Neighbour>>,
    ) -> Self {
        let mut graph = Self { measure, indexed, offsets: vec![0], neighbours: Vec::new() };
        for list in lists {
            graph.neighbours.extend(list);
            graph.offsets.push(graph.neighbours.len());
        }
        graph
    }

    /// The number of queries.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What the scores are.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The neighbours of one query.
    ///
    /// # Panics
    /// If `query` is out of range, as indexing does.
    #[inline]
    pub fn of(&self, query: usize) -> &[Neighbour] {
        &self.neighbours[self.offsets[query]..self.offsets[query + 1]]
    }

    /// The neighbours of every query, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Neighbour]> + Clone {
        (0..self.len()).map(|query| self.of(query))
    }

    /// Only the `count` nearest of each query.
    #[must_use]
    pub fn truncated(&self, count: usize) -> Self {
        let lists = self.iter().map(|list| list.iter().copied().take(count));
        Self::new(self.measure, self.indexed, lists)
    }

    /// Moves each query's vector `share` of the way to the mean of its neighbours' vectors. A query
    /// with no neighbours stays as it is.
    ///
    /// `own` has a row per query and `indexed` one per row of the index.
    pub fn blend(
        &self,
        own: ArrayView2<'_, f32>,
        indexed: ArrayView2<'_, f32>,
        share: f32,
        weights: Weights,
    ) -> Result<Array2<f32>> {
        ensure::shape("rows, one per query", self.len(), own.nrows())?;
        ensure::shape("rows, one per row of the index", self.indexed, indexed.nrows())?;
        ensure::shape("columns", indexed.ncols(), own.ncols())?;
        ensure::setting((0.0..=1.0).contains(&share), "the share", share, "from 0 to 1")?;
        let suits = weights == Weights::Equal || !self.measure.is_distance();
        ensure::setting(suits, "the weighting", "by similarity", "equal for a distance")?;
        let weight = |neighbour: &Neighbour| match weights {
            Weights::Equal => 1.0,
            Weights::Similarity => neighbour.score.max(0.0),
        };

        let mut blended = own.as_standard_layout().into_owned();
        let values = blended.as_slice_mut().expect("standard layout");
        let rows = values.par_chunks_mut(own.ncols().max(1)).enumerate().with_min_len(256);
        rows.for_each(|(query, row)| {
            let total: f32 = self.of(query).iter().map(weight).sum();
            if total > 0.0 {
                let mut row = ndarray::aview_mut1(row);
                row *= 1.0 - share;
                for neighbour in self.of(query) {
                    row.scaled_add(
                        share * weight(neighbour) / total,
                        &indexed.row(neighbour.row()),
                    );
                }
            }
        });
        Ok(blended)
    }

    /// [`blend`](Self::blend) over a graph of all pairs, where the queries are the rows.
    pub fn smooth(
        &self,
        vectors: ArrayView2<'_, f32>,
        share: f32,
        weights: Weights,
    ) -> Result<Array2<f32>> {
        self.blend(vectors, vectors, share, weights)
    }

    /// [`smooth`](Self::smooth) for one number per row.
    pub fn smooth_scores(&self, scores: &[f32], share: f32, weights: Weights) -> Result<Vec<f32>> {
        let column = ArrayView1::from(scores).insert_axis(Axis(1));
        Ok(self.smooth(column, share, weights)?.into_iter().collect())
    }
}
