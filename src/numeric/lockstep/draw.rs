//! One draw in each lane.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};

use super::{CELLS, Frozen, widen};
use crate::numeric::simd::{LANES, Lanes};
use crate::numeric::transpose::transpose;

/// Topics are dealt into this many running sums, so that no addition waits for the last.
const SUMS: usize = 4;
/// Up to here a pass over all topics is quicker than changing one count in each lane.
const FEW_TOPICS: usize = 40;
/// Which of two neighbouring cells is the low half of their lane.
const LOW_CELL: u32 = cfg!(target_endian = "big") as u32;

/// The documents' side of a draw.
pub struct Documents<'a> {
    counts: &'a mut [Lanes],
    /// `(count + α) / (total + Vβ)`, padded with zeros.
    weights: &'a mut [Lanes],
    prior: &'a [f32],
    inverse_totals: &'a [f32],
}

impl<'a> Documents<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        counts: &'a mut [Lanes],
        frozen: &Frozen<'a>,
        weights: &'a mut [Lanes],
    ) -> Self {
        let topics = counts.len();
        let (prior, inverse_totals) =
            (&frozen.document_prior[..topics], &frozen.inverse_totals[..topics]);
        for (k, weight) in weights[..topics].iter_mut().enumerate() {
            weight.store((counts[k].load(simd) + prior[k]) * inverse_totals[k]);
        }
        Self { counts, weights, prior, inverse_totals }
    }

    /// Counts one token of each document in, and one out.
    #[inline(always)]
    pub fn exchange<S: Simd>(&mut self, simd: S, joining: &[u16; LANES], leaving: &[u16; LANES]) {
        if self.counts.len() > FEW_TOPICS {
            self.count(joining, 1.0);
            return self.count(leaving, -1.0);
        }
        let (joining, leaving) = (widen(simd, joining), widen(simd, leaving));
        let weights = &mut self.weights[..self.counts.len()];
        let mut topic = u32x16::splat(simd, 0);
        for (k, (counts, weight)) in self.counts.iter_mut().zip(weights).enumerate() {
            let count = counts.load(simd);
            let count = joining.simd_eq(topic).select(count + 1.0, count);
            let count = leaving.simd_eq(topic).select(count - 1.0, count);
            counts.store(count);
            weight.store((count + self.prior[k]) * self.inverse_totals[k]);
            topic += u32x16::splat(simd, 1);
        }
    }

    /// Adds `change` to each document's count of its own one of `topics`.
    #[inline(always)]
    pub fn count(&mut self, topics: &[u16; LANES], change: f32) {
        let weights = &mut self.weights[..self.counts.len()];
        for (lane, &topic) in topics.iter().enumerate() {
            let k = usize::from(topic);
            if let Some(counts) = self.counts.get_mut(k) {
                counts.0[lane] += change;
                weights[k].0[lane] = (counts.0[lane] + self.prior[k]) * self.inverse_totals[k];
            }
        }
    }
}

/// Fills `ends` with the running sums over the topics of `(term's count + β) * document's weight`,
/// and returns the whole sums. The frozen counts still hold each token's `own` topic, so that is
/// taken out.
#[inline(always)]
pub fn weigh<S: Simd>(
    simd: S,
    rows: &[u32; LANES],
    own: u32x16<S>,
    documents: &Documents<'_>,
    frozen: &Frozen<'_>,
    ends: &mut [Lanes],
) -> [f32x16<S>; SUMS] {
    let (ends, weights) =
        (ends.as_chunks_mut::<CELLS>().0, documents.weights.as_chunks::<CELLS>().0);
    let stride = ends.len();
    let mut terms = [&frozen.term_counts[..stride]; LANES];
    for lane in 0..LANES {
        terms[lane] = &frozen.term_counts[rows[lane] as usize * stride..][..stride];
    }
    let own_cell = u32x16::splat(simd, 1) << (((own & 1) ^ LOW_CELL) * 16);
    let mut pairs_to_own = own >> 1;
    let (mut sums, term_prior) =
        ([f32x16::splat(simd, 0.0); SUMS], f32x16::splat(simd, frozen.term_prior));
    for (block, (ends, weights)) in ends.iter_mut().zip(&weights[..stride]).enumerate() {
        let mut by_lane = [term_prior; LANES];
        for lane in 0..LANES {
            by_lane[lane] = f32x16::load_array_ref(simd, bytemuck::cast_ref(&terms[lane][block]));
        }
        // Each lane holds a pair of cells, so one transposition serves 32 topics.
        let pairs = transpose(by_lane);
        let left = documents.counts.len() - block * CELLS;
        let runs = ends.as_chunks_mut::<SUMS>().0.iter_mut().zip(weights.as_chunks::<SUMS>().0);
        for ((ends, weights), pairs) in
            runs.zip(pairs.as_chunks::<{ SUMS / 2 }>().0).take(left.div_ceil(SUMS))
        {
            for (i, pair) in pairs.iter().enumerate() {
                let pair: u32x16<S> = pair.bitcast();
                let pair = pairs_to_own.simd_eq(0).select(pair - own_cell, pair);
                pairs_to_own -= 1;
                for k in 2 * i..2 * i + 2 {
                    sums[k] += (unpack(pair, k % 2) + term_prior) * weights[k].load(simd);
                    ends[k].store(sums[k]);
                }
            }
        }
    }
    sums
}

/// Cell 0 or 1 of each lane.
#[inline(always)]
fn unpack<S: Simd>(pair: u32x16<S>, cell: usize) -> f32x16<S> {
    let count = if cell == LOW_CELL as usize { pair & 0xffff } else { pair >> 16 };
    count.bitcast::<i32x16<S>>().to_float()
}

/// The topic that lies at `fractions` of the way through the running sums, laid end to end.
#[inline(always)]
pub fn choose<S: Simd>(
    simd: S,
    ends: &[Lanes],
    topics: usize,
    [a, b, c, d]: [f32x16<S>; SUMS],
    fractions: f32x16<S>,
) -> u32x16<S> {
    let starts = [f32x16::splat(simd, 0.0), a, a + b, a + b + c];
    let target = fractions * (starts[3] + d);
    let reached = [starts[1].simd_le(target), starts[2].simd_le(target), starts[3].simd_le(target)];
    let rest = target - last_reached(reached, starts);
    let mut topic = i32x16::splat(simd, 0);
    for [a, b, c, d] in ends[..topics.next_multiple_of(SUMS)].as_chunks::<SUMS>().0 {
        let end = last_reached(reached, [a.load(simd), b.load(simd), c.load(simd), d.load(simd)]);
        topic -= end.simd_le(rest).to_vector();
    }
    topic *= SUMS as i32;
    for reached in reached {
        topic -= reached.to_vector();
    }
    // Rounding can carry a draw at the very end of a sum past its last topic.
    topic.min(topics as i32 - 1).bitcast()
}

#[inline(always)]
fn last_reached<S: Simd>(
    reached: [mask32x16<S>; SUMS - 1],
    [a, b, c, d]: [f32x16<S>; SUMS],
) -> f32x16<S> {
    reached[1].select(reached[2].select(d, c), reached[0].select(b, a))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::vectorized;

    #[test]
    fn a_draw_at_either_end_of_the_range_is_a_valid_topic() {
        for (topics, fraction) in
            (1..70).flat_map(|n| [0.0, 1.0_f32.next_down(), 1.0].map(|u| (n, u)))
        {
            let (mut ends, mut sums) = (vec![Lanes::ZERO; 96], [0.0; SUMS]);
            for (k, end) in ends.iter_mut().enumerate() {
                sums[k % SUMS] += if k < topics { 0.1 } else { 0.0 };
                *end = Lanes([sums[k % SUMS]; LANES]);
            }
            let topic = vectorized!(simd => {
                let splat = |value| f32x16::splat(simd, value);
                choose(simd, &ends, topics, sums.map(splat), splat(fraction))[0]
            });
            assert!((topic as usize) < topics);
        }
    }
}
