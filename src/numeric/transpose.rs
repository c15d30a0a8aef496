//! Moving values between 16 vectors and their 16 lanes.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::simd::LANES;

/// Lane `j` of vector `i` becomes lane `i` of vector `j`.
#[inline(always)]
pub fn transpose<S: Simd>(mut vectors: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    for _ in 0..LANES.ilog2() {
        let before = vectors;
        for i in 0..LANES / 2 {
            (vectors[2 * i], vectors[2 * i + 1]) = before[i].interleave(before[i + LANES / 2]);
        }
    }
    vectors
}
