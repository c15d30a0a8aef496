//! A fitted pipeline, and its saved form.

use std::any::Any;
use std::path::Path;

use ndarray::{Array1, ArrayView2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::outline::Outline;
use crate::error::ensure;
use crate::store::{Check, Checked, Saved, Stage};
use crate::text::{Analyzer, Texts};
use crate::topic::{AnyFittedModel, DocumentTopics, FittedAuto, FittedTopicModel, top_columns};
use crate::vectorize::{AnyFittedVectorizer, FittedVectorizer, TermMatrix, Vocabulary};
use crate::{Error, Result, TopicId};

const NAME: &str = "pipeline";

/// Topics, with the preprocessing that they were learnt through.
#[derive(Clone, Debug)]
pub struct FittedPipeline<M = AnyFittedModel>(Stages<M>);

#[derive(Clone, Debug, Deserialize)]
struct Stages<M> {
    analyzer: Analyzer,
    vectorizer: AnyFittedVectorizer,
    model: M,
    outline: Outline,
    /// Every record's topics, if they are not the model's own: it saw only one record of each
    /// invention, or topics were merged.
    documents: Option<DocumentTopics>,
}

impl<M: FittedTopicModel> Check for Stages<M> {
    fn check(&self) -> Result<()> {
        let (topics, terms) = self.model.term_weights().dim();
        ensure::shape("term weights per topic", self.vectorizer.vocabulary().len(), terms)?;
        ensure::shape("topics per document", topics, self.model.documents().topics())?;
        self.outline.check(topics)?;
        let shown = self.documents.as_ref().map_or(topics, DocumentTopics::topics);
        ensure::shape("topics per document", self.outline.len(), shown)
    }
}

impl<M: FittedTopicModel> FittedPipeline<M> {
    pub(crate) fn new(
        analyzer: Analyzer,
        vectorizer: AnyFittedVectorizer,
        model: M,
        documents: Option<DocumentTopics>,
    ) -> Result<Self> {
        let outline = Outline::new(model.documents().topics());
        let stages = Stages { analyzer, vectorizer, model, outline, documents };
        stages.check()?;
        Ok(Self(stages))
    }

    /// The topics of the texts that it was fitted on.
    pub fn documents(&self) -> &DocumentTopics {
        self.0.documents.as_ref().unwrap_or_else(|| self.0.model.documents())
    }

    /// The topics of new texts.
    pub fn transform<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<DocumentTopics> {
        self.transform_matrix(&self.vectorize(texts)?)
    }

    pub(crate) fn transform_matrix(&self, matrix: &TermMatrix) -> Result<DocumentTopics> {
        self.0.outline.apply(self.0.model.transform(matrix)?)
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
        let (weights, words) = (self.term_weights(topic), self.vocabulary().words());
        let term = |column: usize| (words[column].as_str(), weights[column]);
        top_columns(weights.view(), count).into_iter().map(term).collect()
    }

    /// The mean of the term weights of the model's topics in `topic`, by their sizes.
    pub(crate) fn term_weights(&self, topic: TopicId) -> Array1<f32> {
        let weights = self.0.model.term_weights();
        let parts: Vec<_> = self.0.outline.parts(topic).collect();
        if let [only] = parts[..] {
            return weights.row(only).to_owned();
        }
        let sizes = self.0.model.documents().sizes();
        let total: usize = parts.iter().map(|&part| sizes[part].max(1)).sum();
        let mut mean = Array1::zeros(weights.ncols());
        for part in parts {
            mean.scaled_add(sizes[part].max(1) as f32 / total as f32, &weights.row(part));
        }
        mean
    }

    /// The name that `topic` was given or, failing that, its top three terms.
    pub fn name(&self, topic: TopicId) -> String {
        let terms =
            || self.top_terms(topic, 3).into_iter().map(|(word, _)| word).collect::<Vec<_>>();
        self.0.outline.name(topic).map_or_else(|| terms().join(", "), str::to_owned)
    }

    /// Names a topic. The name is saved with the pipeline.
    pub fn rename(&mut self, topic: TopicId, name: impl Into<String>) -> Result<()> {
        self.0.outline.rename(topic, name.into())
    }

    /// Makes one topic of several, and returns its number: the lowest of theirs. Later topics move
    /// down to close the gaps.
    ///
    /// It has all their documents, the sum of their shares, and the first name that one of them was
    /// given. [`model`](Self::model) keeps its own topics. LSA's signed coordinates cannot be merged.
    ///
    /// ```
    /// use patlas::prelude::*;
    /// use patlas::{TopicId, topic::Auto};
    ///
    /// let pipeline = Pipeline::new(Analyzer::patents(), Counts::default(), Auto::new(6));
    /// let mut model = pipeline.fit(&patlas::sample::patents())?;
    /// let merged = model.merge(&[TopicId(1), TopicId(4)])?;
    /// model.rename(merged, "Sensing")?;
    /// assert_eq!((model.topics().len(), model.name(TopicId(1))), (5, "Sensing".to_owned()));
    /// # Ok::<(), patlas::Error>(())
    /// ```
    pub fn merge(&mut self, topics: &[TopicId]) -> Result<TopicId> {
        let (step, merged) = Outline::merging(self.0.outline.len(), topics)?;
        let signed = self.documents().weights().iter().any(|&weight| weight < 0.0);
        ensure::setting(
            !signed,
            "the model",
            "one of signed coordinates",
            "one of shares to merge topics",
        )?;
        self.0.documents = Some(step.apply(self.documents().clone())?);
        self.0.outline.follow(&step);
        Ok(merged)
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
        let Stages { analyzer, vectorizer, model, outline, documents } = self.0;
        FittedPipeline(Stages {
            analyzer,
            vectorizer,
            model: AnyFittedModel::new(model),
            outline,
            documents,
        })
    }

    /// Writes every stage to one file. If that fails, a file already there stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Stage::named(NAME, <FittedPipeline as Saved>::VERSION, self)?.write(path.as_ref())
    }

    /// The topics of new texts that have vectors like those given to [`Pipeline::fit_hinted`](super::Pipeline::fit_hinted).
    pub fn transform_with_vectors<'a>(
        &self,
        texts: impl Into<Texts<'a>>,
        vectors: ArrayView2<'_, f32>,
    ) -> Result<DocumentTopics> {
        let model: &dyn Any = &self.0.model;
        let hidden = || model.downcast_ref::<AnyFittedModel>()?.downcast_ref();
        let Some(model) = model.downcast_ref::<FittedAuto>().or_else(hidden) else {
            return Err(Error::Setting {
                setting: "the model",
                value: "one of terms alone".into(),
                expected: "`Auto` to take vectors".into(),
            });
        };
        self.0.outline.apply(model.transform_with_vectors(&self.vectorize(texts)?, vectors)?)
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
        let mut stages = serializer.serialize_struct("Stages", 5)?;
        stages.serialize_field("analyzer", &self.0.analyzer)?;
        stages.serialize_field("vectorizer", &self.0.vectorizer)?;
        stages.serialize_field("model", &AsStage(&self.0.model))?;
        stages.serialize_field("outline", &self.0.outline)?;
        stages.serialize_field("documents", &self.0.documents)?;
        stages.end()
    }
}

impl<'de> Deserialize<'de> for FittedPipeline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Checked::deserialize(deserializer).map(|Checked(stages)| Self(stages))
    }
}
