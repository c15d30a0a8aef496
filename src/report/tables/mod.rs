//! The CSV tables of each workflow's result.

mod align;
mod analogy;
mod classify;
mod find;
mod phrases;
mod topics;

pub use align::{align, align_summary};
pub use analogy::{analogy, analogy_study};
pub use classify::{classify, classify_comparison, classify_documents};
pub use find::find;
pub use phrases::{phrases, phrases_pairs};
pub use topics::topics;
