//! The term side of a factorisation.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::check_topic_count;
use crate::Result;
use crate::error::ensure;
use crate::numeric::rows::Rows;
use crate::numeric::sparse::tiles;
use crate::store::{Check, Checked};

/// Each term's weight in each topic, laid out both for users and for the kernels. One is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct TermLoadings {
    by_topic: Array2<f32>,
    by_term: Rows,
}

impl TermLoadings {
    pub fn new(by_term: Rows) -> Self {
        let mut by_topic = Array2::zeros((by_term.columns(), by_term.len()));
        // A few terms at a time, whose rows stay in the cache.
        for terms in tiles(0..by_term.len()) {
            for (topic, mut weights) in by_topic.rows_mut().into_iter().enumerate() {
                terms.clone().for_each(|term| weights[term] = by_term.values(term)[topic]);
            }
        }
        Self { by_topic, by_term }
    }

    pub fn by_topic(&self) -> ArrayView2<'_, f32> {
        self.by_topic.view()
    }

    pub fn by_term(&self) -> &Rows {
        &self.by_term
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Stored(Array2<f32>);

impl Check for Stored {
    fn check(&self) -> Result<()> {
        check_topic_count(self.0.nrows())?;
        let usable = !self.0.is_empty() && self.0.iter().all(|weight| weight.is_finite());
        ensure::valid(usable, "the term weights are missing or not finite")
    }
}

impl Serialize for TermLoadings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.by_topic.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TermLoadings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Checked(Stored(by_topic)) = Checked::deserialize(deserializer)?;
        Ok(Self { by_term: Rows::from_array(by_topic.t()), by_topic })
    }
}
