//! Tokenizers of one rule each.

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::sink::{for_each_unspaced, split_chunks};
use super::{Token, Tokenizer};
use crate::Result;
use crate::store::{Saved, Stage};

/// Takes the words that Unicode Standard Annex #29 finds, in any script, and no punctuation.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct UnicodeWords;

impl Tokenizer for UnicodeWords {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        split_chunks(text, tokens, |sink, chunk| {
            let words = text[chunk.clone()].unicode_word_indices();
            sink.words_in(chunk, words.map(|(at, word)| at..at + word.len()));
        });
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for UnicodeWords {
    const NAME: &'static str = "unicode-words";
}

/// Splits at white space alone, so punctuation stays on its word.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Whitespace;

impl Tokenizer for Whitespace {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        split_chunks(text, tokens, |sink, chunk| {
            for_each_unspaced(text, chunk, |span| sink.token(span));
        });
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for Whitespace {
    const NAME: &'static str = "whitespace";
}

/// Takes each run of letters, digits and `_`, and each run of punctuation, as NLTK's
/// `wordpunct_tokenize` does.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct WordPunct;

impl Tokenizer for WordPunct {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        split_chunks(text, tokens, |sink, chunk| {
            for_each_unspaced(text, chunk, |mut rest| {
                while !rest.is_empty() {
                    let run = &text[rest.clone()];
                    let is_word = run.starts_with(in_word);
                    let length = run.find(|c| in_word(c) != is_word).unwrap_or(run.len());
                    sink.token(rest.start..rest.start + length);
                    rest.start += length;
                }
            });
        });
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for WordPunct {
    const NAME: &'static str = "word-punct";
}
