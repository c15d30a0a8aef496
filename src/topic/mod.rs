//! Topic models: from a document-term matrix to topics, and each document's share of them.

mod any;
mod auto;
mod documents;
mod infer;
mod lda;
mod loadings;
mod lsa;
mod nmf;

use std::any::Any;

use ndarray::ArrayView2;

use crate::error::ensure;
use crate::store::Stage;
use crate::vectorize::TermMatrix;
use crate::{Context, Error, Result};

pub use any::{AnyFittedModel, AnyTopicModel};
pub use auto::{Auto, Candidate, Choice, FittedAuto, Hints, TopicCount};
pub use documents::DocumentTopics;
pub use lda::{FittedLda, Lda, LdaStream, OnlineLda};
pub use lsa::{FittedLsa, Lsa};
pub use nmf::{FittedNmf, Loss, Nmf};

/// Settings from which topics are learnt.
pub trait TopicModel: Send + Sync {
    /// What it learns.
    type Fitted: FittedTopicModel;

    /// Checks the settings and learns topics from `matrix`, reporting to `context`.
    fn fit_with(&self, matrix: &TermMatrix, context: &Context) -> Result<Self::Fitted>;

    /// [`fit_with`](Self::fit_with), unwatched.
    fn fit(&self, matrix: &TermMatrix) -> Result<Self::Fitted> {
        self.fit_with(matrix, &Context::default())
    }
}

/// Learnt topics.
pub trait FittedTopicModel: Any + Send + Sync {
    /// The topics of the documents that it was fitted on.
    fn documents(&self) -> &DocumentTopics;

    /// How strongly each term (a column) marks each topic (a row).
    fn term_weights(&self) -> ArrayView2<'_, f32>;

    /// The topics of new documents. A document's result does not depend on the others.
    fn transform(&self, matrix: &TermMatrix) -> Result<DocumentTopics>;

    /// Its stored form. Only built-in models have one.
    fn stage(&self) -> Result<Stage> {
        Err(Error::not_savable::<Self>())
    }
}

/// The most topics that a model takes.
pub const MAX_TOPICS: usize = 10_000;

fn check_topic_count(topics: usize) -> Result<()> {
    ensure::nonzero("the number of topics", topics)?;
    ensure::limit("the number of topics", topics, MAX_TOPICS)
}

/// Fails unless there is something to learn from.
fn require_terms(matrix: &TermMatrix) -> Result<()> {
    ensure::enough("documents with a term", matrix.iter().filter(|row| !row.is_empty()).count(), 1)
}

/// The columns of a topic's `count` largest positive weights, largest first.
pub(crate) fn top_columns(weights: ndarray::ArrayView1<'_, f32>, count: usize) -> Vec<usize> {
    let marking = weights.iter().copied().enumerate().filter(|&(_, weight)| weight > 0.0);
    crate::numeric::rank::largest(marking, count).into_iter().map(|(column, _)| column).collect()
}
