//! From spellings to phrases, and from the patents of either to counts of classes.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lists::{Interner, Lists, Strings};
use super::rake::Language;
use crate::numeric::row_sums::RowSums;
use crate::vectorize::{TermMatrix, Values};

/// Every phrase as it was written, in alphabetical order. All else in an index follows from these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spellings {
    pub texts: Strings,
    pub languages: Vec<Language>,
    pub patents: Lists,
}

/// The spellings that share a key, numbered by falling support and then by text. So the order of
/// their numbers is the order that breaks ties.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phrases {
    /// The spellings of each, the commonest first.
    pub spellings: Lists,
    pub support: Vec<u32>,
    pub of_spelling: Vec<u32>,
    /// In alphabetical order.
    pub keys: Strings,
    pub of_key: Vec<u32>,
}

impl Spellings {
    pub fn sorted(texts: Strings, languages: &[Language], of_patent: Lists) -> Self {
        let order = alphabetical(&texts);
        let places = inverse(&order);
        let renumbered =
            of_patent.iter().map(|spellings| spellings.iter().map(|&old| places[old as usize]));
        Self {
            patents: Lists::inverted(order.len(), renumbered),
            languages: order.iter().map(|&old| languages[old as usize]).collect(),
            texts: order.iter().map(|&old| texts.get(old as usize)).collect(),
        }
    }

    /// Replaces `patents` by those that use any of `spellings`, in order.
    pub fn patents_of(&self, spellings: &[u32], patents: &mut Vec<u32>) {
        patents.clear();
        spellings.iter().for_each(|&spelling| patents.extend(self.patents.get(spelling as usize)));
        if spellings.len() > 1 {
            patents.sort_unstable();
            patents.dedup();
        }
    }

    /// For each group of spellings, how many of its patents are in each class.
    pub fn count_classes(
        &self,
        groups: &Lists,
        classes_of_patent: &Lists,
        classes: usize,
    ) -> TermMatrix {
        let cost = |group| {
            groups
                .get(group)
                .iter()
                .map(|&spelling| self.patents.get(spelling as usize).len())
                .sum()
        };
        TermMatrix::build((groups.len(), classes), Values::Counts, cost, |rows, builder| {
            let (mut sums, mut patents) = (RowSums::new(classes), Vec::new());
            for group in rows {
                self.patents_of(groups.get(group), &mut patents);
                let classes =
                    patents.iter().flat_map(|&patent| classes_of_patent.get(patent as usize));
                classes.for_each(|&class| sums.add(class, 1.0));
                sums.drain(|class, count| builder.push(class, count));
                builder.end_row();
            }
        })
    }

    /// The distinct words of each language, and the numbers of each spelling's words.
    pub fn words(&self) -> (Vec<(String, Language)>, Lists) {
        let mut numbers: [Interner; Language::ALL.len()] = Default::default();
        let mut places: [Vec<u32>; Language::ALL.len()] = Default::default();
        let (mut words, mut of_spelling) = (Vec::new(), Lists::default());
        for (text, &language) in self.texts.iter().zip(&self.languages) {
            let (numbers, places) =
                (&mut numbers[language as usize], &mut places[language as usize]);
            of_spelling.push(text.split(' ').map(|word| {
                let number = numbers.number(word) as usize;
                if number == places.len() {
                    places.push(words.len() as u32);
                    words.push((word.to_owned(), language));
                }
                places[number]
            }));
        }
        (words, of_spelling)
    }

    pub fn is_whole(&self, patents: usize) -> bool {
        let count = self.languages.len();
        self.texts.is_whole() && self.texts.len() == count && self.patents.fits(count, patents)
    }
}

impl Phrases {
    /// Groups the spellings. `keys` has the key of each.
    pub fn new(spellings: &Spellings, keys: &Strings) -> Self {
        let mut order = alphabetical(keys);
        let same_key = |&a: &u32, &b: &u32| keys.get(a as usize) == keys.get(b as usize);
        let rank = |(key, group): (usize, &mut [u32]), patents: &mut Vec<u32>| {
            let text_length = |spelling: u32| spellings.texts.get(spelling as usize).len();
            group.sort_by_key(|&spelling| {
                (
                    Reverse(spellings.patents.get(spelling as usize).len()),
                    text_length(spelling),
                    spelling,
                )
            });
            spellings.patents_of(group, patents);
            (Reverse(patents.len() as u32), group[0], key as u32)
        };
        let mut groups: Vec<_> = order.chunk_by_mut(same_key).collect();
        let numbered = groups.par_iter_mut().enumerate();
        let mut ranked: Vec<_> = numbered
            .map_init(Vec::new, |patents, (key, group)| rank((key, group), patents))
            .collect();
        ranked.par_sort_unstable();

        let (mut of_phrase, mut of_spelling) = (Lists::default(), vec![0; keys.len()]);
        for (&(.., key), phrase) in ranked.iter().zip(0..) {
            of_phrase.push(groups[key as usize].iter().copied());
            groups[key as usize]
                .iter()
                .for_each(|&spelling| of_spelling[spelling as usize] = phrase);
        }
        Self {
            spellings: of_phrase,
            support: ranked.iter().map(|&(Reverse(support), ..)| support).collect(),
            keys: groups.iter().map(|group| keys.get(group[0] as usize)).collect(),
            of_key: groups.iter().map(|group| of_spelling[group[0] as usize]).collect(),
            of_spelling,
        }
    }

    pub fn len(&self) -> usize {
        self.support.len()
    }

    pub fn is_whole(&self, spellings: usize) -> bool {
        let names_phrases = |phrases: &[u32], count| {
            phrases.len() == count && phrases.iter().all(|&phrase| (phrase as usize) < self.len())
        };
        let spelled = self.spellings.fits(self.len(), spellings)
            && self.spellings.iter().all(|spellings| !spellings.is_empty());
        spelled
            && self.keys.is_whole()
            && names_phrases(&self.of_key, self.keys.len())
            && names_phrases(&self.of_spelling, spellings)
    }
}

/// The numbers of `strings`, in alphabetical order.
pub fn alphabetical(strings: &Strings) -> Vec<u32> {
    // Most comparisons are settled by the first bytes, without a look at the text.
    let prefix = |string: &str| {
        u64::from_be_bytes(std::array::from_fn(|at| {
            string.as_bytes().get(at).copied().unwrap_or(0)
        }))
    };
    let mut order: Vec<_> = strings.iter().map(prefix).zip(0_u32..).collect();
    let text = |number: u32| (strings.get(number as usize), number);
    order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| text(a.1).cmp(&text(b.1))));
    order.into_iter().map(|(_, number)| number).collect()
}

fn inverse(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&number, place)| places[number as usize] = place);
    places
}
