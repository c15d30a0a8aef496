//! The least squared error, by hierarchical alternating least squares (HALS).

use std::ops::Range;

use ndarray::Array2;
use rayon::prelude::*;

use super::{Factors, Nmf, Solution};
use crate::numeric::dense::{Gram, add_up};
use crate::numeric::hals::Descent;
use crate::numeric::rows::Rows;
use crate::numeric::simd::{Lanes, dot, vectorized};
use crate::numeric::sparse::{Sparse, TILE, tiles};
use crate::{Context, Result};

/// The most sweeps that placing a document takes. Topics that barely overlap take only a few.
const PLACING_SWEEPS: usize = 200;

// The momentum grows while the error falls, and an iteration without any follows a rise.
const LEAST_MOMENTUM: f32 = 0.5;
const MOST_MOMENTUM: f32 = 0.9;
const MOMENTUM_GROWTH: f32 = 1.1;

/// Alternates between `W` and `H`. The topics that it returns have a length of 1.
pub fn solve(
    settings: &Nmf,
    matrix: &Sparse<'_>,
    start: Factors,
    context: &Context,
) -> Result<Solution> {
    let Factors { documents, mut terms } = start;
    let mut documents = Documents::new(matrix, documents);
    let mut previous = terms.clone();
    let total = matrix.squared_norm();
    let (mut explained, mut iterations, mut momentum) = (f64::NEG_INFINITY, 0, 0.0_f32);
    while iterations < settings.iterations {
        extrapolate(&mut terms, &mut previous, momentum);
        let gram = documents.improve(&terms);
        let overlap = improve_terms(&mut terms, &documents.products, &gram);
        iterations += 1;
        context.step("factorising", iterations, settings.iterations)?;

        // |X - W H'|² = |X|² - (2 <X'W, H> - <W'W, H'H>)
        let pairs = gram.into_iter().zip(Gram::of(&terms));
        let now = 2.0 * overlap - pairs.map(|(w, h)| f64::from(w) * f64::from(h)).sum::<f64>();
        let gain = now - explained;
        explained = now;
        let overshot = gain < 0.0 && momentum > 0.0;
        if !overshot
            && settings.tolerance > 0.0
            && gain <= settings.tolerance * explained.min(total - explained)
        {
            break;
        }
        momentum = if overshot || !settings.extrapolate {
            0.0
        } else {
            (momentum * MOMENTUM_GROWTH).clamp(LEAST_MOMENTUM, MOST_MOMENTUM)
        };
    }
    scale_to_unit_columns(&mut terms);
    Ok(Solution { terms, error: (total - explained).max(0.0).sqrt(), iterations })
}

/// The `W` of least error for these topics, whose `H'H` is `gram`.
pub fn project(matrix: &Sparse<'_>, terms: &Rows, gram: &Array2<f32>) -> Array2<f32> {
    let room = || (Descent::new(gram), Rows::zeros(TILE, terms.columns()));
    matrix.by_tiles(terms.columns(), room, |(descent, products), rows, weights| {
        matrix.gather(rows, terms, products.vectors_mut());
        weights.fill(Lanes::ZERO);
        descent.improve(weights, products.vectors(), PLACING_SWEEPS);
    })
}

/// `W`, with room for `X'W`.
struct Documents<'a> {
    matrix: &'a Sparse<'a>,
    weights: Rows,
    shards: Vec<(Range<usize>, Rows)>,
    /// `X'W`
    products: Rows,
}

impl<'a> Documents<'a> {
    fn new(matrix: &'a Sparse<'a>, weights: Rows) -> Self {
        let products = Rows::zeros(matrix.width(), weights.columns());
        let shards = matrix.shards().into_iter().map(|rows| (rows, products.clone())).collect();
        Self { matrix, weights, shards, products }
    }

    /// Sweeps over `W`, and returns `W'W`. One pass over `X` does this and renews `X'W` too.
    fn improve(&mut self, terms: &Rows) -> Array2<f32> {
        let (matrix, stride, term_gram) = (self.matrix, terms.stride(), Gram::of(terms));
        let mut rest = self.weights.vectors_mut();
        let mut take =
            |rows: usize| rest.split_off_mut(..rows * stride).expect("shards lie within W");
        let parts: Vec<_> = self.shards.iter().map(|(rows, _)| take(rows.len())).collect();
        let grams = self.shards.par_iter_mut().zip(parts).map(|((rows, sums), weights)| {
            sums.vectors_mut().fill(Lanes::ZERO);
            let (mut descent, mut gram) = (Descent::new(&term_gram), Gram::new(terms.columns()));
            let mut products = vec![Lanes::ZERO; TILE * stride];
            for (tile, weights) in tiles(rows.clone()).zip(weights.chunks_mut(TILE * stride)) {
                matrix.gather(tile.clone(), terms, &mut products);
                descent.improve(weights, &products, 1);
                gram.add(weights);
                matrix.scatter(tile, weights, sums);
            }
            gram
        });
        let gram = Gram::total(&grams.collect::<Vec<_>>());
        add_up(
            &mut self.products,
            1.0,
            &self.shards.iter().map(|(_, sums)| sums).collect::<Vec<_>>(),
        );
        gram
    }
}

/// Sweeps over `H`, given `X'W` and `W'W`, and returns `<X'W, H>`.
fn improve_terms(terms: &mut Rows, products: &Rows, gram: &Array2<f32>) -> f64 {
    let tile = TILE * terms.stride();
    let tiles = terms.vectors_mut().par_chunks_mut(tile).zip(products.vectors().par_chunks(tile));
    let overlaps = tiles.with_min_len(4).map_init(
        || Descent::new(gram),
        |descent, (terms, products)| {
            descent.improve(terms, products, 1);
            f64::from(vectorized!(simd => dot(simd, terms, products)))
        },
    );
    overlaps.collect::<Vec<_>>().iter().sum()
}

/// `H = max(0, H + momentum * (H - previous))`, and `previous` becomes what `H` was.
fn extrapolate(terms: &mut Rows, previous: &mut Rows, momentum: f32) {
    let pairs = terms.vectors_mut().par_iter_mut().zip(previous.vectors_mut()).with_min_len(4096);
    pairs.for_each(|(terms, previous)| {
        let old = std::mem::replace(previous, *terms);
        for (weight, old) in terms.0.iter_mut().zip(old.0) {
            *weight = (*weight + momentum * (*weight - old)).max(0.0);
        }
    });
}

/// Weights on topics of one length can be compared.
fn scale_to_unit_columns(terms: &mut Rows) {
    let inverse = |&square: &f32| if square > 0.0 { square.sqrt().recip() } else { 0.0 };
    let scales = Gram::of(terms).diag().map(inverse);
    for term in 0..terms.len() {
        terms.values_mut(term).iter_mut().zip(&scales).for_each(|(weight, scale)| *weight *= scale);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::numeric::random::stream;
    use crate::numeric::simd::testing::same_at_every_level;
    use crate::vectorize::TermMatrix;

    /// One sweep of HALS over `w`, as it is written in a textbook.
    fn plain_sweep(x: &Array2<f64>, w: &mut Array2<f64>, h: &Array2<f64>) {
        let (products, gram) = (x.dot(h), h.t().dot(h));
        for topic in 0..w.ncols() {
            let step =
                (&products.column(topic) - w.dot(&gram.column(topic))) / gram[[topic, topic]];
            w.column_mut(topic)
                .zip_mut_with(&step, |weight, step| *weight = (*weight + step).max(0.0));
        }
    }

    #[test]
    fn every_level_follows_the_plain_solver_at_any_number_of_topics() {
        let mut random = stream(1, []);
        let mut draw = |shape, scale: f64| {
            Array2::from_shape_simple_fn(shape, || (random.random::<f64>() - 0.4).max(0.0) * scale)
        };
        let x = draw((201, 170), 1.0);
        let rows = x.rows().into_iter().map(|row| row.into_iter().map(|&x| x as f32).enumerate());
        let matrix = TermMatrix::from_rows(x.ncols(), rows).unwrap();
        let narrow = |factor: &Array2<f64>| Rows::from_array(factor.mapv(|x| x as f32).view());
        for topics in [3, 17, 100, 130] {
            // A start of the size of `x`, from which no topic dies.
            let scale = (5.0 / topics as f64).sqrt();
            let (mut w, mut h) =
                (draw((x.nrows(), topics), scale), draw((x.ncols(), topics), scale));
            let settings = Nmf::new(topics).iterations(3).tolerance(0.0).extrapolate(false);
            let (terms, error) = same_at_every_level(|| {
                let start = Factors { documents: narrow(&w), terms: narrow(&h) };
                let solution =
                    solve(&settings, &matrix.sparse(), start, &Context::default()).unwrap();
                (solution.terms.to_array(), solution.error)
            });
            for _ in 0..3 {
                plain_sweep(&x, &mut w, &h);
                plain_sweep(&x.t().to_owned(), &mut h, &w);
            }
            let plain = (&x - w.dot(&h.t())).pow2().sum().sqrt();
            assert!((error / plain - 1.0).abs() < 1e-4, "{topics} topics: {error}, not {plain}");
            let unit = &h / h.t().dot(&h).diag().sqrt();
            assert!(
                terms
                    .iter()
                    .zip(unit)
                    .all(|(&found, plain)| (f64::from(found) - plain).abs() < 1e-3)
            );
        }
    }
}
