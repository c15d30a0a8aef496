//! Cutting text into words.

mod patent;
mod pattern;
mod rule;
mod sentences;
mod simple;
mod sink;
mod treebank;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::store::{Stage, serde_as_stage};
use crate::{Error, Result};
pub use patent::PatentTokenizer;
pub use pattern::Pattern;
pub use rule::RuleTokenizer;
pub use sentences::Sentences;
pub use simple::{UnicodeWords, Whitespace, WordPunct};
use sink::Sink;
pub use treebank::Treebank;

/// A word's role in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PartOfSpeech {
    /// A noun.
    Noun,
    /// A verb.
    Verb,
    /// An adjective.
    Adjective,
    /// An adverb.
    Adverb,
    /// Anything else.
    Other,
}

/// Where a word stands in its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// Its byte offsets.
    pub span: Range<usize>,
    /// Whether punctuation or the like stands before it, which no phrase continues across.
    pub after_break: bool,
    /// Its part of speech, if it has been tagged.
    pub part_of_speech: Option<PartOfSpeech>,
}

impl Token {
    /// An untagged token.
    #[inline]
    pub fn new(span: Range<usize>, after_break: bool) -> Self {
        Self { span, after_break, part_of_speech: None }
    }
}

/// Finds the words of a text.
pub trait Tokenizer: Send + Sync {
    /// Appends the tokens of `text`, in order.
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>);

    /// The text of each token.
    fn split<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut tokens = Vec::new();
        self.tokenize(text, &mut tokens);
        tokens.into_iter().filter_map(|token| text.get(token.span)).collect()
    }

    /// The word that a token's text stands for, such as `H2O` for `H<sub>2</sub>O`.
    /// It is asked once per distinct text.
    fn spell<'a>(&self, token_text: &'a str) -> Cow<'a, str> {
        Cow::Borrowed(token_text)
    }

    /// Its stored form. Only built-in tokenizers have one.
    fn stage(&self) -> Result<Stage> {
        Err(Error::not_savable::<Self>())
    }
}

#[derive(Clone)]
pub(crate) struct AnyTokenizer(pub Arc<dyn Tokenizer>);

impl AnyTokenizer {
    /// Whether the two are one instance, or built-in ones with equal settings.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || matches!((self.0.stage(), other.0.stage()), (Ok(own), Ok(other)) if own == other)
    }
}

serde_as_stage!(AnyTokenizer:
    PatentTokenizer, Pattern, RuleTokenizer, Sentences, Treebank, UnicodeWords, Whitespace, WordPunct
);
