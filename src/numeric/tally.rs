//! Whole-number counts laid out for the kernels.

use bytemuck::{Pod, Zeroable};
use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::simd::LANES;

/// Sixteen counts, on a cache line of their own.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tally(pub [i32; LANES]);

impl Tally {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i32x16<S> {
        i32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: i32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

#[inline(always)]
pub fn cells(tallies: &[Tally]) -> &[i32] {
    bytemuck::cast_slice(tallies)
}

#[inline(always)]
pub fn cells_mut(tallies: &mut [Tally]) -> &mut [i32] {
    bytemuck::cast_slice_mut(tallies)
}

/// `target += sign * source`. A sum may wrap on its way to a result that is in range.
#[inline(always)]
pub fn add(target: &mut [Tally], sign: i32, source: &[Tally]) {
    for (target, source) in target.iter_mut().zip(source) {
        for (target, source) in target.0.iter_mut().zip(source.0) {
            *target = target.wrapping_add(sign.wrapping_mul(source));
        }
    }
}
