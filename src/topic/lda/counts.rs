//! How often each term has each topic.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::numeric::lockstep::{CELLS, Cells, Group};
use crate::numeric::simd::LANES;
use crate::vectorize::TermMatrix;

/// The tokens that one row is given on average. Chance adds far fewer than a cell has room for.
const TOKENS_PER_ROW: usize = 60_000;

/// Which rows of the table count each term.
///
/// Cells of 16 bits halve what a draw must read. So that they cannot overflow, the tokens of a very
/// common term are dealt at random among several rows, each still large enough to stand for it.
#[derive(Clone, Debug, PartialEq)]
pub struct TermRows {
    starts: Vec<u32>,
}

impl TermRows {
    pub fn of(matrix: &TermMatrix) -> Self {
        let mut tokens = vec![0; matrix.columns()];
        for row in matrix.iter() {
            row.iter().for_each(|(term, count)| tokens[term] += count as usize);
        }
        let mut starts = vec![0];
        for (term, tokens) in tokens.into_iter().enumerate() {
            starts.push(starts[term] + tokens.div_ceil(TOKENS_PER_ROW).max(1) as u32);
        }
        Self { starts }
    }

    pub fn get(&self, term: usize) -> Range<u32> {
        self.starts[term]..self.starts[term + 1]
    }

    fn terms(&self) -> usize {
        self.starts.len() - 1
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TermCounts {
    rows: TermRows,
    /// Rows of topic counts, padded to whole vectors.
    pub table: Vec<Cells>,
    /// Each topic's tokens.
    pub totals: Vec<i32>,
}

impl TermCounts {
    pub fn of(groups: &[Group], rows: TermRows, topics: usize) -> Self {
        let vectors = rows.starts[rows.terms()] as usize * topics.div_ceil(CELLS);
        let mut counts =
            Self { rows, table: vec![Cells::zeroed(); vectors], totals: vec![0; topics] };
        for step in groups.iter().flat_map(|group| &group.steps) {
            for lane in (0..LANES).filter(|&lane| step.has_token(lane)) {
                counts.add(step.rows[lane], step.topics[lane].into(), 1);
            }
        }
        counts
    }

    pub fn add(&mut self, row: u32, topic: usize, change: i16) {
        let cell = row as usize * self.row_cells() + topic;
        let cell: &mut u16 = &mut bytemuck::cast_slice_mut(&mut self.table)[cell];
        *cell = cell.wrapping_add_signed(change);
        self.totals[topic] += i32::from(change);
    }

    pub fn row(&self, row: u32) -> &[u16] {
        &bytemuck::cast_slice(&self.table)[row as usize * self.row_cells()..][..self.totals.len()]
    }

    pub fn terms(&self) -> usize {
        self.rows.terms()
    }

    /// Adds a term's count in every topic to `sums`.
    pub fn add_term_to(&self, term: usize, sums: &mut [f32]) {
        for row in self.rows.get(term) {
            sums.iter_mut().zip(self.row(row)).for_each(|(sum, &count)| *sum += f32::from(count));
        }
    }

    fn row_cells(&self) -> usize {
        self.totals.len().next_multiple_of(CELLS)
    }
}
