//! Latent Dirichlet allocation, by collapsed Gibbs sampling or by variational Bayes.

mod chain;
mod counts;
mod fitted;
mod gibbs;
mod layout;
mod online;
mod perplexity;
mod priors;
mod rounds;
mod stream;

use std::ops::RangeInclusive;

pub use fitted::FittedLda;
pub use gibbs::Lda;
pub use online::OnlineLda;
pub use stream::LdaStream;

use crate::Result;
use crate::error::ensure;
use crate::numeric::lockstep::CELLS;
use crate::numeric::rows::Rows;
use crate::vectorize::TermMatrix;

/// The priors for which no product in the kernels leaves the range of `f32`.
const PRIORS: RangeInclusive<f32> = 1e-6..=1e6;

fn check_priors(document_prior: f32, term_prior: f32) -> Result<()> {
    for (name, prior) in [("the document prior", document_prior), ("the term prior", term_prior)] {
        let (least, most) = PRIORS.into_inner();
        let expected = format_args!("from {least:e} to {most:e}");
        ensure::setting(PRIORS.contains(&prior), name, prior, expected)?;
    }
    Ok(())
}

/// Fails unless a table of this size can be held. The limit is 8 GiB of `f32`.
fn check_size(terms: usize, topics: usize) -> Result<()> {
    super::check_topic_count(topics)?;
    ensure::enough("terms", terms, 1)?;
    let cells = terms.saturating_mul(topics.next_multiple_of(CELLS));
    ensure::limit("the number of terms times the number of topics", cells, 1 << 31)
}

/// The sum of a matrix of counts. It fails past what the sampler's counters hold.
fn count_tokens(matrix: &TermMatrix) -> Result<usize> {
    let mut tokens = 0;
    for row in matrix.iter() {
        let length = row.values.iter().copied().map(f64::from).sum::<f64>() as usize;
        ensure::limit("the number of tokens in one document", length, 1 << f32::MANTISSA_DIGITS)?;
        tokens += length;
    }
    ensure::limit("the number of tokens", tokens, i32::MAX as usize)?;
    Ok(tokens)
}

fn one_row(values: &[f32]) -> Rows {
    let mut row = Rows::zeros(1, values.len());
    row.values_mut(0).copy_from_slice(values);
    row
}

/// Fails unless every entry is a weight that the kernels can divide by a small probability.
fn check_weights(matrix: &TermMatrix) -> Result<()> {
    matrix.require_non_negative()?;
    let largest = matrix.iter().flat_map(|row| row.values).fold(0.0, |a: f32, &b| a.max(b));
    ensure::limit("the largest entry", largest as usize, u32::MAX as usize)
}
