//! Held-out perplexity by document completion.

use rand::RngExt;

use super::{count_tokens, one_row};
use crate::error::ensure;
use crate::numeric::mixture::Mixture;
use crate::numeric::random::{mix, stream};
use crate::numeric::rows::Rows;
use crate::numeric::simd::{add_scaled, vectorized};
use crate::topic::infer::{Inferrer, Patience};
use crate::vectorize::{Row, TermMatrix, Values};
use crate::{DEFAULT_SEED, Result};

/// `terms` holds each term's probability in every topic.
pub fn by_completion(terms: &Rows, prior: &[f32], held_out: &TermMatrix) -> Result<f64> {
    held_out.require_counts("perplexity")?;
    count_tokens(held_out)?;
    let (seen, unseen) = (half(held_out, true), half(held_out, false));
    let scored = count_tokens(&unseen)?;
    ensure::enough("held-out documents of two tokens or more", scored, 1)?;

    let prior = one_row(prior);
    let patience = Patience::THOROUGH;
    let inferrer = Inferrer { terms, prior: prior.row(0), variational: false, patience };
    let mut counts = inferrer.counts(&seen);

    let (mut mixture, mut log_likelihood) = (Mixture::default(), 0.0);
    for (document, row) in unseen.iter().enumerate() {
        vectorized!(simd => add_scaled(simd, counts.row_mut(document), 1.0, prior.row(0)));
        let shares = counts.values_mut(document);
        let sum: f32 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= sum);
        mixture.gather(terms, row.iter());
        log_likelihood += vectorized!(simd => mixture.log_likelihood(simd, counts.row(document)));
    }
    Ok((-log_likelihood / scored as f64).exp())
}

/// The seen or the unseen half of every document.
fn half(matrix: &TermMatrix, seen: bool) -> TermMatrix {
    let (shape, cost) = ((matrix.rows(), matrix.columns()), |row| matrix.row(row).len());
    TermMatrix::build(shape, Values::Counts, cost, |rows, builder| {
        for row in rows.map(|row| matrix.row(row)) {
            for ((&column, &count), drawn) in row.columns.iter().zip(row.values).zip(draw_half(row))
            {
                builder.push(column, if seen { drawn } else { count - drawn });
            }
            builder.end_row();
        }
    })
}

/// How many tokens of each entry fall in a random half, which depends on the row's terms alone.
fn draw_half(row: Row<'_>) -> impl Iterator<Item = f32> {
    let identity = row.columns.iter().fold(0, |hash, &column| mix(hash ^ u64::from(column)));
    let mut random = stream(DEFAULT_SEED, [identity]);
    let mut left: u32 = row.values.iter().map(|&count| count as u32).sum();
    let mut wanted = left.div_ceil(2);
    row.values.iter().map(move |&count| {
        let before = wanted;
        for _ in 0..count as u32 {
            wanted -= u32::from(random.random_range(0..left) < wanted);
            left -= 1;
        }
        (before - wanted) as f32
    })
}
