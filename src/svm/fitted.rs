//! A learnt boundary.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Kernel, check_kernel, gram, require_finite};
use crate::Result;
use crate::error::ensure;
use crate::numeric::gram::{Gram, padded};
use crate::store::{Check, Checked, Saved};
use crate::vectorize::TermMatrix;

/// Rows that meet one tile of support vectors while it is in cache.
const BLOCK: usize = 256;

/// The support vectors that a [`OneClassSvm`](super::OneClassSvm) found, with their weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedOneClassSvm(Checked<Boundary>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Boundary {
    kernel: Kernel,
    gamma: f32,
    support_rows: Vec<usize>,
    support: TermMatrix,
    alphas: Vec<f32>,
    rho: f64,
    #[serde(skip)]
    gram: OnceLock<Gram>,
}

impl Check for Boundary {
    fn check(&self) -> Result<()> {
        check_kernel(self.kernel, self.gamma)?;
        ensure::enough("support vectors", self.support.rows(), 1)?;
        ensure::shape("weights, one per support vector", self.support.rows(), self.alphas.len())?;
        ensure::shape("rows, one per support vector", self.alphas.len(), self.support_rows.len())?;
        let in_range = self.alphas.iter().all(|alpha| (0.0..=1.0).contains(alpha));
        ensure::valid(in_range && self.rho.is_finite(), "a boundary's weights are out of range")
    }
}

impl Saved for FittedOneClassSvm {
    const NAME: &'static str = "one-class-svm";
}

impl FittedOneClassSvm {
    /// `support` is each support vector's row in `examples`, and its weight.
    pub(super) fn new(
        (kernel, gamma): (Kernel, f32),
        examples: &TermMatrix,
        support: impl Iterator<Item = (usize, f64)>,
        rho: f64,
    ) -> Result<Self> {
        let (support_rows, alphas): (Vec<_>, _) =
            support.map(|(row, alpha)| (row, alpha as f32)).unzip();
        let (support, gram) = (examples.select(&support_rows), OnceLock::new());
        let boundary = Boundary { kernel, gamma, support_rows, support, alphas, rho, gram };
        boundary.check()?;
        Ok(Self(Checked(boundary)))
    }

    /// For each row `x`, `Σ α K(s, x) - rho` over the support vectors `s`, as libsvm gives it.
    /// It is positive inside the boundary.
    ///
    /// A row with no term has no value: the RBF kernel would put it deeper inside than any text.
    pub fn decision_values(&self, matrix: &TermMatrix) -> Result<Vec<Option<f32>>> {
        let Boundary { kernel, gamma, support, alphas, rho, .. } = &*self.0;
        matrix.require_columns(support.columns())?;
        // Not `get_or_init`: a pool thread that waits inside it may steal a call that waits for it.
        let gram = self.0.gram.get().unwrap_or_else(|| {
            let built = gram((*kernel, *gamma), support);
            self.0.gram.get_or_init(|| built)
        });
        let alphas = padded(alphas.iter().copied());

        let mut values = vec![None; matrix.rows()];
        values.par_chunks_mut(BLOCK).enumerate().for_each(|(block, values)| {
            let rows = (block * BLOCK..).take(values.len()).map(|row| matrix.row(row));
            let queries: Vec<_> = rows.clone().map(|row| gram.query(row.iter())).collect();
            let sums = gram.weighted_sums(&queries, &alphas);
            for ((value, row), sum) in values.iter_mut().zip(rows).zip(sums) {
                *value = (!row.is_empty()).then_some((sum - rho) as f32);
            }
        });
        values.iter().flatten().copied().try_for_each(require_finite)?;
        Ok(values)
    }

    /// Which rows of the examples are support vectors, in order.
    pub fn support_rows(&self) -> &[usize] {
        &self.0.support_rows
    }

    /// The support vectors.
    pub fn support_vectors(&self) -> &TermMatrix {
        &self.0.support
    }

    /// Each support vector's weight `α`, at most 1. They sum to `nu` times the number of examples.
    pub fn alphas(&self) -> &[f32] {
        &self.0.alphas
    }

    /// The level of the boundary.
    pub fn rho(&self) -> f64 {
        self.0.rho
    }

    /// The gamma that was used.
    pub fn gamma(&self) -> f32 {
        self.0.gamma
    }
}
