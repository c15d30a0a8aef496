//! Where sentences end.

use serde::{Deserialize, Serialize};

use super::{Token, Tokenizer};
use crate::Result;
use crate::store::{Saved, Stage};
use crate::text::affix::is_listed;

/// Abbreviations that lead into what follows, and so never end a sentence.
const LEADING: [&str; 26] = [
    "app", "appl", "approx", "cf", "col", "dr", "e.g", "eq", "eqs", "fig", "figs", "i.e", "mr",
    "mrs", "no", "nos", "pat", "pp", "prof", "pub", "publ", "ref", "ser", "viz", "vol", "vs",
];
/// Abbreviations that may end one.
const TRAILING: [&str; 30] = [
    "al", "apr", "aug", "chem", "co", "corp", "dec", "deg", "etc", "feb", "hr", "inc", "int",
    "jan", "jul", "jun", "ltd", "mar", "max", "min", "mol", "nov", "oct", "proc", "resp", "sec",
    "sep", "sept", "soc", "wt",
];
/// Words whose capital shows that a sentence starts, even after an abbreviation.
const OPENERS: [&str; 24] = [
    "A", "After", "Also", "An", "As", "At", "By", "Each", "FIG", "For", "However", "If", "In",
    "It", "Such", "The", "Then", "These", "This", "Thus", "To", "We", "When", "With",
];
const CLOSERS: [char; 9] = [')', ']', '}', '>', '"', '\'', '”', '’', '»'];
const LONGEST_ABBREVIATION: usize = 8;

/// Takes each sentence as one token.
///
/// Like Punkt, it asks whether a full stop belongs to an abbreviation, and then whether the next
/// word opens a sentence. Its abbreviations are those of English patents, and are not learned.
///
/// ```
/// use patlas::text::{Tokenizer, tokenize::Sentences};
///
/// let sentences = Sentences.split("See U.S. Pat. No. 5,123,456. FIG. 2 shows 5 wt. % of it.");
/// assert_eq!(sentences, ["See U.S. Pat. No. 5,123,456.", "FIG. 2 shows 5 wt. % of it."]);
/// ```
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sentences;

impl Tokenizer for Sentences {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        let next_start = |from: usize| text.len() - text[from..].trim_start().len();
        let mut start = next_start(0);
        for mark in memchr::memchr3_iter(b'.', b'?', b'!', text.as_bytes()) {
            let numbers_a_claim = text[start..mark].bytes().all(|byte| byte.is_ascii_digit());
            if !numbers_a_claim && let Some(end) = sentence_end(text, mark) {
                tokens.push(Token::new(start..end, true));
                start = next_start(end);
            }
        }
        if start < text.len() {
            tokens.push(Token::new(start..text.trim_end().len(), true));
        }
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for Sentences {
    const NAME: &'static str = "sentences";
}

/// Where the sentence ends, with its closing quotes and brackets, if the `.?!` at `mark` ends one.
pub(super) fn sentence_end(text: &str, mark: usize) -> Option<usize> {
    let after = text[mark + 1..].trim_start_matches(CLOSERS);
    let next = after.trim_start();
    let ends = next.is_empty()
        || next.len() < after.len()
            && !next.starts_with([',', ';', ':', '%', '.'])
            && (text.as_bytes()[mark] != b'.' || stop_ends(last_word(&text[..mark]), next));
    ends.then_some(text.len() - after.len())
}

fn stop_ends(word: &str, next: &str) -> bool {
    if !is_abbreviation(word) {
        return true;
    }
    let opener = next.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    OPENERS.contains(&opener) && !is_listed(word, &LEADING)
}

/// Whether `word` keeps the full stop after it: a known one, an initial, or one such as `U.S`.
pub(super) fn is_abbreviation(word: &str) -> bool {
    let is_initial = |part: &str| matches!(part.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z']);
    word.len() <= LONGEST_ABBREVIATION
        && (word.split('.').all(is_initial)
            || is_listed(word, &LEADING)
            || is_listed(word, &TRAILING))
}

/// The word that `text` ends with, cut short if it is too long to be an abbreviation.
pub(super) fn last_word(text: &str) -> &str {
    let tail = text.bytes().rev().take(LONGEST_ABBREVIATION + 1);
    let length = tail.take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'.').count();
    &text[text.len() - length..]
}
