//! The search against brute force.

mod common;

use common::{assert_close, assert_fails, same_on_any_threads, seeded};
use patlas::Context;
use patlas::ndarray::{Array2, ArrayView1, array};
use patlas::neighbours::{Agreement, Graph, Index, Measure, Mixture, Search, Weights};
use patlas::store::Saved;
use patlas::vectorize::TermMatrix;
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Small whole numbers, so that sums are exact and ties abound. Later columns are rarer.
fn counts(rows: usize, columns: usize, seed: u64) -> Array2<f32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_fn((rows, columns), |(_, column)| {
        let present = random.random_bool(0.6 / (1.0 + column as f64));
        if present { f32::from(random.random_range(1..4_u8)) } else { 0.0 }
    })
}

fn sparse(array: &Array2<f32>) -> TermMatrix {
    let rows = array.outer_iter().map(|row| row.into_iter().copied().enumerate());
    TermMatrix::from_rows(array.ncols(), rows).unwrap()
}

fn score(measure: Measure, a: ArrayView1<f32>, b: ArrayView1<f32>) -> f32 {
    match measure {
        Measure::Dot => a.dot(&b),
        Measure::Cosine => a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt(),
        Measure::Euclidean => (a.dot(&a) + b.dot(&b) - 2.0 * a.dot(&b)).sqrt(),
        _ => {
            let (p, q) = (&a / a.sum(), &b / b.sum());
            let bits = |x: f32, y: f32| if x > 0.0 { x * (2.0 * x / (x + y)).log2() } else { 0.0 };
            p.iter()
                .zip(&q)
                .map(|(&p, &q)| (bits(p, q) + bits(q, p)) / 2.0)
                .sum::<f32>()
                .abs()
                .sqrt()
        }
    }
}

fn brute_force(
    (measure, is_sparse): (Measure, bool),
    query: ArrayView1<f32>,
    rows: &Array2<f32>,
    count: usize,
    allowed: impl Fn(usize) -> bool,
) -> Vec<(usize, f32)> {
    let mut all: Vec<_> = (0..rows.nrows())
        .filter(|&row| allowed(row) && query.sum() > 0.0 && rows.row(row).sum() > 0.0)
        .map(|row| (row, score(measure, query, rows.row(row))))
        .filter(|&(_, score)| !is_sparse || measure.is_distance() || score > 0.0)
        .collect();
    let sign = if measure.is_distance() { 1.0 } else { -1.0 };
    all.sort_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
    all.truncate(count);
    all
}

fn listed(graph: &Graph, query: usize) -> Vec<(usize, f32)> {
    graph.of(query).iter().map(|near| (near.row(), near.score())).collect()
}

fn index(rows: &Array2<f32>, (measure, is_sparse): (Measure, bool)) -> Index {
    if is_sparse { Index::new(&sparse(rows), measure) } else { Index::new(rows, measure) }.unwrap()
}

/// The cases whose scores are exact on whole numbers: a measure, and whether rows are sparse.
const EXACT: [(Measure, bool); 4] = [
    (Measure::Dot, true),
    (Measure::Dot, false),
    (Measure::Euclidean, true),
    (Measure::Euclidean, false),
];

fn allowed(query: usize, row: usize) -> bool {
    !(query + 2 * row).is_multiple_of(5)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn top_k_equals_brute_force(rows in 0..300_usize, columns in 1..90_usize, count in 1..40_usize, seed: u64) {
        let (rows, queries) = (counts(rows, columns, seed), counts(7, columns, !seed));
        for case in EXACT {
            let (index, search) = (index(&rows, case), Search::top(count).only(allowed));
            let graph = index.all_pairs(&search).unwrap();
            prop_assert_eq!(graph.len(), rows.nrows());
            for (i, row) in rows.outer_iter().enumerate().step_by(5) {
                let expected = brute_force(case, row, &rows, count, |j| i != j && allowed(i, j));
                prop_assert_eq!(listed(&graph, i), expected);
            }
            let graph = if case.1 { index.query(&sparse(&queries), &search) } else { index.query(&queries, &search) };
            for (i, query) in queries.outer_iter().enumerate() {
                let expected = brute_force(case, query, &rows, count, |j| allowed(i, j));
                prop_assert_eq!(listed(graph.as_ref().unwrap(), i), expected);
            }
        }
    }
}

#[test]
fn many_tiles_equal_brute_force_on_any_threads() {
    for case in EXACT {
        let rows = counts(if case.1 { 4200 } else { 700 }, 100, 1);
        let index = index(&rows, case);
        let graph = same_on_any_threads(|| index.all_pairs(&Search::top(6).only(allowed)).unwrap());
        for (i, row) in rows.outer_iter().enumerate().step_by(97) {
            let expected = brute_force(case, row, &rows, 6, |j| i != j && allowed(i, j));
            assert_eq!(listed(&graph, i), expected, "{case:?}, row {i}");
        }
    }
}

#[test]
fn cosine_and_jensen_shannon_match_their_definitions() {
    let rows = counts(300, 40, 2);
    for case in [(Measure::Cosine, true), (Measure::Cosine, false), (Measure::JensenShannon, false)]
    {
        let graph = index(&rows, case).all_pairs(&Search::top(usize::MAX)).unwrap();
        for (i, row) in rows.outer_iter().enumerate().step_by(11) {
            let expected = brute_force(case, row, &rows, usize::MAX, |j| i != j);
            assert_eq!(graph.of(i).len(), expected.len());
            for (near, (_, at_rank)) in graph.of(i).iter().zip(expected) {
                let own = score(case.0, row, rows.row(near.row()));
                assert_close(near.score().powi(2), at_rank.powi(2), 1e-5);
                assert_close(near.score().powi(2), own.powi(2), 1e-5);
            }
        }
    }
}

#[test]
fn a_row_alone_gets_the_bits_that_it_gets_among_all_pairs() {
    let rows = counts(2300, 200, 3).mapv(f32::sqrt);
    for case in [(Measure::Cosine, true), (Measure::Euclidean, true), (Measure::Cosine, false)] {
        let index = index(&rows, case);
        let graph = index.all_pairs(&Search::top(5)).unwrap();
        for row in [0, 1000, 2299] {
            let alone = index.query_rows(&[row], &Search::top(5).only(|_, other| other != row));
            assert_eq!(alone.unwrap().of(0), graph.of(row));
        }
    }
}

#[test]
fn a_mixture_equals_brute_force_on_the_weighted_mean() {
    let (a, b) = (counts(2400, 30, 5), counts(2400, 6, 6));
    let (first, second) = (index(&a, (Measure::Dot, true)), index(&b, (Measure::Dot, false)));
    for (weight, total) in [(3.0, 4.0), (-0.5, 1.0)] {
        let mixture = Mixture::from(&first).plus(weight, &second).unwrap();
        let graph = mixture.all_pairs(&Search::top(8)).unwrap();
        for i in (0..2400).step_by(149).filter(|&i| a.row(i).sum() > 0.0) {
            let scores = (a.dot(&a.row(i)) + weight * b.dot(&b.row(i))) / total;
            let mut expected: Vec<_> = scores.into_iter().enumerate().collect();
            expected.retain(|&(j, _)| j != i && a.row(j).sum() > 0.0);
            expected.sort_by(|x, y| y.1.total_cmp(&x.1));
            assert_eq!(listed(&graph, i), expected[..8]);
        }
    }
    let distances = index(&b, (Measure::Euclidean, false));
    assert_fails(Mixture::from(&first).plus(1.0, &distances), "a similarity");
}

#[test]
fn agreement_matches_a_worked_example() {
    // The ranks differ by 1, 1, 2, 0 and 2, so the correlation is 1 - 6 * 10 / (5 * 24).
    let agreement = Agreement::of(&[10, 11, 12, 13, 14], &[11, 10, 14, 13, 12], 2).unwrap();
    assert_eq!(agreement.overlaps, [1.0, 0.5, 0.0]);
    assert_eq!(agreement.chance, [0.4, 0.4, 0.2]);
    assert_eq!(agreement.rank_correlation, 0.5);
    assert_fails(Agreement::of(&[1, 1], &[1, 2], 2), "once in each ranking");
}

#[test]
fn copies_are_at_distance_zero() {
    let rows = array![[0.3, 0.11, 0.59], [0.2, 0.7, 0.1], [0.3, 0.11, 0.59]];
    for case in [(Measure::Euclidean, true), (Measure::JensenShannon, false)] {
        assert_eq!(listed(&index(&rows, case).all_pairs(&Search::top(1)).unwrap(), 0), [(2, 0.0)]);
    }
}

#[test]
fn smoothing_moves_towards_the_neighbours_and_leaves_the_lonely() {
    let rows = sparse(&array![[1.0, 1.0], [3.0, 0.0], [0.0, 1.0], [0.0, 0.0]]);
    let graph = Index::new(&rows, Measure::Dot).unwrap().all_pairs(&Search::top(2)).unwrap();
    let smooth = |weights| graph.smooth_scores(&[0.0, 8.0, 4.0, 7.0], 0.5, weights).unwrap();
    assert_eq!(smooth(Weights::Equal), [3.0, 4.0, 2.0, 7.0]);
    assert_eq!(smooth(Weights::Similarity), [3.5, 4.0, 2.0, 7.0]);
    assert_eq!(listed(&graph.truncated(1), 0), [(1, 3.0)]);
    assert_fails(graph.smooth_scores(&[1.0], 0.5, Weights::Equal), "expected 4 rows");
}

#[test]
fn an_index_saves_and_loads() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for case in [(Measure::Cosine, true), (Measure::JensenShannon, false)] {
        let index = index(&counts(50, 9, 4), case);
        index.save(file.path()).unwrap();
        let search = |index: Index| index.all_pairs(&Search::top(3)).unwrap();
        assert_eq!(search(Index::load(file.path()).unwrap()), search(index));
    }
}

#[test]
fn bad_input_is_named() {
    let rows = array![[1.0, -2.0], [0.0, 1.0]];
    assert_fails(Index::new(&array![[1.0, f32::NAN]], Measure::Cosine), "row 0, column 1 is NaN");
    assert_fails(Index::new(&rows, Measure::JensenShannon), "is -2");
    assert_fails(Index::new(&sparse(&rows.abs()), Measure::JensenShannon), "sparse rows");
    let index = Index::new(&rows, Measure::Cosine).unwrap();
    assert_fails(index.all_pairs(&Search::top(0)), "number of neighbours is 0");
    assert_fails(index.query(&array![[1.0]], &Search::top(1)), "expected 2 columns");
    assert_fails(index.query(&sparse(&rows), &Search::top(1)), "is sparse");
    assert_fails(index.query_rows(&[2], &Search::top(1)), "below 2");
    let context = Context::default();
    context.cancel();
    assert_fails(index.all_pairs(&Search::top(1).context(&context)), "cancelled");
}
