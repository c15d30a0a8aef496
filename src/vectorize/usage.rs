//! Counting how often each word and n-gram is used.

use std::ops::RangeInclusive;

use hashbrown::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::gram::Gram;
use crate::numeric::parallel::thread_ranges;
use crate::text::Terms;

/// Fewer occurrences than this are not worth a thread.
const OCCURRENCES_PER_THREAD: usize = 16 << 10;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub occurrences: u64,
    pub documents: u32,
    /// The last row that was counted, plus 1.
    #[serde(skip)]
    seen_in: u32,
}

impl Usage {
    #[inline]
    fn count(&mut self, row: usize) {
        let row = row as u32 + 1;
        self.occurrences += 1;
        self.documents += u32::from(std::mem::replace(&mut self.seen_in, row) != row);
    }

    pub fn add(&mut self, other: Self) {
        self.occurrences = self.occurrences.saturating_add(other.occurrences);
        self.documents = self.documents.saturating_add(other.documents);
    }
}

/// The usage of each term, by id.
pub fn words(terms: &Terms) -> Vec<Usage> {
    let ranges =
        thread_ranges(terms.documents(), OCCURRENCES_PER_THREAD, |row| terms.document(row).len());
    let parts = ranges.into_par_iter().map(|rows| {
        let mut usage = vec![Usage::default(); terms.distinct()];
        for row in rows {
            terms.document(row).iter().for_each(|word| usage[word.id()].count(row));
        }
        usage
    });
    let sum = parts.reduce_with(|mut sum, part| {
        sum.iter_mut().zip(part).for_each(|(sum, part)| sum.add(part));
        sum
    });
    sum.unwrap_or_default()
}

/// The grams of two or more words that are in at least `min_documents`, in no fixed order.
pub fn phrases(
    terms: &Terms,
    words: &[Usage],
    lengths: &RangeInclusive<usize>,
    min_documents: u32,
) -> Vec<(Gram, Usage)> {
    // A gram is in no more documents than its rarest word.
    let frequent = |id: usize| (words[id].documents >= min_documents).then_some(id as u32);
    // Each thread owns the grams that start with a range of words, so no tables need merging.
    let owners =
        thread_ranges(words.len(), OCCURRENCES_PER_THREAD, |id| words[id].occurrences as usize);
    let tables = owners.into_par_iter().flat_map_iter(|owned| {
        let mut table: HashMap<Gram, Usage> = HashMap::new();
        for row in 0..terms.documents() {
            let document = terms.document(row);
            for start in (0..document.len()).filter(|&start| owned.contains(&document[start].id()))
            {
                Gram::visit_from(&document[start..], lengths, frequent, |gram| {
                    table.entry(gram).or_default().count(row)
                });
            }
        }
        table.into_iter().filter(|(_, usage)| usage.documents >= min_documents)
    });
    tables.collect()
}
