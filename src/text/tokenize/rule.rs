//! Words by prefix, suffix and infix rules.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::sentences::{is_abbreviation, last_word};
use super::treebank::{split_english, word_and_clitic};
use super::{Sink, Token, Tokenizer};
use crate::Result;
use crate::store::{Saved, Stage};

const UNITS: [&str; 10] = ["mm", "cm", "km", "nm", "m", "mg", "kg", "g", "%", "+"];

/// Peels punctuation off both ends of a word, then splits it at hyphens and slashes between
/// letters, as spaCy's English tokenizer does. Abbreviations keep their full stop, and numbers
/// part from their units.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RuleTokenizer;

impl Tokenizer for RuleTokenizer {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        split_english(text, tokens, split);
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for RuleTokenizer {
    const NAME: &'static str = "rule-tokenizer";
}

fn split(sink: &mut Sink, chunk: Range<usize>) {
    let (text, mut core) = (sink.text, chunk.clone());
    while let Some(length) = prefix(&text[core.clone()]) {
        sink.token(core.start..core.start + length);
        core.start += length;
    }
    let mut suffixes = Vec::new();
    while let Some(length) = suffix(&text[core.clone()]) {
        suffixes.push(core.end - length..core.end);
        core.end -= length;
    }
    split_infixes(sink, core);
    suffixes.into_iter().rev().for_each(|span| sink.token(span));
}

fn is_affix(mark: char) -> bool {
    matches!(mark, ',' | ':' | ';' | '!' | '?' | '_' | '#' | '*' | '&' | '…' | '—' | '–' | '·')
        || matches!(mark, '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>')
        || matches!(mark, '"' | '\'' | '`' | '«' | '»' | '“' | '”' | '„' | '‘' | '’')
        || is_symbol(mark)
}

fn is_symbol(mark: char) -> bool {
    matches!(mark, '°' | '©' | '®' | '™')
}

fn prefix(word: &str) -> Option<usize> {
    let first = word.chars().next()?;
    (is_affix(first) || matches!(first, '$' | '€' | '£' | '%' | '=' | '§'))
        .then_some(first.len_utf8())
}

fn suffix(word: &str) -> Option<usize> {
    let last = word.chars().next_back()?;
    if let Some(body) = word.strip_suffix('.') {
        let dots = word.len() - body.trim_end_matches('.').len();
        let keeps_stop = is_abbreviation(last_word(body)) && !body.ends_with("°C");
        return (!keeps_stop).then_some(dots);
    }
    if is_affix(last) {
        return Some(last.len_utf8());
    }
    if word.ends_with("’s") {
        return Some("’s".len());
    }
    let follows_digit = |unit: &&str| {
        word.strip_suffix(unit).is_some_and(|body| body.ends_with(|c: char| c.is_ascii_digit()))
    };
    UNITS.into_iter().find(follows_digit).map(str::len)
}

fn split_infixes(sink: &mut Sink, span: Range<usize>) {
    let word = &sink.text[span.clone()];
    let mut start = span.start;
    let keeps_whole = word == "and/or" || word.starts_with("http");
    for (at, mark) in word.match_indices(|c: char| !keeps_whole && !c.is_alphanumeric()) {
        let before = word[..at].chars().next_back();
        let mut after = word[at..].chars();
        if let (Some(before), Some(mark_char), Some(after)) = (before, after.next(), after.next())
            && is_infix(before, mark_char, after)
        {
            word_and_clitic(sink, start..span.start + at);
            start = span.start + at + mark.len();
            sink.token(span.start + at..start);
        }
    }
    word_and_clitic(sink, start..span.end);
}

fn is_infix(before: char, mark: char, after: char) -> bool {
    match mark {
        '-' | '+' | '*' | '^' if before.is_ascii_digit() && after.is_ascii_digit() => true,
        '-' | '–' | '—' | '~' | ':' | '<' | '>' | '=' | '/' => {
            before.is_alphanumeric() && after.is_alphabetic()
        }
        '.' => before.is_lowercase() && after.is_uppercase(),
        ',' => before.is_alphabetic() && after.is_alphabetic(),
        _ => is_symbol(mark),
    }
}
