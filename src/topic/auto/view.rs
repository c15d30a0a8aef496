//! Documents as unit vectors: their weighted terms, and the user's own vectors.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::points::to_unit_rows;
use crate::Result;
use crate::error::ensure;
use crate::neighbours::{Measure, Vectors};
use crate::store::Check;
use crate::topic::require_terms;
use crate::vectorize::{TermMatrix, Tfidf, Values};

/// A term's mean count is pulled towards that of all terms as if by this many documents.
const PRIOR_DOCUMENTS: f64 = 3.0;
const MAX_VECTOR_LENGTH: usize = 16_384;

/// Rows of length 1 or 0. Without vectors from the user, `vectors` has no columns.
pub struct View {
    pub terms: TermMatrix,
    pub vectors: Array2<f32>,
}

impl View {
    pub fn len(&self) -> usize {
        self.terms.rows()
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        Self { terms: self.terms.select(rows), vectors: self.vectors.select(Axis(0), rows) }
    }
}

/// What is learnt from a corpus to make a [`View`] of any documents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scales {
    /// Each term's weight, unless the rows come weighted.
    terms: Option<Vec<f32>>,
    /// The mean of the user's vectors, which often share one large component.
    origin: Array1<f32>,
}

impl Check for Scales {
    fn check(&self) -> Result<()> {
        let usable = self.terms.iter().flatten().all(|scale| scale.is_finite() && *scale > 0.0)
            && self.origin.iter().all(|value| value.abs() <= 2.0);
        ensure::valid(usable, "a scale is out of range")
    }
}

impl Scales {
    pub fn of(matrix: &TermMatrix, vectors: Option<ArrayView2<'_, f32>>) -> Result<Self> {
        require_terms(matrix)?;
        matrix.require_non_negative()?;
        let is_weighted = matrix.iter().all(|row| length(row.values) < 1.001);
        let origin = match vectors {
            Some(vectors) => unit_vectors(vectors, matrix.rows())?.mean_axis(Axis(0)),
            None => None,
        };
        let terms = (!is_weighted).then(|| term_scales(matrix));
        Ok(Self { terms, origin: origin.unwrap_or_default() })
    }

    /// Fails unless its views have this many terms and vector entries.
    pub fn require_widths(&self, terms: usize, vectors: usize) -> Result<()> {
        ensure::shape("scales, one per term", terms, self.terms.as_ref().map_or(terms, Vec::len))?;
        ensure::shape("entries of the mean vector", vectors, self.origin.len())
    }

    pub fn apply(&self, matrix: &TermMatrix, vectors: Option<ArrayView2<'_, f32>>) -> Result<View> {
        self.terms.iter().try_for_each(|scales| matrix.require_columns(scales.len()))?;
        matrix.require_non_negative()?;
        let terms = matrix.clone().map_rows(Values::Weights, |columns, values| {
            if let Some(scales) = &self.terms {
                for (&column, value) in columns.iter().zip(values.iter_mut()) {
                    let damped = if *value > 1.0 { 1.0 + value.ln() } else { *value };
                    *value = (damped * scales[column as usize]).clamp(f32::MIN_POSITIVE, f32::MAX);
                }
            }
            to_unit_length(values);
        });
        let vectors = match vectors {
            Some(vectors) => self.centred(unit_vectors(vectors, matrix.rows())?)?,
            None => Array2::zeros((matrix.rows(), 0)),
        };
        Ok(View { terms, vectors })
    }

    fn centred(&self, mut vectors: Array2<f32>) -> Result<Array2<f32>> {
        let what = "entries in a vector, as when the model was fitted";
        ensure::shape(what, self.origin.len(), vectors.ncols())?;
        for mut vector in vectors.rows_mut() {
            if vector.iter().any(|&value| value != 0.0) {
                vector -= &self.origin;
            }
        }
        Ok(to_unit_rows(vectors))
    }
}

/// Inverse document frequency, times the root of the term's mean count where it occurs.
///
/// A term that names a subject is in titles and is repeated. One that is just as rare but says
/// nothing, such as `advantageous`, occurs once and late.
fn term_scales(counts: &TermMatrix) -> Vec<f32> {
    let mut totals = vec![0.0; counts.columns()];
    for (column, count) in counts.iter().flat_map(|row| row.iter()) {
        totals[column] += f64::from(count);
    }
    let overall = totals.iter().sum::<f64>() / counts.entries() as f64;
    let weighting = Tfidf::default().weighting(counts);
    let scale = |((total, documents), idf): ((f64, u32), &f32)| {
        let mean = (total + PRIOR_DOCUMENTS * overall) / (f64::from(documents) + PRIOR_DOCUMENTS);
        idf * (mean / overall).sqrt() as f32
    };
    totals.into_iter().zip(counts.column_frequencies()).zip(weighting.idf()).map(scale).collect()
}

fn unit_vectors(vectors: ArrayView2<'_, f32>, documents: usize) -> Result<Array2<f32>> {
    ensure::shape("vectors, one per document", documents, vectors.nrows())?;
    ensure::limit("the length of a document's vector", vectors.ncols(), MAX_VECTOR_LENGTH)?;
    Vectors::from(vectors).check(Measure::Cosine)?;
    Ok(to_unit_rows(vectors.as_standard_layout().into_owned()))
}

pub fn length<'a>(values: impl IntoIterator<Item = &'a f32>) -> f64 {
    values.into_iter().map(|&value| f64::from(value) * f64::from(value)).sum::<f64>().sqrt()
}

/// Scales positive values to a length of 1, and keeps them positive.
pub fn to_unit_length(values: &mut [f32]) {
    let scale = length(&*values).recip();
    for value in values {
        *value = ((f64::from(*value) * scale) as f32).max(f32::MIN_POSITIVE);
    }
}
