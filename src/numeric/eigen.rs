//! The eigenpairs of a small dense matrix.
//!
//! This is the only use of faer, through one function and one type: its generics are slow to compile.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{Mat, Par};
use ndarray::Array2;

use crate::{Error, Result};

/// The eigenvalues, largest first, of the symmetric matrix whose lower triangle has these rows;
/// and the eigenvectors of the first `count`, as columns.
pub fn symmetric(lower: &[Vec<f64>], count: usize) -> Result<(Vec<f64>, Array2<f64>)> {
    let size = lower.len();
    let matrix = Mat::from_fn(size, size, |i, j| if j <= i { lower[i][j] } else { 0.0 });
    let (mut values, mut vectors) = (Diag::<f64>::zeros(size), Mat::<f64>::zeros(size, size));
    let settings = Default::default();
    let scratch =
        self_adjoint_evd_scratch::<f64>(size, ComputeEigenvectors::Yes, Par::Seq, settings);
    let mut scratch = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut scratch);
    self_adjoint_evd(
        matrix.as_ref(),
        values.as_mut(),
        Some(vectors.as_mut()),
        Par::Seq,
        stack,
        settings,
    )
    .map_err(|_| Error::NoConvergence { method: "the dense eigensolver" })?;
    let falling = |index: usize| size - 1 - index;
    Ok((
        (0..size).map(|index| values[falling(index)]).collect(),
        Array2::from_shape_fn((size, count.min(size)), |(row, index)| {
            vectors[(row, falling(index))]
        }),
    ))
}
