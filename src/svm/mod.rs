//! A one-class support vector machine on sparse rows (Schölkopf and others, 2001).
//!
//! ```
//! use patlas::prelude::*;
//! use patlas::svm::{Kernel, OneClassSvm};
//!
//! let analyzer = Analyzer::patents();
//! let examples = analyzer.analyze(["A brake valve.", "A brake disc.", "A brake pedal."])?;
//! let tfidf = Tfidf::default().fit(&examples)?;
//! let svm = OneClassSvm::new(0.5).kernel(Kernel::Linear).fit(&tfidf.transform(&examples)?)?;
//!
//! let candidates = analyzer.analyze(["A brake.", "A heart valve.", "A teapot."])?;
//! let values = svm.decision_values(&tfidf.transform(&candidates)?)?;
//! assert!(values[0] > Some(0.0) && values[1] < Some(0.0) && values[2].is_none());
//! # Ok::<(), patlas::Error>(())
//! ```

mod cache;
mod fitted;
mod smo;

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::numeric::gram::Gram;
pub use crate::numeric::gram::Kernel;
use crate::store::{Check, Checked};
use crate::vectorize::TermMatrix;
use crate::{Context, Result};
use cache::KernelCache;
pub use fitted::FittedOneClassSvm;

/// The most rows that a machine is trained on. The time grows with their square.
const MAX_ROWS: usize = 200_000;

/// Learns a boundary around examples of one class. Its settings mean what libsvm's do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OneClassSvm(Checked<Settings>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Settings {
    nu: f64,
    kernel: Kernel,
    gamma: Option<f32>,
    tolerance: f64,
    cache_bytes: usize,
}

impl Check for Settings {
    fn check(&self) -> Result<()> {
        ensure::setting(self.nu > 0.0 && self.nu <= 1.0, "nu", self.nu, "above 0 and at most 1")?;
        ensure::positive("tolerance", self.tolerance)?;
        check_kernel(self.kernel, self.gamma.unwrap_or(1.0))
    }
}

fn check_kernel(kernel: Kernel, gamma: f32) -> Result<()> {
    if let Kernel::Polynomial { degree, .. } = kernel {
        ensure::nonzero("degree", degree.into())?;
    }
    if let Kernel::Polynomial { offset, .. } | Kernel::Sigmoid { offset } = kernel {
        ensure::setting(offset.is_finite(), "offset", offset, "finite")?;
    }
    ensure::positive("gamma", gamma)
}

fn require_finite(value: f32) -> Result<()> {
    let remedy = "finite: scale the rows, or lower gamma or the degree";
    ensure::setting(value.is_finite(), "a kernel value", value, remedy)
}

impl OneClassSvm {
    /// A machine with the RBF kernel. At most the share `nu` of the examples fall outside its
    /// boundary, and at least that share become support vectors.
    pub fn new(nu: f64) -> Self {
        let kernel = Kernel::default();
        Self(Checked(Settings { nu, kernel, gamma: None, tolerance: 1e-3, cache_bytes: 256 << 20 }))
    }

    /// Sets the kernel.
    #[must_use]
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.0.kernel = kernel;
        self
    }

    /// Sets the kernel's gamma. The default is scikit-learn's `scale`: 1 over the number of columns
    /// times the variance of all cells.
    #[must_use]
    pub fn gamma(mut self, gamma: f32) -> Self {
        self.0.gamma = Some(gamma);
        self
    }

    /// Sets how far from optimal the solver may stop. The default is 0.001.
    #[must_use]
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.0.tolerance = tolerance;
        self
    }

    /// Sets the memory for kernel rows, which changes the time and not the result. The default is
    /// 256 MiB.
    #[must_use]
    pub fn cache_bytes(mut self, bytes: usize) -> Self {
        self.0.cache_bytes = bytes;
        self
    }

    /// Learns from the rows of `examples` that have a term, of which there may be 200,000.
    pub fn fit(&self, examples: &TermMatrix) -> Result<FittedOneClassSvm> {
        self.fit_with(examples, &Context::default())
    }

    /// [`fit`](Self::fit), reporting to `context`.
    pub fn fit_with(&self, examples: &TermMatrix, context: &Context) -> Result<FittedOneClassSvm> {
        let settings = &self.0;
        settings.check()?;
        let rows: Vec<_> = (0..examples.rows()).filter(|&i| !examples.row(i).is_empty()).collect();
        ensure::enough("examples with a term", rows.len(), 1)?;
        ensure::limit("the number of examples", rows.len(), MAX_ROWS)?;
        let matrix = examples.select(&rows);

        let kernel = (settings.kernel, settings.gamma.unwrap_or_else(|| scale_gamma(&matrix)));
        let mut cache = KernelCache::new(kernel, &matrix, settings.cache_bytes);
        let solution = smo::solve(&mut cache, settings.nu, settings.tolerance, context)?;
        let support = rows.into_iter().zip(solution.alphas).filter(|&(_, alpha)| alpha > 0.0);
        FittedOneClassSvm::new(kernel, examples, support, solution.rho)
    }
}

fn gram(kernel: (Kernel, f32), matrix: &TermMatrix) -> Gram {
    Gram::new(kernel, (matrix.rows(), matrix.columns()), |row| matrix.row(row).iter())
}

fn scale_gamma(matrix: &TermMatrix) -> f32 {
    let values = matrix.iter().flat_map(|row| row.values).map(|&value| f64::from(value));
    let cells = matrix.rows() as f64 * matrix.columns() as f64;
    let mean = values.clone().sum::<f64>() / cells;
    let of_zeros = (cells - matrix.entries() as f64) * mean * mean;
    let variance = (values.map(|value| (value - mean).powi(2)).sum::<f64>() + of_zeros) / cells;
    if variance > 0.0 { (variance * matrix.columns() as f64).recip() as f32 } else { 1.0 }
}
