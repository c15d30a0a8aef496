//! Where tokenizers put what they find.

use std::ops::Range;

use super::Token;
use crate::numeric::chunks::for_each_chunk;

/// Takes each plain lower-case word as a token, and has `split` cut whatever else stands between
/// ASCII white space.
#[inline]
pub fn split_chunks(text: &str, tokens: &mut Vec<Token>, split: impl Fn(&mut Sink, Range<usize>)) {
    let mut sink = Sink::new(text, tokens);
    for_each_chunk(
        text.as_bytes(),
        |chunk, plain| {
            if plain { sink.word(chunk) } else { split(&mut sink, chunk) }
        },
    );
}

/// The tokens of one text, and whether a break stands before the next.
pub struct Sink<'a> {
    pub text: &'a str,
    tokens: &'a mut Vec<Token>,
    /// The caller's list may hold another text's tokens before this place.
    first: usize,
    after_break: bool,
}

impl<'a> Sink<'a> {
    pub fn new(text: &'a str, tokens: &'a mut Vec<Token>) -> Self {
        Self { text, first: tokens.len(), tokens, after_break: false }
    }

    #[inline]
    pub fn word(&mut self, span: Range<usize>) {
        self.tokens.push(Token::new(span, std::mem::take(&mut self.after_break)));
    }

    /// Adds a word or not, with no branch for the processor to guess.
    #[inline]
    pub fn word_if(&mut self, wanted: bool, span: Range<usize>) {
        self.tokens.push(Token::new(span, self.after_break));
        self.tokens.truncate(self.tokens.len() - usize::from(!wanted));
        self.after_break &= !wanted;
    }

    /// Adds a word that may hold punctuation or be nothing else, unless it is empty.
    #[inline]
    pub fn token(&mut self, span: Range<usize>) {
        let token = &self.text[span.clone()];
        if token.is_empty() {
            return;
        }
        let follows_word = self.text[..span.start].ends_with(char::is_alphanumeric);
        let joins = follows_word && (token == "-" || token.ends_with(char::is_alphabetic));
        self.after_break |= !joins && !token.starts_with(char::is_alphanumeric);
        self.word(span);
        self.after_break = !joins && !token.ends_with(char::is_alphanumeric);
    }

    /// Adds the words `found` at offsets into `region`, with a break at any punctuation left out.
    #[inline]
    pub fn words_in(&mut self, region: Range<usize>, found: impl Iterator<Item = Range<usize>>) {
        let mut end = region.start;
        for span in found {
            self.skip(end..region.start + span.start);
            end = region.start + span.end;
            self.word(region.start + span.start..end);
        }
        self.skip(end..region.end);
    }

    /// Passes over text that gives no token.
    #[inline]
    pub fn skip(&mut self, span: Range<usize>) {
        let gap = &self.text[span];
        self.after_break |=
            gap != "-" && gap.contains(|c: char| !c.is_alphanumeric() && !c.is_whitespace());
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

/// Visits the parts of a chunk between white space that is not ASCII, such as a no-break space.
#[inline]
pub fn for_each_unspaced(text: &str, chunk: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
    if text.as_bytes()[chunk.clone()].is_ascii() {
        return visit(chunk);
    }
    let mut start = chunk.start;
    for part in text[chunk].split_inclusive(char::is_whitespace) {
        if !part.trim_end().is_empty() {
            visit(start..start + part.trim_end().len());
        }
        start += part.len();
    }
}
