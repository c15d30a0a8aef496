//! The columns of a matrix, and counting documents into them.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::gram::Gram;
use super::usage::Usage;
use super::{TermMatrix, Values};
use crate::Result;
use crate::corpus::Field;
use crate::error::ensure;
use crate::numeric::row_sums::RowSums;
use crate::store::{Check, Checked};
use crate::text::{Entry, Terms};

/// What each column of a matrix stands for, in alphabetical order.
/// [`VocabularyRules::fit`](super::VocabularyRules::fit) makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vocabulary(Checked<Columns>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Columns {
    /// The single terms that columns are made of, each with the word shown for it.
    units: Vec<(String, String)>,
    grams: Vec<Gram>,
    documents: usize,
    frequencies: Vec<u32>,
    #[serde(skip)]
    index: OnceLock<Index>,
    #[serde(skip)]
    words: OnceLock<Vec<String>>,
}

#[derive(Clone, Debug)]
struct Index {
    unit_of_term: HashMap<Box<str>, u32>,
    column_of_unit: Vec<Option<u32>>,
    column_of_phrase: HashMap<Gram, u32>,
    lengths: RangeInclusive<usize>,
}

impl Check for Columns {
    fn check(&self) -> Result<()> {
        let known =
            |gram: &Gram| gram.ids().count() > 0 && gram.ids().all(|id| id < self.units.len());
        ensure::valid(
            self.grams.iter().all(known),
            "a vocabulary's column is not made of its terms",
        )?;
        let ordered =
            self.grams.is_sorted_by(|a, b| a < b) && self.units.is_sorted_by(|a, b| a.0 < b.0);
        ensure::valid(ordered, "a vocabulary is out of order")?;
        let possible =
            self.frequencies.iter().all(|&frequency| frequency as usize <= self.documents);
        ensure::valid(
            possible && self.frequencies.len() == self.grams.len(),
            "a vocabulary's frequencies do not fit it",
        )
    }
}

impl Vocabulary {
    /// `chosen` is sorted, and made of places in `entries`.
    pub(super) fn new(documents: usize, entries: &[&Entry], chosen: &[(Gram, Usage)]) -> Self {
        let mut unit_of_id = vec![None; entries.len()];
        chosen.iter().flat_map(|(gram, _)| gram.ids()).for_each(|id| unit_of_id[id] = Some(0));
        let mut units = Vec::new();
        for (id, unit) in unit_of_id.iter_mut().enumerate().filter(|(_, unit)| unit.is_some()) {
            *unit = Some(units.len());
            units.push((entries[id].term.clone(), entries[id].word().to_owned()));
        }
        Self(Checked(Columns {
            units,
            grams: chosen
                .iter()
                .map(|(gram, _)| Gram::new(gram.ids().filter_map(|id| unit_of_id[id])))
                .collect(),
            documents,
            frequencies: chosen.iter().map(|(_, usage)| usage.documents).collect(),
            index: OnceLock::new(),
            words: OnceLock::new(),
        }))
    }

    /// The number of columns.
    pub fn len(&self) -> usize {
        self.0.grams.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.0.grams.is_empty()
    }

    /// Each column in real words, such as `brake valve`.
    pub fn words(&self) -> &[String] {
        self.0.words.get_or_init(|| {
            self.0.grams.iter().map(|&gram| self.spell(gram, |unit| &unit.1)).collect()
        })
    }

    /// Each column as it was normalized, such as `brake valv`.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = String> {
        (0..self.len()).map(|column| self.term(column))
    }

    pub(crate) fn term(&self, column: usize) -> String {
        self.spell(self.0.grams[column], |unit| &unit.0)
    }

    /// The column of a normalized term. The words of an n-gram are joined by a space.
    pub fn column(&self, term: &str) -> Option<usize> {
        let unit = |term| self.index().unit_of_term.get(term).map(|&unit| unit as usize);
        let units = match unit(term) {
            Some(whole) => vec![whole],
            None => term.split(' ').map(unit).collect::<Option<_>>()?,
        };
        let gram = Gram::new(units.iter().copied());
        self.0.grams.binary_search(&gram).ok().filter(|_| gram.ids().count() == units.len())
    }

    /// The number of documents that it was fitted on.
    pub fn documents(&self) -> usize {
        self.0.documents
    }

    /// In how many of those documents each column occurs.
    pub fn document_frequencies(&self) -> &[u32] {
        &self.0.frequencies
    }

    /// How often each column occurs in each document, with the weights of its fields.
    pub fn count(&self, terms: &Terms) -> TermMatrix {
        let index = self.index();
        let units: Vec<_> = (0..terms.distinct())
            .map(|id| index.unit_of_term.get(terms.term(id)).copied())
            .collect();
        let columns: Vec<_> =
            units.iter().map(|&unit| index.column_of_unit[unit? as usize]).collect();
        let kind = if terms.fields().keeps_counts() { Values::Counts } else { Values::Weights };
        let cost = |row| terms.document(row).len();
        TermMatrix::build((terms.documents(), self.len()), kind, cost, |rows, builder| {
            let mut sums = RowSums::new(self.len());
            for row in rows {
                for field in Field::ALL {
                    let words = terms.field(row, field);
                    for (at, weight) in (0..words.len()).zip(terms.fields().position_weights(field))
                    {
                        if let Some(column) = columns[words[at].id()] {
                            sums.add(column, weight);
                        }
                        if !index.column_of_phrase.is_empty() {
                            Gram::visit_from(
                                &words[at..],
                                &index.lengths,
                                |id| units[id],
                                |gram| {
                                    if let Some(&column) = index.column_of_phrase.get(&gram) {
                                        sums.add(column, weight);
                                    }
                                },
                            );
                        }
                    }
                }
                sums.drain(|column, count| builder.push(column, count));
                builder.end_row();
            }
        })
    }

    fn spell(&self, gram: Gram, part: fn(&(String, String)) -> &String) -> String {
        gram.ids().map(|id| part(&self.0.units[id]).as_str()).collect::<Vec<_>>().join(" ")
    }

    fn index(&self) -> &Index {
        self.0.index.get_or_init(|| {
            let mut column_of_unit = vec![None; self.0.units.len()];
            let mut column_of_phrase = HashMap::new();
            let mut longest = 1;
            for (&gram, column) in self.0.grams.iter().zip(0..) {
                let length = gram.ids().count();
                longest = longest.max(length);
                match gram.ids().next() {
                    Some(unit) if length == 1 => column_of_unit[unit] = Some(column),
                    _ => _ = column_of_phrase.insert(gram, column),
                }
            }
            let unit_of_term =
                self.0.units.iter().map(|(term, _)| term.as_str().into()).zip(0..).collect();
            Index { unit_of_term, column_of_unit, column_of_phrase, lengths: 2..=longest }
        })
    }
}
