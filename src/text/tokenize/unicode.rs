//! Words by the Unicode standard.

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::{Sink, Token, Tokenizer};
use crate::Result;
use crate::numeric::chunks::for_each_chunk;
use crate::store::{Saved, Stage};

/// Takes the words that Unicode Standard Annex #29 finds, in any script, and no punctuation.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct UnicodeWords;

impl Tokenizer for UnicodeWords {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        let mut sink = Sink::new(tokens);
        for_each_chunk(text.as_bytes(), |chunk, plain| {
            if plain {
                return sink.word(chunk);
            }
            let mut end = chunk.start;
            let is_break = |gap: &str| gap != "-" && !gap.trim_start().is_empty();
            for (offset, word) in text[chunk.clone()].unicode_word_indices() {
                let start = chunk.start + offset;
                if is_break(&text[end..start]) {
                    sink.mark_break();
                }
                end = start + word.len();
                sink.word(start..end);
            }
            if !text[end..chunk.end].trim_start().is_empty() {
                sink.mark_break();
            }
        });
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for UnicodeWords {
    const NAME: &'static str = "unicode-words";
}
