//! Grouping the records that describe one invention.

use std::num::NonZeroU64;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::Document;
use super::fingerprint::fingerprints;

/// Which rows describe the same invention. Each invention is named by its lead: the first of its
/// rows that has an abstract or, if none has, its first row.
///
/// Rows are joined by a patent number, a family, or a text that differs at most in case. A title
/// or a placeholder such as "No abstract available" joins nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inventions {
    leads: Vec<usize>,
}

impl Inventions {
    /// Every row on its own.
    pub fn distinct(rows: usize) -> Self {
        Self { leads: (0..rows).collect() }
    }

    pub(super) fn of(documents: &[Document]) -> Self {
        let marks = |(row, document)| {
            fingerprints(document).into_iter().flatten().map(move |fingerprint| (fingerprint, row))
        };
        let rows = documents.par_iter().enumerate().with_min_len(1024);
        Self::joining(documents.len(), rows.flat_map_iter(marks).collect(), |row| {
            documents[row].abstract_text.is_empty()
        })
    }

    /// Joins the rows that share a mark. The first row of those with the least `flaws` leads.
    pub(crate) fn joining<F: Ord>(
        rows: usize,
        mut marks: Vec<(NonZeroU64, usize)>,
        flaws: impl Fn(usize) -> F,
    ) -> Self {
        marks.par_sort_unstable();

        // Union-find, in which the better lead becomes the root.
        let mut leads: Vec<_> = (0..rows).collect();
        for pair in marks.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let mut roots = [root(&mut leads, pair[0].1), root(&mut leads, pair[1].1)];
            roots.sort_by_key(|&row| (flaws(row), row));
            leads[roots[1]] = roots[0];
        }
        for row in 0..leads.len() {
            leads[row] = root(&mut leads, row);
        }
        Self { leads }
    }

    /// The lead row of the invention that `row` belongs to.
    ///
    /// # Panics
    /// If `row` is out of range, as indexing does.
    pub fn lead_of(&self, row: usize) -> usize {
        self.leads[row]
    }

    /// One row per invention, in order.
    pub fn lead_rows(&self) -> Vec<usize> {
        (0..self.leads.len()).filter(|&row| self.leads[row] == row).collect()
    }

    /// How many inventions there are.
    pub fn count(&self) -> usize {
        self.leads.iter().enumerate().filter(|&(row, &lead)| row == lead).count()
    }

    pub(crate) fn rows(&self) -> usize {
        self.leads.len()
    }

    /// The grouping among `rows` alone, numbered by their place in it.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let mut places = HashMap::new();
        let true_leads = rows.iter().enumerate().filter(|&(_, &row)| self.leads[row] == row);
        for (place, &row) in true_leads.chain(rows.iter().enumerate()) {
            places.entry(self.leads[row]).or_insert(place);
        }
        Self { leads: rows.iter().map(|&row| places[&self.leads[row]]).collect() }
    }
}

fn root(parents: &mut [usize], mut row: usize) -> usize {
    while parents[row] != row {
        parents[row] = parents[parents[row]];
        row = parents[row];
    }
    row
}
