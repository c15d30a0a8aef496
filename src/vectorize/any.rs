//! Vectorizers of any type behind one type.

use std::fmt;
use std::sync::Arc;

use super::{FittedCounts, FittedTfidf, FittedVectorizer, TermMatrix, Vectorizer, Vocabulary};
use crate::Result;
use crate::store::{Stage, serde_as_stage};
use crate::text::Terms;

type Fit = dyn Fn(&Terms) -> Result<AnyFittedVectorizer> + Send + Sync;

/// Any [`Vectorizer`], for choosing one at run time or mixing several in a list.
#[derive(Clone)]
pub struct AnyVectorizer(Arc<Fit>);

impl AnyVectorizer {
    /// Hides the type of `vectorizer`.
    pub fn new(vectorizer: impl Vectorizer + 'static) -> Self {
        Self(Arc::new(move |terms| Ok(AnyFittedVectorizer::new(vectorizer.fit(terms)?))))
    }
}

impl Vectorizer for AnyVectorizer {
    type Fitted = AnyFittedVectorizer;

    fn fit(&self, terms: &Terms) -> Result<AnyFittedVectorizer> {
        (self.0)(terms)
    }
}

impl fmt::Debug for AnyVectorizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyVectorizer").finish_non_exhaustive()
    }
}

/// Any [`FittedVectorizer`].
#[derive(Clone)]
pub struct AnyFittedVectorizer(Arc<dyn FittedVectorizer>);

serde_as_stage!(AnyFittedVectorizer: FittedCounts, FittedTfidf);

impl AnyFittedVectorizer {
    /// Hides the type of `vectorizer`.
    pub fn new(vectorizer: impl FittedVectorizer) -> Self {
        Self(Arc::new(vectorizer))
    }
}

impl FittedVectorizer for AnyFittedVectorizer {
    fn vocabulary(&self) -> &Vocabulary {
        self.0.vocabulary()
    }

    fn transform(&self, terms: &Terms) -> Result<TermMatrix> {
        self.0.transform(terms)
    }

    fn stage(&self) -> Result<Stage> {
        self.0.stage()
    }
}

impl fmt::Debug for AnyFittedVectorizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyFittedVectorizer")
            .field("terms", &self.vocabulary().len())
            .finish_non_exhaustive()
    }
}
