//! The reports, their figures and the explorer. `browser.py` drives them in a browser.

mod common;

use std::sync::LazyLock;

use patlas::corpus::Applicant;
use patlas::report::{Explorer, Report, pages};
use patlas::workflow::align::{Align, Aligned};
use patlas::workflow::analogy::{Analogy, Scope};
use patlas::workflow::classify::Classify;
use patlas::workflow::find::Find;
use patlas::workflow::phrases::{Glossary, Phrases};
use patlas::workflow::topics::{Findings, Topics};
use patlas::{Context, Corpus, Document, corpus::Filter, sample};
use quick_xml::events::Event;
use serde_json::Value;

const MARKUP: &str = "</script><img src=x>\u{1}\"'&";
const HOST: Option<&str> = Some("127.0.0.1:8080");

/// The sample, with markup wherever a user's text can stand.
static AWKWARD: LazyLock<Corpus> = LazyLock::new(|| {
    changed_sample(|patent| {
        patent.id += MARKUP;
        patent.title += MARKUP;
        patent.label = patent.label.take().map(|label| format!("{MARKUP} {label}"));
        patent.applicants.push(Applicant::new(MARKUP));
        patent.inventors.push(MARKUP.to_owned());
    })
});
static ALIGNED: LazyLock<Aligned> = LazyLock::new(|| Align::default().run(&AWKWARD).unwrap());
static GLOSSARY: LazyLock<Glossary> = LazyLock::new(|| Phrases::default().run(&AWKWARD).unwrap());

fn changed_sample(change: impl FnMut(&mut Document)) -> Corpus {
    let mut patents = sample::patents().into_documents();
    patents.iter_mut().for_each(change);
    Corpus::new(patents)
}

fn lists(report: &Report) -> Value {
    let page = report.to_html();
    let json = page.split_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(json.split_once("</script>").unwrap().0).unwrap()
}

/// It has these figures, each is well-formed XML, and no text has become markup.
#[track_caller]
fn assert_sound(report: &Report, figures: &[&str]) {
    for name in figures {
        assert!(report.figure(name).is_some(), "{name} is missing");
    }
    let page = report.to_html();
    assert!(!page.contains("<img") && !page.contains("NaN"));
    assert_eq!(page.matches("</script>").count(), 2);
    for svg in report.figures().map(|figure| figure.to_svg()) {
        assert!(!svg.contains("<img") && !svg.contains(char::is_control));
        let mut reader = quick_xml::Reader::from_str(&svg);
        while reader.read_event().unwrap() != Event::Eof {}
    }
}

#[test]
fn align_has_its_figures() {
    let report = pages::align(&ALIGNED, &AWKWARD, 1).unwrap().setting(MARKUP, MARKUP);
    assert!(report.answer().contains(&format!("H-index of {:.2}", ALIGNED.alignment.h_index)));
    let maps = ["map-by-topic", "map-by-category", "confusion", "topic-by-applicant"];
    let words = ["cloud-of-topic-10", "cloud-of-category-10", "terms-of-topic-0"];
    assert_sound(&report, &[&maps[..], &words, &["category-by-year", "topic-by-year"]].concat());
    assert_eq!(report.figure("map-by-topic").unwrap().to_svg().matches("<circle").count(), 220);
}

#[test]
fn a_cell_lists_the_patents_that_the_scores_counted() {
    let data = lists(&pages::align(&ALIGNED, &AWKWARD, 1).unwrap());
    let table = &ALIGNED.alignment.table;
    for ((row, column), &count) in table.counts().indexed_iter().filter(|(_, count)| **count > 0) {
        let (category, topic) = (&table.categories()[row], table.topics()[column]);
        let title = format!("{category} × {topic} ·");
        let is_it = |list: &&Value| list["title"].as_str().unwrap().starts_with(&title);
        let entries = &data["lists"].as_array().unwrap().iter().find(is_it).unwrap()["entries"];
        assert_eq!(entries.as_array().unwrap().len(), count);
        let id = &data["patents"][entries[0][0].as_u64().unwrap() as usize][0];
        let patent = AWKWARD.iter().position(|patent| id == &patent.id).unwrap();
        assert_eq!(ALIGNED.categories.name_of(patent), Some(category.as_str()));
        assert_eq!(ALIGNED.findings.documents.assignments()[patent], Some(topic));
    }
}

#[test]
fn a_report_is_the_same_on_any_threads() {
    let (aligned, corpus) = (&*ALIGNED, &*AWKWARD);
    common::same_on_any_threads(|| pages::align(aligned, corpus, 1).unwrap().to_html());
}

#[test]
fn another_corpus_is_refused() {
    assert!(pages::topics(&ALIGNED.findings, &sample::papers(), 1).is_err());
}

#[test]
fn missing_dates_and_applicants_are_explained() {
    let corpus =
        changed_sample(|patent| (patent.publication_date, patent.applicants) = (None, vec![]));
    let findings = Findings::of(ALIGNED.findings.model.clone(), &corpus).unwrap();
    let report = pages::topics(&findings, &corpus, 1).unwrap();
    assert!(
        report.figure("topic-by-year").is_none() && report.figure("topic-by-applicant").is_none()
    );
    assert!(["no dates", "no applicants"].iter().all(|why| report.to_html().contains(why)));
}

#[test]
fn one_document_has_a_report() {
    for text in ["A truck joins a platoon.", "株式会社"] {
        let corpus = Corpus::new(vec![Document::new("1", "", text)]);
        let findings = Findings::of(ALIGNED.findings.model.clone(), &corpus).unwrap();
        assert_sound(&pages::topics(&findings, &corpus, 1).unwrap(), &["topic-sizes"]);
    }
}

#[test]
fn of_many_topics_the_largest_are_drawn_and_all_are_listed() {
    let findings = Topics::default().topics(50).run(&AWKWARD).unwrap();
    let report = pages::topics(&findings, &AWKWARD, 1).unwrap();
    assert_sound(&report, &["topic-by-year"]);
    assert_eq!(report.figures().filter(|figure| figure.name().starts_with("cloud")).count(), 36);
    let page = report.to_html();
    assert!(page.contains("The 36 largest of 50 topics are drawn."));
    assert_eq!(page.matches(r#"data-name="Coherence""#).count(), 50);
}

#[test]
fn a_large_corpus_is_sampled_and_says_so() {
    let patents = sample::patents();
    let copy = |number: usize| {
        let text = format!("{} {number}", patents[number % 220].abstract_text);
        Document::new(number.to_string(), "", text)
    };
    let corpus: Corpus = (0..6000).map(copy).collect();
    let findings = Findings::of(ALIGNED.findings.model.clone(), &corpus).unwrap();
    let report = pages::topics(&findings, &corpus, 1).unwrap();
    assert!(report.to_html().contains("A random sample of 4,000 of 6,000 inventions"));
    let length = |list: &Value| list["entries"].as_array().unwrap().len();
    assert_eq!(lists(&report)["lists"].as_array().unwrap().iter().map(length).max(), Some(500));
}

#[test]
fn analogy_has_its_figures() {
    let index = Analogy::default().fit(&AWKWARD).unwrap();
    let few = AWKWARD.iter().take(30).cloned().collect();
    let study = Analogy::default().study(&few, &Context::default()).unwrap();
    let found = index.all_pairs(&Scope::top(3)).unwrap();
    let figures = ["nearest-scores", "bands-of-all", "bands-of-verbs", "bands-of-nouns"];
    assert_sound(&pages::analogy(&index, &found, &study, &AWKWARD), &figures);

    let found = [index.query("truck platoon", &Scope::top(3)).unwrap()];
    let report = pages::analogy(&index, &found, &[], &AWKWARD);
    assert!(report.answer().contains(&found[0].hits[0].document.id));
    assert_sound(&report, &[]);
}

#[test]
fn find_has_its_figures() {
    let finder = Find::default().fit(&sample::papers(), &*AWKWARD).unwrap();
    let found = finder.search(&AWKWARD, &Filter::default()).unwrap();
    let report = pages::find(&found, &AWKWARD).unwrap();
    assert_sound(&report, &["scores", "topic-sizes", "terms-of-topic-0-at-0.6"]);
    // At λ = 1, relevance is the probability in the topic.
    let svg = report.figure("terms-of-topic-0-at-1.0").unwrap().to_svg();
    let first_bar = svg.split_once("<g><title>").unwrap().1;
    assert!(first_bar.starts_with(found.topic_summaries(1)[0].2[0]));
}

#[test]
fn classify_has_its_figures() {
    let result = Classify::default().run(&AWKWARD).unwrap();
    let papers = sample::papers();
    let predictions = result.classifier.predict(&papers).unwrap();
    let report = pages::classify(&result, &AWKWARD, Some((&papers, &predictions))).unwrap();
    let figures =
        ["confusion", "calibration", "loss-by-epoch", "accuracy-by-epoch", "terms-of-class-0"];
    assert_sound(&report, &figures);
    let report = pages::classify_documents(&papers, &result.classifier, &predictions).unwrap();
    assert_sound(&report, &["class-sizes", "probabilities"]);
}

#[test]
fn phrases_has_its_figures_even_for_one_patent() {
    let answer = GLOSSARY.answer("platoon", 5).unwrap();
    let report = pages::phrases(&GLOSSARY, Some(&answer), &AWKWARD, 1).unwrap();
    assert_sound(&report, &["phrase-map", "rising", "timeline-0"]);

    let corpus: Corpus = AWKWARD.iter().take(1).cloned().collect();
    let report = pages::phrases(&Phrases::default().run(&corpus).unwrap(), None, &corpus, 1);
    assert_sound(&report.unwrap(), &["timeline-0"]);
}

#[test]
fn the_explorer_answers_only_what_it_should() {
    let explorer = Explorer::new(&GLOSSARY, 8080);
    let query = |length| format!("/search?q={}", "%C3%A9".repeat(length));
    for (method, target, host, status) in [
        ("GET", "/", HOST, 200),
        ("GET", "/explorer.js", Some("LocalHost:8080"), 200),
        ("GET", "/", None, 403),
        ("GET", "/", Some("localhost"), 403),
        ("GET", "/", Some("127.0.0.1:8081"), 403),
        ("GET", "/", Some("localhost.example.com:8080"), 403),
        ("POST", "/search", HOST, 405),
        ("GET", "/../Cargo.toml", HOST, 404),
        ("GET", "/search?from=-1", HOST, 400),
        ("GET", &format!("/search?q=platoon&from={}", usize::MAX), HOST, 200),
        ("GET", "/complete?q=%FF%", HOST, 200),
        ("GET", &query(Explorer::MAX_QUERY), HOST, 200),
        ("GET", &query(Explorer::MAX_QUERY + 1), HOST, 414),
    ] {
        assert_eq!(explorer.respond(method, target, host).status, status, "{target} at {host:?}");
    }
    let panel = explorer.respond("GET", "/panel?q=platoon", HOST).body;
    assert!(panel.contains("&lt;img") && !panel.contains("<img"));
}

#[test]
fn the_explorers_pages_continue_each_other() {
    let explorer = Explorer::new(&GLOSSARY, 8080);
    let (mut phrases, mut from) = (Vec::new(), Value::from(0));
    while !from.is_null() {
        let body =
            explorer.respond("GET", &format!("/search?q=parking+space&from={from}"), HOST).body;
        let page: Value = serde_json::from_str(&body).unwrap();
        phrases.extend(page["results"].as_array().unwrap().iter().map(|one| one["phrase"].clone()));
        from = page["next"].clone();
    }
    let nearest = GLOSSARY.index.neighbours("parking space", 0..10_000).unwrap();
    assert!(nearest.len() > 40);
    assert_eq!(phrases, nearest.iter().map(|(phrase, _)| phrase.text()).collect::<Vec<_>>());
}
