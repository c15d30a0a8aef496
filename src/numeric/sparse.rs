//! Products of a sparse matrix and a dense one.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use ndarray::Array2;
use rayon::prelude::*;

use super::parallel::balanced_ranges;
use super::rows::Rows;
use super::simd::{Lanes, vectorized};

/// Rows that are worked on together: their entries stay in the first cache between two products.
pub const TILE: usize = 64;

/// The vectors of a dense row that are held in registers at once.
const GROUP: usize = 8;

const MOST_SHARDS: usize = 32;

/// A matrix `A` in compressed rows.
#[derive(Clone, Debug)]
pub struct Sparse<'a> {
    width: usize,
    offsets: Cow<'a, [usize]>,
    columns: Cow<'a, [u32]>,
    values: Cow<'a, [f32]>,
}

/// Calls `$kernel::<_, N>` on each group of `N` vectors in a row of `$stride`.
macro_rules! by_groups {
    ($stride:expr, $matrix:ident.$kernel:ident($($argument:expr),*)) => {
        for first in (0..$stride).step_by(GROUP) {
            let place = (first, $stride);
            vectorized!(simd => match $stride - first {
                // A constant stride saves a tenth of the time of a Lanczos pass.
                1 if first == 0 => $matrix.$kernel::<_, 1>(simd, (0, 1), $($argument),*),
                1 => $matrix.$kernel::<_, 1>(simd, place, $($argument),*),
                2 => $matrix.$kernel::<_, 2>(simd, place, $($argument),*),
                3 => $matrix.$kernel::<_, 3>(simd, place, $($argument),*),
                4 => $matrix.$kernel::<_, 4>(simd, place, $($argument),*),
                5 => $matrix.$kernel::<_, 5>(simd, place, $($argument),*),
                6 => $matrix.$kernel::<_, 6>(simd, place, $($argument),*),
                7 => $matrix.$kernel::<_, 7>(simd, place, $($argument),*),
                _ => $matrix.$kernel::<_, GROUP>(simd, place, $($argument),*),
            })
        }
    };
}

impl<'a> Sparse<'a> {
    pub fn new(width: usize, offsets: &'a [usize], columns: &'a [u32], values: &'a [f32]) -> Self {
        Self { width, offsets: offsets.into(), columns: columns.into(), values: values.into() }
    }

    pub fn height(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, f32)> {
        let span = self.offsets[row]..self.offsets[row + 1];
        let entries = self.columns[span.clone()].iter().zip(&self.values[span]);
        entries.map(|(&column, &value)| (column as usize, value))
    }

    /// The sum of the squares of the entries.
    pub fn squared_norm(&self) -> f64 {
        let squares = |part: &[f32]| part.iter().map(|&value| f64::from(value).powi(2)).sum();
        self.values.par_chunks(1 << 16).map(squares).collect::<Vec<f64>>().iter().sum()
    }

    /// The sum of `rows`, each given with its weight.
    pub fn sum_of_rows(&self, rows: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut sums = vec![0.0; self.width];
        for (row, weight) in rows {
            self.row(row).for_each(|(column, value)| sums[column] += weight * value);
        }
        sums
    }

    pub fn transpose(&self) -> Sparse<'static> {
        let mut offsets = vec![0; self.width + 1];
        self.columns.iter().for_each(|&column| offsets[column as usize + 1] += 1);
        (0..self.width).for_each(|column| offsets[column + 1] += offsets[column]);
        let mut next = offsets.clone();
        let (mut columns, mut values) = (vec![0; self.values.len()], vec![0.0; self.values.len()]);
        for row in 0..self.height() {
            for (column, value) in self.row(row) {
                (columns[next[column]], values[next[column]]) = (row as u32, value);
                next[column] += 1;
            }
        }
        let width = self.height();
        Sparse { width, offsets: offsets.into(), columns: columns.into(), values: values.into() }
    }

    /// Ranges of rows that each [`scatter`](Self::scatter) into sums of their own.
    ///
    /// Each costs a pass over its sums, so there are only as many as the entries pay for.
    pub fn shards(&self) -> Vec<Range<usize>> {
        let entries = self.values.len();
        let fewest = if entries < 16 << 10 { 1 } else { 2 };
        let worthwhile = (entries / (32 * self.width).max(64 << 10)).clamp(fewest, MOST_SHARDS);
        balanced_ranges(self.height(), 1 << worthwhile.ilog2(), |row| self.row(row).len())
    }

    /// `A * dense`
    pub fn times(&self, dense: &Rows) -> Array2<f32> {
        self.by_tiles(dense.columns(), || (), |(), rows, tile| self.gather(rows, dense, tile))
    }

    /// `A * dense`, laid out for further kernels.
    pub fn times_rows(&self, dense: &Rows) -> Rows {
        let mut product = Rows::zeros(self.height(), dense.columns());
        let tiles = product.vectors_mut().par_chunks_mut(TILE * dense.stride()).enumerate();
        tiles.for_each(|(index, tile)| self.gather(self.tile(index), dense, tile));
        product
    }

    /// An array with a row per row of `A`. `fill` writes a tile of them at a time, padded as
    /// [`Rows`] are, and may keep what it needs in a `room`.
    pub fn by_tiles<Room>(
        &self,
        columns: usize,
        room: impl Fn() -> Room + Sync,
        fill: impl Fn(&mut Room, Range<usize>, &mut [Lanes]) + Sync,
    ) -> Array2<f32> {
        let mut values = vec![0.0; self.height() * columns];
        values.par_chunks_mut(TILE * columns).enumerate().for_each_init(
            || (room(), Rows::zeros(TILE, columns)),
            |(room, tile), (index, values)| {
                let vectors = self.tile(index).len() * tile.stride();
                fill(room, self.tile(index), &mut tile.vectors_mut()[..vectors]);
                for (row, target) in values.chunks_exact_mut(columns).enumerate() {
                    target.copy_from_slice(tile.values(row));
                }
            },
        );
        Array2::from_shape_vec((self.height(), columns), values).expect("one value per cell")
    }

    fn tile(&self, index: usize) -> Range<usize> {
        index * TILE..self.height().min((index + 1) * TILE)
    }

    /// `target = A[rows] * dense`, in rows as long as those of `dense`.
    pub fn gather(&self, rows: Range<usize>, dense: &Rows, target: &mut [Lanes]) {
        by_groups!(dense.stride(), self.gather_group(rows.clone(), dense, target));
    }

    /// `sums += A[rows]' * source`, from rows as long as those of `sums`.
    pub fn scatter(&self, rows: Range<usize>, source: &[Lanes], sums: &mut Rows) {
        by_groups!(sums.stride(), self.scatter_group(rows.clone(), source, sums));
    }

    #[inline(always)]
    fn gather_group<S: Simd, const N: usize>(
        &self,
        simd: S,
        (first, stride): (usize, usize),
        rows: Range<usize>,
        dense: &Rows,
        target: &mut [Lanes],
    ) {
        let dense = &dense.vectors()[first..];
        for (row, target) in rows.zip(target.chunks_exact_mut(stride)) {
            sum_in_registers::<_, N>(simd, self.row(row), (dense, stride), &mut target[first..]);
        }
    }

    #[inline(always)]
    fn scatter_group<S: Simd, const N: usize>(
        &self,
        simd: S,
        (first, stride): (usize, usize),
        rows: Range<usize>,
        source: &[Lanes],
        sums: &mut Rows,
    ) {
        let sums = &mut sums.vectors_mut()[first..];
        for (row, source) in rows.zip(source.chunks_exact(stride)) {
            let source: [Lanes; N] = source[first..][..N].try_into().expect("N vectors");
            for (column, value) in self.row(row) {
                for (sum, vector) in sums[column * stride..][..N].iter_mut().zip(&source) {
                    sum.store(sum.load(simd) + vector.load(simd) * value);
                }
            }
        }
    }
}

/// Sets the first `N` vectors of `target` to a sum over `entries`: each one's value times the first
/// `N` vectors of its row of `dense`, whose rows are `stride` apart.
#[inline(always)]
pub fn sum_in_registers<S: Simd, const N: usize>(
    simd: S,
    entries: impl Iterator<Item = (usize, f32)>,
    (dense, stride): (&[Lanes], usize),
    target: &mut [Lanes],
) {
    let mut sums = [f32x16::splat(simd, 0.0); N];
    for (row, value) in entries {
        for (sum, vector) in sums.iter_mut().zip(&dense[row * stride..][..N]) {
            *sum += vector.load(simd) * value;
        }
    }
    for (target, sum) in target[..N].iter_mut().zip(sums) {
        target.store(sum);
    }
}

/// Cuts `rows` into tiles.
pub fn tiles(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(TILE).map(move |first| first..rows.end.min(first + TILE))
}
