//! One module per question. Each has the default that measures best, and a `paper` preset.

pub mod align;
pub mod analogy;
pub mod classify;
pub mod find;
pub mod phrases;
pub mod topics;
