//! Gibbs draws for 16 documents at a time.
//!
//! A draw scans a running sum, and one scan alone leaves the processor waiting on each addition.
//! So topics are the lanes for the products, and then one transposed scan serves 16 documents.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::simd::{LANES, Lanes, vectorized};
use super::tally::{self, Tally};
use super::transpose::transpose;

const LANE_NUMBERS: Tally = Tally([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

/// The tokens at one position of 16 documents.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub terms: [u32; LANES],
    pub topics: [u16; LANES],
}

/// Up to 16 documents, the longest first.
pub struct Group {
    pub lengths: [usize; LANES],
    pub steps: Vec<Step>,
    /// A row of topic counts per lane.
    pub counts: Vec<Tally>,
}

/// What stays fixed while groups are sampled. Rows are padded to whole vectors.
pub struct Frozen<'a> {
    pub topics: usize,
    /// A row of topic counts per term.
    pub term_counts: &'a [Tally],
    pub term_prior: f32,
    pub document_prior: &'a [Lanes],
    /// `1 / (the topic's tokens + terms * term_prior)`, and 0 in the padding.
    pub inverse_totals: &'a [Lanes],
}

/// Draws topics, and logs what that changes in the frozen counts.
pub struct Sampler {
    /// The cells of the term counts that a token has left.
    left: Vec<u32>,
    /// The cells that a token has joined.
    joined: Vec<u32>,
    /// The change in each topic's tokens.
    total_changes: Vec<Tally>,
    /// For each document, the running sums of its weights, vector by vector.
    running: Vec<Lanes>,
}

impl Sampler {
    pub fn new(stride: usize) -> Self {
        Self {
            left: Vec::new(),
            joined: Vec::new(),
            total_changes: vec![Tally::ZERO; stride],
            running: vec![Lanes::ZERO; LANES * stride],
        }
    }

    /// Draws a new topic for every token of `group`. `keys` seeds each lane's random numbers.
    pub fn resample(&mut self, group: &mut Group, frozen: &Frozen<'_>, keys: [u32; LANES]) {
        // A constant row length unrolls the loops over a row.
        match self.total_changes.len() {
            1 => vectorized!(simd => self.run(simd, 1, group, frozen, keys)),
            2 => vectorized!(simd => self.run(simd, 2, group, frozen, keys)),
            4 => vectorized!(simd => self.run(simd, 4, group, frozen, keys)),
            stride => vectorized!(simd => self.run(simd, stride, group, frozen, keys)),
        }
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        stride: usize,
        group: &mut Group,
        frozen: &Frozen<'_>,
        keys: [u32; LANES],
    ) {
        let counts = &mut group.counts[..LANES * stride];
        for row in counts.chunks_exact(stride) {
            tally::add(&mut self.total_changes, -1, row);
        }
        let mut counters = u32x16::load_array(simd, keys);
        let mut active = LANES;
        for (position, step) in group.steps.iter_mut().enumerate() {
            while group.lengths[active - 1] <= position {
                active -= 1;
            }
            let before = *step;
            let running = &mut self.running[..LANES * stride];
            weigh(simd, stride, active, step, counts, frozen, running);
            let draws = choose_columns(simd, stride, running, uniform(&mut counters));
            assign(simd, stride, active, step, counts, frozen.topics, running, draws);
            self.log(simd, stride, &before, step);
        }
        for row in counts.chunks_exact(stride) {
            tally::add(&mut self.total_changes, 1, row);
        }
    }

    #[inline(always)]
    fn log<S: Simd>(&mut self, simd: S, stride: usize, before: &Step, after: &Step) {
        let rows = u32x16::load_array_ref(simd, &after.terms) * (stride * LANES) as u32;
        let old = u32x16::from_fn(simd, |lane| before.topics[lane].into());
        let new = u32x16::from_fn(simd, |lane| after.topics[lane].into());
        let moved = old.simd_ne(new);
        push_where(&mut self.left, rows + old, moved);
        push_where(&mut self.joined, rows + new, moved);
    }

    /// Makes the logged changes to the part of the term counts that starts at cell `first`.
    pub fn apply(&self, part: &mut [i32], first: usize) {
        let mut inside = Vec::with_capacity(self.left.len() + LANES);
        for (log, change) in [(&self.left, -1), (&self.joined, 1)] {
            let (whole, rest) = log.as_chunks();
            let mut last = [u32::MAX; LANES];
            last[..rest.len()].copy_from_slice(rest);
            inside.clear();
            // Testing the cells one by one would be a branch that cannot be predicted.
            vectorized!(simd => for cells in whole.iter().chain([&last]) {
                let cells = u32x16::load_array_ref(simd, cells) - first as u32;
                push_where(&mut inside, cells, cells.simd_lt(part.len() as u32));
            });
            inside.iter().for_each(|&cell| part[cell as usize] += change);
        }
    }

    /// Makes the logged changes to the topics' totals, and forgets the log.
    pub fn finish(&mut self, totals: &mut [Tally]) {
        tally::add(totals, 1, &self.total_changes);
        self.total_changes.fill(Tally::ZERO);
        self.left.clear();
        self.joined.clear();
    }
}

/// Takes each token out of its document's counts, and sums its topics' weights down each column:
/// `(term count + β) (document count + α) / (total + Vβ)`, without the token's own count.
#[inline(always)]
fn weigh<S: Simd>(
    simd: S,
    stride: usize,
    active: usize,
    step: &Step,
    counts: &mut [Tally],
    frozen: &Frozen<'_>,
    running: &mut [Lanes],
) {
    let (priors, inverses) = (&frozen.document_prior[..stride], &frozen.inverse_totals[..stride]);
    let term_prior = f32x16::splat(simd, frozen.term_prior);
    for lane in 0..active.min(LANES) {
        let term = &frozen.term_counts[step.terms[lane] as usize * stride..][..stride];
        let document = &mut counts[lane * stride..][..stride];
        let running = &mut running[lane * stride..][..stride];
        let topic = i32x16::splat(simd, step.topics[lane].into());
        let mut sum = f32x16::splat(simd, -0.0);
        for v in 0..stride {
            let own = topic.simd_eq(LANE_NUMBERS.load(simd) + (v * LANES) as i32).to_vector();
            let (in_term, in_document) = (term[v].load(simd) + own, document[v].load(simd) + own);
            document[v].store(in_document);
            let in_term = in_term.to_float::<f32x16<S>>() + term_prior;
            let in_document = in_document.to_float::<f32x16<S>>() + priors[v].load(simd);
            sum += in_term * (in_document * inverses[v].load(simd));
            running[v].store(sum);
        }
    }
}

/// For each document, the column that its draw falls in, and how far into that column.
#[inline(always)]
fn choose_columns<S: Simd>(
    simd: S,
    stride: usize,
    running: &[Lanes],
    uniform: f32x16<S>,
) -> (Tally, Lanes) {
    let mut ends = [uniform; LANES];
    for (lane, sums) in ends.iter_mut().enumerate() {
        *sums = running[lane * stride + stride - 1].load(simd);
    }
    let mut ends = transpose(ends);
    for column in 1..LANES {
        ends[column] = ends[column - 1] + ends[column];
    }
    let target = uniform * ends[LANES - 1];
    let (mut column, mut start) = (i32x16::splat(simd, 0), f32x16::splat(simd, 0.0));
    for &end in &ends[..LANES - 1] {
        let passed = end.simd_le(target);
        column -= passed.to_vector();
        start = passed.select(end, start);
    }
    (Tally(column.to_array()), Lanes((target - start).to_array()))
}

/// Finds each draw's topic within its column, and adds the token to its document's counts.
#[inline(always)]
#[expect(clippy::too_many_arguments)]
fn assign<S: Simd>(
    simd: S,
    stride: usize,
    active: usize,
    step: &mut Step,
    counts: &mut [Tally],
    topics: usize,
    running: &[Lanes],
    (columns, depths): (Tally, Lanes),
) {
    for lane in 0..active.min(LANES) {
        let (column, depth) = (columns.0[lane] as usize % LANES, depths.0[lane]);
        let ends = &running[lane * stride..][..stride - 1];
        // Numbers of 0 or more are ordered as their bits are.
        let passed = ends.iter().filter(|end| end.0[column].to_bits() <= depth.to_bits()).count();
        // Rounding can carry a draw at the very end of a column into the padding.
        let topic = (passed * LANES + column).min(topics - 1);
        step.topics[lane] = topic as u16;
        let tally = &mut counts[lane * stride + topic / LANES];
        let new = LANE_NUMBERS.load(simd).simd_eq((topic % LANES) as i32).to_vector();
        tally.store(tally.load(simd) - new);
    }
}

/// The next number in [0, 1) of each lane: a Weyl sequence through MurmurHash3's finalizer.
#[inline(always)]
fn uniform<S: Simd>(counters: &mut u32x16<S>) -> f32x16<S> {
    *counters += 0x9e37_79b9;
    let bits = (*counters ^ (*counters >> 16)) * 0x85eb_ca6b;
    let bits = (bits ^ (bits >> 13)) * 0xc2b2_ae35;
    (bits >> 8).bitcast::<i32x16<S>>().to_float::<f32x16<S>>() * (1.0 / (1 << 24) as f32)
}

#[inline(always)]
fn push_where<S: Simd>(log: &mut Vec<u32>, values: u32x16<S>, keep: fearless_simd::mask32x16<S>) {
    let len = log.len() + keep.to_bitmask().count_ones() as usize;
    log.extend_from_slice(values.compress(keep).as_slice());
    log.truncate(len);
}
