//! Epochs of mini-batches, until the validation loss stops falling.

use fearless_simd::Simd;
use rand::seq::SliceRandom;

use super::balance::Members;
use super::descent::Descent;
use super::fitted::{Epoch, Performance};
use super::network::{Dropout, Network, Pass};
use super::settings::Settings;
use super::{Balance, FittedMlp, Labelled};
use crate::error::ensure;
use crate::metric::count_classes;
use crate::numeric::perceptron::{AdamStep, softmax};
use crate::numeric::random::stream;
use crate::numeric::rank::place_of_largest;
use crate::numeric::simd::vectorized;
use crate::vectorize::Row;
use crate::{Context, Result};

/// A smaller fall of the loss is no improvement.
const TOLERANCE: f64 = 1e-4;

pub fn train(
    settings: &Settings,
    training: Labelled<'_>,
    validation: Labelled<'_>,
    context: &Context,
) -> Result<FittedMlp> {
    validation.0.require_columns(training.0.columns())?;
    let highest = settings.classes.checked_sub(1);
    let classes = count_classes(training.1.iter().chain(validation.1).copied().chain(highest))?;
    let (members, held_out) = (members_of(training, classes)?, members_of(validation, classes)?);
    ensure::enough("classes among the rows with a known term", members.present(), 2)?;

    let mut random = stream(settings.seed, [0]);
    let sizes = [&[training.0.columns()], &settings.hidden[..], &[classes]].concat();
    let mut network = Network::new(&sizes, &mut random)?;
    let mut descent = Descent::new(&network);
    let mut pass = Pass::new(&network, Dropout::new(settings.dropout, stream(settings.seed, [1])));
    let mut rows = members.sample(settings.balance, &mut random);
    let weights = members.weights(settings.balance == Balance::Weights);
    let balanced = settings.balance != Balance::None;
    let validation_rows = held_out.sample(Balance::None, &mut random);
    let validation_weights = members.weights(balanced);

    let batches = rows.len().div_ceil(settings.batch_size);
    let batch_size = rows.len().div_ceil(batches);
    let steps = batches as f64 * settings.epochs as f64;
    let mut schedule = AdamStep::sequence()
        .zip(0_u64..)
        .map(|(adam, step)| adam.scaled(settings.rate() * (1.0 - step as f64 / steps) as f32));
    let penalty = settings.l2 / batches as f32;

    let mut history = Vec::new();
    let mut best: Option<Best> = None;
    for epoch in 0..settings.epochs {
        rows.shuffle(&mut random);
        let mut tally = Tally::default();
        for (batch, adam) in rows.chunks(batch_size).zip(&mut schedule) {
            vectorized!(simd => {
                for &row in batch {
                    let (row, class) = (training.0.row(row), training.1[row]);
                    tally.score(simd, &network, &mut pass, row, class, weights[class]);
                    descent.backward(simd, &network, &mut pass);
                }
                descent.step(simd, &mut network, adam, penalty);
            });
        }
        let validation = (!validation_rows.is_empty())
            .then(|| measure(&network, validation, &validation_rows, &validation_weights));
        let training = tally.performance();
        history.push(Epoch { training, validation });
        context.step("training", epoch + 1, settings.epochs)?;

        let loss = validation.unwrap_or(training).loss;
        require_finite(loss.is_finite() && training.loss.is_finite(), settings)?;
        let Some(patience) = settings.patience else { continue };
        match &best {
            Some(best) if loss > best.loss - TOLERANCE && epoch - best.epoch >= patience => break,
            Some(best) if loss > best.loss - TOLERANCE => {}
            _ => best = Some(Best { epoch, loss, network: network.clone() }),
        }
    }

    let (kept, network) = best.map_or((history.len() - 1, network), |b| (b.epoch, b.network));
    require_finite(network.is_finite(), settings)?;
    let offsets = if balanced { members.log_shares() } else { vec![0.0; classes] };
    Ok(FittedMlp::new(network, offsets, history, kept))
}

struct Best {
    epoch: usize,
    loss: f64,
    network: Network,
}

fn members_of((matrix, classes): Labelled<'_>, count: usize) -> Result<Members> {
    ensure::shape("classes, one per row", matrix.rows(), classes.len())?;
    let rows = classes.iter().copied().enumerate();
    Ok(Members::new(count, rows.filter(|&(row, _)| !matrix.row(row).is_empty())))
}

fn require_finite(finite: bool, settings: &Settings) -> Result<()> {
    let expected = "lower, or the entries smaller: training overflowed";
    ensure::setting(finite, "learning_rate", settings.rate(), expected)
}

fn measure(
    network: &Network,
    (matrix, classes): Labelled<'_>,
    rows: &[usize],
    weights: &[f32],
) -> Performance {
    let (mut pass, mut tally) = (Pass::new(network, None), Tally::default());
    vectorized!(simd => for &row in rows {
        tally.score(simd, network, &mut pass, matrix.row(row), classes[row], weights[classes[row]]);
    });
    tally.performance()
}

/// Weighted sums over the rows scored so far.
#[derive(Default)]
struct Tally {
    weight: f64,
    loss: f64,
    correct: f64,
}

impl Tally {
    /// Adds a row, and leaves its loss's derivative by each score in `pass`.
    #[inline(always)]
    fn score<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        pass: &mut Pass,
        row: Row<'_>,
        class: usize,
        weight: f32,
    ) {
        let classes = network.classes();
        network.forward(simd, row, pass);
        let scores = pass.scores(classes);
        let (score, correct) = (scores[class], place_of_largest(scores.iter().copied()) == class);
        let loss = softmax(simd, pass.output(), classes) - score;
        let derivatives = pass.scores(classes);
        derivatives[class] -= 1.0;
        derivatives.iter_mut().for_each(|derivative| *derivative *= weight);

        let weight = f64::from(weight);
        self.weight += weight;
        self.loss += weight * f64::from(loss);
        self.correct += weight * f64::from(correct);
    }

    fn performance(&self) -> Performance {
        Performance { loss: self.loss / self.weight, accuracy: self.correct / self.weight }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2, Axis};
    use rand::RngExt;

    use super::*;
    use crate::mlp::Mlp;
    use crate::numeric::simd::testing::same_at_every_level;
    use crate::vectorize::TermMatrix;

    const COLUMNS: usize = 7;

    fn examples(classes: usize) -> (TermMatrix, Vec<usize>) {
        let mut random = stream(1, []);
        let mut entry = |_| (random.random_range(0..COLUMNS), random.random_range(-1.0..2.0));
        let rows: Vec<Vec<_>> = (0..20).map(|_| (0..4).map(&mut entry).collect()).collect();
        (TermMatrix::from_rows(COLUMNS, rows).unwrap(), (0..20).map(|row| row % classes).collect())
    }

    /// The loss of one row, densely and in f64. `kept` scales each input of each layer.
    fn loss(layers: &[Array2<f64>], kept: &[Array1<f64>], row: Row<'_>, class: usize) -> f64 {
        let mut signal = Array1::zeros(COLUMNS);
        row.iter().for_each(|(column, value)| signal[column] = f64::from(value));
        for (depth, (layer, kept)) in layers.iter().zip(kept).enumerate() {
            let input = if depth == 0 { signal } else { signal.mapv(|sum: f64| sum.max(0.0)) };
            let (weights, bias) = layer.view().split_at(Axis(0), kept.len());
            signal = (input * kept).dot(&weights) + bias.row(0);
        }
        signal.exp().sum().ln() - signal[class]
    }

    #[test]
    fn gradients_match_finite_differences() {
        let cases: [(&[usize], f32); 4] = [
            (&[COLUMNS, 2], 0.0),
            (&[COLUMNS, 83, 2], 0.0),
            (&[COLUMNS, 9, 17, 18], 0.0),
            (&[COLUMNS, 12, 6, 3], 0.25),
        ];
        for (sizes, dropout) in cases {
            let mut random = stream(2, []);
            let mut network = Network::new(sizes, &mut random).unwrap();
            for layer in &mut network.layers {
                for input in 0..layer.len() {
                    layer.values_mut(input).fill_with(|| random.random_range(-0.5..0.5));
                }
            }
            let (matrix, classes) = examples(network.classes());
            let mut descent = Descent::new(&network);
            let mut pass = Pass::new(&network, Dropout::new(dropout, random));
            let mut masks = Vec::new();
            for (row, &class) in matrix.iter().zip(&classes) {
                vectorized!(simd => {
                    Tally::default().score(simd, &network, &mut pass, row, class, 1.5);
                    descent.backward(simd, &network, &mut pass);
                });
                let mask = |(inputs, &size): (&Vec<(u32, f32)>, &usize)| {
                    let kept = |unit| inputs.iter().any(|input| input.0 as usize == unit);
                    Array1::from_shape_fn(size, |unit| f64::from(dropout == 0.0 || kept(unit)))
                        / f64::from(1.0 - dropout)
                };
                masks.push(pass.inputs.iter().zip(sizes).map(mask).collect::<Vec<_>>());
            }

            let layers: Vec<_> =
                network.layers.iter().map(|layer| layer.to_array().mapv(f64::from)).collect();
            for (depth, layer) in layers.iter().enumerate() {
                for ((input, unit), _) in layer.indexed_iter() {
                    let total = |shift: f64| {
                        let mut moved = layers.clone();
                        moved[depth][[input, unit]] += shift;
                        let loss =
                            |row: usize| loss(&moved, &masks[row], matrix.row(row), classes[row]);
                        1.5 * (0..matrix.rows()).map(loss).sum::<f64>()
                    };
                    let expected = (total(1e-6) - total(-1e-6)) / 2e-6;
                    let found = f64::from(descent.gradient(depth, input)[unit]);
                    assert!((found - expected).abs() < 2e-5, "{sizes:?}: {found} for {expected}");
                }
            }
        }
    }

    #[test]
    fn training_is_the_same_at_every_level() {
        let (matrix, classes) = examples(3);
        let mlp = Mlp::new([70, 5]).dropout(0.2).batch_size(4).l2(0.1).epochs(5);
        same_at_every_level(|| mlp.fit(&matrix, &classes).unwrap());
    }
}
