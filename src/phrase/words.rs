//! Class vectors of single words, from which any text gets a vector.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lists::{Lists, Strings};
use super::patents::Patents;
use super::spellings::Spellings;
use crate::corpus::{ClassCode, ClassLevel};
use crate::numeric::row_sums::RowSums;
use crate::text::Normalizer;
use crate::text::normalize::PatentStemmer;
use crate::vectorize::{Row, TermMatrix};

/// An unknown word borrows the vector of a known one that starts with this many of its letters.
const SHARED_START: usize = 5;

/// How many patents of each class, at every level, use each stem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Words {
    /// In alphabetical order.
    stems: Strings,
    /// The last column stands for any class.
    counts: TermMatrix,
    /// The patents in each class.
    class_sizes: Vec<u32>,
}

/// How often one word and one class go together.
#[derive(Clone, Copy)]
pub struct Cooccurrence {
    pub both: f32,
    pub word: f32,
    pub class: f32,
    patents: f32,
}

impl Cooccurrence {
    /// Positive pointwise mutual information, smoothed so that one patent proves little.
    pub fn association(self) -> f32 {
        ((self.both + 1.0) / (self.word * self.class / self.patents + 1.0)).ln().max(0.0)
    }
}

/// A sparse vector over classes.
#[derive(Default)]
pub struct ClassVector {
    classes: Vec<u32>,
    weights: Vec<f32>,
}

impl ClassVector {
    pub fn row(&self) -> Row<'_> {
        Row { columns: &self.classes, values: &self.weights }
    }
}

impl Words {
    pub fn new(spellings: &Spellings, patents: &Patents) -> Self {
        let stem_of = |word| stem(spellings.texts.get(word));
        let stem_of_word = Strings::from_iter(
            (0..spellings.texts.len()).into_par_iter().map(stem_of).collect::<Vec<_>>(),
        );
        let (mut stems, mut spellings_of_stem) = (Strings::default(), Lists::default());
        let text = |word: u32| stem_of_word.get(word as usize);
        for same in stem_of_word.alphabetical().chunk_by(|&a, &b| text(a) == text(b)) {
            stems.push(text(same[0]));
            spellings_of_stem.push(same.iter().copied());
        }

        let lineages = patents.lineages();
        let mut class_sizes = vec![0; patents.codes.len() + 1];
        lineages.iter().flatten().for_each(|&class| class_sizes[class as usize] += 1);
        Self {
            stems,
            counts: spellings.count_classes(&spellings_of_stem, &lineages, class_sizes.len()),
            class_sizes,
        }
    }

    pub fn knows(&self, word: &str) -> bool {
        self.stems.find(&stem(word)).is_some()
    }

    /// The sum over `words` of each one's `weight` in every class whose level `wanted` accepts.
    /// With `balanced`, each word's vector gets a length of its inverse document frequency.
    pub fn compose(
        &self,
        words: &[String],
        codes: &[ClassCode],
        wanted: impl Fn(ClassLevel) -> bool,
        weight: impl Fn(Cooccurrence) -> f32,
        balanced: bool,
    ) -> ClassVector {
        let mut stems: Vec<_> =
            words.iter().filter_map(|word| self.nearest_stem(&stem(word))).collect();
        stems.sort_unstable();
        stems.dedup();
        let patents = self.class_sizes[codes.len()] as f32;
        let mut sums = RowSums::new(codes.len());
        for counts in stems.into_iter().map(|stem| self.counts.row(stem)) {
            let word = counts.values.last().copied().unwrap_or_default();
            let classes = counts
                .iter()
                .filter(|&(class, _)| codes.get(class).is_some_and(|code| wanted(code.level())));
            let weights: Vec<_> = classes
                .map(|(class, both)| {
                    (
                        class,
                        weight(Cooccurrence {
                            both,
                            word,
                            class: self.class_sizes[class] as f32,
                            patents,
                        }),
                    )
                })
                .filter(|&(_, weight)| weight > 0.0)
                .collect();
            let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            let scale = if balanced {
                (((patents + 1.0) / (word + 1.0)).ln().max(0.0) + 1.0) / length
            } else {
                1.0
            };
            weights.into_iter().for_each(|(class, weight)| sums.add(class as u32, scale * weight));
        }
        let mut vector = ClassVector::default();
        sums.drain(|class, weight| {
            vector.classes.push(class);
            vector.weights.push(weight);
        });
        vector
    }

    pub fn fits(&self, classes: usize) -> bool {
        let columns = self.class_sizes.len() == classes + 1 && self.counts.columns() == classes + 1;
        columns
            && self.stems.is_whole()
            && self.counts.rows() == self.stems.len()
            && self.counts.require_counts("").is_ok()
    }

    /// `stem` itself, or the known stem that starts most like it: `polyphosphon` for `polyphosph`.
    fn nearest_stem(&self, stem: &str) -> Option<usize> {
        let place = self.stems.partition_point(|known| known < stem);
        let shared = |known: &str| {
            if known == stem {
                usize::MAX
            } else {
                known.bytes().zip(stem.bytes()).take_while(|(a, b)| a == b).count()
            }
        };
        let around = (place.saturating_sub(1)..self.stems.len().min(place + 1))
            .map(|known| (shared(self.stems.get(known)), known));
        around.filter(|&(shared, _)| shared >= SHARED_START).max().map(|(_, known)| known)
    }
}

pub fn stem(word: &str) -> std::borrow::Cow<'_, str> {
    PatentStemmer.normalize(word, None)
}
