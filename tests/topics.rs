//! The default topic model, guides, merging and naming, and the topics workflow.

mod common;

use common::{assert_close, assert_fails, same_on_any_threads};
use patlas::metric::{AlignmentMetric, Ami, Categories, Coherence};
use patlas::ndarray::Array2;
use patlas::pipeline::Guide;
use patlas::prelude::*;
use patlas::topic::{Auto, FittedAuto, Hints, TopicCount};
use patlas::vectorize::TermMatrix;
use patlas::workflow::topics::{Findings, Model, Topics};
use patlas::{TopicId, sample};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const OWN_TERMS: usize = 30;
const SHARED_TERMS: usize = 200;

/// Documents of groups of these sizes. Each has `own` of its group's terms among 12 that all share.
fn planted(sizes: &[usize], own: usize) -> (TermMatrix, Vec<usize>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let groups: Vec<_> = (0..sizes.len()).flat_map(|group| vec![group; sizes[group]]).collect();
    let rows = groups.iter().map(|group| {
        let first = SHARED_TERMS + group * OWN_TERMS;
        let ranges = [vec![0..SHARED_TERMS; 12], vec![first..first + OWN_TERMS; own]].concat();
        ranges.into_iter().map(|range| (random.random_range(range), 1.0)).collect::<Vec<_>>()
    });
    (TermMatrix::from_rows(SHARED_TERMS + sizes.len() * OWN_TERMS, rows).unwrap(), groups)
}

fn agreement(groups: &[usize], model: &FittedAuto) -> f64 {
    Ami.score(groups, model.documents().assignments()).unwrap()
}

fn titles(titles: &[&str]) -> Corpus {
    titles
        .iter()
        .enumerate()
        .map(|(row, title)| Document::new(format!("T{row}"), *title, ""))
        .collect()
}

#[test]
fn uneven_groups_are_found_and_numbered_by_size() {
    let (counts, groups) = planted(&[30, 300, 60, 120], 8);
    let weights = Tfidf::default().weighting(&counts).apply(counts.clone()).unwrap();
    for matrix in [counts, weights] {
        let model = Auto::new(4).fit(&matrix).unwrap();
        assert!(agreement(&groups, &model) > 0.97);
        assert!(model.documents().sizes().is_sorted_by(|a, b| a > b));
    }
}

#[test]
fn a_corpus_larger_than_the_sample_is_placed_whole() {
    let (counts, groups) = planted(&[7000, 5500], 8);
    let model = Auto::new(2).fit(&counts).unwrap();
    assert!(agreement(&groups, &model) > 0.99);
    assert_eq!(model.transform(&counts).unwrap(), *model.documents());
}

#[test]
fn shares_sum_to_one_and_depend_on_neither_threads_nor_batch() {
    let (counts, _) = planted(&[200, 200, 200], 4);
    let model = same_on_any_threads(|| Auto::new(5).fit(&counts).unwrap());
    for row in [0, 250, 599] {
        let shares = model.documents().weights().row(row).to_owned();
        assert_close(shares.sum(), 1.0, 1e-5);
        assert_eq!(model.transform(&counts.select(&[row])).unwrap().weights().row(0), shares);
    }
}

#[test]
fn vectors_tell_apart_what_terms_cannot() {
    let (counts, groups) = planted(&[80, 80, 80], 0);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let entry =
        |(row, column)| 5.0 + f32::from(groups[row] == column) + random.random_range(0.0..0.2);
    let mut vectors = Array2::from_shape_fn((groups.len(), 8), entry);
    let fit = |vectors: &Array2<f32>| {
        Auto::new(3).fit_hinted(
            &counts,
            Hints::default().vectors(vectors.view()),
            &Context::default(),
        )
    };
    let model = fit(&vectors).unwrap();
    assert!(agreement(&groups, &model) > 0.95);
    assert!(agreement(&groups, &Auto::new(3).fit(&counts).unwrap()) < 0.1);
    assert_eq!(model.transform_with_vectors(&counts, vectors.view()).unwrap(), *model.documents());

    let short = Array2::ones((groups.len(), 2));
    assert_fails(model.transform_with_vectors(&counts, short.view()), "expected 8 entries");
    assert_fails(fit(&Array2::ones((3, 8))), "vectors, one per document");
    vectors[[4, 1]] = f32::NAN;
    assert_fails(fit(&vectors), "row 4, column 1");
}

#[test]
fn guided_topics_keep_their_numbers_and_the_rest_are_found() {
    let (counts, groups) = planted(&[100, 40, 70], 8);
    let (examples, topics) = (counts.select(&[100, 101, 0]), [0, 0, 1].map(TopicId));
    let fit = |count, topics| {
        let hints = Hints::default().examples(&examples, topics);
        Auto::new(count).fit_hinted(&counts, hints, &Context::default())
    };
    let model = fit(3, &topics).unwrap();
    let placed = groups.iter().zip(model.documents().assignments());
    let right = placed.filter(|&(&group, &topic)| topic == Some(TopicId([1, 0, 2][group])));
    assert!(right.count() >= 207);
    assert_fails(fit(1, &topics), "at least the 2 that are guided");
    assert_fails(fit(3, &[TopicId(0), TopicId(0), TopicId(2)]), "examples with a term");
}

/// A model whose topics are all guided, by these `(row, topic)`.
fn followed(counts: &TermMatrix, examples: impl Iterator<Item = (usize, usize)>) -> FittedAuto {
    let (rows, topics): (Vec<_>, Vec<_>) = examples.map(|(r, t)| (r, TopicId(t as u32))).unzip();
    let (examples, count) = (counts.select(&rows), topics.iter().max().unwrap().index() + 1);
    let hints = Hints::default().examples(&examples, &topics);
    same_on_any_threads(|| Auto::new(count).fit_hinted(counts, hints, &Context::default()).unwrap())
}

#[test]
fn a_category_with_one_example_is_not_swallowed_by_one_with_many() {
    let (counts, groups) = planted(&[300, 30, 30], 8);
    let model = followed(&counts, (0..100).chain([300, 330]).map(|row| (row, groups[row])));
    let placed = groups.iter().zip(model.documents().assignments());
    assert!(placed.filter(|&(&group, topic)| topic.unwrap().index() == group).count() >= 357);
}

#[test]
fn a_category_may_span_groups_that_share_nothing() {
    let (counts, groups) = planted(&[150, 40, 60, 40], 8);
    let category = |row: usize| groups[row] / 2;
    let rows = [0, 1, 2, 150, 151, 152, 190, 191, 192, 250, 251, 252];
    let model = followed(&counts, rows.into_iter().map(|row| (row, category(row))));
    let placed = model.documents().assignments().iter().enumerate();
    assert!(placed.filter(|&(row, topic)| topic.unwrap().index() == category(row)).count() >= 280);
}

#[test]
fn documents_that_are_all_alike_can_be_guided() {
    let counts = TermMatrix::from_rows(2, [[(0, 2.0), (1, 1.0)]; 6]).unwrap();
    for topics in [1, 2] {
        let model = followed(&counts, (0..topics).map(|row| (row, row)));
        assert_eq!(model.documents().assignments(), [Some(TopicId(0)); 6]);
    }
}

#[test]
fn a_guide_takes_names_words_and_patents() {
    let corpus = titles(&[
        "brake disc",
        "brake pad",
        "battery cell",
        "battery anode",
        "tyre tread",
        "tyre bead",
    ]);
    let guide = Guide::default()
        .name("Batteries")
        .words("Stopping", "brakes")
        .example("wheels", Document::new("E", "A tread", "The tread of a tyre."));
    let found = Topics::default().guide(guide.clone()).run(&corpus).unwrap();
    let name = |topic: &Option<TopicId>| found.topics[topic.unwrap().index()].name.as_str();
    let names: Vec<_> = found.documents.assignments().iter().map(name).collect();
    assert_eq!(names, ["Stopping", "Stopping", "Batteries", "Batteries", "wheels", "wheels"]);

    assert_fails(
        Topics::default().guide(guide.clone().name("Zeppelins")).run(&corpus),
        "Zeppelins",
    );
    assert_fails(
        Topics::default().guide(guide).model(Model::Nmf).run(&corpus),
        "to follow a guide",
    );
    assert_fails(Guide::from_labelled(&corpus), "labelled documents");
}

#[test]
fn the_planted_number_of_topics_is_chosen() {
    for sizes in [vec![60; 3], vec![40; 7]] {
        let (counts, _) = planted(&sizes, 8);
        let choice = same_on_any_threads(|| TopicCount::default().choose(&counts).unwrap());
        assert_eq!(choice.topics, sizes.len(), "{:#?}", choice.candidates);
    }
}

#[test]
fn npmi_matches_a_count_by_hand_and_stays_finite() {
    let rows: [&[usize]; 5] = [&[0, 1], &[0, 1], &[0], &[2], &[]];
    let matrix =
        TermMatrix::from_rows(4, rows.map(|row| row.iter().map(|&term| (term, 2.0)))).unwrap();
    let scores = Coherence::of(&matrix, &[vec![0, 1], vec![0, 2], vec![0, 3], vec![1]]).unwrap();
    assert_close(scores.npmi[0], (0.5_f64 / (0.75 * 0.5)).ln() / -0.5_f64.ln(), 1e-12);
    assert_eq!(scores.npmi[1..], [-1.0, 0.0, 0.0]);
    assert_close(scores.diversity, 4.0 / 7.0, 1e-12);
    assert_fails(Coherence::of(&matrix, &[vec![4]]), "below 4");
}

#[test]
fn the_sample_s_categories_are_found_without_its_labels() {
    let corpus = sample::patents();
    let settings = Topics::default().topics(Categories::new(&corpus.labels()).names().len());
    let found = settings.run(&corpus).unwrap();
    assert!(Ami.score(&corpus.labels(), found.documents.assignments()).unwrap() > 0.5);
    for topic in &found.topics {
        let own = |&row: &usize| found.documents.assignments()[row] == Some(topic.id);
        assert!(!topic.typical.is_empty() && topic.typical.iter().all(own));
    }

    let paper = Topics::paper().topics(found.topics.len()).run(&corpus).unwrap();
    assert!(paper.model.vocabulary().terms().all(|term| term.len() > 3));
    assert!(paper.model.vocabulary().len() < found.model.vocabulary().len());

    let mut unlabelled = corpus.into_documents();
    unlabelled.iter_mut().for_each(|document| document.label = None);
    assert_eq!(settings.run(&Corpus::new(unlabelled)).unwrap().documents, found.documents);
}

#[test]
fn every_model_finds_the_same_after_it_is_saved_and_loaded() {
    let (corpus, folder) = (sample::patents(), tempfile::tempdir().unwrap());
    let path = folder.path().join("topics.patlas");
    for kind in Model::ALL {
        let mut model = Topics::default().model(kind).topics(5).run(&corpus).unwrap().model;
        model.rename(TopicId(3), "Sensing").unwrap();
        match model.merge(&[TopicId(0), TopicId(1)]) {
            refused if kind == Model::Lsa => assert_fails(refused, "signed"),
            merged => assert_eq!(merged.unwrap(), TopicId(0)),
        }
        model.save(&path).unwrap();
        let before = Findings::of(model, &corpus).unwrap();
        let after = Findings::of(FittedPipeline::load(&path).unwrap(), &corpus).unwrap();
        assert!(after.topics.iter().any(|topic| topic.name == "Sensing"), "{kind}");
        assert_eq!((after.documents, after.topics), (before.documents, before.topics), "{kind}");
    }
}

#[test]
fn a_merged_topic_has_the_documents_shares_and_name_of_its_parts() {
    let corpus = sample::patents();
    let Findings { mut model, documents: before, .. } =
        Topics::default().topics(5).run(&corpus).unwrap();
    model.rename(TopicId(3), "Sensing").unwrap();
    assert_eq!(model.merge(&[TopicId(3), TopicId(1)]).unwrap(), TopicId(1));

    let (after, sizes) = (model.documents(), before.sizes());
    assert_eq!(after.sizes(), [sizes[0], sizes[1] + sizes[3], sizes[2], sizes[4]]);
    assert_eq!(
        after.weights().column(1),
        &before.weights().column(1) + &before.weights().column(3)
    );
    assert_eq!(model.transform(&corpus).unwrap(), *after);
    assert_eq!(model.name(TopicId(1)), "Sensing");
    assert_fails(model.merge(&[TopicId(2), TopicId(2)]), "distinct topics");
    assert_fails(model.rename(TopicId(4), "Gone"), "below 4");
}

#[test]
fn copies_count_once_and_empty_records_keep_their_rows() {
    let mut documents = sample::patents().into_documents();
    let alone = Topics::default().topics(6).run(&Corpus::new(documents.clone())).unwrap();
    let Document { title, abstract_text, .. } = documents[0].clone();
    documents.extend((0..40).map(|copy| Document::new(format!("C{copy}"), &title, &abstract_text)));
    let copied = Topics::default().topics(6).run(&Corpus::new(documents)).unwrap();
    let inventions =
        |found: &Findings| found.topics.iter().map(|t| t.inventions).collect::<Vec<_>>();
    assert_eq!(inventions(&copied), inventions(&alone));
    assert_eq!(copied.documents.assignments().last(), alone.documents.assignments().first());

    let found = Findings::of(alone.model, &titles(&["", "zzyzx", "A vehicle"])).unwrap();
    let placed: Vec<_> = found.documents.assignments().iter().map(Option::is_some).collect();
    assert_eq!(placed, [false, false, true]);
}

#[test]
fn tiny_and_degenerate_corpora_get_topics() {
    let cases: [&[&str]; 5] = [
        &["brake"],
        &["brake disc", "brake disc", "brake disc"],
        &["brake", "battery", "tyre"],
        &["brake disc", "", "battery cell"],
        &["brake disc", "brake pad", "battery cell", "battery anode"],
    ];
    for case in cases {
        let empty = case.iter().filter(|title| title.is_empty()).count();
        // LSA says that documents which are all alike differ in no direction.
        let alike = case.iter().all(|title| *title == case[0]);
        for model in Model::ALL.into_iter().filter(|&model| model != Model::Lsa || !alike) {
            let found = Topics::default().model(model).run(&titles(case));
            let found = found.unwrap_or_else(|error| panic!("{model} on {case:?}: {error}"));
            assert_eq!(found.documents.unassigned(), empty, "{model} on {case:?}");
        }
    }
    let each_alone = Topics::default().topics(4).run(&titles(cases[4])).unwrap();
    assert_eq!(each_alone.documents.sizes(), [1; 4]);
}

#[test]
fn bad_settings_are_named() {
    let (counts, _) = planted(&[3, 3], 8);
    assert_fails(Auto::new(0).fit(&counts), "at least 1");
    assert_fails(Auto::new(7).fit(&counts), "found 6, but need at least 7");
    assert_fails(Auto::new(1001).fit(&counts), "limit of 1000");
    assert_fails(Auto::new(2).iterations(0).fit(&counts), "iterations");
    assert_fails(Auto::new(1).fit(&TermMatrix::from_rows(1, [[(0, -1.0)]]).unwrap()), "0 or more");
    assert_fails(TopicCount::among([]).choose(&counts), "to choose among");
    assert_fails("bert".parse::<Model>(), "online-lda");
    assert_fails(Topics::default().model(Model::Lsa).iterations(5).run(&sample::patents()), "lsa");

    let cancelled = Context::default();
    cancelled.cancel();
    assert_fails(Auto::new(2).fit_with(&counts, &cancelled), "cancelled");
}

#[test]
fn a_damaged_model_is_refused_or_harmless() {
    let rows = [[(0, 2.0), (1, 1.0)], [(0, 1.0), (1, 3.0)], [(2, 1.0), (3, 1.0)]];
    let counts = TermMatrix::from_rows(4, rows).unwrap();
    let bytes = postcard::to_stdvec(&Auto::new(2).fit(&counts).unwrap()).unwrap();
    let mut refused = 0;
    for (at, value) in (0..bytes.len()).flat_map(|at| [(at, 0), (at, 3), (at, 0x7f), (at, 0xff)]) {
        let mut damaged = bytes.clone();
        damaged[at] = value;
        match postcard::from_bytes::<FittedAuto>(&damaged) {
            Ok(model) => assert_eq!(model.transform(&counts).unwrap().len(), 3),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
