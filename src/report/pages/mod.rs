//! The HTML [`Report`](super::Report) of each workflow's result.
//!
//! Each takes the corpus that the result is of, and fails if it has another length. A `seed` fixes
//! the sample and the layout of a map.

mod align;
mod analogy;
mod charts;
mod classify;
mod draft;
mod find;
mod groups;
mod landscape;
mod listing;
mod phrases;
mod topics;

pub use align::align;
pub use analogy::analogy;
pub use classify::{classify, classify_documents};
pub use find::find;
pub use phrases::phrases;
pub(super) use phrases::timeline;
pub use topics::topics;
