//! A trained network.

use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::network::{Network, Pass};
use crate::Result;
use crate::error::ensure;
use crate::numeric::perceptron::softmax;
use crate::numeric::rank::place_of_largest;
use crate::numeric::simd::vectorized;
use crate::store::{Check, Checked, Saved};
use crate::vectorize::TermMatrix;

const ROWS_PER_TASK: usize = 256;

/// How well a network fits some rows. With balancing, each class has the same say in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Performance {
    /// The mean cross-entropy, without the penalty.
    pub loss: f64,
    /// The share of rows whose class scores highest.
    pub accuracy: f64,
}

/// One pass over the training rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// On each training row just before its step, with dropout.
    pub training: Performance,
    /// On the validation rows after the epoch, if there are any.
    pub validation: Option<Performance>,
}

/// What an [`Mlp`](super::Mlp) learnt. A row's results never depend on the other rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedMlp(Checked<Fitted>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fitted {
    network: Network,
    /// Added to the scores, they undo the balancing.
    offsets: Vec<f32>,
    history: Vec<Epoch>,
    kept_epoch: usize,
}

impl Check for Fitted {
    fn check(&self) -> Result<()> {
        ensure::shape("offsets, one per class", self.network.classes(), self.offsets.len())?;
        ensure::valid(self.offsets.iter().all(|x| x.is_finite()), "an offset is not finite")?;
        ensure::valid(self.kept_epoch < self.history.len(), "the kept epoch is not in the history")
    }
}

impl Saved for FittedMlp {
    const NAME: &'static str = "mlp";
}

impl FittedMlp {
    pub(super) fn new(
        network: Network,
        offsets: Vec<f32>,
        history: Vec<Epoch>,
        kept_epoch: usize,
    ) -> Self {
        Self(Checked(Fitted { network, offsets, history, kept_epoch }))
    }

    /// The number of columns that it takes.
    pub fn columns(&self) -> usize {
        self.0.network.inputs()
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.0.network.classes()
    }

    /// Every epoch that ran.
    pub fn history(&self) -> &[Epoch] {
        &self.0.history
    }

    /// The place in the history of the epoch whose weights it has.
    pub fn kept_epoch(&self) -> usize {
        self.0.kept_epoch
    }

    /// Each row's highest-scoring class, which reflects any balancing. An empty row has none.
    pub fn predict(&self, matrix: &TermMatrix) -> Result<Vec<Option<usize>>> {
        let scores = self.scores(matrix)?;
        let class = |row| place_of_largest(scores.row(row).iter().copied());
        Ok((0..matrix.rows())
            .map(|row| (!matrix.row(row).is_empty()).then(|| class(row)))
            .collect())
    }

    /// Each row's probability of each class, at the classes' real shares: any balancing is undone.
    /// An empty row has zeros. A [`Calibration`](super::Calibration) corrects overconfidence too.
    pub fn probabilities(&self, matrix: &TermMatrix) -> Result<Array2<f32>> {
        self.outputs(matrix, Some(&self.0.offsets))
    }

    /// Each row's score of each class, before the softmax. An empty row has zeros.
    pub fn scores(&self, matrix: &TermMatrix) -> Result<Array2<f32>> {
        self.outputs(matrix, None)
    }

    /// The scores or, given `offsets` to add to them, their softmax.
    fn outputs(&self, matrix: &TermMatrix, offsets: Option<&[f32]>) -> Result<Array2<f32>> {
        matrix.require_columns(self.columns())?;
        let (network, classes) = (&self.0.network, self.classes());
        let mut values = vec![0.0; matrix.rows() * classes];
        values.par_chunks_mut(ROWS_PER_TASK * classes).enumerate().for_each(|(task, values)| {
            let mut pass = Pass::new(network, None);
            let rows = (task * ROWS_PER_TASK..matrix.rows()).map(|row| matrix.row(row));
            let rows = rows.zip(values.chunks_exact_mut(classes));
            vectorized!(simd => for (row, output) in rows.filter(|(row, _)| !row.is_empty()) {
                network.forward(simd, row, &mut pass);
                if let Some(offsets) = offsets {
                    let scores = pass.scores(classes).iter_mut();
                    scores.zip(offsets).for_each(|(score, offset)| *score += offset);
                    softmax(simd, pass.output(), classes);
                }
                output.copy_from_slice(pass.scores(classes));
            });
        });
        Ok(Array2::from_shape_vec((matrix.rows(), classes), values).expect("one value per cell"))
    }
}
