//! The settings of LDA by variational Bayes.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::priors::Priors;
use super::stream::{Batch, LdaStream, WARM_UP};
use super::{FittedLda, check_priors, check_size, check_weights};
use crate::error::ensure;
use crate::numeric::random::stream;
use crate::topic::{TopicModel, require_terms};
use crate::vectorize::TermMatrix;
use crate::{Context, DEFAULT_SEED, Result};

const BATCH_SIZE: usize = 1024;
/// By default a corpus of up to this many documents is one batch.
const SMALL_CORPUS: usize = 4 * BATCH_SIZE;

/// Latent Dirichlet allocation by online variational Bayes (Hoffman, Blei and Bach, 2010).
///
/// It takes counts or TF-IDF weights. A corpus that fits in one batch gets batch variational Bayes.
///
/// ```
/// use patlas::prelude::*;
/// use patlas::topic::OnlineLda;
///
/// let texts = ["A brake disc and a brake pad.", "An antenna array and a radio antenna."];
/// let terms = Analyzer::patents().analyze(texts)?;
/// let batch = Tfidf::default().fit(&terms)?.transform(&terms)?;
/// let at_once = OnlineLda::new(2).fit(&batch)?;
///
/// let mut stream = OnlineLda::new(2).stream(batch.columns())?;
/// stream.partial_fit(&batch)?;
/// assert_eq!(stream.model()?.transform(&batch)?.len(), at_once.documents().len());
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OnlineLda {
    topics: usize,
    passes: usize,
    warm_up: bool,
    batch_size: Option<usize>,
    document_prior: Option<f32>,
    term_prior: Option<f32>,
    seed: u64,
}

impl OnlineLda {
    /// Learns this many topics.
    pub fn new(topics: usize) -> Self {
        Self {
            topics,
            passes: 20,
            warm_up: true,
            batch_size: None,
            document_prior: None,
            term_prior: None,
            seed: DEFAULT_SEED,
        }
    }

    /// Sets how often `fit` reads every document: 20 times by default.
    #[must_use]
    pub fn passes(self, passes: usize) -> Self {
        Self { passes, ..self }
    }

    /// Sets whether the first updates use the parameters' means, as they do by default.
    ///
    /// Variational Bayes punishes small counts so hard that it keeps most of its random start.
    /// Without the warm-up it is the textbook method, and finds worse topics.
    #[must_use]
    pub fn warm_up(self, warm_up: bool) -> Self {
        Self { warm_up, ..self }
    }

    /// Sets how many documents `fit` reads for one update of the topics. By default that is 1,024,
    /// or all of a corpus of up to 4,096.
    #[must_use]
    pub fn batch_size(self, documents: usize) -> Self {
        Self { batch_size: Some(documents), ..self }
    }

    /// Sets α, the prior count of each topic in a document: 1 / topics by default.
    #[must_use]
    pub fn document_prior(self, prior: f32) -> Self {
        Self { document_prior: Some(prior), ..self }
    }

    /// Sets β, the prior count of each term in a topic: 1 / topics by default.
    #[must_use]
    pub fn term_prior(self, prior: f32) -> Self {
        Self { term_prior: Some(prior), ..self }
    }

    /// Sets the seed of the start and of the batches.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Starts to learn from batches of `columns` terms, for a corpus too large to hold.
    pub fn stream(&self, columns: usize) -> Result<LdaStream> {
        self.start(columns, WARM_UP)
    }

    fn start(&self, columns: usize, warm_up: usize) -> Result<LdaStream> {
        check_size(columns, self.topics)?;
        let [document, term] = [self.document_prior, self.term_prior]
            .map(|prior| prior.unwrap_or(1.0 / self.topics as f32));
        check_priors(document, term)?;
        let priors = Priors { document: vec![document; self.topics], term };
        Ok(LdaStream::start(columns, priors, if self.warm_up { warm_up } else { 0 }, self.seed))
    }
}

impl TopicModel for OnlineLda {
    type Fitted = FittedLda;

    fn fit_with(&self, matrix: &TermMatrix, context: &Context) -> Result<FittedLda> {
        let documents = matrix.rows();
        let by_default = if documents <= SMALL_CORPUS { SMALL_CORPUS } else { BATCH_SIZE };
        let batch_size = self.batch_size.unwrap_or(by_default);
        ensure::nonzero("the batch size", batch_size)?;
        ensure::nonzero("the number of passes", self.passes)?;
        require_terms(matrix)?;
        check_weights(matrix)?;
        rayon::scope(|_| self.learn(matrix, batch_size, context))
    }
}

impl OnlineLda {
    fn learn(
        &self,
        matrix: &TermMatrix,
        batch_size: usize,
        context: &Context,
    ) -> Result<FittedLda> {
        let documents = matrix.rows();

        let batches = documents.div_ceil(batch_size);
        let updates = self.passes.saturating_mul(batches);
        let mut topics =
            self.start(matrix.columns(), WARM_UP.min(updates - updates.div_ceil(4)))?;
        if batches == 1 {
            let batch = Batch::new(matrix);
            for pass in 1..=self.passes {
                topics.update(&batch, 1.0, 1.0);
                context.step("updating topics", pass, updates)?;
            }
        } else {
            let mut order: Vec<usize> = (0..documents).collect();
            for pass in 0..self.passes {
                order.shuffle(&mut stream(self.seed, [pass as u64]));
                for batch in 0..batches {
                    // Even batches, since a short last one would weigh as much as the others.
                    let rows =
                        &order[batch * documents / batches..(batch + 1) * documents / batches];
                    topics.learn_from_sample(&matrix.select(rows), documents);
                    context.step("updating topics", pass * batches + batch + 1, updates)?;
                }
            }
        }
        topics.model()?.describing(matrix)
    }
}
