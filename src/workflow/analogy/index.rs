//! The fitted index, and the questions that it answers.

use std::iter;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::catalogue::Catalogue;
use super::hits::shared_terms;
use super::scope::Gate;
use super::space::Space;
use super::{Analogues, Hit, Scope};
use crate::error::ensure;
use crate::neighbours::{Graph, Measure, Mixture, Neighbour, Owned, Search};
use crate::store::{Check, Checked, Saved};
use crate::text::Texts;
use crate::vectorize::Row;
use crate::{Document, Error, Result};

/// The most hits that one call lists, which take about 8 GB.
const MAX_HITS: usize = 50_000_000;

/// Patents, ready to be searched for analogues. [`Analogy::fit`](super::Analogy::fit) makes one.
///
/// Every search is exact. Of equal scores, the patent that was read first comes first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AnalogyIndex(Checked<Parts>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Parts {
    catalogue: Catalogue,
    space: Space,
    /// For far-field analogies, the nouns and how much they count against a hit.
    surface: Option<(f32, Space)>,
}

impl Parts {
    fn spaces(&self) -> impl Iterator<Item = (f32, &Space)> {
        let surface = self.surface.iter().map(|(penalty, space)| (-penalty, space));
        iter::once((1.0, &self.space)).chain(surface)
    }
}

impl Check for Parts {
    fn check(&self) -> Result<()> {
        self.spaces().try_for_each(|(_, space)| space.check(self.catalogue.records_of.len()))
    }
}

impl Saved for AnalogyIndex {
    const NAME: &'static str = "analogy-index";
}

impl AnalogyIndex {
    pub(super) fn new(catalogue: Catalogue, space: Space, surface: Option<(f32, Space)>) -> Self {
        Self(Checked(Parts { catalogue, space, surface }))
    }

    /// The corpus's records, without claims and descriptions.
    pub fn documents(&self) -> &[Document] {
        &self.0.catalogue.documents
    }

    /// What the scores are. A blend of cosines counts as a cosine.
    pub fn measure(&self) -> Measure {
        self.0.space.parts()[0].1.measure()
    }

    /// The analogues of every record, in the corpus's order.
    pub fn all_pairs(&self, scope: &Scope) -> Result<Vec<Analogues<'_>>> {
        let catalogue = &self.0.catalogue;
        let inventions = catalogue.records_of.len();
        self.check_size(self.documents().len(), scope)?;
        let profiles = (0..inventions).map(|invention| scope.profile(catalogue.family(invention)));
        let gate = scope.gate(catalogue, profiles.collect())?;
        let graph = self.mixture()?.all_pairs(&search(scope, &gate, None))?;
        let records = self.documents().par_iter().zip(&catalogue.invention_of);
        let analogues = records.map(|(document, &invention)| Analogues {
            query: Some(document),
            hits: self.hits(&graph, &gate, invention, self.words(invention)),
        });
        Ok(analogues.collect())
    }

    /// The analogues of the patent with this id, whose case, spaces and punctuation may differ.
    pub fn like(&self, id: &str, scope: &Scope) -> Result<Analogues<'_>> {
        self.like_row(self.0.catalogue.row_of(id)?, scope)
    }

    pub(super) fn like_row(&self, row: usize, scope: &Scope) -> Result<Analogues<'_>> {
        let catalogue = &self.0.catalogue;
        let own = catalogue.invention_of[row];
        let gate = scope.gate(catalogue, vec![scope.profile(catalogue.family(own))])?;
        let graph = self.mixture()?.query_rows(&[own], &search(scope, &gate, Some(own)))?;
        let hits = self.hits(&graph, &gate, 0, self.words(own));
        Ok(Analogues { query: Some(&self.documents()[row]), hits })
    }

    /// The analogues of free text. It is an error if none of its words is in the index.
    pub fn query(&self, text: &str, scope: &Scope) -> Result<Analogues<'_>> {
        let found = self.match_new(&[Document::new("", "", text)], scope)?.pop().flatten();
        let hits = found.ok_or_else(|| Error::Setting {
            setting: "the query",
            value: format!("{:?}", &text[..text.floor_char_boundary(80)]),
            expected: "text with an indexed word: no patent matches it".to_owned(),
        })?;
        Ok(Analogues { query: None, hits })
    }

    /// The analogues of patents that are not in the index.
    pub fn query_documents<'a>(
        &'a self,
        documents: &'a [Document],
        scope: &Scope,
    ) -> Result<Vec<Analogues<'a>>> {
        let found = documents.iter().zip(self.match_new(documents, scope)?);
        let analogues = |(query, hits): (_, Option<_>)| Analogues {
            query: Some(query),
            hits: hits.unwrap_or_default(),
        };
        Ok(found.map(analogues).collect())
    }

    /// The hits of each document, or `None` if it has no known word.
    fn match_new(
        &self,
        documents: &[Document],
        scope: &Scope,
    ) -> Result<Vec<Option<Vec<Hit<'_>>>>> {
        self.check_size(documents.len(), scope)?;
        let profiles = documents.iter().map(|document| scope.profile(iter::once(document)));
        let gate = scope.gate(&self.0.catalogue, profiles.collect())?;
        let (words, mut parts) = self.0.space.embed(Texts::from(documents))?;
        if let Some((_, surface)) = &self.0.surface {
            parts.extend(surface.embed(Texts::from(documents))?.1);
        }
        let parts: Vec<_> = parts.iter().map(Owned::view).collect();
        let graph = self.mixture()?.query(&parts, &search(scope, &gate, None))?;
        let hits = |(query, words): (usize, Row<'_>)| {
            (!words.is_empty()).then(|| self.hits(&graph, &gate, query, words))
        };
        Ok(words.iter().enumerate().map(hits).collect())
    }

    pub(super) fn catalogue(&self) -> &Catalogue {
        &self.0.catalogue
    }

    /// For each invention, whether it has a vector.
    pub(super) fn occupied(&self) -> &[bool] {
        self.0.space.parts()[0].1.occupied()
    }

    pub(super) fn mixture(&self) -> Result<Mixture<'_>> {
        let parts = self.0.spaces().flat_map(|(sign, space)| {
            space.parts().into_iter().map(move |(weight, index)| (sign * weight, index))
        });
        let first = Mixture::from(self.0.space.parts()[0].1);
        parts.skip(1).try_fold(first, |mixture, (weight, index)| mixture.plus(weight, index))
    }

    fn check_size(&self, queries: usize, scope: &Scope) -> Result<()> {
        let hits = queries.saturating_mul(scope.count.min(self.0.catalogue.records_of.len()));
        ensure::limit("the number of hits asked for", hits, MAX_HITS)
    }

    fn words(&self, invention: usize) -> Row<'_> {
        self.0.space.words.matrix().row(invention)
    }

    fn hits(&self, graph: &Graph, gate: &Gate<'_>, query: usize, words: Row<'_>) -> Vec<Hit<'_>> {
        let names = self.0.space.words.vocabulary.words();
        let hit = |near: &Neighbour| {
            let row = gate.record(query, near.row())?;
            let shared_terms = shared_terms(words, self.words(near.row()), names);
            Some(Hit { row, document: &self.documents()[row], score: near.score(), shared_terms })
        };
        graph.of(query).iter().filter_map(hit).collect()
    }
}

/// A search of what `gate` lets through, but for the invention `own`.
fn search<'a>(scope: &Scope, gate: &'a Gate<'_>, own: Option<usize>) -> Search<'a> {
    Search::top(scope.count)
        .only(move |query, row| Some(row) != own && gate.record(query, row).is_some())
        .context(&scope.context)
}
