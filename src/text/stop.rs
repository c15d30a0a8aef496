//! Words that carry no subject.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// An editable set of words to leave out. Words match as written, in any letter case, so that
/// stopping `based` keeps `base`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StopWords(BTreeSet<String>);

impl StopWords {
    /// English function words: [`nltk`](Self::nltk) and some more, such as `may` and `within`.
    /// Words such as `thin`, `fire`, `top` and `system`, which other lists hold, are not in it.
    pub fn english() -> Self {
        Self::nltk().with(include_str!("stop/english.txt").split_whitespace())
    }

    /// The 179 English words of NLTK's list, which the papers use.
    pub fn nltk() -> Self {
        include_str!("stop/nltk.txt").split_whitespace().collect()
    }

    /// German function words, and those of claims, such as `wobei` and `gekennzeichnet`.
    pub fn german() -> Self {
        include_str!("stop/german.txt").split_whitespace().collect()
    }

    /// French function words, and those of claims, such as `ledit` and `caractérisé`.
    pub fn french() -> Self {
        include_str!("stop/french.txt").split_whitespace().collect()
    }

    /// The drafting vocabulary of patents, such as `wherein` and `embodiment`.
    pub fn patents() -> Self {
        include_str!("stop/patents.txt").split_whitespace().collect()
    }

    pub(super) fn english_and_patents() -> Self {
        Self::english().with(Self::patents().iter())
    }

    /// Adds `words`.
    #[must_use]
    pub fn with<S: AsRef<str>>(mut self, words: impl IntoIterator<Item = S>) -> Self {
        self.0.extend(words.into_iter().map(|word| word.as_ref().to_lowercase()));
        self
    }

    /// Takes `words` out.
    #[must_use]
    pub fn without<S: AsRef<str>>(mut self, words: impl IntoIterator<Item = S>) -> Self {
        for word in words {
            self.0.remove(&word.as_ref().to_lowercase());
        }
        self
    }

    /// Whether it holds a lower-case `word`.
    pub fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    /// The words, in alphabetical order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

impl<S: AsRef<str>> FromIterator<S> for StopWords {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        Self::default().with(words)
    }
}
