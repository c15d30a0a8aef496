//! The digamma function ψ, which gives the expected logarithm of a Dirichlet variable.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::math::{exp, ln};
use super::simd::Lanes;

/// The least weight in a mixture. The product of two is still a normal number.
pub const LEAST_WEIGHT: f32 = 1e-15;

/// ψ(x), with `x` raised to at least 1e-12 so that padding gives a finite result.
#[inline(always)]
pub fn digamma<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // ψ(x) = ψ(x + 3) - 1/x - 1/(x + 1) - 1/(x + 2), and exp ψ(z + 1/2) is nearly z.
    let x = x.max(1e-12);
    let steps = x.recip() + (x * 2.0 + 3.0) / ((x + 1.0) * (x + 2.0));
    let z = x + 2.5;
    let inverse = z.recip();
    let square = inverse * inverse;
    let series = (square * (10_313.0 / 2_903_040.0) - 37.0 / 5760.0) * square + 1.0 / 24.0;
    ln(z + series * inverse) - steps
}

/// Replaces each `x` by `exp(x - the largest x)`, or [`LEAST_WEIGHT`] if that is more.
///
/// A mixture's weights matter only up to a factor, and `exp ψ` of a small prior is 0 in `f32`.
#[inline(always)]
pub fn exp_relative<S: Simd>(simd: S, row: &mut [Lanes]) {
    let mut largest = f32x16::splat(simd, f32::MIN);
    for x in row.iter() {
        largest = largest.max(x.load(simd));
    }
    let largest = largest.reduce_max();
    for x in row {
        x.store(exp(x.load(simd) - largest).max(LEAST_WEIGHT));
    }
}

/// ψ(x + n) - ψ(x), which is the sum of 1 / (x + i) for i below n.
pub fn digamma_gain(x: f64, n: u32) -> f64 {
    const SUMMED: u32 = 16;
    let asymptotic = |x: f64| (x - 0.5 + 1.0 / (24.0 * (x - 0.5))).ln();
    let summed: f64 = (0..n.min(SUMMED)).map(|i| (x + f64::from(i)).recip()).sum();
    if n <= SUMMED {
        return summed;
    }
    summed + asymptotic(x + f64::from(n)) - asymptotic(x + f64::from(SUMMED))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;
    use crate::numeric::simd::vectorized;

    /// From SciPy's `digamma`.
    #[test]
    fn digamma_matches_scipy() {
        let cases = [
            (1e-3, -1000.5756),
            (0.5, -1.963_51),
            (1.0, -0.577_216),
            (7.3, 1.917_82),
            (1e6, 13.815_51),
        ];
        for (x, expected) in cases {
            let found =
                same_at_every_level(|| vectorized!(simd => digamma(f32x16::splat(simd, x))[0]));
            assert!((found / expected - 1.0_f32).abs() < 1e-5, "ψ({x}) = {found}");
        }
    }

    #[test]
    fn a_gain_is_its_sum() {
        for n in [0, 1, 16, 17, 5000] {
            let sum: f64 = (0..n).map(|i| 1.0 / (0.01 + f64::from(i))).sum();
            assert!((digamma_gain(0.01, n) - sum).abs() < 1e-6);
        }
    }
}
