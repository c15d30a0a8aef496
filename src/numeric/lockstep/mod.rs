//! Gibbs draws for 16 documents at a time.
//!
//! A draw scans a running sum over the topics, and one scan alone leaves the processor waiting on
//! each addition. So each lane takes a document, and one scan serves all 16.

mod draw;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};

use super::simd::{LANES, Lanes, vectorized};
use draw::{Documents, choose, weigh};

pub const CELLS: usize = 2 * LANES;

/// A term's counts of 32 topics, on a cache line of their own.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Cells([u16; CELLS]);

/// The tokens at one position of 16 documents.
#[derive(Clone, Copy)]
pub struct Step {
    /// The row of the term counts that stands for each token's term.
    pub rows: [u32; LANES],
    pub topics: [u16; LANES],
}

impl Step {
    /// The topic in a lane whose document has ended.
    const NO_TOKEN: u16 = u16::MAX;

    pub fn has_token(&self, lane: usize) -> bool {
        self.topics[lane] != Self::NO_TOKEN
    }
}

/// Up to 16 documents, one to a lane.
#[derive(Clone)]
pub struct Group {
    pub steps: Vec<Step>,
    /// Each topic's count in every document.
    pub counts: Vec<Lanes>,
}

impl Group {
    pub fn empty(steps: usize, topics: usize) -> Self {
        let step = Step { rows: [0; LANES], topics: [Step::NO_TOKEN; LANES] };
        Self { steps: vec![step; steps], counts: vec![Lanes::ZERO; topics] }
    }
}

/// What stays fixed while groups are sampled.
pub struct Frozen<'a> {
    /// Rows of topic counts, padded to whole vectors.
    pub term_counts: &'a [Cells],
    pub term_prior: f32,
    pub document_prior: &'a [f32],
    /// For each topic, 1 / (its tokens + the prior counts of all terms).
    pub inverse_totals: &'a [f32],
}

/// What some draws have changed in the frozen counts.
#[derive(Clone)]
pub struct Changes {
    /// The cells of the term counts that a token has left.
    left: Vec<u32>,
    /// The cells that a token has joined.
    joined: Vec<u32>,
    /// The change in each topic's tokens, lane by lane.
    totals: Vec<[i32; LANES]>,
}

impl Changes {
    pub fn none(topics: usize) -> Self {
        Self { left: Vec::new(), joined: Vec::new(), totals: vec![[0; LANES]; topics] }
    }

    pub fn clear(&mut self) {
        self.left.clear();
        self.joined.clear();
        self.totals.fill([0; LANES]);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.left.clone_from(&other.left);
        self.joined.clone_from(&other.joined);
        self.totals.clone_from(&other.totals);
    }

    pub fn apply(&self, term_counts: &mut [Cells], totals: &mut [i32]) {
        let cells: &mut [u16] = bytemuck::cast_slice_mut(term_counts);
        for (&left, &joined) in self.left.iter().zip(&self.joined) {
            cells[left as usize] = cells[left as usize].wrapping_sub(1);
            cells[joined as usize] = cells[joined as usize].wrapping_add(1);
        }
        for (total, changes) in totals.iter_mut().zip(&self.totals) {
            *total += changes.iter().sum::<i32>();
        }
    }

    #[inline(always)]
    fn add_to_totals<S: Simd>(&mut self, simd: S, sign: i32, counts: &[Lanes]) {
        for (total, counts) in self.totals.iter_mut().zip(counts) {
            let counts: i32x16<S> = counts.load(simd).to_int();
            *total = (i32x16::load_array(simd, *total) + counts * sign).to_array();
        }
    }
}

/// Draws a new topic for every token of `group`. `keys` seeds each lane's random numbers.
pub fn resample(group: &mut Group, frozen: &Frozen<'_>, keys: [u32; LANES], changes: &mut Changes) {
    let Group { steps, counts } = group;
    let (topics, row_cells) = (counts.len(), counts.len().next_multiple_of(CELLS));
    let mut scratch = vec![Lanes::ZERO; 2 * row_cells];
    let (weights, ends) = scratch.split_at_mut(row_cells);
    vectorized!(simd => {
        changes.add_to_totals(simd, -1, counts);
        let mut documents = Documents::new(simd, counts, frozen, weights);
        let mut keys = u32x16::load_array(simd, keys);
        let mut drawn = [Step::NO_TOKEN; LANES];
        for step in steps {
            documents.exchange(simd, &drawn, &step.topics);
            let old = widen(simd, &step.topics);
            let sums = weigh(simd, &step.rows, old, &documents, frozen, ends);
            let new = choose(simd, ends, topics, sums, uniform(&mut keys));
            let new = old.simd_eq(u32::from(Step::NO_TOKEN)).select(old, new);
            drawn = new.to_array().map(|topic| topic as u16);
            step.topics = drawn;

            let rows = u32x16::load_array_ref(simd, &step.rows) * row_cells as u32;
            push_where(&mut changes.left, rows + old, old.simd_ne(new));
            push_where(&mut changes.joined, rows + new, old.simd_ne(new));
        }
        documents.count(&drawn, 1.0);
        changes.add_to_totals(simd, 1, counts);
    });
}

/// The next number in [0, 1) of each lane: a Weyl sequence through MurmurHash3's finalizer.
#[inline(always)]
fn uniform<S: Simd>(keys: &mut u32x16<S>) -> f32x16<S> {
    *keys += 0x9e37_79b9;
    let bits = (*keys ^ (*keys >> 16)) * 0x85eb_ca6b;
    let bits = (bits ^ (bits >> 13)) * 0xc2b2_ae35;
    (bits >> 8).bitcast::<i32x16<S>>().to_float::<f32x16<S>>() * (1.0 / (1 << 24) as f32)
}

#[inline(always)]
fn widen<S: Simd>(simd: S, topics: &[u16; LANES]) -> u32x16<S> {
    u32x16::from_fn(simd, |lane| topics[lane].into())
}

#[inline(always)]
fn push_where<S: Simd>(log: &mut Vec<u32>, values: u32x16<S>, keep: mask32x16<S>) {
    let len = log.len() + keep.to_bitmask().count_ones() as usize;
    log.extend_from_slice(values.compress(keep).as_slice());
    log.truncate(len);
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::numeric::random::stream;
    use crate::numeric::simd::testing::same_at_every_level;

    /// One token is drawn again and again from the same state.
    #[test]
    fn draws_follow_the_plain_conditional_at_every_level() {
        const GROUPS: usize = 1000;
        for (topics, own) in [(3_usize, 0), (21, 17), (70, 66)] {
            let mut random = stream(1, [topics as u64]);
            let mut numbers = || Vec::from_iter((0..topics).map(|_| random.random_range(1..4_u16)));
            let (mut in_term, in_document, totals) = (numbers(), numbers(), numbers());
            in_term[own] = 1;
            let prior: Vec<_> = numbers().into_iter().map(|n| 0.2 * f32::from(n)).collect();
            let inverses: Vec<_> = totals.iter().map(|&total| f32::from(total).recip()).collect();
            let mut table = vec![Cells::zeroed(); topics.div_ceil(CELLS)];
            bytemuck::cast_slice_mut(&mut table)[..topics].copy_from_slice(&in_term);
            let frozen = Frozen {
                term_counts: &table,
                term_prior: 0.3,
                document_prior: &prior,
                inverse_totals: &inverses,
            };
            let start = Group {
                steps: vec![Step { rows: [0; LANES], topics: [own as u16; LANES] }],
                counts: in_document.iter().map(|&count| Lanes([count.into(); LANES])).collect(),
            };

            let seen = same_at_every_level(|| {
                let (mut seen, mut changes) = (vec![0; topics], Changes::none(topics));
                for i in 0..GROUPS {
                    resample(
                        &mut start.clone(),
                        &frozen,
                        stream(2, [i as u64]).random(),
                        &mut changes,
                    );
                }
                seen[own] = (GROUPS * LANES) as i32;
                changes.apply(&mut table.clone(), &mut seen);
                seen
            });

            let weight = |k: usize| {
                let others = |count: u16| f32::from(count - u16::from(k == own));
                (others(in_term[k]) + 0.3) * (others(in_document[k]) + prior[k]) * inverses[k]
            };
            let scale = (GROUPS * LANES) as f32 / (0..topics).map(weight).sum::<f32>();
            for (k, seen) in seen.into_iter().enumerate() {
                let expected = weight(k) * scale;
                assert!((seen as f32 - expected).abs() < 4.0 * expected.sqrt(), "{k} of {topics}");
            }
        }
    }
}
