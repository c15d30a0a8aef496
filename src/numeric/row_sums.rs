//! Adding up one sparse row after another.

use std::mem::take;

/// A two-level bitmap lists its columns in order, which is cheaper than a sort.
pub struct RowSums {
    sums: Vec<f32>,
    used: Vec<u64>,
    used_words: Vec<u64>,
}

impl RowSums {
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

    /// Visits each sum by rising column, and starts the next row.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(u32, f32)) {
        for (group, words) in self.used_words.iter_mut().enumerate() {
            for word in set_bits(take(words)).map(|bit| group * 64 + bit) {
                for column in set_bits(take(&mut self.used[word])).map(|bit| word * 64 + bit) {
                    visit(column as u32, take(&mut self.sums[column]));
                }
            }
        }
    }
}

/// The places of the bits that are set, rising.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
