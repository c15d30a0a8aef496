//! The default tokenizer.

use serde::{Deserialize, Serialize};

use super::{Token, Tokenizer};
use crate::Result;
use crate::store::{Saved, Stage};

/// Takes each run of letters and digits as a word.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct PatentTokenizer;

impl Tokenizer for PatentTokenizer {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        let (mut start, mut after_break) = (None, false);
        for (at, character) in text.char_indices().chain([(text.len(), ' ')]) {
            if character.is_alphanumeric() {
                start.get_or_insert(at);
                continue;
            }
            if let Some(start) = start.take() {
                tokens.push(Token::new(start..at, std::mem::take(&mut after_break)));
            }
            after_break |= !character.is_whitespace() && character != '-';
        }
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for PatentTokenizer {
    const NAME: &'static str = "patent-tokenizer";
}
