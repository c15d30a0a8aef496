//! Millions of short lists and strings, without an allocation for each.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Numbered lists of numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lists {
    ends: Vec<usize>,
    #[serde(with = "little_endian")]
    items: Vec<u32>,
}

impl Lists {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[u32] {
        &self.items[span(&self.ends, list)]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.len()).map(|list| self.get(list))
    }

    pub fn push(&mut self, items: impl IntoIterator<Item = u32>) {
        self.items.extend(items);
        self.ends.push(self.items.len());
    }

    /// For each number below `numbers`, the lists that hold it, in order.
    pub fn inverted<L: IntoIterator<Item = u32>>(
        numbers: usize,
        lists: impl Iterator<Item = L> + Clone,
    ) -> Self {
        let mut ends = vec![0; numbers];
        lists.clone().flatten().for_each(|number| ends[number as usize] += 1);
        let mut total = 0;
        ends.iter_mut().for_each(|end| total += std::mem::replace(end, total));
        let mut items = vec![0; total];
        for (list, place) in lists.zip(0..) {
            for number in list {
                items[ends[number as usize]] = place;
                ends[number as usize] += 1;
            }
        }
        Self { ends, items }
    }

    /// Whether there are `lists` lists of numbers below `numbers`.
    pub fn fits(&self, lists: usize, numbers: usize) -> bool {
        let in_range = self
            .items
            .par_iter()
            .with_min_len(1 << 16)
            .max()
            .is_none_or(|&most| (most as usize) < numbers);
        self.len() == lists && covers(&self.ends, self.items.len()) && in_range
    }
}

/// Numbered strings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strings {
    ends: Vec<usize>,
    text: String,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &str {
        &self.text[span(&self.ends, number)]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|number| self.get(number))
    }

    pub fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len());
    }

    /// The numbers of the strings, in alphabetical order.
    pub fn alphabetical(&self) -> Vec<u32> {
        // Most comparisons are settled by the first bytes, without a look at the text.
        let prefix = |string: &str| {
            u64::from_be_bytes(std::array::from_fn(|at| {
                string.as_bytes().get(at).copied().unwrap_or(0)
            }))
        };
        let mut order: Vec<_> = self.iter().map(prefix).zip(0_u32..).collect();
        let text = |number: u32| (self.get(number as usize), number);
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| text(a.1).cmp(&text(b.1))));
        order.into_iter().map(|(_, number)| number).collect()
    }

    /// In sorted strings, the first for which `before` fails.
    pub fn partition_point(&self, before: impl Fn(&str) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if before(self.get(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// In sorted strings, the number of `wanted`.
    pub fn find(&self, wanted: &str) -> Option<usize> {
        let place = self.partition_point(|string| string < wanted);
        (place < self.len() && self.get(place) == wanted).then_some(place)
    }

    pub fn is_whole(&self) -> bool {
        covers(&self.ends, self.text.len())
            && self.ends.iter().all(|&end| self.text.is_char_boundary(end))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut all = Self::default();
        strings.into_iter().for_each(|string| all.push(string.as_ref()));
        all
    }
}

/// Numbers strings as they first appear.
#[derive(Clone, Debug, Default)]
pub struct Interner {
    pub strings: Strings,
    /// Each string's number, beside the half of its hash that the table needs to grow.
    table: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    pub fn number(&mut self, string: &str) -> u32 {
        let widened = |hash: u32| u64::from(hash) * 0x1_0000_0001;
        let hash = self.hasher.hash_one(string) as u32;
        let same = |&(number, other): &(u32, u32)| {
            other == hash && self.strings.get(number as usize) == string
        };
        let entry = self.table.entry(widened(hash), same, |&(_, hash)| widened(hash));
        let add = || {
            self.strings.push(string);
            (self.strings.len() as u32 - 1, hash)
        };
        entry.or_insert_with(add).get().0
    }
}

/// Hundreds of millions of numbers load several times faster as bytes than one by one.
mod little_endian {
    use std::borrow::Cow;

    use rayon::prelude::*;
    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(numbers: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<_> = numbers.iter().map(|number| number.to_le_bytes()).collect();
        serializer.serialize_bytes(bytes.as_flattened())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
        let bytes: Cow<'_, [u8]> = serde_bytes::deserialize(deserializer)?;
        Ok(bytes
            .as_chunks()
            .0
            .par_iter()
            .with_min_len(1 << 16)
            .copied()
            .map(u32::from_le_bytes)
            .collect())
    }
}

#[inline]
fn span(ends: &[usize], number: usize) -> Range<usize> {
    number.checked_sub(1).map_or(0, |previous| ends[previous])..ends[number]
}

fn covers(ends: &[usize], total: usize) -> bool {
    ends.is_sorted() && ends.last().copied().unwrap_or(0) == total
}
