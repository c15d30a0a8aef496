//! Dense vectors of the inventions, from LSA or LDA.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::spread;
use crate::error::ensure;
use crate::neighbours::{Index, Measure, Owned, Search, Vectors, Weights};
use crate::topic::{AnyFittedModel, FittedTopicModel, Lda, Lsa, TopicModel};
use crate::vectorize::{TermMatrix, Values};
use crate::{Context, Result};

const BLEND_RANK: usize = 256;
/// How many inventions a blended vector is smoothed over, and how far it moves towards them.
const NEIGHBOURS: usize = 10;
const SHARE: f32 = 2.0 / 3.0;
/// The most inventions that a blend learns from and smooths over, which keeps its cost linear.
const MAX_ANCHORS: usize = 100_000;
const LDA_SWEEPS: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Latent {
    model: AnyFittedModel,
    kind: Kind,
    pub index: Index,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Kind {
    OfCounts,
    OfWeights,
    Blend { scales: Array1<f32> },
}

impl Latent {
    pub fn lsa(matrix: &TermMatrix, rank: usize, seed: u64, context: &Context) -> Result<Self> {
        let model = Lsa::new(rank).seed(seed).fit_with(matrix, context)?;
        Self::plain(model, matrix.kind(), Measure::Cosine)
    }

    pub fn lda(
        counts: &TermMatrix,
        topics: usize,
        measure: Measure,
        seed: u64,
        context: &Context,
    ) -> Result<Self> {
        let lda = Lda::new(topics).iterations(LDA_SWEEPS).token_shares(true).seed(seed);
        Self::plain(lda.fit_with(counts, context)?, Values::Counts, measure)
    }

    fn plain(model: impl FittedTopicModel, input: Values, measure: Measure) -> Result<Self> {
        let index = Index::new(model.documents().weights(), measure)?;
        let kind = if input == Values::Counts { Kind::OfCounts } else { Kind::OfWeights };
        Ok(Self { model: AnyFittedModel::new(model), kind, index })
    }

    /// LSA finds patents that say the same in other words, but forgets rare terms. Moving each
    /// vector towards those of its nearest by words brings these back.
    pub fn blend(words: &TermMatrix, seed: u64, context: &Context) -> Result<Self> {
        let occupied: Vec<_> =
            (0..words.rows()).filter(|&row| !words.row(row).is_empty()).collect();
        let anchors = spread(&occupied, MAX_ANCHORS);
        let anchor_words = words.select(&anchors);
        let rank = (anchors.len() / 3).clamp(1, BLEND_RANK);
        let lsa = Lsa::new(rank).tolerance(0.1).seed(seed).fit_with(&anchor_words, context)?;
        let scales = fading(lsa.singular_values());
        let own = directions(lsa.transform(words)?.into_weights(), &scales);

        let others = Search::top(NEIGHBOURS).only(|row, anchor| row != anchors[anchor]);
        let index = Index::owning(Owned::Sparse(anchor_words), Measure::Cosine)?;
        let graph = index.query(words, &others.context(context))?;
        let of_anchors = own.select(Axis(0), &anchors);
        let smoothed = graph.blend(own.view(), of_anchors.view(), SHARE, Weights::Similarity)?;
        let index = Index::owning(Owned::Dense(smoothed), Measure::Cosine)?;
        Ok(Self { model: AnyFittedModel::new(lsa), kind: Kind::Blend { scales }, index })
    }

    pub fn is_blend(&self) -> bool {
        matches!(self.kind, Kind::Blend { .. })
    }

    pub fn check(&self, inventions: usize) -> Result<()> {
        let rank = self.model.documents().topics();
        let fits = matches!(self.index.vectors(), Vectors::Dense(rows) if rows.dim() == (inventions, rank))
            && !matches!(&self.kind, Kind::Blend { scales } if scales.len() != rank);
        ensure::valid(fits, "the indexed vectors do not fit the inventions and their model")
    }

    /// The vectors of new texts. `words` is the index of the inventions' weighted words.
    pub fn embed(
        &self,
        counts: &TermMatrix,
        weighted: &TermMatrix,
        words: &Index,
    ) -> Result<Array2<f32>> {
        let input = if matches!(self.kind, Kind::OfCounts) { counts } else { weighted };
        let vectors = self.model.transform(input)?.into_weights();
        let Kind::Blend { scales } = &self.kind else { return Ok(vectors) };
        let graph = words.query(weighted, &Search::top(NEIGHBOURS))?;
        graph.blend(directions(vectors, scales).view(), self.vectors(), SHARE, Weights::Similarity)
    }

    fn vectors(&self) -> ArrayView2<'_, f32> {
        match self.index.vectors() {
            Vectors::Dense(rows) => rows,
            Vectors::Sparse(_) => unreachable!("fitted as dense, and checked when loaded"),
        }
    }
}

/// A scale for each dimension of LSA. The first, which all patents share, gets none. The others
/// lose the variance of the last, so that they fade out and the choice of rank matters little.
fn fading(singular_values: &[f32]) -> Array1<f32> {
    let last = singular_values.last().copied().unwrap_or_default();
    let scale = |(dimension, value): (usize, &f32)| match dimension {
        0 => 0.0,
        _ => (1.0 - (last / value).powi(2)).max(0.0).sqrt(),
    };
    singular_values.iter().enumerate().map(scale).collect()
}

/// Scales the columns, and then each row to a length of 1.
fn directions(mut coordinates: Array2<f32>, scales: &Array1<f32>) -> Array2<f32> {
    for mut row in coordinates.outer_iter_mut() {
        row *= scales;
        let length = row.dot(&row).sqrt();
        // Anything shorter is rounding error, whose direction means nothing.
        row *= if length > 1e-4 { length.recip() } else { 0.0 };
    }
    coordinates
}
