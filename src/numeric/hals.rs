//! Coordinate descent on `|X - W H'|²` over `W >= 0`, for a tile of the rows of `W` at a time.
//!
//! A row's coordinates depend on each other, but the rows do not. So rows go in the lanes.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use ndarray::Array2;

use super::simd::{LANES, Lanes, vectorized};
use super::sparse::TILE;
use super::transpose::transpose;

/// One coordinate of every row of a tile.
type Coordinate = [Lanes; TILE / LANES];

/// A row is solved when no coordinate moves by more than this share of its largest.
const SETTLED: f32 = 1e-4;

/// Updates rows of `W`, given `H'H`.
pub struct Descent<'a> {
    gram: &'a [f32],
    topics: usize,
    weights: Vec<Coordinate>,
    products: Vec<Coordinate>,
}

impl<'a> Descent<'a> {
    pub fn new(gram: &'a Array2<f32>) -> Self {
        let room = vec![Coordinate::default(); gram.nrows().next_multiple_of(LANES)];
        let (topics, gram) = (gram.nrows(), gram.as_slice().expect("standard layout"));
        Self { gram, topics, weights: room.clone(), products: room }
    }

    /// Sweeps over the coordinates of up to [`TILE`] rows, given their rows of `X H`, until each
    /// is solved or `sweeps` run out. A row's result does not depend on the others.
    pub fn improve(&mut self, weights: &mut [Lanes], products: &[Lanes], sweeps: usize) {
        to_coordinates(weights, &mut self.weights);
        to_coordinates(&products[..weights.len()], &mut self.products);
        let mut unsolved = [Lanes([1.0; LANES]); TILE / LANES];
        for _ in 0..sweeps {
            vectorized!(simd => self.sweep(simd, &mut unsolved));
            if unsolved == Coordinate::default() {
                break;
            }
        }
        to_rows(&self.weights, weights);
    }

    /// `w[t] = max(0, w[t] + (p[t] - G[t] . w) / G[t][t])` for each topic `t` in turn, in the rows
    /// whose lane of `unsolved` is 1. Clears the lanes of those that are now solved.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, unsolved: &mut Coordinate) {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let (mut moved, mut largest) = ([zero; TILE / LANES], [zero; TILE / LANES]);
        for (topic, gram) in self.gram.chunks_exact(self.topics).enumerate() {
            if gram[topic] < f32::MIN_POSITIVE {
                continue;
            }
            let mut fitted = [zero; TILE / LANES];
            for (&overlap, weights) in gram.iter().zip(&self.weights) {
                for (fitted, weights) in fitted.iter_mut().zip(weights) {
                    *fitted += weights.load(simd) * overlap;
                }
            }
            let inverse = gram[topic].recip();
            for (part, weights) in self.weights[topic].iter_mut().enumerate() {
                let slope = self.products[topic][part].load(simd) - fitted[part];
                let old = weights.load(simd);
                let new = old + slope * inverse * unsolved[part].load(simd);
                let new = new.simd_gt(zero).select(new, zero);
                weights.store(new);
                moved[part] = moved[part].max((new - old).abs());
                largest[part] = largest[part].max(new);
            }
        }
        for (part, unsolved) in unsolved.iter_mut().enumerate() {
            unsolved.store(moved[part].simd_gt(largest[part] * SETTLED).select(one, zero));
        }
    }
}

/// Missing rows become zeros.
fn to_coordinates(rows: &[Lanes], coordinates: &mut [Coordinate]) {
    let stride = coordinates.len() / LANES;
    vectorized!(simd => for (vector, coordinates) in coordinates.chunks_exact_mut(LANES).enumerate() {
        for part in 0..TILE / LANES {
            let mut square = [f32x16::splat(simd, 0.0); LANES];
            for (row, target) in square.iter_mut().enumerate() {
                *target = rows.get((part * LANES + row) * stride + vector).unwrap_or(&Lanes::ZERO).load(simd);
            }
            for (target, source) in coordinates.iter_mut().zip(&transpose(square)) {
                target[part].store(*source);
            }
        }
    });
}

fn to_rows(coordinates: &[Coordinate], rows: &mut [Lanes]) {
    let stride = coordinates.len() / LANES;
    vectorized!(simd => for (vector, coordinates) in coordinates.chunks_exact(LANES).enumerate() {
        for part in 0..TILE / LANES {
            let mut square = [f32x16::splat(simd, 0.0); LANES];
            for (target, source) in square.iter_mut().zip(coordinates) {
                *target = source[part].load(simd);
            }
            for (row, source) in transpose(square).iter().enumerate() {
                if let Some(target) = rows.get_mut((part * LANES + row) * stride + vector) {
                    target.store(*source);
                }
            }
        }
    });
}
