//! Bringing the forms of a word together: stemmers and lemmatizers.

mod lancaster;
mod lemma;
mod patent;
mod porter;
mod snowball;

use std::borrow::Cow;
use std::sync::Arc;

use super::PartOfSpeech;
use crate::store::{Stage, serde_as_stage};
use crate::{Error, Result};
pub use lancaster::Lancaster;
pub use lemma::{Lemmatizer, WordNet};
pub use patent::PatentStemmer;
pub use porter::Porter;
pub use snowball::Snowball;

/// Maps a word to its term.
///
/// It must be a pure function of its arguments, since it is asked only once per distinct word.
pub trait Normalizer: Send + Sync {
    /// The term of a lower-case `word`. An empty term drops the word.
    fn normalize<'a>(&self, word: &'a str, part_of_speech: Option<PartOfSpeech>) -> Cow<'a, str>;

    /// Whether text should be tagged for it.
    fn needs_part_of_speech(&self) -> bool {
        false
    }

    /// Its stored form. Only built-in normalizers have one.
    fn stage(&self) -> Result<Stage> {
        Err(Error::not_savable::<Self>())
    }
}

#[derive(Clone)]
pub(crate) struct AnyNormalizer(pub Arc<dyn Normalizer>);

serde_as_stage!(AnyNormalizer: Lancaster, Lemmatizer, PatentStemmer, Porter, Snowball, WordNet);
