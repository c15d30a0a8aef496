//! Collecting patents and their phrases, batch by batch.

use std::num::NonZeroU64;

use rayon::prelude::*;

use super::patents::{Patent, PatentsBuilder, Record};
use super::rake::{Language, Runs};
use super::spellings::Collector;
use super::{PhraseIndex, Rake};
use crate::corpus::{ClassLevel, fingerprints};
use crate::error::ensure;
use crate::numeric::random::mix;
use crate::text::Texts;
use crate::{Context, Document, Result};

/// Documents are analyzed this many at a time, which bounds the memory beside the index.
const BATCH: usize = 50_000;

/// Builds a [`PhraseIndex`] from a stream of patents, keeping none of their text but the title.
///
/// An invention counts once in each language, however its records are spread over batches.
#[derive(Clone, Debug)]
pub struct PhraseIndexBuilder {
    rake: Rake,
    level: ClassLevel,
    patents: PatentsBuilder,
    phrases: Collector,
    words: Collector,
}

impl Default for PhraseIndexBuilder {
    /// The default [`Rake`], and a dimension per main group.
    fn default() -> Self {
        Self::new(Rake::default(), ClassLevel::MainGroup)
    }
}

impl PhraseIndexBuilder {
    /// Takes phrases by `rake`, and has a dimension per class code at `level`.
    pub fn new(rake: Rake, level: ClassLevel) -> Self {
        Self {
            rake,
            level,
            patents: PatentsBuilder::default(),
            phrases: Collector::default(),
            words: Collector::default(),
        }
    }

    /// Adds the phrases of each title and abstract.
    pub fn add(&mut self, documents: &[Document]) -> Result<()> {
        self.add_with(documents, &Context::default())
    }

    /// [`add`](Self::add), reporting to `context`.
    pub fn add_with(&mut self, documents: &[Document], context: &Context) -> Result<()> {
        for (done, batch) in documents.chunks(BATCH).enumerate() {
            context.step("extracting phrases", done * BATCH, documents.len())?;
            self.add_batch(batch)?;
        }
        Ok(())
    }

    /// Adds the patents of an index that has the same settings, as if they came from their text.
    pub fn merge(&mut self, index: &PhraseIndex) -> Result<()> {
        let other = &index.0;
        let same = other.rake == self.rake && other.level == self.level;
        ensure::setting(
            same,
            "the index to merge",
            "built with other settings",
            "built with this builder's",
        )?;
        let patents = other.patents.len();
        (0..patents).for_each(|patent| self.patents.add(&other.patents.record(patent), self.level));
        self.patents.link(&other.patents.links);
        rayon::join(
            || self.phrases.merge(&other.spellings, patents),
            || self.words.merge(&other.word_spellings, patents),
        );
        Ok(())
    }

    /// Computes the vectors. It fails if no patent had both a phrase and a class code.
    pub fn build(self) -> Result<PhraseIndex> {
        self.build_with(&Context::default())
    }

    /// [`build`](Self::build), reporting to `context`.
    pub fn build_with(self, context: &Context) -> Result<PhraseIndex> {
        let (patents, kept) = self.patents.finish(self.level);
        let (phrases, words) =
            rayon::join(|| self.phrases.finish(&kept), || self.words.finish(&kept));
        let has_class = |&patent: &u32| !patents.classes.get(patent as usize).is_empty();
        let usable = phrases.patents.iter().flatten().any(has_class);
        ensure::enough("documents with both text and class codes (CPC or IPC)", usable.into(), 1)?;
        PhraseIndex::new(self.rake, self.level, patents, phrases, words, context)
    }

    fn add_batch(&mut self, documents: &[Document]) -> Result<()> {
        let records: Vec<_> = documents.par_iter().map(record).collect();
        let mut runs: Vec<Option<Runs>> = Vec::new();
        for language in Language::ALL {
            let written_in =
                documents.iter().zip(&records).filter(|(_, (other, _))| *other == language);
            let texts: Texts<'_> = written_in.map(|(document, _)| document).collect();
            runs.push((!texts.is_empty()).then(|| self.rake.runs(texts, language)).transpose()?);
        }
        let mut next_row = [0; Language::ALL.len()];
        let mut new = Vec::new();
        for (language, record) in records {
            let row = &mut next_row[language as usize];
            self.patents.add(&record, self.level);
            new.extend(runs[language as usize].as_ref().map(|runs| (language, runs, *row)));
            *row += 1;
        }
        rayon::join(
            || collect_phrases(&new, &mut self.phrases),
            || collect_words(&new, &mut self.words),
        );
        // Far enough below the range of a `u32` that one batch cannot pass it.
        let most = self.phrases.len().max(self.words.len()).max(self.patents.len());
        ensure::limit("the number of phrases, words or patents", most, 1 << 30)
    }
}

/// A patent's language, the runs of that language's patents, and its row among them.
type Analyzed<'a> = (Language, &'a Runs, usize);

fn collect_phrases(patents: &[Analyzed<'_>], phrases: &mut Collector) {
    let mut spelling = String::new();
    for &(language, runs, row) in patents {
        for run in runs.of(row) {
            runs.spell(run, &mut spelling);
            phrases.add(&spelling, language);
        }
        phrases.end_patent();
    }
}

/// Words outside any phrase count too: a verb says as much of a patent's class as a noun.
fn collect_words(patents: &[Analyzed<'_>], words: &mut Collector) {
    for &(language, Runs { terms, .. }, row) in patents {
        terms.document(row).iter().for_each(|word| words.add(terms.term(word.id()), language));
        words.end_patent();
    }
}

fn record(document: &Document) -> (Language, Record<'_>) {
    let language = Language::of(document);
    // A translation brings phrases of its own.
    let in_language = |mark: NonZeroU64| NonZeroU64::new(mark.get() ^ mix(language as u64));
    let record = Record {
        patent: Patent { id: &document.id, title: &document.title, date: document.date() },
        marks: fingerprints(document).map(|mark| mark.and_then(in_language)),
        has_abstract: !document.abstract_text.is_empty(),
        classes: document.classes.clone(),
        applicants: document.applicants.iter().map(|applicant| applicant.name.as_str()).collect(),
        inventors: document.inventors.iter().map(String::as_str).collect(),
    };
    (language, record)
}
