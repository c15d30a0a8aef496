//! Finds the patents of a field, given examples of it and no counter-examples.
//!
//! ```
//! use patlas::corpus::Filter;
//! use patlas::workflow::find::Find;
//!
//! let (papers, patents) = (patlas::sample::papers(), patlas::sample::patents());
//! let finder = Find::default().fit(&papers, &patents)?;
//! let found = finder.search(&patents, &Filter::default())?;
//! let best = &found.matches[0];
//! assert_eq!(patents[best.row].label.as_deref(), Some("Cybersecurity"));
//! println!("{}: {:?}", patents[best.row].title, best.terms);
//! # Ok::<(), patlas::Error>(())
//! ```

mod contrast;
mod cut;
mod fitted;
mod found;
mod genre;

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use crate::corpus::Field;
use crate::error::ensure;
use crate::numeric::random::stream;
use crate::svm::OneClassSvm;
use crate::text::normalize::Lemmatizer;
use crate::text::{Analyzer, Fields, Numbers, Texts};
use crate::topic::MAX_TOPICS;
use crate::vectorize::{
    AnyVectorizer, Counts, FittedVectorizer, Frequency, Tfidf, Vectorizer, VocabularyRules,
};
use crate::{Context, DEFAULT_SEED, Result};
use contrast::Contrast;
pub use fitted::FittedFind;
use fitted::{Finder, Ranker};
pub use found::{Found, Keep, Match};
pub use genre::Genre;

/// The most candidates that are learnt from. At the paper's 0.24% they hold 240 matches.
const SAMPLE: usize = 100_000;
const MAX_TERMS: usize = 250_000;

/// How candidates are ranked, and where the ranking is cut.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// By the words and word pairs that set the examples apart from the candidates, cut where the
    /// estimated F1 is highest.
    #[default]
    Contrast,
    /// By a one-class SVM on the examples' TF-IDF weights, cut at its boundary.
    TfidfSvm(OneClassSvm),
    /// The same, on whether each term occurs.
    BinarySvm(OneClassSvm),
}

/// The settings of a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Find {
    analyzer: Analyzer,
    method: Method,
    genre: Option<Genre>,
    topics: Option<usize>,
    seed: u64,
}

impl Default for Find {
    fn default() -> Self {
        let fields = Fields::default().weight(Field::Title, 3.0).opening(2.0, 12.0);
        let analyzer = Analyzer::patents().fields(fields);
        Self { analyzer, method: Method::Contrast, genre: None, topics: None, seed: DEFAULT_SEED }
    }
}

impl Find {
    /// The paper's nu.
    pub const PAPER_NU: f64 = 0.005;

    /// The method of Thielmann, Weisser and Krenz (2020): lemmas, TF-IDF over the examples'
    /// vocabulary, an RBF one-class SVM, and 10 topics. It selects few of the true matches.
    pub fn paper() -> Self {
        Self::default()
            .analyzer(Analyzer::patents().normalizer(Lemmatizer).numbers(Numbers::LettersOnly))
            .method(Method::TfidfSvm(OneClassSvm::new(Self::PAPER_NU)))
            .topics(10)
    }

    /// Sets how text becomes terms. Topics use it too, on title and abstract.
    #[must_use]
    pub fn analyzer(self, analyzer: Analyzer) -> Self {
        Self { analyzer, ..self }
    }

    /// Sets the method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Says how the examples are written. By default it is told from their English wording.
    #[must_use]
    pub fn genre(self, genre: Genre) -> Self {
        Self { genre: Some(genre), ..self }
    }

    /// Sets into how many topics the matches are sorted, or 0 for none. By default the number
    /// grows with the matches, up to 10.
    #[must_use]
    pub fn topics(self, topics: usize) -> Self {
        Self { topics: Some(topics), ..self }
    }

    /// Sets the seed of the samples and of the topics.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Learns the field from `examples`, and from a sample of `candidates` what sets it apart and
    /// how common it is. Each invention counts once, and a candidate with an example's text is
    /// left out.
    pub fn fit<'a>(
        &self,
        examples: impl Into<Texts<'a>>,
        candidates: impl Into<Texts<'a>>,
    ) -> Result<FittedFind> {
        self.fit_with(examples, candidates, &Context::default())
    }

    /// [`fit`](Self::fit), reporting to `context`.
    pub fn fit_with<'a>(
        &self,
        examples: impl Into<Texts<'a>>,
        candidates: impl Into<Texts<'a>>,
        context: &Context,
    ) -> Result<FittedFind> {
        ensure::limit("the number of topics", self.topics.unwrap_or(0), MAX_TOPICS)?;
        let (examples, candidates) = distinct(&examples.into(), &candidates.into(), self.seed);
        ensure::enough("examples", examples.len(), 1)?;
        let genre = self.genre.map_or_else(|| Genre::of(&examples, &candidates), Ok)?;
        context.step("analyzing", 0, 1)?;

        let one_class = |vectorizer: AnyVectorizer, svm: &OneClassSvm| -> Result<_> {
            let terms = self.analyzer.analyze(examples.clone())?;
            let vectorizer = vectorizer.fit(&terms)?;
            let svm = svm.fit_with(&vectorizer.transform(&terms)?, context)?;
            Ok((vectorizer, Ranker::Svm(svm)))
        };
        let (vectorizer, ranker) = match &self.method {
            Method::TfidfSvm(svm) => one_class(AnyVectorizer::new(Tfidf::default()), svm)?,
            Method::BinarySvm(svm) => {
                one_class(AnyVectorizer::new(Counts::default().binary(true)), svm)?
            }
            Method::Contrast => {
                ensure::enough("examples", examples.len(), 2)?;
                ensure::enough("candidates other than the examples", candidates.len(), 1)?;
                let terms = self.analyzer.analyze(examples.chain(&candidates))?;
                let rules = VocabularyRules::default().ngrams(1..=2).max_terms(MAX_TERMS);
                let counts = Counts::new(rules.min_documents(Frequency::Count(2)));
                let vectorizer = AnyVectorizer::new(counts).fit(&terms)?;
                let counts = vectorizer.transform(&terms)?;
                let contrast = Contrast::fit(counts, examples.len(), genre, context)?;
                (vectorizer, Ranker::Contrast(contrast))
            }
        };
        let Self { analyzer, topics, seed, .. } = self.clone();
        FittedFind::new(Finder { analyzer, vectorizer, ranker, genre, topics, seed })
    }
}

/// One row of each invention among the examples and among a sample of the candidates, with no text
/// twice. Plain strings bring no inventions, and the two sides share none.
fn distinct<'a>(examples: &Texts<'a>, candidates: &Texts<'a>, seed: u64) -> (Texts<'a>, Texts<'a>) {
    let text = |texts: &Texts<'a>, row| match texts.text(row, Field::Abstract, Field::Abstract) {
        "" => texts.text(row, Field::Title, Field::Abstract),
        text => text,
    };
    let mut seen = HashSet::new();
    let mut first_of_each = |texts: &Texts<'a>, mut rows: Vec<usize>| {
        rows.retain(|&row| text(texts, row).is_empty() || seen.insert(text(texts, row)));
        texts.select(&rows)
    };
    let sample = sample_of(candidates.inventions().lead_rows(), SAMPLE, seed);
    (first_of_each(examples, examples.inventions().lead_rows()), first_of_each(candidates, sample))
}

/// At most `most` of `rows`, in their order.
fn sample_of(rows: Vec<usize>, most: usize, seed: u64) -> Vec<usize> {
    if rows.len() <= most {
        return rows;
    }
    let mut places = rand::seq::index::sample(&mut stream(seed, []), rows.len(), most).into_vec();
    places.sort_unstable();
    places.into_iter().map(|place| rows[place]).collect()
}
