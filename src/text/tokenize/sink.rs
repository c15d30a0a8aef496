//! Where tokenizers put what they find.

use std::ops::Range;

use super::Token;

/// The tokens of one text, and whether a break stands before the next.
pub struct Sink<'a> {
    tokens: &'a mut Vec<Token>,
    /// The caller's list may hold another text's tokens before this place.
    first: usize,
    after_break: bool,
}

impl<'a> Sink<'a> {
    pub fn new(tokens: &'a mut Vec<Token>) -> Self {
        Self { first: tokens.len(), tokens, after_break: false }
    }

    #[inline]
    pub fn word(&mut self, span: Range<usize>) {
        self.tokens.push(Token::new(span, std::mem::take(&mut self.after_break)));
    }

    #[inline]
    pub fn mark_break(&mut self) {
        self.after_break = true;
    }

    /// Whether the next word opens the text or follows a break.
    #[inline]
    pub fn at_break(&self) -> bool {
        self.after_break || self.tokens.len() == self.first
    }

    pub fn last(&mut self) -> Option<&mut Token> {
        self.tokens[self.first..].last_mut()
    }
}
