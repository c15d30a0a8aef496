//! Results to hand over: CSV [`tables`], HTML [`pages`] with SVG figures, and the phrase [`Explorer`].
//!
//! Both modules have a function named after each workflow, and others named after it and a part.

mod explorer;
mod figure;
mod lists;
mod page;
pub mod pages;
mod table;
pub mod tables;
mod wording;

pub use explorer::{Explorer, Response};
pub use figure::Figure;
pub use page::Report;
pub use table::{Cell, Table};
