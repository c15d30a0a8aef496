//! Tokens by regular expression.

mod shortcut;

use std::ops::Range;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Sink, Token, Tokenizer};
use crate::numeric::chunks::for_each_chunk;
use crate::store::{Saved, Stage};
use crate::{Error, Result};
use shortcut::{Role, Shortcut};

/// Takes each match of a regular expression, in the syntax of the `regex` crate, as a token.
///
/// It sees the text as written, before the case is lowered. An expression runs several times as
/// fast if it matches no white space and treats `a` to `z` alike, as `\b\w\w+\b` does.
///
/// ```
/// use patlas::text::{Analyzer, tokenize::Pattern};
///
/// let terms = Analyzer::new(Pattern::new("[A-Za-z]{3,}")?).terms("An O-ring seals it.")?;
/// assert_eq!(terms, ["ring", "seals"]);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    regex: Regex,
    shortcut: Option<Shortcut>,
}

impl Pattern {
    /// Compiles `pattern`, or says what is wrong with it.
    pub fn new(pattern: &str) -> Result<Self> {
        let regex = Regex::new(pattern).map_err(|error| {
            // Its last line holds the cause, and the others draw the place.
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default();
            Error::Setting {
                setting: "the token pattern",
                value: format!("{pattern:?}"),
                expected: format!("a regular expression ({cause})"),
            }
        })?;
        Ok(Self { shortcut: Shortcut::of(&regex), regex })
    }

    fn search(&self, sink: &mut Sink, region: Range<usize>) {
        let matches = self.regex.find_iter(&sink.text[region.clone()]);
        sink.words_in(region, matches.map(|found| found.range()).filter(|span| !span.is_empty()));
    }

    /// Cuts a chunk at its separators, and searches only the pieces that are not all letters.
    #[inline(never)]
    fn search_pieces(&self, sink: &mut Sink, chunk: Range<usize>, shortcut: &Shortcut) {
        let (bytes, mut start) = (sink.text.as_bytes(), chunk.start);
        let is = |role| move |&&byte: &&u8| shortcut.role(byte) == role;
        while start < chunk.end {
            let letters = bytes[start..chunk.end].iter().take_while(is(Role::Letter)).count();
            let rest = bytes[start + letters..chunk.end].iter();
            let others = rest.take_while(|byte| !is(Role::Separator)(byte)).count();
            let piece = start..start + letters + others;
            match shortcut.matches_letters(letters).filter(|_| others == 0) {
                Some(matches) => sink.word_if(matches, piece.clone()),
                None => self.search(sink, piece.clone()),
            }
            start = piece.end
                + bytes[piece.end..chunk.end].iter().take_while(is(Role::Separator)).count();
            sink.skip(piece.end..start);
        }
    }
}

impl Tokenizer for Pattern {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        let mut sink = Sink::new(text, tokens);
        let Some(shortcut) = &self.shortcut else { return self.search(&mut sink, 0..text.len()) };
        for_each_chunk(text.as_bytes(), |chunk, plain| {
            match shortcut.matches_letters(chunk.len()).filter(|_| plain) {
                Some(matches) => sink.word_if(matches, chunk),
                None => self.search_pieces(&mut sink, chunk, shortcut),
            }
        });
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for Pattern {
    const NAME: &'static str = "pattern";
}

impl TryFrom<String> for Pattern {
    type Error = Error;

    fn try_from(pattern: String) -> Result<Self> {
        Self::new(&pattern)
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.regex.as_str().to_owned()
    }
}
