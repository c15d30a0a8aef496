//! Finding a phrase by what was typed.

use std::collections::BTreeSet;

use super::rake::{Language, words_of};
use super::{Phrase, PhraseIndex};

/// In a shorter word, one changed letter makes another word more often than it mends this one.
const SHORTEST_TO_MEND: usize = 5;
const LONGEST_TO_MEND: usize = 100;

impl PhraseIndex {
    /// The phrase that `text` stands for, in any letter case and form. If one of its words is in no
    /// patent, one typing error is forgiven, and the phrase in most patents is taken.
    pub fn find(&self, text: &str) -> Option<Phrase<'_>> {
        let words = words_of(text);
        let spelling = words.join(" ");
        let number = self.number_of(&spelling).or_else(|| {
            let misspelt = |word: &String| {
                word.chars().count() >= SHORTEST_TO_MEND && !self.0.words.knows(word)
            };
            let may_mend = spelling.len() <= LONGEST_TO_MEND && words.iter().any(misspelt);
            may_mend
                .then(|| one_edit_from(&spelling))?
                .iter()
                .filter_map(|mended| self.number_of(mended))
                .min()
        });
        number.map(|number| self.phrase(number))
    }

    /// Up to `count` phrases with a spelling that starts with `prefix`, those in most patents first.
    pub fn complete(&self, prefix: &str, count: usize) -> Vec<Phrase<'_>> {
        let word_ended = prefix.ends_with(char::is_whitespace);
        let prefix = words_of(prefix).join(" ") + if word_ended { " " } else { "" };
        let texts = &self.0.spellings.texts;
        let start = texts.partition_point(|text| text < &*prefix);
        let end = texts.partition_point(|text| text < &*prefix || text.starts_with(&prefix));
        let mut first = BTreeSet::new();
        for &number in self.0.phrases.of_spelling.get(start..end).unwrap_or_default() {
            if first.len() < count || first.last().is_some_and(|&last| number < last) {
                first.insert(number);
                if first.len() > count {
                    first.pop_last();
                }
            }
        }
        first.into_iter().map(|number| self.phrase(number)).collect()
    }

    pub(super) fn number_of(&self, spelling: &str) -> Option<u32> {
        let phrases = &self.0.phrases;
        let as_written =
            self.0.spellings.texts.find(spelling).map(|spelling| phrases.of_spelling[spelling]);
        let by_key = |language: Language| {
            let phrase = phrases.of_key[phrases.keys.find(&language.key(spelling))?];
            // Another language's stemmer would take `organe` for `organ`.
            let mut spellings = phrases.spellings.get(phrase as usize).iter();
            spellings
                .any(|&spelling| self.0.spellings.languages[spelling as usize] == language)
                .then_some(phrase)
        };
        as_written.or_else(|| Language::ALL.into_iter().find_map(by_key))
    }
}

/// Every text that is a deletion, swap, insertion or replacement away.
fn one_edit_from(text: &str) -> Vec<String> {
    let mut edits = Vec::new();
    for at in text.char_indices().map(|(at, _)| at).chain([text.len()]) {
        let (before, after) = text.split_at(at);
        let mut rest = after.chars();
        let (first, past_first) = (rest.next(), rest.as_str());
        edits.push(format!("{before}{past_first}"));
        if let (Some(first), Some(second)) = (first, rest.next()) {
            edits.push(format!("{before}{second}{first}{}", rest.as_str()));
        }
        for letter in ('a'..='z').chain([' ', '-', 'ä', 'ö', 'ü', 'é', 'è']) {
            edits.extend([after, past_first].map(|rest| format!("{before}{letter}{rest}")));
        }
    }
    edits
}
