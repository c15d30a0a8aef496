//! LSA against a dense SVD, and NMF against scikit-learn.

mod common;

use common::{assert_close, assert_fails, same_on_any_threads, seeded};
use patlas::TopicId;
use patlas::ndarray::{Array2, ArrayView2, Axis, array, aview1};
use patlas::prelude::*;
use patlas::topic::{AnyFittedModel, AnyTopicModel, FittedLsa, FittedNmf, Loss, Lsa, Nmf};
use patlas::vectorize::TermMatrix;
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn sparse(dense: &Array2<f64>) -> TermMatrix {
    let rows = dense.rows().into_iter();
    let entries = rows.map(|row| row.into_iter().map(|&value| value as f32).enumerate());
    TermMatrix::from_rows(dense.ncols(), entries).unwrap()
}

/// Counts in which early terms are common, and each row favours the terms of one of 5 subjects.
fn counts(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        let chance = 0.5 / (1 + column) as f64 + if row % 5 == column % 5 { 0.4 } else { 0.04 };
        if random.random_bool(chance) { f64::from(random.random_range(1..4)) } else { 0.0 }
    })
}

/// Every singular value, largest first, by one-sided Jacobi rotations.
fn dense_singular_values(matrix: &Array2<f64>) -> Vec<f64> {
    let short_side = Axis(usize::from(matrix.ncols() < matrix.nrows()));
    let mut vectors: Vec<_> = matrix.axis_iter(short_side).map(|vector| vector.to_vec()).collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for _ in 0..10 {
        for (i, j) in (0..vectors.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let [a, b] = vectors.get_disjoint_mut([i, j]).unwrap();
            let (sin, cos) = (0.5 * (2.0 * dot(a, b)).atan2(dot(b, b) - dot(a, a))).sin_cos();
            for (a, b) in a.iter_mut().zip(b) {
                (*a, *b) = (cos * *a - sin * *b, sin * *a + cos * *b);
            }
        }
    }
    let mut values: Vec<_> = vectors.iter().map(|vector| dot(vector, vector).sqrt()).collect();
    values.sort_by(|a, b| b.total_cmp(a));
    values
}

#[track_caller]
fn assert_near(found: ArrayView2<'_, f32>, expected: &Array2<f64>, tolerance: f64) {
    assert_eq!(found.dim(), expected.dim());
    found
        .iter()
        .zip(expected)
        .for_each(|(&found, &expected)| assert_close(found, expected, tolerance));
}

/// Checks that `model` is the SVD of `matrix` that has these singular values.
#[track_caller]
fn assert_decomposes(model: &FittedLsa, matrix: &Array2<f64>, values: &[f64]) {
    assert_eq!(model.rank(), values.len());
    let right = model.term_weights().mapv(f64::from);
    let coordinates = matrix.dot(&right.t());
    assert_near(model.documents().weights(), &coordinates, 1e-5 * values[0]);
    assert_near(right.dot(&right.t()).mapv(|x| x as f32).view(), &Array2::eye(values.len()), 1e-3);
    for (topic, &value) in values.iter().enumerate() {
        assert_close(model.singular_values()[topic], value, 1e-4 * value);
        assert_close(coordinates.column(topic).pow2().sum().sqrt(), value, 1e-4 * value);
        let strongest = right.row(topic).fold(0.0_f64, |largest, weight| largest.max(weight.abs()));
        assert!(right.row(topic).iter().any(|&weight| weight > 0.9999 * strongest));
    }
}

#[track_caller]
fn assert_matches_dense_svd(matrix: &Array2<f64>, topics: usize) {
    let model = Lsa::new(topics).fit(&sparse(matrix)).unwrap();
    assert_decomposes(&model, matrix, &dense_singular_values(matrix)[..topics]);
}

#[test]
fn lsa_matches_a_dense_svd_of_tall_and_wide_matrices() {
    assert_matches_dense_svd(&counts(260, 170, 1), 20);
    assert_matches_dense_svd(&counts(170, 260, 2), 20);
    assert_matches_dense_svd(&counts(90, 37, 3), 37);
}

#[test]
fn lsa_resolves_short_documents_beside_a_huge_one() {
    for mut matrix in [counts(200, 140, 4), counts(140, 200, 5)] {
        matrix.row_mut(3).mapv_inplace(|count| 500.0 * (count + 1.0));
        assert_matches_dense_svd(&matrix, 8);
    }
}

#[test]
fn centred_lsa_is_the_svd_of_the_centred_documents_that_are_not_empty() {
    for mut matrix in [counts(150, 60, 6), counts(60, 150, 7)] {
        matrix.row_mut(2).fill(0.0);
        let model = Lsa::new(9).centre(true).fit(&sparse(&matrix)).unwrap();
        let mut centred = &matrix - matrix.sum_axis(Axis(0)) / (matrix.nrows() - 1) as f64;
        centred.row_mut(2).fill(0.0);
        assert_decomposes(&model, &centred, &dense_singular_values(&centred)[..9]);
        assert_eq!(model.documents().assignments()[2], None);
    }
    let same = sparse(&Array2::from_elem((300, 200), 0.3));
    assert_fails(Lsa::new(2).centre(true).fit(&same), "in which the documents differ");
}

#[test]
fn lsa_finds_every_copy_of_a_repeated_singular_value() {
    let value = |i: usize| if i < 50 { 3.0 } else { 2.9 - i as f64 / 400.0 };
    for values in [(0..600).map(value).collect(), vec![1.0; 600]] {
        let matrix = Array2::from_diag(&aview1(&values));
        assert_decomposes(&Lsa::new(55).fit(&sparse(&matrix)).unwrap(), &matrix, &values[..55]);
    }
}

#[test]
fn lsa_says_what_rank_it_has() {
    let three = counts(3, 300, 8);
    let values = dense_singular_values(&three);
    assert_decomposes(&Lsa::new(10).fit(&sparse(&three)).unwrap(), &three, &values);

    let copies = three.select(Axis(0), &(0..675).map(|row| row % 3).collect::<Vec<_>>());
    let values: Vec<_> = values.iter().map(|value| value * 15.0).collect();
    for topics in [10, 1000] {
        assert_decomposes(&Lsa::new(topics).fit(&sparse(&copies)).unwrap(), &copies, &values);
    }
}

#[test]
fn a_loose_tolerance_keeps_the_leading_values() {
    let matrix = sparse(&counts(700, 500, 9));
    let [tight, loose] =
        [1e-5, 0.1].map(|tolerance| Lsa::new(30).tolerance(tolerance).fit(&matrix).unwrap());
    for (topic, (tight, loose)) in
        tight.singular_values().iter().zip(loose.singular_values()).enumerate()
    {
        assert_close(loose / tight, 1.0, if topic < 5 { 1e-4 } else { 0.05 });
    }
}

#[test]
fn lsa_assigns_the_largest_coordinate() {
    let model = Lsa::new(2).fit(&sparse(&array![[3.0, 0.0], [0.0, 2.0]])).unwrap();
    let placed = model.transform(&sparse(&array![[1.0, 2.0], [1.0, -2.0]])).unwrap();
    assert_eq!(placed.assignments(), [Some(TopicId(1)), Some(TopicId(0))]);
}

fn given_to_scikit_learn() -> TermMatrix {
    let entry = |(i, j): (usize, usize)| ((i * i + 3 * j + i * j * j) % 7) as f64 / 10.0;
    sparse(&Array2::from_shape_fn((8, 5), entry))
}

/// From `NMF(3, init="nndsvda", solver="mu", beta_loss=1, tol=0, max_iter=n)` of scikit-learn
/// 1.9.1, with each row of `components_` scaled to a sum of 1.
#[test]
fn kullback_leibler_follows_the_iterates_of_scikit_learn() {
    let first = array![
        [0.07832, 0.19153, 0.2901, 0.13543, 0.30462],
        [0.04426, 0.24511, 0.2195, 0.30237, 0.18876],
        [0.32278, 0.09541, 0.22508, 0.2016, 0.15514]
    ];
    let thirtieth = array![
        [0.0, 0.13602, 0.38875, 0.06294, 0.41229],
        [0.0002, 0.27392, 0.30961, 0.41099, 0.00528],
        [0.40275, 0.20018, 0.00719, 0.1763, 0.21359]
    ];
    let nmf = Nmf::new(3).loss(Loss::KullbackLeibler).tolerance(0.0);
    for (iterations, error, topics) in [(1, 1.67825, first), (30, 0.77091, thirtieth)] {
        let nmf = nmf.clone().iterations(iterations);
        let [quick, plain] = [true, false]
            .map(|on| nmf.clone().extrapolate(on).fit(&given_to_scikit_learn()).unwrap());
        assert_close(plain.error(), error, 1e-4);
        assert_near(plain.term_weights(), &topics, 1e-4);
        assert!(quick.error() < plain.error());
    }
}

/// From `NMF(3, init="nndsvda", solver="cd", tol=0, max_iter=n)` of scikit-learn 1.9.1, with each
/// row of `components_` scaled to a length of 1.
#[test]
fn nmf_follows_the_iterates_of_scikit_learn() {
    let matrix = given_to_scikit_learn();
    let first = array![
        [0.06612, 0.34159, 0.58632, 0.10195, 0.72442],
        [0.04749, 0.49996, 0.44677, 0.73666, 0.07426],
        [0.85014, 0.06947, 0.08719, 0.36835, 0.35939]
    ];
    let thirtieth = array![
        [0.01004, 0.16281, 0.70625, 0.14558, 0.67336],
        [0.10266, 0.53295, 0.46707, 0.69805, 0.0],
        [0.67821, 0.42446, 0.0, 0.21778, 0.55897]
    ];
    for (iterations, error, topics) in [(1, 0.63492, first), (30, 0.3934, thirtieth)] {
        let plain = Nmf::new(3).extrapolate(false).tolerance(0.0);
        let model = plain.iterations(iterations).fit(&matrix).unwrap();
        assert_eq!(model.iterations(), iterations);
        assert_close(model.error(), error, 2e-5);
        assert_near(model.term_weights(), &topics, 1e-4);
    }
}

#[test]
fn nmf_recovers_planted_subjects_at_any_scale() {
    let cases = [Loss::Frobenius, Loss::KullbackLeibler]
        .map(|loss| [1e-9, 1.0, 1e9].map(|scale| (loss, scale)));
    for &(loss, scale) in cases.as_flattened() {
        let model = Nmf::new(5).loss(loss).fit(&sparse(&(counts(100, 300, 10) * scale))).unwrap();
        let topics = model.documents().assignments();
        assert!((0..100).all(|row| topics[row] == topics[row % 5]));
        assert_eq!(model.documents().sizes(), [20; 5]);
    }
}

#[test]
fn extrapolation_reaches_the_same_error_sooner() {
    let matrix = sparse(&counts(300, 200, 11));
    let [quick, plain] = [true, false].map(|on| Nmf::new(12).extrapolate(on).fit(&matrix).unwrap());
    assert!(quick.iterations() < plain.iterations());
    assert_close(quick.error() / plain.error(), 1.0, 2e-3);
}

/// At the optimum, the error's slope is 0 along each topic in use, and uphill along the others.
#[test]
fn nmf_shares_sum_to_one_and_have_the_least_error() {
    let matrix = counts(150, 120, 12);
    let model = Nmf::new(20).fit(&sparse(&matrix)).unwrap();
    let topics = model.term_weights().mapv(f64::from);
    for (document, shares) in matrix.rows().into_iter().zip(model.documents().weights().rows()) {
        assert_close(shares.sum(), 1.0, 1e-5);
        let shape = shares.mapv(f64::from).dot(&topics);
        let fitted = &shape * (shape.dot(&document) / shape.dot(&shape));
        for (&slope, &share) in topics.dot(&(fitted - document)).iter().zip(shares) {
            assert!(slope > -5e-3 && (share == 0.0 || slope < 5e-3), "{slope} at {share}");
        }
    }
}

#[test]
fn nmf_takes_more_topics_than_the_matrix_has_rank() {
    let matrix = counts(2, 30, 13).select(Axis(0), &[0, 1].repeat(500));
    for topics in [6, 1000] {
        let model = Nmf::new(topics).iterations(20).fit(&sparse(&matrix)).unwrap();
        assert!(model.error() < 0.01 * matrix.pow2().sum().sqrt());
        assert_eq!((model.documents().topics(), model.documents().unassigned()), (topics, 0));
    }
}

fn models(topics: usize) -> [AnyTopicModel; 4] {
    let lsa = Lsa::new(topics);
    [
        AnyTopicModel::new(lsa.clone().centre(true)),
        AnyTopicModel::new(lsa),
        AnyTopicModel::new(Nmf::new(topics).iterations(15)),
        AnyTopicModel::new(Nmf::new(topics).iterations(15).loss(Loss::KullbackLeibler)),
    ]
}

#[test]
fn results_are_the_same_on_any_threads() {
    let matrix = sparse(&counts(700, 400, 14));
    for model in models(18) {
        same_on_any_threads(|| {
            let fitted = model.fit(&matrix).unwrap();
            (fitted.term_weights().to_owned(), fitted.documents().clone())
        });
    }
}

#[test]
fn a_document_gets_the_same_weights_in_the_fit_in_a_batch_and_alone() {
    let mut matrix = counts(100, 80, 15);
    matrix.row_mut(70).fill(0.0);
    let matrix = sparse(&matrix);
    for model in models(7) {
        let fitted = model.fit(&matrix).unwrap();
        let documents = fitted.documents();
        assert_eq!(&fitted.transform(&matrix).unwrap(), documents);
        for row in [0, 69, 99] {
            let alone = fitted.transform(&matrix.select(&[row])).unwrap();
            assert_eq!(alone.weights().row(0), documents.weights().row(row));
        }
        assert_eq!((documents.assignments()[70], documents.unassigned()), (None, 1));
        assert!(documents.weights().row(70).iter().all(|&weight| weight == 0.0));
        assert!(fitted.transform(&matrix.select(&[])).unwrap().is_empty());
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let matrix = sparse(&counts(6, 20, 16));
    let cancelled = Context::default();
    cancelled.cancel();
    for model in models(2) {
        assert_fails(model.fit(&matrix.select(&[])), "documents with a term");
        assert_fails(model.fit(&sparse(&Array2::zeros((3, 4)))), "documents with a term");
        assert_fails(model.fit(&sparse(&(Array2::eye(3) * 1e30))), "norm");
        assert_fails(model.fit(&matrix).unwrap().transform(&sparse(&Array2::eye(3))), "20 columns");
        let wide = TermMatrix::from_rows(u32::MAX as usize, [[(0, 1.0)], [(9, 1.0)]]).unwrap();
        assert_fails(model.fit(&wide), "above the limit");
        assert_fails(model.fit_with(&matrix, &cancelled), "cancelled");
    }
    for model in models(0).into_iter().chain(models(usize::MAX)) {
        assert_fails(model.fit(&matrix), "the number of topics");
    }
    assert_fails(Lsa::new(2).tolerance(f64::NAN).fit(&matrix), "tolerance");
    assert_fails(Nmf::new(2).tolerance(-1.0).fit(&matrix), "tolerance");
    assert_fails(Nmf::new(2).iterations(0).fit(&matrix), "iterations");
    assert_fails(Nmf::new(7).fit(&matrix), "too few documents");
    let negative = sparse(&-counts(6, 20, 16));
    assert_fails(Nmf::new(2).fit(&negative), "0 or more");
    assert_fails(Nmf::new(2).fit(&matrix).unwrap().transform(&negative), "0 or more");
}

#[test]
fn saved_models_give_the_same_answers_and_damaged_ones_never_panic() {
    let matrix = sparse(&counts(5, 8, 17));
    for model in models(2) {
        let fitted = model.fit(&matrix).unwrap();
        let bytes = postcard::to_stdvec(&fitted).unwrap();
        let loaded: AnyFittedModel = postcard::from_bytes(&bytes).unwrap();
        assert!(
            loaded.downcast_ref::<FittedLsa>().is_some()
                || loaded.downcast_ref::<FittedNmf>().is_some()
        );
        assert_eq!(&loaded.transform(&matrix).unwrap(), fitted.documents());
        for (at, byte) in (0..bytes.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte)))
        {
            let mut damaged = bytes.clone();
            damaged[at] = byte;
            if let Ok(loaded) = postcard::from_bytes::<AnyFittedModel>(&damaged) {
                assert!(loaded.transform(&matrix).map_or(true, |placed| placed.len() == 5));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_small_shape_is_factorised(rows in 1..40_usize, columns in 1..40_usize, topics in 1..40_usize, seed: u64) {
        let mut matrix = counts(rows, columns, seed);
        matrix[[0, 0]] = 1.0;
        let mut values = dense_singular_values(&matrix);
        values.retain(|&value| value > 1e-8);
        let kept = topics.min(rows).min(values.len());
        assert_decomposes(&Lsa::new(kept).fit(&sparse(&matrix)).unwrap(), &matrix, &values[..kept]);

        // No factorisation of this rank beats the SVD, and NMF's first topic alone is the SVD's.
        let error_beyond = |rank: usize| values[rank..].iter().map(|value| value * value).sum::<f64>().sqrt();
        let error = Nmf::new(topics.min(rows)).fit(&sparse(&matrix)).unwrap().error();
        let slack = 2e-3 * values[0];
        prop_assert!((error_beyond(kept) - slack..=error_beyond(1) + slack).contains(&error));
    }
}
