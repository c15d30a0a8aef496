//! From text to terms: tokenize, tag, normalize, filter.
//!
//! An [`Analyzer`] composes the stages, and turns [`Texts`] into [`Terms`].

mod affix;
mod analyzer;
mod data;
mod fields;
mod forms;
pub(crate) mod lexicon;
pub mod normalize;
mod stop;
mod tagger;
mod terms;
mod texts;
pub mod tokenize;

pub use analyzer::{Analyzer, Numbers};
pub use fields::Fields;
pub(crate) use forms::Forms;
pub use normalize::Normalizer;
pub use stop::StopWords;
pub use tagger::Tagger;
pub(crate) use terms::Entry;
pub use terms::{Occurrence, Terms};
pub use texts::Texts;
pub use tokenize::{PartOfSpeech, Token, Tokenizer};
