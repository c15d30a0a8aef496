//! Who uses a phrase, where and when.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::lists::Lists;
use super::{Patent, Phrase};
use crate::corpus::ClassCode;

/// The patents of one phrase, counted. The counted lists start with the most frequent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Usage<'a> {
    /// Patents in each year that has any, in order. [`PhraseIndex::years`](super::PhraseIndex::years)
    /// says which years are incomplete.
    pub years: Vec<(i16, usize)>,
    /// Patents in each class.
    pub classes: Vec<(&'a ClassCode, usize)>,
    /// Patents of each applicant.
    pub applicants: Vec<(&'a str, usize)>,
    /// Patents of each inventor.
    pub inventors: Vec<(&'a str, usize)>,
    /// The patents, the latest first.
    pub patents: Vec<Patent<'a>>,
}

impl<'a> Phrase<'a> {
    /// Its use by year, and up to `top` each of its classes, applicants, inventors and patents.
    pub fn usage(self, top: usize) -> Usage<'a> {
        let all = &self.index.patents;
        let mut numbers = self.patent_numbers();
        let people = |lists: &Lists| {
            let names =
                numbers.iter().flat_map(|&patent| lists.get(patent as usize).iter().copied());
            most_frequent(
                counted(names)
                    .into_iter()
                    .map(|(name, count)| (all.names.get(name as usize), count)),
                top,
            )
        };
        let (applicants, inventors) = (people(&all.applicants), people(&all.inventors));
        let years =
            counted(numbers.iter().filter_map(|&patent| Some(all.dates[patent as usize]?.year())));
        numbers.sort_by_key(|&patent| Reverse(all.dates[patent as usize]));
        let patents = numbers.iter().take(top).map(|&patent| all.patent(patent as usize)).collect();
        Usage {
            years: years.into_iter().collect(),
            classes: self.classes(top),
            applicants,
            inventors,
            patents,
        }
    }

    /// Up to `top` of its classes, each with its patents there, the most frequent first.
    pub fn classes(self, top: usize) -> Vec<(&'a ClassCode, usize)> {
        let counts = self.index.vectors.of(self.number).iter();
        most_frequent(
            counts.map(|(class, count)| (&self.index.patents.codes[class], count as usize)),
            top,
        )
    }
}

pub(super) fn counted<T: Ord>(values: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

fn most_frequent<T: Ord + Copy>(
    counts: impl Iterator<Item = (T, usize)>,
    top: usize,
) -> Vec<(T, usize)> {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_unstable_by_key(|&(value, count)| (Reverse(count), value));
    counts.truncate(top);
    counts
}
