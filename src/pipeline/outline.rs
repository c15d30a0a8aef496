//! The topics that a user sees: the model's, merged and named.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::topic::DocumentTopics;
use crate::{Result, TopicId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    /// For each of the model's topics, the topic that it is part of.
    wholes: Vec<TopicId>,
    /// One per topic that is seen.
    names: Vec<Option<String>>,
}

impl Outline {
    /// Every topic on its own, without a name.
    pub fn new(topics: usize) -> Self {
        Self { wholes: (0..topics as u32).map(TopicId).collect(), names: vec![None; topics] }
    }

    /// The outline of `count` topics in which `merged` are one, and that one's number.
    pub fn merging(count: usize, merged: &[TopicId]) -> Result<(Self, TopicId)> {
        let mut outline = Self::new(count);
        merged.iter().try_for_each(|&topic| outline.require(topic))?;
        let mut merged = merged.to_vec();
        merged.sort_unstable();
        merged.dedup();
        ensure::enough("distinct topics to merge", merged.len(), 2)?;
        let (first, gone) = (merged[0], &merged[1..]);
        for whole in &mut outline.wholes {
            *whole = match gone.binary_search(whole) {
                Ok(_) => first,
                Err(gaps) => TopicId(whole.0 - gaps as u32),
            };
        }
        outline.names.truncate(count - gone.len());
        Ok((outline, first))
    }

    /// Merges its topics as `step` does.
    pub fn follow(&mut self, step: &Self) {
        self.wholes.iter_mut().for_each(|whole| *whole = step.wholes[whole.index()]);
        let mut names = vec![None; step.len()];
        for (name, whole) in self.names.drain(..).zip(&step.wholes) {
            names[whole.index()] = names[whole.index()].take().or(name);
        }
        self.names = names;
    }

    pub fn check(&self, model_topics: usize) -> Result<()> {
        ensure::shape("topics in the outline", model_topics, self.wholes.len())?;
        ensure::valid(self.len() <= model_topics, "there are more names than topics")?;
        let in_order = self.len() < model_topics || self.wholes == Self::new(self.len()).wholes;
        ensure::valid(in_order, "topics that are not merged are out of order")?;
        self.wholes.iter().try_for_each(|&whole| self.require(whole))
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The model's topics that make up `topic`.
    pub fn parts(&self, topic: TopicId) -> impl Iterator<Item = usize> {
        (0..self.wholes.len()).filter(move |&part| self.wholes[part] == topic)
    }

    pub fn name(&self, topic: TopicId) -> Option<&str> {
        self.names.get(topic.index())?.as_deref()
    }

    pub fn rename(&mut self, topic: TopicId, name: String) -> Result<()> {
        self.require(topic)?;
        self.names[topic.index()] = Some(name);
        Ok(())
    }

    /// Turns the model's topics of some documents into those that are seen.
    pub fn apply(&self, documents: DocumentTopics) -> Result<DocumentTopics> {
        ensure::shape("topics per document", self.wholes.len(), documents.topics())?;
        if self.len() == self.wholes.len() {
            return Ok(documents);
        }
        let mut shares = Array2::zeros((documents.len(), self.len()));
        for ((row, part), share) in documents.weights().indexed_iter() {
            shares[[row, self.wholes[part].index()]] += share;
        }
        let whole = |part: &Option<TopicId>| part.map(|part| self.wholes[part.index()]);
        DocumentTopics::new(shares, documents.assignments().iter().map(whole).collect())
    }

    fn require(&self, topic: TopicId) -> Result<()> {
        let count = self.len();
        ensure::setting(topic.index() < count, "a topic", topic, format_args!("below {count}"))
    }
}
