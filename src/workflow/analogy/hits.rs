//! What a search for analogues finds.

use std::fmt;

use crate::Document;
use crate::corpus::ClassLevel;
use crate::numeric::rank::largest;
use crate::vectorize::Row;

const SHARED_TERMS: usize = 5;

/// The patents that are most like one query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analogues<'a> {
    /// The patent asked about, or `None` for free text.
    pub query: Option<&'a Document>,
    /// The hits, nearest first. A query with no known word has none.
    pub hits: Vec<Hit<'a>>,
}

/// A patent that is like the query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// Its row in the corpus.
    pub row: usize,
    /// Its record, without claims and description.
    pub document: &'a Document,
    /// Its similarity or distance: see [`AnalogyIndex::measure`](super::AnalogyIndex::measure).
    pub score: f32,
    /// Up to five words that it shares with the query, the weightiest first.
    pub shared_terms: Vec<&'a str>,
}

impl fmt::Display for Analogues<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(query) = self.query {
            writeln!(f, "Like {}: {}", query.id, query.title)?;
        }
        if self.hits.is_empty() {
            writeln!(f, "No patent matches.")?;
        }
        for (Hit { document, score, shared_terms, .. }, rank) in self.hits.iter().zip(1..) {
            let (id, title, terms) = (&document.id, &document.title, shared_terms.join(", "));
            writeln!(f, "{rank:3}. {score:.3}  {id}  {title} [{terms}]")?;
        }
        Ok(())
    }
}

/// The share of hits that have a class at `level` in common with their query, as a mean over the
/// queries. Queries and hits with no such code are not judged; if none can be, there is no result.
pub fn class_precision(found: &[Analogues<'_>], level: ClassLevel) -> Option<f64> {
    let classes = |document: &Document| {
        let codes: Vec<_> = document.classes.iter().filter_map(|code| code.at(level)).collect();
        (!codes.is_empty()).then_some(codes)
    };
    let precision = |analogues: &Analogues<'_>| {
        let own = classes(analogues.query?)?;
        let judged = analogues.hits.iter().filter_map(|hit| classes(hit.document));
        mean(judged.map(|codes| f64::from(codes.iter().any(|code| own.contains(code)))))
    };
    mean(found.iter().filter_map(precision))
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The words that add most to the dot product of two rows.
pub(super) fn shared_terms<'a>(a: Row<'_>, b: Row<'_>, words: &'a [String]) -> Vec<&'a str> {
    let mut rest = b.iter().peekable();
    let products = a.iter().filter_map(|(column, value)| {
        while rest.next_if(|&(other, _)| other < column).is_some() {}
        rest.next_if(|&(other, _)| other == column).map(|(_, other)| (column, value * other))
    });
    largest(products, SHARED_TERMS).iter().map(|&(column, _)| words[column].as_str()).collect()
}
