//! The shape of a network, and how it is trained.

use serde::{Deserialize, Serialize};

use super::{Balance, FittedMlp, Labelled, Split, train};
use crate::corpus::Inventions;
use crate::error::ensure;
use crate::store::{Check, Checked};
use crate::vectorize::TermMatrix;
use crate::{Context, DEFAULT_SEED, Result};

pub(super) const MAX_HIDDEN_LAYERS: usize = 64;

/// ReLU layers under a softmax, trained by Adam on the cross-entropy.
///
/// A row without entries is not learnt from. One network trains on one thread, so fit several at
/// once to use more, as [`Search`](super::Search) does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mlp(pub(super) Checked<Settings>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub hidden: Vec<usize>,
    pub classes: usize,
    pub dropout: f32,
    pub batch_size: usize,
    pub learning_rate: Option<f32>,
    pub l2: f32,
    pub epochs: usize,
    pub patience: Option<usize>,
    pub validation_share: f64,
    pub balance: Balance,
    pub seed: u64,
}

impl Settings {
    pub fn rate(&self) -> f32 {
        // A single layer has no other to amplify it, so its weights must grow far larger.
        self.learning_rate.unwrap_or(if self.hidden.is_empty() { 0.3 } else { 0.003 })
    }
}

impl Check for Settings {
    fn check(&self) -> Result<()> {
        let Self { dropout, l2, .. } = *self;
        ensure::limit("the number of hidden layers", self.hidden.len(), MAX_HIDDEN_LAYERS)?;
        self.hidden.iter().try_for_each(|&units| ensure::nonzero("a layer's size", units))?;
        ensure::setting((0.0..1.0).contains(&dropout), "dropout", dropout, "in [0, 1)")?;
        ensure::nonzero("batch_size", self.batch_size)?;
        ensure::positive("learning_rate", self.rate())?;
        ensure::setting((0.0..=f32::MAX).contains(&l2), "l2", l2, "finite, and 0 or more")?;
        ensure::nonzero("epochs", self.epochs)?;
        ensure::nonzero("patience", self.patience.unwrap_or(1))?;
        Split::check_share(self.validation_share)
    }
}

impl Mlp {
    /// A network with hidden layers of these sizes. It stops early, after at most 200 epochs.
    pub fn new(hidden: impl IntoIterator<Item = usize>) -> Self {
        Self(Checked(Settings {
            hidden: hidden.into_iter().collect(),
            classes: 0,
            dropout: 0.0,
            batch_size: 128,
            learning_rate: None,
            l2: 0.0,
            epochs: 200,
            patience: Some(5),
            validation_share: 0.2,
            balance: Balance::None,
            seed: DEFAULT_SEED,
        }))
    }

    /// Logistic regression: no hidden layer, and a penalty in place of early stopping, so that
    /// every row is learnt from. Its settings suit rows of length 1, such as TF-IDF's.
    pub fn logistic() -> Self {
        Self::new([]).patience(None).epochs(10).batch_size(64).l2(0.15)
    }

    /// Sets the sizes of the hidden layers.
    #[must_use]
    pub fn hidden(mut self, sizes: impl IntoIterator<Item = usize>) -> Self {
        self.0.hidden = sizes.into_iter().collect();
        self
    }

    /// Gives it at least this many outputs, for when the last classes may have no training row.
    #[must_use]
    pub fn classes(mut self, classes: usize) -> Self {
        self.0.classes = classes;
        self
    }

    /// Sets the share of each layer's inputs, terms included, that a training row goes without.
    #[must_use]
    pub fn dropout(mut self, share: f32) -> Self {
        self.0.dropout = share;
        self
    }

    /// Sets how many rows make one step.
    #[must_use]
    pub fn batch_size(mut self, rows: usize) -> Self {
        self.0.batch_size = rows;
        self
    }

    /// Sets Adam's first step size, which falls linearly to 0 after the last epoch allowed.
    /// The default is 0.003, or 0.3 without a hidden layer.
    #[must_use]
    pub fn learning_rate(mut self, rate: f32) -> Self {
        self.0.learning_rate = Some(rate);
        self
    }

    /// Adds `penalty / 2` times the sum of the squared weights to the sum of the rows' losses.
    #[must_use]
    pub fn l2(mut self, penalty: f32) -> Self {
        self.0.l2 = penalty;
        self
    }

    /// Sets the most passes over the rows.
    #[must_use]
    pub fn epochs(mut self, epochs: usize) -> Self {
        self.0.epochs = epochs;
        self
    }

    /// Stops once this many epochs in a row have not lowered the validation loss, and keeps the
    /// best epoch's weights. With `None`, every epoch runs and no row is held out.
    #[must_use]
    pub fn patience(mut self, epochs: Option<usize>) -> Self {
        self.0.patience = epochs;
        self
    }

    /// Sets the share of each class that early stopping holds out.
    #[must_use]
    pub fn validation_share(mut self, share: f64) -> Self {
        self.0.validation_share = share;
        self
    }

    /// Sets how uneven classes are evened out.
    #[must_use]
    pub fn balance(mut self, balance: Balance) -> Self {
        self.0.balance = balance;
        self
    }

    /// Sets the seed of the first weights, the order of the rows and dropout.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Learns the class of each row. The rows are taken as unrelated: if some are one invention,
    /// make a [`Split`] and call [`fit_validated`](Self::fit_validated).
    pub fn fit(&self, matrix: &TermMatrix, classes: &[usize]) -> Result<FittedMlp> {
        self.fit_with(matrix, classes, &Context::default())
    }

    /// [`fit`](Self::fit), reporting to `context`.
    pub fn fit_with(
        &self,
        matrix: &TermMatrix,
        classes: &[usize],
        context: &Context,
    ) -> Result<FittedMlp> {
        if !self.stops_early() {
            return self.fit_validated((matrix, classes), (&matrix.select(&[]), &[]), context);
        }
        let split = self.validation_split(classes, &Inventions::distinct(matrix.rows()))?;
        let (training, validation) = split.pick(classes);
        self.fit_validated(
            (&matrix.select(&split.train), &training),
            (&matrix.select(&split.test), &validation),
            context,
        )
    }

    /// Learns from `training`, and measures each epoch on `validation`. If that has no rows, early
    /// stopping watches the training loss.
    pub fn fit_validated(
        &self,
        training: Labelled<'_>,
        validation: Labelled<'_>,
        context: &Context,
    ) -> Result<FittedMlp> {
        self.0.check()?;
        train::train(&self.0, training, validation, context)
    }

    pub(crate) fn stops_early(&self) -> bool {
        self.0.patience.is_some()
    }

    pub(crate) fn validation_split(
        &self,
        classes: &[usize],
        inventions: &Inventions,
    ) -> Result<Split> {
        Split::hold_out(classes, inventions, self.0.validation_share, self.0.seed)
    }
}
