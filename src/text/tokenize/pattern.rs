//! Tokens by regular expression.

use std::ops::Range;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Sink, Token, Tokenizer};
use crate::numeric::chunks::{for_each_chunk, is_space};
use crate::store::{Saved, Stage};
use crate::{Error, Result};

/// Takes each match of a regular expression, in the syntax of the `regex` crate, as a token.
///
/// It sees the text as written, before the case is lowered. One repeated class that holds `a-z`,
/// such as `\w+` or `[A-Za-z]{3,}`, runs several times as fast as other expressions.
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
    run: Option<Run>,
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
        Ok(Self { regex, run: Run::of(pattern) })
    }

    fn search(&self, sink: &mut Sink, region: Range<usize>) {
        let matches = self.regex.find_iter(&sink.text[region.clone()]);
        sink.words_in(region, matches.map(|found| found.range()).filter(|span| !span.is_empty()));
    }
}

impl Tokenizer for Pattern {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        let mut sink = Sink::new(text, tokens);
        let Some(run) = &self.run else { return self.search(&mut sink, 0..text.len()) };
        for_each_chunk(text.as_bytes(), |chunk, plain| {
            if plain {
                sink.word_if(chunk.len() >= run.least, chunk);
            } else if text[chunk.clone()].is_ascii() {
                sink.words_in(chunk.clone(), run.find(&text.as_bytes()[chunk]));
            } else {
                self.search(&mut sink, chunk);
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

/// An expression that asks for `least` or more characters of one class.
#[derive(Clone, Debug)]
struct Run {
    /// One bit for each ASCII character.
    members: u128,
    least: usize,
}

impl Run {
    fn of(pattern: &str) -> Option<Self> {
        let (class, least) = match pattern.strip_suffix('+') {
            Some(class) => (class, 1),
            None => {
                let (class, least) = pattern.strip_suffix(",}")?.rsplit_once('{')?;
                (class, least.parse::<usize>().ok()?.max(1))
            }
        };
        let bracketed = class.starts_with('[') && class.find(']') == Some(class.len() - 1);
        let class = Regex::new(class).ok().filter(|_| bracketed || class == r"\w")?;
        let holds = |byte: u8| class.is_match(char::from(byte).encode_utf8(&mut [0; 4]));
        let members = (0..128).map(|byte| u128::from(holds(byte)) << byte).sum();
        let fits_chunks = (b'a'..=b'z').all(holds) && !(0..128).filter(|&b| is_space(b)).any(holds);
        fits_chunks.then_some(Self { members, least })
    }

    fn find(&self, ascii: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let runs = ascii.split(|&byte| self.members >> byte & 1 == 0).scan(0, |start, run| {
            let span = *start..*start + run.len();
            *start = span.end + 1;
            Some(span)
        });
        runs.filter(|span| span.len() >= self.least)
    }
}
