//! The tokenizers, against NLTK, spaCy and the crates whose rules they follow.

mod common;

use std::sync::LazyLock;

use common::{assert_fails, seeded};
use patlas::prelude::*;
use patlas::text::Tagger;
use patlas::text::tokenize::{
    PatentTokenizer, Pattern, RuleTokenizer, Sentences, Treebank, UnicodeWords, Whitespace,
    WordPunct,
};
use proptest::prelude::*;
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

const TEXT: &str = "The user's X-ray tube (12), which can't exceed 3.5% or 1,000 V, cannot leak; \
                    see air/fuel “mixers”. It is 5mm wide.";

fn word_tokenizers() -> [Box<dyn Tokenizer>; 7] {
    [
        Box::new(PatentTokenizer),
        Box::new(PATTERNS[0].0.clone()),
        Box::new(RuleTokenizer),
        Box::new(Treebank),
        Box::new(UnicodeWords),
        Box::new(Whitespace),
        Box::new(WordPunct),
    ]
}

/// Text made of the pieces that the rules look for, in any order.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "a|valve|X|C|R|5|12|G|s|t|n|é|电|池|₂|ﬁ|ｚ|°|©|’|\u{a0}|‑| | | |\n|-|-|.|.|,|'|(|)|/|&|\\|$|_|{|}|<|>|\
                  +|#|?|&amp;|<sub>|</sub>|.sub.|\\cite|vitamin|non|cannot|FIG|NOVELTY|:|2024|http://|mm|\
                  pneumonoultramicroscopicsilicovolcanoconiosis";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

#[test]
fn tokens_are_those_of_nltk_and_spacy() {
    assert_eq!(
        Treebank.split(TEXT).join(" "),
        "The user 's X-ray tube ( 12 ) , which ca n't exceed 3.5 % or 1,000 V , can not leak ; \
         see air/fuel “ mixers ” . It is 5mm wide ."
    );
    assert_eq!(
        WordPunct.split(TEXT).join(" "),
        "The user ' s X - ray tube ( 12 ), which can ' t exceed 3 . 5 % or 1 , 000 V , cannot leak ; \
         see air / fuel “ mixers ”. It is 5mm wide ."
    );
    assert_eq!(
        RuleTokenizer.split(TEXT).join(" "),
        "The user 's X - ray tube ( 12 ) , which ca n't exceed 3.5 % or 1,000 V , can not leak ; \
         see air / fuel “ mixers ” . It is 5 mm wide ."
    );
}

#[test]
fn abbreviations_end_no_sentence() {
    let sentences = [
        "U.S. Pat. No. 5,123,456 to J. Doe et al. shows it, e.g. in FIG. 2.",
        "It holds 5 wt. % of salt (see Fig. A.)",
        "It melts at 80.5° C.",
        "The rest is water!",
        "2. The mix of claim 1",
    ];
    assert_eq!(Sentences.split(&format!(" {}\n", sentences.join(" "))), sentences);
}

#[test]
fn every_tokenizer_marks_a_break_at_punctuation_only() {
    let text = "for the pump. Battery cells, water-cooled here";
    for tokenizer in word_tokenizers() {
        let mut tokens = Vec::new();
        tokenizer.tokenize(text, &mut tokens);
        let broken =
            tokens.into_iter().filter(|token| token.after_break).map(|token| &text[token.span]);
        let words: Vec<_> = broken.filter_map(|word| word.get(..5)).collect();
        assert_eq!(words, ["Batte", "water"]);
    }
}

#[test]
fn a_bad_pattern_is_refused_with_its_cause() {
    assert_fails(Pattern::new("[a-z"), "unclosed character class");
}

#[test]
fn long_runs_of_one_mark_take_linear_work() {
    for piece in
        [".", "(", ")", "<a ", "&", "a-", "1.", "1", "'", "© ", "x.sub.", "电", "\\cite{", "non-"]
    {
        let text = piece.repeat(100_000 / piece.len());
        for tokenizer in word_tokenizers() {
            assert!(tokenizer.split(&text).concat().len() <= 2 * text.len());
        }
        assert!(Sentences.split(&text).len() <= 1);
        assert!(Analyzer::patents().terms(&text).is_ok());
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn tokens_are_in_order_and_within_the_text(text in awkward_text()) {
        for tokenizer in word_tokenizers().into_iter().chain([Box::new(Sentences) as _]) {
            let mut tokens = Vec::new();
            tokenizer.tokenize(&text, &mut tokens);
            prop_assert!(tokens.is_sorted_by(|a, b| a.span.start < b.span.start));
            Tagger.tag(&text, &mut tokens);
            for token in tokens {
                prop_assert!(!token.span.is_empty() && token.part_of_speech.is_some());
                prop_assert!(tokenizer.spell(&text[token.span.clone()]).len() <= token.span.len());
            }
        }
    }

    #[test]
    fn splitters_lose_only_white_space(text in awkward_text()) {
        let printed = |text: &str| text.replace(char::is_whitespace, "");
        for tokenizer in [&Treebank as &dyn Tokenizer, &RuleTokenizer, &WordPunct, &Sentences] {
            prop_assert_eq!(printed(&tokenizer.split(&text).concat()), printed(&text));
        }
    }

    #[test]
    fn fast_paths_change_nothing(text in awkward_text()) {
        prop_assert_eq!(Whitespace.split(&text), text.split_whitespace().collect::<Vec<_>>());
        prop_assert_eq!(UnicodeWords.split(&text), text.unicode_words().collect::<Vec<_>>());
        for (pattern, regex) in &*PATTERNS {
            let matches = regex.find_iter(&text).map(|found| found.as_str());
            prop_assert_eq!(pattern.split(&text), matches.filter(|found| !found.is_empty()).collect::<Vec<_>>());
        }
    }
}

static PATTERNS: LazyLock<Vec<(Pattern, Regex)>> = LazyLock::new(|| {
    let sources = r"\w+ [A-Za-z]{3,} [a-z'-]+ [a-z\s]+ [a-m]+ [a-z][0-9]+ \w* \w+(?:-\w+)* \b\w\w+\b \b[a-z]{2,4}\b
                    \w{2} ^\w+ \w+$ \S+ \d+ \w+|[^\w\s] (?i)[a-z]+ (?-u:\w+) \w+'s \w+\B [A-Z]\w+ [a-zé]+\.?";
    let both = |source| (Pattern::new(source).unwrap(), Regex::new(source).unwrap());
    sources.split_whitespace().map(both).collect()
});
