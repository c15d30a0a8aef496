//! Topics learnt by either kind of LDA.

use std::sync::OnceLock;

use ndarray::{Array2, ArrayView2, aview1};
use serde::{Deserialize, Serialize};

use super::priors::Priors;
use super::{PRIORS, check_size, check_weights, one_row, perplexity};
use crate::Result;
use crate::error::ensure;
use crate::numeric::digamma::LEAST_WEIGHT;
use crate::numeric::rows::Rows;
use crate::store::{Check, Checked, Saved, Stage};
use crate::topic::infer::{Inferrer, Patience, weigh_terms};
use crate::topic::{DocumentTopics, FittedTopicModel};
use crate::vectorize::TermMatrix;

/// How a document's weights are found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Inference {
    /// Its expected tokens in each topic, plus the prior.
    Mean,
    /// Its expected tokens alone.
    Tokens,
    /// The mean of its variational posterior.
    Variational,
}

/// Topics learnt by [`Lda`](super::Lda) or [`OnlineLda`](super::OnlineLda).
///
/// Each row of its [`term_weights`](FittedTopicModel::term_weights) is a topic's probability of
/// every term.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedLda(Checked<Fitted>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fitted {
    probabilities: Array2<f32>,
    /// Each topic's tokens, with the prior counts.
    totals: Vec<f32>,
    priors: Priors,
    inference: Inference,
    documents: DocumentTopics,
    /// The topics as the kernel takes them, kept so that one document is quick to transform.
    #[serde(skip)]
    table: OnceLock<Rows>,
}

impl Check for Fitted {
    fn check(&self) -> Result<()> {
        let (topics, terms) = self.probabilities.dim();
        check_size(terms, topics)?;
        for found in [self.totals.len(), self.priors.document.len(), self.documents.topics()] {
            ensure::shape("topics", topics, found)?;
        }
        let in_range = self.probabilities.iter().all(|p| (0.0..=1.0).contains(p))
            && self.totals.iter().all(|total| (f32::MIN_POSITIVE..=1e30).contains(total))
            && self.priors.document.iter().chain([&self.priors.term]).all(|p| PRIORS.contains(p));
        ensure::valid(in_range, "a probability, total or prior of LDA is out of range")
    }
}

impl FittedLda {
    /// Takes each term's smoothed count in every topic. It has no documents yet.
    pub(super) fn new(terms: Array2<f32>, priors: Priors, inference: Inference) -> Result<Self> {
        let mut terms = terms.reversed_axes().as_standard_layout().into_owned();
        let mut totals = Vec::with_capacity(terms.nrows());
        for mut topic in terms.rows_mut() {
            let total = topic.iter().copied().map(f64::from).sum::<f64>() as f32;
            topic /= total;
            totals.push(total);
        }
        let documents = DocumentTopics::from_shares(Array2::zeros((0, totals.len())))?;
        let (probabilities, table) = (terms, OnceLock::new());
        Ok(Self(Checked(Fitted { probabilities, totals, priors, inference, documents, table })))
    }

    pub(super) fn with_documents(mut self, documents: DocumentTopics) -> Self {
        self.0.documents = documents;
        self
    }

    /// Infers the topics of the documents that it was fitted on, as it would those of any other.
    pub(super) fn describing(self, matrix: &TermMatrix) -> Result<Self> {
        let documents = self.transform(matrix)?;
        Ok(self.with_documents(documents))
    }

    /// α: each topic's prior count in a document, as given or as learnt.
    pub fn document_prior(&self) -> &[f32] {
        &self.0.priors.document
    }

    /// β: each term's prior count in a topic, as given or as learnt.
    pub fn term_prior(&self) -> f32 {
        self.0.priors.term
    }

    /// How well it predicts documents that it has not seen. Lower is better.
    ///
    /// A random half of each document's tokens gives its topics, and the other half is scored. So
    /// the result is comparable between models, numbers of topics and sets of any size, as long as
    /// the vocabulary is the same. It needs whole counts.
    pub fn perplexity(&self, held_out: &TermMatrix) -> Result<f64> {
        held_out.require_columns(self.0.probabilities.ncols())?;
        perplexity::by_completion(&self.probability_table(), self.document_prior(), held_out)
    }

    fn probability_table(&self) -> Rows {
        Rows::from_array(self.0.probabilities.mapv(|p| p.max(LEAST_WEIGHT)).t())
    }

    fn variational_table(&self) -> Rows {
        let lambda = Rows::from_array((&self.0.probabilities.t() * &aview1(&self.0.totals)).view());
        let mut table = Rows::zeros(lambda.len(), lambda.columns());
        weigh_terms(&lambda, one_row(&self.0.totals), true, |_| true, &mut table);
        table
    }
}

impl FittedTopicModel for FittedLda {
    fn documents(&self) -> &DocumentTopics {
        &self.0.documents
    }

    fn term_weights(&self) -> ArrayView2<'_, f32> {
        self.0.probabilities.view()
    }

    fn transform(&self, matrix: &TermMatrix) -> Result<DocumentTopics> {
        matrix.require_columns(self.0.probabilities.ncols())?;
        check_weights(matrix)?;
        let variational = self.0.inference == Inference::Variational;
        if !variational {
            matrix.require_counts("LDA by Gibbs sampling")?;
        }
        // Built outside the lock: a thread that waits for parallel work may steal another call.
        let terms = self.0.table.get().unwrap_or_else(|| {
            let table =
                if variational { self.variational_table() } else { self.probability_table() };
            self.0.table.get_or_init(|| table)
        });
        let prior = one_row(self.document_prior());
        let patience = Patience::THOROUGH;
        let inferrer = Inferrer { terms, prior: prior.row(0), variational, patience };
        let mut weights = inferrer.counts(matrix).to_array();
        if self.0.inference != Inference::Tokens {
            let rows = weights.rows_mut().into_iter().zip(matrix.iter());
            for (mut weights, _) in rows.filter(|(_, row)| !row.is_empty()) {
                weights += &aview1(self.document_prior());
            }
        }
        DocumentTopics::from_shares(weights)
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for FittedLda {
    const NAME: &'static str = "lda";
}
