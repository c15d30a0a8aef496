//! Most of the nearest rows, from exact searches inside small cells that overlap.
//!
//! Random rows are made leaders, and every row joins the cells of its few nearest leaders. A cell
//! that is too large is split in the same way. Near rows mostly share a leader, and so meet.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::{Graph, Index, Neighbour, Search};
use crate::error::ensure;
use crate::numeric::random::{mix, stream};
use crate::{Context, Result};

/// The most rows that are compared in all pairs.
const LARGEST_CELL: usize = 4096;
/// The size of cell that a split aims for.
const USUAL_CELL: usize = 1024;
/// With more leaders, finding each row's nearest would cost more than another split.
const MOST_LEADERS: usize = 1024;
/// The cells that a row joins at the first split and at the second. At later ones it joins one.
const OVERLAP: [usize; 2] = [5, 2];
/// A row must meet several times as many rows as it keeps.
const MOST_NEIGHBOURS: usize = USUAL_CELL / 4;

impl Index {
    /// As [`all_pairs`](Self::all_pairs) for the top `count`, up to 256, in a time that grows about
    /// linearly with the rows. Scores are exact, but a farther row may stand in for a nearer one.
    ///
    /// It pays from about 40,000 dense rows, or 150,000 sparse ones.
    pub fn approximate_pairs(&self, count: usize, seed: u64, context: &Context) -> Result<Graph> {
        ensure::nonzero("the number of neighbours", count)?;
        ensure::limit("the number of neighbours", count, MOST_NEIGHBOURS)?;
        let quiet = context.silent();
        let rows = (0..self.len()).filter(|&row| self.occupied()[row]).collect();
        let cells = self.cells(rows, 0, seed, &quiet)?;

        let lists: Vec<_> = (0..self.len()).map(|_| Mutex::new(Vec::new())).collect();
        let done = AtomicUsize::new(0);
        cells.par_iter().try_for_each(|cell| {
            let graph = self.part(cell)?.all_pairs(&Search::top(count).context(&quiet))?;
            for (&row, found) in cell.iter().zip(graph.iter()) {
                let mut list = lists[row].lock().unwrap_or_else(PoisonError::into_inner);
                for near in found {
                    self.keep(
                        &mut list,
                        count,
                        Neighbour::new(cell[near.row()] as u32, near.score()),
                    );
                }
            }
            context.step("searching", done.fetch_add(1, Ordering::Relaxed) + 1, cells.len())
        })?;
        let lists =
            lists.into_iter().map(|list| list.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(Graph::new(self.measure(), self.len(), lists.map(Vec::into_iter)))
    }

    /// Covers `rows` with cells that are small enough to search.
    fn cells(
        &self,
        rows: Vec<usize>,
        depth: usize,
        seed: u64,
        context: &Context,
    ) -> Result<Vec<Vec<usize>>> {
        if rows.len() <= LARGEST_CELL {
            return Ok(if rows.len() < 2 { Vec::new() } else { vec![rows] });
        }
        let overlap = OVERLAP.get(depth).copied().unwrap_or(1);
        let count = (rows.len() * overlap / USUAL_CELL).min(MOST_LEADERS);
        let leaders: Vec<_> = rows.sample(&mut stream(seed, []), count).copied().collect();
        let members = self.vectors().select(&rows);
        let nearest =
            self.part(&leaders)?.query(members.view(), &Search::top(overlap).context(context))?;
        drop(members);

        // The last cell takes the sparse rows that share no term with any leader.
        let mut cells = vec![Vec::new(); count + 1];
        for (&row, leaders) in rows.iter().zip(nearest.iter()) {
            leaders.iter().for_each(|leader| cells[leader.row()].push(row));
            if leaders.is_empty() {
                cells[count].push(row);
            }
        }
        let split = |(number, cell): (usize, Vec<usize>)| {
            // Leaders cannot part rows that are all alike, or all unlike.
            if cell.len() > rows.len() / 10 * 9 {
                let size = cell.len().div_ceil(cell.len().div_ceil(LARGEST_CELL));
                return Ok(cell.chunks(size).map(<[usize]>::to_vec).collect());
            }
            self.cells(cell, depth + 1, mix(seed) ^ number as u64, context)
        };
        let parts: Vec<_> = cells.into_par_iter().enumerate().map(split).collect::<Result<_>>()?;
        Ok(parts.into_iter().flatten().collect())
    }

    fn part(&self, rows: &[usize]) -> Result<Self> {
        Self::owning(self.vectors().select(rows), self.measure())
    }

    /// Offers `new` to a list of the `count` nearest. A row that two cells round differently keeps
    /// its nearer score, so the order of the offers does not matter.
    fn keep(&self, list: &mut Vec<Neighbour>, count: usize, new: Neighbour) {
        let sign = if self.measure().is_distance() { 1.0 } else { -1.0 };
        let rank = |near: &Neighbour| (sign * near.score(), near.row());
        let place = list.partition_point(|kept| rank(kept) < rank(&new));
        if place == count {
            return;
        }
        match list.iter().position(|kept| kept.row() == new.row()) {
            Some(old) if old < place => return,
            Some(old) => _ = list.remove(old),
            None => list.truncate(count - 1),
        }
        list.insert(place, new);
    }
}
