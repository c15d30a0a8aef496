//! What phrase extraction needs to know of a language.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::Document;
use crate::text::PartOfSpeech::{Noun, Verb};
use crate::text::normalize::{Lemmatizer, Snowball};
use crate::text::{Normalizer, StopWords};

/// Things whose names only look like a verb's gerund.
#[rustfmt::skip]
const NOUNS_IN_ING: [&str; 44] = [
    "bearing", "building", "bushing", "casing", "casting", "ceiling", "cladding", "clothing", "coating",
    "coupling", "covering", "dressing", "engineering", "fairing", "filling", "fitting", "flooring",
    "footing", "gearing", "glazing", "grating", "heading", "housing", "landing", "lighting", "lining",
    "molding", "moulding", "opening", "packing", "parking", "piping", "railing", "ring", "setting",
    "siding", "spacing", "spring", "string", "thing", "timing", "tubing", "winding", "wing",
];

/// Words of [`Role::Generic`], some of which are stop words elsewhere.
pub const GENERIC_WORDS: [&str; 7] =
    ["apparatus", "device", "devices", "field", "system", "systems", "technical"];

static FILLERS: LazyLock<StopWords> =
    LazyLock::new(|| include_str!("fillers.txt").split_whitespace().collect());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Any,
    /// It may modify ("a heated bed"), but at the end it starts a clause ("a valve seated in").
    Participle,
    /// It names nothing alone, but does in "memory device".
    Generic,
    /// A verb or adverb of drafting, which ends a phrase.
    Filler,
}

/// The languages of European patents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Language {
    English,
    German,
    French,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::German, Self::French];

    /// The language that a document states or, since many exports state none, that it shows.
    pub fn of(document: &Document) -> Self {
        match document.language.as_deref() {
            Some("en") => Self::English,
            Some("de") => Self::German,
            Some("fr") => Self::French,
            _ => Self::shown_by(&document.abstract_text),
        }
    }

    pub fn shown_by(text: &str) -> Self {
        let mut votes = [0; Self::ALL.len()];
        for word in text.split(' ').take(30) {
            match word {
                "the" | "The" | "of" | "and" | "is" | "a" | "A" => votes[0] += 1,
                "der" | "Der" | "Die" | "das" | "und" | "mit" | "ein" | "Ein" | "eine" | "Eine"
                | "ist" => votes[1] += 1,
                "le" | "Le" | "la" | "La" | "les" | "et" | "un" | "Un" | "une" | "Une" | "est" => {
                    votes[2] += 1
                }
                _ => {}
            }
        }
        Self::ALL
            .into_iter()
            .min_by_key(|&language| -votes[language as usize])
            .unwrap_or(Self::English)
    }

    pub fn stop_words(self) -> StopWords {
        match self {
            Self::English => StopWords::english().with(StopWords::patents().iter()),
            Self::German => StopWords::german(),
            Self::French => StopWords::french(),
        }
    }

    /// The part that a word, if it is no stop word, can play in a phrase.
    pub fn role(self, word: &str) -> Role {
        let is_participle = || {
            word.len() > 4
                && word.ends_with("ed")
                && !word.ends_with("eed")
                && Lemmatizer.normalize(word, Some(Verb)) != word
        };
        match self {
            Self::English if FILLERS.contains(word) => Role::Filler,
            Self::English if GENERIC_WORDS.contains(&word) => Role::Generic,
            Self::English if is_participle() => Role::Participle,
            _ => Role::Any,
        }
    }

    /// What the forms of a word have in common.
    pub fn word_key(self, word: &str) -> Cow<'_, str> {
        match self {
            Self::English => match Lemmatizer.normalize(word, Some(Noun)) {
                noun if noun.ends_with("ing") && !NOUNS_IN_ING.contains(&&*noun) => {
                    Lemmatizer.normalize(&noun, Some(Verb)).into_owned().into()
                }
                noun => noun,
            },
            Self::German => Snowball::German.normalize(word, None),
            Self::French => Snowball::French.normalize(word, None),
        }
    }

    /// What the spellings of a phrase have in common.
    pub fn key(self, spelling: &str) -> String {
        spelling.split(' ').map(|word| self.word_key(word)).collect::<Vec<_>>().join(" ")
    }
}
