//! The classifier that is saved and used.

use std::fmt;

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use super::features::Features;
use crate::error::ensure;
use crate::mlp::{Calibration, FittedMlp};
use crate::numeric::rank::place_of_largest;
use crate::store::{Check, Checked, Saved};
use crate::text::{Analyzer, Terms, Texts};
use crate::{Context, Result};

/// Documents whose terms are in memory at once.
const BATCH: usize = 8192;

/// How a class is chosen for a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Decision {
    /// The most probable class, which gives the best accuracy.
    MostProbable,
    /// Leans a little towards rare classes, which gives a better F1: each probability is divided by
    /// the fourth root of its class's share. A class of 20% is then chosen from a probability of 0.41.
    LeanToRare,
    /// The class that the network scores highest, as if the classes were as even as in training.
    HighestScore,
}

/// The class given to a document.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// A place in [`Classifier::classes`].
    pub class: usize,
    /// The calibrated probability that it is right.
    pub probability: f32,
}

/// The network's scores of some documents.
pub(super) struct Scores {
    pub values: Array2<f32>,
    /// Whether each document has a known term.
    pub known: Vec<bool>,
}

impl Scores {
    pub fn new(features: &Features, network: &FittedMlp, terms: &Terms) -> Result<Self> {
        let matrix = features.transform(terms)?;
        let known = matrix.iter().map(|row| !row.is_empty()).collect();
        Ok(Self { values: network.scores(&matrix)?, known })
    }

    /// Each document's probabilities, or zeros.
    pub fn probabilities(&self, calibration: &Calibration) -> Result<Array2<f32>> {
        let mut probabilities = calibration.probabilities(self.values.view())?;
        let rows = probabilities.rows_mut().into_iter().zip(&self.known);
        rows.filter(|(_, known)| !**known).for_each(|(mut row, _)| row.fill(0.0));
        Ok(probabilities)
    }

    pub fn decide(
        &self,
        calibration: &Calibration,
        decision: Decision,
    ) -> Result<Vec<Option<Prediction>>> {
        let probabilities = self.probabilities(calibration)?;
        let lean: Vec<_> = calibration.log_shares().iter().map(|ln| (-ln / 4.0).exp()).collect();
        let decide = |row: usize| {
            let chances = probabilities.row(row);
            let class = match decision {
                Decision::MostProbable => place_of_largest(chances.iter().copied()),
                Decision::LeanToRare => {
                    place_of_largest(chances.iter().zip(&lean).map(|(p, x)| p * x))
                }
                Decision::HighestScore => place_of_largest(self.values.row(row).iter().copied()),
            };
            self.known[row].then(|| Prediction { class, probability: chances[class] })
        };
        Ok((0..self.known.len()).map(decide).collect())
    }
}

/// Gives texts a class and a calibrated probability. It carries its own preprocessing.
///
/// It works batch by batch, and a document's result does not depend on the others. A document with
/// no known term gets no class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classifier(pub(super) Checked<Stages>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stages {
    pub classes: Vec<String>,
    pub analyzer: Analyzer,
    pub features: Features,
    pub network: FittedMlp,
    pub calibration: Calibration,
    pub decision: Decision,
}

impl Check for Stages {
    fn check(&self) -> Result<()> {
        ensure::shape("inputs, one per column", self.features.columns(), self.network.columns())?;
        ensure::shape("outputs, one per class", self.classes.len(), self.network.classes())?;
        ensure::shape("calibrated classes", self.classes.len(), self.calibration.classes())
    }
}

impl Saved for Classifier {
    const NAME: &'static str = "classifier";
}

impl Classifier {
    /// The name of each class, in alphabetical order.
    pub fn classes(&self) -> &[String] {
        &self.0.classes
    }

    /// The network.
    pub fn network(&self) -> &FittedMlp {
        &self.0.network
    }

    /// The class of each text.
    pub fn predict<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<Vec<Option<Prediction>>> {
        self.predict_with(texts, &Context::default())
    }

    /// [`predict`](Self::predict), reporting to `context`.
    pub fn predict_with<'a>(
        &self,
        texts: impl Into<Texts<'a>>,
        context: &Context,
    ) -> Result<Vec<Option<Prediction>>> {
        let texts = texts.into();
        let mut predictions = Vec::with_capacity(texts.len());
        for scores in self.batches(&texts) {
            predictions.extend(scores?.decide(&self.0.calibration, self.0.decision)?);
            context.step("classifying", predictions.len(), texts.len())?;
        }
        Ok(predictions)
    }

    /// Each text's probability of every class. A text with no known term has zeros.
    pub fn probabilities<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<Array2<f32>> {
        let texts = texts.into();
        let mut all = Array2::zeros((texts.len(), self.classes().len()));
        for (mut rows, scores) in all.axis_chunks_iter_mut(Axis(0), BATCH).zip(self.batches(&texts))
        {
            rows.assign(&scores?.probabilities(&self.0.calibration)?);
        }
        Ok(all)
    }

    /// How many of `predictions` each class got, as lines to print.
    pub fn tally(&self, predictions: &[Option<Prediction>]) -> impl fmt::Display {
        let mut counts = vec![0; self.classes().len()];
        for given in predictions.iter().flatten() {
            counts.get_mut(given.class).into_iter().for_each(|count| *count += 1);
        }
        let (documents, classified) = (predictions.len(), counts.iter().sum::<usize>());
        fmt::from_fn(move |f| {
            writeln!(f, "Classified {classified} of {documents} documents:")?;
            let mut lines = counts.iter().zip(self.classes());
            lines.try_for_each(|(count, name)| writeln!(f, "{count:>8}  {name}"))
        })
    }

    fn batches(&self, texts: &Texts<'_>) -> impl Iterator<Item = Result<Scores>> {
        (0..texts.len()).step_by(BATCH).map(|first| {
            let rows: Vec<_> = (first..texts.len()).take(BATCH).collect();
            let terms = self.0.analyzer.analyze(texts.select(&rows))?;
            Scores::new(&self.0.features, &self.0.network, &terms)
        })
    }
}
