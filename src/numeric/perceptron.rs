//! The kernels of a perceptron on sparse input: a layer's sums, softmax and Adam.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::math::{exp, ln};
use super::rows::Rows;
use super::simd::Lanes;
use super::sparse::sum_in_registers;

/// Sets `sums` to the sum of the listed `rows` of `weights`, each times its value.
#[inline(always)]
pub fn sum_rows<S: Simd>(simd: S, weights: &Rows, rows: &[(u32, f32)], sums: &mut [Lanes]) {
    const BLOCK: usize = 4;
    let entries = rows.iter().map(|&(row, value)| (row as usize, value));
    let from = |first: usize| (&weights.vectors()[first..], weights.stride());
    let in_blocks = sums.len() - sums.len() % BLOCK;
    for first in (0..in_blocks).step_by(BLOCK) {
        sum_in_registers::<_, BLOCK>(simd, entries.clone(), from(first), &mut sums[first..]);
    }
    for first in in_blocks..sums.len() {
        sum_in_registers::<_, 1>(simd, entries.clone(), from(first), &mut sums[first..]);
    }
}

/// Turns the first `classes` scores into probabilities, and the padding into zeros.
/// Returns the logarithm of the sum of the scores' exponentials.
#[inline(always)]
pub fn softmax<S: Simd>(simd: S, scores: &mut [Lanes], classes: usize) -> f32 {
    let values: &[f32] = bytemuck::cast_slice(scores);
    let largest = values[..classes].iter().copied().fold(f32::MIN, f32::max);
    for vector in scores.iter_mut() {
        vector.store(flush(exp(vector.load(simd) - largest)));
    }
    let (values, padding) = bytemuck::cast_slice_mut::<_, f32>(scores).split_at_mut(classes);
    padding.fill(0.0);
    let sum: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
    largest + ln(f32x16::splat(simd, sum))[0]
}

/// One step of Adam (Kingma and Ba, 2015).
#[derive(Clone, Copy)]
pub struct AdamStep {
    /// The learning rate, with both bias corrections folded in.
    rate: f32,
}

impl AdamStep {
    const MEAN_DECAY: f32 = 0.9;
    const SQUARE_DECAY: f32 = 0.999;
    const EPSILON: f32 = 1e-8;

    /// The steps in order, at a learning rate of 1.
    pub fn sequence() -> impl Iterator<Item = Self> {
        let (mut mean_bias, mut square_bias) = (1.0, 1.0);
        std::iter::repeat_with(move || {
            mean_bias *= f64::from(Self::MEAN_DECAY);
            square_bias *= f64::from(Self::SQUARE_DECAY);
            Self { rate: ((1.0 - square_bias).sqrt() / (1.0 - mean_bias)) as f32 }
        })
    }

    pub fn scaled(self, learning_rate: f32) -> Self {
        Self { rate: self.rate * learning_rate }
    }

    /// Moves `weights` against `gradient + penalty * weights`, and clears `gradient`.
    /// `moments` holds the running mean and the running square of each vector, side by side.
    #[inline(always)]
    pub fn apply<S: Simd>(
        self,
        simd: S,
        weights: &mut [Lanes],
        gradient: &mut [Lanes],
        penalty: f32,
        moments: &mut [[Lanes; 2]],
    ) {
        for ((weight, gradient), [mean, square]) in weights.iter_mut().zip(gradient).zip(moments) {
            let w = weight.load(simd);
            let g = std::mem::take(gradient).load(simd) + w * penalty;
            let m = flush(mean.load(simd) * Self::MEAN_DECAY + g * (1.0 - Self::MEAN_DECAY));
            let v = square.load(simd) * Self::SQUARE_DECAY + g * g * (1.0 - Self::SQUARE_DECAY);
            mean.store(m);
            square.store(flush(v));
            weight.store(w - m * self.rate / (v.sqrt() + Self::EPSILON));
        }
    }
}

/// Rounds a decaying value to zero before it turns subnormal, which is slow.
#[inline(always)]
fn flush<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    (x + 1e-20) - 1e-20
}
