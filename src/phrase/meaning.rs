//! What an index says of any text: its neighbours, its classes, and how like another it is.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use super::nearest::cosine_of;
use super::rake::{Language, words_of};
use super::words::{ClassVector, Cooccurrence, stem};
use super::{Phrase, PhraseIndex};
use crate::corpus::{ClassCode, ClassLevel};
use crate::numeric::rank::largest;
use crate::text::StopWords;
use crate::text::lexicon::is_english;
use crate::{Error, Result};

/// The shares of spelling and of the last word in a similarity. The rest is the classes'.
const SPELLING_SHARE: f32 = 0.18;
const HEAD_SHARE: f32 = 0.08;
/// How far a suggestion discounts large classes, which every word has some patents in.
const SIZE_DISCOUNT: f32 = 0.3;

static STOP_WORDS: LazyLock<StopWords> = LazyLock::new(|| Language::English.stop_words());

impl PhraseIndex {
    /// The phrases nearest to `text` by cosine, exactly. `ranks` is the page, such as `0..50`.
    ///
    /// Equal scores go by support, then by text. Phrases that share no class with it are left out.
    /// Text that [`find`](Self::find) does not know gets a vector from its words, and it is an
    /// error if the index knows none of those either.
    pub fn neighbours(&self, text: &str, ranks: Range<usize>) -> Result<Vec<(Phrase<'_>, f32)>> {
        let found = self.find(text).map(|phrase| phrase.number);
        let composed;
        let mut query = found.map(|phrase| self.0.vectors.of(phrase));
        if query.is_none_or(|query| query.is_empty()) {
            let level = self.finest_level();
            composed = self.compose(
                &content_words(text),
                |other| other == level,
                |counts| counts.both,
                true,
            );
            query = Some(composed.row()).filter(|query| !query.is_empty() || found.is_some());
        }
        let query = query.ok_or_else(|| Error::Unknown {
            what: "phrase (no patent with class codes has any of its words)",
            name: text.to_owned(),
        })?;
        let nearest = self.0.vectors.nearest(query, ranks.end, found);
        Ok(nearest
            .into_iter()
            .skip(ranks.start)
            .map(|(phrase, score)| (self.phrase(phrase), score))
            .collect())
    }

    /// The paper's similarity (its Eq. 1): the cosine of two phrases' class counts, if it knows both.
    pub fn cosine(&self, first: &str, second: &str) -> Option<f32> {
        let vector = |text| Some(self.0.vectors.of(self.number_of(&words_of(text).join(" "))?));
        Some(cosine_of(vector(first)?, vector(second)?))
    }

    /// How alike any two phrases are, from 0 to 1.
    ///
    /// Most of it is the cosine of the classes that their words go with. The rest is for shared
    /// spelling, and for the same last word, which says what kind of thing a phrase names.
    pub fn similarity(&self, first: &str, second: &str) -> f32 {
        if abbreviates(first, second) || abbreviates(second, first) {
            return 1.0;
        }
        let words = [first, second].map(content_words);
        // Finer classes are too sparse to bring related words together.
        let broad = |level| {
            level == ClassLevel::Class || level == ClassLevel::Subclass.min(self.finest_level())
        };
        let [a, b] = words
            .each_ref()
            .map(|words| self.compose(words, broad, Cooccurrence::association, true));
        let classes = cosine_of(a.row(), b.row());
        let [a, b] = words.each_ref().map(|words| trigrams(words));
        let spelling = 2.0 * a.intersection(&b).count() as f32 / (a.len() + b.len()).max(1) as f32;
        let [a, b] = words.each_ref().map(|words| words.last().map(|word| stem(word)));
        let head = f32::from(a.is_some() && a == b);
        (1.0 - SPELLING_SHARE - HEAD_SHARE) * classes
            + SPELLING_SHARE * spelling
            + HEAD_SHARE * head
    }

    /// Up to `count` class codes at `level` for free text, the likeliest first, each with its share
    /// of the evidence. A level finer than the index has gives the finest that it has.
    pub fn suggest_classes(
        &self,
        text: &str,
        level: ClassLevel,
        count: usize,
    ) -> Vec<(&ClassCode, f32)> {
        let level = level.min(self.finest_level());
        let evidence = |counts: Cooccurrence| {
            counts.association() * (counts.both / (counts.word + 2.0)).sqrt()
                / counts.class.powf(SIZE_DISCOUNT)
        };
        let scores = self.compose(&content_words(text), |other| other == level, evidence, false);
        let total: f32 = scores.row().values.iter().sum();
        largest(scores.row().iter(), count)
            .into_iter()
            .map(|(class, score)| (&self.classes()[class], score / total))
            .collect()
    }

    fn compose(
        &self,
        words: &[String],
        wanted: impl Fn(ClassLevel) -> bool,
        weight: impl Fn(Cooccurrence) -> f32,
        balanced: bool,
    ) -> ClassVector {
        self.0.words.compose(words, self.classes(), wanted, weight, balanced)
    }

    /// The index's level or, if the patents' codes all stop short of it, theirs.
    fn finest_level(&self) -> ClassLevel {
        let levels = self.classes().iter().map(ClassCode::level);
        levels
            .clone()
            .find(|&level| level == self.0.level)
            .or_else(|| levels.max())
            .unwrap_or(self.0.level)
    }
}

fn content_words(text: &str) -> Vec<String> {
    let mut words = words_of(text);
    words.retain(|word| !STOP_WORDS.contains(word));
    words
}

/// Whether `short` is `long` written as one word, or its initials and not a word in its own right.
fn abbreviates(short: &str, long: &str) -> bool {
    let (letters, long) = (words_of(short).concat(), words_of(long));
    let initials = long.iter().filter_map(|word| word.chars().next());
    let is_acronym = || long.len() > 1 && letters.chars().eq(initials) && !is_english(short.trim());
    !letters.is_empty() && (letters == long.concat() || is_acronym())
}

fn trigrams(words: &[String]) -> BTreeSet<[char; 3]> {
    let padded = words.iter().map(|word| format!(" {} ", stem(word)).chars().collect::<Vec<_>>());
    padded.flat_map(|letters| letters.array_windows().copied().collect::<Vec<_>>()).collect()
}
