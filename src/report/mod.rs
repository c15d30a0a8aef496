//! Results as files to hand over.

mod table;
pub mod tables;

pub use table::{Cell, Table};
