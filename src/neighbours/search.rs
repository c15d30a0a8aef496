//! The search: score a block of queries against a tile of rows, and keep what is near enough.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::best::Best;
use super::scorer::Scorer;
use crate::error::ensure;
use crate::numeric::row_sums::set_bits;
use crate::numeric::simd::{LANES, Lanes, vectorized};
use crate::{Context, Result};

/// Queries that visit a tile together. It divides every size of tile.
const BLOCK: usize = 128;
/// The most neighbours that one search returns over all its queries: 8 GB of them.
const MAX_RESULTS: usize = 1_000_000_000;

/// What a search looks for.
pub struct Search<'a> {
    count: usize,
    allowed: Box<dyn Fn(usize, usize) -> bool + Sync + 'a>,
    context: Context,
}

impl<'a> Search<'a> {
    /// The `count` nearest rows, or as many as there are. `usize::MAX` gives full rankings.
    pub fn top(count: usize) -> Self {
        Self { count, allowed: Box::new(|_, _| true), context: Context::default() }
    }

    /// Passes over a row unless `allowed(query, row)`. It need not be symmetric, and is asked only
    /// about rows that are near enough to matter.
    #[must_use]
    pub fn only(self, allowed: impl Fn(usize, usize) -> bool + Sync + 'a) -> Self {
        Self { allowed: Box::new(allowed), ..self }
    }

    /// Reports to `context`.
    #[must_use]
    pub fn context(self, context: &Context) -> Self {
        Self { context: context.clone(), ..self }
    }

    pub(super) fn run(&self, pairs: &Pairs<'_>) -> Result<Best> {
        let (queries, rows) = (pairs.queries.len(), pairs.rows.len());
        ensure::nonzero("the number of neighbours", self.count)?;
        let count = self.count.min(rows);
        ensure::limit("queries times neighbours", queries.saturating_mul(count), MAX_RESULTS)?;
        let floor = |&occupied: &bool| if occupied { pairs.least } else { f32::INFINITY };
        let best = Best::new(count, pairs.queries.iter().map(floor));

        let (tiles, done) = (rows.div_ceil(pairs.scorer.tile), AtomicUsize::new(0));
        (0..tiles).into_par_iter().try_for_each(|tile| {
            // Among one set of rows, later queries meet this tile in their own tile's turn.
            let end =
                if pairs.same { queries.min((tile + 1) * pairs.scorer.tile) } else { queries };
            // Backwards, as rows that were read together are often alike, and raise floors early.
            (0..end.div_ceil(BLOCK)).into_par_iter().rev().for_each(|block| {
                self.visit(pairs, &best, block * BLOCK..end.min((block + 1) * BLOCK), tile);
            });
            self.context.step("searching", done.fetch_add(1, Ordering::Relaxed) + 1, tiles)
        })?;
        Ok(best)
    }

    fn visit(&self, pairs: &Pairs<'_>, best: &Best, queries: Range<usize>, tile: usize) {
        let first = tile * pairs.scorer.tile;
        // Off the diagonal, a pair is scored once and offered to both of its rows.
        let mut row_floors = vec![Lanes([f32::INFINITY; LANES]); pairs.scorer.tile / LANES];
        if pairs.same && queries.end <= first {
            let floors: &mut [f32] = bytemuck::cast_slice_mut(&mut row_floors);
            let rows = first..pairs.rows.len();
            floors.iter_mut().zip(rows).for_each(|(floor, row)| *floor = best.floor(row));
        }
        pairs.scorer.score(queries, tile, &mut |query, closeness| {
            if !pairs.queries[query] {
                return;
            }
            let offer = |query, row, closeness, floor: &mut f32| {
                if closeness >= *floor && (self.allowed)(query, row) {
                    *floor = best.offer(query, row, closeness);
                }
            };
            scan(closeness, best.floor(query), &mut row_floors, |place, closeness, floors| {
                let row = first + place;
                if pairs.rows.get(row) == Some(&true) && !(pairs.same && row == query) {
                    offer(query, row, closeness, floors.0);
                    offer(row, query, closeness, floors.1);
                }
            });
        });
    }
}

/// Visits each place whose closeness reaches the query's floor or its row's. `visit` may raise both.
fn scan(
    closeness: &[Lanes],
    mut floor: f32,
    row_floors: &mut [Lanes],
    mut visit: impl FnMut(usize, f32, (&mut f32, &mut f32)),
) {
    // Few places pass, so 64 of them share one branch.
    const GROUP: usize = u64::BITS as usize / LANES;
    let groups = closeness.chunks(GROUP).zip(row_floors.as_chunks_mut::<GROUP>().0).enumerate();
    vectorized!(simd => for (group, (closeness, floors)) in groups {
        let mut passed = 0;
        for (at, (closeness, floors)) in closeness.iter().zip(&*floors).enumerate() {
            let lanes = closeness.load(simd).simd_ge(floors.load(simd).min(floor));
            passed |= lanes.to_bitmask() << (at * LANES);
        }
        for place in set_bits(passed) {
            let (at, lane) = (place / LANES, place % LANES);
            let floors = (&mut floor, &mut floors[at].0[lane]);
            visit(group * GROUP * LANES + place, closeness[at].0[lane], floors);
        }
    });
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("count", &self.count).finish_non_exhaustive()
    }
}

/// The pairs that a search goes through.
pub(super) struct Pairs<'a> {
    /// Whether each query, and each row, holds anything.
    pub queries: &'a [bool],
    pub rows: &'a [bool],
    /// Whether the queries are the rows.
    pub same: bool,
    /// The least closeness of a neighbour.
    pub least: f32,
    pub scorer: Scorer<'a>,
}
