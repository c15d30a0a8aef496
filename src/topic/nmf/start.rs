//! NNDSVDa: a start from the singular vectors (Boutsidis and Gallopoulos, 2008).

use rand::RngExt;

use super::Factors;
use crate::numeric::random::stream;
use crate::numeric::rows::Rows;
use crate::numeric::sparse::Sparse;
use crate::numeric::svd::Svd;
use crate::{Context, Result};

/// Rough singular vectors make as good a start as exact ones.
const TOLERANCE: f64 = 0.1;
/// An entry of a unit vector below this is rounding error.
const NOISE: f32 = 1e-6;

/// Each topic is the larger of the positive and the negative part of a singular pair. Its zeros
/// become the matrix's mean, because multiplicative updates could never leave them. Topics beyond
/// the matrix's rank start at random.
pub fn nndsvda(
    matrix: &Sparse<'_>,
    topics: usize,
    seed: u64,
    context: &Context,
) -> Result<Factors> {
    let svd =
        Svd { rank: topics, centre: false, tolerance: TOLERANCE, seed }.of(matrix, context)?;
    let (left, right) = (matrix.times_rows(&svd.right), svd.right);
    // `left` is U Σ, so the product of two lengths includes the singular value.
    let choose = |(left, right): ([f32; 2], [f32; 2])| {
        let (sign, side) =
            if left[0] * right[0] >= left[1] * right[1] { (1.0, 0) } else { (-1.0, 1) };
        let size = (left[side] * right[side]).sqrt();
        (Part { to_unit: sign / left[side], size }, Part { to_unit: sign / right[side], size })
    };
    let (left_parts, right_parts): (Vec<_>, Vec<_>) =
        signed_lengths(&left).into_iter().zip(signed_lengths(&right)).map(choose).unzip();

    let sum: f64 = matrix.values().iter().copied().map(f64::from).sum();
    let mean = sum / (matrix.height() as f64 * matrix.width() as f64);
    // Large entries would give a filling whose product alone exceeds the matrix.
    let filling = mean.min((mean / topics as f64).sqrt()) as f32;
    let mut random = stream(seed, [1]);
    let mut factor = |vectors: Rows, parts: &[Part]| {
        let mut factor = Rows::zeros(vectors.len(), topics);
        for row in 0..vectors.len() {
            let (known, beyond) = factor.values_mut(row).split_at_mut(parts.len());
            for ((target, value), part) in known.iter_mut().zip(vectors.values(row)).zip(parts) {
                let unit = value * part.to_unit;
                *target = if unit > NOISE { unit * part.size } else { filling };
            }
            beyond.fill_with(|| filling * (0.5 + random.random::<f32>()));
        }
        factor
    };
    Ok(Factors { documents: factor(left, &left_parts), terms: factor(right, &right_parts) })
}

/// The chosen part of a singular vector.
struct Part {
    /// The factor that makes it positive and of length 1.
    to_unit: f32,
    /// Its length in the start.
    size: f32,
}

/// The lengths of each column's positive part and of its negative part.
fn signed_lengths(vectors: &Rows) -> Vec<[f32; 2]> {
    let (mut positive, mut negative) = (vec![0.0; vectors.columns()], vec![0.0; vectors.columns()]);
    for row in 0..vectors.len() {
        for ((positive, negative), &value) in
            positive.iter_mut().zip(&mut negative).zip(vectors.values(row))
        {
            *positive += f64::from(value.max(0.0)).powi(2);
            *negative += f64::from(value.min(0.0)).powi(2);
        }
    }
    positive
        .into_iter()
        .zip(negative)
        .map(|(a, b): (f64, f64)| [a.sqrt() as f32, b.sqrt() as f32])
        .collect()
}
