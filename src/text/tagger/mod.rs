//! Parts of speech.

mod model;

use std::borrow::Cow;

use super::{PartOfSpeech, Token};
use model::{CLASSES, Clues, MODEL, Scores, TAGS};

/// A part-of-speech tagger for English patents, which works on the tokens of any word tokenizer.
///
/// An [`Analyzer`](super::Analyzer) runs it by itself when a stage needs it. Auxiliaries such as
/// `is` and `may` are not verbs, and names are nouns.
///
/// ```
/// use patlas::text::{PartOfSpeech::*, Tagger, Tokenizer, tokenize::PatentTokenizer};
///
/// let (text, mut tokens) = ("The spring supports the supports.", Vec::new());
/// PatentTokenizer.tokenize(text, &mut tokens);
/// Tagger.tag(text, &mut tokens);
/// let tags: Vec<_> = tokens.iter().filter_map(|token| token.part_of_speech).collect();
/// assert_eq!(tags, [Other, Noun, Verb, Other, Noun]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Tagger;

impl Tagger {
    /// Gives a part of speech to each of the `tokens` of `text` that has none yet.
    pub fn tag(&self, text: &str, tokens: &mut [Token]) {
        let words = words(text, tokens);
        let mut history = History::START;
        for (at, word) in words.iter().enumerate() {
            if word.gap == Gap::Stop {
                history = History::START;
            }
            let tag = scores(&words, at, history).best();
            history = history.then(tag);
            tokens[word.token].part_of_speech.get_or_insert(part_of_speech(tag));
        }
        for token in tokens {
            token.part_of_speech.get_or_insert(PartOfSpeech::Other);
        }
    }
}

// The model's tags are NN NNS VB VBZ VBG VBN ADJ ADV AUX DET ADP TO CCONJ PRON NUM OTHER.
const FINITE_VERBS: [usize; 3] = [2, 3, 8];
const OTHER: usize = TAGS - 1;

fn part_of_speech(tag: usize) -> PartOfSpeech {
    match tag {
        0..=1 => PartOfSpeech::Noun,
        2..=5 => PartOfSpeech::Verb,
        6 => PartOfSpeech::Adjective,
        7 => PartOfSpeech::Adverb,
        _ => PartOfSpeech::Other,
    }
}

/// The linear model: what the word, its neighbours and the tags so far say for each tag.
#[inline]
fn scores(words: &[Word], at: usize, history: History) -> Scores {
    let (model, word) = (&*MODEL, &words[at]);
    let class = word.clues.class;
    let gap = |at: usize| words.get(at).map_or(Gap::Stop, |word| word.gap);
    let joined = |at| gap(at) < Gap::Comma;

    let mut sum = word.clues.own
        + model.gap_after[gap(at + 1) as usize * CLASSES + class]
        + model.shape[usize::from(word.gap == Gap::Stop) * 4 + word.shape as usize];
    if joined(at) {
        sum = sum + words[at - 1].clues.as_previous;
    }
    if joined(at + 1) {
        sum = sum + words[at + 1].clues.as_next;
        if joined(at + 2) {
            sum = sum + words[at + 2].clues.as_second_next;
        }
    }
    sum + model.tags[history.earlier * TAGS + history.previous]
        + model.gap_before[word.gap as usize * TAGS + history.previous]
        + model.class[history.previous * CLASSES + class]
        + model.verb[usize::from(history.has_verb) * CLASSES + class]
}

/// What has been decided in this sentence.
#[derive(Clone, Copy)]
struct History {
    previous: usize,
    earlier: usize,
    has_verb: bool,
}

impl History {
    const START: Self = Self { previous: OTHER, earlier: OTHER, has_verb: false };

    fn then(self, tag: usize) -> Self {
        let has_verb = self.has_verb | FINITE_VERBS.contains(&tag);
        Self { previous: tag, earlier: self.previous, has_verb }
    }
}

struct Word {
    /// Its place among the tokens.
    token: usize,
    clues: Cow<'static, Clues>,
    shape: Shape,
    gap: Gap,
}

/// The tokens that hold a letter or digit. Punctuation is read from the text between them, so it
/// makes no difference whether the tokenizer dropped it, split it off or left it on.
fn words(text: &str, tokens: &[Token]) -> Vec<Word> {
    let (model, mut words) = (&*MODEL, Vec::with_capacity(tokens.len()));
    let mut end = 0;
    for (place, token) in tokens.iter().enumerate() {
        let is_mark = |c: char| !c.is_alphanumeric();
        let from_start =
            text.get(token.span.clone()).unwrap_or_default().trim_start_matches(is_mark);
        let word = from_start.trim_end_matches(is_mark);
        if word.is_empty() {
            continue;
        }
        let start = token.span.end - from_start.len();
        let gap = if words.is_empty() { Gap::Stop } else { Gap::of(&text[end.min(start)..start]) };
        end = start + word.len();
        let (clues, shape) = match model.common(word) {
            Some(clues) => (Cow::Borrowed(clues), Shape::Lower),
            None => (model.clues(word), Shape::of(word)),
        };
        words.push(Word { token: place, clues, shape, gap });
    }
    words
}

/// What stands between a word and the one before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gap {
    Space,
    Hyphen,
    Bracket,
    Comma,
    Colon,
    Stop,
}

impl Gap {
    #[inline]
    fn of(between: &str) -> Self {
        if between == " " || between.trim_start().is_empty() {
            return Self::Space;
        }
        if between == "-" {
            return Self::Hyphen;
        }
        // The commas of a list of reference signs are not the sentence's.
        let tail = between.rsplit(')').next().unwrap_or(between);
        let kinds = [(".?!", Self::Stop), (";:", Self::Colon), (",", Self::Comma)];
        let found = kinds
            .into_iter()
            .find(|(marks, _)| tail.bytes().any(|b| marks.as_bytes().contains(&b)));
        found.map_or(Self::Bracket, |(_, kind)| kind)
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Lower,
    Capitalized,
    Capitals,
    Digits,
}

impl Shape {
    fn of(word: &str) -> Self {
        if word.bytes().any(|byte| byte.is_ascii_digit()) {
            Self::Digits
        } else if word.chars().skip(1).any(char::is_uppercase) {
            Self::Capitals
        } else if word.starts_with(char::is_uppercase) {
            Self::Capitalized
        } else {
            Self::Lower
        }
    }
}
