//! Kernel values of one sparse row with many: a function applied to their dot products.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use super::inverted::{Inverted, Query, TILE, TileDots};
use super::math::exp;
use super::simd::{LANES, Lanes, vectorized};

/// How alike a support vector machine takes two rows `a` and `b` to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kernel {
    /// `exp(-gamma |a - b|²)`
    #[default]
    Rbf,
    /// `a·b`
    Linear,
    /// `(gamma a·b + offset)^degree`
    Polynomial {
        /// The power, at least 1.
        degree: u8,
        /// libsvm's `coef0`.
        offset: f32,
    },
    /// `tanh(gamma a·b + offset)`
    Sigmoid {
        /// libsvm's `coef0`.
        offset: f32,
    },
}

impl Kernel {
    /// `squares` is `a·a + b·b`.
    #[inline(always)]
    fn of<S: Simd>(self, gamma: f32, dots: f32x16<S>, squares: f32x16<S>) -> f32x16<S> {
        match self {
            Self::Rbf => exp((dots + dots - squares).min(0.0) * gamma),
            Self::Linear => dots,
            Self::Polynomial { degree, offset } => {
                let base = dots * gamma + offset;
                let mut power = base;
                for _ in 1..degree {
                    power *= base;
                }
                power
            }
            Self::Sigmoid { offset } => tanh(dots * gamma + offset),
        }
    }
}

#[inline(always)]
fn tanh<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let (grown, square) = (exp(x + x), x * x);
    // Near 0, `grown - 1` would lose every digit.
    let series = ((square * (-17.0 / 315.0) + 2.0 / 15.0) * square - 1.0 / 3.0) * square * x + x;
    square.simd_lt(0.04).select(series, (grown - 1.0) / (grown + 1.0))
}

/// Rows, indexed for their kernel values with any other row.
#[derive(Clone, Debug)]
pub struct Gram {
    kernel: Kernel,
    gamma: f32,
    index: Inverted,
    squares: Vec<Lanes>,
}

impl Gram {
    /// Takes rows as [`Inverted::new`] does.
    pub fn new<R: Iterator<Item = (usize, f32)> + Clone>(
        (kernel, gamma): (Kernel, f32),
        (rows, columns): (usize, usize),
        row: impl Fn(usize) -> R + Sync,
    ) -> Self {
        let index = Inverted::new((rows, columns), &row);
        let squares = padded((0..rows).map(|i| index.query(row(i)).square()));
        Self { kernel, gamma, index, squares }
    }

    /// Prepares a row, given by rising column.
    pub fn query(&self, row: impl Iterator<Item = (usize, f32)> + Clone) -> Query {
        self.index.query(row)
    }

    /// Each row's kernel value with itself, padded to whole vectors.
    pub fn diagonal(&self) -> Vec<Lanes> {
        let mut values = self.squares.clone();
        vectorized!(simd => for value in &mut values {
            let square = value.load(simd);
            value.store(self.kernel.of(self.gamma, square, square + square));
        });
        values
    }

    /// The kernel values of `query` with every row, padded to whole vectors.
    pub fn values(&self, query: &Query, room: &mut TileDots) -> Vec<Lanes> {
        let mut values = Vec::with_capacity(self.squares.len());
        (0..self.tiles()).for_each(|tile| values.extend(self.tile_values(query, tile, room)));
        values
    }

    /// For each query, the sum of its kernel values times the [`padded`] `weights`.
    pub fn weighted_sums(&self, queries: &[Query], weights: &[Lanes]) -> Vec<f64> {
        let mut room = [Lanes::ZERO; TILE / LANES];
        let mut sums = vec![0.0; queries.len()];
        for (tile, weights) in weights.chunks(TILE / LANES).enumerate() {
            for (query, sum) in queries.iter().zip(&mut sums) {
                let values = self.tile_values(query, tile, &mut room);
                *sum += f64::from(vectorized!(simd => super::simd::dot(simd, values, weights)));
            }
        }
        sums
    }

    fn tiles(&self) -> usize {
        self.squares.len().div_ceil(TILE / LANES)
    }

    fn tile_values<'a>(&self, query: &Query, tile: usize, room: &'a mut TileDots) -> &'a [Lanes] {
        let values = self.index.tile_dots(query, tile, room);
        let (own, squares) = (query.square(), &self.squares[tile * (TILE / LANES)..]);
        vectorized!(simd => for (value, square) in values.iter_mut().zip(squares) {
            value.store(self.kernel.of(self.gamma, value.load(simd), square.load(simd) + own));
        });
        values
    }
}

/// `values`, then zeros up to a whole vector.
pub fn padded(values: impl ExactSizeIterator<Item = f32>) -> Vec<Lanes> {
    let mut vectors = vec![Lanes::ZERO; values.len().div_ceil(LANES)];
    let cells: &mut [f32] = bytemuck::cast_slice_mut(&mut vectors);
    cells.iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;

    #[test]
    fn every_kernel_follows_its_formula_across_tiles() {
        let point = |i: usize| i as f32 / TILE as f32 - 0.4999;
        type Formula = fn(f64) -> f64;
        let formulas: [(Kernel, Formula); 4] = [
            (Kernel::Rbf, |x| (-0.5 * (x - 2.0) * (x - 2.0)).exp()),
            (Kernel::Linear, |x| 2.0 * x),
            (Kernel::Polynomial { degree: 3, offset: 1.0 }, |x| (x + 1.0).powi(3)),
            (Kernel::Sigmoid { offset: 0.0 }, f64::tanh),
        ];
        for (kernel, formula) in formulas {
            let values = same_at_every_level(|| {
                let gram =
                    Gram::new((kernel, 0.5), (TILE + 20, 1), |i| [(0, point(i))].into_iter());
                gram.values(&gram.query([(0, 2.0)].into_iter()), &mut [Lanes::ZERO; TILE / LANES])
            });
            for (i, value) in values.iter().flat_map(|lanes| lanes.0).take(TILE + 20).enumerate() {
                let ratio = f64::from(value) / formula(point(i).into());
                assert!((ratio - 1.0).abs() < 2e-6, "{kernel:?} at row {i}");
            }
        }
    }
}
