//! The columns of a matrix, and counting documents into them.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::census::Usage;
use super::gram::Gram;
use super::{TermMatrix, Values};
use crate::Result;
use crate::corpus::Field;
use crate::error::ensure;
use crate::store::{Check, Checked};
use crate::text::Terms;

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
    /// `chosen` is sorted, and made of the ids of `terms`.
    pub(super) fn new(terms: &Terms, chosen: &[(Gram, Usage)]) -> Self {
        let mut unit_of_id = vec![None; terms.distinct()];
        chosen.iter().flat_map(|(gram, _)| gram.ids()).for_each(|id| unit_of_id[id] = Some(0));
        let mut units = Vec::new();
        for (id, unit) in unit_of_id.iter_mut().enumerate().filter(|(_, unit)| unit.is_some()) {
            *unit = Some(units.len());
            units.push((terms.term(id).to_owned(), terms.word(id).to_owned()));
        }
        Self(Checked(Columns {
            units,
            grams: chosen
                .iter()
                .map(|(gram, _)| Gram::new(gram.ids().filter_map(|id| unit_of_id[id])))
                .collect(),
            documents: terms.documents(),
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
        self.0.grams.iter().map(|&gram| self.spell(gram, |unit| &unit.0))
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
            let mut tally = Tally::new(self.len());
            for row in rows {
                for field in Field::ALL {
                    let words = terms.field(row, field);
                    for (at, weight) in (0..words.len()).zip(terms.fields().position_weights(field))
                    {
                        if let Some(column) = columns[words[at].id()] {
                            tally.add(column, weight);
                        }
                        if !index.column_of_phrase.is_empty() {
                            Gram::visit_from(
                                &words[at..],
                                &index.lengths,
                                |id| units[id],
                                |gram| {
                                    if let Some(&column) = index.column_of_phrase.get(&gram) {
                                        tally.add(column, weight);
                                    }
                                },
                            );
                        }
                    }
                }
                tally.drain(|column, count| builder.push(column, count));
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

/// The sums of one row. A two-level bitmap lists its columns in order, which is cheaper than a sort.
pub(super) struct Tally {
    sums: Vec<f32>,
    used: Vec<u64>,
    used_words: Vec<u64>,
}

impl Tally {
    pub fn new(columns: usize) -> Self {
        let words = columns.div_ceil(64);
        Self {
            sums: vec![0.0; columns],
            used: vec![0; words],
            used_words: vec![0; words.div_ceil(64)],
        }
    }

    #[inline]
    pub fn add(&mut self, column: u32, weight: f32) {
        let column = column as usize;
        self.sums[column] += weight;
        self.used[column / 64] |= 1 << (column % 64);
        self.used_words[column / 4096] |= 1 << (column / 64 % 64);
    }

    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(u32, f32)) {
        for (group, words) in self.used_words.iter_mut().enumerate() {
            for word in take_bits(words).map(|bit| group * 64 + bit) {
                for column in take_bits(&mut self.used[word]).map(|bit| word * 64 + bit) {
                    visit(column as u32, std::mem::take(&mut self.sums[column]));
                }
            }
        }
    }
}

/// Clears `word`, and lists the bits that were set.
#[inline]
fn take_bits(word: &mut u64) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(word);
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
