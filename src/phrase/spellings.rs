//! Phrases or words as they were written, each with its patents. All else in an index follows from
//! these, which is why indexes merge exactly.

use serde::{Deserialize, Serialize};

use super::lists::{Interner, Lists, Strings};
use super::patents::distinct;
use super::rake::Language;
use crate::numeric::row_sums::RowSums;
use crate::vectorize::{TermMatrix, Values};

/// In alphabetical order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spellings {
    pub texts: Strings,
    pub languages: Vec<Language>,
    pub patents: Lists,
}

impl Spellings {
    /// Replaces `patents` by those that use any of `spellings`, in order.
    pub fn patents_of(&self, spellings: &[u32], patents: &mut Vec<u32>) {
        patents.clear();
        spellings.iter().for_each(|&spelling| patents.extend(self.patents.get(spelling as usize)));
        if spellings.len() > 1 {
            // The stable sort merges the sorted runs that are there.
            patents.sort();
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

    /// What each shares with its other forms.
    pub fn keys(&self) -> Strings {
        let mut known: [(Interner, Strings); Language::ALL.len()] = Default::default();
        let (mut keys, mut key) = (Strings::default(), String::new());
        for (text, &language) in self.texts.iter().zip(&self.languages) {
            let (words, word_keys) = &mut known[language as usize];
            key.clear();
            for word in text.split(' ') {
                let number = words.number(word) as usize;
                if number == word_keys.len() {
                    word_keys.push(&language.word_key(word));
                }
                key.extend([if key.is_empty() { "" } else { " " }, word_keys.get(number)]);
            }
            keys.push(&key);
        }
        keys
    }

    pub fn is_whole(&self, patents: usize) -> bool {
        let count = self.languages.len();
        self.texts.is_whole() && self.texts.len() == count && self.patents.fits(count, patents)
    }
}

/// Collects the spellings of one patent after another.
#[derive(Clone, Debug, Default)]
pub struct Collector {
    texts: Interner,
    languages: Vec<Language>,
    of_patent: Lists,
    of_this_patent: Vec<u32>,
}

impl Collector {
    pub fn len(&self) -> usize {
        self.languages.len()
    }

    pub fn add(&mut self, text: &str, language: Language) {
        let number = self.texts.number(text);
        match self.languages.get_mut(number as usize) {
            // Not whichever came first: the order of the patents must not matter.
            Some(known) => *known = language.min(*known),
            None => self.languages.push(language),
        }
        self.of_this_patent.push(number);
    }

    pub fn end_patent(&mut self) {
        self.of_patent.push(distinct(&mut self.of_this_patent));
    }

    /// Adds the spellings of the `patents` patents of `other`.
    pub fn merge(&mut self, other: &Spellings, patents: usize) {
        let lists = other.patents.iter().map(|patents| patents.iter().copied());
        for numbers in Lists::inverted(patents, lists).iter() {
            for &number in numbers {
                self.add(other.texts.get(number as usize), other.languages[number as usize]);
            }
            self.end_patent();
        }
    }

    /// The spellings of the patents that are `kept`, which get their places there as numbers.
    pub fn finish(self, kept: &[usize]) -> Spellings {
        let lists = kept.iter().map(|&patent| self.of_patent.get(patent));
        let mut is_used = vec![false; self.len()];
        lists.clone().flatten().for_each(|&number| is_used[number as usize] = true);
        let mut order = self.texts.strings.alphabetical();
        order.retain(|&number| is_used[number as usize]);
        let mut places = vec![0; self.len()];
        order.iter().zip(0..).for_each(|(&number, place)| places[number as usize] = place);
        let renumbered = lists.map(|numbers| numbers.iter().map(|&old| places[old as usize]));
        Spellings {
            patents: Lists::inverted(order.len(), renumbered),
            languages: order.iter().map(|&old| self.languages[old as usize]).collect(),
            texts: order.iter().map(|&old| self.texts.strings.get(old as usize)).collect(),
        }
    }
}
