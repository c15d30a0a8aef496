//! The paper's workflow (its Figure 3): search the pipelines, engineer stop words on the best, repeat
//! until the best stays the same, then sweep the number of topics.

mod results;
mod space;
mod stop_words;
mod trials;

use std::fmt;
use std::sync::Arc;

use rand::seq::SliceRandom;

use super::aligned::{Aligned, labels_by_invention};
use crate::error::ensure;
use crate::metric::{AlignmentMetric, Categories, Contingency, HIndex};
use crate::numeric::random;
use crate::text::Texts;
use crate::workflow::topics::Findings;
use crate::{Context, Corpus, DEFAULT_SEED, Pipeline, Result};
pub use results::{Cleaning, Round, Scores, SearchResults, Trial};
pub use space::{PipelineName, SearchSpace};
use stop_words::StopList;
use trials::{Trials, first_best};

/// The default sweep tries at most about this many numbers of topics.
const SWEEP_STEPS: usize = 24;

/// Searches for the pipeline whose topics agree best with the labels.
///
/// ```
/// use patlas::prelude::*;
/// use patlas::text::normalize::Porter;
/// use patlas::topic::Nmf;
/// use patlas::vectorize::VocabularyRules;
/// use patlas::workflow::align::{Search, SearchSpace};
///
/// let space = SearchSpace::default()
///     .analyzer("default", Analyzer::patents())
///     .analyzer("Porter", Analyzer::patents().normalizer(Porter::Nltk))
///     .filter("none", VocabularyRules::default())
///     .vectorizer("TF-IDF", Tfidf::new)
///     .model("NMF", |topics, seed| Nmf::new(topics).seed(seed));
/// let aligned = Search::new(space).search_terms(["vehicle"]).run(&patlas::sample::patents())?;
/// println!("{aligned}");
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone)]
pub struct Search {
    space: SearchSpace,
    objective: Arc<dyn AlignmentMetric>,
    search_terms: StopList,
    protected: StopList,
    held_out: f64,
    rounds: usize,
    topic_counts: Option<Vec<usize>>,
    seed: u64,
}

impl Search {
    /// A search of `space` for the highest H-index.
    pub fn new(space: SearchSpace) -> Self {
        Self {
            space,
            objective: Arc::new(HIndex),
            search_terms: StopList::default(),
            protected: StopList::default(),
            held_out: 0.25,
            rounds: 4,
            topic_counts: None,
            seed: DEFAULT_SEED,
        }
    }

    /// Sets the score to maximize.
    #[must_use]
    pub fn objective(self, metric: impl AlignmentMetric + 'static) -> Self {
        Self { objective: Arc::new(metric), ..self }
    }

    /// Sets the words that the patents were retrieved by. They are in every document, so they are
    /// the first stop words.
    #[must_use]
    pub fn search_terms<S: Into<String>>(self, words: impl IntoIterator<Item = S>) -> Self {
        Self { search_terms: StopList::new(words), ..self }
    }

    /// Sets the subject words that stop-word engineering must leave alone.
    #[must_use]
    pub fn protect<S: Into<String>>(self, words: impl IntoIterator<Item = S>) -> Self {
        Self { protected: StopList::new(words), ..self }
    }

    /// Sets the share of each category's labels that the search may not see: a quarter by default,
    /// and none in the paper.
    #[must_use]
    pub fn hold_out(self, share: f64) -> Self {
        Self { held_out: share, ..self }
    }

    /// Sets the most passes over the pipelines, 4 by default. With 1, no stop word is engineered.
    #[must_use]
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// Sets the numbers of topics to sweep, beside the number of categories. The default is 2 to
    /// twice that number.
    #[must_use]
    pub fn topic_counts(self, counts: impl IntoIterator<Item = usize>) -> Self {
        Self { topic_counts: Some(counts.into_iter().collect()), ..self }
    }

    /// Sets the seed of the models, and of the choice of labels to hold out.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Searches, and fits the winner. Labels choose between pipelines, but never reach one.
    pub fn run(&self, corpus: &Corpus) -> Result<Aligned> {
        self.run_with(corpus, &Context::default())
    }

    /// [`run`](Self::run), reporting to `context`.
    pub fn run_with(&self, corpus: &Corpus, context: &Context) -> Result<Aligned> {
        self.space.check()?;
        ensure::nonzero("rounds", self.rounds)?;
        ensure::setting(
            (0.0..1.0).contains(&self.held_out),
            "hold_out",
            self.held_out,
            "from 0 to below 1",
        )?;
        let labels = labels_by_invention(corpus)?;
        let hidden = self.rows_to_hold_out(&labels);
        let seen = labels.only(|row| !hidden[row]);
        let categories = labels.names().len();

        // The trials see what `Pipeline::fit` will: the lead record of each invention.
        let leads = corpus.inventions().lead_rows();
        let lead_labels =
            Categories::new(&leads.iter().map(|&row| seen.name_of(row)).collect::<Vec<_>>());
        let trials = Trials::new(self, &Texts::from(corpus).select(&leads), lead_labels, context)?;

        let (rounds, stop_lists, settled) = self.alternate(&trials, categories)?;
        // Stopping words can do harm, so the last round is not always the best.
        let best_round =
            first_best(rounds.iter().map(|round| Some(round.objective()))).unwrap_or(0);
        let (winner, stop) =
            (self.space.candidate(rounds[best_round].best), &stop_lists[best_round]);
        let (mut sweep, cleaning) =
            trials.sweep(winner, stop, &self.counts_to_sweep(categories))?;
        let topics = first_best(sweep.iter().map(|(_, scores)| Some(scores.objective)))
            .map_or(categories, |place| sweep[place].0);
        sweep.sort_by_key(|&(topics, _)| topics);

        let analyzer = stop.applied_to(&self.space.analyzers[winner.analyzer].1)?;
        let model = self.space.model_of(winner, topics, self.seed);
        let fitted = Pipeline::new(analyzer, self.space.vectorizer_of(winner), model)
            .fit_with(corpus, context)?;
        let aligned = Aligned::new(Findings::of(fitted, corpus)?, corpus)?;
        let assignments = aligned.findings.documents.assignments();
        let score = |labels: &Categories| Contingency::new(labels, assignments).map(Into::into);
        let tuned = score(&seen)?;
        let held_out =
            hidden.contains(&true).then(|| score(&labels.only(|row| hidden[row]))).transpose()?;
        let stop_words = stop.words().to_vec();
        let results = SearchResults {
            rounds,
            best_round,
            settled,
            stop_words,
            cleaning,
            sweep,
            tuned,
            held_out,
        };
        Ok(Aligned { search: Some(results), ..aligned })
    }

    /// The rounds, the stop list that each ran with, and whether the best pipeline settled.
    fn alternate(
        &self,
        trials: &Trials<'_>,
        topics: usize,
    ) -> Result<(Vec<Round>, Vec<StopList>, bool)> {
        let (mut rounds, mut stop_lists) = (Vec::<Round>::new(), Vec::new());
        let mut stop = self.search_terms.clone();
        let mut settled = false;
        while !settled && rounds.len() < self.rounds {
            stop_lists.push(stop.clone());
            let mut round = trials.all_pipelines(&stop, topics)?;
            settled = rounds.last().is_some_and(|last| last.best == round.best);
            if !settled && rounds.len() + 1 < self.rounds {
                round.stopped =
                    trials.engineer(self.space.candidate(round.best), &mut stop, topics)?;
                settled = round.stopped.is_empty();
            }
            rounds.push(round);
        }
        Ok((rounds, stop_lists, settled))
    }

    /// A random share of each category, rounded down so that every category keeps a label.
    fn rows_to_hold_out(&self, labels: &Categories) -> Vec<bool> {
        let mut rows_of_category = vec![Vec::new(); labels.names().len()];
        for (row, category) in labels.of_rows().iter().enumerate() {
            category.iter().for_each(|&category| rows_of_category[category].push(row));
        }
        let mut hidden = vec![false; labels.of_rows().len()];
        let mut random = random::stream(self.seed, []);
        for mut rows in rows_of_category {
            rows.shuffle(&mut random);
            rows.truncate((rows.len() as f64 * self.held_out) as usize);
            rows.into_iter().for_each(|row| hidden[row] = true);
        }
        hidden
    }

    /// The number of categories comes first, so that it wins a tie.
    fn counts_to_sweep(&self, categories: usize) -> Vec<usize> {
        let around =
            || (2..=2 * categories).step_by((2 * categories).div_ceil(SWEEP_STEPS)).collect();
        let mut counts: Vec<usize> = self.topic_counts.clone().unwrap_or_else(around);
        counts.push(categories);
        counts.sort_by_key(|&count| (count != categories, count));
        counts.dedup();
        counts
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("space", &self.space)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
