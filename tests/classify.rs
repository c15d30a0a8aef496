//! From labelled documents to a classifier and its assessment.

mod common;

use std::sync::LazyLock;

use common::{assert_close, assert_fails, same_on_any_threads};
use patlas::corpus::Field;
use patlas::mlp::{Mlp, Search};
use patlas::prelude::*;
use patlas::sample;
use patlas::workflow::classify::{Classification, Classifier, Classify, Decision, Rater};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

static CATEGORIES: LazyLock<Classification> =
    LazyLock::new(|| Classify::default().run(&sample::patents()).unwrap());

const TEXTS: [&str; 6] = [
    "A brake disc with a caliper",
    "A brake pad for a caliper",
    "A brake drum and its caliper",
    "A lithium battery with an anode",
    "A sodium battery and its anode",
    "A solid battery for an anode",
];

fn learn<L: patlas::metric::Label>(texts: &[&str], labels: &[L]) -> patlas::Result<Classification> {
    Classify::default().run_on(texts, labels, &Context::default())
}

#[test]
fn the_paper_preprocessing_treats_the_aquarium_abstract_as_the_paper_shows() {
    // The abstract of a published utility model, and its terms, as the paper prints them.
    let before = "The utility model relates to a filter outside an aquarium that can be emptied \
        automatically. The filter contains a shell, a filter layer, an upper cover body, a \
        diving pump, a water inlet and a water outlet and is characterized in that: the \
        utility model also contains a releaser that comprises a compressed air plug, a \
        compressed air plug sleeve, a seal rubber ring, a return spring and a check valve; \
        the compressed air plug sleeve, upper part and lower part of which are open is \
        positioned in the upper cover body; the compressed air plug is connected with the \
        compressed air plug sleeve by the seal rubber ring and the peak of the compressed \
        air plug goes through a pylome of the upper cover body and extends outside of the \
        upper cover body; the compressed air plug sleeve is communicated with the water \
        outlet; the check valve is positioned in the water outlet; the return spring is \
        arranged between the compressed air plug and the upper cover body. The utility \
        model solves the problem that the water pump has to be started by absorbing water \
        with mouth in the current technology and has the advantages of simple structure, \
        convenient application, etc.";
    let after = "utility model relates filter outside aquarium emptied automatically filter \
        contains shell filter layer upper cover body diving pump water inlet water outlet \
        characterized utility model also contains releaser comprises compressed air plug \
        compressed air plug sleeve seal rubber ring return spring check valve compressed \
        air plug sleeve upper part lower part open positioned upper cover body compressed \
        air plug connected compressed air plug sleeve seal rubber ring peak compressed air \
        plug go pylome upper cover body extends outside upper cover body compressed air \
        plug sleeve communicated water outlet check valve positioned water outlet return \
        spring arranged compressed air plug upper cover body utility model solves problem \
        water pump started absorbing water mouth current technology advantage simple \
        structure convenient application etc";
    assert_eq!(Classify::paper_analyzer().terms(before).unwrap().join(" "), after);
    assert_eq!(Classify::paper_analyzer().terms("Rods (8, 12)").unwrap(), ["rod", "#", "##"]);
}

#[test]
fn the_default_learns_the_sample_better_than_the_paper() {
    let (corpus, assessment) = (sample::patents(), &CATEGORIES.assessment);
    let paper = Classify::paper().run(&corpus).unwrap().assessment;
    assert!(paper.confusion.accuracy().low > paper.confusion.baseline());
    assert!(assessment.confusion.accuracy().low > paper.confusion.accuracy().high);
    assert!(assessment.reliability.error() < 0.1);
    for history in [&assessment.history, &paper.history] {
        assert!(history.iter().all(|epoch| epoch.validation.is_some()));
    }
    let rows = CATEGORIES.predictions.iter().zip(CATEGORIES.labels.of_rows());
    let right = rows.filter(|(given, truth)| given.map(|given| given.class) == **truth).count();
    assert_eq!(right, assessment.confusion.counts().diag().sum());
}

/// Any leak between the sides of a split shows here, since only memory can predict these labels.
#[test]
fn random_labels_on_repeated_abstracts_are_estimated_at_chance() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut documents = sample::patents().into_documents();
    documents.iter_mut().for_each(|d| d.label = Some(random.random_bool(0.3).to_string()));
    let corpus: Corpus = documents.iter().chain(&documents).cloned().collect();
    for recipe in [Classify::default(), Classify::paper()] {
        let result = recipe.run(&corpus).unwrap();
        let (confusion, predictions) = (&result.assessment.confusion, &result.predictions);
        assert_eq!(confusion.rows(), documents.len());
        assert!(confusion.kappa().unwrap().value < 0.15);
        assert!(predictions.iter().flatten().all(|given| given.probability < 0.95));
        assert_eq!(predictions[..documents.len()], predictions[documents.len()..]);
    }
}

#[test]
fn conflicting_labels_of_one_invention_are_both_scored_and_reported() {
    let mut documents = sample::product_or_process().into_documents();
    documents.push(documents[0].clone());
    (documents[0].label, documents[220].label) = (Some("product".into()), Some("process".into()));
    let result = Classify::default().run(&Corpus::new(documents)).unwrap();
    assert_eq!((result.assessment.rows.len(), result.assessment.inventions), (221, 220));
    assert_eq!(result.predictions[0], result.predictions[220]);
    assert!(result.to_string().contains("contradict another of their invention: 1"));
}

#[test]
fn a_result_depends_on_neither_the_threads_nor_the_batch() {
    let corpus = sample::product_or_process();
    same_on_any_threads(|| {
        let result = Classify::default().folds(2).run(&corpus).unwrap();
        (result.classifier.predict(&corpus).unwrap(), result.assessment, result.telling_terms)
    });

    let classifier = &CATEGORIES.classifier;
    let titles: Vec<_> = corpus.iter().map(|d| d.title.as_str()).cycle().take(8300).collect();
    let (all, probabilities) =
        (classifier.predict(&titles).unwrap(), classifier.probabilities(&titles).unwrap());
    for row in [0, 8191, 8192, 8299] {
        let alone = classifier.predict([titles[row]]).unwrap()[0].unwrap();
        assert_eq!(Some(alone), all[row]);
        assert_eq!(alone.probability, probabilities[[row, alone.class]]);
        assert_close(probabilities.row(row).sum(), 1.0, 1e-5);
    }
}

#[test]
fn a_document_with_no_known_term_gets_no_class() {
    let texts = ["", "zzqq xxyy", "of the and", "vehiclezz", "a vehicle"];
    let given = CATEGORIES.classifier.predict(texts).unwrap();
    assert_eq!(
        given.iter().map(Option::is_some).collect::<Vec<_>>(),
        [false, false, false, false, true]
    );
    assert_eq!(CATEGORIES.classifier.probabilities([""]).unwrap().sum(), 0.0);

    let result = learn(&[&TEXTS[..], &[""]].concat(), &[0, 0, 0, 1, 1, 1, 1]).unwrap();
    assert_eq!((result.predictions[6], result.assessment.confusion.unclassified()), (None, 1));
}

#[test]
fn spellings_are_one_class_and_unlabelled_records_get_one() {
    let result = learn(&TEXTS, &["Brakes", " brakes ", "Brakes", "cells", "cells", ""]).unwrap();
    assert_eq!(result.classifier.classes(), ["Brakes", "cells"]);
    assert_eq!(result.assessment.rows, [0, 1, 2, 3, 4]);
    assert_eq!(result.predictions[5].unwrap().class, 1);
    let terms = result.telling_terms[0].iter().map(|(term, _)| term.as_str());
    assert!(terms.take(2).all(|term| ["brake", "caliper"].contains(&term)));
}

#[test]
fn parts_of_unseen_words_count() {
    let texts = ["methylamine unit", "ethylamine unit", "gearwheel unit", "flywheel unit"];
    let classifier = learn(&texts, &[0, 0, 1, 1]).unwrap().classifier;
    let probabilities = classifier.probabilities(["propylamine unit", "cogwheel unit"]).unwrap();
    assert!(probabilities[[0, 0]] > probabilities[[1, 0]]);
}

#[test]
fn a_class_of_one_row_is_learnt_but_never_found_in_the_estimate() {
    let texts = [&TEXTS[..], &["A radar antenna"]].concat();
    let result = learn(&texts, &[0, 0, 0, 1, 1, 1, 2]).unwrap();
    let recall = |class| result.assessment.confusion.recall(class).unwrap().value;
    assert_eq!([0, 1, 2].map(recall), [1.0, 1.0, 0.0]);
    assert_eq!(result.classifier.predict(["A radar antenna"]).unwrap()[0].unwrap().class, 2);
}

#[test]
fn too_little_to_learn_from_is_an_error() {
    assert_fails(learn::<&str>(&[], &[]), "documents with a label: found 0");
    assert_fails(learn(&TEXTS, &[""; 6]), "documents with a label: found 0");
    assert_fails(learn(&TEXTS, &[0; 6]), "classes with two or more inventions: found 1");
    assert_fails(learn(&TEXTS, &[0, 0, 0, 0, 0, 1]), "classes with two or more inventions");
    assert_fails(learn(&TEXTS, &[0, 1]), "labels, one per document");
    assert_fails(learn(&[""; 4], &[0, 0, 1, 1]), "vocabulary is empty");
    assert_fails(Classify::default().folds(1).run(&sample::patents()), "folds is 1");
}

#[test]
fn leaning_to_a_rare_class_finds_more_of_it() {
    let corpus = sample::product_or_process();
    let mut labels = corpus.labels();
    let processes = labels.iter_mut().filter(|label| **label == Some("process"));
    processes.skip(20).for_each(|label| *label = None);
    let found = |decision| {
        let result =
            Classify::default().decision(decision).run_on(&corpus, &labels, &Context::default());
        result.unwrap().predictions.iter().flatten().filter(|given| given.class == 0).count()
    };
    assert!(found(Decision::LeanToRare) > found(Decision::MostProbable));
}

#[test]
fn a_search_chooses_the_network_which_then_learns_from_every_row() {
    let search = Search::default().layers([0, 1]).units([8]).batch_sizes([32]).dropouts([0.0]);
    let (corpus, base) = (sample::product_or_process(), Mlp::logistic().epochs(3));
    let recipe = Classify::default().mlp(base.clone()).folds(2);
    let searched = recipe.clone().search(search).run(&corpus).unwrap();
    assert_eq!(searched.trials.len(), 2);
    let direct = recipe.mlp(searched.trials[0].apply(&base)).run(&corpus).unwrap();
    assert_eq!(searched.classifier.network(), direct.classifier.network());
}

#[test]
fn both_presets_save_with_their_preprocessing() {
    let (corpus, file) = (sample::product_or_process(), tempfile::NamedTempFile::new().unwrap());
    for recipe in [Classify::default(), Classify::paper()] {
        let classifier = recipe.folds(2).run(&corpus).unwrap().classifier;
        classifier.save(&file).unwrap();
        let loaded = Classifier::load(&file).unwrap();
        assert_eq!(loaded.predict(&corpus).unwrap(), classifier.predict(&corpus).unwrap());
    }
    let classifier = learn(&TEXTS, &[0, 0, 0, 1, 1, 1]).unwrap().classifier;
    for list in ["/classes", "/features/Contrasted/scales/2", "/features/Contrasted/has_substance"]
    {
        let mut stored = serde_json::to_value(&classifier).unwrap();
        assert!(serde_json::from_value::<Classifier>(stored.clone()).is_ok());
        stored.pointer_mut(list).unwrap().as_array_mut().unwrap().pop();
        assert!(serde_json::from_value::<Classifier>(stored).is_err(), "{list}");
    }
    let mut stored = serde_json::to_value(&classifier).unwrap();
    let other =
        learn(&[&TEXTS[..], &["A radar antenna"]].concat(), &[0, 0, 0, 1, 1, 1, 1]).unwrap();
    stored["network"] = serde_json::to_value(other.classifier.network()).unwrap();
    let error = serde_json::from_value::<Classifier>(stored).unwrap_err();
    assert!(error.to_string().contains("inputs, one per column"), "{error}");
}

#[test]
fn the_comparison_has_the_six_models_of_the_paper_and_kappa() {
    let corpus = sample::product_or_process();
    let mut rated = corpus[..200].to_vec();
    for document in rated.iter_mut().step_by(5) {
        let other =
            if document.label.as_deref() == Some("product") { "PROCESS" } else { "product" };
        document.label = Some(other.into());
    }
    rated.reverse();
    let raters =
        [Rater::new("one", &corpus.labels()), Rater::by_id("two", &corpus, &rated).unwrap()];
    let comparison =
        Classify::default().folds(2).compare(&corpus, &raters, &Context::default()).unwrap();

    let agreement = &comparison.agreements[0].confusion;
    assert_eq!((agreement.rows(), agreement.accuracy().value), (200, 0.8));
    assert_close(agreement.kappa().unwrap().value, 0.6, 0.02);
    let found =
        comparison.variants.iter().map(|v| (v.source.as_str(), v.field, v.assessment.inventions));
    let expected = [("one", 220), ("two", 200), ("common", 160)]
        .map(|(source, size)| [Field::Abstract, Field::Title].map(|field| (source, field, size)));
    assert_eq!(found.collect::<Vec<_>>(), expected.concat());
    assert_fails(Rater::by_id("two", &corpus[1..], &rated), &corpus[0].id);
}

#[cfg(feature = "report")]
#[test]
fn the_tables_have_a_row_for_every_record() {
    use patlas::report::tables::{classify, classify_documents};

    let records = [Document::new("=A", "", "A vehicle"), Document::new("B", "", "")];
    let predictions = CATEGORIES.classifier.predict(&records[..]).unwrap();
    let table = classify_documents(&records, &CATEGORIES.classifier, &predictions);
    let csv = String::from_utf8_lossy(table.as_csv());
    assert!(csv.starts_with("id,label,probability\n'=A,") && csv.ends_with("\nB,,\n"), "{csv}");

    let tables = classify(&sample::patents(), &CATEGORIES);
    let rows =
        tables.iter().map(|table| String::from_utf8_lossy(table.as_csv()).lines().count() - 1);
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [220, 3 + 4 * 11, 11, 20 * 11, CATEGORIES.assessment.history.len()]
    );
}
