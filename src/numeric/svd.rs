//! The truncated singular value decomposition of a sparse matrix.

use ndarray::{Array2, ArrayView1};
use rayon::prelude::*;

use super::dense::add_up;
use super::lanczos::{Lanczos, NEGLIGIBLE};
use super::rows::Rows;
use super::simd::{LANES, Lanes, add_scaled, vectorized};
use super::sparse::{Sparse, TILE, tiles};
use crate::error::ensure;
use crate::{Context, Error, Result};

/// Far more than any matrix of text needs, beyond one pass per singular value.
const SPARE_PASSES: usize = 2000;

/// The largest factor, 16 GiB.
const MOST_CELLS: usize = u32::MAX as usize;

/// What to compute.
pub struct Svd {
    /// The most singular values wanted, at least 1.
    pub rank: usize,
    /// Whether the mean row is taken from every row first. Empty rows take no part in that.
    pub centre: bool,
    /// That of [`Lanczos`], on `A'A`.
    pub tolerance: f64,
    pub seed: u64,
}

/// `Σ` and `V` of `A ≈ U Σ V'`. [`project`] gives `U Σ`.
pub struct Decomposition {
    /// Largest first, and none of them 0: fewer than were wanted if the matrix has a lower rank.
    pub values: Vec<f32>,
    /// A column per singular value, whose largest entry in size is positive.
    pub right: Rows,
    /// The mean row times `V`, or zeros without centring.
    pub origin: Vec<f32>,
}

impl Svd {
    pub fn of(&self, matrix: &Sparse<'_>, context: &Context) -> Result<Decomposition> {
        let longer = matrix.height().max(matrix.width());
        let rank = self.rank.min(matrix.height()).min(matrix.width());
        let cells = longer.saturating_mul(rank.next_multiple_of(LANES));
        ensure::limit("the number of topics times that of documents or terms", cells, MOST_CELLS)?;
        // Its many short parallel steps start sooner from inside the pool.
        rayon::scope(|_| self.decompose(matrix, context))
    }

    fn decompose(&self, matrix: &Sparse<'_>, context: &Context) -> Result<Decomposition> {
        let squared_norm = matrix.squared_norm();
        let norm = squared_norm.sqrt();
        let within = (1e-15..=1e15).contains(&norm);
        ensure::setting(
            within,
            "the matrix's norm",
            format_args!("{norm:e}"),
            "from 1e-15 to 1e15",
        )?;

        // Lanczos runs on the shorter side, where its vectors are cheaper.
        let transposed = (matrix.height() < matrix.width()).then(|| matrix.transpose());
        let centring = self.centre.then(|| Outer::centring(matrix));
        let flipped = centring
            .as_ref()
            .map(|Outer { left, right }| Outer { left: right.clone(), right: left.clone() });
        let (tall, less) = match &transposed {
            Some(transposed) => (transposed, flipped.as_ref()),
            None => (matrix, centring.as_ref()),
        };
        let count = self.rank.min(tall.width());
        let lanczos = Lanczos {
            count,
            tolerance: self.tolerance,
            most_passes: count + SPARE_PASSES,
            seed: self.seed,
        };
        let mut gram = gram_operator(tall, less, squared_norm.recip() as f32);
        let pairs = lanczos.solve(tall.width(), &mut gram, context)?;
        if !pairs.converged {
            return Err(Error::NoConvergence { method: "the singular value decomposition" });
        }

        let nonzero = pairs.values.iter().take_while(|&&value| value > NEGLIGIBLE);
        let values: Vec<_> = nonzero.map(|value| (value.sqrt() * norm) as f32).collect();
        let unscaled = match transposed {
            Some(_) => Outer::times(tall, less, &pairs.vectors),
            None => pairs.vectors,
        };
        let right = unit_columns(&unscaled, values.len());
        let origin = centring.as_ref().map_or(vec![0.0; values.len()], |mean| {
            weighted_sum(&mean.right, &right).values(0).to_vec()
        });
        Ok(Decomposition { values, right, origin })
    }
}

/// The coordinates `row * right - origin` of each row. An empty row has zeros.
pub fn project(matrix: &Sparse<'_>, right: &Rows, origin: &[f32]) -> Array2<f32> {
    let mut coordinates = matrix.times(right);
    if origin.iter().any(|&offset| offset != 0.0) {
        for row in (0..matrix.height()).filter(|&row| matrix.row(row).len() > 0) {
            coordinates.row_mut(row).scaled_add(-1.0, &ArrayView1::from(origin));
        }
    }
    coordinates
}

/// `left * right'`, which is taken from a sparse matrix without filling it in.
struct Outer {
    left: Vec<f32>,
    right: Vec<f32>,
}

impl Outer {
    /// The mean row, in each row that is not empty.
    fn centring(matrix: &Sparse<'_>) -> Self {
        let rows = 0..matrix.height();
        let left: Vec<_> = rows.clone().map(|row| f32::from(matrix.row(row).len() > 0)).collect();
        let count: f64 = left.iter().copied().map(f64::from).sum();
        let mut sums = vec![0.0; matrix.width()];
        rows.flat_map(|row| matrix.row(row))
            .for_each(|(column, value)| sums[column] += f64::from(value));
        Self { left, right: sums.iter().map(|sum| (sum / count) as f32).collect() }
    }

    /// `(matrix - less) * dense`
    fn times(matrix: &Sparse<'_>, less: Option<&Self>, dense: &Rows) -> Rows {
        let mut product = matrix.times_rows(dense);
        if let Some(Self { left, right }) = less {
            subtract_outer(product.vectors_mut(), left, &weighted_sum(right, dense));
        }
        product
    }
}

/// `scale * B'B` for `B = matrix - less`, with both products in one pass over the matrix.
fn gram_operator(
    matrix: &Sparse<'_>,
    less: Option<&Outer>,
    scale: f32,
) -> impl FnMut(&Rows) -> Rows {
    let with_sums = |rows| (rows, Rows::zeros(matrix.width(), LANES));
    let mut shards: Vec<_> = matrix.shards().into_iter().map(with_sums).collect();
    move |block| {
        let less = less.map(|outer| (outer, weighted_sum(&outer.right, block)));
        shards.par_iter_mut().for_each(|(rows, sums)| {
            sums.vectors_mut().fill(Lanes::ZERO);
            let (mut image, mut total) = ([Lanes::ZERO; TILE], Rows::zeros(1, LANES));
            for tile in tiles(rows.clone()) {
                matrix.gather(tile.clone(), block, &mut image);
                if let Some((outer, shift)) = &less {
                    subtract_outer(&mut image, &outer.left[tile.clone()], shift);
                    add_weighted(&mut total, &outer.left[tile.clone()], &image);
                }
                matrix.scatter(tile, &image, sums);
            }
            if let Some((outer, _)) = &less {
                subtract_outer(sums.vectors_mut(), &outer.right, &total);
            }
        });
        let mut image = Rows::zeros(matrix.width(), block.columns());
        add_up(&mut image, scale, &shards.iter().map(|(_, sums)| sums).collect::<Vec<_>>());
        image
    }
}

/// `weights' * dense`, as one row.
fn weighted_sum(weights: &[f32], dense: &Rows) -> Rows {
    let mut sum = Rows::zeros(1, dense.columns());
    add_weighted(&mut sum, weights, dense.vectors());
    sum
}

/// `sum += weights' * rows`
fn add_weighted(sum: &mut Rows, weights: &[f32], rows: &[Lanes]) {
    vectorized!(simd => for (&weight, row) in weights.iter().zip(rows.chunks_exact(sum.stride())) {
        add_scaled(simd, sum.vectors_mut(), weight, row);
    });
}

/// `rows -= weights * shift`
fn subtract_outer(rows: &mut [Lanes], weights: &[f32], shift: &Rows) {
    vectorized!(simd => for (&weight, row) in weights.iter().zip(rows.chunks_exact_mut(shift.stride())) {
        add_scaled(simd, row, -weight, shift.vectors());
    });
}

/// The first `count` columns, each scaled to a length of 1 and a positive largest entry.
fn unit_columns(vectors: &Rows, count: usize) -> Rows {
    let (mut squares, mut extremes) = (vec![0.0; count], vec![0.0_f32; count]);
    for row in 0..vectors.len() {
        for ((square, extreme), &value) in
            squares.iter_mut().zip(&mut extremes).zip(vectors.values(row))
        {
            *square += f64::from(value).powi(2);
            *extreme = if value.abs() > extreme.abs() { value } else { *extreme };
        }
    }
    let scale = |(square, extreme): (&f64, f32)| (square.sqrt().recip() as f32).copysign(extreme);
    let scales: Vec<_> = squares.iter().zip(extremes).map(scale).collect();
    let mut unit = Rows::zeros(vectors.len(), count);
    for row in 0..vectors.len() {
        for ((target, value), scale) in
            unit.values_mut(row).iter_mut().zip(vectors.values(row)).zip(&scales)
        {
            *target = value * scale;
        }
    }
    unit
}
