//! The paper's search space, and ours.

use super::SearchSpace;
use crate::corpus::Field;
use crate::text::normalize::{Lemmatizer, Porter, Snowball, WordNet};
use crate::text::tokenize::{RuleTokenizer, Treebank};
use crate::text::{Analyzer, Fields, PartOfSpeech};
use crate::topic::{Auto, Nmf, OnlineLda};
use crate::vectorize::{Counts, Frequency, Tfidf, VocabularyRules};
use crate::workflow::topics::paper::{cleaned, dual_filter};

impl SearchSpace {
    /// The 32 pipelines of the paper's Table 4, in its order.
    pub fn paper() -> Self {
        let word = Analyzer::new(Treebank);
        Self::default()
            .analyzer(
                "rule tokenizer and lemmatizer",
                cleaned(&Analyzer::new(RuleTokenizer), Lemmatizer),
            )
            .analyzer("word tokenizer and WordNet", cleaned(&word, WordNet))
            .analyzer("word tokenizer and Snowball", cleaned(&word, Snowball::English))
            .analyzer("word tokenizer and Porter", cleaned(&word, Porter::Nltk))
            .filter("0F", VocabularyRules::default())
            .filter("2F", dual_filter())
            .vectorizer("TF", Counts::new)
            .vectorizer("TF-IDF", Tfidf::new)
            .model("LDA", |topics, seed| {
                OnlineLda::new(topics).warm_up(false).passes(10).seed(seed)
            })
            .model("NMF", |topics, seed| Nmf::new(topics).seed(seed))
    }

    /// Nine ways to feed the default model: which words count, and which terms are kept.
    pub fn patents() -> Self {
        let stressed = Analyzer::patents()
            .fields(Fields::default().weight(Field::Title, 4.0).opening(3.0, 12.0));
        let repeated = VocabularyRules::default().min_documents(Frequency::Count(2));
        Self::default()
            .analyzer("title and opening stressed", stressed.clone())
            .analyzer("nouns alone", stressed.parts_of_speech([PartOfSpeech::Noun]))
            .analyzer("all words alike", Analyzer::patents())
            .filter("repeated words", repeated.clone())
            .filter("repeated words and bigrams", repeated.ngrams(1..=2))
            .filter("every word", VocabularyRules::default())
            .vectorizer("TF", Counts::new)
            .model("auto", |topics, seed| Auto::new(topics).seed(seed))
    }
}
