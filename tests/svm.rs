//! The one-class SVM, against scikit-learn and against its own optimality conditions.

mod common;

use common::{assert_close, assert_fails, same_on_any_threads};
use patlas::Context;
use patlas::store::Saved;
use patlas::svm::{FittedOneClassSvm, Kernel, OneClassSvm};
use patlas::vectorize::TermMatrix;

fn rows(range: std::ops::Range<usize>) -> TermMatrix {
    let row = |i: usize| {
        let used =
            move |j: &usize| (i * i * 3 + j * j * 5 + i * j + i / 7) % 11 < 3 || *j == i % 30;
        (0..30).filter(used).map(move |j| (j, (1 + (i * j + i) % 7) as f32 / 8.0))
    };
    TermMatrix::from_rows(30, range.map(row)).unwrap()
}

fn values(svm: &FittedOneClassSvm, matrix: &TermMatrix) -> Vec<f32> {
    svm.decision_values(matrix).unwrap().into_iter().map(Option::unwrap).collect()
}

/// The figures are `OneClassSVM(nu, kernel, tol=1e-6).fit(x[:60]).decision_function(x[60:68])`.
#[test]
fn decision_values_match_scikit_learn() {
    let polynomial = Kernel::Polynomial { degree: 3, offset: 1.0 };
    let sigmoid = Kernel::Sigmoid { offset: -0.5 };
    let cases: [(Kernel, f64, [f64; 8]); 5] = [
        (
            Kernel::Rbf,
            0.3,
            [-0.71848, -0.154251, -0.512963, 1.03622, -0.0277959, -0.747668, -0.641836, -0.56218],
        ),
        (
            Kernel::Rbf,
            0.005,
            [
                -0.0119177,
                -0.0024642,
                -0.0085254,
                0.0171783,
                -0.00047584,
                -0.012423,
                -0.0106366,
                -0.00922776,
            ],
        ),
        (
            Kernel::Linear,
            0.3,
            [2.16036, 0.532992, 3.24275, -1.77099, 0.451141, 1.68196, 1.9301, 2.5401],
        ),
        (
            polynomial,
            0.3,
            [5.29566, 0.655311, 8.36253, -4.5815, 0.144983, 4.35713, 3.90557, 5.82885],
        ),
        (
            sigmoid,
            0.3,
            [1.06562, 0.27491, 1.66398, -0.863655, 0.23881, 0.851541, 0.970519, 1.26896],
        ),
    ];
    for (kernel, nu, expected) in cases {
        let svm = OneClassSvm::new(nu).kernel(kernel).tolerance(1e-6).fit(&rows(0..60)).unwrap();
        let extreme = |pick| expected.into_iter().reduce(pick).unwrap();
        let range = extreme(f64::max as fn(f64, f64) -> f64) - extreme(f64::min);
        for (found, expected) in values(&svm, &rows(60..68)).into_iter().zip(expected) {
            assert_close(found, expected, 1e-4 * range);
        }
    }
}

#[test]
fn the_solution_is_optimal_with_more_support_vectors_than_a_tile() {
    let (matrix, nu) = (rows(0..2600), 0.85);
    let svm = OneClassSvm::new(nu).fit(&matrix).unwrap();
    assert_close(svm.alphas().iter().copied().map(f64::from).sum::<f64>(), nu * 2600.0, 1e-3);
    for (row, value) in values(&svm, &matrix).into_iter().enumerate() {
        let alpha = svm.support_rows().binary_search(&row).map_or(0.0, |at| svm.alphas()[at]);
        assert!(alpha == 1.0 || value > -2e-3, "row {row} is outside, but not at its bound");
        assert!(alpha == 0.0 || value < 2e-3, "row {row} is inside, but has weight");
    }
}

#[test]
fn cache_threads_and_batch_change_nothing() {
    let (examples, candidates) = (rows(0..200), rows(200..900));
    let with = |svm: OneClassSvm| values(&svm.fit(&examples).unwrap(), &candidates);
    let expected = same_on_any_threads(|| with(OneClassSvm::new(0.2)));
    assert_eq!(with(OneClassSvm::new(0.2).cache_bytes(0)), expected);
    assert_eq!(with(OneClassSvm::new(0.2).cache_bytes(10_000)), expected);
    let svm = OneClassSvm::new(0.2).fit(&examples).unwrap();
    assert_eq!(values(&svm, &rows(777..778)), [expected[577]]);
}

#[test]
fn an_empty_row_is_no_example_and_has_no_value() {
    let matrix = TermMatrix::from_rows(2, [vec![], vec![(0, 1.0)], vec![(1, 1.0)]]).unwrap();
    let svm = OneClassSvm::new(0.5).fit(&matrix).unwrap();
    assert_eq!(svm.support_rows(), [1, 2]);
    assert_eq!(svm.decision_values(&matrix).unwrap()[0], None);
    assert_fails(OneClassSvm::new(0.5).fit(&matrix.select(&[0])), "too few examples");
    assert_fails(OneClassSvm::new(0.5).fit(&rows(0..0)), "too few examples");
}

#[test]
fn one_example_and_a_nu_of_one_have_a_boundary() {
    for (count, nu) in [(1, 0.5), (1, 1.0), (20, 1.0)] {
        let svm = OneClassSvm::new(nu).fit(&rows(0..count)).unwrap();
        let innermost = values(&svm, &rows(0..count)).into_iter().fold(f32::MIN, f32::max);
        assert_close(innermost, 0.0, 1e-5);
    }
}

#[test]
fn bad_settings_and_input_are_refused() {
    let matrix = rows(0..10);
    for nu in [0.0, -0.1, 1.01, f64::NAN] {
        assert_fails(OneClassSvm::new(nu).fit(&matrix), "nu is");
    }
    let svm = || OneClassSvm::new(0.5);
    let polynomial = |degree, offset| svm().kernel(Kernel::Polynomial { degree, offset });
    assert_fails(svm().gamma(0.0).fit(&matrix), "gamma is");
    assert_fails(svm().tolerance(0.0).fit(&matrix), "tolerance is");
    assert_fails(polynomial(0, 1.0).fit(&matrix), "degree is");
    assert_fails(polynomial(2, f32::NAN).fit(&matrix), "offset is");
    assert_fails(polynomial(200, 9.0).fit(&matrix), "a kernel value is inf");

    let narrow = TermMatrix::from_rows(3, [[(0, 1.0)]]).unwrap();
    assert_fails(svm().fit(&matrix).unwrap().decision_values(&narrow), "expected 30 columns");
    let context = Context::default();
    context.cancel();
    assert_fails(svm().fit_with(&matrix, &context), "cancelled");
}

#[test]
fn it_saves_and_loads_and_is_checked_on_the_way_in() {
    let svm = OneClassSvm::new(0.3).fit(&rows(0..60)).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    svm.save(file.path()).unwrap();
    let loaded = FittedOneClassSvm::load(file.path()).unwrap();
    assert_eq!(values(&loaded, &rows(60..99)), values(&svm, &rows(60..99)));

    let mut stored = serde_json::to_value(&svm).unwrap();
    stored["alphas"].as_array_mut().unwrap().pop();
    assert!(serde_json::from_value::<FittedOneClassSvm>(stored).is_err());
}
