//! N-grams as packed term ids.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::text::Occurrence;

/// The most words in an n-gram.
pub const MAX_WORDS: usize = 4;

/// The ids of up to four words, each plus 1, then zeros. Grams sort as their words do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gram([u32; MAX_WORDS]);

impl std::hash::Hash for Gram {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u128(bytemuck::cast(self.0));
    }
}

impl Gram {
    pub fn new(ids: impl IntoIterator<Item = usize>) -> Self {
        let mut gram = Self::default();
        gram.0.iter_mut().zip(ids).for_each(|(slot, id)| *slot = id as u32 + 1);
        gram
    }

    pub fn ids(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().map_while(|slot| Some(slot.checked_sub(1)? as usize))
    }

    /// Visits each gram of two or more words that starts at the first of `rest`, and whose length is
    /// in `lengths`. `id` renames a word, and ends the grams at a word that it does not know.
    #[inline]
    pub fn visit_from(
        rest: &[Occurrence],
        lengths: &RangeInclusive<usize>,
        id: impl Fn(usize) -> Option<u32>,
        mut visit: impl FnMut(Self),
    ) {
        let mut gram = Self::default();
        for (place, word) in rest.iter().take(*lengths.end()).enumerate() {
            match id(word.id()) {
                Some(id) if place == 0 || !word.after_break() => gram.0[place] = id + 1,
                _ => return,
            }
            if place > 0 && place + 1 >= *lengths.start() {
                visit(gram);
            }
        }
    }
}
