//! Mine patent text.
#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod context;
mod error;
mod numeric;
mod topic_id;

pub mod corpus;

pub mod mlp;

pub mod metric;
pub mod neighbours;

pub mod phrase;

pub mod pipeline;

#[cfg(feature = "read")]
pub mod read;
#[cfg(feature = "read")]
pub use read::{read, read_all};
#[cfg(feature = "report")]
pub mod report;

pub mod sample;

pub mod store;

pub mod svm;

pub mod text;

pub mod topic;

pub mod umap;

pub mod vectorize;

pub mod workflow;

pub use context::{Context, Progress};
pub use corpus::{Corpus, Document};
pub use error::{Error, Result};
pub use pipeline::{FittedPipeline, Pipeline};
pub use topic_id::TopicId;
pub use {ndarray, sprs};

/// The seed of every random method that is not given one.
pub const DEFAULT_SEED: u64 = 42;

/// The traits, and the types that most programs start from: `use patlas::prelude::*`.
pub mod prelude {
    pub use crate::metric::{Alignment, AlignmentMetric, HIndex};
    pub use crate::store::Saved;
    pub use crate::text::{Analyzer, Normalizer, Tokenizer};
    pub use crate::topic::{FittedTopicModel, TopicModel};
    pub use crate::vectorize::{Counts, FittedVectorizer, Tfidf, Vectorizer};
    pub use crate::{Context, Corpus, Document, FittedPipeline, Pipeline};
}
