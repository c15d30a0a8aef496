//! Sums over the columns of pairs of dense rows, a few rows against many.
//!
//! The many are stored transposed, so that each lane is a pair of its own. No sum crosses lanes,
//! and a pair has the same bits whichever of its rows asks.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::math::ln;
use super::rows::Rows;
use super::simd::{LANES, Lanes, vectorized};

/// Rows per tile: few enough that a tile of some hundred columns fits the second-level cache.
pub const TILE: usize = 256;
/// Queries that share each load.
const GROUP: usize = 4;
/// Vectors per panel.
const WIDTH: usize = 2;
const PANEL: usize = WIDTH * LANES;

type GroupSums = [[Lanes; TILE / LANES]; GROUP];

/// What each column adds to the sum of a pair.
#[derive(Clone, Copy, Debug)]
pub enum Summand {
    /// `a b`
    Product,
    /// `-(a - b)²`
    NegatedSquare,
    /// `(a + b) ln(a + b)`, of values that are not negative.
    Mixture,
}

impl Summand {
    #[inline(always)]
    fn add<S: Simd>(self, sum: f32x16<S>, a: f32x16<S>, b: f32) -> f32x16<S> {
        match self {
            Self::Product => sum + a * b,
            Self::NegatedSquare => sum - (a - b) * (a - b),
            Self::Mixture => sum + (a + b) * ln((a + b).max(f32::MIN_POSITIVE)),
        }
    }

    /// The sum of a row with itself, to the bit as [`Panels::tile_sums`] gives it.
    pub fn own_sum(self, row: &[f32]) -> f32 {
        vectorized!(simd => {
            let mut sum = f32x16::splat(simd, 0.0);
            for &value in row {
                sum = self.add(sum, f32x16::splat(simd, value), value);
            }
            sum[0]
        })
    }
}

/// Dense rows, transposed a panel of rows at a time.
#[derive(Clone, Debug)]
pub struct Panels {
    rows: usize,
    columns: usize,
    panels: Vec<[Lanes; WIDTH]>,
}

impl Panels {
    pub fn new(source: &Rows) -> Self {
        let (rows, columns) = (source.len(), source.columns());
        let mut panels = vec![[Lanes::ZERO; WIDTH]; rows.div_ceil(PANEL) * columns];
        let chunks = panels.par_chunks_mut(columns.max(1)).enumerate().with_min_len(32);
        chunks.for_each(|(panel, target)| {
            for (place, row) in (panel * PANEL..rows).take(PANEL).enumerate() {
                for (column, &value) in target.iter_mut().zip(source.values(row)) {
                    column[place / LANES].0[place % LANES] = value;
                }
            }
        });
        Self { rows, columns, panels }
    }

    /// Gives `take` each query's number and its sums with one tile's rows, padded to whole vectors.
    pub fn tile_sums(
        &self,
        summand: Summand,
        (source, queries): (&Rows, Range<usize>),
        tile: usize,
        take: &mut dyn FnMut(usize, &mut [Lanes]),
    ) {
        let rows = TILE.min(self.rows - tile * TILE);
        let panels = &self.panels[tile * (TILE / PANEL) * self.columns..];
        let panels = &panels[..rows.div_ceil(PANEL) * self.columns];
        let mut sums = [[Lanes::ZERO; TILE / LANES]; GROUP];
        for first in queries.clone().step_by(GROUP) {
            let group = std::array::from_fn(|i| source.values((first + i).min(queries.end - 1)));
            let room = &mut sums;
            // One loop per summand, with no branch inside it.
            vectorized!(simd => match summand {
                Summand::Product => sum(simd, Summand::Product, group, panels, room),
                Summand::NegatedSquare => sum(simd, Summand::NegatedSquare, group, panels, room),
                Summand::Mixture => sum(simd, Summand::Mixture, group, panels, room),
            });
            for (query, sums) in (first..queries.end).zip(&mut sums) {
                take(query, &mut sums[..rows.div_ceil(LANES)]);
            }
        }
    }
}

#[inline(always)]
fn sum<S: Simd>(
    simd: S,
    summand: Summand,
    [a, b, c, d]: [&[f32]; GROUP],
    panels: &[[Lanes; WIDTH]],
    room: &mut GroupSums,
) {
    for (place, panel) in panels.chunks_exact(a.len().max(1)).enumerate() {
        let mut sums = [[f32x16::splat(simd, 0.0); WIDTH]; GROUP];
        for ((((column, &a), &b), &c), &d) in panel.iter().zip(a).zip(b).zip(c).zip(d) {
            for (sums, value) in sums.iter_mut().zip([a, b, c, d]) {
                for (sum, rows) in sums.iter_mut().zip(column) {
                    *sum = summand.add(*sum, rows.load(simd), value);
                }
            }
        }
        for (room, sums) in room.iter_mut().zip(sums) {
            for (target, sum) in room[place * WIDTH..].iter_mut().zip(sums) {
                target.store(sum);
            }
        }
    }
}
