//! Topics as the mean directions of their documents.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::points::to_unit_rows;
use super::sample::Sample;
use super::view::View;
use crate::error::ensure;
use crate::numeric::math::exp;
use crate::numeric::rows::Rows;
use crate::numeric::simd::{LANES, vectorized};
use crate::store::Check;
use crate::topic::DocumentTopics;
use crate::topic::loadings::TermLoadings;
use crate::{Result, TopicId};

/// How much a cosine between the user's vectors counts beside one between terms, which are smaller.
const VECTOR_WEIGHT: f32 = 0.5;
/// Shares are proportional to `exp(SHARPNESS * cosine)`.
const SHARPNESS: f32 = 25.0;

/// The sums of each topic's documents, a row per topic.
pub struct Sums {
    terms: Array2<f32>,
    vectors: Array2<f32>,
}

impl Sums {
    pub fn of_sample(sample: &Sample, found: &[TopicId], topics: usize) -> Self {
        let View { terms, vectors } = &sample.view;
        let mut sums = Self {
            terms: Array2::zeros((topics, terms.columns())),
            vectors: Array2::zeros((topics, vectors.ncols())),
        };
        let weights =
            sample.given.iter().map(|given| given.map_or(1.0, |_| Sample::EXAMPLE_WEIGHT));
        sums.add(&sample.view, found.iter().copied().zip(weights).map(Some));
        sums
    }

    /// Adds each row that has a topic and a weight.
    pub fn add(&mut self, view: &View, members: impl Iterator<Item = Option<(TopicId, f32)>>) {
        for (row, member) in members.enumerate() {
            let Some((topic, weight)) = member else { continue };
            let mut sums = self.terms.row_mut(topic.index());
            view.terms.row(row).iter().for_each(|(column, value)| sums[column] += weight * value);
            self.vectors.row_mut(topic.index()).scaled_add(weight, &view.vectors.row(row));
        }
    }

    pub fn centres(&self) -> Centres {
        let terms = Rows::from_array(to_unit_rows(self.terms.clone()).t());
        Centres { terms: TermLoadings::new(terms), vectors: to_unit_rows(self.vectors.clone()) }
    }
}

/// Each topic's direction among terms, and among the user's vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Centres {
    terms: TermLoadings,
    vectors: Array2<f32>,
}

impl Check for Centres {
    fn check(&self) -> Result<()> {
        ensure::shape("vectors, one per topic", self.terms().nrows(), self.vectors.nrows())?;
        let usable = self.terms().iter().chain(&self.vectors).all(|value| value.abs() <= 1.0);
        ensure::valid(usable, "a topic's centre is not a unit vector")
    }
}

impl Centres {
    pub fn terms(&self) -> ArrayView2<'_, f32> {
        self.terms.by_topic()
    }

    pub fn vector_length(&self) -> usize {
        self.vectors.ncols()
    }

    /// Each document's shares. One that is near no centre has none.
    pub fn place(&self, view: &View) -> Result<DocumentTopics> {
        view.terms.require_columns(self.terms().ncols())?;
        let mut scores = view.terms.sparse().times(self.terms.by_term());
        let topics = scores.ncols();
        let rows = scores.as_slice_mut().expect("standard layout").par_chunks_mut(topics);
        rows.enumerate().with_min_len(256).for_each(|(row, scores)| {
            if !view.vectors.is_empty() {
                for (score, centre) in scores.iter_mut().zip(self.vectors.rows()) {
                    *score += VECTOR_WEIGHT * centre.dot(&view.vectors.row(row));
                }
            }
            if scores.iter().any(|&score| score != 0.0) {
                sharpen(scores);
            }
        });
        DocumentTopics::from_shares(scores)
    }
}

/// Turns cosines into weights that are proportional to shares.
fn sharpen(scores: &mut [f32]) {
    vectorized!(simd => for scores in scores.chunks_mut(LANES) {
        let mut lanes = [0.0; LANES];
        lanes[..scores.len()].copy_from_slice(scores);
        exp(f32x16::load_array_ref(simd, &lanes) * SHARPNESS).store_array(&mut lanes);
        scores.copy_from_slice(&lanes[..scores.len()]);
    });
}
