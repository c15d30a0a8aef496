//! From scores to probabilities that come true as often as they say.

use ndarray::{Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use super::balance::Members;
use crate::error::ensure;
use crate::metric::count_classes;
use crate::store::{Check, Checked};
use crate::{Error, Result};

/// The weights of the score and of the log share that are exact for a perfect, balanced network.
const IDEAL: [f64; 2] = [1.0, 1.0];
/// The pull towards them, which keeps a few rows without an error from promising certainty.
const RIDGE: f64 = 0.1;
/// For scores that predict nothing: they still rank, but probabilities stay near the shares.
const UNINFORMED: [f64; 2] = [0.01, 1.0];

/// Gives a class the probability `softmax(a * score + b * ln(share of the class))`.
///
/// `a` corrects too much or too little confidence, and `b` undoes balancing. For two uneven classes
/// this is Platt's scaling. With only two numbers to learn, it suits rare classes too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration(Checked<Scaling>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Scaling {
    weights: [f64; 2],
    log_shares: Vec<f32>,
}

impl Check for Scaling {
    fn check(&self) -> Result<()> {
        let shares = self.log_shares.iter().map(|&share| f64::from(share));
        ensure::valid(shares.chain(self.weights).all(f64::is_finite), "a calibration is not finite")
    }
}

impl Calibration {
    /// Learns from the [`scores`](super::FittedMlp::scores) of rows that the network did not train
    /// on, and their true classes, which must be as common as they are in use.
    pub fn fit(scores: ArrayView2<'_, f32>, classes: &[usize]) -> Result<Self> {
        ensure::shape("classes, one per row", scores.nrows(), classes.len())?;
        let needed = count_classes(classes.iter().copied())?.max(2);
        ensure::enough("columns of scores", scores.ncols(), needed)?;
        if let Some(((row, column), &value)) = scores.indexed_iter().find(|x| !x.1.is_finite()) {
            return Err(Error::Entry { row, column, value, expected: "finite" });
        }
        let members = Members::new(scores.ncols(), classes.iter().copied().enumerate());
        let mut scaling = Scaling { weights: IDEAL, log_shares: members.log_shares() };

        // Newton's method on a convex loss, halving any step that raises it.
        let (mut loss, mut step) = scaling.loss_and_step(scores, classes);
        for _ in 0..100 {
            if step.iter().all(|part| part.abs() < 1e-4) {
                break;
            }
            let from = scaling.weights;
            scaling.weights = [from[0] - step[0], from[1] - step[1]];
            match scaling.loss_and_step(scores, classes) {
                lower if lower.0 <= loss => (loss, step) = lower,
                _ => (scaling.weights, step) = (from, step.map(|part| part / 2.0)),
            }
        }
        if scaling.weights[0] < UNINFORMED[0] {
            scaling.weights = UNINFORMED;
        }
        Ok(Self(Checked(scaling)))
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.0.log_shares.len()
    }

    /// The probabilities of each row of `scores`.
    pub fn probabilities(&self, scores: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        ensure::shape("columns of scores", self.classes(), scores.ncols())?;
        let (mut probabilities, mut exact) = (scores.to_owned(), vec![0.0; self.classes()]);
        for mut row in probabilities.rows_mut() {
            self.0.softmax(row.view(), &mut exact);
            row.iter_mut().zip(&exact).for_each(|(cell, &value)| *cell = value as f32);
        }
        Ok(probabilities)
    }

    pub(crate) fn log_shares(&self) -> &[f32] {
        &self.0.log_shares
    }
}

impl Scaling {
    /// Each class's score and log share.
    fn inputs<'a>(&'a self, scores: ArrayView1<'a, f32>) -> impl Iterator<Item = [f64; 2]> {
        scores
            .into_iter()
            .zip(&self.log_shares)
            .map(|(&score, &share)| [score.into(), share.into()])
    }

    fn softmax(&self, scores: ArrayView1<'_, f32>, probabilities: &mut [f64]) {
        let [a, b] = self.weights;
        for (logit, [score, share]) in probabilities.iter_mut().zip(self.inputs(scores.view())) {
            *logit = a * score + b * share;
        }
        let largest = probabilities.iter().copied().fold(f64::MIN, f64::max);
        probabilities.iter_mut().for_each(|value| *value = (*value - largest).exp());
        let sum: f64 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|value| *value /= sum);
    }

    /// The penalised cross-entropy, and its gradient divided by its Hessian.
    fn loss_and_step(&self, scores: ArrayView2<'_, f32>, classes: &[usize]) -> (f64, [f64; 2]) {
        let [a, b] = [0, 1].map(|at| self.weights[at] - IDEAL[at]);
        let mut loss = RIDGE * (a * a + b * b) / 2.0;
        let (mut by_a, mut by_b) = (RIDGE * a, RIDGE * b);
        let (mut aa, mut ab, mut bb) = (RIDGE, 0.0, RIDGE);
        let mut probabilities = vec![0.0; scores.ncols()];
        for (row, &class) in scores.rows().into_iter().zip(classes) {
            self.softmax(row, &mut probabilities);
            loss -= probabilities[class].max(f64::MIN_POSITIVE).ln();
            let weighted = || self.inputs(row).zip(&probabilities);
            let mean = [0, 1].map(|at| weighted().map(|(x, p)| p * x[at]).sum::<f64>());
            by_a += mean[0] - f64::from(row[class]);
            by_b += mean[1] - f64::from(self.log_shares[class]);
            for ([score, share], p) in weighted() {
                let (x, y) = (score - mean[0], share - mean[1]);
                (aa, ab, bb) = (aa + p * x * x, ab + p * x * y, bb + p * y * y);
            }
        }
        let determinant = aa * bb - ab * ab;
        (loss, [(bb * by_a - ab * by_b) / determinant, (aa * by_b - ab * by_a) / determinant])
    }
}
