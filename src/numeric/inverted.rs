//! Dot products of one sparse row with many.
//!
//! The indexed rows are cut into tiles, so that a tile's products stay in the first-level cache.
//! A few terms make up most of the work; they are stored as dense columns and summed a vector at a
//! time. The rest are postings. A pair's terms are added in one order, whichever row asks, so
//! `a · b` and `b · a` have the same bits.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::rank::largest;
use super::simd::{LANES, Lanes, vectorized};

/// Rows per tile.
pub const TILE: usize = 2048;
/// The most terms that are stored as dense columns.
const COMMON: usize = 64;
/// A term in fewer than one of this many rows is cheaper as postings.
const RAREST_COMMON: usize = 32;
/// Vectors that are summed side by side.
const STRIP: usize = 8;
/// Postings that are copied at once. The last list is padded by as many.
const RUN: usize = 64;
/// Postings that are queued before they are added.
const QUEUE: usize = 1024;
/// Terms that are looked up together.
const LOOKUPS: usize = 32;
const RARE: u8 = u8::MAX;

/// The products of one query with a tile's rows, then zeros.
pub type TileDots = [Lanes; TILE / LANES];

/// Sparse rows, indexed by term.
#[derive(Clone, Debug)]
pub struct Inverted {
    rows: usize,
    /// Each term's dense column, or `RARE`.
    slots: Vec<u8>,
    tiles: Vec<Tile>,
}

/// A row, sorted into the two kinds of term of one [`Inverted`].
#[derive(Clone, Debug)]
pub struct Query {
    /// Rare terms by column, then common ones by slot.
    entries: Vec<(u32, f32)>,
    rare: usize,
}

impl Query {
    /// The product with itself, to the bit as [`Inverted::tile_dots`] gives it.
    pub fn square(&self) -> f32 {
        self.entries.iter().fold(0.0, |sum, &(_, value)| sum + value * value)
    }
}

impl Inverted {
    /// Indexes `rows` rows. `row` gives the entries of one, by rising column below `columns`.
    pub fn new<R: Iterator<Item = (usize, f32)> + Clone>(
        (rows, columns): (usize, usize),
        row: impl Fn(usize) -> R + Sync,
    ) -> Self {
        let mut frequencies = vec![0_u32; columns];
        (0..rows).flat_map(&row).for_each(|(column, _)| frequencies[column] += 1);
        let frequent = (frequencies.into_iter().enumerate())
            .filter(|&(_, frequency)| frequency as usize * RAREST_COMMON > rows)
            .map(|(column, frequency)| (column, frequency as f32));
        let common = largest(frequent, COMMON);
        let mut slots = vec![RARE; columns];
        common.iter().enumerate().for_each(|(slot, &(column, _))| slots[column] = slot as u8);

        let mut index = Self { rows, slots, tiles: Vec::new() };
        let tile = |tile| {
            let rows: Vec<_> = index.tile_rows(tile).map(|i| index.query(row(i))).collect();
            Tile::new(&rows, columns, common.len())
        };
        index.tiles = (0..rows.div_ceil(TILE)).into_par_iter().map(tile).collect();
        index
    }

    /// Prepares a row, given by rising column, for any number of products.
    pub fn query(&self, row: impl Iterator<Item = (usize, f32)> + Clone) -> Query {
        let mut entries = Vec::with_capacity(row.size_hint().0);
        let rare = row.clone().filter(|&(column, _)| self.slots[column] == RARE);
        entries.extend(rare.map(|(column, value)| (column as u32, value)));
        let rare = entries.len();
        let common = row.map(|(column, value)| (u32::from(self.slots[column]), value));
        entries.extend(common.filter(|&(slot, _)| slot != u32::from(RARE)));
        Query { entries, rare }
    }

    /// The rows of one tile. There are `rows.div_ceil(TILE)` tiles.
    pub fn tile_rows(&self, tile: usize) -> Range<usize> {
        tile * TILE..self.rows.min((tile + 1) * TILE)
    }

    /// The products of `query` with one tile's rows, padded with zeros to whole vectors.
    ///
    /// Give a tile many queries in a row, so that it stays in cache. `room` is zeroed here.
    pub fn tile_dots<'a>(
        &self,
        query: &Query,
        tile: usize,
        room: &'a mut TileDots,
    ) -> &'a mut [Lanes] {
        vectorized!(simd => self.tiles[tile].dots(simd, query, room));
        &mut room[..self.tile_rows(tile).len().div_ceil(LANES)]
    }
}

#[derive(Clone, Debug)]
struct Tile {
    /// Each common term's column, `strips` strips long.
    dense: Vec<[Lanes; STRIP]>,
    strips: usize,
    terms: TermSet,
    /// Where the postings of each of `terms` start, and where the last end.
    starts: Vec<usize>,
    rows: Vec<u16>,
    values: Vec<f32>,
}

impl Tile {
    fn new(rows: &[Query], columns: usize, common: usize) -> Self {
        let rare_columns = || rows.iter().flat_map(|row| &row.entries[..row.rare]).map(|e| e.0);
        let terms = TermSet::new(columns, rare_columns());
        // Counted one place late, so that filling moves each start to its own place.
        let mut starts = vec![0; terms.len + 2];
        rare_columns().for_each(|column| starts[terms.places(column).start + 2] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let postings = starts[terms.len + 1] + RUN;

        let strips = rows.len().div_ceil(STRIP * LANES);
        let dense = vec![[Lanes::ZERO; STRIP]; common * strips];
        let mut tile = Self {
            dense,
            strips,
            terms,
            starts,
            rows: vec![0; postings],
            values: vec![0.0; postings],
        };
        let dense: &mut [f32] = bytemuck::cast_slice_mut(&mut tile.dense);
        for (place, row) in rows.iter().enumerate() {
            let (rare, common) = row.entries.split_at(row.rare);
            for &(column, value) in rare {
                let next = &mut tile.starts[tile.terms.places(column).start + 1];
                (tile.rows[*next], tile.values[*next]) = (place as u16, value);
                *next += 1;
            }
            for &(slot, value) in common {
                dense[slot as usize * strips * STRIP * LANES + place] = value;
            }
        }
        tile
    }

    /// Postings are short, and a loop over each would end in a mispredicted branch. So they are
    /// scaled and queued a run at a time, and then added in one long loop.
    #[inline(always)]
    fn add_rare<S: Simd>(&self, simd: S, terms: &[(u32, f32)], dots: &mut [f32; TILE]) {
        let (mut rows, mut products, mut queued) = ([0; QUEUE + RUN], [0.0; QUEUE + RUN], 0);
        for terms in terms.chunks(LOOKUPS) {
            // All looked up first, so that their cache misses overlap.
            let mut spans = [(0, 0); LOOKUPS];
            for (span, &(column, _)) in spans.iter_mut().zip(terms) {
                let places = self.terms.places(column);
                *span = (self.starts[places.start], self.starts[places.end]);
            }
            for (&(mut next, end), &(_, weight)) in spans.iter().zip(terms) {
                loop {
                    rows[queued..][..RUN].copy_from_slice(&self.rows[next..][..RUN]);
                    let values = self.values[next..][..RUN].chunks_exact(LANES);
                    for (to, from) in products[queued..][..RUN].chunks_exact_mut(LANES).zip(values)
                    {
                        (f32x16::from_slice(simd, from) * weight).store_slice(to);
                    }
                    queued += RUN.min(end - next);
                    if queued >= QUEUE {
                        scatter(&rows[..queued], &products, dots);
                        queued = 0;
                    }
                    next += RUN;
                    if next >= end {
                        break;
                    }
                }
            }
        }
        scatter(&rows[..queued], &products, dots);
    }

    #[inline(always)]
    fn dots<S: Simd>(&self, simd: S, query: &Query, dots: &mut TileDots) {
        let (rare, common) = query.entries.split_at(query.rare);
        dots[..self.strips * STRIP].fill(Lanes::ZERO);

        self.add_rare(simd, rare, bytemuck::cast_mut(dots));

        let strips = &mut dots.as_chunks_mut::<STRIP>().0[..self.strips];
        for (strip, dots) in strips.iter_mut().enumerate() {
            let mut sums = [f32x16::splat(simd, 0.0); STRIP];
            for i in 0..STRIP {
                sums[i] = dots[i].load(simd);
            }
            for &(slot, weight) in common {
                let column = &self.dense[slot as usize * self.strips + strip];
                for i in 0..STRIP {
                    sums[i] += column[i].load(simd) * weight;
                }
            }
            for i in 0..STRIP {
                dots[i].store(sums[i]);
            }
        }
    }
}

#[inline(never)]
fn scatter(rows: &[u16], values: &[f32], sums: &mut [f32; TILE]) {
    for (&row, &value) in rows.iter().zip(values) {
        sums[usize::from(row) % TILE] += value;
    }
}

/// The terms of one tile, numbered in order. An offset for every term of a large vocabulary, in
/// every tile, would outweigh the postings.
#[derive(Clone, Debug)]
struct TermSet {
    /// For each 32 columns, a bit per member, and how many members come before them.
    words: Vec<(u32, u32)>,
    len: usize,
}

impl TermSet {
    fn new(columns: usize, members: impl Iterator<Item = u32>) -> Self {
        let mut words = vec![(0_u32, 0); columns.div_ceil(32)];
        members.for_each(|column| words[column as usize / 32].0 |= 1 << (column % 32));
        let mut len = 0;
        for (bits, before) in &mut words {
            *before = len;
            len += bits.count_ones();
        }
        Self { words, len: len as usize }
    }

    /// A member's number as a range of one, or else an empty range.
    #[inline(always)]
    fn places(&self, column: u32) -> Range<usize> {
        let (bits, before) = self.words[column as usize / 32];
        let bit = 1 << (column % 32);
        let place = (before + (bits & (bit - 1)).count_ones()) as usize;
        place..place + usize::from(bits & bit != 0)
    }
}
