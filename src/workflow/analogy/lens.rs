//! The weights of a patent's words.
//!
//! A patent names its subject first and then wanders, so it is read three times: its opening
//! words, its summary, and the whole. Each reading becomes a unit vector, and they are added.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::corpus::Field;
use crate::error::ensure;
use crate::text::Terms;
use crate::vectorize::{TermMatrix, Values, Vocabulary};

const ALL: usize = usize::MAX;
/// The count at which a term has half of its greatest weight.
const HALF_WEIGHT: f32 = 2.0;

/// One partial reading.
struct Lens {
    share: f32,
    /// How much a word of the title counts.
    title: f32,
    /// How many terms are read of the title, abstract, claims and description.
    reach: [usize; 4],
}

/// The opening words and the summary. The whole has a share of 1.
const LENSES: [Lens; 2] = [
    Lens { share: 0.7, title: 2.0, reach: [ALL, 10, 0, 30] },
    Lens { share: 0.7, title: 3.0, reach: [ALL, ALL, 12, 150] },
];

impl Lens {
    /// `columns` has the column of each of `terms`.
    fn count(&self, terms: &Terms, columns: &[Option<usize>], width: usize) -> Result<TermMatrix> {
        let row = |row| {
            Field::ALL.into_iter().zip(self.reach).flat_map(move |(field, reach)| {
                let weight = if field == Field::Title { self.title } else { 1.0 };
                let words = terms.field(row, field).iter().take(reach);
                words.filter_map(move |word| Some((columns[word.id()]?, weight)))
            })
        };
        TermMatrix::from_rows(width, (0..terms.documents()).map(row))
    }
}

/// The counts of every reading, each with its share.
pub struct Readings(Vec<(f32, TermMatrix)>);

impl Readings {
    pub fn new(terms: &Terms, vocabulary: &Vocabulary, whole: TermMatrix) -> Result<Self> {
        let columns: Vec<_> =
            (0..terms.distinct()).map(|id| vocabulary.column(terms.term(id))).collect();
        let mut readings = vec![(1.0, whole)];
        for lens in &LENSES {
            readings.push((lens.share, lens.count(terms, &columns, vocabulary.len())?));
        }
        Ok(Self(readings))
    }
}

/// The inverse document frequencies of each reading.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rarities([Vec<f32>; 1 + LENSES.len()]);

impl Rarities {
    pub fn fit(readings: &Readings) -> Self {
        Self(std::array::from_fn(|reading| {
            let counts = &readings.0[reading].1;
            let documents = counts.rows() as f64 + 1.0;
            let rarity = |frequency| (documents / (f64::from(frequency) + 0.5)).ln() as f32;
            counts.column_frequencies().into_iter().map(rarity).collect()
        }))
    }

    pub fn check(&self, columns: usize) -> Result<()> {
        let fits = |rarities: &Vec<f32>| {
            rarities.len() == columns
                && rarities.iter().all(|rarity| (1e-12..64.0).contains(rarity))
        };
        ensure::valid(self.0.iter().all(fits), "the weights do not fit the vocabulary")
    }

    /// Rows of length 1.
    pub fn weigh(&self, readings: Readings) -> Result<TermMatrix> {
        let weigh = |((share, counts), rarities): ((f32, TermMatrix), &Vec<f32>)| {
            counts.map_rows(Values::Weights, |columns, values| {
                for (&column, count) in columns.iter().zip(values.iter_mut()) {
                    *count = *count / (*count + HALF_WEIGHT) * rarities[column as usize];
                }
                scale_to(share, values);
            })
        };
        let parts: Vec<_> = readings.0.into_iter().zip(&self.0).map(weigh).collect();
        let rows =
            (0..parts[0].rows()).map(|row| parts.iter().flat_map(move |p| p.row(row).iter()));
        let sum = TermMatrix::from_rows(parts[0].columns(), rows)?;
        Ok(sum.map_rows(Values::Weights, |_, values| scale_to(1.0, values)))
    }
}

fn scale_to(length: f32, values: &mut [f32]) {
    let scale = length / values.iter().map(|value| value * value).sum::<f32>().sqrt();
    values.iter_mut().for_each(|value| *value *= scale);
}
