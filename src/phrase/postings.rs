//! The unit vectors of an index, stored by class and summed a tile at a time.

use fearless_simd::prelude::*;
use rayon::prelude::*;

use crate::numeric::parallel::thread_ranges;
use crate::numeric::row_sums::set_bits;
use crate::numeric::simd::{LANES, Lanes};
use crate::vectorize::{Row, TermMatrix};

/// Vectors are summed this many at a time, so that their sums stay in the first-level cache.
pub const TILE: usize = 2048;
/// More than the rounding error of a bound.
pub const SLACK: f32 = 1e-3;
/// From this many entries in a tile, adding all its lanes is quicker than adding each entry.
const DENSE_FROM: usize = TILE / 12;
/// The value of 1 in a dense weight.
const STEP: f32 = 1.0 / u16::MAX as f32;

/// One class's weight in each vector. Vectors with many classes come first, so it starts dense.
#[derive(Clone, Debug)]
pub struct Posting {
    /// The weights of the first tiles, rounded up.
    dense: Vec<[u16; TILE]>,
    sparse: Vec<(u32, f32)>,
}

/// What is left of a posting, for a query with `weight` on its class.
pub struct Cursor<'a> {
    dense: &'a [[u16; TILE]],
    sparse: &'a [(u32, f32)],
    weight: f32,
}

/// What some of a query's classes say of the vectors of one tile.
pub struct Sums {
    /// At least their part of the product with the query.
    dots: [Lanes; TILE / LANES],
    /// At most their part of the vector's squared norm.
    squares: [Lanes; TILE / LANES],
}

impl Posting {
    /// One for each column of `counts`.
    pub fn all(counts: &TermMatrix) -> Vec<Self> {
        let frequencies = counts.column_frequencies();
        let owners = thread_ranges(counts.columns(), 1 << 16, |class| frequencies[class] as usize);
        let of_classes = |classes: std::ops::Range<usize>| {
            let mut lists: Vec<_> = classes
                .clone()
                .map(|class| Vec::with_capacity(frequencies[class] as usize))
                .collect();
            for (row, vector) in counts.iter().zip(0..) {
                let scale = square(row).sqrt().recip() as f32;
                let start = row.columns.partition_point(|&class| (class as usize) < classes.start);
                for (class, count) in
                    row.iter().skip(start).take_while(|&(class, _)| class < classes.end)
                {
                    lists[class - classes.start].push((vector, count * scale));
                }
            }
            lists.into_iter().map(Self::new)
        };
        owners.into_par_iter().flat_map_iter(of_classes).collect()
    }

    fn new(mut sparse: Vec<(u32, f32)>) -> Self {
        let (mut dense, mut taken) = (Vec::new(), 0);
        for entries in sparse.chunk_by(|a, b| a.0 as usize / TILE == b.0 as usize / TILE) {
            if entries.len() < DENSE_FROM || entries[0].0 as usize / TILE != dense.len() {
                break;
            }
            let mut tile = [0; TILE];
            for &(vector, weight) in entries {
                tile[vector as usize % TILE] = ((weight / STEP) as u16).saturating_add(1);
            }
            dense.push(tile);
            taken += entries.len();
        }
        sparse.drain(..taken);
        sparse.shrink_to_fit();
        Self { dense, sparse }
    }

    /// About how long it takes to add up.
    pub fn cost(&self) -> usize {
        self.dense.len() * DENSE_FROM + self.sparse.len()
    }

    pub fn cursor_at(&self, tile: usize, weight: f32) -> Cursor<'_> {
        let skipped = self.sparse.partition_point(|&(vector, _)| (vector as usize) < tile * TILE);
        Cursor {
            dense: self.dense.get(tile..).unwrap_or_default(),
            sparse: &self.sparse[skipped..],
            weight,
        }
    }
}

impl Sums {
    pub const ZERO: Self =
        Self { dots: [Lanes::ZERO; TILE / LANES], squares: [Lanes::ZERO; TILE / LANES] };

    /// Adds `tile`, which is the cursor's next.
    #[inline(always)]
    pub fn add(&mut self, cursor: &mut Cursor<'_>, tile: usize) {
        let dots: &mut [f32] = &mut bytemuck::cast_slice_mut(&mut self.dots)[..TILE];
        let squares: &mut [f32] = &mut bytemuck::cast_slice_mut(&mut self.squares)[..TILE];
        let query = cursor.weight;
        if let Some(weights) = cursor.dense.split_off_first() {
            for ((dot, square), &steps) in dots.iter_mut().zip(squares).zip(weights) {
                let most = f32::from(steps) * STEP;
                *dot += query * most;
                *square += (most - STEP) * (most - STEP);
            }
            return;
        }
        let mut rest = cursor.sparse;
        while let [(vector, weight), after @ ..] = rest
            && (*vector as usize) < (tile + 1) * TILE
        {
            dots[*vector as usize % TILE] += query * weight;
            squares[*vector as usize % TILE] += weight * weight;
            rest = after;
        }
        cursor.sparse = rest;
    }

    /// Lists the places whose cosine may reach `least`, each with its bound, and starts again.
    /// `skipped` is the norm of the query's classes that were not added.
    #[inline(always)]
    pub fn drain<S: Simd>(
        &mut self,
        simd: S,
        skipped: f32,
        least: f32,
        found: &mut Vec<(usize, f32)>,
    ) {
        for (group, (dots, squares)) in self.dots.iter_mut().zip(&mut self.squares).enumerate() {
            let (dot, square) =
                (std::mem::take(dots).load(simd), std::mem::take(squares).load(simd));
            // By Cauchy-Schwarz the skipped classes add at most the root of `room`.
            let room = ((-square + (1.0 + SLACK)) * (skipped * skipped)).max(0.0);
            let short = (-dot + (least - SLACK)).max(0.0);
            let may_reach = room.simd_ge(short * short) & dot.simd_gt(0.0);
            for lane in set_bits(may_reach.to_bitmask()) {
                found.push((group * LANES + lane, dot[lane] + room[lane].sqrt() + SLACK));
            }
        }
    }
}

pub fn square(row: Row<'_>) -> f64 {
    row.values.iter().map(|&value| f64::from(value).powi(2)).sum()
}
