//! A fitted pipeline, and its saved form.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::ensure;
use crate::numeric::rank::largest;
use crate::store::{Check, Checked, Saved, Stage};
use crate::text::{Analyzer, Texts};
use crate::topic::{AnyFittedModel, DocumentTopics, FittedTopicModel};
use crate::vectorize::{AnyFittedVectorizer, FittedVectorizer, TermMatrix, Vocabulary};
use crate::{Result, TopicId};

const NAME: &str = "pipeline";

/// Topics, with the preprocessing that they were learnt through.
#[derive(Clone, Debug)]
pub struct FittedPipeline<M = AnyFittedModel>(Stages<M>);

#[derive(Clone, Debug, Deserialize)]
struct Stages<M> {
    analyzer: Analyzer,
    vectorizer: AnyFittedVectorizer,
    model: M,
    /// Every record's topics, if the model saw only one record of each invention.
    documents: Option<DocumentTopics>,
}

impl<M: FittedTopicModel> Check for Stages<M> {
    fn check(&self) -> Result<()> {
        let (topics, terms) = self.model.term_weights().dim();
        ensure::shape("term weights per topic", self.vectorizer.vocabulary().len(), terms)?;
        let mut tables = self.documents.iter().chain([self.model.documents()]);
        tables.try_for_each(|table| ensure::shape("topics per document", topics, table.topics()))
    }
}

impl<M: FittedTopicModel> FittedPipeline<M> {
    pub(crate) fn new(
        analyzer: Analyzer,
        vectorizer: AnyFittedVectorizer,
        model: M,
        documents: Option<DocumentTopics>,
    ) -> Result<Self> {
        let stages = Stages { analyzer, vectorizer, model, documents };
        stages.check()?;
        Ok(Self(stages))
    }

    /// The topics of the texts that it was fitted on.
    pub fn documents(&self) -> &DocumentTopics {
        self.0.documents.as_ref().unwrap_or_else(|| self.0.model.documents())
    }

    /// The topics of new texts.
    pub fn transform<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<DocumentTopics> {
        self.0.model.transform(&self.vectorize(texts)?)
    }

    /// The matrix that the model sees for `texts`.
    pub fn vectorize<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<TermMatrix> {
        self.0.vectorizer.transform(&self.0.analyzer.analyze(texts)?)
    }

    /// Every topic, in order.
    pub fn topics(&self) -> impl ExactSizeIterator<Item = TopicId> + use<M> {
        (0..self.documents().topics() as u32).map(TopicId)
    }

    /// Up to `count` terms that mark `topic` most, as real words, each with its weight.
    /// A topic that does not exist has none.
    pub fn top_terms(&self, topic: TopicId, count: usize) -> Vec<(&str, f32)> {
        let weights = self.0.model.term_weights();
        let row = weights.rows().into_iter().nth(topic.index());
        let marking = row.iter().flatten().copied().enumerate().filter(|&(_, weight)| weight > 0.0);
        let words = self.vocabulary().words();
        largest(marking, count)
            .into_iter()
            .map(|(column, weight)| (words[column].as_str(), weight))
            .collect()
    }

    /// The analyzer.
    pub fn analyzer(&self) -> &Analyzer {
        &self.0.analyzer
    }

    /// The vocabulary.
    pub fn vocabulary(&self) -> &Vocabulary {
        self.0.vectorizer.vocabulary()
    }

    /// The topic model.
    pub fn model(&self) -> &M {
        &self.0.model
    }

    /// Hides the type of the model.
    pub fn into_any(self) -> FittedPipeline {
        let Stages { analyzer, vectorizer, model, documents } = self.0;
        FittedPipeline(Stages {
            analyzer,
            vectorizer,
            model: AnyFittedModel::new(model),
            documents,
        })
    }

    /// Writes every stage to one file. If that fails, a file already there stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Stage::named(NAME, <FittedPipeline as Saved>::VERSION, self)?.write(path.as_ref())
    }
}

impl FittedPipeline {
    /// Reads and validates what [`save`](Self::save) wrote, whichever model it holds.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        <Self as Saved>::load(path)
    }
}

impl Saved for FittedPipeline {
    const NAME: &'static str = NAME;
}

impl<M: FittedTopicModel> Serialize for FittedPipeline<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// The model goes as a stage, so that it loads without its type being known.
        struct AsStage<'a, M>(&'a M);

        impl<M: FittedTopicModel> Serialize for AsStage<'_, M> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Stage::serialize_result(self.0.stage(), serializer)
            }
        }

        use serde::ser::SerializeStruct;
        let mut stages = serializer.serialize_struct("Stages", 4)?;
        stages.serialize_field("analyzer", &self.0.analyzer)?;
        stages.serialize_field("vectorizer", &self.0.vectorizer)?;
        stages.serialize_field("model", &AsStage(&self.0.model))?;
        stages.serialize_field("documents", &self.0.documents)?;
        stages.end()
    }
}

impl<'de> Deserialize<'de> for FittedPipeline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Checked::deserialize(deserializer).map(|Checked(stages)| Self(stages))
    }
}
