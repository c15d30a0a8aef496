//! The estimate of a classifier's quality, from documents that it had not seen.

use ndarray::{Array2, Axis};

use super::classifier::Scores;
use super::examples::Examples;
use super::{Decision, Prediction};
use crate::Result;
use crate::metric::{Confusion, Estimate, Reliability, average_precision};
use crate::mlp::{Calibration, Epoch, Split};

/// Scores by cross-validation. Each invention is classified by a model whose vocabulary, weights,
/// search and calibration were all learnt from the other folds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// The number of folds.
    pub folds: usize,
    /// The records that were scored: one for each invention and each class that it was given.
    pub rows: Vec<usize>,
    /// The number of labelled inventions. It is below the number of `rows` if labels conflict.
    pub inventions: usize,
    /// The confusion matrix, with accuracy, precision, recall and F1.
    pub confusion: Confusion,
    /// The average precision of each class's probabilities.
    pub average_precision: Vec<Estimate>,
    /// How often the chosen class was right, by its probability.
    pub reliability: Reliability,
    /// The epochs of the first fold's network.
    pub history: Vec<Epoch>,
}

/// What a fold's model said of the examples that it had not seen.
pub(super) struct Fold<'a> {
    pub split: &'a Split,
    pub scores: Scores,
    pub history: Vec<Epoch>,
}

/// Calibrates on the scores of `folds`.
pub(super) fn calibrate<'a>(
    folds: impl Iterator<Item = &'a Fold<'a>>,
    examples: &Examples,
) -> Result<Calibration> {
    let (mut scores, mut classes) = (Array2::zeros((0, examples.class_count)), Vec::new());
    for fold in folds {
        for (place, &example) in fold.split.test.iter().enumerate() {
            if fold.scores.known[place] {
                let row = fold.scores.values.row(place);
                scores.push(Axis(0), row).expect("one score per class");
                classes.push(examples.classes[example]);
            }
        }
    }
    Calibration::fit(scores.view(), &classes)
}

impl Assessment {
    /// Also returns each example's prediction.
    pub(super) fn new(
        folds: &[Fold<'_>],
        examples: &Examples,
        decision: Decision,
    ) -> Result<(Self, Vec<Option<Prediction>>)> {
        let truth = &examples.classes;
        let mut predictions = vec![None; truth.len()];
        let mut probabilities = Array2::zeros((truth.len(), examples.class_count));
        for (at, fold) in folds.iter().enumerate() {
            let calibration = calibrate(folds[..at].iter().chain(&folds[at + 1..]), examples)?;
            let chosen = fold.scores.decide(&calibration, decision)?;
            let chances = fold.scores.probabilities(&calibration)?;
            for (place, &example) in fold.split.test.iter().enumerate() {
                predictions[example] = chosen[place];
                probabilities.row_mut(example).assign(&chances.row(place));
            }
        }

        let classes: Vec<_> = predictions.iter().map(|given| Some((*given)?.class)).collect();
        let precision = |class| {
            let relevant: Vec<_> = truth.iter().map(|&truth| truth == class).collect();
            average_precision(&relevant, &probabilities.column(class).to_vec())
        };
        let forecasts = predictions.iter().zip(truth).filter_map(|(given, &truth)| {
            given.map(|given| (given.probability, given.class == truth))
        });
        let assessment = Self {
            folds: folds.len(),
            rows: examples.rows.clone(),
            inventions: examples.inventions.count(),
            confusion: Confusion::new(truth, &classes)?,
            average_precision: (0..examples.class_count).map(precision).collect::<Result<_>>()?,
            reliability: Reliability::new(forecasts)?,
            history: folds[0].history.clone(),
        };
        Ok((assessment, predictions))
    }
}
