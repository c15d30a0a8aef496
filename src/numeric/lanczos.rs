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
const RANGE: f64 = 2e-3;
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

#[derive(Debug, PartialEq)]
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
        // The first size is often enough. A restart keeps some spare pairs, which widens the gap
        // that the last wanted pair converges by.
        let digits = -self.tolerance.log10().clamp(-6.0, -1.0);
        let mut size = 2 * self.count + (digits * 36.0) as usize;
        let keep = self.count + 2 * LANES;
        let growth = (self.count / 3).max(4 * LANES);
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

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;

    const NODES: usize = 1001;

    /// Half the adjacency matrix of a path, whose eigenvalues are close together and of both signs.
    fn path(block: &Rows) -> Rows {
        let mut image = Rows::zeros(NODES, block.columns());
        for (from, to) in (1..NODES).flat_map(|node| [(node, node - 1), (node - 1, node)]) {
            let sums = image.values_mut(to).iter_mut();
            sums.zip(block.values(from)).for_each(|(sum, value)| *sum += 0.5 * value);
        }
        image
    }

    fn solve(most_passes: usize) -> Eigenpairs {
        let lanczos = Lanczos { count: 3, tolerance: 1e-5, most_passes, seed: 1 };
        lanczos.solve(NODES, &mut path, &Context::default()).unwrap()
    }

    #[test]
    fn finds_the_eigenpairs_of_a_path() {
        let pairs = same_at_every_level(|| solve(1000));
        assert!(pairs.converged);
        for (index, value) in pairs.values.iter().enumerate() {
            let angle = PI * (index + 1) as f64 / (NODES + 1) as f64;
            assert!((value - angle.cos()).abs() < 3e-6, "eigenvalue {index} is {value}");
            let along = |node: usize| {
                f64::from(pairs.vectors.values(node)[index]) * (angle * (node + 1) as f64).sin()
            };
            let cosine = (0..NODES).map(along).sum::<f64>() / ((NODES + 1) as f64 / 2.0).sqrt();
            assert!(cosine.abs() > 0.99, "eigenvector {index} is off by {cosine}");
        }
    }

    #[test]
    fn says_when_the_passes_ran_out() {
        assert!(!solve(5).converged);
    }
}
