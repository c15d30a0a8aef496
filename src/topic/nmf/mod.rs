//! Non-negative matrix factorisation.

mod frobenius;
mod kullback_leibler;
mod start;

use std::sync::OnceLock;

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::loadings::TermLoadings;
use super::{DocumentTopics, FittedTopicModel, TopicModel, check_topic_count, require_terms};
use crate::error::ensure;
use crate::numeric::dense::Gram;
use crate::numeric::rows::Rows;
use crate::store::{Check, Checked, Saved, Stage};
use crate::vectorize::TermMatrix;
use crate::{Context, DEFAULT_SEED, Result};

/// Non-negative matrix factorisation: `X ≈ W H'`, with no negative entry in `W` or `H`.
///
/// Each topic is a column of `H`, and a document's shares are its row of `W`, scaled to a sum of 1.
/// It starts from the singular vectors (NNDSVDa) and minimises the squared error by coordinate
/// descent (HALS), or another [`Loss`]. It suits TF-IDF weights best.
///
/// ```
/// use patlas::prelude::*;
/// use patlas::topic::Nmf;
/// use patlas::vectorize::TermMatrix;
///
/// let rows = [[(0, 1.0), (1, 2.0)], [(0, 2.0), (1, 4.0)], [(2, 3.0), (3, 1.0)]];
/// let model = Nmf::new(2).fit(&TermMatrix::from_rows(4, rows)?)?;
/// let topics = model.documents().assignments();
/// assert!(topics[0] == topics[1] && topics[1] != topics[2]);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nmf {
    topics: usize,
    loss: Loss,
    iterations: usize,
    tolerance: f64,
    extrapolate: bool,
    seed: u64,
}

/// How [`Nmf`] measures the distance between `X` and `W H'`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Loss {
    /// The squared error.
    #[default]
    Frobenius,
    /// The generalised Kullback-Leibler divergence, which treats entries as counts. Each topic
    /// then sums to 1, as in probabilistic latent semantic analysis.
    KullbackLeibler,
}

impl Nmf {
    /// Finds `topics` topics. There must be at least as many documents.
    pub fn new(topics: usize) -> Self {
        Self {
            topics,
            loss: Loss::default(),
            iterations: 200,
            tolerance: 1e-5,
            extrapolate: true,
            seed: DEFAULT_SEED,
        }
    }

    /// Sets what is minimised, the squared error by default.
    #[must_use]
    pub fn loss(self, loss: Loss) -> Self {
        Self { loss, ..self }
    }

    /// Sets the most iterations, 200 by default.
    #[must_use]
    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// Stops when an iteration improves the fit by less than this share, 1e-5 by default.
    /// At 0, every iteration runs.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Whether each iteration carries the topics further the way that they last moved, which saves
    /// iterations. On by default. Without it, the iterates are those of scikit-learn's `cd` solver,
    /// or of its `mu` solver for [`Loss::KullbackLeibler`].
    #[must_use]
    pub fn extrapolate(self, extrapolate: bool) -> Self {
        Self { extrapolate, ..self }
    }

    /// Sets the seed of the start. The singular vectors hardly depend on it, so neither do the topics.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn check(&self, matrix: &TermMatrix) -> Result<()> {
        check_topic_count(self.topics)?;
        ensure::nonzero("the number of iterations", self.iterations)?;
        let tolerance = self.tolerance;
        ensure::setting(
            (0.0..1.0).contains(&tolerance),
            "the tolerance",
            tolerance,
            "from 0 to below 1",
        )?;
        require_terms(matrix)?;
        ensure::enough("documents for this number of topics", matrix.rows(), self.topics)?;
        matrix.require_non_negative()
    }
}

/// Where a solver starts: `W` and `H`, each with a column per topic.
struct Factors {
    documents: Rows,
    terms: Rows,
}

/// Where a solver ends.
struct Solution {
    /// `H`, scaled as the solver's own `project` expects.
    terms: Rows,
    error: f64,
    iterations: usize,
}

impl TopicModel for Nmf {
    type Fitted = FittedNmf;

    fn fit_with(&self, matrix: &TermMatrix, context: &Context) -> Result<FittedNmf> {
        self.check(matrix)?;
        // Its many short parallel steps start sooner from inside the pool.
        rayon::scope(|_| {
            let start = start::nndsvda(&matrix.sparse(), self.topics, self.seed, context)?;
            let solve = match self.loss {
                Loss::Frobenius => frobenius::solve,
                Loss::KullbackLeibler => kullback_leibler::solve,
            };
            let Solution { terms, error, iterations } =
                solve(self, &matrix.sparse(), start, context)?;
            let topics =
                Topics { loss: self.loss, terms: TermLoadings::new(terms), gram: OnceLock::new() };
            let documents = topics.shares(matrix)?;
            Ok(FittedNmf(Checked(Fitted { topics, documents, error, iterations })))
        })
    }
}

/// The topics that [`Nmf`] found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedNmf(Checked<Fitted>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fitted {
    topics: Topics,
    documents: DocumentTopics,
    error: f64,
    iterations: usize,
}

/// What it takes to place a document.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Topics {
    loss: Loss,
    terms: TermLoadings,
    /// `H'H`, kept so that placing a single document is quick.
    #[serde(skip)]
    gram: OnceLock<Array2<f32>>,
}

impl Topics {
    fn shares(&self, matrix: &TermMatrix) -> Result<DocumentTopics> {
        let terms = self.terms.by_term();
        if self.loss == Loss::KullbackLeibler {
            return DocumentTopics::from_shares(kullback_leibler::project(matrix, terms));
        }
        let gram = self.gram.get().unwrap_or_else(|| {
            // Not inside `get_or_init`: a thread that waits for the pool may be handed another call.
            let gram = Gram::of(terms);
            self.gram.get_or_init(|| gram)
        });
        DocumentTopics::from_shares(frobenius::project(&matrix.sparse(), terms, gram))
    }
}

impl Check for Fitted {
    fn check(&self) -> Result<()> {
        let weights = self.topics.terms.by_topic();
        ensure::shape("topics with term weights", self.documents.topics(), weights.nrows())?;
        ensure::valid(weights.iter().all(|&weight| weight >= 0.0), "a term weight is negative")
    }
}

impl FittedNmf {
    /// `|X - W H'|` after the last iteration: scikit-learn's `reconstruction_err_`.
    /// For [`Loss::KullbackLeibler`] it is the root of twice the divergence, as there.
    pub fn error(&self) -> f64 {
        self.0.error
    }

    /// How many iterations ran.
    pub fn iterations(&self) -> usize {
        self.0.iterations
    }
}

impl FittedTopicModel for FittedNmf {
    fn documents(&self) -> &DocumentTopics {
        &self.0.documents
    }

    fn term_weights(&self) -> ArrayView2<'_, f32> {
        self.0.topics.terms.by_topic()
    }

    fn transform(&self, matrix: &TermMatrix) -> Result<DocumentTopics> {
        matrix.require_columns(self.term_weights().ncols())?;
        matrix.require_non_negative()?;
        self.0.topics.shares(matrix)
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for FittedNmf {
    const NAME: &'static str = "nmf";
}
