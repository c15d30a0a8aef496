//! The columns that a classifier learns from.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::numeric::simd::LANES;
use crate::store::{Check, Checked};
use crate::text::{StopWords, Terms};
use crate::vectorize::{
    AnyFittedVectorizer, AnyVectorizer, CharacterGrams, FittedVectorizer, Frequency, TermMatrix,
    Tfidf, Values, Vectorizer, Vocabulary, VocabularyRules,
};
use crate::{Error, Result};

/// The most columns of each kind.
const MAX_COLUMNS: usize = 1 << 17;
/// The most columns of each kind times classes, which bounds memory when classes are many.
const MAX_WEIGHTS: usize = 1 << 23;
/// Documents added to each side of a contrast, so that a rare term cannot seem decisive.
const SMOOTHING: f32 = 2.0;
/// The contrast of a term that the classes use alike. It may still help beside others.
const LEAST_CONTRAST: f32 = 0.4;

/// Turns terms into rows. A document without a known word of substance gets an empty row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Features {
    Contrasted(Box<Checked<Contrasted>>),
    Plain(AnyFittedVectorizer),
}

impl Features {
    /// Fits `vectorizer` or, without one, the default. Each of `classes` is below `count`.
    pub fn fit(
        vectorizer: Option<&AnyVectorizer>,
        terms: &Terms,
        classes: &[usize],
        count: usize,
    ) -> Result<(Self, TermMatrix)> {
        let Some(vectorizer) = vectorizer else {
            let (fitted, matrix) = Contrasted::fit(terms, classes, count)?;
            return Ok((Self::Contrasted(Box::new(Checked(fitted))), matrix));
        };
        let fitted = Self::Plain(vectorizer.fit(terms)?);
        let matrix = fitted.transform(terms)?;
        Ok((fitted, matrix))
    }

    pub fn transform(&self, terms: &Terms) -> Result<TermMatrix> {
        let matrix = match self {
            Self::Contrasted(features) => features.weigh(&features.count(terms)),
            Self::Plain(vectorizer) => vectorizer.transform(terms)?,
        };
        ensure::shape("rows from the vectorizer", terms.documents(), matrix.rows())?;
        Ok(matrix)
    }

    pub fn columns(&self) -> usize {
        match self {
            Self::Contrasted(features) => features.columns(),
            Self::Plain(vectorizer) => vectorizer.vocabulary().len(),
        }
    }

    /// The columns that are words or phrases without a function word, each in real words.
    pub fn readable(&self) -> Vec<(usize, &str)> {
        let vocabularies = match self {
            Self::Contrasted(features) => features.vocabularies().collect(),
            Self::Plain(vectorizer) => vec![vectorizer.vocabulary()],
        };
        let stop_words = StopWords::english();
        let words = vocabularies.into_iter().flat_map(Vocabulary::words).map(String::as_str);
        let is_readable = |term: &str| !term.split(' ').any(|word| stop_words.contains(word));
        words.enumerate().filter(|(_, term)| is_readable(term)).collect()
    }
}

/// Words, word pairs and parts of words. Each is weighed by sublinear TF-IDF times how unevenly the
/// classes use it (Wang and Manning, 2012), and each of the three kinds gets the same length.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contrasted {
    words: Vocabulary,
    /// A few short texts may have no pair in common.
    pairs: Option<Vocabulary>,
    parts: CharacterGrams,
    /// For each word, whether it is more than a function word.
    has_substance: Vec<bool>,
    /// For each kind, the weight of each column.
    scales: Vec<Vec<f32>>,
}

impl Check for Contrasted {
    fn check(&self) -> Result<()> {
        let columns = self.vocabularies().map(Vocabulary::len).chain([self.parts.len()]);
        let fitting = columns.eq(self.scales.iter().map(Vec::len))
            && self.has_substance.len() == self.words.len();
        ensure::valid(fitting, "a classifier's weights do not fit its terms")?;
        let in_range = self.scales.iter().flatten().all(|scale| (0.1..1e4).contains(scale));
        ensure::valid(in_range, "a term's weight is out of range")
    }
}

impl Contrasted {
    fn fit(terms: &Terms, classes: &[usize], count: usize) -> Result<(Self, TermMatrix)> {
        let most = MAX_COLUMNS.min(MAX_WEIGHTS / count.next_multiple_of(LANES));
        let rules = VocabularyRules::default().max_terms(most);
        let words = rules.fit(terms)?;
        let pairs = match rules.ngrams(2..=2).min_documents(Frequency::Count(2)).fit(terms) {
            Err(Error::EmptyVocabulary { .. }) => None,
            pairs => Some(pairs?),
        };
        let stop_words = StopWords::english();
        let has_substance = words.words().iter().map(|word| !stop_words.contains(word)).collect();
        let parts = CharacterGrams::fit(terms, most);

        let mut fitted = Self { words, pairs, parts, has_substance, scales: Vec::new() };
        let counts = fitted.count(terms);
        fitted.scales = counts.iter().map(|counts| scales(counts, classes, count)).collect();
        let matrix = fitted.weigh(&counts);
        Ok((fitted, matrix))
    }

    fn columns(&self) -> usize {
        self.scales.iter().map(Vec::len).sum()
    }

    fn vocabularies(&self) -> impl Iterator<Item = &Vocabulary> {
        [&self.words].into_iter().chain(&self.pairs)
    }

    fn count(&self, terms: &Terms) -> Vec<TermMatrix> {
        let counts = self.vocabularies().map(|vocabulary| vocabulary.count(terms));
        counts.chain([self.parts.count(terms)]).collect()
    }

    /// Weighs the counts of each kind, and sets them side by side.
    fn weigh(&self, counts: &[TermMatrix]) -> TermMatrix {
        let words = &counts[0];
        let shape = (words.rows(), self.columns());
        let cost = |row| words.row(row).len();
        TermMatrix::build(shape, Values::Weights, cost, |rows, matrix| {
            let mut weights = Vec::new();
            for row in rows {
                let known = words.row(row).iter().any(|(word, _)| self.has_substance[word]);
                let mut first_column = 0;
                for (kind, scales) in counts.iter().zip(&self.scales).filter(|_| known) {
                    let entries = kind.row(row);
                    weights.clear();
                    weights.extend(entries.iter().map(|(at, count)| damped(count) * scales[at]));
                    let square: f32 = weights.iter().map(|weight| weight * weight).sum();
                    let length = (square * counts.len() as f32).sqrt().max(f32::MIN_POSITIVE);
                    for (column, weight) in entries.columns.iter().zip(&weights) {
                        matrix.push(first_column + column, weight / length);
                    }
                    first_column += scales.len() as u32;
                }
                matrix.end_row();
            }
        })
    }
}

fn damped(count: f32) -> f32 {
    if count > 1.0 { 1.0 + count.ln() } else { count }
}

/// Each column's inverse document frequency, times the largest naive Bayes log-ratio between one
/// class and the rest.
fn scales(counts: &TermMatrix, classes: &[usize], count: usize) -> Vec<f32> {
    let columns = counts.columns();
    let mut by_class = vec![vec![0_u32; columns]; count];
    for (row, &class) in counts.iter().zip(classes) {
        row.columns.iter().for_each(|&column| by_class[class][column as usize] += 1);
    }
    let overall = counts.column_frequencies();
    let total = |entries: usize| entries as f32 + SMOOTHING * columns as f32;

    let mut ratios = vec![1.0_f32; columns];
    for within in &by_class {
        let entries = within.iter().map(|&documents| documents as usize).sum();
        let sizes = total(counts.entries() - entries) / total(entries);
        for ((largest, &within), &overall) in ratios.iter_mut().zip(within).zip(&overall) {
            let ratio =
                sizes * (within as f32 + SMOOTHING) / ((overall - within) as f32 + SMOOTHING);
            *largest = largest.max(ratio).max(ratio.recip());
        }
    }
    let weighting = Tfidf::default().weighting(counts);
    let scale = |(idf, ratio): (&f32, f32)| idf * (LEAST_CONTRAST + ratio.ln());
    weighting.idf().iter().zip(ratios).map(scale).collect()
}
