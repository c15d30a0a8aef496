//! Topics of a corpus that is larger than memory.

use rand::seq::SliceRandom;

use super::Model;
use super::model::rules;
use crate::error::ensure;
use crate::numeric::random;
use crate::text::{Analyzer, Terms, Texts};
use crate::topic::{FittedLda, OnlineLda};
use crate::vectorize::{AnyFittedVectorizer, Census, Counts, FittedVectorizer};
use crate::{Context, Corpus, DEFAULT_SEED, Document, FittedPipeline, Result};

/// Documents are held until there are this many, or this many bytes of their text.
const BATCH_DOCUMENTS: usize = 1 << 16;
const BATCH_BYTES: usize = 128 << 20;
/// The documents of one update of the topics.
const SAMPLE: usize = 1024;
/// By default the corpus is read until the topics have had this many updates, or this many times.
const ENOUGH_UPDATES: usize = 500;
const MOST_PASSES: usize = 20;

/// Fits online LDA to a stream of documents, in memory that grows only with the vocabulary.
///
/// ```no_run
/// use patlas::read::Reader;
/// use patlas::workflow::topics::StreamedTopics;
///
/// let open = || Reader::default().stream(["all-patents.jsonl.gz"]);
/// let model = StreamedTopics::new(50).fit(open)?;
/// for batch in open().batches(50_000) {
///     println!("{:?}", model.transform(&batch?)?.sizes());
/// }
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StreamedTopics {
    topics: usize,
    passes: Option<usize>,
    seed: u64,
}

impl StreamedTopics {
    /// Learns this many topics.
    pub fn new(topics: usize) -> Self {
        Self { topics, passes: None, seed: DEFAULT_SEED }
    }

    /// Sets how often the stream is read for the topics, after once for the vocabulary. With `None`,
    /// that is once for half a million documents or more, and up to 20 times for fewer.
    #[must_use]
    pub fn passes(self, passes: impl Into<Option<usize>>) -> Self {
        Self { passes: passes.into(), ..self }
    }

    /// Sets the seed of every random choice.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fits the stream that each call of `open` starts anew. The model keeps no documents.
    ///
    /// Later documents count for more, so the stream should not be sorted by subject. An invention
    /// counts once in each batch of 65,536 records.
    pub fn fit<S: Iterator<Item = Result<Document>>>(
        &self,
        open: impl Fn() -> S,
    ) -> Result<FittedPipeline<FittedLda>> {
        self.fit_with(open, &Context::default())
    }

    /// [`fit`](Self::fit), reporting to `context`.
    pub fn fit_with<S: Iterator<Item = Result<Document>>>(
        &self,
        open: impl Fn() -> S,
        context: &Context,
    ) -> Result<FittedPipeline<FittedLda>> {
        ensure::nonzero("the number of passes", self.passes.unwrap_or(1))?;
        let model = OnlineLda::new(self.topics).seed(self.seed);
        // Before the long work, so that a wrong number of topics costs no time.
        model.stream(1)?;

        let (mut census, mut analyzer) = (Census::default(), None);
        for batch in batches(open()) {
            let batch = batch?;
            let analyzer = analyzer
                .get_or_insert_with(|| Analyzer::patents().fields(Model::OnlineLda.fields(&batch)));
            census.add(&inventions(analyzer, &batch)?)?;
            context.step("counting terms", census.documents(), census.documents())?;
        }
        let documents = census.documents();
        let counts = Counts::new(rules(documents)).fit_census(&census)?;
        let analyzer = analyzer.unwrap_or_else(Analyzer::patents);
        drop(census);

        let passes = self
            .passes
            .unwrap_or(ENOUGH_UPDATES.div_ceil(documents.div_ceil(SAMPLE)).min(MOST_PASSES));
        let (mut topics, mut done) = (model.stream(counts.vocabulary().len())?, 0);
        for batch in (0..passes).flat_map(|_| batches(open())) {
            let matrix = counts.transform(&inventions(&analyzer, &batch?)?)?;
            let mut rows: Vec<_> = (0..matrix.rows()).collect();
            rows.shuffle(&mut random::stream(self.seed, [done as u64]));
            for sample in rows.chunks(rows.len().div_ceil(rows.len().div_ceil(SAMPLE))) {
                topics.partial_fit(&matrix.select(sample))?;
            }
            done += rows.len();
            context.step("updating topics", done, passes.saturating_mul(documents))?;
        }
        FittedPipeline::new(analyzer, AnyFittedVectorizer::new(counts), topics.model()?, None)
    }
}

/// Batches that are never empty.
fn batches(
    mut documents: impl Iterator<Item = Result<Document>>,
) -> impl Iterator<Item = Result<Corpus>> {
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < BATCH_DOCUMENTS && bytes < BATCH_BYTES {
            match documents.next() {
                Some(Ok(document)) => {
                    bytes += document.abstract_text.len()
                        + document.claims.len()
                        + document.description.len();
                    batch.push(document);
                }
                Some(Err(error)) => return Some(Err(error)),
                None => break,
            }
        }
        (!batch.is_empty()).then(|| Ok(Corpus::new(batch)))
    })
}

fn inventions(analyzer: &Analyzer, batch: &Corpus) -> Result<Terms> {
    analyzer.analyze(Texts::from(batch).select(&batch.inventions().lead_rows()))
}
