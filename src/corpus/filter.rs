//! Choosing documents by what is known of them.

use rayon::prelude::*;

use super::{ClassCode, Date, Document, Field};

/// Chooses documents. The default keeps them all.
///
/// A document must meet every sort of condition that is set, and any one value of a sort that is
/// set twice. One that lacks the date, kind, country or language asked for is not kept.
///
/// ```
/// use patlas::Document;
/// use patlas::corpus::Filter;
///
/// let filter = Filter::default().country("US").country("EP").phrase("autonomous vehicle");
/// assert!(filter.matches(&Document::new("US9120485B1", "Autonomous vehicles in a convoy", "")));
/// assert!(!filter.matches(&Document::new("CN107823639A", "An autonomous vehicle", "")));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    classes: Vec<ClassCode>,
    since: Option<Date>,
    until: Option<Date>,
    kinds: Vec<String>,
    countries: Vec<String>,
    applicant_countries: Vec<String>,
    languages: Vec<String>,
    phrases: Vec<Vec<String>>,
}

impl Filter {
    /// Keeps documents that have a code within `class`.
    #[must_use]
    pub fn class(mut self, class: ClassCode) -> Self {
        self.classes.push(class);
        self
    }

    /// Keeps documents whose [date](Document::date) is `first` or later.
    #[must_use]
    pub fn since(self, first: Date) -> Self {
        Self { since: Some(first), ..self }
    }

    /// Keeps documents whose [date](Document::date) is `last` or earlier. A year includes its days.
    #[must_use]
    pub fn until(self, last: Date) -> Self {
        Self { until: Some(last), ..self }
    }

    /// Keeps documents of this kind. `B` stands for `B1` and `B2` too.
    #[must_use]
    pub fn kind(mut self, kind: &str) -> Self {
        self.kinds.push(kind.to_uppercase());
        self
    }

    /// Keeps documents that this [office](Document::country) published.
    #[must_use]
    pub fn country(mut self, country: &str) -> Self {
        self.countries.push(country.to_uppercase());
        self
    }

    /// Keeps documents with an applicant from this country.
    #[must_use]
    pub fn applicant_country(mut self, country: &str) -> Self {
        self.applicant_countries.push(country.to_uppercase());
        self
    }

    /// Keeps documents in this language, such as `en`.
    #[must_use]
    pub fn language(mut self, language: &str) -> Self {
        self.languages.push(language.to_lowercase());
        self
    }

    /// Keeps documents with these words in a row in any of their texts. Case, hyphens and a
    /// closing `s` or `es` make no difference.
    #[must_use]
    pub fn phrase(mut self, phrase: &str) -> Self {
        let words = phrase.split(is_gap).filter(|word| !word.is_empty());
        self.phrases.push(words.map(str::to_lowercase).collect());
        self
    }

    /// Whether it keeps `document`.
    pub fn matches(&self, document: &Document) -> bool {
        let date = document.date();
        self.since.is_none_or(|first| date.is_some_and(|date| !date.is_before(first)))
            && self.until.is_none_or(|last| date.is_some_and(|date| !last.is_before(date)))
            && any_of(&self.kinds, |kind| {
                document.kind.as_ref().is_some_and(|k| k.starts_with(kind))
            })
            && any_of(&self.countries, |country| document.country() == Some(country))
            && any_of(&self.applicant_countries, |country| {
                document.applicants.iter().any(|a| a.country.as_ref() == Some(country))
            })
            && any_of(&self.languages, |language| document.language.as_ref() == Some(language))
            && any_of(&self.classes, |class| document.classes.iter().any(|c| c.is_within(class)))
            && any_of(&self.phrases, |words| {
                Field::ALL.into_iter().any(|field| has_phrase(document.text(field), words))
            })
    }

    /// The conditions that a join's main table decides, and those on class, phrase, language and
    /// applicant, which any of its tables may meet.
    #[cfg(feature = "read")]
    pub(crate) fn split_for_join(&self) -> (Self, [Self; 4]) {
        let mut own = self.clone();
        let spread = [
            Self { classes: std::mem::take(&mut own.classes), ..Self::default() },
            Self { phrases: std::mem::take(&mut own.phrases), ..Self::default() },
            Self { languages: std::mem::take(&mut own.languages), ..Self::default() },
            Self {
                applicant_countries: std::mem::take(&mut own.applicant_countries),
                ..Self::default()
            },
        ];
        (own, spread)
    }

    /// The rows of `documents` that it keeps, in order.
    pub fn rows(&self, documents: &[Document]) -> Vec<usize> {
        (0..documents.len()).into_par_iter().filter(|&row| self.matches(&documents[row])).collect()
    }
}

fn any_of<T>(wanted: &[T], holds: impl Fn(&T) -> bool) -> bool {
    wanted.is_empty() || wanted.iter().any(holds)
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '-' | '\u{2010}'..='\u{2013}')
}

fn has_phrase(text: &str, words: &[String]) -> bool {
    let Some(first) = words.first() else { return true };
    let text = text.to_lowercase();
    // Only ASCII continues a word, so that a phrase is found in scripts without spaces.
    let in_word = |c: char| c.is_ascii_alphanumeric();
    memchr::memmem::find_iter(text.as_bytes(), first).any(|start| {
        let (before, from) = text.split_at(start);
        let after = words
            .iter()
            .try_fold(from, |rest, word| rest.trim_start_matches(is_gap).strip_prefix(word));
        let mut endings =
            ["", "s", "es"].into_iter().filter_map(|ending| after?.strip_prefix(ending));
        !before.ends_with(in_word) && endings.any(|rest| !rest.starts_with(in_word))
    })
}
