//! The alignment scores against the paper's tables, scikit-learn and enumeration.

mod common;

use std::collections::BTreeSet;
use std::iter::repeat_n;

use common::{assert_close, assert_fails, same_on_any_threads, seeded};
use patlas::TopicId;
use patlas::metric::*;
use proptest::prelude::*;

/// A negative number is a document without a topic.
fn topics(ids: impl IntoIterator<Item = i32>) -> Vec<Option<TopicId>> {
    ids.into_iter().map(|id| u32::try_from(id).ok().map(TopicId)).collect()
}

#[test]
fn table_4_follows_from_purity_and_dispersion() {
    // Purity, distinct topics out of 11, and H-index.
    #[rustfmt::skip]
    let pipelines = [
        (0.386, 1, 0.147), (0.391, 2, 0.248), (0.443, 1, 0.151), (0.462, 1, 0.152),
        (0.347, 6, 0.424), (0.323, 7, 0.429), (0.349, 8, 0.472), (0.365, 8, 0.486),
        (0.392, 1, 0.148), (0.428, 2, 0.255), (0.442, 1, 0.151), (0.452, 1, 0.151),
        (1.000, 1, 0.167), (0.641, 2, 0.283), (0.904, 1, 0.165), (0.953, 1, 0.166),
        (0.372, 2, 0.244), (0.378, 2, 0.245), (0.403, 2, 0.250), (0.411, 2, 0.252),
        (0.728, 2, 0.291), (0.585, 2, 0.277), (0.537, 4, 0.434), (0.696, 2, 0.288),
        (0.443, 1, 0.151), (0.441, 1, 0.151), (0.433, 1, 0.150), (0.468, 1, 0.152),
        (0.493, 5, 0.473), (0.522, 6, 0.533), (0.524, 6, 0.535), (0.483, 6, 0.512),
    ];
    for (purity, distinct, h_index) in pipelines {
        assert_close(HIndex::from_parts(purity, f64::from(distinct) / 11.0), h_index, 0.001);
    }
}

#[test]
fn table_6_gives_the_papers_best_index() {
    // The most frequent topic, its documents, and the category's documents.
    #[rustfmt::skip]
    let categories = [
        (10, 3, 9), (3, 4, 9), (9, 17, 36), (9, 8, 15), (5, 7, 22), (6, 6, 7),
        (7, 3, 8), (9, 5, 5), (9, 2, 5), (9, 5, 8), (9, 13, 32),
    ];
    let (mut labels, mut assigned) = (Vec::new(), Vec::new());
    for (name, (topic, most, size)) in ('a'..).zip(categories) {
        labels.extend(repeat_n(name, size));
        let others = (0..11).filter(|&other| other != topic).cycle();
        assigned.extend(repeat_n(topic, most).chain(others).take(size));
    }
    let alignment = Alignment::new(&labels, &topics(assigned)).unwrap();
    assert_close(alignment.h_index, 0.534555, 1e-6);
    assert_close(alignment.dispersion, 6.0 / 11.0, 1e-12);
    for (row, (topic, most, size)) in alignment.table.by_category().iter().zip(categories) {
        assert_eq!(row.topic, Some(TopicId(topic as u32)));
        assert_close(row.purity, most as f64 / size as f64, 1e-12);
    }
}

#[test]
fn table_7_names_each_topics_majority() {
    let alignment = Alignment::new(&["a", "a", "b", "b", "c"], &topics([4, 4, 4, 7, -1])).unwrap();
    let rows = alignment.table.by_topic();
    let rows: Vec<_> = rows.iter().map(|row| (row.topic.0, row.majority, row.categories)).collect();
    assert_eq!(rows, [(4, "a", 2), (7, "b", 1)]);
    assert_eq!(alignment.table.unassigned().to_vec(), [0, 0, 1]);
}

#[test]
fn clustering_scores_match_scikit_learn() {
    let long = (
        (0..2000).map(|i| i % 4).collect(),
        (0..2000).map(|i| if i % 3 > 0 { i % 4 } else { i * i % 7 }).collect(),
    );
    let mixed =
        (vec![0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2], vec![1, 1, 0, 2, 0, 0, 0, 2, 2, -1, 1, 2]);
    // AMI, NMI, ARI, and V-measure with beta 2.
    let cases: [((Vec<i32>, Vec<i32>), _); 6] = [
        (mixed, [0.246439059, 0.459920923, 0.211469534, 0.446783577]),
        (long, [0.443539902, 0.444678678, 0.461599014, 0.436374009]),
        ((vec![0, 0, 1, 1], vec![0, 0, 0, 0]), [0.0; 4]),
        ((vec![0, 0, 1, 1], vec![0, 1, 0, 1]), [-0.5, 0.0, -0.5, 0.0]),
        ((vec![0, 1, 2], vec![2, 0, 1]), [1.0; 4]),
        ((vec![0], vec![0]), [1.0; 4]),
    ];
    let metrics: [&dyn AlignmentMetric; 4] = [&Ami, &Nmi, &Ari, &VMeasure { beta: 2.0 }];
    for ((labels, assigned), expected) in cases {
        let table = Contingency::new(&Categories::new(&labels), &topics(assigned)).unwrap();
        for (metric, expected) in metrics.iter().zip(expected) {
            assert_close(metric.of(&table), expected, 1e-8);
        }
    }
}

#[test]
fn one_topic_for_all_is_not_zero_and_no_topic_is() {
    let labels = [1, 2, 3, 4];
    assert_close(HIndex.score(&labels, &topics([0; 4])).unwrap(), 2.0 / 5.0, 1e-12);
    let unassigned = Alignment::new(&labels, &topics([-1; 4])).unwrap();
    assert_eq!((unassigned.h_index, unassigned.chance), (0.0, 0.0));
}

#[test]
fn a_document_without_a_topic_counts_and_one_without_a_label_does_not() {
    let labels = [Some("a"), Some("a"), None, Some(" ")];
    assert_eq!(Purity.score(&labels, &topics([0, -1, 1, 1])).unwrap(), 0.5);
}

#[test]
fn labels_as_people_type_them_are_one_category() {
    let categories = Categories::new(&["Smart Parking", "smart  parking ", "Smart Parking", "V2X"]);
    assert_eq!(categories.names(), ["Smart Parking", "V2X"]);
    assert_eq!(categories.of_rows(), [0, 0, 0, 1].map(Some));
    assert_eq!(categories.find("v2x"), Some(1));
}

#[test]
fn missing_or_mismatched_labels_are_named() {
    assert_fails(HIndex.score(&[None::<&str>], &topics([0])), "labelled documents");
    assert_fails(HIndex.score(&["a", "b"], &topics([0])), "one per label");
    assert_fails(Experts::new(&[vec!["a"], vec!["a", "b"]]), "labels from each expert");
}

#[test]
fn chance_is_the_mean_over_every_assignment() {
    let labels = [0, 0, 0, 1, 1, 2];
    let assignment = |code: i32| topics((0..6).map(|place| code / 3_i32.pow(place) % 3));
    let all = (0..729).map(|code| HIndex.score(&labels, &assignment(code)).unwrap());
    let chance = same_on_any_threads(|| {
        Alignment::new(&labels, &topics([0, 0, 0, 1, 1, 2])).unwrap().chance
    });
    assert_close(chance, all.sum::<f64>() / 729.0, 0.015);
}

#[test]
fn the_interval_of_purity_is_the_binomial_one() {
    let assigned = topics((0..2500).map(|row| i32::from(row % 5 == 0)));
    let table = Contingency::new(&Categories::new(&[0; 2500]), &assigned).unwrap();
    let (low, high) = table.interval(&Purity, 1);
    let margin = 1.96 * (0.8_f64 * 0.2 / 2500.0).sqrt();
    assert_close(low, 0.8 - margin, 0.002);
    assert_close(high, 0.8 + margin, 0.002);
}

#[test]
fn the_interval_holds_the_score_of_random_topics() {
    let labels: Vec<_> = (0..220).map(|row| row / 20).collect();
    let Alignment { h_index, h_index_interval: (low, high), .. } =
        Alignment::new(&labels, &topics((0..220).map(|row| row * row % 53 % 11))).unwrap();
    assert!(low < h_index && h_index < high);
}

#[test]
fn experts_are_compared_where_both_labelled() {
    let first = [Some("a"), Some("a"), Some("b"), Some("b"), Some("b")];
    let second = [Some("x"), Some("x"), Some("x"), Some("x"), None];
    let experts = Experts::new(&[first, second]).unwrap();
    assert_eq!(
        experts.agreement(&Purity).unwrap(),
        patlas::ndarray::array![[1.0, 1.0], [0.5, 1.0]]
    );
    assert_eq!(experts.scores(&Purity, &topics([0, 0, 1, 1, 1])).unwrap(), [1.0, 0.5]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn dispersion_is_the_mean_over_every_way_to_break_ties(
        documents in prop::collection::vec((0..4, 0..4), 1..12),
    ) {
        let (labels, assigned): (Vec<i32>, Vec<i32>) = documents.into_iter().unzip();
        let table = Contingency::new(&Categories::new(&labels), &topics(assigned)).unwrap();
        let mut ways = vec![BTreeSet::new()];
        for counts in table.counts().rows() {
            let tied = (0..counts.len()).filter(|&topic| Some(&counts[topic]) == counts.iter().max());
            ways = tied.flat_map(|topic| ways.iter().map(move |way| way | &[topic].into())).collect();
        }
        let mean = ways.iter().map(BTreeSet::len).sum::<usize>() as f64 / ways.len() as f64;
        assert_close(Dispersion.of(&table), mean / table.categories().len() as f64, 1e-12);
    }
}
