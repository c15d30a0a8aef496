//! The layers, and the forward pass.
//!
//! Terms are sparse, and so is what ReLU lets through. So every layer is the same thing: the sum of
//! the weight rows of its inputs that are not zero. The bias is one more input, always 1.

use fearless_simd::Simd;
use ndarray::Array2;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;
use crate::numeric::perceptron::sum_rows;
use crate::numeric::random::Random;
use crate::numeric::rows::Rows;
use crate::numeric::simd::{LANES, Lanes};
use crate::store::{Check, Checked};
use crate::vectorize::Row;

/// 1 GiB of weights. Training takes up to five times that.
const MAX_WEIGHTS: usize = 1 << 28;

/// For each layer, a row of weights per input and then the row of biases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Checked<Stored>", into = "Stored")]
pub struct Network {
    pub layers: Vec<Rows>,
}

#[derive(Serialize, Deserialize)]
struct Stored(Vec<Array2<f32>>);

impl Check for Stored {
    fn check(&self) -> Result<()> {
        let filled = !self.0.is_empty() && self.0.iter().all(|layer| !layer.is_empty());
        let joined = || self.0.windows(2).all(|pair| pair[0].ncols() + 1 == pair[1].nrows());
        ensure::valid(filled && joined(), "a network's layers do not fit together")?;
        let finite = self.0.iter().flatten().all(|weight| weight.is_finite());
        ensure::valid(finite, "a network's weight is not finite")
    }
}

impl From<Checked<Stored>> for Network {
    fn from(Checked(Stored(layers)): Checked<Stored>) -> Self {
        Self { layers: layers.iter().map(|layer| Rows::from_array(layer.view())).collect() }
    }
}

impl From<Network> for Stored {
    fn from(network: Network) -> Self {
        Self(network.layers.iter().map(Rows::to_array).collect())
    }
}

impl Network {
    /// `sizes` runs from the inputs to the classes. Weights are drawn as Glorot and Bengio (2010)
    /// do, but a single layer has no symmetry to break, and starts at zero.
    pub fn new(sizes: &[usize], random: &mut Random) -> Result<Self> {
        let shapes = || sizes.windows(2).map(|pair| (pair[0], pair[1]));
        let padded = |units: usize| units.div_ceil(LANES).saturating_mul(LANES);
        let weights = shapes().map(|(inputs, units)| padded(units).saturating_mul(inputs));
        let weights = weights.fold(0, usize::saturating_add);
        ensure::limit("the number of weights", weights, MAX_WEIGHTS)?;

        let layer = |(inputs, units)| {
            let mut layer = Rows::zeros(inputs + 1, units);
            let bound = (6.0 / (inputs + units) as f32).sqrt();
            for input in (0..inputs).filter(|_| sizes.len() > 2) {
                layer.values_mut(input).fill_with(|| bound * (2.0 * random.random::<f32>() - 1.0));
            }
            layer
        };
        Ok(Self { layers: shapes().map(layer).collect() })
    }

    pub fn inputs(&self) -> usize {
        self.layers[0].len() - 1
    }

    #[inline(always)]
    pub fn classes(&self) -> usize {
        self.layers[self.layers.len() - 1].columns()
    }

    pub fn is_finite(&self) -> bool {
        let vectors = self.layers.iter().flat_map(Rows::vectors);
        vectors.flat_map(|vector| &vector.0).all(|weight| weight.is_finite())
    }

    /// Runs `row` through the layers, and leaves its scores in `pass`.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, row: Row<'_>, pass: &mut Pass) {
        for (depth, layer) in self.layers.iter().enumerate() {
            let bias = layer.len() - 1;
            let inputs = &mut pass.inputs[depth];
            inputs.clear();
            if depth == 0 {
                inputs.extend(row.columns.iter().copied().zip(row.values.iter().copied()));
            } else {
                let sums: &[f32] = bytemuck::cast_slice(&pass.sums[depth - 1]);
                inputs.extend((0..bias as u32).zip(sums.iter().copied()));
                keep_where(inputs, |sum| sum > 0.0);
            }
            if let Some(dropout) = &mut pass.dropout {
                dropout.apply(inputs);
            }
            inputs.push((bias as u32, 1.0));
            sum_rows(simd, layer, inputs, &mut pass.sums[depth]);
        }
    }
}

/// What one row leaves in each layer.
pub struct Pass {
    /// The inputs that are not zero, and last the bias.
    pub inputs: Vec<Vec<(u32, f32)>>,
    /// Each unit's sum. The backward pass replaces it by the loss's derivative.
    pub sums: Vec<Vec<Lanes>>,
    pub dropout: Option<Dropout>,
}

impl Pass {
    pub fn new(network: &Network, dropout: Option<Dropout>) -> Self {
        Self {
            inputs: vec![Vec::new(); network.layers.len()],
            sums: network.layers.iter().map(|layer| vec![Lanes::ZERO; layer.stride()]).collect(),
            dropout,
        }
    }

    /// The sums of the last layer.
    #[inline(always)]
    pub fn output(&mut self) -> &mut [Lanes] {
        self.sums.last_mut().map_or(&mut [], Vec::as_mut_slice)
    }

    /// The same without their padding.
    #[inline(always)]
    pub fn scores(&mut self, classes: usize) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(self.output())[..classes]
    }
}

/// Drops inputs at random, and scales the rest up so that the expected sums stay.
pub struct Dropout {
    threshold: u32,
    pub scale: f32,
    random: Random,
}

impl Dropout {
    pub fn new(share: f32, random: Random) -> Option<Self> {
        let threshold = (share * u32::MAX as f32) as u32;
        (share > 0.0).then(|| Self { threshold, scale: (1.0 - share).recip(), random })
    }

    fn apply(&mut self, inputs: &mut Vec<(u32, f32)>) {
        keep_where(inputs, |_| self.random.next_u32() >= self.threshold);
        inputs.iter_mut().for_each(|(_, value)| *value *= self.scale);
    }
}

/// `Vec::retain` without its branch, which no processor could predict here.
#[inline(always)]
fn keep_where(inputs: &mut Vec<(u32, f32)>, mut keep: impl FnMut(f32) -> bool) {
    let mut kept = 0;
    for at in 0..inputs.len() {
        let input = inputs[at];
        inputs[kept] = input;
        kept += usize::from(keep(input.1));
    }
    inputs.truncate(kept);
}
