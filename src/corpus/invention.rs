//! Grouping the records that describe one invention.

use hashbrown::HashMap;

use super::{Document, Field};

/// Which rows describe the same invention. Each invention is named by its lead: the first of its
/// rows that has an abstract or, if none has, its first row.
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
        let mut first = HashMap::new();
        let lead = |(row, document): (usize, &Document)| match document.abstract_text.as_str() {
            "" => row,
            _ => *first.entry(documents[row].text(Field::Abstract)).or_insert(row),
        };
        Self { leads: documents.iter().enumerate().map(lead).collect() }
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
