//! Finding a field, on the bundled sample and on generated fields of known size.

mod common;

use common::{assert_fails, same_on_any_threads};
use patlas::corpus::Filter;
use patlas::prelude::*;
use patlas::svm::OneClassSvm;
use patlas::text::Texts;
use patlas::workflow::find::{Find, FittedFind, Found, Genre, Keep, Method};
use patlas::{TopicId, sample};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Texts of 30 made-up words: a third from the 40 of their subject, the rest from 400 common ones.
fn about(subjects: impl IntoIterator<Item = usize>, seed: u64) -> Vec<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut word = |subject: usize| {
        let own = 1000 + 40 * subject + random.random_range(0..40);
        let number = if random.random_ratio(1, 3) { own } else { random.random_range(100..500) };
        number
            .to_string()
            .bytes()
            .map(|digit| char::from(b"bcdfghjkmn"[usize::from(digit - b'0')]))
            .collect::<String>()
    };
    subjects.into_iter().map(|subject| (0..30).map(|_| word(subject) + " ").collect()).collect()
}

/// `matches` texts of subject 0, then texts of 50 other subjects.
fn candidates(matches: usize, total: usize) -> Vec<String> {
    about((0..total).map(|row| if row < matches { 0 } else { 1 + row % 50 }), 1)
}

fn corpus(texts: &[String]) -> Corpus {
    texts.iter().enumerate().map(|(row, text)| Document::new(row.to_string(), "", text)).collect()
}

fn f1(found: &Found, truth: impl Fn(usize) -> bool) -> f32 {
    let right = found.selected().filter(|one| truth(one.row)).count();
    let matches = (0..found.scores.len()).filter(|&row| truth(row)).count();
    2.0 * right as f32 / (found.selected().count() + matches) as f32
}

fn on_sample(find: &Find) -> FittedFind {
    find.fit(&sample::papers(), &sample::patents()).unwrap()
}

#[test]
fn the_cut_holds_from_a_quarter_to_under_one_percent() {
    for (matches, total) in [(200, 800), (100, 2000), (20, 4000), (5, 4000)] {
        let texts = candidates(matches, total);
        let finder = Find::default().fit(&about([0; 20], 2), &texts).unwrap();
        assert_eq!(finder.genre(), Genre::Same);
        let f1 = f1(&finder.score(&texts).unwrap(), |row| row < matches);
        assert!(f1 > 0.85, "F1 is {f1} with {matches} of {total}");
    }
}

#[test]
fn an_absent_field_has_no_matches_and_no_topics() {
    let corpus = corpus(&candidates(0, 1000));
    let finder = Find::default().fit(&about([0; 20], 2), &corpus).unwrap();
    let found = finder.search(&corpus, &Filter::default()).unwrap();
    assert!(found.matches.is_empty() && found.topics.is_none(), "{:?}", found.matches);
}

#[test]
fn papers_find_their_patents_and_say_why() {
    let (patents, finder) = (sample::patents(), on_sample(&Find::default()));
    assert_eq!(finder.genre(), Genre::Papers);
    let found = finder.score(&patents).unwrap();
    let f1 = f1(&found, |row| patents[row].label.as_deref() == Some("Cybersecurity"));
    assert!(f1 > 0.6, "F1 is {f1}");
    assert!(found.matches.is_sorted_by(|a, b| a.score >= b.score));
    for one in &found.matches {
        let terms = |text: &str| Analyzer::patents().terms(text).unwrap();
        let own = terms(&format!("{} {}", patents[one.row].title, patents[one.row].abstract_text));
        assert!(
            one.terms.iter().flat_map(|(words, _)| terms(words)).all(|term| own.contains(&term))
        );
        assert!(!one.terms.is_empty() && one.terms.is_sorted_by(|a, b| a.1 >= b.1));
    }
}

#[test]
fn examples_among_the_candidates_and_repeats_change_nothing() {
    let (examples, texts) = (about([0; 10], 2), candidates(40, 600));
    let with = |examples: &Vec<_>, candidates: &Vec<_>| {
        Find::default().fit(examples, candidates).unwrap().score(&texts).unwrap().matches
    };
    let twice = [&examples[..], &examples].concat();
    assert_eq!(with(&twice, &[&twice[..], &texts, &texts].concat()), with(&examples, &texts));
}

#[test]
fn a_saved_finder_scores_alike_in_any_batch_and_on_any_threads() {
    let patents = sample::patents();
    let binary = Find::paper().method(Method::BinarySvm(OneClassSvm::new(0.5)));
    for find in [Find::default(), Find::paper(), binary] {
        let expected = same_on_any_threads(|| on_sample(&find).score(&patents).unwrap().scores);
        let file = tempfile::NamedTempFile::new().unwrap();
        on_sample(&find).save(file.path()).unwrap();
        let loaded = FittedFind::load(file.path()).unwrap();
        let batches = patents.chunks(73).flat_map(|batch| loaded.score(batch).unwrap().scores);
        assert_eq!(batches.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_stored_finder_is_checked() {
    let mut stored = serde_json::to_value(on_sample(&Find::default())).unwrap();
    stored["ranker"]["Contrast"]["weights"].as_array_mut().unwrap().pop();
    assert!(serde_json::from_value::<FittedFind>(stored).is_err());
}

#[test]
fn a_text_with_no_known_term_has_no_score() {
    for find in [Find::default(), Find::paper()] {
        let found = on_sample(&find).score(["", "zzyzx quux", "An attack on a vehicle."]).unwrap();
        assert!(matches!(found.scores[..], [None, None, Some(_)]));
        assert!(found.unscorable == 2 && found.matches.iter().all(|one| one.row == 2));
    }
}

#[test]
fn filtered_rows_keep_their_place() {
    let (patents, filter) = (sample::patents(), Filter::default().phrase("message"));
    let found = on_sample(&Find::default()).search(&patents, &filter).unwrap();
    let scored: Vec<_> = (0..patents.len()).filter(|&row| found.scores[row].is_some()).collect();
    assert_eq!(scored, filter.rows(&patents));
    assert_eq!(found.filtered_out, patents.len() - scored.len());
    assert!(!found.matches.is_empty() && found.matches.iter().all(|one| scored.contains(&one.row)));
}

#[test]
fn candidates_are_filtered_by_the_country_of_any_applicant() {
    let applicants: [&[&str]; 4] = [&["A [DE]"], &["B [US]", "C [FR]"], &["D [US]"], &["E"]];
    let document = |names: &[&str]| {
        let mut document = Document::new("DE1234567A1", "", "An attack on a vehicle.");
        document.applicants = names.iter().map(|&name| name.to_owned().into()).collect();
        document
    };
    let corpus: Corpus = applicants.into_iter().map(document).collect();
    let filter = Filter::default().applicant_country("de").applicant_country("FR");
    let found = on_sample(&Find::default().topics(0)).search(&corpus, &filter).unwrap();
    assert!(matches!(found.scores[..], [Some(_), Some(_), None, None]));
}

/// Examples of subjects 0 and 1, and candidates whose first 200 rows alternate between them.
fn two_subjects() -> (FittedFind, Corpus) {
    let corpus =
        corpus(&about((0..1200).map(|row| if row < 200 { row % 2 } else { 2 + row % 50 }), 1));
    let examples = about((0..40).map(|row| row % 2), 2);
    (Find::default().topics(2).fit(&examples, &corpus).unwrap(), corpus)
}

#[test]
fn answers_are_obeyed_and_carry_over() {
    let (finder, corpus) = two_subjects();
    let wanted = |row: usize| row < 200 && row.is_multiple_of(2);
    let (yes, no): (Vec<_>, Vec<_>) = (0..30).partition(|&row| wanted(row));
    let texts = Texts::from(&corpus);
    let refined = finder.refine(texts.select(&yes), texts.select(&no)).unwrap();
    let found = refined.score(&corpus).unwrap();
    assert!((0..30).all(|row| (found.scores[row] > Some(found.cut)) == wanted(row)));
    assert!(f1(&finder.score(&corpus).unwrap(), wanted) < 0.72 && f1(&found, wanted) > 0.85);

    assert_fails(finder.refine(texts.select(&[0]), texts.select(&[0])), "contradict");
    assert_fails(finder.refine(["zzyzx"], []), "answered texts with a known term");
    assert_fails(on_sample(&Find::paper()).refine(["attack"], []), "the method is an SVM");
}

#[test]
fn topics_are_kept_by_words_by_number_and_by_share() {
    let (finder, corpus) = two_subjects();
    let mut found = finder.search(&corpus, &Filter::default()).unwrap();
    let topic = found.topic_of("cbbb cbbc").unwrap();
    found.keep(&[topic], Keep::Dominant).unwrap();
    assert!(f1(&found, |row| row < 200 && row.is_multiple_of(2)) > 0.85);

    found.keep(&[topic], Keep::Share(0.15)).unwrap();
    assert!(found.matches.iter().all(|one| one.selected == (one.shares[topic.index()] >= 0.15)));
    found.keep(&[TopicId(0), TopicId(1)], Keep::Dominant).unwrap();
    assert_eq!(found.selected().count(), found.matches.len());

    assert_fails(found.topic_of("teapot"), "teapot");
    assert_fails(found.keep(&[TopicId(2)], Keep::Dominant), "below 2");
    assert_fails(found.keep(&[topic], Keep::Share(15.0)), "the share is 15");
}

#[test]
fn too_little_to_learn_from_is_an_error() {
    let (patents, find) = (sample::patents(), Find::default());
    assert_fails(find.fit([], &patents), "too few examples: found 0");
    assert_fails(Find::paper().fit([], &patents), "too few examples: found 0");
    assert_fails(find.fit(["A vehicle."], &patents), "too few examples: found 1");
    assert_fails(find.fit(["zzyzx", "quux"], &patents), "examples with a term");
    assert_fails(find.fit(["A brake.", "A key."], &patents), "examples that share a term");
    assert_fails(find.fit(&patents, &patents), "candidates other than the examples");
    let wrong_nu = Find::paper().method(Method::TfidfSvm(OneClassSvm::new(0.0)));
    assert_fails(wrong_nu.fit(&sample::papers(), &patents), "nu is 0");
}

#[cfg(feature = "report")]
#[test]
fn the_table_has_a_row_for_every_record() {
    let patents = sample::patents();
    let corpus: Corpus =
        [Document::new("empty", "", "")].into_iter().chain(patents.iter().cloned()).collect();
    let found = on_sample(&Find::default()).search(&corpus, &Filter::default()).unwrap();
    let tables = patlas::report::tables::find(&corpus, &found);
    let documents = std::str::from_utf8(tables[0].as_csv()).unwrap();
    assert!(documents.starts_with("id,score,selected\nempty,,false\n"));
    assert_eq!(documents.lines().count(), corpus.len() + 1);
    assert_eq!(documents.matches(",true").count(), found.matches.len());
}
