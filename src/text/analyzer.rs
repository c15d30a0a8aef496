//! The text stages, composed.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::forms::{Form, Forms};
use super::normalize::{AnyNormalizer, PatentStemmer};
use super::tokenize::{AnyTokenizer, PatentTokenizer};
use super::{Fields, Normalizer, PartOfSpeech, StopWords, Tagger, Terms, Texts, Tokenizer};
use crate::Result;
use crate::store::{Check, Checked, Saved};

/// What becomes of digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Numbers {
    /// Every token stays.
    Keep,
    /// A token needs a letter: `12` and `3.5` go, `5G` stays.
    Drop,
    /// A token must be all letters.
    LettersOnly,
    /// Each digit becomes `#`.
    Mask,
}

/// Turns text into terms: tokenizes, lowers the case, drops stop words, normalizes and filters.
///
/// ```
/// use patlas::text::Analyzer;
///
/// let terms = Analyzer::patents().terms("The valves comprise a seal.")?;
/// assert_eq!(terms, ["valv", "seal"]);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
pub struct Analyzer(Checked<Settings>);

#[derive(Clone, Serialize, Deserialize)]
struct Settings {
    fields: Fields,
    tokenizer: AnyTokenizer,
    normalizer: Option<AnyNormalizer>,
    stop_words: StopWords,
    stop_terms: BTreeSet<String>,
    parts_of_speech: Option<Vec<PartOfSpeech>>,
    numbers: Numbers,
    min_length: usize,
}

impl Check for Settings {
    fn check(&self) -> Result<()> {
        self.fields.check()
    }
}

impl Saved for Analyzer {
    const NAME: &'static str = "analyzer";
}

impl Analyzer {
    /// Takes every token of title and abstract as a term, in lower case.
    pub fn new(tokenizer: impl Tokenizer + 'static) -> Self {
        Self(Checked(Settings {
            fields: Fields::default(),
            tokenizer: AnyTokenizer(Arc::new(tokenizer)),
            normalizer: None,
            stop_words: StopWords::default(),
            stop_terms: BTreeSet::new(),
            parts_of_speech: None,
            numbers: Numbers::Keep,
            min_length: 1,
        }))
    }

    /// The default for English patents.
    pub fn patents() -> Self {
        Self::new(PatentTokenizer)
            .normalizer(PatentStemmer)
            .stop_words(StopWords::english_and_patents())
            .numbers(Numbers::Drop)
            .min_length(2)
    }

    /// Sets the fields that are read, and their weights.
    #[must_use]
    pub fn fields(mut self, fields: Fields) -> Self {
        self.0.fields = fields;
        self
    }

    /// Sets the tokenizer.
    #[must_use]
    pub fn tokenizer(mut self, tokenizer: impl Tokenizer + 'static) -> Self {
        self.0.tokenizer = AnyTokenizer(Arc::new(tokenizer));
        self
    }

    /// Sets the stemmer or lemmatizer.
    #[must_use]
    pub fn normalizer(mut self, normalizer: impl Normalizer + 'static) -> Self {
        self.0.normalizer = Some(AnyNormalizer(Arc::new(normalizer)));
        self
    }

    /// Sets the words that are dropped before normalizing.
    #[must_use]
    pub fn stop_words(mut self, words: StopWords) -> Self {
        self.0.stop_words = words;
        self
    }

    /// Adds terms that are dropped after normalizing, which drops every form of a word.
    #[must_use]
    pub fn stop_terms<S: Into<String>>(mut self, terms: impl IntoIterator<Item = S>) -> Self {
        self.0.stop_terms.extend(terms.into_iter().map(S::into));
        self
    }

    /// Keeps only the words that have one of these roles in their sentence, by the English [`Tagger`].
    ///
    /// ```
    /// use patlas::text::{Analyzer, PartOfSpeech};
    ///
    /// let verbs = Analyzer::patents().parts_of_speech([PartOfSpeech::Verb]);
    /// assert_eq!(verbs.terms("The spring lifts a lid.")?, ["lift"]);
    /// # Ok::<(), patlas::Error>(())
    /// ```
    #[must_use]
    pub fn parts_of_speech(mut self, kept: impl IntoIterator<Item = PartOfSpeech>) -> Self {
        self.0.parts_of_speech = Some(kept.into_iter().collect());
        self
    }

    /// Sets what becomes of digits.
    #[must_use]
    pub fn numbers(mut self, numbers: Numbers) -> Self {
        self.0.numbers = numbers;
        self
    }

    /// Drops terms of fewer characters than this, counted after normalizing.
    #[must_use]
    pub fn min_length(mut self, characters: usize) -> Self {
        self.0.min_length = characters;
        self
    }

    /// The words that are dropped before normalizing.
    pub fn stop_list(&self) -> &StopWords {
        &self.0.stop_words
    }

    /// The terms of many texts.
    pub fn analyze<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<Terms> {
        Ok(self.terms_of(self.forms(&texts.into())?))
    }

    /// The terms of one text, in order.
    pub fn terms(&self, text: &str) -> Result<Vec<String>> {
        let terms = self.analyze([text])?;
        Ok(terms
            .document(0)
            .iter()
            .map(|occurrence| terms.term(occurrence.id()).to_owned())
            .collect())
    }

    /// The first half of [`analyze`](Self::analyze), which analyzers with one tokenizer can share.
    pub(crate) fn forms<'a>(&self, texts: &Texts<'a>) -> Result<Forms<'a>> {
        self.0.check()?;
        let tags = self.tags();
        Forms::find(texts, self.0.fields, |text, tokens| {
            self.0.tokenizer.0.tokenize(text, tokens);
            if tags {
                Tagger.tag(text, tokens);
            }
        })
    }

    /// Whether the two find the same [`forms`](Self::forms) in any text.
    pub(crate) fn shares_forms_with(&self, other: &Self) -> bool {
        self.0.fields == other.0.fields
            && self.tags() == other.tags()
            && self.0.tokenizer.is_same_as(&other.0.tokenizer)
    }

    /// The same, but for words in any role: a word on its own does not show its role.
    pub(crate) fn for_lone_words(&self) -> Self {
        let mut analyzer = self.clone();
        analyzer.0.parts_of_speech = None;
        analyzer
    }

    fn tags(&self) -> bool {
        self.0.parts_of_speech.is_some()
            || self.0.normalizer.as_ref().is_some_and(|any| any.0.needs_part_of_speech())
    }

    /// The second half.
    pub(crate) fn terms_of(&self, forms: Forms<'_>) -> Terms {
        forms.into_terms(|form| self.term_and_word(form))
    }

    fn term_and_word(&self, form: Form<'_>) -> Option<(String, String)> {
        let settings = &self.0;
        if let Some(kept) = &settings.parts_of_speech
            && !kept.contains(&form.part_of_speech?)
        {
            return None;
        }
        let mut word = settings.tokenizer.0.spell(form.text).to_lowercase();
        match settings.numbers {
            Numbers::Drop if !word.chars().any(char::is_alphabetic) => return None,
            Numbers::LettersOnly if !word.chars().all(char::is_alphabetic) => return None,
            Numbers::Mask => word = word.replace(char::is_numeric, "#"),
            _ => {}
        }
        if settings.stop_words.contains(&word) {
            return None;
        }
        let term = match &settings.normalizer {
            Some(normalizer) => normalizer.0.normalize(&word, form.part_of_speech).into_owned(),
            None => word.clone(),
        };
        let long_enough = term.chars().count() >= settings.min_length.max(1);
        (long_enough && !settings.stop_terms.contains(&term)).then_some((term, word))
    }
}

impl fmt::Debug for Analyzer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyzer")
            .field("fields", &self.0.fields)
            .field("parts_of_speech", &self.0.parts_of_speech)
            .field("numbers", &self.0.numbers)
            .field("min_length", &self.0.min_length)
            .finish_non_exhaustive()
    }
}
