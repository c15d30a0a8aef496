//! The Dirichlet priors, and learning them by Minka's fixed-point iteration.

use serde::{Deserialize, Serialize};

use super::PRIORS;
use super::chain::Chain;
use crate::numeric::digamma::digamma_gain;

const FIXED_POINT_STEPS: usize = 10;
/// A learnt prior stays above this, so that a topic that has emptied can fill again.
const LEAST_LEARNT: f32 = 1e-4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Priors {
    /// α, one per topic.
    pub document: Vec<f32>,
    /// β, the same for every term.
    pub term: f32,
}

impl Priors {
    /// Moves the priors towards those under which the chain's counts are likeliest.
    pub fn optimize(&mut self, chain: &Chain) {
        let mut in_topic = vec![Histogram::default(); self.document.len()];
        let (mut lengths, mut in_term, mut totals) = <(Histogram, Histogram, Histogram)>::default();
        for (_, counts) in chain.document_counts() {
            let mut length = 0;
            for (histogram, count) in in_topic.iter_mut().zip(counts) {
                histogram.add(count as i32);
                length += count as i32;
            }
            lengths.add(length);
        }
        let term_counts = chain.term_counts();
        let mut counts = vec![0.0; self.document.len()];
        for term in 0..term_counts.terms() {
            term_counts.add_term_to(term, &mut counts);
            counts.iter_mut().for_each(|count| in_term.add(std::mem::take(count) as i32));
        }
        term_counts.totals.iter().for_each(|&count| totals.add(count));

        let terms = term_counts.terms() as f64;
        let scaled = |prior: f32, by: f64| (prior * by as f32).clamp(LEAST_LEARNT, *PRIORS.end());
        for _ in 0..FIXED_POINT_STEPS {
            let whole = lengths.gain(self.document.iter().copied().map(f64::from).sum());
            for (alpha, counts) in self.document.iter_mut().zip(&in_topic) {
                *alpha = scaled(*alpha, counts.gain(f64::from(*alpha)) / whole);
            }
            let beta = f64::from(self.term);
            self.term = scaled(self.term, in_term.gain(beta) / (terms * totals.gain(terms * beta)));
        }
    }
}

/// A multiset of counts, most of them small.
#[derive(Clone, Default)]
struct Histogram {
    /// How often each small count occurs.
    small: [u32; 32],
    large: Vec<u32>,
}

impl Histogram {
    fn add(&mut self, count: i32) {
        match self.small.get_mut(count as usize) {
            Some(times) => *times += 1,
            None => self.large.push(count as u32),
        }
    }

    /// The sum of `ψ(prior + count) - ψ(prior)`.
    fn gain(&self, prior: f64) -> f64 {
        let counts = (0..).zip(self.small).chain(self.large.iter().map(|&count| (count, 1)));
        counts.map(|(count, times)| f64::from(times) * digamma_gain(prior, count)).sum()
    }
}
