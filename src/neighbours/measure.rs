//! Ways to compare two rows.
//!
//! The search knows one number, closeness, of which more is nearer. For a similarity it is the
//! similarity. For a distance it is `k(a, b) - (k(a, a) + k(b, b)) / 2`, with `k` a sum over columns.

use std::f32::consts::LN_2;

use serde::{Deserialize, Serialize};

use crate::numeric::panels::Summand;

/// How two rows are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Measure {
    /// The cosine of their angle. Larger is nearer.
    #[default]
    Cosine,
    /// Their dot product. Larger is nearer.
    Dot,
    /// The Euclidean distance. Smaller is nearer.
    Euclidean,
    /// The Jensen-Shannon distance, from 0 to 1: the root of the divergence in bits. Smaller is
    /// nearer. It needs dense rows with no negative value, and scales each to a sum of 1.
    JensenShannon,
}

impl Measure {
    /// Whether smaller scores are nearer.
    pub fn is_distance(self) -> bool {
        matches!(self, Self::Euclidean | Self::JensenShannon)
    }

    /// The factor that a row is scaled by before it is compared.
    pub(super) fn scale(self, values: &[f32]) -> f64 {
        let values = values.iter().map(|&value| f64::from(value));
        let size = match self {
            Self::Cosine => values.map(|value| value * value).sum::<f64>().sqrt(),
            Self::JensenShannon => values.sum(),
            Self::Dot | Self::Euclidean => 1.0,
        };
        if size > 0.0 { size.recip() } else { 1.0 }
    }

    pub(super) fn summand(self) -> Summand {
        match self {
            Self::Cosine | Self::Dot => Summand::Product,
            // Differences stay accurate far from the origin, where products cancel.
            Self::Euclidean => Summand::NegatedSquare,
            Self::JensenShannon => Summand::Mixture,
        }
    }

    /// The score that people know, from a closeness.
    pub(super) fn score(self, closeness: f32, sparse: bool) -> f32 {
        let gap = if closeness < 0.0 { -closeness } else { 0.0 };
        match self {
            Self::Cosine => closeness.clamp(-1.0, 1.0),
            Self::Dot => closeness,
            Self::Euclidean if sparse => (2.0 * gap).sqrt(),
            Self::Euclidean => gap.sqrt(),
            Self::JensenShannon => (gap / (2.0 * LN_2)).sqrt().min(1.0),
        }
    }
}
