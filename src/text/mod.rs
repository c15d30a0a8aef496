//! From text to terms: tokenize, tag, normalize, filter.
//!
//! An [`Analyzer`] composes the stages, and turns [`Texts`] into [`Terms`].

mod analyzer;
mod fields;
mod forms;
pub mod normalize;
mod stop;
mod terms;
mod texts;
pub mod tokenize;

pub use analyzer::{Analyzer, Numbers};
pub use fields::Fields;
pub use normalize::Normalizer;
pub use stop::StopWords;
pub use terms::{Occurrence, Terms};
pub use texts::Texts;
pub use tokenize::{PartOfSpeech, Token, Tokenizer};
