//! The backward pass, and the update of the weights.
//!
//! A batch touches few of the terms, so only their rows have a gradient and take a step. That keeps
//! the cost of a batch in proportion to its entries, whatever the size of the vocabulary.

use std::ops::Range;

use fearless_simd::Simd;

use super::network::{Network, Pass};
use crate::numeric::perceptron::AdamStep;
use crate::numeric::rows::Rows;
use crate::numeric::simd::{Lanes, add_scaled, dot};

/// Rows whose weights and moments are fetched together.
const FETCHED: usize = 1024;

/// The gradient of the current batch, and Adam's memory of the earlier ones.
pub struct Descent {
    layers: Vec<Layer>,
    steps: u32,
}

struct Layer {
    /// Rows in the order that the batch touched them, which keeps them in cache. Slot 0 is unused.
    gradient: Rows,
    touched: usize,
    input_of_slot: Vec<u32>,
    slot_of_input: Vec<u32>,
    moments: Vec<[Lanes; 2]>,
    last_step: Vec<u32>,
}

impl Layer {
    fn new(weights: &Rows) -> Self {
        Self {
            gradient: Rows::zeros(weights.len() + 1, weights.columns()),
            touched: 0,
            input_of_slot: vec![0; weights.len() + 1],
            slot_of_input: vec![0; weights.len()],
            moments: vec![[Lanes::ZERO; 2]; weights.vectors().len()],
            last_step: vec![0; weights.len()],
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, inputs: &[(u32, f32)], derivatives: &[Lanes]) {
        let mut touched = self.touched as u32;
        for &(input, value) in inputs {
            let slot = &mut self.slot_of_input[input as usize];
            touched += u32::from(*slot == 0);
            *slot = std::hint::select_unpredictable(*slot == 0, touched, *slot);
            let slot = *slot as usize;
            self.input_of_slot[slot] = input;
            add_scaled(simd, self.gradient.row_mut(slot), value, derivatives);
        }
        self.touched = touched as usize;
    }

    /// Brings into the cache what a step needs for `slots`. A large vocabulary does not fit there,
    /// and this loop, unlike the step's, is so short that its misses overlap.
    #[inline(always)]
    fn fetch(&self, weights: &Rows, slots: Range<usize>) {
        let mut bits = 0;
        for &input in &self.input_of_slot[slots] {
            let first = input as usize * weights.stride();
            let [mean, square] = &self.moments[first];
            bits |= [&weights.vectors()[first], mean, square]
                .iter()
                .fold(0, |bits, lanes| bits | lanes.0[0].to_bits());
            bits |= self.last_step[input as usize];
        }
        std::hint::black_box(bits);
    }
}

impl Descent {
    pub fn new(network: &Network) -> Self {
        Self { layers: network.layers.iter().map(Layer::new).collect(), steps: 0 }
    }

    /// Adds one row's gradient. The output of `pass` holds the loss's derivative by each score.
    #[inline(always)]
    pub fn backward<S: Simd>(&mut self, simd: S, network: &Network, pass: &mut Pass) {
        let scale = pass.dropout.as_ref().map_or(1.0, |dropout| dropout.scale);
        for (depth, weights) in network.layers.iter().enumerate().rev() {
            let inputs = &pass.inputs[depth];
            let (earlier, later) = pass.sums.split_at_mut(depth);
            let derivatives = &later[0];
            self.layers[depth].add(simd, inputs, derivatives);
            if let Some(below) = earlier.last_mut() {
                let below: &mut [f32] = bytemuck::cast_slice_mut(below);
                below.fill(0.0);
                for &(unit, _) in &inputs[..inputs.len() - 1] {
                    let unit = unit as usize;
                    below[unit] = scale * dot(simd, weights.row(unit), derivatives);
                }
            }
        }
    }

    /// Steps against the batch's gradient, and clears it. A row of weights is charged `penalty`
    /// for each step since it last moved, so that rare terms pay as much as common ones.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, network: &mut Network, adam: AdamStep, penalty: f32) {
        self.steps = self.steps.wrapping_add(1);
        for (layer, weights) in self.layers.iter_mut().zip(&mut network.layers) {
            let (bias, stride) = (weights.len() - 1, weights.stride());
            let end = std::mem::take(&mut layer.touched) + 1;
            for slot in 1..end {
                if slot % FETCHED == 1 {
                    layer.fetch(weights, slot..end.min(slot + FETCHED));
                }
                let input = layer.input_of_slot[slot] as usize;
                layer.slot_of_input[input] = 0;
                let last = std::mem::replace(&mut layer.last_step[input], self.steps);
                let owed = if input == bias { 0 } else { self.steps.wrapping_sub(last) };
                adam.apply(
                    simd,
                    weights.row_mut(input),
                    layer.gradient.row_mut(slot),
                    penalty * owed as f32,
                    &mut layer.moments[input * stride..][..stride],
                );
            }
        }
    }

    #[cfg(test)]
    pub fn gradient(&self, depth: usize, input: usize) -> &[f32] {
        let layer = &self.layers[depth];
        layer.gradient.values(layer.slot_of_input[input] as usize)
    }
}
