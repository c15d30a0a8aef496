//! Products of tall dense matrices.
//!
//! A *panel* is a [`Rows`] of at most 16 columns. A slice of panels stands for the matrix that they
//! make side by side.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::rows::Rows;
use super::simd::{LANES, Lanes, add_scaled, vectorized};
use super::sparse::TILE;

/// A matrix of 16 by 16.
type Square = [Lanes; LANES];

/// The rows of a panel that stay in the first cache while other panels stream by.
const CHUNK: usize = 256;

/// `left' * right`, for panels.
pub fn cross(left: &[Rows], right: &Rows) -> Array2<f64> {
    let of_chunk = |(index, right): (usize, &[Lanes])| {
        let mut squares = vec![Square::default(); left.len()];
        for (square, left) in squares.iter_mut().zip(left) {
            add_cross(square, &left.vectors()[index * CHUNK..], right, 1);
        }
        squares
    };
    let chunks: Vec<_> = right.vectors().par_chunks(CHUNK).enumerate().map(of_chunk).collect();
    let mut sums = vec![[[0.0; LANES]; LANES]; left.len()];
    for squares in &chunks {
        let parts: &[f32] = bytemuck::cast_slice(squares);
        let sums = sums.as_flattened_mut().as_flattened_mut();
        sums.iter_mut().zip(parts).for_each(|(sum, &part)| *sum += f64::from(part));
    }
    let rows: Vec<_> =
        sums.iter().zip(left).flat_map(|(sums, left)| &sums[..left.columns()]).collect();
    Array2::from_shape_fn((rows.len(), right.columns()), |(row, column)| rows[row][column])
}

/// `left * right`, as panels.
pub fn product(left: &[Rows], right: ArrayView2<'_, f64>) -> Vec<Rows> {
    let widths = (0..right.ncols()).into_par_iter().step_by(LANES);
    let panel = |first: usize| Rows::zeros(left[0].len(), LANES.min(right.ncols() - first));
    let mut panels: Vec<_> = widths.map(panel).collect();
    add_product(&mut panels, left, right);
    panels
}

/// `targets += left * right`, for panels.
pub fn add_product(targets: &mut [Rows], left: &[Rows], right: ArrayView2<'_, f64>) {
    let mut squares = Vec::with_capacity(targets.len() * left.len());
    for columns in spans(targets) {
        for rows in spans(left) {
            let mut square = Square::default();
            for (target, row) in square.iter_mut().zip(rows) {
                for (target, column) in target.0.iter_mut().zip(columns.clone()) {
                    *target = right[[row, column]] as f32;
                }
            }
            squares.push(square);
        }
    }
    let mut chunks: Vec<Vec<&mut [Lanes]>> = Vec::new();
    chunks.resize_with(left[0].len().div_ceil(CHUNK), Vec::new);
    for target in targets {
        let parts = target.vectors_mut().chunks_mut(CHUNK);
        chunks.iter_mut().zip(parts).for_each(|(chunk, part)| chunk.push(part));
    }
    chunks.into_par_iter().enumerate().for_each(|(index, targets)| {
        for (target, squares) in targets.into_iter().zip(squares.chunks(left.len())) {
            for (left, square) in left.iter().zip(squares) {
                add_times_square(target, &left.vectors()[index * CHUNK..], square);
            }
        }
    });
}

/// The columns that each panel stands for.
fn spans(panels: &[Rows]) -> impl Iterator<Item = Range<usize>> {
    panels.iter().scan(0, |end, panel| {
        *end += panel.columns();
        Some(*end - panel.columns()..*end)
    })
}

/// Puts panels side by side. All but the last must be 16 wide.
pub fn join(panels: &[Rows]) -> Rows {
    let mut joined = Rows::zeros(panels[0].len(), panels.iter().map(Rows::columns).sum());
    joined.par_rows_mut().enumerate().with_min_len(CHUNK).for_each(|(row, target)| {
        target.iter_mut().zip(panels).for_each(|(target, panel)| *target = panel.vectors()[row]);
    });
    joined
}

/// `target = scale * (parts[0] + parts[1] + ...)`, added in that order.
pub fn add_up(target: &mut Rows, scale: f32, parts: &[&Rows]) {
    target.vectors_mut().par_chunks_mut(CHUNK).enumerate().for_each(|(index, target)| {
        target.fill(Lanes::ZERO);
        for part in parts {
            vectorized!(simd => add_scaled(simd, target, scale, &part.vectors()[index * CHUNK..]));
        }
    });
}

/// `square += left' * right`, over every `stride`th vector of both.
fn add_cross(square: &mut Square, left: &[Lanes], right: &[Lanes], stride: usize) {
    // Half a square of sums is what the registers of AVX2 hold.
    const HALF: usize = LANES / 2;
    let rows = left.len().min(right.len()).div_ceil(stride);
    vectorized!(simd => for first in [0, HALF] {
        let mut sums = [f32x16::splat(simd, 0.0); HALF];
        for row in 0..rows {
            let right = right[row * stride].load(simd);
            for (sum, &left) in sums.iter_mut().zip(&left[row * stride].0[first..][..HALF]) {
                *sum += right * left;
            }
        }
        for (target, sum) in square[first..].iter_mut().zip(sums) {
            target.store(target.load(simd) + sum);
        }
    });
}

/// `target += left * square`
fn add_times_square(target: &mut [Lanes], left: &[Lanes], square: &Square) {
    let square = *square;
    vectorized!(simd => for (target, left) in target.iter_mut().zip(left) {
        // Two sums, so that neither waits long for its last addition.
        let (mut even, mut odd) = (target.load(simd), square[1].load(simd) * left.0[1]);
        even += square[0].load(simd) * left.0[0];
        for pair in 1..LANES / 2 {
            even += square[2 * pair].load(simd) * left.0[2 * pair];
            odd += square[2 * pair + 1].load(simd) * left.0[2 * pair + 1];
        }
        target.store(even + odd);
    });
}

/// `W'W`, summed over tiles of the rows of `W`.
pub struct Gram {
    columns: usize,
    /// The lower triangle, by rows.
    squares: Vec<Square>,
}

impl Gram {
    pub fn new(columns: usize) -> Self {
        let side = columns.div_ceil(LANES);
        Self { columns, squares: vec![Square::default(); side * (side + 1) / 2] }
    }

    /// That of a whole matrix.
    pub fn of(rows: &Rows) -> Array2<f32> {
        let of_part = |part: &[Lanes]| {
            let mut gram = Self::new(rows.columns());
            part.chunks(TILE * rows.stride()).for_each(|tile| gram.add(tile));
            gram
        };
        let part = (rows.len() / 16).max(CHUNK) * rows.stride();
        Self::total(&rows.vectors().par_chunks(part).map(of_part).collect::<Vec<_>>())
    }

    pub fn add(&mut self, rows: &[Lanes]) {
        let stride = self.columns.div_ceil(LANES);
        let places = (0..stride).flat_map(|row| (0..=row).map(move |column| (row, column)));
        for (square, (row, column)) in self.squares.iter_mut().zip(places) {
            add_cross(square, &rows[row..], &rows[column..], stride);
        }
    }

    /// The sum of `parts`, added in order.
    pub fn total(parts: &[Self]) -> Array2<f32> {
        Array2::from_shape_fn((parts[0].columns, parts[0].columns), |(i, j)| {
            let (row, column) = (i.max(j), i.min(j));
            let square = (row / LANES) * (row / LANES + 1) / 2 + column / LANES;
            parts.iter().map(|part| part.squares[square][row % LANES].0[column % LANES]).sum()
        })
    }
}
