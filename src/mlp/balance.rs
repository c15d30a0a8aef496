//! Evening out classes of different sizes.

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::numeric::random::Random;

/// How training gives each class the same say. It touches the training rows alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Balance {
    /// Every row counts the same.
    None,
    /// A row counts in inverse proportion to the size of its class.
    Weights,
    /// Rows are repeated at random until each class is as large as the largest.
    Oversample,
}

/// The rows of each class.
pub struct Members(Vec<Vec<usize>>);

impl Members {
    /// Takes each row with its class, which is below `classes`.
    pub fn new(classes: usize, rows: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut members = vec![Vec::new(); classes];
        rows.for_each(|(row, class)| members[class].push(row));
        Self(members)
    }

    pub fn sizes(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.iter().map(Vec::len)
    }

    pub fn present(&self) -> usize {
        self.sizes().filter(|&size| size > 0).count()
    }

    /// Every row, with the repeats that `balance` asks for.
    pub fn sample(&self, balance: Balance, random: &mut Random) -> Vec<usize> {
        let mut rows = self.0.concat();
        if balance == Balance::Oversample {
            let largest = self.sizes().max().unwrap_or(0);
            for class in &self.0 {
                rows.extend((class.len()..largest).filter_map(|_| class.choose(random)));
            }
        }
        rows
    }

    /// What a row of each class counts for: 1, or whatever gives the classes equal totals.
    pub fn weights(&self, balanced: bool) -> Vec<f32> {
        let even = self.sizes().sum::<usize>() as f32 / self.present() as f32;
        let weight = |size| if balanced && size > 0 { even / size as f32 } else { 1.0 };
        self.sizes().map(weight).collect()
    }

    /// The logarithm of each class's share. An empty class counts as half a row.
    pub fn log_shares(&self) -> Vec<f32> {
        let rows = self.sizes().sum::<usize>().max(1) as f64;
        self.sizes().map(|size| ((size as f64).max(0.5) / rows).ln() as f32).collect()
    }
}
