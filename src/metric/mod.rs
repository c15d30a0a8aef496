//! Scores: how well topics agree with an expert, and how well a classifier or a ranking does.
//!
//! ```
//! use patlas::TopicId;
//! use patlas::metric::{AlignmentMetric, HIndex};
//!
//! let labels = ["brakes", "brakes", "tyres", "tyres"];
//! let topics = [1, 1, 0, 0].map(|id| Some(TopicId(id)));
//! assert_eq!(HIndex.score(&labels, &topics)?, 1.0);
//! # Ok::<(), patlas::Error>(())
//! ```

mod alignment;
mod categories;
mod clustering;
mod coherence;
mod confusion;
mod contingency;
mod estimate;
mod experts;
mod h_index;
mod resample;
mod scores;

pub use alignment::{Alignment, AlignmentMetric};
pub use categories::{Categories, Label};
pub use clustering::{Ami, Ari, Nmi, VMeasure};
pub use coherence::Coherence;
pub use confusion::Confusion;
pub(crate) use confusion::count_classes;
pub use contingency::{CategoryRow, Contingency, TopicRow};
pub use estimate::Estimate;
pub use experts::Experts;
pub use h_index::{Dispersion, HIndex, Purity};
pub use scores::{CalibrationBin, Reliability, average_precision};
