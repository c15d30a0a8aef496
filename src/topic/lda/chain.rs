//! The Markov chain: a topic for every token, and the counts that follow from them.

use std::sync::{Mutex, PoisonError};

use rand::RngExt;
use rayon::prelude::*;

use super::layout::{Place, lay_out};
use super::priors::Priors;
use super::{count_tokens, one_row};
use crate::Result;
use crate::numeric::lockstep::{Frozen, Group, Sampler};
use crate::numeric::random::stream;
use crate::numeric::rows::Rows;
use crate::numeric::simd::LANES;
use crate::numeric::tally::{self, Tally, cells, cells_mut};
use crate::vectorize::TermMatrix;

/// A corpus of up to this many tokens cannot fill the lanes, and is sampled token by token.
const TINY: usize = 2048;
/// A longer document is cut into pieces, which share their counts once a sweep.
const LONGEST_PIECE: usize = 256;
/// The terms' counts are brought up to date at most this often in a sweep.
const ROUNDS: usize = 32;
/// Fewer tokens than this in a round are not worth a thread.
const TOKENS_PER_THREAD: usize = 2048;

pub struct Chain {
    topics: usize,
    seed: u64,
    tokens: usize,
    groups: Vec<Group>,
    /// The first piece of each document that has a token.
    documents: Vec<Place>,
    /// The pieces of each long document, and its counts when they last shared them.
    long_documents: Vec<(Vec<Place>, Vec<Tally>)>,
    term_counts: Vec<Tally>,
    totals: Vec<Tally>,
    samplers: Vec<Sampler>,
}

impl Chain {
    /// Gives every token a random topic.
    pub fn start(matrix: &TermMatrix, topics: usize, seed: u64) -> Result<Self> {
        let (tokens, stride) = (count_tokens(matrix)?, topics.div_ceil(LANES));
        let longest = if tokens <= TINY { TINY } else { LONGEST_PIECE };
        let (groups, places) = lay_out(matrix, topics, longest, seed);
        let documents = places.chunk_by(|a, b| a.document == b.document);
        let long_documents = documents.clone().filter(|pieces| pieces.len() > 1);
        let zeros = vec![Tally::ZERO; stride];
        let threads = (tokens / ROUNDS / TOKENS_PER_THREAD).clamp(1, rayon::current_num_threads());
        let mut chain = Self {
            topics,
            seed,
            tokens,
            groups,
            documents: documents.map(|pieces| pieces[0]).collect(),
            long_documents: long_documents.map(|pieces| (pieces.to_vec(), zeros.clone())).collect(),
            term_counts: vec![Tally::ZERO; matrix.columns() * stride],
            totals: zeros,
            samplers: (0..threads).map(|_| Sampler::new(stride)).collect(),
        };
        chain.count_terms();
        chain.share_pieces();
        Ok(chain)
    }

    /// Draws a new topic for every token. `sweep` counts from 1.
    pub fn sweep(&mut self, priors: &Priors, sweep: usize) {
        if self.tokens <= TINY {
            self.sweep_plainly(priors, sweep);
        } else {
            // Entering the pool once spares each round a hand-over from the calling thread.
            rayon::scope(|_| self.sweep_in_rounds(priors, sweep));
            self.share_pieces();
        }
    }

    /// Each term's count in every topic.
    pub fn term_counts(&self) -> impl ExactSizeIterator<Item = &[i32]> {
        self.term_counts.chunks_exact(self.totals.len()).map(|row| &cells(row)[..self.topics])
    }

    /// The row of each document that has a token, and its count of every topic.
    pub fn document_counts(&self) -> impl Iterator<Item = (usize, &[i32])> {
        self.documents.iter().map(|place| {
            let counts = &self.groups[place.group].counts[place.lane * self.totals.len()..];
            (place.document, &cells(counts)[..self.topics])
        })
    }

    /// Each topic's tokens.
    pub fn totals(&self) -> &[i32] {
        &cells(&self.totals)[..self.topics]
    }

    /// The exact sampler, in which every draw sees every earlier one.
    fn sweep_plainly(&mut self, priors: &Priors, sweep: usize) {
        let (stride, smoothing) = (self.totals.len(), self.smoothing(priors));
        let mut random = stream(self.seed, [sweep as u64]);
        let mut ends = vec![0.0; self.topics];
        let totals = cells_mut(&mut self.totals);
        for Group { lengths, steps, counts } in &mut self.groups {
            for (lane, document) in counts.chunks_mut(stride).map(cells_mut).enumerate() {
                for step in &mut steps[..lengths[lane]] {
                    let row = step.terms[lane] as usize * stride;
                    let term = cells_mut(&mut self.term_counts[row..][..stride]);
                    let old = usize::from(step.topics[lane]);
                    (document[old], term[old]) = (document[old] - 1, term[old] - 1);
                    totals[old] -= 1;

                    let mut sum = 0.0;
                    for (k, end) in ends.iter_mut().enumerate() {
                        sum += (document[k] as f32 + priors.document[k])
                            * (term[k] as f32 + priors.term)
                            / (totals[k] as f32 + smoothing);
                        *end = sum;
                    }
                    let target = random.random::<f32>() * sum;
                    let new = ends[..self.topics - 1].partition_point(|&end| end <= target);

                    (document[new], term[new]) = (document[new] + 1, term[new] + 1);
                    totals[new] += 1;
                    step.topics[lane] = new as u16;
                }
            }
        }
    }

    /// The parallel sampler. Within a round the terms' counts stand still, so that no draw depends
    /// on which thread makes it.
    fn sweep_in_rounds(&mut self, priors: &Priors, sweep: usize) {
        let (seed, smoothing) = (self.seed, self.smoothing(priors));
        let document_prior = one_row(&priors.document);
        let mut inverse_totals = Rows::zeros(1, self.topics);
        let groups_per_round = self.groups.len().div_ceil(ROUNDS);
        let mut groups = self.groups.iter_mut().enumerate();
        while groups.len() > 0 {
            for (inverse, &total) in
                inverse_totals.values_mut(0).iter_mut().zip(cells(&self.totals))
            {
                *inverse = (total as f32 + smoothing).recip();
            }
            let frozen = Frozen {
                topics: self.topics,
                term_counts: &self.term_counts,
                term_prior: priors.term,
                document_prior: document_prior.row(0),
                inverse_totals: inverse_totals.row(0),
            };
            let round = Mutex::new(groups.by_ref().take(groups_per_round));
            let next = || round.lock().unwrap_or_else(PoisonError::into_inner).next();
            self.samplers.par_iter_mut().for_each(|sampler| {
                while let Some((i, group)) = next() {
                    let keys = stream(seed, [sweep as u64, i as u64]).random();
                    sampler.resample(group, &frozen, keys);
                }
            });

            let part = self.term_counts.len().div_ceil(self.samplers.len());
            self.term_counts.par_chunks_mut(part).enumerate().for_each(|(i, counts)| {
                for sampler in &self.samplers {
                    sampler.apply(cells_mut(counts), i * part * LANES);
                }
            });
            self.samplers.iter_mut().for_each(|sampler| sampler.finish(&mut self.totals));
        }
    }

    /// The prior count of all terms in one topic.
    fn smoothing(&self, priors: &Priors) -> f32 {
        self.term_counts().len() as f32 * priors.term
    }

    fn count_terms(&mut self) {
        let stride = self.totals.len();
        let term_counts = cells_mut(&mut self.term_counts);
        for group in &self.groups {
            for (lane, counts) in group.counts.chunks(stride).enumerate() {
                tally::add(&mut self.totals, 1, counts);
                for step in &group.steps[..group.lengths[lane]] {
                    let row = step.terms[lane] as usize * stride * LANES;
                    term_counts[row + usize::from(step.topics[lane])] += 1;
                }
            }
        }
    }

    /// Gives each piece of a long document the changes that its other pieces have made.
    fn share_pieces(&mut self) {
        let stride = self.totals.len();
        let lane = |place: &Place| place.lane * stride..(place.lane + 1) * stride;
        for (pieces, counts) in &mut self.long_documents {
            let before = counts.clone();
            for place in pieces.iter() {
                tally::add(counts, 1, &self.groups[place.group].counts[lane(place)]);
                tally::add(counts, -1, &before);
            }
            for place in pieces.iter() {
                self.groups[place.group].counts[lane(place)].copy_from_slice(counts);
            }
        }
    }
}
