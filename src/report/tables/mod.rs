//! The CSV tables of each workflow's result.

pub mod analogy;
mod topics;
pub use topics::topics;
mod find;

pub use find::find;
pub mod classify;

mod phrases;
pub use phrases::{phrase_pairs, phrases};

mod align;
pub use align::{align, align_summary};
