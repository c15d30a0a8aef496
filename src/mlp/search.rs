//! Trying several networks at once.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::settings::MAX_HIDDEN_LAYERS;
use super::{Labelled, Mlp, Performance};
use crate::error::ensure;
use crate::{Context, Result};

/// A grid of layers, units, batch sizes and dropout rates. The default has 20 networks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    layers: Vec<usize>,
    units: Vec<usize>,
    batch_sizes: Vec<usize>,
    dropouts: Vec<f32>,
}

/// One network of a [`Search`], and how it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// The sizes of its hidden layers.
    pub hidden: Vec<usize>,
    /// Its batch size.
    pub batch_size: usize,
    /// Its dropout rate.
    pub dropout: f32,
    /// On the validation rows. They chose the best trial, so they flatter it.
    pub validation: Performance,
}

impl Trial {
    /// `base` with this trial's settings.
    pub fn apply(&self, base: &Mlp) -> Mlp {
        base.clone().hidden(self.hidden.clone()).batch_size(self.batch_size).dropout(self.dropout)
    }
}

impl Default for Search {
    fn default() -> Self {
        Self {
            layers: vec![0, 1, 2],
            units: vec![16, 64],
            batch_sizes: vec![32, 128],
            dropouts: vec![0.2, 0.5],
        }
    }
}

impl Search {
    /// Sets the numbers of hidden layers to try. 0 is logistic regression.
    #[must_use]
    pub fn layers(self, layers: impl Into<Vec<usize>>) -> Self {
        Self { layers: layers.into(), ..self }
    }

    /// Sets the numbers of units per layer to try.
    #[must_use]
    pub fn units(self, units: impl Into<Vec<usize>>) -> Self {
        Self { units: units.into(), ..self }
    }

    /// Sets the batch sizes to try.
    #[must_use]
    pub fn batch_sizes(self, sizes: impl Into<Vec<usize>>) -> Self {
        Self { batch_sizes: sizes.into(), ..self }
    }

    /// Sets the dropout rates to try.
    #[must_use]
    pub fn dropouts(self, shares: impl Into<Vec<f32>>) -> Self {
        Self { dropouts: shares.into(), ..self }
    }

    /// Trains `base` at every point of the grid, in parallel. Lists the lowest validation loss first.
    pub fn run(
        &self,
        base: &Mlp,
        training: Labelled<'_>,
        validation: Labelled<'_>,
    ) -> Result<Vec<Trial>> {
        self.run_with(base, training, validation, &Context::default())
    }

    /// [`run`](Self::run), reporting to `context`.
    pub fn run_with(
        &self,
        base: &Mlp,
        training: Labelled<'_>,
        validation: Labelled<'_>,
        context: &Context,
    ) -> Result<Vec<Trial>> {
        let usable = validation.0.iter().filter(|row| !row.is_empty()).count();
        ensure::enough("validation rows with a known term", usable, 1)?;
        let (grid, done) = (self.grid(base)?, AtomicUsize::new(0));
        let try_one = |mlp: &Mlp| {
            let model = mlp.fit_validated(training, validation, &context.silent())?;
            context.step("searching", done.fetch_add(1, Ordering::Relaxed) + 1, grid.len())?;
            let epoch = model.history()[model.kept_epoch()];
            Ok(Trial {
                hidden: mlp.0.hidden.clone(),
                batch_size: mlp.0.batch_size,
                dropout: mlp.0.dropout,
                validation: epoch.validation.unwrap_or(epoch.training),
            })
        };
        let mut trials: Vec<_> = grid.par_iter().map(try_one).collect::<Result<_>>()?;
        trials.sort_by(|a, b| a.validation.loss.total_cmp(&b.validation.loss));
        Ok(trials)
    }

    fn grid(&self, base: &Mlp) -> Result<Vec<Mlp>> {
        let mut grid = Vec::new();
        for &layers in &self.layers {
            ensure::limit("the number of hidden layers", layers, MAX_HIDDEN_LAYERS)?;
            // Without a layer, every number of units is the same network.
            for &units in self.units.iter().take(if layers == 0 { 1 } else { usize::MAX }) {
                for &size in &self.batch_sizes {
                    let mlp = base.clone().hidden(vec![units; layers]).batch_size(size);
                    grid.extend(self.dropouts.iter().map(|&share| mlp.clone().dropout(share)));
                }
            }
        }
        ensure::enough("networks to try", grid.len(), 1)?;
        Ok(grid)
    }
}
