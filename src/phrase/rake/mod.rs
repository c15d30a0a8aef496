//! Rapid Automatic Keyword Extraction (Rose, Engel, Cramer and Cowley, 2010).

mod language;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::corpus::Field;
use crate::error::ensure;
use crate::text::tokenize::PatentTokenizer;
use crate::text::{Analyzer, Numbers, Occurrence, StopWords, Terms, Texts};
pub(super) use language::Language;
use language::{GENERIC_WORDS, Role};

/// Finds key phrases: the runs of words between punctuation and stop words.
///
/// It reads English, German and French. Forms that differ by a plural or gerund ending are merged.
///
/// ```
/// let phrases = patlas::phrase::Rake::default().extract("A brake disc, and brake discs for 5G.")?;
/// assert_eq!((phrases[0].text.as_str(), phrases[0].count), ("brake disc", 2));
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rake {
    numbers: Numbers,
    max_words: usize,
    more_stop_words: StopWords,
}

/// A phrase of one text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyPhrase {
    /// The phrase as it first appears, in lower case.
    pub text: String,
    /// The sum, over its words, of the mean length of the phrases that the word is in.
    pub score: f32,
    /// How often it appears.
    pub count: usize,
}

impl Default for Rake {
    /// Keeps names with digits, such as `5G` and `CO2`.
    fn default() -> Self {
        Self { numbers: Numbers::Drop, max_words: 4, more_stop_words: StopWords::default() }
    }
}

impl Rake {
    /// The paper's cleaning, which drops every word that is not all letters.
    pub fn paper() -> Self {
        Self { numbers: Numbers::LettersOnly, ..Self::default() }
    }

    /// Sets the most words in a phrase, 4 by default. A longer run is a clause, and is left out.
    #[must_use]
    pub fn max_words(self, max_words: usize) -> Self {
        Self { max_words, ..self }
    }

    /// Sets further words that end a phrase.
    #[must_use]
    pub fn stop_words(self, more_stop_words: StopWords) -> Self {
        Self { more_stop_words, ..self }
    }

    /// The phrases of `text`, each once: the highest score first, and equals alphabetically.
    pub fn extract(&self, text: &str) -> Result<Vec<KeyPhrase>> {
        let language = Language::shown_by(text);
        let runs = self.runs([text].into(), language)?;
        let key = |word: &Occurrence| language.word_key(runs.terms.term(word.id()));
        let mut degree_and_frequency: BTreeMap<_, (usize, usize)> = BTreeMap::new();
        for run in runs.of(0) {
            for word in run {
                let (degree, frequency) = degree_and_frequency.entry(key(word)).or_default();
                (*degree, *frequency) = (*degree + run.len(), *frequency + 1);
            }
        }
        let mut phrases: BTreeMap<Vec<_>, KeyPhrase> = BTreeMap::new();
        for run in runs.of(0) {
            let phrase = phrases.entry(run.iter().map(key).collect()).or_insert_with_key(|keys| {
                let scores = keys
                    .iter()
                    .map(|key| degree_and_frequency[key])
                    .map(|(degree, frequency)| degree as f32 / frequency as f32);
                let mut text = String::new();
                runs.spell(run, &mut text);
                KeyPhrase { text, score: scores.sum(), count: 0 }
            });
            phrase.count += 1;
        }
        let mut phrases: Vec<_> = phrases.into_values().collect();
        phrases.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.text.cmp(&b.text)));
        Ok(phrases)
    }

    /// The candidate phrases of each title and abstract.
    pub(super) fn runs(&self, texts: Texts<'_>, language: Language) -> Result<Runs> {
        ensure::nonzero("max_words", self.max_words)?;
        let stop_words =
            language.stop_words().without(GENERIC_WORDS).with(self.more_stop_words.iter());
        let analyzer = Analyzer::new(PatentTokenizer).stop_words(stop_words).numbers(self.numbers);
        let terms = analyzer.min_length(2).analyze(texts)?;
        let roles = (0..terms.distinct()).map(|id| language.role(terms.term(id))).collect();
        Ok(Runs { terms, roles, max_words: self.max_words })
    }
}

/// The words of typed text, spelled as they are in phrases.
pub(super) fn words_of(text: &str) -> Vec<String> {
    // Only a custom tokenizer or a billion distinct words can make an analyzer fail.
    Analyzer::new(PatentTokenizer).terms(text).unwrap_or_default()
}

pub(super) struct Runs {
    pub terms: Terms,
    roles: Vec<Role>,
    max_words: usize,
}

impl Runs {
    pub fn of(&self, row: usize) -> impl Iterator<Item = &[Occurrence]> {
        let words = Field::ALL.into_iter().map(move |field| self.terms.field(row, field));
        let runs = words
            .flat_map(|words| words.chunk_by(|_, next| !next.after_break() && !next.after_gap()));
        let role = |word: &Occurrence| self.roles[word.id()];
        let runs = runs.flat_map(move |run| run.split(move |word| role(word) == Role::Filler));
        let trimmed = runs.filter_map(move |run| {
            Some(&run[..=run.iter().rposition(|word| role(word) != Role::Participle)?])
        });
        trimmed.filter(move |run| {
            run.len() <= self.max_words && run.iter().any(|word| role(word) == Role::Any)
        })
    }

    /// Replaces `spelling` by the words of `run`.
    pub fn spell(&self, run: &[Occurrence], spelling: &mut String) {
        spelling.clear();
        for word in run {
            spelling
                .extend([if spelling.is_empty() { "" } else { " " }, self.terms.term(word.id())]);
        }
    }
}
