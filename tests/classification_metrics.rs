//! The scores of a classifier, against scikit-learn and against repeated sampling.

mod common;

use common::{assert_close, assert_fails};
use patlas::metric::{Confusion, Estimate, Reliability, average_precision};
use patlas::ndarray::arr2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn truth() -> Vec<usize> {
    (0..50).map(|row| row * row % 7 % 3).collect()
}

#[test]
fn scores_match_scikit_learn() {
    let truth = truth();
    let guess = |row: usize| if row.is_multiple_of(3) { row / 3 % 3 } else { truth[row] };
    let confusion = Confusion::new(&truth, &(0..50).map(guess).collect::<Vec<_>>()).unwrap();
    assert_eq!(confusion.counts(), arr2(&[[6, 1, 1], [3, 22, 3], [2, 2, 10]]));
    let Estimate { value, low, high, .. } = confusion.accuracy();
    let scores = (0..50).map(|row| (row * 5 % 11 + 3 * usize::from(truth[row] == 1)) as f32);
    let relevant: Vec<_> = truth.iter().map(|&class| class == 1).collect();
    for (found, expected) in [
        (value, 0.76),
        (low, 0.625_873_162),
        (high, 0.857_026_086),
        (confusion.baseline(), 0.56),
        (confusion.precision(0).unwrap().value, 0.545_454_545),
        (confusion.recall(1).unwrap().value, 0.785_714_286),
        (confusion.f1(1).unwrap().value, 0.830_188_679),
        (confusion.macro_f1().value, 0.725_351_114),
        (confusion.kappa().unwrap().value, 0.604_221_636),
        (average_precision(&relevant, &scores.collect::<Vec<_>>()).unwrap().value, 0.774_707_403),
    ] {
        assert_close(found, expected, 1e-8);
    }
}

#[test]
fn intervals_cover_the_true_score_about_95_times_in_100() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut sample = |rows: usize| {
        let mut class = || [0, 0, 0, 1, 1, 2][random.random_range(0..6)];
        let truth: Vec<_> = (0..rows).map(|_| class()).collect();
        let guess = |&class: &usize| {
            if random.random_bool(0.7) { class } else { random.random_range(0..3) }
        };
        let confusion =
            Confusion::new(&truth, &truth.iter().map(guess).collect::<Vec<_>>()).unwrap();
        let relevant: Vec<_> = truth.iter().map(|&class| class == 2).collect();
        let score = |&relevant: &bool| random.random::<f32>() + 0.5 * f32::from(relevant);
        let scores: Vec<_> = relevant.iter().map(score).collect();
        let precision = average_precision(&relevant, &scores).unwrap();
        let (f1, kappa) = (confusion.f1(2).unwrap(), confusion.kappa().unwrap());
        [confusion.accuracy(), f1, confusion.macro_f1(), kappa, precision]
    };
    let population = sample(300_000);
    let samples: Vec<_> = (0..1000).map(|_| sample(150)).collect();
    for (at, truth) in population.into_iter().enumerate() {
        let covers =
            |sample: &&[Estimate; 5]| (sample[at].low..=sample[at].high).contains(&truth.value);
        let covered = samples.iter().filter(covers).count();
        assert!((925..=995).contains(&covered), "score {at}: {covered}");
    }
}

#[test]
fn undefined_scores_are_absent() {
    let confusion = Confusion::new(&[0, 2, 2], &[Some(0), Some(0), None]).unwrap();
    assert_eq!((confusion.rows(), confusion.unclassified()), (3, 1));
    assert_eq!([confusion.f1(1), confusion.precision(2), confusion.recall(3)], [None; 3]);
    assert_close(confusion.macro_f1().value, 1.0 / 3.0, 1e-12);

    let unanimous = Confusion::new(&[0, 0], &[0, 0]).unwrap();
    assert_eq!(unanimous.kappa(), None);
    assert!(unanimous.macro_f1().low < 0.5);
    assert_eq!(average_precision(&[true, false], &[f32::NAN, -1.0]).unwrap().value, 0.5);

    assert_fails(Confusion::new::<usize>(&[], &[]), "too few rows");
    assert_fails(Confusion::new(&[0], &[0, 1]), "predictions");
    assert_fails(average_precision(&[false], &[1.0]), "relevant rows");
    assert_fails(Reliability::new([(1.5, true)]), "probability");
}

#[test]
fn reliability_compares_each_bin_with_what_came_true() {
    let reliability = Reliability::new([(0.25, true), (0.25, false), (1.0, true)]).unwrap();
    let bins = reliability.bins().iter().map(|b| (b.forecasts, b.predicted, b.observed.value));
    assert_eq!(bins.collect::<Vec<_>>(), [(2, 0.25, 0.5), (1, 1.0, 1.0)]);
    assert_close(reliability.error(), 0.5 / 3.0, 1e-12);
}
