//! From spellings to phrases.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lists::{Lists, Strings};
use super::spellings::Spellings;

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

impl Phrases {
    pub fn new(spellings: &Spellings) -> Self {
        let keys = spellings.keys();
        let mut order = keys.alphabetical();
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
