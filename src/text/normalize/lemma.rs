//! Lemmatizers, whose terms are real words.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Normalizer;
use crate::Result;
use crate::store::{Saved, Stage};
use crate::text::PartOfSpeech::{self, Noun, Verb};
use crate::text::affix::ends_with_any;
use crate::text::lexicon::{irregular_lemma, is_lemma, regular_lemmas};

/// The lengths of the last part of a compound that are looked up.
const HEAD_LENGTHS: std::ops::RangeInclusive<usize> = 5..=20;

/// NLTK's WordNet lemmatizer as it is called by default, which takes every word for a noun.
///
/// It keeps that one's faults: `was` becomes `wa`, and a word that WordNet lacks stays as it is.
/// [`Lemmatizer`] has neither.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct WordNet;

impl Normalizer for WordNet {
    fn normalize<'a>(&self, word: &'a str, _: Option<PartOfSpeech>) -> Cow<'a, str> {
        if let Some(lemma) = irregular_lemma(word, Noun) {
            return Cow::Borrowed(lemma);
        }
        // Of equally short lemmas, the word itself is the first.
        let shortest = regular_lemmas(word, Noun).min_by_key(|lemma| lemma.len());
        shortest
            .filter(|lemma| lemma.len() < word.len() || !is_lemma(word, Noun))
            .unwrap_or(word.into())
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for WordNet {
    const NAME: &'static str = "wordnet";
}

/// Finds a word's lemma for its part of speech, so that the noun `housing` stays and the verb
/// becomes `house`. An [`Analyzer`](crate::text::Analyzer) tags the text for it, and an untagged
/// word counts as a noun.
///
/// A word that WordNet lacks inflects as its last part does (`photodiodes`), or by the regular rules.
///
/// ```
/// use patlas::text::{Analyzer, normalize::Lemmatizer};
///
/// let analyzer = Analyzer::patents().normalizer(Lemmatizer);
/// assert_eq!(analyzer.terms("The housing holds two photodiodes.")?, ["housing", "hold", "photodiode"]);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lemmatizer;

impl Normalizer for Lemmatizer {
    fn normalize<'a>(&self, word: &'a str, part_of_speech: Option<PartOfSpeech>) -> Cow<'a, str> {
        let role = part_of_speech.unwrap_or(Noun);
        known_lemma(word, role)
            .or_else(|| {
                guessed_lemma(word, role).map(|guess| lemma_by_head(word, role).unwrap_or(guess))
            })
            .unwrap_or(word.into())
    }

    fn needs_part_of_speech(&self) -> bool {
        true
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for Lemmatizer {
    const NAME: &'static str = "lemmatizer";
}

fn known_lemma(word: &str, role: PartOfSpeech) -> Option<Cow<'_, str>> {
    let may_be_plural = role == Noun && looks_plural(word);
    match (word, role) {
        // WordNet's first reading of these is not the engineer's.
        ("axes", Noun) => Some("axis".into()),
        ("bases", Noun) => Some("base".into()),
        ("lens", _) => Some(word.into()),
        ("lenses", _) => Some("lens".into()),
        _ => irregular_lemma(word, role).map(Cow::Borrowed).or_else(|| {
            let itself = is_lemma(word, role).then_some(word.into());
            if itself.is_some() && !may_be_plural {
                return itself;
            }
            regular_lemmas(word, role).next().or(itself)
        }),
    }
}

fn looks_plural(word: &str) -> bool {
    let singular = ends_with_any(word, &["ss", "us", "is", "gas"]);
    word.len() > 3 && word.ends_with('s') && !singular
}

fn lemma_by_head(word: &str, role: PartOfSpeech) -> Option<Cow<'_, str>> {
    HEAD_LENGTHS.rev().find_map(|length| {
        let (modifier, head) = word.split_at_checked(word.len().checked_sub(length)?)?;
        let lemma = known_lemma(head, role).filter(|lemma| lemma != head)?;
        Some([modifier, &lemma].concat().into())
    })
}

/// The lemma by the regular rules, if the word looks inflected.
fn guessed_lemma(word: &str, role: PartOfSpeech) -> Option<Cow<'_, str>> {
    if !matches!(role, Noun | Verb) || word.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }

    if looks_plural(word) {
        return Some(match word.strip_suffix("ies") {
            Some(base) => [base, "y"].concat().into(),
            None if ends_with_any(word, &["sses", "xes", "ches", "shes", "gases"]) => {
                word[..word.len() - 2].into()
            }
            None => word[..word.len() - 1].into(),
        });
    }
    let base = word.strip_suffix("ed").or(word.strip_suffix("ing"));
    let base = base.filter(|base| role == Verb && base.len() > 2)?;
    Some(match base.as_bytes() {
        [.., b'i'] if word.ends_with("ed") => [&base[..base.len() - 1], "y"].concat().into(),
        [.., a, b] if a == b && b"bdgmnprt".contains(b) => base[..base.len() - 1].into(),
        _ if ends_with_any(base, &["at", "iz", "yz", "is", "ur", "bl", "pl", "c", "v"]) => {
            [base, "e"].concat().into()
        }
        _ => base.into(),
    })
}
