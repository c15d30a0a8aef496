//! A learnt field, and scoring candidates with it.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::contrast::{self, Contrast};
use super::{Found, Genre, Match};
use crate::corpus::{Corpus, Filter};
use crate::error::ensure;
use crate::numeric::rank::largest;
use crate::store::{Check, Checked, Saved};
use crate::svm::FittedOneClassSvm;
use crate::text::{Analyzer, Texts};
use crate::vectorize::{AnyFittedVectorizer, FittedVectorizer, TermMatrix};
use crate::{Context, Error, Result};

/// Candidates that are held as terms at one time.
const BATCH: usize = 1 << 16;
/// Terms that are shown for a match.
const REASONS: usize = 5;

/// A field, with its cut. A text's score does not depend on the texts that it comes with, so a
/// stream can be [scored](Self::score) batch by batch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedFind(Checked<Finder>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Finder {
    pub analyzer: Analyzer,
    pub vectorizer: AnyFittedVectorizer,
    pub ranker: Ranker,
    pub genre: Genre,
    pub topics: Option<usize>,
    pub seed: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Ranker {
    Contrast(Contrast),
    Svm(FittedOneClassSvm),
}

impl Check for Finder {
    fn check(&self) -> Result<()> {
        let terms = self.vectorizer.vocabulary().len();
        match &self.ranker {
            Ranker::Contrast(contrast) => contrast.check(terms),
            Ranker::Svm(svm) => svm.support_vectors().require_columns(terms),
        }
    }
}

impl Saved for FittedFind {
    const NAME: &'static str = "finder";
}

impl FittedFind {
    pub(super) fn new(finder: Finder) -> Result<Self> {
        finder.check()?;
        Ok(Self(Checked(finder)))
    }

    /// Scores the documents that `filter` keeps, and sorts the matches into topics.
    pub fn search(&self, corpus: &Corpus, filter: &Filter) -> Result<Found> {
        self.search_with(corpus, filter, &Context::default())
    }

    /// [`search`](Self::search), reporting to `context`.
    pub fn search_with(
        &self,
        corpus: &Corpus,
        filter: &Filter,
        context: &Context,
    ) -> Result<Found> {
        let texts = Texts::from(corpus);
        let mut found = self.score_rows(&texts, &filter.rows(corpus), context)?;
        found.sort_into_topics(&texts, &self.0, context)?;
        Ok(found)
    }

    /// Scores any texts, and leaves out the topics.
    pub fn score<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<Found> {
        let texts = texts.into();
        self.score_rows(&texts, &Vec::from_iter(0..texts.len()), &Context::default())
    }

    /// A finder that accepts `yes` and refuses `no`, and leans the same way on texts like them.
    ///
    /// Give all answers in one call: a later call may undo an earlier one. Answers help most on
    /// results near the cut. An SVM method takes none.
    pub fn refine<'a>(&self, yes: impl Into<Texts<'a>>, no: impl Into<Texts<'a>>) -> Result<Self> {
        let (yes, no, mut finder) = (yes.into(), no.into(), self.0.0.clone());
        let Ranker::Contrast(contrast) = &mut finder.ranker else {
            let expected = "the default one, to learn from answers".to_owned();
            return Err(Error::Setting {
                setting: "the method",
                value: "an SVM".to_owned(),
                expected,
            });
        };
        let features = self.features(yes.chain(&no))?;
        let known = features.iter().filter(|row| !row.is_empty()).count();
        ensure::enough("answered texts with a known term", known, features.rows())?;
        contrast.learn(&features, yes.len())?;
        Self::new(finder)
    }

    /// The score that a match exceeds.
    pub fn cut(&self) -> f32 {
        match &self.0.ranker {
            Ranker::Contrast(contrast) => contrast.cut,
            Ranker::Svm(_) => 0.0,
        }
    }

    /// How the examples were taken to be written.
    pub fn genre(&self) -> Genre {
        self.0.genre
    }

    /// Up to `count` terms that speak most for the field, each with its weight.
    pub fn top_terms(&self, count: usize) -> Vec<(String, f32)> {
        self.strongest(self.term_weights().iter().copied().enumerate(), count)
    }

    fn score_rows(&self, texts: &Texts<'_>, rows: &[usize], context: &Context) -> Result<Found> {
        let (weights, cut) = (self.term_weights(), self.cut());
        let (mut scores, mut matches) = (vec![None; texts.len()], Vec::new());
        for (batch, batch_rows) in rows.chunks(BATCH).enumerate() {
            context.step("scoring", batch * BATCH, rows.len())?;
            let features = self.features(texts.select(batch_rows))?;
            let values = self.scores(&features)?;
            let explained =
                values.par_iter().enumerate().with_min_len(256).filter_map(|(i, value)| {
                    let score = value.filter(|&score| score > cut)?;
                    let parts =
                        features.row(i).iter().map(|(term, value)| (term, value * weights[term]));
                    Some(Match::new(batch_rows[i], score, self.strongest(parts, REASONS)))
                });
            matches.par_extend(explained);
            batch_rows.iter().zip(values).for_each(|(&row, value)| scores[row] = value);
        }
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(Found::new(scores, matches, cut, rows.len()))
    }

    fn features(&self, texts: Texts<'_>) -> Result<TermMatrix> {
        let matrix = self.0.vectorizer.transform(&self.0.analyzer.analyze(texts)?)?;
        match &self.0.ranker {
            Ranker::Contrast(contrast) => contrast.features(matrix),
            Ranker::Svm(_) => Ok(matrix),
        }
    }

    fn scores(&self, features: &TermMatrix) -> Result<Vec<Option<f32>>> {
        match &self.0.ranker {
            Ranker::Contrast(Contrast { weights, .. }) => {
                let rows = (0..features.rows())
                    .into_par_iter()
                    .with_min_len(1024)
                    .map(|i| features.row(i));
                Ok(rows
                    .map(|row| (!row.is_empty()).then(|| contrast::score(row, weights)))
                    .collect())
            }
            Ranker::Svm(svm) => svm.decision_values(features),
        }
    }

    /// Those of an SVM are exact for the linear kernel, and the first-order part for the others.
    fn term_weights(&self) -> Cow<'_, [f32]> {
        match &self.0.ranker {
            Ranker::Contrast(contrast) => Cow::Borrowed(&contrast.weights),
            Ranker::Svm(svm) => {
                let support = svm.support_vectors().sparse();
                Cow::Owned(support.sum_of_rows(svm.alphas().iter().copied().enumerate()))
            }
        }
    }

    fn strongest(
        &self,
        terms: impl Iterator<Item = (usize, f32)>,
        count: usize,
    ) -> Vec<(String, f32)> {
        let words = self.0.vectorizer.vocabulary().words();
        let strongest = largest(terms.filter(|&(_, weight)| weight > 0.0), count);
        strongest.into_iter().map(|(term, weight)| (words[term].clone(), weight)).collect()
    }
}
