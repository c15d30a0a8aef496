//! A document's topics, given the topics' terms.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use crate::numeric::digamma::{digamma, exp_relative};
use crate::numeric::mixture::Mixture;
use crate::numeric::rows::Rows;
use crate::numeric::simd::{Lanes, vectorized};
use crate::vectorize::{Row, TermMatrix};

const DOCUMENTS_PER_TASK: usize = 32;

/// When to stop iterating on a document.
#[derive(Clone, Copy)]
pub struct Patience {
    pub iterations: usize,
    /// The share of the document that may still change topic in one iteration.
    pub tolerance: f32,
}

impl Patience {
    pub const THOROUGH: Self = Self { iterations: 100, tolerance: 1e-3 };
    /// Enough while the topics themselves are still moving.
    pub const HASTY: Self = Self { iterations: 8, tolerance: 1e-2 };
}

/// Alternates between a document's weights on the topics and its tokens' topics.
pub struct Inferrer<'a> {
    /// Each term's weight in every topic.
    pub terms: &'a Rows,
    pub prior: &'a [Lanes],
    /// Weighs a topic by `exp ψ(count + α)`, as variational Bayes does, not by `count + α`.
    pub variational: bool,
    pub patience: Patience,
}

impl Inferrer<'_> {
    /// Each document's expected tokens in every topic.
    pub fn counts(&self, matrix: &TermMatrix) -> Rows {
        let mut counts = Rows::zeros(matrix.rows(), self.terms.columns());
        let stride = counts.stride();
        let tasks = counts.vectors_mut().par_chunks_mut(DOCUMENTS_PER_TASK * stride).enumerate();
        let scratch = || (Mixture::default(), vec![Lanes::ZERO; 2 * stride]);
        tasks.for_each_init(scratch, |(mixture, vectors), (task, counts)| {
            for (row, counts) in (task * DOCUMENTS_PER_TASK..).zip(counts.chunks_mut(stride)) {
                let row = matrix.row(row);
                vectorized!(simd => self.settle(simd, row, counts, mixture, vectors));
            }
        });
        counts
    }

    #[inline(always)]
    fn settle<S: Simd>(
        &self,
        simd: S,
        row: Row<'_>,
        counts: &mut [Lanes],
        mixture: &mut Mixture,
        vectors: &mut [Lanes],
    ) {
        let (weights, gradient) = vectors.split_at_mut(counts.len());
        mixture.gather(self.terms, row.iter());
        let settled = self.patience.tolerance * row.values.iter().sum::<f32>();
        for _ in 0..self.patience.iterations {
            self.weigh(simd, counts, weights);
            mixture.add_gradient(simd, weights, gradient);
            let mut moved = f32x16::splat(simd, 0.0);
            for ((count, weight), gradient) in counts.iter_mut().zip(&*weights).zip(&mut *gradient)
            {
                let expected = weight.load(simd) * gradient.load(simd);
                moved += (expected - count.load(simd)).abs();
                count.store(expected);
                *gradient = Lanes::ZERO;
            }
            if moved.reduce_sum() <= settled {
                break;
            }
        }
    }

    /// The weights that `counts` give the topics, up to a factor.
    #[inline(always)]
    pub fn weigh<S: Simd>(&self, simd: S, counts: &[Lanes], weights: &mut [Lanes]) {
        for ((weight, count), prior) in weights.iter_mut().zip(counts).zip(self.prior) {
            let gamma = count.load(simd) + prior.load(simd);
            weight.store(if self.variational { digamma(gamma) } else { gamma });
        }
        if self.variational {
            exp_relative(simd, weights);
        }
    }
}

/// Weighs each term (a row) in every topic, up to a factor, by `exp E[ln β]` or else by `E[β]`
/// under the Dirichlet parameters `lambda`. Rows that are not `needed` are left as they are.
pub fn weigh_terms(
    lambda: &Rows,
    mut totals: Rows,
    variational: bool,
    needed: impl Fn(usize) -> bool + Sync,
    terms: &mut Rows,
) {
    // The padding is divided by 1, which leaves it far below every topic.
    let topics = totals.columns();
    bytemuck::cast_slice_mut(totals.vectors_mut())[topics..].fill(1.0_f32);
    if variational {
        vectorized!(simd => for total in totals.vectors_mut() {
            total.store(digamma(total.load(simd)));
        });
    }
    let rows = terms.par_rows_mut().enumerate().with_min_len(512);
    rows.filter(|&(term, _)| needed(term)).for_each(|(term, row)| {
        vectorized!(simd => {
            for ((weight, lambda), total) in row.iter_mut().zip(lambda.row(term)).zip(totals.row(0)) {
                let (lambda, total) = (lambda.load(simd), total.load(simd));
                weight.store(if variational { digamma(lambda) - total } else { lambda / total });
            }
            if variational {
                exp_relative(simd, row);
            }
        });
    });
}
