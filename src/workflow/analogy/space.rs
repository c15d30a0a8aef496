//! One view of the inventions: their words, and what a method makes of them.

use serde::{Deserialize, Serialize};

use super::latent::Latent;
use super::lens::{Rarities, Readings};
use super::{Analogy, Method};
use crate::error::ensure;
use crate::neighbours::{Index, Measure, Owned, Vectors};
use crate::text::{Analyzer, Texts};
use crate::vectorize::{Frequency, TermMatrix, Tfidf, Vocabulary, VocabularyRules, Weighting};
use crate::{Context, Result};

/// The commonest terms that are kept, which bounds the size of LSA and LDA.
const MAX_TERMS: usize = 200_000;
/// A word that the dictionary lacks is taken as rightly spelled if this many patents use it.
const TRUSTED_FROM: Frequency = Frequency::Count(5);
/// How much more a blend's dense vectors count than its words.
const LATENT_WEIGHT: f32 = 2.0;

/// The way from text to weighted words, and the inventions' words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Words {
    analyzer: Analyzer,
    pub vocabulary: Vocabulary,
    weights: Weights,
    pub index: Index,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Weights {
    Plain(Weighting),
    Readings(Rarities),
}

impl Words {
    /// Also returns the counts.
    pub fn fit(
        analyzer: Analyzer,
        paper: bool,
        texts: &Texts<'_>,
        context: &Context,
    ) -> Result<(Self, TermMatrix)> {
        context.step("analyzing", 0, 1)?;
        let terms = analyzer.analyze(texts.clone())?;
        let mut rules = VocabularyRules::default().max_terms(MAX_TERMS);
        if paper {
            let under_90_percent = (texts.len() * 9).div_ceil(10).saturating_sub(1);
            rules = rules.max_documents(Frequency::Count(under_90_percent)).spelling(TRUSTED_FROM);
        }
        let vocabulary = rules.fit(&terms)?;
        let counts = vocabulary.count(&terms);
        let (matrix, weights) = if paper {
            let weighting = Tfidf::default().weighting(&counts);
            (weighting.apply(counts.clone())?, Weights::Plain(weighting))
        } else {
            let readings = Readings::new(&terms, &vocabulary, counts.clone())?;
            let rarities = Rarities::fit(&readings);
            (rarities.weigh(readings)?, Weights::Readings(rarities))
        };
        context.step("analyzing", 1, 1)?;
        let index = Index::owning(Owned::Sparse(matrix), Measure::Cosine)?;
        Ok((Self { analyzer, vocabulary, weights, index }, counts))
    }

    /// The inventions' weighted words.
    pub fn matrix(&self) -> &TermMatrix {
        match self.index.vectors() {
            Vectors::Sparse(matrix) => matrix,
            Vectors::Dense(_) => unreachable!("fitted as sparse, and checked when loaded"),
        }
    }

    /// The counts and the weights of new texts.
    fn read(&self, texts: Texts<'_>) -> Result<(TermMatrix, TermMatrix)> {
        let terms = self.analyzer.analyze(texts)?;
        let counts = self.vocabulary.count(&terms);
        let weighted = match &self.weights {
            Weights::Plain(weighting) => weighting.apply(counts.clone()),
            Weights::Readings(rarities) => {
                rarities.weigh(Readings::new(&terms, &self.vocabulary, counts.clone())?)
            }
        };
        Ok((counts, weighted?))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Space {
    pub words: Words,
    latent: Option<Latent>,
}

impl Space {
    pub fn fit(
        settings: &Analogy,
        words: Words,
        counts: &TermMatrix,
        context: &Context,
    ) -> Result<Self> {
        let (seed, weighted) = (settings.seed, words.matrix());
        let latent = match settings.method {
            Method::Tfidf => None,
            Method::Blend => Some(Latent::blend(weighted, seed, context)?),
            Method::Lsa { rank } => {
                let matrix = if settings.paper { counts } else { weighted };
                Some(Latent::lsa(matrix, rank, seed, context)?)
            }
            Method::Lda { topics, measure } => {
                Some(Latent::lda(counts, topics, measure, seed, context)?)
            }
        };
        Ok(Self { words, latent })
    }

    pub fn check(&self, inventions: usize) -> Result<()> {
        let Words { vocabulary, weights, index, .. } = &self.words;
        let fits = matches!(index.vectors(), Vectors::Sparse(_))
            && index.vectors().shape() == (inventions, vocabulary.len());
        ensure::valid(fits, "the indexed words do not fit the inventions and the vocabulary")?;
        if let Weights::Readings(rarities) = weights {
            rarities.check(vocabulary.len())?;
        }
        self.latent.iter().try_for_each(|latent| latent.check(inventions))
    }

    /// The indexes that make up the score, with their weights, of which the first is 1.
    pub fn parts(&self) -> Vec<(f32, &Index)> {
        match &self.latent {
            None => vec![(1.0, &self.words.index)],
            Some(latent) if latent.is_blend() => {
                vec![(1.0, &self.words.index), (LATENT_WEIGHT, &latent.index)]
            }
            Some(latent) => vec![(1.0, &latent.index)],
        }
    }

    /// The weighted words of new texts, and their vectors for each of the [parts](Self::parts).
    pub fn embed(&self, texts: Texts<'_>) -> Result<(TermMatrix, Vec<Owned>)> {
        let (counts, weighted) = self.words.read(texts)?;
        let mut parts = Vec::new();
        if self.latent.as_ref().is_none_or(Latent::is_blend) {
            parts.push(Owned::Sparse(weighted.clone()));
        }
        if let Some(latent) = &self.latent {
            parts.push(Owned::Dense(latent.embed(&counts, &weighted, &self.words.index)?));
        }
        Ok((weighted, parts))
    }
}
