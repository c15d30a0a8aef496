//! The default tokenizer.

mod noise;
mod word;

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Sink, Token, Tokenizer};
use crate::Result;
use crate::numeric::chunks::for_each_chunk;
use crate::store::{Saved, Stage};
use crate::text::affix::is_listed;

/// Words that a letter after them makes into another thing, as in `vitamin D`.
const LETTERED: [&str; 5] = ["vitamin", "hepatitis", "influenza", "immunoglobulin", "coenzyme"];

/// Finds the words of patents and papers as exports deliver them.
///
/// - Technical names stay whole: `X-ray`, `Li-ion`, `Mo-99`, `vitamin D`, `5G`, `C++`, `I/O`.
/// - Other hyphens split, so that `water-soluble` matches `water soluble`. A prefix joins its
///   word, so that `non-volatile` matches `nonvolatile`.
/// - Markup, entities, TeX commands, web addresses, reference signs, headings such as
///   `NOVELTY -` and copyright notices give no token.
/// - Chinese, Japanese and Korean give overlapping pairs of characters.
///
/// ```
/// use patlas::text::{Analyzer, tokenize::PatentTokenizer};
///
/// let terms = Analyzer::new(PatentTokenizer).terms("NOVELTY - H<sub>2</sub>O rods (8, 12a)")?;
/// assert_eq!(terms, ["h2o", "rods"]);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct PatentTokenizer;

impl Tokenizer for PatentTokenizer {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        let mut scanner = Scanner { text, sink: Sink::new(text, tokens), at: 0 };
        for_each_chunk(text.as_bytes(), |chunk, plain| {
            let lone_letter = (chunk.len() == 1) & (text.as_bytes()[chunk.start] != b'a');
            if plain & !lone_letter & (chunk.start >= scanner.at) {
                scanner.sink.word(chunk);
            } else {
                scanner.read(chunk);
            }
        });
    }

    fn spell<'a>(&self, token_text: &'a str) -> Cow<'a, str> {
        word::spell(token_text)
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for PatentTokenizer {
    const NAME: &'static str = "patent-tokenizer";
}

struct Scanner<'a> {
    text: &'a str,
    sink: Sink<'a>,
    /// How far it has read, which noise that holds spaces takes past the current chunk.
    at: usize,
}

impl Scanner<'_> {
    #[inline(never)]
    fn read(&mut self, chunk: Range<usize>) {
        self.at = self.at.max(chunk.start);
        while self.at < chunk.end {
            self.at += self.step(&self.text[self.at..]);
        }
    }

    /// Takes whatever `rest` starts with, and returns its length.
    #[inline]
    fn step(&mut self, rest: &str) -> usize {
        if let Some(length) = noise::length(rest, self.sink.at_break()) {
            self.sink.mark_break();
            return length;
        }
        let length = word::length(rest);
        if length > 0 {
            self.word(self.at..self.at + length);
            return length;
        }
        let Some(first) = rest.chars().next() else { return 1 };
        if word::is_unspaced(first) {
            return self.character_pairs(rest);
        }
        let follows_word = self.sink.last().is_some_and(|token| token.span.end == self.at);
        let after = &rest[first.len_utf8()..];
        if follows_word && matches!(first, '\'' | '’') && word::is_lone_s(after) {
            return first.len_utf8() + 1;
        }
        let joins = follows_word && word::is_hyphen(first) && after.starts_with(word::is_letter);
        if !joins && !first.is_whitespace() {
            self.sink.mark_break();
        }
        first.len_utf8()
    }

    fn word(&mut self, span: Range<usize>) {
        let word = &self.text[span.clone()];
        if noise::is_sign_or_quantity(word) {
            return self.sink.mark_break();
        }
        if let [b'A'..=b'Z' | b'b'..=b'z', digits @ ..] = word.as_bytes()
            && digits.iter().all(u8::is_ascii_digit)
            && let Some(last) = self.sink.last()
            && &self.text[last.span.end.min(span.start)..span.start] == " "
            && is_listed(&self.text[last.span.clone()], &LETTERED)
        {
            last.span.end = span.end;
            return;
        }
        self.sink.word(span);
    }

    /// Most words of these scripts have two characters, and pairs need no dictionary.
    fn character_pairs(&mut self, rest: &str) -> usize {
        let run = &rest[..rest.find(|c| !word::is_unspaced(c)).unwrap_or(rest.len())];
        let mut ends = run.char_indices().map(|(at, c)| at + c.len_utf8()).skip(1).peekable();
        if ends.peek().is_none() {
            self.sink.word(self.at..self.at + run.len());
        }
        for ((start, _), end) in run.char_indices().zip(ends) {
            self.sink.word(self.at + start..self.at + end);
        }
        run.len()
    }
}
