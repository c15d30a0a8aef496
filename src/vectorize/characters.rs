//! Character n-grams within terms.

use std::sync::OnceLock;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::{TermMatrix, Values};
use crate::corpus::Field;
use crate::numeric::rank::largest;
use crate::numeric::row_sums::RowSums;
use crate::text::Terms;

/// Characters per gram, where a space marks each end of the term.
const LENGTH: usize = 5;

type Gram = [char; LENGTH];

/// Columns for the parts of terms, which let `stereolithographic` share evidence with
/// `photolithography`, even if only one of them was seen in training.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CharacterGrams {
    grams: Vec<Gram>,
    #[serde(skip)]
    columns: OnceLock<HashMap<Gram, u32>>,
}

impl CharacterGrams {
    /// The `most` grams that are in the most documents, of those that are in two or more.
    pub fn fit(terms: &Terms, most: usize) -> Self {
        let (mut grams, mut numbers) = (Vec::new(), HashMap::new());
        let spellings = Spellings::new(terms, |gram| {
            Some(*numbers.entry(gram).or_insert_with(|| {
                grams.push(gram);
                grams.len() as u32 - 1
            }))
        });
        let (mut documents, mut seen_in) = (vec![0_u32; grams.len()], vec![None; grams.len()]);
        for row in 0..terms.documents() {
            for &gram in terms.document(row).iter().flat_map(|word| spellings.of(word.id())) {
                let new = seen_in[gram as usize].replace(row as u32) != Some(row as u32);
                documents[gram as usize] += u32::from(new);
            }
        }
        // In alphabetical order, since their numbers depend on terms that are in no document here.
        let mut shared: Vec<_> = grams.into_iter().zip(documents).filter(|x| x.1 > 1).collect();
        shared.sort_unstable();
        let chosen = largest(shared.iter().map(|gram| gram.1 as f32).enumerate(), most);
        let grams = chosen.into_iter().map(|(place, _)| shared[place].0).collect();
        Self { grams, columns: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.grams.len()
    }

    /// How often each gram occurs in each document, with the weights of its fields.
    pub fn count(&self, terms: &Terms) -> TermMatrix {
        let columns = self.columns.get_or_init(|| self.grams.iter().copied().zip(0..).collect());
        let spellings = Spellings::new(terms, |gram| columns.get(&gram).copied());
        let cost = |row| terms.document(row).len();
        TermMatrix::build((terms.documents(), self.len()), Values::Weights, cost, |rows, matrix| {
            let mut sums = RowSums::new(self.len());
            for row in rows {
                for field in Field::ALL {
                    let weights = terms.fields().position_weights(field);
                    for (word, weight) in terms.field(row, field).iter().zip(weights) {
                        spellings.of(word.id()).iter().for_each(|&gram| sums.add(gram, weight));
                    }
                }
                sums.drain(|column, count| matrix.push(column, count));
                matrix.end_row();
            }
        })
    }
}

/// The numbers of the grams of each distinct term.
struct Spellings {
    offsets: Vec<usize>,
    numbers: Vec<u32>,
}

impl Spellings {
    fn new(terms: &Terms, mut number: impl FnMut(Gram) -> Option<u32>) -> Self {
        let (mut offsets, mut numbers, mut letters) = (vec![0], Vec::new(), Vec::new());
        for id in 0..terms.distinct() {
            letters.clear();
            letters.extend(" ".chars().chain(terms.term(id).chars()).chain([' ']));
            // A term with a single gram would only repeat its own column.
            if letters.len() > LENGTH {
                numbers.extend(letters.array_windows().filter_map(|&gram| number(gram)));
            }
            offsets.push(numbers.len());
        }
        Self { offsets, numbers }
    }

    #[inline]
    fn of(&self, id: usize) -> &[u32] {
        &self.numbers[self.offsets[id]..self.offsets[id + 1]]
    }
}
