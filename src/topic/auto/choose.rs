//! Choosing the number of topics without labels.

use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::centres::Sums;
use super::check_topic_count;
use super::kmeans::KMeans;
use super::sample::Sample;
use super::space::Space;
use super::view::Scales;
use crate::error::ensure;
use crate::metric::{AlignmentMetric, Ami, Coherence};
use crate::numeric::random::{mix, stream};
use crate::topic::top_columns;
use crate::vectorize::TermMatrix;
use crate::{Context, DEFAULT_SEED, Result, TopicId};

const CANDIDATES: [usize; 13] = [2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30];
/// How many times the topics are found again, each time on a random part of the documents.
const REPEATS: u64 = 6;
const PART: f64 = 0.7;
const STARTS: usize = 2;

/// Chooses how many topics a corpus has, by finding each number of them as [`Auto`](super::Auto)
/// does.
///
/// ```
/// use patlas::prelude::*;
/// use patlas::topic::TopicCount;
///
/// let terms = Analyzer::patents().analyze(&patlas::sample::patents())?;
/// let counts = Counts::default().fit(&terms)?.transform(&terms)?;
/// let choice = TopicCount::among([4, 8, 12]).choose(&counts)?;
/// assert_eq!(choice.candidates.len(), 3);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicCount {
    candidates: Option<Vec<usize>>,
    seed: u64,
}

/// The number of topics that [`TopicCount`] chose, and why.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The candidate of the highest score, the smallest of equals.
    pub topics: usize,
    /// All that were tried, smallest first.
    pub candidates: Vec<Candidate>,
}

/// How good one number of topics is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The number of topics.
    pub topics: usize,
    /// The mean [`Ami`] between the topics that random parts of the documents give.
    pub stability: f64,
    /// The mean of the topics' [`Coherence::npmi`].
    pub coherence: f64,
    /// Their [`Coherence::diversity`].
    pub diversity: f64,
    /// `stability * (1 + coherence) / 2 * diversity * (1 - 1 / topics)`. Two or three topics are
    /// nearly always stable and diverse, and the last factor discounts how little they tell.
    pub score: f64,
}

impl Default for TopicCount {
    /// Tries from 2 to 30 topics, leaving out the highest numbers on a small corpus and the lowest
    /// on a large one.
    fn default() -> Self {
        Self { candidates: None, seed: DEFAULT_SEED }
    }
}

impl TopicCount {
    /// Tries these numbers of topics.
    pub fn among(candidates: impl IntoIterator<Item = usize>) -> Self {
        Self { candidates: Some(candidates.into_iter().collect()), ..Self::default() }
    }

    /// Sets the seed of the samples and of the starts of k-means.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Scores each candidate on `matrix`, which is as [`Auto`](super::Auto) takes it.
    pub fn choose(&self, matrix: &TermMatrix) -> Result<Choice> {
        self.choose_with(matrix, &Context::default())
    }

    /// [`choose`](Self::choose), reporting to `context`.
    pub fn choose_with(&self, matrix: &TermMatrix, context: &Context) -> Result<Choice> {
        let counts = self.counts(matrix.iter().filter(|row| !row.is_empty()).count())?;
        let most = counts[counts.len() - 1];
        let corpus = Scales::of(matrix, None)?.apply(matrix, None)?;
        let sample = Sample::draw(&corpus, most, self.seed)?;
        let space = Space::of(&sample, most, self.seed, context)?;

        let mut candidates = Vec::new();
        for (done, &topics) in counts.iter().enumerate() {
            context.step("choosing the topic count", done, counts.len())?;
            candidates.push(self.candidate(&sample, &space, topics, &context.silent())?);
        }
        let best = candidates.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score));
        Ok(Choice { topics: best.map_or(most, |best| best.topics), candidates })
    }

    /// At least one, in rising order.
    fn counts(&self, documents: usize) -> Result<Vec<usize>> {
        let Some(mut counts) = self.candidates.clone() else {
            let useful = (documents.isqrt().isqrt() / 2).min(20)..=documents.isqrt().max(2);
            let counts = CANDIDATES.into_iter().filter(|topics| useful.contains(topics));
            return Ok(counts.map(|topics| topics.min(documents.max(1))).collect());
        };
        ensure::enough("numbers of topics to choose among", counts.len(), 1)?;
        counts.iter().copied().try_for_each(check_topic_count)?;
        counts.sort_unstable();
        counts.dedup();
        Ok(counts)
    }

    fn candidate(
        &self,
        sample: &Sample,
        space: &Space,
        topics: usize,
        context: &Context,
    ) -> Result<Candidate> {
        let on_a_part = |repeat: u64| {
            let mut random = stream(self.seed, [topics as u64, repeat]);
            let kept = |weight: &f32| weight * f32::from(random.random_bool(PART));
            let weights: Vec<_> = space.weights.iter().map(kept).collect();
            let kmeans = KMeans::new(sample, space, topics).weights(&weights);
            kmeans.best_of(STARTS, mix(self.seed) ^ repeat, context)
        };
        let runs = (0..REPEATS).into_par_iter().map(on_a_part).collect::<Result<Vec<_>>>()?;
        let judge = |run: usize| -> Result<[f64; 3]> {
            let centres = Sums::of_sample(sample, &runs[run], topics).centres();
            let tops =
                centres.terms().into_outer_iter().map(|row| top_columns(row, Coherence::TERMS));
            let terms = Coherence::of(&sample.view.terms, &tops.collect::<Vec<_>>())?;
            let next: Vec<Option<TopicId>> =
                runs[(run + 1) % runs.len()].iter().copied().map(Some).collect();
            Ok([Ami.score(&runs[run], &next)?, terms.mean_npmi(), terms.diversity])
        };
        let judged = (0..runs.len()).into_par_iter().map(judge).collect::<Result<Vec<_>>>()?;
        let [stability, coherence, diversity] =
            [0, 1, 2].map(|part| judged.iter().map(|run| run[part]).sum::<f64>() / REPEATS as f64);
        let detail = 1.0 - 1.0 / topics as f64;
        let score = stability.max(0.0) * (1.0 + coherence) / 2.0 * diversity * detail;
        Ok(Candidate { topics, stability, coherence, diversity, score })
    }
}
