//! The least Kullback-Leibler divergence, by multiplicative updates (Lee and Seung, 2001).

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use ndarray::Array2;
use rayon::prelude::*;

use super::{Factors, Nmf, Solution};
use crate::numeric::mixture::{Mixture, column_sums};
use crate::numeric::rows::Rows;
use crate::numeric::simd::{Lanes, dot, vectorized};
use crate::numeric::sparse::{Sparse, tiles};
use crate::topic::infer::{Inferrer, Patience};
use crate::vectorize::TermMatrix;
use crate::{Context, Result};

/// Measuring the divergence takes a pass of its own, so it is done once in so many iterations.
const MEASURE_EVERY: usize = 10;
/// No topic explains less than this share of a row, since a weight of 0 could never grow again.
const LEAST_SHARE: f32 = 1e-7;

/// Alternates between `W` and `H`. The topics that it returns each sum to 1.
pub fn solve(
    settings: &Nmf,
    matrix: &Sparse<'_>,
    start: Factors,
    context: &Context,
) -> Result<Solution> {
    let Factors { mut documents, mut terms } = start;
    let transposed = matrix.transpose();
    let constant = constant_part(matrix);
    let (mut error, mut iterations, mut extrapolate) = (f64::INFINITY, 0, settings.extrapolate);
    while iterations < settings.iterations {
        improve(&mut documents, matrix, &terms, extrapolate);
        improve(&mut terms, &transposed, &documents, extrapolate);
        iterations += 1;
        context.step("factorising", iterations, settings.iterations)?;
        if !iterations.is_multiple_of(MEASURE_EVERY) && iterations < settings.iterations {
            continue;
        }
        let now = (2.0 * (constant + varying_part(matrix, &documents, &terms))).max(0.0).sqrt();
        let gain = (error - now) / MEASURE_EVERY as f64;
        error = now;
        if gain < 0.0 && extrapolate {
            extrapolate = false;
        } else if settings.tolerance > 0.0 && gain <= settings.tolerance * error {
            break;
        }
    }
    let totals = column_sums(&terms);
    for term in 0..terms.len() {
        let weights = terms.values_mut(term).iter_mut().zip(totals.values(0));
        weights.for_each(|(weight, total)| *weight /= total.max(f32::MIN_POSITIVE));
    }
    Ok(Solution { terms, error, iterations })
}

/// The `W` of least divergence, for topics that each sum to 1. That is LDA's estimate with no prior.
pub fn project(matrix: &TermMatrix, terms: &Rows) -> Array2<f32> {
    // Not quite 0, because the iteration starts from it.
    let prior = vec![Lanes([1e-12; _]); terms.stride()];
    Inferrer { terms, prior: &prior, variational: false, patience: Patience::THOROUGH }
        .counts(matrix)
        .to_array()
}

/// `W *= (X / W H') H / (the column sums of H)`, for `factor` as `W` and `other` as `H`.
fn improve(factor: &mut Rows, matrix: &Sparse<'_>, other: &Rows, extrapolate: bool) {
    let totals = column_sums(other);
    let scratch = || (Mixture::default(), vec![Lanes::ZERO; other.stride()]);
    let rows = factor.par_rows_mut().enumerate().with_min_len(64);
    rows.for_each_init(scratch, |(mixture, gradient), (row, weights)| {
        vectorized!(simd => {
            mixture.stream_gradient(simd, other, matrix.row(row), weights, gradient);
            multiply(simd, weights, gradient, totals.row(0), extrapolate);
        });
    });
}

/// Updates one row, and clears its `gradient`.
#[inline(always)]
fn multiply<S: Simd>(
    simd: S,
    weights: &mut [Lanes],
    gradient: &mut [Lanes],
    totals: &[Lanes],
    extrapolate: bool,
) {
    let row_sum = dot(simd, weights, gradient);
    for ((weight, gradient), total) in weights.iter_mut().zip(gradient).zip(totals) {
        let total = total.load(simd);
        let inverse = total.simd_gt(0.0).select(total.recip(), f32x16::splat(simd, 0.0));
        let mut ratio = std::mem::take(gradient).load(simd) * inverse;
        if extrapolate {
            // The ratio to the power of 1.75. Near a minimum, any power below 2 converges.
            let root = ratio.sqrt();
            ratio *= (root * root.sqrt()).clamp(0.25, 4.0);
        }
        weight.store((weight.load(simd) * ratio).max(inverse * (row_sum * LEAST_SHARE)));
    }
    // The best scale for the row is that at which its predictions add up as its entries do.
    let scale = row_sum / dot(simd, weights, totals).max(f32::MIN_POSITIVE);
    for weight in weights {
        weight.store(weight.load(simd) * scale);
    }
}

/// The divergence's `Σ X ln X - Σ X`.
fn constant_part(matrix: &Sparse<'_>) -> f64 {
    let sum = |part: &[f32]| part.iter().map(|&x| f64::from(x)).map(|x| x * (x.ln() - 1.0)).sum();
    matrix.values().par_chunks(1 << 16).map(sum).collect::<Vec<f64>>().iter().sum()
}

/// The divergence's `Σ W H' - Σ X ln(W H')`.
fn varying_part(matrix: &Sparse<'_>, documents: &Rows, terms: &Rows) -> f64 {
    let (document_sums, term_sums) = (column_sums(documents), column_sums(terms));
    let sums = document_sums.values(0).iter().zip(term_sums.values(0));
    let predicted: f64 = sums.map(|(&w, &h)| f64::from(w) * f64::from(h)).sum();
    let tiles: Vec<_> = tiles(0..matrix.height()).collect();
    let likelihoods = tiles.into_par_iter().map_init(Mixture::default, |mixture, rows| {
        let mut sum = 0.0;
        vectorized!(simd => for row in rows {
            mixture.gather(terms, matrix.row(row));
            sum += mixture.log_likelihood(simd, documents.row(row));
        });
        sum
    });
    predicted - likelihoods.collect::<Vec<f64>>().iter().sum::<f64>()
}
