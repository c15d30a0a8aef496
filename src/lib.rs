//! Mine patent text: from the export that an analyst has, to an answer.
//!
//! | Question | Start at |
//! |---|---|
//! | Which topics are here? | [`workflow::topics`] |
//! | Do they agree with an expert? | [`workflow::align`] |
//! | Which patents are analogous? | [`workflow::analogy`] |
//! | Which belong to this field? | [`workflow::find`] |
//! | What else is this phrase called? | [`workflow::phrases`] |
//! | Which class is this patent? | [`workflow::classify`] |
//!
//! Each stage works alone too, and a [`Pipeline`] composes them, the user's own included:
//!
//! ```
//! use patlas::prelude::*;
//!
//! let corpus = patlas::sample::patents(); // or patlas::read("lens-export.csv")?
//! let pipeline = Pipeline::new(Analyzer::patents(), Tfidf::default(), Nmf::new(11));
//! let model = pipeline.fit(&corpus)?;
//!
//! let h_index = HIndex.score(&corpus.labels(), model.documents().assignments())?;
//! let topics = model.transform(["A platoon leader broadcasts its braking intent."])?;
//! assert!(h_index > 0.0 && topics.assignments()[0].is_some());
//! # Ok::<(), patlas::Error>(())
//! ```
//!
//! The default features are `read`, for files, and `report`, for tables, figures and pages.
#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod context;
mod error;
mod numeric;
mod topic_id;

pub mod corpus;
pub mod metric;
pub mod mlp;
pub mod neighbours;
pub mod phrase;
pub mod pipeline;
#[cfg(feature = "read")]
pub mod read;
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
#[cfg(feature = "read")]
pub use read::{read, read_all};
pub use topic_id::TopicId;
pub use {ndarray, sprs};

/// The seed of every random method that is not given one.
pub const DEFAULT_SEED: u64 = 42;

/// The traits, and the types that most programs start from: `use patlas::prelude::*`.
pub mod prelude {
    pub use crate::metric::{Alignment, AlignmentMetric, HIndex};
    pub use crate::store::Saved;
    pub use crate::text::{Analyzer, Normalizer, Tokenizer};
    pub use crate::topic::{Auto, FittedTopicModel, Lda, Lsa, Nmf, OnlineLda, TopicModel};
    pub use crate::vectorize::{Counts, FittedVectorizer, Tfidf, Vectorizer};
    pub use crate::{Context, Corpus, Document, FittedPipeline, Pipeline};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
