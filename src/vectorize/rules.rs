//! Choosing the terms of a vocabulary.

use std::cmp::Reverse;
use std::fmt;
use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Census;
use super::Vocabulary;
use super::gram::{Gram, MAX_WORDS};
use super::usage::{self, Usage};
use crate::error::ensure;
use crate::store::{Check, Checked};
use crate::text::Entry;
use crate::text::{Terms, lexicon};
use crate::{Error, Result};

/// A number of documents, as a count or as a fraction of the corpus.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Frequency {
    /// This many documents.
    Count(usize),
    /// This fraction of the documents, from 0 to 1.
    Fraction(f64),
}

impl Frequency {
    fn of(self, documents: usize) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            // Rounded, so that 0.07 of 100 is 7 and not just above it.
            Self::Fraction(fraction) => (fraction * documents as f64 * 1e6).round() / 1e6,
        }
    }
}

impl fmt::Display for Frequency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count} documents"),
            Self::Fraction(fraction) => write!(f, "{fraction} of the documents"),
        }
    }
}

/// Which words and n-grams become columns. The default is every single word.
///
/// ```
/// use patlas::vectorize::{Frequency, Tfidf, VocabularyRules};
///
/// let rules = VocabularyRules::default().ngrams(1..=2).min_documents(Frequency::Count(5));
/// let tfidf = Tfidf::new(rules).sublinear(true);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VocabularyRules(Checked<Settings>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Settings {
    ngrams: RangeInclusive<usize>,
    min_documents: Frequency,
    max_documents: Frequency,
    max_terms: Option<usize>,
    spelling: Option<Frequency>,
}

impl Check for Settings {
    fn check(&self) -> Result<()> {
        let lengths =
            !self.ngrams.is_empty() && *self.ngrams.start() >= 1 && *self.ngrams.end() <= MAX_WORDS;
        ensure::setting(
            lengths,
            "ngrams",
            format_args!("{:?}", self.ngrams),
            format_args!("a range within 1..={MAX_WORDS}"),
        )?;
        for (name, limit) in [
            ("min_documents", self.min_documents),
            ("max_documents", self.max_documents),
            ("spelling", self.spelling.unwrap_or(Frequency::Count(0))),
        ] {
            if let Frequency::Fraction(fraction) = limit {
                ensure::setting(
                    (0.0..=1.0).contains(&fraction),
                    name,
                    fraction,
                    "a fraction from 0 to 1",
                )?;
            }
        }
        ensure::nonzero("max_terms", self.max_terms.unwrap_or(1))
    }
}

impl Default for VocabularyRules {
    fn default() -> Self {
        Self(Checked(Settings {
            ngrams: 1..=1,
            min_documents: Frequency::Count(1),
            max_documents: Frequency::Fraction(1.0),
            max_terms: None,
            spelling: None,
        }))
    }
}

impl VocabularyRules {
    /// Sets how many words a term may have, at most 4. An n-gram skips stop words, but never
    /// crosses punctuation or the end of a field.
    #[must_use]
    pub fn ngrams(mut self, lengths: RangeInclusive<usize>) -> Self {
        self.0.ngrams = lengths;
        self
    }

    /// Drops terms that are in fewer documents than this.
    #[must_use]
    pub fn min_documents(mut self, limit: Frequency) -> Self {
        self.0.min_documents = limit;
        self
    }

    /// Drops terms that are in more documents than this.
    #[must_use]
    pub fn max_documents(mut self, limit: Frequency) -> Self {
        self.0.max_documents = limit;
        self
    }

    /// Keeps only the terms that occur most often. Of equals, the alphabetically first stay.
    #[must_use]
    pub fn max_terms(mut self, terms: usize) -> Self {
        self.0.max_terms = Some(terms);
        self
    }

    /// Drops words that are not English by WordNet, unless they are in at least `trusted_from`
    /// documents. So slips and scanning errors go, and the corpus's own technical words stay.
    #[must_use]
    pub fn spelling(mut self, trusted_from: Frequency) -> Self {
        self.0.spelling = Some(trusted_from);
        self
    }

    /// The vocabulary that these rules choose from `terms`.
    pub fn fit(&self, terms: &Terms) -> Result<Vocabulary> {
        let entries: Vec<_> = terms.entries().iter().collect();
        self.choose(terms.documents(), &entries, usage::words(terms), |words, least| {
            usage::phrases(terms, words, &self.0.ngrams, least)
        })
    }

    /// The vocabulary that they choose from all the terms that `census` has counted.
    pub fn fit_census(&self, census: &Census) -> Result<Vocabulary> {
        let (wanted, counted) = (*self.0.ngrams.end(), census.longest());
        ensure::setting(
            wanted <= counted,
            "the longest n-gram",
            wanted,
            format_args!("at most the census's {counted}"),
        )?;
        let sorted = census.sorted();
        self.choose(census.documents(), &sorted.entries, sorted.words.clone(), |words, least| {
            let frequent = |&(gram, usage): &(Gram, Usage)| {
                let known = gram.ids().all(|id| words[id].documents > 0);
                known && usage.documents >= least && self.0.ngrams.contains(&gram.ids().count())
            };
            sorted.phrases().filter(frequent).collect()
        })
    }

    /// `entries` are in alphabetical order, with the usage of each in `words`. `phrases` lists the
    /// n-grams of the words still in use that are in at least a number of documents.
    fn choose(
        &self,
        documents: usize,
        entries: &[&Entry],
        mut words: Vec<Usage>,
        phrases: impl FnOnce(&[Usage], u32) -> Vec<(Gram, Usage)>,
    ) -> Result<Vocabulary> {
        let rules = &self.0;
        rules.check()?;
        ensure::enough("documents", documents, 1)?;
        ensure::limit("the number of documents", documents, u32::MAX as usize - 1)?;
        let least = (rules.min_documents.of(documents).ceil() as u32).max(1);
        let most = rules.max_documents.of(documents).floor() as u32;

        let any_word = words.iter().any(|usage| usage.documents > 0);
        survives(any_word, || {
            let filters = "tokenizing and the stop-word, number and length filters";
            format!("{filters} (do the documents have a title or an abstract?)")
        })?;
        if let Some(trusted_from) = rules.spelling {
            forget_misspelled(entries, &mut words, trusted_from.of(documents));
            let any_word = words.iter().any(|usage| usage.documents > 0);
            survives(any_word, || format!("spelling ({trusted_from})"))?;
        }
        let mut chosen: Vec<(Gram, Usage)> = Vec::new();
        if *rules.ngrams.end() > 1 {
            chosen = phrases(&words, least);
        }
        if *rules.ngrams.start() == 1 {
            let frequent =
                words.into_iter().enumerate().filter(|(_, usage)| usage.documents >= least);
            chosen.extend(frequent.map(|(id, usage)| (Gram::new([id]), usage)));
        }
        survives(!chosen.is_empty(), || {
            format!("min_documents ({}) with ngrams {:?}", rules.min_documents, rules.ngrams)
        })?;
        chosen.retain(|(_, usage)| usage.documents <= most);
        survives(!chosen.is_empty(), || format!("max_documents ({})", rules.max_documents))?;
        if let Some(cap) = rules.max_terms.filter(|&cap| cap < chosen.len()) {
            chosen.select_nth_unstable_by_key(cap, |&(gram, usage)| {
                (Reverse(usage.occurrences), gram)
            });
            chosen.truncate(cap);
        }
        chosen.par_sort_unstable_by_key(|&(gram, _)| gram);
        Ok(Vocabulary::new(documents, entries, &chosen))
    }
}

fn forget_misspelled(entries: &[&Entry], words: &mut [Usage], trusted_from: f64) {
    words.par_iter_mut().enumerate().with_min_len(256).for_each(|(id, usage)| {
        if f64::from(usage.documents) < trusted_from && !lexicon::is_english(entries[id].word()) {
            *usage = Usage::default();
        }
    });
}

fn survives(any_left: bool, filter: impl FnOnce() -> String) -> Result<()> {
    if any_left { Ok(()) } else { Err(Error::EmptyVocabulary { filter: filter() }) }
}
