//! The nearest rows found so far, for every query, shared between threads.
//!
//! Candidates are in a total order, so what is kept does not depend on who offers what first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

/// A closeness and a row, packed so that the nearer is larger, and then the lower row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate(i64);

impl Candidate {
    fn new(row: usize, closeness: f32) -> Self {
        // Adding 0 turns -0 into 0.
        let order = flip_negative((closeness + 0.0).to_bits() as i32);
        Self(i64::from(order) << 32 | i64::from(!(row as u32)))
    }

    pub fn row(self) -> u32 {
        !(self.0 as u32)
    }

    pub fn closeness(self) -> f32 {
        f32::from_bits(flip_negative((self.0 >> 32) as i32) as u32)
    }
}

/// Makes a float's bits sort as the float does. It is its own inverse.
fn flip_negative(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

pub struct Best {
    count: usize,
    heaps: Vec<Mutex<BinaryHeap<Reverse<Candidate>>>>,
    floors: Vec<AtomicU32>,
}

impl Best {
    /// Keeps `count` candidates for each query, which starts with one of `floors`.
    pub fn new(count: usize, floors: impl Iterator<Item = f32>) -> Self {
        let floors: Vec<_> = floors.map(|floor| AtomicU32::new(floor.to_bits())).collect();
        let heaps = floors.iter().map(|_| Mutex::new(BinaryHeap::with_capacity(count))).collect();
        Self { count, heaps, floors }
    }

    /// A closeness below which no row need be offered. It only rises, so an old one is safe.
    #[inline]
    pub fn floor(&self, query: usize) -> f32 {
        f32::from_bits(self.floors[query].load(Ordering::Relaxed))
    }

    /// Offers a row, and returns the query's new floor.
    pub fn offer(&self, query: usize, row: usize, closeness: f32) -> f32 {
        let candidate = Reverse(Candidate::new(row, closeness));
        let mut heap = self.heaps[query].lock().unwrap_or_else(PoisonError::into_inner);
        if heap.len() < self.count {
            heap.push(candidate);
        } else if let Some(mut farthest) = heap.peek_mut().filter(|kept| candidate < **kept) {
            *farthest = candidate;
        }
        if let Some(Reverse(farthest)) = heap.peek().filter(|_| heap.len() == self.count) {
            self.floors[query].store(farthest.closeness().to_bits(), Ordering::Relaxed);
        }
        self.floor(query)
    }

    /// Each query's candidates, nearest first.
    pub fn into_sorted(self) -> impl Iterator<Item = impl Iterator<Item = Candidate>> {
        self.heaps.into_iter().map(|heap| {
            let mut kept = heap.into_inner().unwrap_or_else(PoisonError::into_inner).into_vec();
            kept.sort_unstable();
            kept.into_iter().map(|Reverse(candidate)| candidate)
        })
    }
}
