//! TF-IDF weights.

use serde::{Deserialize, Serialize};

use super::{
    Census, FittedVectorizer, TermMatrix, Values, Vectorizer, Vocabulary, VocabularyRules,
};
use crate::Result;
use crate::error::ensure;
use crate::store::{Check, Checked, Saved, Stage};
use crate::text::Terms;

/// How each row is scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Norm {
    /// Not at all.
    None,
    /// To a sum of 1.
    L1,
    /// To a length of 1.
    #[default]
    L2,
}

/// Weighs each count by `ln((1 + N) / (1 + df)) + 1` and scales each row, as scikit-learn does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tfidf {
    rules: VocabularyRules,
    sublinear: bool,
    norm: Norm,
}

impl Tfidf {
    /// Weighs the terms that `rules` choose.
    pub fn new(rules: VocabularyRules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Replaces each count above 1 by `1 + ln(count)`.
    #[must_use]
    pub fn sublinear(self, sublinear: bool) -> Self {
        Self { sublinear, ..self }
    }

    /// Sets how rows are scaled.
    #[must_use]
    pub fn norm(self, norm: Norm) -> Self {
        Self { norm, ..self }
    }

    /// Learns the weights alone, from a matrix of counts. The vocabulary rules play no part.
    pub fn weighting(&self, counts: &TermMatrix) -> Weighting {
        self.weighting_of(counts.rows(), &counts.column_frequencies())
    }

    /// [`fit`](Vectorizer::fit), for terms that were counted in parts.
    pub fn fit_census(&self, census: &Census) -> Result<FittedTfidf> {
        Ok(self.weigh(self.rules.fit_census(census)?))
    }

    fn weigh(&self, vocabulary: Vocabulary) -> FittedTfidf {
        let weighting =
            self.weighting_of(vocabulary.documents(), vocabulary.document_frequencies());
        FittedTfidf(Checked(Fitted { vocabulary, weighting }))
    }

    fn weighting_of(&self, documents: usize, frequencies: &[u32]) -> Weighting {
        let idf = |&frequency: &u32| {
            (((1 + documents) as f64 / (1.0 + f64::from(frequency))).ln() + 1.0) as f32
        };
        Weighting(Checked(Weights {
            idf: frequencies.iter().map(idf).collect(),
            sublinear: self.sublinear,
            norm: self.norm,
        }))
    }
}

impl Vectorizer for Tfidf {
    type Fitted = FittedTfidf;

    fn fit(&self, terms: &Terms) -> Result<FittedTfidf> {
        Ok(self.weigh(self.rules.fit(terms)?))
    }
}

/// Turns a matrix of counts into TF-IDF weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weighting(Checked<Weights>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Weights {
    idf: Vec<f32>,
    sublinear: bool,
    norm: Norm,
}

impl Check for Weights {
    fn check(&self) -> Result<()> {
        ensure::valid(
            self.idf.iter().all(|idf| (1.0..=64.0).contains(idf)),
            "an inverse document frequency is out of range",
        )
    }
}

impl Weighting {
    /// Each column's inverse document frequency.
    pub fn idf(&self) -> &[f32] {
        &self.0.idf
    }

    /// Weighs `counts`, in place.
    pub fn apply(&self, counts: TermMatrix) -> Result<TermMatrix> {
        let Weights { idf, sublinear, norm } = &*self.0;
        counts.require_columns(idf.len())?;
        counts.require_non_negative()?;
        Ok(counts.map_rows(Values::Weights, |columns, values| {
            for (&column, value) in columns.iter().zip(values.iter_mut()) {
                let tf = if *sublinear && *value > 1.0 { 1.0 + value.ln() } else { *value };
                *value = (tf * idf[column as usize]).min(f32::MAX);
            }
            let exact = values.iter().map(|&value| f64::from(value));
            let size = match norm {
                Norm::None => return,
                Norm::L1 => exact.sum::<f64>(),
                Norm::L2 => exact.map(|value| value * value).sum::<f64>().sqrt(),
            };
            let scale = size.recip();
            values.iter_mut().for_each(|value| {
                *value = ((f64::from(*value) * scale) as f32).max(f32::MIN_POSITIVE)
            });
        }))
    }
}

/// [`Tfidf`] with its vocabulary and weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedTfidf(Checked<Fitted>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fitted {
    vocabulary: Vocabulary,
    weighting: Weighting,
}

impl Check for Fitted {
    fn check(&self) -> Result<()> {
        ensure::shape("weights, one per term", self.vocabulary.len(), self.weighting.idf().len())
    }
}

impl FittedTfidf {
    /// The weights that it learnt.
    pub fn weighting(&self) -> &Weighting {
        &self.0.weighting
    }
}

impl FittedVectorizer for FittedTfidf {
    fn vocabulary(&self) -> &Vocabulary {
        &self.0.vocabulary
    }

    fn transform(&self, terms: &Terms) -> Result<TermMatrix> {
        self.0.weighting.apply(self.0.vocabulary.count(terms))
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for FittedTfidf {
    const NAME: &'static str = "tfidf";
}
