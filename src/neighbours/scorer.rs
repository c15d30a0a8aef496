//! The closeness of queries to rows, a tile of rows at a time.

use std::ops::Range;

use crate::numeric::simd::{LANES, Lanes, add_scaled, vectorized};

/// Takes a query's number and its closeness to each row of a tile, padded to whole vectors.
type Take<'a> = &'a mut dyn FnMut(usize, &mut [Lanes]);
type Score<'a> = dyn Fn(Range<usize>, usize, Take<'_>) + Sync + 'a;

pub struct Scorer<'a> {
    /// Rows per tile, a power of two.
    pub tile: usize,
    score: Box<Score<'a>>,
}

impl<'a> Scorer<'a> {
    pub fn new(tile: usize, score: impl Fn(Range<usize>, usize, Take<'_>) + Sync + 'a) -> Self {
        Self { tile, score: Box::new(score) }
    }

    pub fn score(&self, queries: Range<usize>, tile: usize, take: Take<'_>) {
        (self.score)(queries, tile, take);
    }

    /// Takes a number of its query and one of its row from each pair, if there are any.
    pub fn less(self, of_queries: Vec<f32>, of_rows: &'a [f32]) -> Self {
        if of_rows.is_empty() {
            return self;
        }
        Self::new(self.tile, move |queries, tile, take| {
            self.score(queries, tile, &mut |query, scores| {
                let (own, others) = (of_queries[query], &of_rows[tile * self.tile..]);
                let values: &mut [f32] = bytemuck::cast_slice_mut(scores);
                values.iter_mut().zip(others).for_each(|(value, other)| *value -= own + other);
                take(query, scores);
            });
        })
    }

    /// The weighted sum of scorers of the same queries and the same `rows` rows.
    pub fn sum(parts: Vec<(f32, Self)>, rows: usize) -> Self {
        let size = parts.iter().map(|(_, part)| part.tile).max().unwrap_or(LANES);
        Self::new(size, move |queries, tile, take| {
            let rows = tile * size..rows.min((tile + 1) * size);
            let stride = rows.len().div_ceil(LANES);
            let mut sums = vec![Lanes::ZERO; queries.len() * stride];
            for (weight, part) in &parts {
                for first in rows.clone().step_by(part.tile) {
                    part.score(queries.clone(), first / part.tile, &mut |query, scores| {
                        let start = (query - queries.start) * stride + (first - rows.start) / LANES;
                        vectorized!(simd => add_scaled(simd, &mut sums[start..], *weight, scores));
                    });
                }
            }
            queries.zip(sums.chunks_exact_mut(stride)).for_each(|(query, sums)| take(query, sums));
        })
    }
}
