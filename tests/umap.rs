//! UMAP, and the approximate neighbours that it draws large maps from.

mod common;

use common::{assert_close, assert_fails, same_on_any_threads};
use patlas::ndarray::{Array2, ArrayView1, ArrayView2, Axis, array, concatenate};
use patlas::neighbours::{Graph, Index, Measure, Search};
use patlas::prelude::*;
use patlas::umap::{FittedUmap, Umap};
use patlas::vectorize::TermMatrix;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

const GROUPS: usize = 5;

/// Row `i` lies near axis `i % GROUPS`. The groups are so far apart that no edge joins two.
fn blobs(rows: usize, seed: u64) -> Array2<f32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_fn((rows, 8), |(row, column)| {
        random.random::<f32>() + if column == row % GROUPS { 5.0 } else { 0.0 }
    })
}

/// Row `i` draws its terms from those of group `i % GROUPS`.
fn texts(rows: usize) -> TermMatrix {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut terms = |row: usize| -> Vec<_> {
        let term = |slot: usize| {
            (
                row % GROUPS * 40 + slot * 8 + random.random_range(0..8_usize),
                random.random_range(1.0..2.0),
            )
        };
        (0..5).map(term).collect()
    };
    TermMatrix::from_rows(GROUPS * 40, (0..rows).map(&mut terms)).unwrap()
}

fn distance(a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// The other rows, nearest first.
fn ranking(rows: ArrayView2<'_, f32>, row: usize) -> Vec<usize> {
    let mut others: Vec<_> = (0..rows.nrows()).filter(|&other| other != row).collect();
    others.sort_by_cached_key(|&other| distance(rows.row(row), rows.row(other)).to_bits());
    others
}

/// Venna and Kaski's trustworthiness, for 10 neighbours.
fn trustworthiness(rows: ArrayView2<'_, f32>, map: ArrayView2<'_, f32>) -> f64 {
    let (n, k) = (rows.nrows(), 10);
    let penalty = |row| -> usize {
        let truth = ranking(rows, row);
        let rank = |seen: &usize| 1 + truth.iter().position(|other| other == seen).unwrap();
        ranking(map, row)[..k].iter().map(|seen| rank(seen).saturating_sub(k)).sum()
    };
    1.0 - 2.0 * (0..n).map(penalty).sum::<usize>() as f64 / (n * k * (2 * n - 3 * k - 1)) as f64
}

#[track_caller]
fn assert_groups_stay_apart(map: ArrayView2<'_, f32>) {
    for row in 0..map.nrows() {
        assert!(
            ranking(map, row)[..5].iter().all(|other| other % GROUPS == row % GROUPS),
            "row {row}"
        );
    }
}

#[track_caller]
fn assert_finite(map: &FittedUmap, rows: usize) {
    assert_eq!(map.points().dim(), (rows, 2));
    assert!(map.points().iter().all(|value| value.abs() < 100.0), "{}", map.points());
}

#[test]
fn unrolls_a_swiss_roll() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut rolled, mut flat) = (Vec::new(), Vec::new());
    for _ in 0..600 {
        let (angle, height) = (random.random_range(4.7..11.0_f32), random.random_range(0.0..15.0));
        rolled.push([angle * angle.cos(), height, angle * angle.sin()]);
        flat.push([angle * angle / 2.0, height]);
    }
    let map = Umap::default().measure(Measure::Euclidean).fit(&Array2::from(rolled)).unwrap();
    let found = trustworthiness(Array2::from(flat).view(), map.points());
    assert!(found > 0.99, "{found}");
}

#[test]
fn keeps_the_parts_of_a_disconnected_graph_apart() {
    for measure in [Measure::Cosine, Measure::Euclidean] {
        let umap = Umap::default().measure(measure);
        for map in [umap.fit(&blobs(200, 0)).unwrap(), umap.fit(&texts(200)).unwrap()] {
            assert_finite(&map, 200);
            assert_groups_stay_apart(map.points());
        }
    }
}

#[test]
fn the_scale_of_the_rows_does_not_matter() {
    let draw = |scale: f32| {
        Umap::default().measure(Measure::Euclidean).fit(&(blobs(100, 0) * scale)).unwrap()
    };
    for scale in [2.0_f32.powi(-30), 2.0_f32.powi(40)] {
        assert_eq!(draw(scale).points(), draw(1.0).points());
    }
}

#[test]
fn a_larger_minimum_distance_spreads_the_points() {
    let spacing = |min_distance| {
        let map = Umap::default().min_distance(min_distance).fit(&blobs(200, 0)).unwrap();
        let points = map.points();
        (0..200)
            .map(|row| distance(points.row(row), points.row(ranking(points, row)[0])))
            .sum::<f32>()
    };
    assert!(spacing(0.0) < spacing(0.3) && spacing(0.3) < spacing(1.0));
}

#[test]
fn the_seed_alone_decides_the_map() {
    let rows = blobs(1500, 0);
    let draw = |seed| Umap::default().epochs(10).seed(seed).fit(&rows).unwrap().points().to_owned();
    assert_ne!(same_on_any_threads(|| draw(1)), draw(2));
}

#[test]
fn draws_one_two_and_three_rows() {
    for rows in 1..=3 {
        let map = Umap::default().fit(&blobs(rows, 0)).unwrap();
        assert_finite(&map, rows);
        assert_eq!(map.unplaced().len(), usize::from(rows == 1));
        assert!(rows == 1 || map.points().row(0) != map.points().row(1));
        assert!(map.transform(&blobs(2, 1)).unwrap().iter().all(|value| value.is_finite()));
    }
}

#[test]
fn rows_without_neighbours_lie_outside() {
    let rows = [vec![(0, 1.0)], vec![], vec![(0, 2.0), (1, 1.0)], vec![(2, 1.0)]];
    let map = Umap::default().fit(&TermMatrix::from_rows(4, rows).unwrap()).unwrap();
    assert_finite(&map, 4);
    assert_eq!(map.unplaced(), [1, 3]);
    let outside = array![map.outside()];
    assert_eq!(map.points().row(1), outside.row(0));
    assert!([0, 2].iter().all(|&row| distance(map.points().row(row), outside.row(0)) >= 1.0));
    assert_eq!(map.transform(&TermMatrix::from_rows(4, [[(3, 1.0)]]).unwrap()).unwrap(), outside);

    let nothing = Umap::default().fit(&Array2::zeros((3, 2))).unwrap();
    assert_finite(&nothing, 3);
    assert_eq!(nothing.unplaced(), [0, 1, 2]);
}

#[test]
fn duplicates_stay_together() {
    let rows = blobs(GROUPS, 0);
    let copies = concatenate(Axis(0), &[rows.view(); 40]).unwrap();
    for measure in [Measure::Cosine, Measure::Euclidean] {
        let umap = Umap::default().measure(measure);
        let map = umap.fit(&copies).unwrap();
        assert_finite(&map, 200);
        assert_groups_stay_apart(map.points());
        assert_finite(&umap.fit(&Array2::ones((100, 3))).unwrap(), 100);
    }
}

#[test]
fn new_rows_join_their_group_alone_or_in_a_batch() {
    let (map, new) = (Umap::default().fit(&blobs(200, 0)).unwrap(), blobs(50, 1));
    let placed = map.transform(&new).unwrap();
    assert_groups_stay_apart(concatenate![Axis(0), map.points(), placed].view());
    let alone = map.transform(&new.select(Axis(0), &[17])).unwrap();
    assert_eq!(alone.row(0), placed.row(17));
    assert_eq!(map.transform(&blobs(0, 0)).unwrap().dim(), (0, 2));
}

#[test]
fn saves_and_loads() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rows) = (folder.path().join("map.patlas"), texts(60));
    let map = Umap::default().fit(&rows).unwrap();
    map.save(&path).unwrap();
    let loaded = FittedUmap::load(&path).unwrap();
    assert_eq!(loaded.points(), map.points());
    assert_eq!(loaded.transform(&rows).unwrap(), map.transform(&rows).unwrap());
}

#[test]
fn refuses_a_stored_map_that_contradicts_itself() {
    let stored = serde_json::to_value(Umap::default().fit(&blobs(3, 0)).unwrap()).unwrap();
    for (field, value, cause) in [
        ("/points", json!([[0.0, 0.0]]), "one per row"),
        ("/points/0/0", json!(1e30), "off the map"),
        ("/unplaced", json!([3]), "does not exist"),
        ("/settings/measure", json!("Euclidean"), "two measures"),
        ("/settings/min_distance", json!(7.0), "minimum distance"),
    ] {
        let mut damaged = stored.clone();
        *damaged.pointer_mut(field).unwrap() = value;
        let message = serde_json::from_value::<FittedUmap>(damaged).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn refuses_bad_settings_and_rows() {
    let (umap, rows) = (Umap::default, blobs(10, 0));
    assert_fails(umap().measure(Measure::Dot).fit(&rows), "the measure");
    assert_fails(umap().neighbours(0).fit(&rows), "neighbours");
    assert_fails(umap().neighbours(201).fit(&rows), "limit of 200");
    assert_fails(umap().min_distance(f32::NAN).fit(&rows), "minimum distance");
    assert_fails(umap().epochs(0).fit(&rows), "epochs");
    assert_fails(umap().fit(&blobs(0, 0)), "too few rows");
    assert_fails(umap().fit(&array![[1.0], [f32::NAN]]), "row 1, column 0");
    assert_fails(umap().fit(&rows).unwrap().transform(&array![[1.0]]), "columns");

    let context = Context::default();
    context.cancel();
    assert_fails(umap().fit_with(&rows, &context), "cancelled");
}

fn approximate(index: &Index) -> Graph {
    index.approximate_pairs(5, 0, &Context::default()).unwrap()
}

#[test]
fn approximate_neighbours_are_mostly_the_exact_ones() {
    let dense = Index::new(&blobs(4500, 0), Measure::Euclidean).unwrap();
    let sparse = Index::new(&texts(4500), Measure::Cosine).unwrap();
    // Sparse neighbours share a leader less often, as they may share no term with it.
    for (index, least_percent) in [(dense, 95), (sparse, 80)] {
        let found = same_on_any_threads(|| approximate(&index));
        let mut hits = 0;
        for (found, exact) in found.iter().zip(index.all_pairs(&Search::top(5)).unwrap().iter()) {
            for near in exact {
                let same: Vec<_> = found.iter().filter(|other| other.row() == near.row()).collect();
                assert!(same.len() <= 1);
                same.iter().for_each(|other| assert_close(other.score(), near.score(), 1e-5));
                hits += same.len();
            }
        }
        assert!(hits > 4500 * 5 * least_percent / 100, "{hits}");
    }
}

#[test]
fn approximate_search_ends_on_rows_that_are_all_alike_or_all_unlike() {
    let alike = Index::new(&Array2::ones((4200, 1)), Measure::Cosine).unwrap();
    assert!(approximate(&alike).iter().all(|found| found.len() == 5));
    let unlike = TermMatrix::from_rows(4200, (0..4200).map(|row| [(row, 1.0)])).unwrap();
    assert!(
        approximate(&Index::new(&unlike, Measure::Cosine).unwrap()).iter().all(<[_]>::is_empty)
    );
}
