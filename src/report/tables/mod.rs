//! The CSV tables of each workflow's result.

pub mod analogy;
mod topics;
pub use topics::topics;
mod find;

pub use find::find;
pub mod classify;
