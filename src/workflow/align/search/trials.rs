//! Fitting and scoring pipelines, with each shared stage done once.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Search;
use super::results::{Cleaning, Round, Scores, Trial};
use super::space::Candidate;
use super::stop_words::StopList;
use crate::error::ensure;
use crate::metric::{Categories, Contingency};
use crate::text::{Forms, Terms, Texts};
use crate::topic::{AnyFittedModel, FittedTopicModel, TopicModel};
use crate::vectorize::{AnyFittedVectorizer, FittedVectorizer, TermMatrix, Vectorizer};
use crate::{Context, Error, Result};

/// Stop-word engineering refits a pipeline at most this often in one round.
const MOST_REFITS: usize = 10;

/// A search's documents, tokenized, and the labels that it may see.
pub(super) struct Trials<'a> {
    search: &'a Search,
    context: &'a Context,
    labels: Categories,
    forms: Vec<Forms<'a>>,
    /// Each analyzer's place in `forms`.
    forms_of_analyzer: Vec<usize>,
}

struct Vectorized {
    vectorizer: AnyFittedVectorizer,
    matrix: TermMatrix,
}

impl<'a> Trials<'a> {
    pub fn new(
        search: &'a Search,
        texts: &Texts<'a>,
        labels: Categories,
        context: &'a Context,
    ) -> Result<Self> {
        let analyzers = &search.space.analyzers;
        let (mut forms, mut forms_of_analyzer) = (Vec::new(), Vec::new());
        for (place, (_, analyzer)) in analyzers.iter().enumerate() {
            match analyzers[..place]
                .iter()
                .position(|(_, earlier)| earlier.shares_forms_with(analyzer))
            {
                Some(earlier) => forms_of_analyzer.push(forms_of_analyzer[earlier]),
                None => {
                    forms_of_analyzer.push(forms.len());
                    forms.push(analyzer.forms(texts)?);
                }
            }
        }
        Ok(Self { search, context, labels, forms, forms_of_analyzer })
    }

    /// Scores every pipeline. It fails only if all of them do, or on cancellation.
    pub fn all_pipelines(&self, stop: &StopList, topics: usize) -> Result<Round> {
        let space = &self.search.space;
        let terms: Vec<_> = (0..space.analyzers.len())
            .into_par_iter()
            .map(|analyzer| self.terms(analyzer, stop))
            .collect::<Result<_>>()?;
        let vectorize = |matrix| {
            let candidate = space.candidate(matrix);
            self.vectorize(candidate, &terms[candidate.analyzer])
        };
        let matrices: Vec<_> = (0..space.matrices()).into_par_iter().map(vectorize).collect();
        let outcomes = self.each("searching pipelines", space.pipelines(), |pipeline| {
            let vectorized = matrices[pipeline % matrices.len()].as_ref().ok()?;
            Some(self.scores(space.candidate(pipeline), vectorized, topics))
        })?;

        let Some(best) = first_best(
            outcomes.iter().map(|outcome| Some(outcome.as_ref()?.as_ref().ok()?.objective)),
        ) else {
            let fits = outcomes.into_iter().flatten().filter_map(Result::err);
            return Err(no_score(fits.chain(matrices.into_iter().filter_map(Result::err))));
        };
        let trial = |(pipeline, outcome): (usize, Option<Result<Scores>>)| {
            let unvectorized = || {
                Err(matrices[pipeline % matrices.len()]
                    .as_ref()
                    .err()
                    .map(Error::to_string)
                    .unwrap_or_default())
            };
            let outcome =
                outcome.map_or_else(unvectorized, |fit| fit.map_err(|error| error.to_string()));
            Trial { pipeline: space.name(pipeline), outcome }
        };
        Ok(Round {
            trials: outcomes.into_iter().enumerate().map(trial).collect(),
            best,
            stopped: Vec::new(),
        })
    }

    /// Refits one pipeline and stops the words that its topics share, until they share none.
    /// Returns the words of each refit.
    pub fn engineer(
        &self,
        candidate: Candidate,
        stop: &mut StopList,
        topics: usize,
    ) -> Result<Vec<Vec<String>>> {
        let protected = self
            .search
            .protected
            .terms_under(&self.search.space.analyzers[candidate.analyzer].1)?;
        let mut log = Vec::new();
        for refit in 0..MOST_REFITS {
            self.context.step("engineering stop words", refit, MOST_REFITS)?;
            let vectorized = self.vectorize(candidate, &self.terms(candidate.analyzer, stop)?)?;
            let model = self.fit(candidate, &vectorized, topics)?;
            let repeated =
                StopList::repeated_in(&model, vectorized.vectorizer.vocabulary(), &protected);
            if repeated.words().is_empty() {
                break;
            }
            log.push(repeated.words().to_vec());
            stop.extend(repeated);
        }
        Ok(log)
    }

    /// Scores one pipeline at each number of topics that it can be fitted with.
    pub fn sweep(
        &self,
        candidate: Candidate,
        stop: &StopList,
        counts: &[usize],
    ) -> Result<(Vec<(usize, Scores)>, Cleaning)> {
        let terms = self.terms(candidate.analyzer, stop)?;
        let vectorized = self.vectorize(candidate, &terms)?;
        let outcomes = self.each("sweeping topic counts", counts.len(), |place| {
            self.scores(candidate, &vectorized, counts[place])
        })?;
        let scored = counts
            .iter()
            .zip(outcomes)
            .filter_map(|(&topics, outcome)| Some((topics, outcome.ok()?)));
        let cleaning = Cleaning {
            tokens: self.forms[self.forms_of_analyzer[candidate.analyzer]].distinct(),
            listed_stop_words: self.search.space.analyzers[candidate.analyzer]
                .1
                .stop_list()
                .iter()
                .len(),
            engineered_stop_words: stop.words().len(),
            terms: terms.distinct(),
            columns: vectorized.matrix.columns(),
        };
        Ok((scored.collect(), cleaning))
    }

    /// Runs `work` on each of `0..count` in parallel, and reports each as a step.
    fn each<T: Send>(
        &self,
        task: &'static str,
        count: usize,
        work: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let done = AtomicUsize::new(0);
        let step = |place| {
            let result = work(place);
            self.context
                .step(task, done.fetch_add(1, Ordering::Relaxed) + 1, count)
                .map(|()| result)
        };
        (0..count).into_par_iter().with_max_len(1).map(step).collect()
    }

    fn terms(&self, analyzer: usize, stop: &StopList) -> Result<Terms> {
        let forms = self.forms[self.forms_of_analyzer[analyzer]].clone();
        Ok(stop.applied_to(&self.search.space.analyzers[analyzer].1)?.terms_of(forms))
    }

    fn vectorize(&self, candidate: Candidate, terms: &Terms) -> Result<Vectorized> {
        let vectorizer = self.search.space.vectorizer_of(candidate).fit(terms)?;
        Ok(Vectorized { matrix: vectorizer.transform(terms)?, vectorizer })
    }

    fn fit(
        &self,
        candidate: Candidate,
        vectorized: &Vectorized,
        topics: usize,
    ) -> Result<AnyFittedModel> {
        let model = self.search.space.model_of(candidate, topics, self.search.seed);
        let model = model.fit_with(&vectorized.matrix, &self.context.silent())?;
        ensure::shape(
            "term weights per topic",
            vectorized.vectorizer.vocabulary().len(),
            model.term_weights().ncols(),
        )?;
        Ok(model)
    }

    fn scores(
        &self,
        candidate: Candidate,
        vectorized: &Vectorized,
        topics: usize,
    ) -> Result<Scores> {
        let model = self.fit(candidate, vectorized, topics)?;
        let table = Contingency::new(&self.labels, model.documents().assignments())?;
        Ok(Scores::of(&table, &*self.search.objective))
    }
}

/// The place of the highest score, the first of equals.
pub(super) fn first_best(scores: impl Iterator<Item = Option<f64>>) -> Option<usize> {
    let scored = scores
        .enumerate()
        .filter_map(|(place, score)| Some((place, score.filter(|score| !score.is_nan())?)));
    scored.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(place, _)| place)
}

fn no_score(mut errors: impl Iterator<Item = Error>) -> Error {
    errors.next().unwrap_or(Error::TooFew {
        what: "pipelines whose score is a number",
        found: 0,
        needed: 1,
    })
}
