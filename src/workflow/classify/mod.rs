//! From labelled patents to a classifier, and an honest estimate of how good it is.
//!
//! ```
//! use patlas::workflow::classify::Classify;
//!
//! let result = Classify::default().run(&patlas::sample::product_or_process())?;
//! println!("accuracy {}", result.assessment.confusion.accuracy());
//!
//! let classifier = result.classifier;
//! let predictions = classifier.predict(["A method of making a tyre by heating the mould."])?;
//! assert_eq!(classifier.classes()[predictions[0].unwrap().class], "process");
//! # Ok::<(), patlas::Error>(())
//! ```

mod assessment;
mod classifier;
mod compare;
mod examples;
mod features;
mod learn;
mod result;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::corpus::Field;
use crate::metric::{Categories, Label};
use crate::mlp::{Balance, Mlp, Search, Split};
use crate::store::Checked;
use crate::text::normalize::WordNet;
use crate::text::tokenize::Pattern;
use crate::text::{Analyzer, Fields, Numbers, StopWords, Texts};
use crate::vectorize::{AnyVectorizer, Tfidf, Vectorizer, VocabularyRules};
use crate::{Context, Corpus, DEFAULT_SEED, Result};
pub use assessment::Assessment;
use assessment::{Fold, calibrate};
pub use classifier::{Classifier, Decision, Prediction};
use classifier::{Scores, Stages};
pub use compare::{Agreement, Comparison, Rater, Variant};
use examples::Examples;
use learn::Learnt;
pub use result::Classification;

/// The recipe of a classifier.
///
/// The default is logistic regression on words, word pairs and parts of words, each weighed by how
/// unevenly the classes use it.
#[derive(Clone, Debug)]
pub struct Classify {
    analyzer: Analyzer,
    vectorizer: Option<AnyVectorizer>,
    mlp: Mlp,
    search: Option<Search>,
    decision: Decision,
    folds: usize,
    seed: u64,
}

impl Default for Classify {
    fn default() -> Self {
        // Every word stays: `method of` and `device for` say what kind of invention it is.
        let analyzer = Analyzer::patents().stop_words(StopWords::default()).min_length(1);
        Self {
            analyzer: analyzer
                .fields(Fields::default().weight(Field::Title, 3.0).opening(2.0, 12.0)),
            vectorizer: None,
            mlp: Mlp::logistic().balance(Balance::Weights),
            search: None,
            decision: Decision::LeanToRare,
            folds: 5,
            seed: DEFAULT_SEED,
        }
    }
}

impl Classify {
    /// The paper's recipe: TF-IDF of two- and three-word grams of lemmas, oversampling, and a
    /// hidden layer with dropout. Unlike the paper, it splits before it oversamples.
    pub fn paper() -> Self {
        let grams = VocabularyRules::default().ngrams(2..=3).max_terms(12_000);
        Self::default()
            .analyzer(Self::paper_analyzer())
            .vectorizer(Tfidf::new(grams))
            .mlp(Mlp::new([64]).dropout(0.2).epochs(1000).balance(Balance::Oversample))
            .decision(Decision::HighestScore)
    }

    /// The paper's preprocessing: no punctuation, `#` for a digit, NLTK's stop words, noun lemmas.
    pub fn paper_analyzer() -> Analyzer {
        Analyzer::new(Pattern::new(r"\w+").expect("the pattern is valid"))
            .numbers(Numbers::Mask)
            .stop_words(StopWords::nltk())
            .normalizer(WordNet)
    }

    /// Sets how text becomes terms.
    #[must_use]
    pub fn analyzer(self, analyzer: Analyzer) -> Self {
        Self { analyzer, ..self }
    }

    /// Sets the fields that the analyzer reads.
    #[must_use]
    pub fn fields(self, fields: Fields) -> Self {
        Self { analyzer: self.analyzer.fields(fields), ..self }
    }

    /// Replaces the default columns by those of `vectorizer`.
    #[must_use]
    pub fn vectorizer(self, vectorizer: impl Vectorizer + 'static) -> Self {
        Self { vectorizer: Some(AnyVectorizer::new(vectorizer)), ..self }
    }

    /// Sets the network. It takes this recipe's seed.
    #[must_use]
    pub fn mlp(self, mlp: Mlp) -> Self {
        Self { mlp, ..self }
    }

    /// Searches for the network's shape, anew within each fold so that the estimate stays honest.
    #[must_use]
    pub fn search(self, search: Search) -> Self {
        Self { search: Some(search), ..self }
    }

    /// Sets how a class is chosen.
    #[must_use]
    pub fn decision(self, decision: Decision) -> Self {
        Self { decision, ..self }
    }

    /// Sets the number of folds. There are never more than inventions.
    #[must_use]
    pub fn folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Sets the seed of the folds and of training.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Learns the labels of `corpus`, and gives every record a class, labelled or not.
    pub fn run(&self, corpus: &Corpus) -> Result<Classification> {
        self.run_with(corpus, &Context::default())
    }

    /// [`run`](Self::run), reporting to `context`.
    pub fn run_with(&self, corpus: &Corpus, context: &Context) -> Result<Classification> {
        self.run_on(corpus, &corpus.labels(), context)
    }

    /// [`run_with`](Self::run_with) on any texts, with a label or none for each.
    pub fn run_on<'a, L: Label>(
        &self,
        texts: impl Into<Texts<'a>>,
        labels: &[L],
        context: &Context,
    ) -> Result<Classification> {
        self.classify(&texts.into(), Categories::new(labels), context)
    }

    fn classify(
        &self,
        texts: &Texts<'_>,
        labels: Categories,
        context: &Context,
    ) -> Result<Classification> {
        let examples = Examples::new(texts, &labels, &self.analyzer)?;
        let count = self.folds.min(examples.inventions.count().max(2));
        let splits = Split::folds(&examples.classes, &examples.inventions, count, self.seed)?;
        let (learnt, folds) = self.train(&examples, &splits, context)?;
        let (assessment, out_of_fold) = Assessment::new(&folds, &examples, self.decision)?;
        let telling_terms = learnt.telling_terms(&examples)?;
        let classifier = Classifier(Checked(Stages {
            classes: labels.names().to_vec(),
            analyzer: self.analyzer.clone(),
            features: learnt.features,
            network: learnt.network,
            calibration: calibrate(folds.iter(), &examples)?,
            decision: self.decision,
        }));

        let of_records = &examples.of_records;
        let mut predictions: Vec<_> = of_records.iter().map(|&at| out_of_fold[at?]).collect();
        let unlabelled: Vec<_> = (0..texts.len()).filter(|&r| of_records[r].is_none()).collect();
        let given = classifier.predict_with(texts.select(&unlabelled), context)?;
        unlabelled.into_iter().zip(given).for_each(|(row, given)| predictions[row] = given);
        let trials = learnt.trials;
        Ok(Classification { classifier, assessment, labels, predictions, telling_terms, trials })
    }

    /// Trains on all the examples and on each split, in parallel.
    fn train<'a>(
        &self,
        examples: &Examples,
        splits: &'a [Split],
        context: &Context,
    ) -> Result<(Learnt, Vec<Fold<'a>>)> {
        let done = AtomicUsize::new(0);
        let learn = |split: &Split| -> Result<Learnt> {
            let learnt = self.learn(examples, split, &context.silent())?;
            context.step("training", done.fetch_add(1, Ordering::Relaxed) + 1, splits.len() + 1)?;
            Ok(learnt)
        };
        let fold = |split: &'a Split| {
            let Learnt { features, network, .. } = learn(split)?;
            let scores = Scores::new(&features, &network, &examples.terms.select(&split.test))?;
            Ok(Fold { split, scores, history: network.history().to_vec() })
        };
        let everything = Split { train: (0..examples.rows.len()).collect(), test: Vec::new() };
        let (learnt, folds): (_, Vec<Result<_>>) =
            rayon::join(|| learn(&everything), || splits.par_iter().map(fold).collect());
        Ok((learnt?, folds.into_iter().collect::<Result<_>>()?))
    }
}
