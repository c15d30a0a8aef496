//! From terms to a document-term matrix.
//!
//! ```
//! use patlas::prelude::*;
//!
//! let terms = Analyzer::patents().analyze(["A valve for a pump.", "A pump housing."])?;
//! let tfidf = Tfidf::default().fit(&terms)?;
//! let matrix = tfidf.transform(&terms)?;
//! assert_eq!(tfidf.vocabulary().words(), ["housing", "pump", "valve"]);
//! assert_eq!(matrix.row(0).columns, [1, 2]);
//! # Ok::<(), patlas::Error>(())
//! ```

mod any;
mod census;
mod characters;
mod counts;
mod gram;
mod matrix;
mod rules;
mod tfidf;
mod usage;
mod vocabulary;

use crate::store::Stage;
use crate::text::Terms;
use crate::{Error, Result};
pub use any::{AnyFittedVectorizer, AnyVectorizer};
pub use census::Census;
pub(crate) use characters::CharacterGrams;
pub use counts::{Counts, FittedCounts};
pub use matrix::{Row, TermMatrix, Values};
pub use rules::{Frequency, VocabularyRules};
pub use tfidf::{FittedTfidf, Norm, Tfidf, Weighting};
pub use vocabulary::Vocabulary;

/// Settings from which a corpus's columns and their weights are learnt.
pub trait Vectorizer: Send + Sync {
    /// What it learns.
    type Fitted: FittedVectorizer;

    /// Learns the vocabulary, and any weights, from `terms`.
    fn fit(&self, terms: &Terms) -> Result<Self::Fitted>;
}

/// Turns any documents into rows with fixed columns.
pub trait FittedVectorizer: Send + Sync + 'static {
    /// What each column stands for.
    fn vocabulary(&self) -> &Vocabulary;

    /// One row per document. Terms outside the vocabulary are ignored.
    fn transform(&self, terms: &Terms) -> Result<TermMatrix>;

    /// Its stored form. Only built-in vectorizers have one.
    fn stage(&self) -> Result<Stage> {
        Err(Error::not_savable::<Self>())
    }
}
