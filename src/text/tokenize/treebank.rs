//! Words as the Penn Treebank cuts them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::sentences::sentence_end;
use super::sink::for_each_unspaced;
use super::{Sink, Token, Tokenizer};
use crate::Result;
use crate::numeric::chunks::for_each_chunk;
use crate::store::{Saved, Stage};

const CLITICS: [&str; 7] = ["'s", "n't", "'re", "'ve", "'ll", "'m", "'d"];

/// Splits off punctuation and clitics such as `n't`, as NLTK's `word_tokenize` does. Hyphens,
/// slashes, and full stops within a sentence stay in their words.
///
/// Sentences end where [`Sentences`](super::Sentences) says, and quotes stay as they are written.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Treebank;

impl Tokenizer for Treebank {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        split_english(text, tokens, split);
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for Treebank {
    const NAME: &'static str = "treebank";
}

/// Takes plain words whole but for `cannot`, and has `split` cut the others.
#[inline]
pub(super) fn split_english(
    text: &str,
    tokens: &mut Vec<Token>,
    split: fn(&mut Sink, Range<usize>),
) {
    let mut sink = Sink::new(text, tokens);
    for_each_chunk(text.as_bytes(), |chunk, plain| {
        // Both tests are made at once: a branch on the length would be guessed wrong.
        let cannot = text.as_bytes()[chunk.start..].starts_with(b"cannot") & (chunk.len() == 6);
        if plain & !cannot {
            sink.word(chunk);
        } else {
            for_each_unspaced(text, chunk, |span| split(&mut sink, span));
        }
    });
}

fn split(sink: &mut Sink, chunk: Range<usize>) {
    let (mut start, mut at) = (chunk.start, chunk.start);
    while at < chunk.end {
        match separator(sink.text, at, at == start) {
            Some(length) => {
                word_and_clitic(sink, start..at);
                sink.token(at..at + length);
                at += length;
                start = at;
            }
            None => at = sink.text.ceil_char_boundary(at + 1),
        }
        at += sink.text[at..chunk.end].bytes().take_while(u8::is_ascii_alphanumeric).count();
    }
    word_and_clitic(sink, start..chunk.end);
}

/// The length of the punctuation at `at`, if it is a token of its own.
fn separator(text: &str, at: usize, opens_word: bool) -> Option<usize> {
    let rest = &text[at..];
    let mark = rest.chars().next()?;
    let after = &rest[mark.len_utf8()..];
    let splits = match mark {
        '.' if after.starts_with('.') => {
            return Some(rest.len() - rest.trim_start_matches('.').len());
        }
        '-' if after.starts_with('-') => return Some(2),
        '.' => sentence_end(text, at).is_some(),
        ',' | ':' => !after.starts_with(|c: char| c.is_ascii_digit()),
        '\'' => opens_word || !after.starts_with(char::is_alphanumeric),
        ';' | '@' | '#' | '$' | '%' | '&' | '?' | '!' | '*' | '"' | '`' => true,
        '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' => true,
        '«' | '»' | '“' | '”' | '„' | '‘' | '’' | '\u{2012}'..='\u{2015}' => true,
        _ => false,
    };
    splits.then_some(mark.len_utf8())
}

pub(super) fn word_and_clitic(sink: &mut Sink, span: Range<usize>) {
    let word = &sink.text.as_bytes()[span.clone()];
    let ends_with = |end: &&str| {
        word.len() > end.len()
            && word[word.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
    };
    let clitic = if word.contains(&b'\'') {
        CLITICS.into_iter().find(ends_with)
    } else {
        word.eq_ignore_ascii_case(b"cannot").then_some("not")
    };
    let cut = span.end - clitic.map_or(0, str::len);
    sink.token(span.start..cut);
    sink.token(cut..span.end);
}
