//! The index, and its phrases.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::grouping::Phrases;
use super::nearest::Vectors;
use super::patents::Patents;
use super::spellings::Spellings;
use super::words::Words;
use super::{PhraseIndexBuilder, Rake};
use crate::corpus::{ClassCode, ClassLevel};
use crate::error::ensure;
use crate::store::{Check, Checked, Saved};
use crate::vectorize::TermMatrix;
use crate::{Context, Result};

/// The key phrases of a corpus, each with its patents and its vector of class counts.
/// [`PhraseIndexBuilder`] makes one.
#[derive(Clone, Serialize, Deserialize)]
pub struct PhraseIndex(pub(super) Checked<Contents>);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Contents {
    pub rake: Rake,
    pub level: ClassLevel,
    pub patents: Patents,
    pub spellings: Spellings,
    pub phrases: Phrases,
    pub vectors: Vectors,
    pub word_spellings: Spellings,
    pub words: Words,
}

impl Check for Contents {
    fn check(&self) -> Result<()> {
        let Self { patents, spellings, phrases, vectors, word_spellings, words, .. } = self;
        ensure::valid(patents.is_whole(), "a phrase index's patents do not fit together")?;
        let spelled = spellings.is_whole(patents.len()) && phrases.is_whole(spellings.texts.len());
        ensure::valid(
            spelled && word_spellings.is_whole(patents.len()),
            "a phrase index's phrases do not fit its patents",
        )?;
        let classes = patents.codes.len();
        ensure::valid(
            vectors.fits(phrases.len(), classes) && words.fits(classes),
            "a phrase index's vectors do not fit its phrases",
        )
    }
}

impl Saved for PhraseIndex {
    const NAME: &'static str = "phrase-index";
}

impl PhraseIndex {
    pub(super) fn new(
        rake: Rake,
        level: ClassLevel,
        patents: Patents,
        spellings: Spellings,
        word_spellings: Spellings,
        context: &Context,
    ) -> Result<Self> {
        let step = |done| context.step("embedding phrases", done, 3);
        step(0)?;
        let phrases = Phrases::new(&spellings);
        step(1)?;
        let vectors = Vectors::new(&spellings.count_classes(
            &phrases.spellings,
            &patents.classes,
            patents.codes.len(),
        ));
        step(2)?;
        let words = Words::new(&word_spellings, &patents);
        step(3)?;
        Ok(Self(Checked(Contents {
            rake,
            level,
            patents,
            spellings,
            phrases,
            vectors,
            word_spellings,
            words,
        })))
    }

    /// A builder that holds this index's patents, for adding new ones without their text.
    pub fn to_builder(&self) -> Result<PhraseIndexBuilder> {
        let mut builder = PhraseIndexBuilder::new(self.0.rake.clone(), self.0.level);
        builder.merge(self)?;
        Ok(builder)
    }

    /// Every phrase: those in most patents first, and equals alphabetically.
    pub fn phrases(&self) -> impl ExactSizeIterator<Item = Phrase<'_>> + Clone {
        (0..self.0.phrases.len() as u32).map(|number| self.phrase(number))
    }

    /// How many patents it holds.
    pub fn patents(&self) -> usize {
        self.0.patents.len()
    }

    /// The class of each column of [`vectors`](Self::vectors).
    pub fn classes(&self) -> &[ClassCode] {
        &self.0.patents.codes
    }

    /// The class counts of the first `count` of [`phrases`](Self::phrases), a row for each.
    pub fn vectors(&self, count: usize) -> TermMatrix {
        self.0.vectors.select(self.phrases().take(count).map(|phrase| phrase.number))
    }

    pub(super) fn phrase(&self, number: u32) -> Phrase<'_> {
        Phrase { index: &self.0, number }
    }
}

impl fmt::Debug for PhraseIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PhraseIndex")
            .field("phrases", &self.phrases().len())
            .field("patents", &self.patents())
            .finish_non_exhaustive()
    }
}

/// One phrase of a [`PhraseIndex`], in all its spellings.
#[derive(Clone, Copy)]
pub struct Phrase<'a> {
    pub(super) index: &'a Contents,
    pub(super) number: u32,
}

impl<'a> Phrase<'a> {
    /// Its commonest spelling.
    pub fn text(self) -> &'a str {
        self.index.spellings.texts.get(self.spelling_numbers()[0] as usize)
    }

    /// Every spelling, the commonest first.
    pub fn spellings(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.spelling_numbers()
            .iter()
            .map(|&spelling| self.index.spellings.texts.get(spelling as usize))
    }

    /// How many patents use it.
    pub fn support(self) -> usize {
        self.index.phrases.support[self.number as usize] as usize
    }

    pub(super) fn patent_numbers(self) -> Vec<u32> {
        let mut patents = Vec::new();
        self.index.spellings.patents_of(self.spelling_numbers(), &mut patents);
        patents
    }

    fn spelling_numbers(self) -> &'a [u32] {
        self.index.phrases.spellings.get(self.number as usize)
    }
}

impl fmt::Display for Phrase<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

impl fmt::Debug for Phrase<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Phrase").field(&self.text()).finish()
    }
}
