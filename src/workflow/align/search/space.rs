//! The pipelines that a search tries.

use std::fmt;
use std::sync::Arc;

use crate::Result;
use crate::error::ensure;
use crate::text::Analyzer;
use crate::topic::{AnyTopicModel, TopicModel};
use crate::vectorize::{AnyVectorizer, Vectorizer, VocabularyRules};

type MakeVectorizer = Arc<dyn Fn(VocabularyRules) -> AnyVectorizer + Send + Sync>;
type MakeModel = Arc<dyn Fn(usize, u64) -> AnyTopicModel + Send + Sync>;

/// Named choices for each stage. A search tries every combination.
///
/// Analyzers that are clones of one another, but for their normalizer or filters, share one pass of
/// the tokenizer.
#[derive(Clone, Default)]
pub struct SearchSpace {
    pub(super) analyzers: Vec<(String, Analyzer)>,
    filters: Vec<(String, VocabularyRules)>,
    vectorizers: Vec<(String, MakeVectorizer)>,
    models: Vec<(String, MakeModel)>,
}

/// One choice for each stage, by place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Candidate {
    pub analyzer: usize,
    pub filter: usize,
    pub vectorizer: usize,
    pub model: usize,
}

/// A pipeline of a search, by the names of its stages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PipelineName {
    /// Its number, from 1. The analyzer changes fastest and the model slowest, as in Table 4.
    pub number: usize,
    /// The tokenizer and normalizer.
    pub analyzer: String,
    /// The vectorizer.
    pub vectorizer: String,
    /// The vocabulary filter.
    pub filter: String,
    /// The topic model.
    pub model: String,
}

impl SearchSpace {
    /// Adds a tokenizer with its normalizer and word filters.
    #[must_use]
    pub fn analyzer(mut self, name: impl Into<String>, analyzer: Analyzer) -> Self {
        self.analyzers.push((name.into(), analyzer));
        self
    }

    /// Adds a vocabulary filter.
    #[must_use]
    pub fn filter(mut self, name: impl Into<String>, rules: VocabularyRules) -> Self {
        self.filters.push((name.into(), rules));
        self
    }

    /// Adds a vectorizer, made from each filter: `Tfidf::new`, for one.
    #[must_use]
    pub fn vectorizer<V: Vectorizer + 'static>(
        mut self,
        name: impl Into<String>,
        make: impl Fn(VocabularyRules) -> V + Send + Sync + 'static,
    ) -> Self {
        self.vectorizers
            .push((name.into(), Arc::new(move |rules| AnyVectorizer::new(make(rules)))));
        self
    }

    /// Adds a topic model, made from a number of topics and a seed.
    #[must_use]
    pub fn model<M: TopicModel + 'static>(
        mut self,
        name: impl Into<String>,
        make: impl Fn(usize, u64) -> M + Send + Sync + 'static,
    ) -> Self {
        self.models.push((
            name.into(),
            Arc::new(move |topics, seed| AnyTopicModel::new(make(topics, seed))),
        ));
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        ensure::enough("analyzers to search", self.analyzers.len(), 1)?;
        ensure::enough("filters to search", self.filters.len(), 1)?;
        ensure::enough("vectorizers to search", self.vectorizers.len(), 1)?;
        ensure::enough("models to search", self.models.len(), 1)
    }

    /// How many matrices the pipelines share. Pipeline `i` takes matrix `i % matrices`.
    pub(super) fn matrices(&self) -> usize {
        self.analyzers.len() * self.filters.len() * self.vectorizers.len()
    }

    pub(super) fn pipelines(&self) -> usize {
        self.matrices() * self.models.len()
    }

    pub(super) fn candidate(&self, pipeline: usize) -> Candidate {
        let mut rest = pipeline;
        let mut next = |choices: usize| {
            let choice = rest % choices;
            rest /= choices;
            choice
        };
        Candidate {
            analyzer: next(self.analyzers.len()),
            filter: next(self.filters.len()),
            vectorizer: next(self.vectorizers.len()),
            model: next(self.models.len()),
        }
    }

    pub(super) fn name(&self, pipeline: usize) -> PipelineName {
        let candidate = self.candidate(pipeline);
        PipelineName {
            number: pipeline + 1,
            analyzer: self.analyzers[candidate.analyzer].0.clone(),
            vectorizer: self.vectorizers[candidate.vectorizer].0.clone(),
            filter: self.filters[candidate.filter].0.clone(),
            model: self.models[candidate.model].0.clone(),
        }
    }

    pub(super) fn vectorizer_of(&self, candidate: Candidate) -> AnyVectorizer {
        self.vectorizers[candidate.vectorizer].1(self.filters[candidate.filter].1.clone())
    }

    pub(super) fn model_of(&self, candidate: Candidate, topics: usize, seed: u64) -> AnyTopicModel {
        self.models[candidate.model].1(topics, seed)
    }
}

impl fmt::Debug for SearchSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..self.pipelines()).map(|pipeline| self.name(pipeline).to_string()))
            .finish()
    }
}

impl fmt::Display for PipelineName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}, {}, {}", self.analyzer, self.vectorizer, self.filter, self.model)
    }
}
