//! The topics that [`Auto`](super::Auto) found.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::centres::Centres;
use super::view::{Scales, View};
use crate::Result;
use crate::error::ensure;
use crate::store::{Check, Checked, Saved, Stage};
use crate::topic::{DocumentTopics, FittedTopicModel};
use crate::vectorize::TermMatrix;

/// The topics that [`Auto`](super::Auto) found.
///
/// The documents that it was fitted on have exactly the shares that transforming them gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedAuto(Checked<Fitted>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fitted {
    scales: Scales,
    centres: Centres,
    documents: DocumentTopics,
}

impl Check for Fitted {
    fn check(&self) -> Result<()> {
        self.scales.check()?;
        self.centres.check()?;
        let (topics, terms) = self.centres.terms().dim();
        self.scales.require_widths(terms, self.centres.vector_length())?;
        ensure::shape("topics per document", topics, self.documents.topics())
    }
}

impl FittedAuto {
    pub(super) fn new(scales: Scales, centres: Centres, corpus: &View) -> Result<Self> {
        Ok(Self(Checked(Fitted { documents: centres.place(corpus)?, scales, centres })))
    }

    /// The topics of new documents, from their terms and from vectors like those that the model
    /// was fitted with. [`transform`](FittedTopicModel::transform) goes by the terms alone.
    pub fn transform_with_vectors(
        &self,
        matrix: &TermMatrix,
        vectors: ArrayView2<'_, f32>,
    ) -> Result<DocumentTopics> {
        self.0.centres.place(&self.0.scales.apply(matrix, Some(vectors))?)
    }
}

impl FittedTopicModel for FittedAuto {
    fn documents(&self) -> &DocumentTopics {
        &self.0.documents
    }

    fn term_weights(&self) -> ArrayView2<'_, f32> {
        self.0.centres.terms()
    }

    fn transform(&self, matrix: &TermMatrix) -> Result<DocumentTopics> {
        self.0.centres.place(&self.0.scales.apply(matrix, None)?)
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for FittedAuto {
    const NAME: &'static str = "auto";
}
