//! Variational Bayes, one batch at a time.

use rand::RngExt;
use rayon::prelude::*;

use super::fitted::{FittedLda, Inference};
use super::priors::Priors;
use super::{check_weights, one_row};
use crate::Result;
use crate::error::ensure;
use crate::numeric::mixture::{Mixture, column_sums};
use crate::numeric::random::stream;
use crate::numeric::rows::Rows;
use crate::numeric::simd::{Lanes, vectorized};
use crate::numeric::sparse::Sparse;
use crate::topic::infer::{Inferrer, Patience, weigh_terms};
use crate::vectorize::TermMatrix;

/// Update `t` moves the topics by `(DELAY + t)^-DECAY`.
const DELAY: f64 = 10.0;
const DECAY: f64 = 0.7;
/// The updates that warm up, where there are enough.
pub const WARM_UP: usize = 30;

/// Topics that are being learnt from a stream of batches, made by
/// [`OnlineLda::stream`](super::OnlineLda::stream). It holds two numbers per term and topic,
/// however many documents pass through.
#[derive(Clone, Debug)]
pub struct LdaStream {
    priors: Priors,
    /// λ, the Dirichlet parameters of the topics, with a row per term.
    lambda: Rows,
    /// `exp E[ln β]`, up to date only for the terms of the current batch.
    terms: Rows,
    warm_up: usize,
    updates: usize,
    documents: usize,
}

/// Documents, and the same entries by term.
pub(super) struct Batch<'a> {
    by_document: &'a TermMatrix,
    by_term: Sparse<'static>,
}

impl<'a> Batch<'a> {
    pub fn new(by_document: &'a TermMatrix) -> Self {
        Self { by_document, by_term: by_document.sparse().transpose() }
    }
}

impl LdaStream {
    pub(super) fn start(columns: usize, priors: Priors, warm_up: usize, seed: u64) -> Self {
        let terms = Rows::zeros(columns, priors.document.len());
        let (mut lambda, mut random) = (terms.clone(), stream(seed, []));
        for term in 0..columns {
            // The mean and variance of Hoffman's Gamma(100, 1/100).
            lambda.values_mut(term).fill_with(|| random.random_range(0.827..1.173));
        }
        Self { priors, lambda, terms, warm_up, updates: 0, documents: 0 }
    }

    /// Learns from one more batch of documents. Batches of about a thousand work well, and each
    /// should be a fair sample of the whole: later ones count for more.
    pub fn partial_fit(&mut self, batch: &TermMatrix) -> Result<()> {
        batch.require_columns(self.lambda.len())?;
        check_weights(batch)?;
        if batch.entries() > 0 {
            self.documents += batch.rows();
            self.learn_from_sample(batch, self.documents);
        }
        Ok(())
    }

    /// The topics so far. Its [`documents`](crate::topic::FittedTopicModel::documents) are none,
    /// since a stream keeps none: call `transform` on each batch.
    pub fn model(&self) -> Result<FittedLda> {
        ensure::enough("batches with a term", self.updates, 1)?;
        FittedLda::new(self.lambda.to_array(), self.priors.clone(), Inference::Variational)
    }

    /// One step of stochastic variational inference, for a corpus of so many `documents`.
    pub(super) fn learn_from_sample(&mut self, sample: &TermMatrix, documents: usize) {
        let rate = (DELAY + self.updates as f64).powf(-DECAY) as f32;
        self.update(&Batch::new(sample), rate, documents as f32 / sample.rows() as f32);
    }

    /// Infers the batch's topics, and moves λ by `rate` towards what a corpus of `scale`
    /// such batches would make it.
    pub(super) fn update(&mut self, batch: &Batch<'_>, rate: f32, scale: f32) {
        let variational = self.updates >= self.warm_up;
        let occurs = |term| batch.by_term.row(term).len() > 0;
        weigh_terms(&self.lambda, column_sums(&self.lambda), variational, occurs, &mut self.terms);
        let prior = one_row(&self.priors.document);
        let patience = if self.warm_up > 0 { Patience::HASTY } else { Patience::THOROUGH };
        let inferrer = Inferrer { terms: &self.terms, prior: prior.row(0), variational, patience };
        let counts = inferrer.counts(batch.by_document);

        let mut weights = counts.clone();
        weights.par_rows_mut().enumerate().with_min_len(512).for_each(|(document, weights)| {
            vectorized!(simd => inferrer.weigh(simd, counts.row(document), weights));
        });
        let term_prior = one_row(&vec![self.priors.term; prior.columns()]);
        let scratch = || (Mixture::default(), vec![Lanes::ZERO; prior.stride()]);
        let rows = self.lambda.par_rows_mut().enumerate().with_min_len(128);
        rows.for_each_init(scratch, |(mixture, gradient), (term, lambda)| {
            let (documents, beta) = (batch.by_term.row(term), self.terms.row(term));
            vectorized!(simd => {
                mixture.stream_gradient(simd, &weights, documents, beta, gradient);
                for v in 0..lambda.len() {
                    let tokens = beta[v].load(simd) * std::mem::take(&mut gradient[v]).load(simd);
                    let target = term_prior.row(0)[v].load(simd) + tokens * scale;
                    let old = lambda[v].load(simd);
                    lambda[v].store(old * (1.0 - rate) + target * rate);
                }
            });
        });
        self.updates += 1;
    }
}
