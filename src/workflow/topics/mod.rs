//! What are these patents about?
//!
//! ```
//! use patlas::workflow::topics::Topics;
//!
//! let corpus = patlas::sample::patents();
//! let found = Topics::default().topics(11).run(&corpus)?;
//! for topic in &found.topics {
//!     println!("{}: {} inventions", topic.name, topic.inventions);
//! }
//! # Ok::<(), patlas::Error>(())
//! ```

mod findings;
mod model;
pub(super) mod paper;
mod stream;

use crate::error::ensure;
use crate::pipeline::Guide;
use crate::text::Texts;
use crate::topic::{AnyTopicModel, Auto, Choice, Lda, Lsa, Nmf, OnlineLda, TopicCount, TopicModel};
use crate::{Context, Corpus, DEFAULT_SEED, FittedPipeline, Pipeline, Result};

pub use findings::{Findings, Topic};
pub use model::Model;
pub use stream::StreamedTopics;

/// Finds the topics of a corpus, with the preprocessing that suits the model and the corpus.
#[derive(Clone, Debug, PartialEq)]
pub struct Topics {
    model: Model,
    topics: Option<usize>,
    iterations: Option<usize>,
    guide: Option<Guide>,
    seed: u64,
    paper: bool,
}

impl Default for Topics {
    /// [`Model::Auto`], with as many topics as [`TopicCount`] chooses.
    fn default() -> Self {
        Self {
            model: Model::Auto,
            topics: None,
            iterations: None,
            guide: None,
            seed: DEFAULT_SEED,
            paper: false,
        }
    }
}

impl Topics {
    /// The alignment paper's best pipeline: its preprocessing, and [`Model::Nmf`].
    pub fn paper() -> Self {
        Self { model: Model::Nmf, paper: true, ..Self::default() }
    }

    /// Sets the kind of model.
    #[must_use]
    pub fn model(self, model: Model) -> Self {
        Self { model, ..self }
    }

    /// Sets the number of topics. With `None`, it is the guide's number of categories, or is chosen.
    #[must_use]
    pub fn topics(self, topics: impl Into<Option<usize>>) -> Self {
        Self { topics: topics.into(), ..self }
    }

    /// Sets the model's sweeps, passes or steps. With `None`, it takes its own default. LSA runs
    /// until it converges, and takes no such setting.
    #[must_use]
    pub fn iterations(self, iterations: impl Into<Option<usize>>) -> Self {
        Self { iterations: iterations.into(), ..self }
    }

    /// Makes the first topics follow a guide. Only [`Model::Auto`] can.
    #[must_use]
    pub fn guide(self, guide: impl Into<Option<Guide>>) -> Self {
        Self { guide: guide.into(), ..self }
    }

    /// Sets the seed of every random choice.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fits the model and describes its topics. The documents' labels play no part.
    pub fn run(&self, corpus: &Corpus) -> Result<Findings> {
        self.run_with(corpus, &Context::default())
    }

    /// [`run`](Self::run), reporting to `context`.
    pub fn run_with(&self, corpus: &Corpus, context: &Context) -> Result<Findings> {
        self.check()?;
        let (topics, choice) = self.topic_count(corpus, context)?;
        let mut findings = Findings::of(self.fit(corpus, topics, context)?, corpus)?;
        findings.choice = choice;
        Ok(findings)
    }

    fn check(&self) -> Result<()> {
        let can_follow = self.guide.is_none() || self.model == Model::Auto;
        ensure::setting(can_follow, "the model", self.model, "auto to follow a guide")?;
        let suits = !self.paper || self.model != Model::Lda;
        ensure::setting(
            suits,
            "the model",
            self.model,
            "one that takes the paper's TF-IDF, such as online-lda",
        )?;
        let Some(iterations) = self.iterations else { return Ok(()) };
        let expected = "left out for lsa, which runs until it converges";
        ensure::setting(self.model != Model::Lsa, "the number of iterations", iterations, expected)
    }

    fn topic_count(&self, corpus: &Corpus, context: &Context) -> Result<(usize, Option<Choice>)> {
        if let Some(topics) = self.topics.or_else(|| Some(self.guide.as_ref()?.names().len())) {
            return Ok((topics, None));
        }
        let leads = Texts::from(corpus).select(&corpus.inventions().lead_rows());
        let (_, matrix) = Model::Auto.pipeline(corpus, Auto::new(1)).vectorize(leads, context)?;
        let choice = TopicCount::default().seed(self.seed).choose_with(&matrix, context)?;
        Ok((choice.topics, Some(choice)))
    }

    fn fit(&self, corpus: &Corpus, topics: usize, context: &Context) -> Result<FittedPipeline> {
        let model = match self.model {
            Model::Auto => {
                let auto = self.iterated(Auto::new(topics).seed(self.seed), Auto::iterations);
                let pipeline = self.pipeline(corpus, auto);
                return Ok(pipeline
                    .fit_hinted(corpus, self.guide.as_ref(), None, context)?
                    .into_any());
            }
            Model::Lsa => AnyTopicModel::new(Lsa::new(topics).centre(true).seed(self.seed)),
            Model::Lda => {
                AnyTopicModel::new(self.iterated(Lda::new(topics).seed(self.seed), Lda::iterations))
            }
            Model::OnlineLda => AnyTopicModel::new(
                self.iterated(OnlineLda::new(topics).seed(self.seed), OnlineLda::passes),
            ),
            Model::Nmf => {
                AnyTopicModel::new(self.iterated(Nmf::new(topics).seed(self.seed), Nmf::iterations))
            }
        };
        self.pipeline(corpus, model).fit_with(corpus, context)
    }

    fn pipeline<M: TopicModel>(&self, corpus: &Corpus, model: M) -> Pipeline<M> {
        if self.paper { paper::pipeline(model) } else { self.model.pipeline(corpus, model) }
    }

    fn iterated<M>(&self, model: M, set: fn(M, usize) -> M) -> M {
        self.iterations.into_iter().fold(model, set)
    }
}
