//! Stop-word engineering: stopping the terms that many topics share.

use std::collections::{BTreeMap, BTreeSet};

use crate::Result;
use crate::text::Analyzer;
use crate::topic::{FittedTopicModel, top_columns};
use crate::vectorize::Vocabulary;

/// A term is stopped if it is among the top `TOP_TERMS` of more than `MOST_TOPICS` topics.
const TOP_TERMS: usize = 20;
const MOST_TOPICS: usize = 2;

/// Words to stop in all their forms, under any normalizer.
#[derive(Clone, Debug, Default)]
pub struct StopList {
    words: Vec<String>,
    /// The terms that the words were found as. A lemmatizer may read a lone word another way.
    terms: Vec<String>,
}

impl StopList {
    pub fn new<S: Into<String>>(words: impl IntoIterator<Item = S>) -> Self {
        Self { words: words.into_iter().map(S::into).collect(), terms: Vec::new() }
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn extend(&mut self, other: Self) {
        self.words.extend(other.words);
        self.terms.extend(other.terms);
    }

    /// `analyzer`, stopping these words too.
    pub fn applied_to(&self, analyzer: &Analyzer) -> Result<Analyzer> {
        Ok(analyzer.clone().stop_terms(self.terms_under(analyzer)?))
    }

    pub fn terms_under(&self, analyzer: &Analyzer) -> Result<BTreeSet<String>> {
        let analyzed = analyzer.for_lone_words().analyze(&self.words)?;
        let normalized = (0..analyzed.distinct()).map(|id| analyzed.term(id).to_owned());
        Ok(normalized.chain(self.terms.iter().cloned()).collect())
    }

    /// The single words that too many of a model's topics share.
    ///
    /// There are none if stopping them would leave too few terms for the topics ever to differ
    /// enough: going on would only empty the vocabulary.
    pub fn repeated_in(
        model: &impl FittedTopicModel,
        vocabulary: &Vocabulary,
        protected: &BTreeSet<String>,
    ) -> Self {
        let weights = model.term_weights();
        let mut topics_of_column: BTreeMap<usize, usize> = BTreeMap::new();
        for column in weights.rows().into_iter().flat_map(|topic| top_columns(topic, TOP_TERMS)) {
            *topics_of_column.entry(column).or_default() += 1;
        }
        let repeated = topics_of_column.into_iter().filter(|&(_, topics)| topics > MOST_TOPICS);
        let (words, terms): (Vec<_>, Vec<_>) = repeated
            .map(|(column, _)| (vocabulary.words()[column].clone(), vocabulary.term(column)))
            .filter(|(_, term)| !term.contains(' ') && !protected.contains(term))
            .unzip();
        let needed = weights.nrows() * TOP_TERMS / MOST_TOPICS;
        if vocabulary.len() - terms.len() < needed {
            Self::default()
        } else {
            Self { words, terms }
        }
    }
}
