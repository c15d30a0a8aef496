//! The perceptron, its splits, its search and its calibration.

mod common;

use common::{assert_close, assert_fails, same_on_any_threads, seeded};
use patlas::corpus::Inventions;
use patlas::metric::{Confusion, Reliability};
use patlas::mlp::{Balance, Calibration, FittedMlp, Mlp, Search, Split};
use patlas::ndarray::Array2;
use patlas::prelude::*;
use patlas::vectorize::TermMatrix;
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Rows of two signs, whose class is whether they differ. No line separates the classes.
fn exclusive_or(rows: usize) -> (TermMatrix, Vec<usize>) {
    let entries = (0..rows).map(|row| [(row % 2, 1.0), (2 + row / 2 % 2, 1.0)]);
    let classes = (0..rows).map(|row| (row ^ (row / 2)) % 2).collect();
    (TermMatrix::from_rows(4, entries).unwrap(), classes)
}

/// Rows of one term each. Class 1 has 5% of the first term's rows, and 35% of the second's.
fn rare_class() -> (TermMatrix, Vec<usize>) {
    let classes = (0..2000).map(|row| usize::from(row / 2 % 20 < [1, 7][row % 2])).collect();
    (TermMatrix::from_rows(2, (0..2000).map(|row| [(row % 2, 1.0)])).unwrap(), classes)
}

fn accuracy(model: &FittedMlp, matrix: &TermMatrix, classes: &[usize]) -> f64 {
    Confusion::new(classes, &model.predict(matrix).unwrap()).unwrap().accuracy().value
}

#[test]
fn logistic_regression_reaches_the_optimum_of_scikit_learn() {
    let rows = (0..60).map(|row| [(row % 8, 1.0), (row * row % 7, 0.5)]);
    let matrix = TermMatrix::from_rows(8, rows).unwrap();
    let classes: Vec<_> = (0..60).map(|row| (row % 8 + usize::from(row % 5 == 0)) % 3).collect();
    // LogisticRegression(C=2, class_weight=...).predict_proba, for the first three rows.
    let plain = [0.6881, 0.2656, 0.0463, 0.1078, 0.6873, 0.2048, 0.2637, 0.2132, 0.5231];
    let balanced = [0.6607, 0.2835, 0.0558, 0.1034, 0.6285, 0.2681, 0.2042, 0.1764, 0.6194];
    for (balance, expected) in [(Balance::None, plain), (Balance::Weights, balanced)] {
        for (batch_size, tolerance) in [(60, 2e-4), (6, 5e-3)] {
            let mlp = Mlp::logistic()
                .l2(0.5)
                .balance(balance)
                .batch_size(batch_size)
                .epochs(600)
                .learning_rate(0.05);
            let scores = mlp.fit(&matrix, &classes).unwrap().scores(&matrix).unwrap().exp();
            for (at, expected) in expected.into_iter().enumerate() {
                assert_close(
                    scores[[at / 3, at % 3]] / scores.row(at / 3).sum(),
                    expected,
                    tolerance,
                );
            }
        }
    }
}

#[test]
fn hidden_layers_learn_what_a_line_cannot() {
    let (matrix, classes) = exclusive_or(400);
    let learnt = |mlp: Mlp| accuracy(&mlp.fit(&matrix, &classes).unwrap(), &matrix, &classes);
    assert!(learnt(Mlp::logistic()) <= 0.75);
    assert_eq!(learnt(Mlp::new([16])), 1.0);
    assert_eq!(learnt(Mlp::new([70, 9]).dropout(0.1)), 1.0);
}

#[test]
fn early_stopping_keeps_the_best_epoch() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut noise = |rows| {
        let mut entry = |_| (random.random_range(0..300), 1.0);
        let entries: Vec<Vec<_>> = (0..rows).map(|_| (0..10).map(&mut entry).collect()).collect();
        let classes: Vec<_> = (0..rows).map(|row| row % 2).collect();
        (TermMatrix::from_rows(300, entries).unwrap(), classes)
    };
    let ((matrix, classes), (held_out, truth)) = (noise(200), noise(100));
    let mlp = Mlp::new([16]).batch_size(16).patience(Some(3));
    let model = mlp.fit_validated((&matrix, &classes), (&held_out, &truth), &Context::default());
    let model = model.unwrap();

    let history = model.history();
    assert_eq!(history.len(), model.kept_epoch() + 4);
    assert!(history[history.len() - 1].training.loss < history[0].training.loss);
    let probabilities = model.probabilities(&held_out).unwrap();
    let loss: f32 = (0..100).map(|row| -probabilities[[row, truth[row]]].ln() / 100.0).sum();
    let losses: Vec<_> = history.iter().map(|epoch| epoch.validation.unwrap().loss).collect();
    assert_close(loss, losses[model.kept_epoch()], 1e-5);
    assert_close(loss, losses.into_iter().fold(f64::MAX, f64::min), 1e-4);
}

#[test]
fn balancing_moves_the_classes_but_not_the_probabilities() {
    let (matrix, classes) = rare_class();
    for (balance, second) in [(Balance::None, 0), (Balance::Weights, 1), (Balance::Oversample, 1)] {
        let model = Mlp::logistic().balance(balance).fit(&matrix, &classes).unwrap();
        assert_eq!(model.predict(&matrix).unwrap()[..2], [Some(0), Some(second)]);
        let probabilities = model.probabilities(&matrix).unwrap();
        assert_close(probabilities[[0, 1]], 0.05, 0.015);
        assert_close(probabilities[[1, 1]], 0.35, 0.015);
    }
}

#[test]
fn a_result_depends_on_the_seed_and_the_row_alone() {
    let (matrix, classes) = exclusive_or(700);
    let mlp = Mlp::new([20]).dropout(0.3).epochs(3).balance(Balance::Oversample);
    let (model, all) = same_on_any_threads(|| {
        let model = mlp.fit(&matrix, &classes).unwrap();
        (model.clone(), model.probabilities(&matrix).unwrap())
    });
    assert_eq!(model.probabilities(&matrix.select(&[601])).unwrap().row(0), all.row(601));
    assert_ne!(mlp.seed(1).fit(&matrix, &classes).unwrap(), model);
}

#[test]
fn an_empty_row_has_no_class_and_a_class_of_one_row_is_learnt() {
    let rows = [vec![(0, 1.0)], vec![(0, 2.0)], vec![(1, 1.0)], vec![]];
    let matrix = TermMatrix::from_rows(2, rows).unwrap();
    let model = Mlp::new([8]).fit(&matrix, &[0, 0, 1, 0]).unwrap();
    assert_eq!(model.predict(&matrix).unwrap(), [Some(0), Some(0), Some(1), None]);
    assert_eq!(model.probabilities(&matrix).unwrap().row(3).sum(), 0.0);
}

#[test]
fn bad_input_names_its_cause() {
    let (matrix, classes) = exclusive_or(40);
    let fails = |mlp: Mlp, cause| assert_fails(mlp.fit(&matrix, &classes), cause);
    fails(Mlp::new([0]), "a layer's size");
    fails(Mlp::new([usize::MAX]), "number of weights");
    fails(Mlp::new([4]).dropout(1.0), "dropout");
    fails(Mlp::new([4]).batch_size(0), "batch_size");
    fails(Mlp::new([4]).epochs(0), "epochs");
    fails(Mlp::new([4]).l2(f32::NAN), "l2");
    fails(Mlp::new([4]).validation_share(1.0), "share");
    fails(Mlp::new([4, 4]).learning_rate(1e30), "overflowed");
    for mlp in [Mlp::logistic(), Mlp::new([4])] {
        assert_fails(mlp.fit(&matrix, &[1; 40]), "too few classes");
        assert_fails(mlp.fit(&matrix.select(&[]), &[]), "too few classes");
        assert_fails(mlp.fit(&matrix, &[0, 1]), "one per row");
        assert_fails(mlp.fit(&matrix, &[usize::MAX; 40]), "number of classes");
    }
    let model = Mlp::logistic().fit(&matrix, &classes).unwrap();
    assert_fails(model.predict(&rare_class().0), "columns");
    let context = Context::default();
    context.cancel();
    assert_fails(Mlp::logistic().fit_with(&matrix, &classes, &context), "cancelled");
}

#[test]
fn a_network_saves_and_is_checked_when_loaded() {
    let (matrix, classes) = exclusive_or(40);
    let model = Mlp::new([5, 3]).epochs(2).fit(&matrix, &classes).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    model.save(&file).unwrap();
    assert_eq!(FittedMlp::load(&file).unwrap(), model);

    let mut stored = serde_json::to_value(&model).unwrap();
    stored["network"].as_array_mut().unwrap().remove(1);
    let error = serde_json::from_value::<FittedMlp>(stored).unwrap_err();
    assert!(error.to_string().contains("do not fit together"), "{error}");
}

#[test]
fn the_search_ranks_every_point_of_its_grid() {
    let (matrix, classes) = exclusive_or(80);
    let rows = (&matrix, &classes[..]);
    let base = Mlp::new([]).epochs(30).learning_rate(0.02);
    let search =
        Search::default().layers([0, 1]).units([8, 16]).batch_sizes([8]).dropouts([0.0, 0.5]);
    let run = |search: &Search| search.run(&base, rows, rows);
    let trials = same_on_any_threads(|| run(&search).unwrap());
    assert_eq!(trials.len(), 6);
    assert!(trials.is_sorted_by_key(|trial| trial.validation.loss));
    assert_eq!((trials[0].hidden.len(), trials[0].dropout), (1, 0.0));
    let best = trials[0].apply(&base).fit(&matrix, &classes).unwrap();
    assert_eq!(accuracy(&best, &matrix, &classes), 1.0);
    assert_fails(run(&search.units([])), "networks to try");
}

#[test]
fn calibration_undoes_balancing_and_overconfidence() {
    // Each class raises its own score by 1 over unit noise, so that the scores are exact log odds
    // for even classes. They are then tripled, and the classes are uneven.
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let classes: Vec<_> = (0..6000).map(|row| [0, 0, 0, 0, 0, 0, 0, 1, 1, 2][row % 10]).collect();
    let scores = Array2::from_shape_fn((6000, 3), |(row, class)| {
        3.0 * (f32::from(classes[row] == class)
            + random.sample::<f32, _>(rand_distr::StandardNormal))
    });
    let calibration = Calibration::fit(scores.view(), &classes).unwrap();
    let probabilities = calibration.probabilities(scores.view()).unwrap();
    let odds = (scores.row(0).to_owned() / 3.0).exp() * patlas::ndarray::arr1(&[0.7, 0.2, 0.1]);
    (0..3)
        .for_each(|class| assert_close(probabilities[[0, class]], odds[class] / odds.sum(), 0.02));
    let forecasts = probabilities.indexed_iter().map(|((row, c), &p)| (p, classes[row] == c));
    assert!(Reliability::new(forecasts).unwrap().error() < 0.01);
}

#[test]
fn calibration_promises_nothing_that_it_has_not_seen() {
    let scores = Array2::from_shape_fn((6, 2), |(row, class)| f32::from(row % 2 == class));
    let first = |classes: &[usize]| {
        let calibration = Calibration::fit(scores.view(), classes).unwrap();
        calibration.probabilities(scores.view()).unwrap()[[0, 0]]
    };
    assert!((0.8..0.97).contains(&first(&[0, 1, 0, 1, 0, 1])));
    assert!((0.5..0.51).contains(&first(&[1, 0, 1, 0, 1, 0])));
    assert_fails(Calibration::fit(scores.view(), &[2; 6]), "columns of scores");
}

#[test]
fn splits_are_stratified() {
    let classes: Vec<_> = (0..101).map(|row| if row == 100 { 2 } else { row / 80 }).collect();
    let inventions = Inventions::distinct(101);
    let tested =
        |split: &Split| [0, 1].map(|c| split.pick(&classes).1.iter().filter(|&&x| x == c).count());
    let split = Split::hold_out(&classes, &inventions, 0.75, 1).unwrap();
    assert_eq!((tested(&split), split.train.last()), ([60, 15], Some(&100)));
    let folds = Split::folds(&classes, &inventions, 4, 1).unwrap();
    assert!(folds.iter().all(|fold| tested(fold) == [20, 5]));
    assert_ne!(Split::folds(&classes, &inventions, 4, 2).unwrap(), folds);
    assert_fails(Split::folds(&classes, &inventions, 1, 1), "folds is 1");
    assert_fails(Split::folds(&classes, &inventions, 102, 1), "too few inventions");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_invention_is_on_both_sides(rows in prop::collection::vec((0..25, 0..3_usize), 20..80), seed: u64) {
        let document = |&(family, _): &(i32, _)| {
            Document::new("", "", format!("A valve seat of type {family} is pressed into a pump housing and sealed there with a ring of rubber."))
        };
        let corpus: Corpus = rows.iter().map(document).collect();
        let classes: Vec<_> = rows.iter().map(|row| row.1).collect();
        let mut splits = Split::folds(&classes, corpus.inventions(), 3, seed).unwrap();
        let mut tested: Vec<_> = splits.iter().flat_map(|split| split.test.clone()).collect();
        tested.sort_unstable();
        prop_assert!(tested.into_iter().eq(0..rows.len()));
        splits.push(Split::hold_out(&classes, corpus.inventions(), 0.3, seed).unwrap());
        for split in splits {
            let (train, test) = split.pick(&rows);
            prop_assert_eq!(train.len() + test.len(), rows.len());
            prop_assert!(train.iter().all(|a| test.iter().all(|b| a.0 != b.0)));
        }
    }
}
