//! Which patents may be hits.

use super::catalogue::Catalogue;
use crate::corpus::{ClassCode, ClassLevel, Date, Filter};
use crate::error::ensure;
use crate::{Context, Document, Result};

/// How many hits are wanted, and of which patents.
///
/// An invention is a hit if one of its records meets every condition, and that record is shown.
/// A record that lacks the date or class code to be judged by does not meet it.
#[derive(Clone, Debug)]
pub struct Scope {
    pub(super) count: usize,
    filter: Filter,
    before: Option<Date>,
    prior_art: bool,
    other_class: Option<ClassLevel>,
    pub(super) context: Context,
}

impl Scope {
    /// The `count` nearest, or as many as there are. `usize::MAX` gives full rankings.
    pub fn top(count: usize) -> Self {
        Self {
            count,
            filter: Filter::default(),
            before: None,
            prior_art: false,
            other_class: None,
            context: Context::default(),
        }
    }

    /// Only records that `filter` keeps. Its phrases are looked for in titles and abstracts.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Only records that were published before `day`.
    #[must_use]
    pub fn published_before(self, day: Date) -> Self {
        Self { before: Some(day), ..self }
    }

    /// Only records that were published before the earliest date known of the query's invention.
    #[must_use]
    pub fn prior_art(self, prior_art: bool) -> Self {
        Self { prior_art, ..self }
    }

    /// Only inventions that have no class at `level` in common with the query's.
    #[must_use]
    pub fn other_class(self, level: ClassLevel) -> Self {
        Self { other_class: Some(level), ..self }
    }

    /// Reports to `context`.
    #[must_use]
    pub fn context(self, context: &Context) -> Self {
        Self { context: context.clone(), ..self }
    }

    /// What the conditions need to know of an invention.
    pub(super) fn profile<'a>(
        &self,
        family: impl Iterator<Item = &'a Document> + Clone,
    ) -> Profile {
        let dates =
            family.clone().flat_map(|d| [d.priority_date, d.filing_date, d.publication_date]);
        let classes = family.flat_map(|document| &document.classes);
        Profile {
            earliest: dates.flatten().min(),
            classes: classes.filter_map(|code| code.at(self.other_class?)).collect(),
        }
    }

    /// Fails if none of `queries`, or no record, has what a condition needs.
    pub(super) fn gate<'a>(
        &'a self,
        catalogue: &'a Catalogue,
        queries: Vec<Profile>,
    ) -> Result<Gate<'a>> {
        let documents = &catalogue.documents;
        let inventions = 0..self.other_class.map_or(0, |_| catalogue.records_of.len());
        let classes: Vec<_> =
            inventions.map(|invention| self.profile(catalogue.family(invention)).classes).collect();
        let need = |needed: bool, what, any: bool| ensure::enough(what, any.into(), needed.into());
        let dated = documents.iter().any(|document| document.publication_date.is_some());
        need(self.prior_art || self.before.is_some(), "records with a publication date", dated)?;
        let coded = classes.iter().any(|classes| !classes.is_empty());
        need(self.other_class.is_some(), "records with a class code at that level", coded)?;
        let dated = queries.iter().any(|query| query.earliest.is_some());
        need(self.prior_art, "queries with a date for their prior art", dated)?;
        let coded = queries.iter().any(|query| !query.classes.is_empty());
        need(self.other_class.is_some(), "queries with a class code at that level", coded)?;

        let keeps = |document| self.filter.matches(document) && is_before(document, self.before);
        let kept: Vec<_> = documents.iter().map(keeps).collect();
        need(
            true,
            "records that pass the filters on class, date and the like",
            kept.contains(&true),
        )?;
        Ok(Gate { scope: self, catalogue, queries, kept, classes })
    }
}

fn is_before(document: &Document, day: Option<Date>) -> bool {
    day.is_none_or(|day| document.publication_date.is_some_and(|date| date.is_before(day)))
}

pub(super) struct Profile {
    earliest: Option<Date>,
    classes: Vec<ClassCode>,
}

/// A scope, applied to a catalogue and some queries.
pub(super) struct Gate<'a> {
    scope: &'a Scope,
    catalogue: &'a Catalogue,
    queries: Vec<Profile>,
    /// Whether each record meets the conditions that are the same for all queries.
    kept: Vec<bool>,
    /// Each invention's classes, if they matter.
    classes: Vec<Vec<ClassCode>>,
}

impl Gate<'_> {
    /// The record that lets `invention` be a hit of `query`, if any does.
    pub fn record(&self, query: usize, invention: usize) -> Option<usize> {
        let query = &self.queries[query];
        if let Some(classes) = self.classes.get(invention) {
            let unknown = classes.is_empty() || query.classes.is_empty();
            if unknown || classes.iter().any(|class| query.classes.contains(class)) {
                return None;
            }
        }
        let day = if self.scope.prior_art { Some(query.earliest?) } else { None };
        let mut rows = self.catalogue.records_of[invention].iter().copied();
        rows.find(|&row| self.kept[row] && is_before(&self.catalogue.documents[row], day))
    }
}
