//! The Markov chain: a topic for every token, and the counts that follow from them.

use rand::RngExt;

use super::count_tokens;
use super::counts::{TermCounts, TermRows};
use super::layout::{Place, lay_out};
use super::priors::Priors;
use super::rounds::Rounds;
use crate::Result;
use crate::numeric::lockstep::Group;
use crate::numeric::random::{Random, stream};
use crate::numeric::simd::LANES;
use crate::vectorize::TermMatrix;

/// A corpus of up to this many tokens cannot fill the lanes, and is sampled token by token.
const TINY: usize = 2048;
/// A longer document is cut into pieces, which share their counts once a sweep.
const LONGEST_PIECE: usize = 512;

pub struct Chain {
    seed: u64,
    groups: Vec<Group>,
    /// The first piece of each document that has a token.
    documents: Vec<Place>,
    /// The pieces of each long document, and its counts when they last shared them.
    long_documents: Vec<(Vec<Place>, Vec<f32>)>,
    sampler: Sampler,
}

enum Sampler {
    Plain(TermCounts),
    Parallel(Rounds),
}

impl Chain {
    /// Gives every token a random topic.
    pub fn start(matrix: &TermMatrix, topics: usize, seed: u64) -> Result<Self> {
        let tokens = count_tokens(matrix)?;
        Ok(Self::with_sampler(matrix, topics, seed, tokens <= TINY))
    }

    fn with_sampler(matrix: &TermMatrix, topics: usize, seed: u64, plain: bool) -> Self {
        let longest = if plain { usize::MAX } else { LONGEST_PIECE };
        let term_rows = TermRows::of(matrix);
        let (groups, places) = lay_out(matrix, &term_rows, topics, longest, seed);
        let counts = TermCounts::of(&groups, term_rows, topics);
        let documents = places.chunk_by(|a, b| a.document == b.document);
        let long_documents = documents.clone().filter(|pieces| pieces.len() > 1);
        let mut chain = Self {
            seed,
            groups,
            documents: documents.map(|pieces| pieces[0]).collect(),
            long_documents: long_documents.map(|all| (all.to_vec(), vec![0.0; topics])).collect(),
            sampler: if plain {
                Sampler::Plain(counts)
            } else {
                Sampler::Parallel(Rounds::new(counts))
            },
        };
        chain.share_pieces();
        chain
    }

    /// Draws a new topic for every token. `sweep` counts from 1.
    pub fn sweep(&mut self, priors: &Priors, sweep: usize) {
        match &mut self.sampler {
            Sampler::Plain(counts) => {
                let mut random = stream(self.seed, [sweep as u64]);
                for group in &mut self.groups {
                    resample_plainly(group, counts, priors, &mut random);
                }
            }
            Sampler::Parallel(rounds) => rounds.sweep(&mut self.groups, priors, self.seed, sweep),
        }
        self.share_pieces();
    }

    pub fn term_counts(&self) -> &TermCounts {
        match &self.sampler {
            Sampler::Plain(counts) => counts,
            Sampler::Parallel(rounds) => rounds.counts(),
        }
    }

    /// The row of each document that has a token, and its count of every topic.
    pub fn document_counts(&self) -> impl Iterator<Item = (usize, impl Iterator<Item = f32>)> {
        self.documents.iter().map(|place| {
            let counts = &self.groups[place.group].counts;
            (place.document, counts.iter().map(|counts| counts.0[place.lane]))
        })
    }

    /// Gives each piece of a long document the changes that its other pieces have made.
    fn share_pieces(&mut self) {
        for (pieces, shared) in &mut self.long_documents {
            let mut changes = vec![0.0; shared.len()];
            for place in pieces.iter() {
                let counts = self.groups[place.group].counts.iter().zip(shared.iter());
                for (change, (counts, before)) in changes.iter_mut().zip(counts) {
                    *change += counts.0[place.lane] - before;
                }
            }
            shared.iter_mut().zip(changes).for_each(|(count, change)| *count += change);
            for place in pieces.iter() {
                let counts = self.groups[place.group].counts.iter_mut().zip(shared.iter());
                counts.for_each(|(counts, &count)| counts.0[place.lane] = count);
            }
        }
    }
}

/// The exact sampler, in which every draw sees every earlier one.
fn resample_plainly(
    group: &mut Group,
    terms: &mut TermCounts,
    priors: &Priors,
    random: &mut Random,
) {
    let Group { steps, counts } = group;
    let smoothing = terms.terms() as f32 * priors.term;
    let mut ends = vec![0.0; terms.totals.len()];
    for lane in 0..LANES {
        for step in steps.iter_mut().take_while(|step| step.has_token(lane)) {
            let (term, old) = (step.rows[lane], usize::from(step.topics[lane]));
            counts[old].0[lane] -= 1.0;
            terms.add(term, old, -1);

            let (mut sum, in_term) = (0.0, terms.row(term));
            for (k, end) in ends.iter_mut().enumerate() {
                sum += (counts[k].0[lane] + priors.document[k])
                    * (f32::from(in_term[k]) + priors.term)
                    / (terms.totals[k] as f32 + smoothing);
                *end = sum;
            }
            let target = random.random::<f32>() * sum;
            let new = ends[..ends.len() - 1].partition_point(|&end| end <= target);

            counts[new].0[lane] += 1.0;
            terms.add(term, new, 1);
            step.topics[lane] = new as u16;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;

    /// Documents on six overlapping subjects, a few of them long enough to be cut.
    fn corpus() -> TermMatrix {
        let mut random = stream(3, []);
        let rows = (0..300).map(|row| {
            let tokens = 0..if row % 100 == 0 { 1200 } else { 20 + row % 30 };
            Vec::from_iter(tokens.map(|_| (row % 6 * 15 + random.random_range(0..25), 1.0)))
        });
        TermMatrix::from_rows(100, rows).unwrap()
    }

    fn run(topics: usize, sweeps: usize, plain: bool) -> Chain {
        let mut chain = Chain::with_sampler(&corpus(), topics, 1, plain);
        let priors = Priors { document: vec![0.1; topics], term: 0.05 };
        (1..=sweeps).for_each(|sweep| chain.sweep(&priors, sweep));
        chain
    }

    #[test]
    fn counts_agree_with_the_tokens_at_every_level() {
        for topics in [5, 70] {
            same_at_every_level(|| {
                let chain = run(topics, 3, false);
                let recounted = TermCounts::of(&chain.groups, TermRows::of(&corpus()), topics);
                assert_eq!(chain.term_counts(), &recounted);
                let mut totals = vec![0; topics];
                for (_, counts) in chain.document_counts() {
                    totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count as i32);
                }
                assert_eq!(totals, recounted.totals);
                recounted
            });
        }
    }

    #[test]
    fn the_parallel_sampler_settles_where_the_exact_one_does() {
        let [exact, parallel] = [true, false].map(|plain| {
            let chain = run(6, 80, plain);
            let cells = (0..100).flat_map(|term| chain.term_counts().row(term));
            let n_ln_n = |n: f32| n * n.max(1.0).ln();
            let documents: f32 =
                chain.document_counts().flat_map(|(_, counts)| counts).map(n_ln_n).sum();
            documents + cells.map(|&count| n_ln_n(count.into())).sum::<f32>()
        });
        assert!((parallel / exact - 1.0).abs() < 0.01, "{parallel} against {exact}");
    }
}
