//! Elementary functions on vectors. They give the same bits on every platform, which libm's do not.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

// ln 2 in two parts, the first short enough that multiplying it by an exponent is exact.
const LN_2_HIGH: f32 = 355.0 / 512.0;
const LN_2_LOW: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;
const MANTISSA_BITS: u32 = 23;

/// `e^x`, with `x` clamped to [-87, 88] so that the result is a normal number.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << MANTISSA_BITS) as f32;
    let x = x.max(-87.0).min(88.0);
    let shifted = x * LOG2_E + ROUNDER;
    let n = shifted - ROUNDER;
    let r = x - n * LN_2_HIGH - n * LN_2_LOW;
    let mut series = r * (1.0 / 720.0) + 1.0 / 120.0;
    for coefficient in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * r + coefficient;
    }
    let two_to_n = (shifted.bitcast::<i32x16<S>>() + 127) << MANTISSA_BITS;
    series * two_to_n.bitcast::<f32x16<S>>()
}

/// The natural logarithm of positive, normal numbers.
#[inline(always)]
pub fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // x = 2^n * m with m in [1/sqrt 2, sqrt 2), and ln m = 2 atanh((m - 1) / (m + 1)).
    let bits = x.bitcast::<i32x16<S>>();
    let n = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let m = (bits - (n << MANTISSA_BITS)).bitcast::<f32x16<S>>();
    let z = (m - 1.0) / (m + 1.0);
    let square = z * z;
    let series = ((square * (2.0 / 7.0) + 2.0 / 5.0) * square + 2.0 / 3.0) * square + 2.0;
    let n: f32x16<S> = n.to_float();
    z * series + n * LN_2_LOW + n * LN_2_HIGH
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;
    use crate::numeric::simd::vectorized;

    #[test]
    fn exp_and_ln_match_the_standard_library() {
        let inputs: Vec<f32> = (-800..=800).map(|step| step as f32 * 0.1013).collect();
        let results = same_at_every_level(|| {
            let both = |x: f32| vectorized!(simd => (exp(f32x16::splat(simd, x))[0], ln(f32x16::splat(simd, x.exp()))[0]));
            inputs.iter().copied().map(both).collect::<Vec<_>>()
        });
        for (x, (exponential, logarithm)) in inputs.into_iter().zip(results) {
            assert!((exponential / x.exp() - 1.0).abs() < 5e-7, "exp {x}");
            assert!((logarithm - x).abs() <= 3e-7 * x.abs().max(1.0), "ln e^{x}");
        }
    }
}
