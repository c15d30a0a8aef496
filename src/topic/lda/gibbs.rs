//! The settings of LDA by collapsed Gibbs sampling.

use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::chain::Chain;
use super::fitted::{FittedLda, Inference};
use super::priors::Priors;
use super::{check_priors, check_size};
use crate::error::ensure;
use crate::numeric::rows::Rows;
use crate::topic::{DocumentTopics, TopicModel, require_terms};
use crate::vectorize::TermMatrix;
use crate::{Context, DEFAULT_SEED, Result};

/// Sweeps before the priors are first optimised, and between two optimisations.
const BURN_IN: usize = 50;
const OPTIMIZE_EVERY: usize = 10;
/// The topics are the mean of the last tenth of the sweeps, or of this many, which evens out noise.
const MOST_AVERAGED: usize = 50;

/// Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths and Steyvers, 2004).
///
/// It needs whole counts. [`OnlineLda`](super::OnlineLda) also takes weights.
///
/// ```
/// use patlas::prelude::*;
/// use patlas::topic::Lda;
///
/// let texts = ["A brake disc and a brake pad.", "An antenna array and a radio antenna."];
/// let terms = Analyzer::patents().analyze(texts)?;
/// let counts = Counts::default().fit(&terms)?.transform(&terms)?;
/// let model = Lda::new(2).iterations(200).fit(&counts)?;
/// assert_eq!(model.documents().weights().dim(), (2, 2));
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lda {
    topics: usize,
    iterations: usize,
    document_prior: f32,
    term_prior: f32,
    optimize_priors: bool,
    token_shares: bool,
    seed: u64,
}

impl Lda {
    /// Learns this many topics.
    pub fn new(topics: usize) -> Self {
        Self {
            topics,
            iterations: 500,
            document_prior: 0.1,
            term_prior: 0.01,
            optimize_priors: false,
            token_shares: false,
            seed: DEFAULT_SEED,
        }
    }

    /// Sets how often every token is sampled: 500 times by default.
    #[must_use]
    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// Sets α, the prior count of each topic in a document: 0.1 by default.
    #[must_use]
    pub fn document_prior(self, document_prior: f32) -> Self {
        Self { document_prior, ..self }
    }

    /// Sets β, the prior count of each term in a topic: 0.01 by default.
    #[must_use]
    pub fn term_prior(self, term_prior: f32) -> Self {
        Self { term_prior, ..self }
    }

    /// Learns an α for each topic, and β, at every tenth sweep from the 50th on.
    ///
    /// Topics may then differ widely in size, and common words gather in a few of them.
    #[must_use]
    pub fn optimize_priors(self, optimize_priors: bool) -> Self {
        Self { optimize_priors, ..self }
    }

    /// Weighs a document's topics by their shares of its tokens in the last sweep, with no prior
    /// added. A new document gets the expected shares of its tokens.
    #[must_use]
    pub fn token_shares(self, token_shares: bool) -> Self {
        Self { token_shares, ..self }
    }

    /// Sets the seed of the start and of the draws.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl TopicModel for Lda {
    type Fitted = FittedLda;

    fn fit_with(&self, matrix: &TermMatrix, context: &Context) -> Result<FittedLda> {
        ensure::nonzero("the number of iterations", self.iterations)?;
        check_priors(self.document_prior, self.term_prior)?;
        check_size(matrix.columns(), self.topics)?;
        matrix.require_counts("LDA by Gibbs sampling")?;
        require_terms(matrix)?;
        // Its many short parallel steps start sooner from inside the pool.
        rayon::scope(|_| self.sample(matrix, context))
    }
}

impl Lda {
    fn sample(&self, matrix: &TermMatrix, context: &Context) -> Result<FittedLda> {
        let document = vec![self.document_prior; self.topics];
        let mut priors = Priors { document, term: self.term_prior };
        let mut chain = Chain::start(matrix, self.topics, self.seed)?;
        let averaged = self.iterations.div_ceil(10).min(MOST_AVERAGED);
        let mut terms = Rows::zeros(matrix.columns(), self.topics);
        for sweep in 1..=self.iterations {
            chain.sweep(&priors, sweep);
            if self.optimize_priors && sweep >= BURN_IN && sweep.is_multiple_of(OPTIMIZE_EVERY) {
                priors.optimize(&chain);
            }
            if self.iterations - sweep < averaged {
                let counts = chain.term_counts();
                terms.par_rows_mut().enumerate().with_min_len(4096).for_each(|(term, sums)| {
                    counts.add_term_to(term, bytemuck::cast_slice_mut(sums));
                });
            }
            context.step("sampling", sweep, self.iterations)?;
        }

        let terms = terms.to_array().mapv_into(|sum| sum / averaged as f32 + priors.term);
        if !self.token_shares {
            drop(chain);
            return FittedLda::new(terms, priors, Inference::Mean)?.describing(matrix);
        }
        let mut tokens = Array2::zeros((matrix.rows(), self.topics));
        for (row, counts) in chain.document_counts() {
            tokens.row_mut(row).iter_mut().zip(counts).for_each(|(to, count)| *to = count);
        }
        let model = FittedLda::new(terms, priors, Inference::Tokens)?;
        Ok(model.with_documents(DocumentTopics::from_shares(tokens)?))
    }
}
