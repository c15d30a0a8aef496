//! The alignment paper's preprocessing.

use crate::Pipeline;
use crate::text::normalize::Snowball;
use crate::text::tokenize::Treebank;
use crate::text::{Analyzer, Normalizer, Numbers, StopWords};
use crate::topic::TopicModel;
use crate::vectorize::Frequency::Fraction;
use crate::vectorize::{Tfidf, VocabularyRules};

/// The drafting words that the paper names.
const DRAFTING_WORDS: [&str; 9] = [
    "system",
    "method",
    "embodiment",
    "invention",
    "disclosure",
    "claim",
    "provide",
    "describe",
    "include",
];

/// The preprocessing of its best pipeline, number 31 of Table 4, in front of `model`.
pub fn pipeline<M: TopicModel>(model: M) -> Pipeline<M> {
    Pipeline::new(
        cleaned(&Analyzer::new(Treebank), Snowball::English),
        Tfidf::new(dual_filter()),
        model,
    )
}

/// No punctuation, numbers, stop words or terms of three letters or fewer.
pub fn cleaned(tokenizing: &Analyzer, normalizer: impl Normalizer + 'static) -> Analyzer {
    let drafting = DRAFTING_WORDS.map(|word| normalizer.normalize(word, None).into_owned());
    let analyzer = tokenizing.clone().normalizer(normalizer).numbers(Numbers::LettersOnly);
    analyzer.stop_words(StopWords::nltk()).stop_terms(drafting).min_length(4)
}

/// The filter "2F".
pub fn dual_filter() -> VocabularyRules {
    VocabularyRules::default().min_documents(Fraction(0.05)).max_documents(Fraction(0.95))
}
