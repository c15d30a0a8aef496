//! Which topics are here, and do they agree with an expert?
//!
//! ```
//! use patlas::workflow::align::Align;
//!
//! let aligned = Align::default().run(&patlas::sample::patents())?;
//! assert!(aligned.alignment.h_index > aligned.alignment.chance);
//! # Ok::<(), patlas::Error>(())
//! ```

mod aligned;
mod presets;
mod search;

use super::topics::{Findings, Topics, paper};
use crate::topic::Nmf;
use crate::{Context, Corpus, DEFAULT_SEED, Result};
pub use aligned::Aligned;
pub(crate) use aligned::labels_by_invention;
pub use search::{
    Cleaning, PipelineName, Round, Scores, Search, SearchResults, SearchSpace, Trial,
};

/// Finds as many topics as the corpus has labels, without looking at them, and scores the one
/// against the other. To let the labels choose the pipeline, see [`Search`].
#[derive(Clone, Debug, PartialEq)]
pub struct Align {
    paper: bool,
    topics: Option<usize>,
    seed: u64,
}

impl Default for Align {
    /// The default model of [`Topics`].
    fn default() -> Self {
        Self { paper: false, topics: None, seed: DEFAULT_SEED }
    }
}

impl Align {
    /// The paper's best pipeline, number 31 of its Table 4, before stop-word engineering.
    pub fn paper() -> Self {
        Self { paper: true, ..Self::default() }
    }

    /// Sets the number of topics. With `None`, it is the number of categories.
    #[must_use]
    pub fn topics(self, topics: impl Into<Option<usize>>) -> Self {
        Self { topics: topics.into(), ..self }
    }

    /// Sets the seed of every random choice.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fits topics to all documents, and scores them on those with a label.
    pub fn run(&self, corpus: &Corpus) -> Result<Aligned> {
        self.run_with(corpus, &Context::default())
    }

    /// [`run`](Self::run), reporting to `context`.
    pub fn run_with(&self, corpus: &Corpus, context: &Context) -> Result<Aligned> {
        let labels = labels_by_invention(corpus)?;
        let topics = self.topics.unwrap_or(labels.names().len());
        let findings = if self.paper {
            let pipeline = paper::pipeline(Nmf::new(topics).seed(self.seed));
            Findings::of(pipeline.fit_with(corpus, context)?.into_any(), corpus)?
        } else {
            Topics::default().topics(topics).seed(self.seed).run_with(corpus, context)?
        };
        Aligned::new(findings, corpus)
    }
}
