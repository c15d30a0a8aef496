//! The largest eigenpairs of a symmetric operator, by block Lanczos with thick restarts.

use ndarray::Axis;

use super::dense::join;
use super::eigen;
use super::krylov::{Krylov, Operator};
use super::rows::Rows;
use super::simd::LANES;
use crate::{Context, Result};

/// An eigenvalue below this in size cannot be told from 0.
pub const NEGLIGIBLE: f64 = 1e-10;

/// In `f32`, one start resolves eigenvalues down to this share of the largest that it finds.
const RANGE: f64 = 1e-4;
/// Eigenvalues that differ by less than this share may be copies of one.
const SAME: f64 = 1e-4;

/// What to look for.
pub struct Lanczos {
    /// How many eigenpairs: from 1 to the operator's dimension.
    pub count: usize,
    /// A pair has converged when `|M y - θ y| <= tolerance * |θ|`.
    pub tolerance: f64,
    /// About how often the operator may be applied.
    pub most_passes: usize,
    pub seed: u64,
}

pub struct Eigenpairs {
    /// Largest first.
    pub values: Vec<f64>,
    /// Orthonormal columns.
    pub vectors: Rows,
    /// If not, the passes ran out, and these are the best pairs so far.
    pub converged: bool,
}

impl Lanczos {
    /// Solves for an operator that is scaled so that no eigenvalue is much above 1 in size.
    pub fn solve(
        &self,
        dimension: usize,
        operator: &mut Operator<'_>,
        context: &Context,
    ) -> Result<Eigenpairs> {
        let keep = self.count + 32;
        let growth = (self.count / 3).max(64);
        let mut size = 2 * self.count + 96;
        let mut krylov = Krylov::new(dimension, self.seed);
        let (mut wanted, mut locked, mut passes) = (self.count, 0, 0);
        let mut last_sum = f64::NEG_INFINITY;
        loop {
            while krylov.len() < size.min(dimension) {
                krylov.extend(operator);
                passes += 1;
                context.step("decomposing", passes.min(self.most_passes), self.most_passes)?;
            }
            let (values, vectors) = eigen::symmetric(krylov.projected(), keep)?;
            let first =
                |count: usize| vectors.view().split_at(Axis(1), count.min(vectors.ncols())).0;
            let resolved = locked + resolved(&values[locked..wanted]);
            let residuals = krylov.residual_norms(first(resolved));
            let small = |(residual, value): (&f64, &f64)| {
                *residual <= self.tolerance * value.abs() + NEGLIGIBLE
            };
            let converged = residuals.iter().zip(&values).all(small);
            let found = &values[..self.count];
            let sum: f64 = found.iter().sum();
            let gained = sum - last_sum > SAME * found[self.count - 1].abs();
            let in_time = passes < self.most_passes;

            if in_time && !converged {
                krylov.restart(&values, first(keep));
                size = keep + growth;
            } else if in_time && resolved < self.count {
                // The small eigenvalues drowned in the rounding of the large: seek them afresh.
                locked = resolved;
                krylov.restart(&values, first(locked));
                krylov.forget_residual();
            } else if in_time && gained && krylov.len() < dimension && may_lack_copies(found) {
                // The largest eigenvalue that a new start finds shows whether any was missed.
                (wanted, last_sum) = (self.count + 1, sum);
                krylov.restart(&values, first(self.count));
                krylov.forget_residual();
            } else {
                let vectors = join(&krylov.combine(first(self.count)));
                return Ok(Eigenpairs {
                    values: found.to_vec(),
                    vectors,
                    converged: converged && in_time,
                });
            }
        }
    }
}

/// How many of the falling `values` of one start stand clear of its rounding errors.
fn resolved(values: &[f64]) -> usize {
    let largest = values[0].abs();
    values.iter().take_while(|value| largest < NEGLIGIBLE || value.abs() >= RANGE * largest).count()
}

/// One start finds at most a block's worth of copies of an eigenvalue. If it found that many, more
/// may exist, and they would displace the last of `values`.
fn may_lack_copies(values: &[f64]) -> bool {
    let same = |larger: f64, smaller: f64| larger - smaller <= SAME * larger.abs() + NEGLIGIBLE;
    let last = values[values.len() - 1];
    values.windows(LANES).any(|run| same(run[0], run[LANES - 1]) && !same(run[LANES - 1], last))
}
