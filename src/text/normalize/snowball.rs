//! The Snowball stemmers.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use super::{Normalizer, PartOfSpeech};
use crate::Result;
use crate::store::{Saved, Stage};

/// The Snowball stemmer of a language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Snowball {
    /// English, also known as Porter2.
    #[default]
    English,
}

impl Normalizer for Snowball {
    fn normalize<'a>(&self, word: &'a str, _: Option<PartOfSpeech>) -> Cow<'a, str> {
        Stemmer::create(Algorithm::English).stem(word)
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for Snowball {
    const NAME: &'static str = "snowball";
}
