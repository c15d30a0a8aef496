//! Term counts.

use serde::{Deserialize, Serialize};

use super::{
    Census, FittedVectorizer, TermMatrix, Values, Vectorizer, Vocabulary, VocabularyRules,
};
use crate::Result;
use crate::store::{Saved, Stage};
use crate::text::Terms;

/// Counts how often each term occurs or, if binary, whether it does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    rules: VocabularyRules,
    binary: bool,
}

impl Counts {
    /// Counts the terms that `rules` choose.
    pub fn new(rules: VocabularyRules) -> Self {
        Self { rules, binary: false }
    }

    /// Gives 1 for every term that occurs.
    #[must_use]
    pub fn binary(self, binary: bool) -> Self {
        Self { binary, ..self }
    }

    /// [`fit`](Vectorizer::fit), for terms that were counted in parts.
    pub fn fit_census(&self, census: &Census) -> Result<FittedCounts> {
        Ok(FittedCounts { vocabulary: self.rules.fit_census(census)?, binary: self.binary })
    }
}

impl Vectorizer for Counts {
    type Fitted = FittedCounts;

    fn fit(&self, terms: &Terms) -> Result<FittedCounts> {
        Ok(FittedCounts { vocabulary: self.rules.fit(terms)?, binary: self.binary })
    }
}

/// [`Counts`] with its vocabulary.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedCounts {
    vocabulary: Vocabulary,
    binary: bool,
}

impl FittedVectorizer for FittedCounts {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn transform(&self, terms: &Terms) -> Result<TermMatrix> {
        let counts = self.vocabulary.count(terms);
        Ok(if self.binary {
            counts.map_rows(Values::Counts, |_, values| values.fill(1.0))
        } else {
            counts
        })
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for FittedCounts {
    const NAME: &'static str = "counts";
}
