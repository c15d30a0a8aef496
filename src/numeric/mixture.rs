//! The step that variational LDA, folding in and Kullback-Leibler NMF share.
//!
//! A sparse row `x` is modelled as a mixture: entry `j` as the product of some weights and row `j`
//! of a table. Each solver multiplies the weights by the gradient of `Σ x[j] ln(weights · table[j])`.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::math::ln;
use super::rows::Rows;
use super::simd::{LANES, Lanes};

/// Keeps `x / prediction` finite.
const LEAST_PREDICTION: f32 = 1e-20;

/// A sparse row with the table's rows for its entries, gathered so that iterations run in cache.
#[derive(Default)]
pub struct Mixture {
    /// The entries in blocks of 16, the last padded with zeros.
    values: Vec<Lanes>,
    /// For each block and each vector of a table row, that vector of the block's 16 rows.
    tiles: Vec<[Lanes; LANES]>,
}

impl Mixture {
    #[inline(always)]
    pub fn gather(&mut self, table: &Rows, entries: impl ExactSizeIterator<Item = (usize, f32)>) {
        let (blocks, stride) = (entries.len().div_ceil(LANES), table.stride());
        self.values.clear();
        self.values.resize(blocks, Lanes::ZERO);
        // Rows left over from an earlier call meet an entry of 0, so they need no clearing.
        if self.tiles.len() < blocks * stride {
            self.tiles.resize(blocks * stride, [Lanes::ZERO; LANES]);
        }
        let (values, tiles) = (&mut self.values[..], &mut self.tiles[..]);
        for (i, (column, value)) in entries.enumerate() {
            let (block, entry) = (i / LANES, i % LANES);
            values[block].0[entry] = value;
            for (tile, vector) in
                tiles[block * stride..][..stride].iter_mut().zip(table.row(column))
            {
                tile[entry] = *vector;
            }
        }
    }

    /// [`gather`](Self::gather) and [`add_gradient`](Self::add_gradient) for a row that is used
    /// once. It goes piece by piece, so that a row of any length stays in cache.
    #[inline(always)]
    pub fn stream_gradient<S: Simd>(
        &mut self,
        simd: S,
        table: &Rows,
        mut entries: impl ExactSizeIterator<Item = (usize, f32)>,
        weights: &[Lanes],
        gradient: &mut [Lanes],
    ) {
        while entries.len() > 0 {
            self.gather(table, entries.by_ref().take(4 * LANES));
            self.add_gradient(simd, weights, gradient);
        }
    }

    /// `gradient += Σ x[j] / (weights · table[j]) * table[j]`
    #[inline(always)]
    pub fn add_gradient<S: Simd>(&self, simd: S, weights: &[Lanes], gradient: &mut [Lanes]) {
        for (values, tiles) in self.values.iter().zip(self.tiles.chunks_exact(weights.len())) {
            let mut ratios = Lanes::ZERO;
            ratios.store(values.load(simd) / predict(simd, weights, tiles));
            for (gradient, tile) in gradient.iter_mut().zip(tiles) {
                // Four sums, so that no addition waits for the last.
                let mut sums = [f32x16::splat(simd, 0.0); 4];
                for entry in 0..LANES {
                    sums[entry % 4] += tile[entry].load(simd) * ratios.0[entry];
                }
                gradient.store(gradient.load(simd) + ((sums[0] + sums[1]) + (sums[2] + sums[3])));
            }
        }
    }

    /// `Σ x[j] ln(weights · table[j])`
    #[inline(always)]
    pub fn log_likelihood<S: Simd>(&self, simd: S, weights: &[Lanes]) -> f64 {
        let mut sum = 0.0;
        for (values, tiles) in self.values.iter().zip(self.tiles.chunks_exact(weights.len())) {
            sum += f64::from((values.load(simd) * ln(predict(simd, weights, tiles))).reduce_sum());
        }
        sum
    }
}

/// The products of `weights` and 16 rows, one to a lane.
#[inline(always)]
fn predict<S: Simd>(simd: S, weights: &[Lanes], tiles: &[[Lanes; LANES]]) -> f32x16<S> {
    let mut sums = [f32x16::splat(simd, 0.0); LANES];
    for (weights, tile) in weights.iter().zip(tiles) {
        for (sum, vector) in sums.iter_mut().zip(tile) {
            *sum += weights.load(simd) * vector.load(simd);
        }
    }
    // Each fold halves the lanes that a row's sum is spread over.
    let sums: [_; 8] = fold(&sums);
    let sums: [_; 4] = fold(&sums);
    let sums: [_; 2] = fold(&sums);
    let [sums] = fold(&sums);
    sums.max(LEAST_PREDICTION)
}

#[inline(always)]
fn fold<S: Simd, const HALF: usize>(vectors: &[f32x16<S>]) -> [f32x16<S>; HALF] {
    let mut folded = [vectors[0]; HALF];
    for (i, folded) in folded.iter_mut().enumerate() {
        let (even, odd) = vectors[2 * i].deinterleave(vectors[2 * i + 1]);
        *folded = even + odd;
    }
    folded
}

/// The sum of each column, as a matrix of one row.
pub fn column_sums(rows: &Rows) -> Rows {
    const SHARD: usize = 512;
    let stride = rows.stride();
    let sum = |vectors: &[Lanes]| {
        let mut sums = Rows::zeros(1, rows.columns());
        let target: &mut [f32] = bytemuck::cast_slice_mut(sums.vectors_mut());
        for row in vectors.chunks_exact(stride) {
            let row: &[f32] = bytemuck::cast_slice(row);
            target.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        sums
    };
    let shards = rows.vectors().par_chunks(SHARD * stride).with_min_len(8);
    let shards: Vec<Lanes> = shards.flat_map_iter(|shard| sum(shard).vectors().to_vec()).collect();
    sum(&shards)
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2};

    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;
    use crate::numeric::simd::vectorized;

    #[test]
    fn the_gradient_and_likelihood_match_plain_sums_at_every_level() {
        for (topics, entries) in [(1, 1), (20, 16), (50, 150)] {
            let table =
                Array2::from_shape_fn((300, topics), |(i, k)| ((i * 7 + k * k) % 11 + 1) as f32);
            let row = (0..entries).map(|i| (2 * i + 1, (i % 3 + 1) as f32));
            let rows = Rows::from_array(table.view());
            let (gradient, likelihood) = same_at_every_level(|| {
                let (mut mixture, mut gradient) = (Mixture::default(), Rows::zeros(1, topics));
                let likelihood = vectorized!(simd => {
                    mixture.stream_gradient(simd, &rows, row.clone(), rows.row(0), gradient.row_mut(0));
                    mixture.gather(&rows, row.clone());
                    mixture.log_likelihood(simd, rows.row(0))
                });
                (gradient.to_array(), likelihood)
            });

            let (mut plain_gradient, mut plain_likelihood) = (Array1::zeros(topics), 0.0);
            for (column, value) in row {
                let prediction = table.row(0).dot(&table.row(column));
                plain_gradient.scaled_add(value / prediction, &table.row(column));
                plain_likelihood += f64::from(value * prediction.ln());
            }
            assert!((gradient / plain_gradient).iter().all(|ratio| (ratio - 1.0).abs() < 1e-5));
            assert!((likelihood - plain_likelihood).abs() <= 1e-5 * plain_likelihood);
        }
    }
}
