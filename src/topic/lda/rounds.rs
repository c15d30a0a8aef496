//! A parallel sweep whose result does not depend on the threads.
//!
//! The terms' counts stand still during a round, so no draw depends on which thread makes it. Each
//! thread reads a copy of its own, because a shared one would move between caches at every round.

use std::sync::{Mutex, PoisonError};

use rand::RngExt;
use rayon::prelude::*;

use super::counts::TermCounts;
use super::priors::Priors;
use crate::numeric::lockstep::{Changes, Frozen, Group, resample};
use crate::numeric::parallel::balanced_ranges;
use crate::numeric::random::stream;

/// The terms' counts are brought up to date at most this often in a sweep.
const ROUNDS: usize = 32;
/// Fewer tokens than this in a round are not worth a thread.
const TOKENS_PER_THREAD: usize = 1024;
/// There are only as many threads as copies fit in this, but at least two.
const BYTES_OF_COPIES: usize = 1 << 30;

pub struct Rounds {
    workers: Vec<Worker>,
    /// What each worker changed in the last round.
    changes: Vec<Changes>,
}

/// Aligned, because workers lie side by side and each thread writes to its own at every step.
#[derive(Clone)]
#[repr(align(128))]
struct Worker {
    counts: TermCounts,
    /// Its own working log. Logs pass between threads only as whole copies, since memory in
    /// another core's cache is slow to use piecemeal.
    changes: Changes,
    finished: Changes,
}

impl Rounds {
    pub fn new(counts: TermCounts) -> Self {
        let tokens = counts.totals.iter().sum::<i32>() as usize;
        let copies = (BYTES_OF_COPIES / size_of_val(&counts.table[..])).max(2);
        let threads = (tokens / ROUNDS / TOKENS_PER_THREAD).min(copies);
        let threads = threads.clamp(1, rayon::current_num_threads());
        let changes = Changes::none(counts.totals.len());
        let workers =
            vec![Worker { counts, changes: changes.clone(), finished: changes.clone() }; threads];
        Self { workers, changes: vec![changes; threads] }
    }

    pub fn counts(&self) -> &TermCounts {
        &self.workers[0].counts
    }

    pub fn sweep(&mut self, groups: &mut [Group], priors: &Priors, seed: u64, sweep: usize) {
        let smoothing = self.counts().terms() as f32 * priors.term;
        let per_round = groups.len().div_ceil(ROUNDS);
        for (round, groups) in groups.chunks_mut(per_round).enumerate() {
            self.round(groups, |Worker { counts, changes, .. }, first, groups| {
                let inverses =
                    counts.totals.iter().map(|&total| (total as f32 + smoothing).recip());
                let frozen = Frozen {
                    term_counts: &counts.table,
                    term_prior: priors.term,
                    document_prior: &priors.document,
                    inverse_totals: &inverses.collect::<Vec<_>>(),
                };
                for (i, group) in (round * per_round + first..).zip(groups) {
                    let keys = stream(seed, [sweep as u64, i as u64]).random();
                    resample(group, &frozen, keys, changes);
                }
            });
        }
        self.round(&mut [], |_, _, _| ());
    }

    /// Has every worker catch up with the last round, and then `work` on its share of `groups`,
    /// which it gets with the index of the first.
    fn round(
        &mut self,
        mut groups: &mut [Group],
        work: impl Fn(&mut Worker, usize, &mut [Group]) + Sync,
    ) {
        let threads = self.workers.len();
        let mut shares =
            balanced_ranges(groups.len(), threads, |i| groups[i].steps.len()).into_iter();
        let tasks = self.workers.iter_mut().map(|worker| {
            let share = shares.next().unwrap_or_default();
            Some((worker, share.start, groups.split_off_mut(..share.len())?))
        });
        let tasks = Mutex::new(tasks.collect::<Vec<_>>());
        (0..threads).into_par_iter().for_each(|_| {
            // A thread prefers the worker that it had before, whose data is in its cache.
            let own = rayon::current_thread_index().unwrap_or(0);
            let take =
                |i: usize| tasks.lock().unwrap_or_else(PoisonError::into_inner)[i % threads].take();
            let (worker, first, groups) =
                (own..own + threads).find_map(take).expect("a task is left");
            for changes in &self.changes {
                worker.changes.copy_from(changes);
                worker.changes.apply(&mut worker.counts.table, &mut worker.counts.totals);
            }
            worker.changes.clear();
            work(worker, first, groups);
            worker.finished.copy_from(&worker.changes);
        });
        for (worker, changes) in self.workers.iter_mut().zip(&mut self.changes) {
            std::mem::swap(&mut worker.finished, changes);
        }
    }
}
