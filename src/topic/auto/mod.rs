//! The default topic model: clusters of documents that borrow their neighbours' terms.
//!
//! Topics are found on a sample, so that the neighbour graphs do not grow with the corpus. What is
//! kept is one centre per topic, and every document is then placed by its cosine with each.

mod centres;
mod choose;
mod fitted;
mod follow;
mod hints;
mod kmeans;
mod points;
mod sample;
mod space;
mod view;

use serde::{Deserialize, Serialize};

use super::TopicModel;
use crate::error::ensure;
use crate::vectorize::TermMatrix;
use crate::{Context, DEFAULT_SEED, Result};
use centres::Sums;
use follow::follow_examples;
use kmeans::KMeans;
use sample::Sample;
use space::Space;
use view::Scales;

pub use choose::{Candidate, Choice, TopicCount};
pub use fitted::FittedAuto;
pub use hints::Hints;

/// How many runs of k-means the best is taken from.
const STARTS: usize = 16;

/// The topic model that agrees best with experts' categories.
///
/// Give it counts, with the title and the abstract's opening weighted up: it reads from them which
/// terms name a subject. Rows of length 1 or less, such as TF-IDF's, are taken as already weighted.
///
/// ```
/// use patlas::prelude::*;
/// use patlas::topic::Auto;
///
/// let pipeline = Pipeline::new(Analyzer::patents(), Counts::default(), Auto::new(2));
/// let model = pipeline.fit(["brake disc", "brake pad", "battery cell", "battery anode"])?;
/// let topics = model.transform(["A worn brake."])?;
/// assert_eq!(topics.assignments()[0], model.documents().assignments()[0]);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Auto {
    topics: usize,
    iterations: usize,
    seed: u64,
}

impl Auto {
    /// The most topics that it takes.
    pub const MAX_TOPICS: usize = 1000;

    /// Finds this many topics. They are numbered from the largest down, after any guided ones.
    pub fn new(topics: usize) -> Self {
        Self { topics, iterations: kmeans::ITERATIONS, seed: DEFAULT_SEED }
    }

    /// Sets the most steps of each run of k-means: 50 by default. None is run if every topic is
    /// guided.
    #[must_use]
    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// Sets the seed of the sample and of the starts of k-means.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// [`fit_with`](TopicModel::fit_with), helped by the user's own vectors or examples.
    pub fn fit_hinted(
        &self,
        matrix: &TermMatrix,
        hints: Hints<'_>,
        context: &Context,
    ) -> Result<FittedAuto> {
        check_topic_count(self.topics)?;
        ensure::nonzero("the number of iterations", self.iterations)?;
        hints.check(self.topics)?;
        let scales = Scales::of(matrix, hints.vectors)?;
        let corpus = scales.apply(matrix, hints.vectors)?;
        let mut sample = Sample::draw(&corpus, self.topics, self.seed)?;
        if let Some((examples, topics)) = hints.examples {
            sample.add_examples(&scales.apply(examples, None)?, topics, self.seed);
        }

        let space = Space::of(&sample, self.topics, self.seed, context)?;
        let found = if sample.guided() == self.topics {
            follow_examples(&sample, &space, self.topics, self.seed, context)?
        } else {
            let kmeans = KMeans::new(&sample, &space, self.topics).iterations(self.iterations);
            kmeans.best_of(STARTS, self.seed, context)?
        };
        let mut sums = Sums::of_sample(&sample, &found, self.topics);
        if !sample.is_whole {
            // Terms that the sample lacks get their weights here.
            let placed = sums.centres().place(&corpus)?;
            sums.add(&corpus, placed.assignments().iter().map(|&topic| Some((topic?, 1.0))));
            context.step("placing documents", 1, 1)?;
        }
        FittedAuto::new(scales, sums.centres(), &corpus)
    }
}

impl TopicModel for Auto {
    type Fitted = FittedAuto;

    fn fit_with(&self, matrix: &TermMatrix, context: &Context) -> Result<FittedAuto> {
        self.fit_hinted(matrix, Hints::default(), context)
    }
}

fn check_topic_count(topics: usize) -> Result<()> {
    super::check_topic_count(topics)?;
    ensure::limit("the number of topics of the model `auto`", topics, Auto::MAX_TOPICS)
}
