//! The alignment workflow and its search.

mod common;

use common::{assert_close, assert_fails, same_on_any_threads};
use patlas::metric::{Ami, Categories};
use patlas::prelude::*;
use patlas::sample;
use patlas::text::tokenize::Whitespace;
use patlas::topic::{Lda, Nmf};
use patlas::vectorize::{Frequency, VocabularyRules};
use patlas::workflow::align::{Align, Search, SearchSpace};

/// Four categories of 40 words each. `filler` and `platoon` are in every document.
fn planted() -> Corpus {
    let document = |row: usize| {
        let words =
            (0..12).map(|place| format!("c{}w{} ", row % 4, (row / 4 * 7 + place * place) % 40));
        let mut document =
            Document::new(row.to_string(), "", words.collect::<String>() + "filler platoon");
        document.label = Some((row % 4).to_string());
        document
    };
    (0..160).map(document).collect()
}

fn small_space() -> SearchSpace {
    SearchSpace::default()
        .analyzer("words", Analyzer::new(Whitespace))
        .filter("none", VocabularyRules::default())
        .vectorizer("counts", Counts::new)
        .model("NMF", |topics, seed| Nmf::new(topics).seed(seed))
}

fn relabelled(corpus: &Corpus, label: impl Fn(usize) -> Option<String>) -> Corpus {
    let mut documents = corpus.to_vec();
    documents.iter_mut().enumerate().for_each(|(row, document)| document.label = label(row));
    Corpus::new(documents)
}

#[test]
fn labels_set_the_number_of_topics_and_nothing_else() {
    let corpus = sample::patents();
    let scrambled = relabelled(&corpus, |row| Some((row % 11).to_string()));
    for align in [Align::default(), Align::paper()] {
        let aligned = align.run(&corpus).unwrap();
        assert_eq!(aligned.findings.topics.len(), 11);
        assert_eq!(aligned.findings.documents, align.run(&scrambled).unwrap().findings.documents);
        let score = HIndex.score(&corpus.labels(), aligned.findings.documents.assignments());
        assert_eq!(aligned.alignment.h_index, score.unwrap());
    }
}

#[test]
fn a_repeated_record_keeps_its_row_and_counts_once() {
    let corpus = sample::patents();
    let repeated: Corpus = corpus.iter().chain(&corpus[..30]).cloned().collect();
    let (once, twice) =
        (Align::paper().run(&corpus).unwrap(), Align::paper().run(&repeated).unwrap());
    assert_eq!(twice.findings.documents.len(), 250);
    assert_eq!(once.alignment, twice.alignment);
}

#[test]
fn a_corpus_without_labels_says_so() {
    let unlabelled = relabelled(&planted(), |_| None);
    assert_fails(Align::default().run(&unlabelled), "label");
    assert_fails(Search::new(small_space()).run(&unlabelled), "label");
}

#[test]
fn the_paper_preset_is_table_4_and_scores_as_each_pipeline_does_alone() {
    let corpus = sample::patents();
    let search = Search::new(SearchSpace::paper()).hold_out(0.0).rounds(1).topic_counts([]);
    let results = same_on_any_threads(|| search.run(&corpus).unwrap().search.unwrap());
    let trials = &results.rounds[0].trials;
    assert_eq!(trials.len(), 32);
    assert_eq!(trials[4].pipeline.to_string(), "rule tokenizer and lemmatizer, TF, 2F, LDA");
    assert_eq!(trials[30].pipeline.to_string(), "word tokenizer and Snowball, TF-IDF, 2F, NMF");
    let alone = Align::paper().run(&corpus).unwrap().findings.model;
    let expected = HIndex.score(&corpus.labels(), alone.documents().assignments()).unwrap();
    assert_eq!(trials[30].outcome.as_ref().unwrap().h_index, expected);
    assert!(results.held_out.is_none());
}

#[test]
fn engineering_stops_shared_words_but_not_protected_ones() {
    let aligned = Search::new(small_space()).protect(["Platoon"]).run(&planted()).unwrap();
    let results = aligned.search.unwrap();
    assert_eq!(results.rounds[0].stopped, [["filler"]]);
    assert!(results.settled);
    assert_eq!(
        results.sweep.iter().map(|&(topics, _)| topics).collect::<Vec<_>>(),
        [2, 3, 4, 5, 6, 7, 8]
    );
    assert_eq!(aligned.findings.topics.len(), 4);
    assert_close(results.held_out.unwrap().h_index, 1.0, 1e-9);
}

#[test]
fn search_terms_are_stopped_in_every_form() {
    let space = small_space().analyzer("stems", Analyzer::patents());
    let aligned = Search::new(space)
        .objective(Ami)
        .search_terms(["filler"])
        .rounds(1)
        .run(&planted())
        .unwrap();
    assert_eq!(aligned.findings.model.vocabulary().column("filler"), None);

    let stems = SearchSpace::default()
        .analyzer("stems", Analyzer::patents())
        .filter("none", VocabularyRules::default());
    let stems = stems.vectorizer("TF-IDF", Tfidf::new).model("NMF", |topics, _| Nmf::new(topics));
    let aligned = Search::new(stems)
        .search_terms(["connected vehicles"])
        .rounds(1)
        .topic_counts([])
        .run(&sample::patents())
        .unwrap();
    let words = aligned.findings.model.vocabulary().words();
    assert!(!words.iter().any(|word| word == "vehicle" || word == "connections"));
}

#[test]
fn held_out_labels_are_a_quarter_of_each_category() {
    let corpus = planted();
    let results = Search::new(small_space()).run(&corpus).unwrap().search.unwrap();
    let sizes = |alignment: &Alignment| {
        alignment.table.by_category().iter().map(|row| row.documents).collect::<Vec<_>>()
    };
    assert_eq!(Categories::new(&corpus.labels()).names().len(), 4);
    assert_eq!(
        (sizes(&results.tuned), sizes(&results.held_out.unwrap())),
        (vec![30; 4], vec![10; 4])
    );
}

#[test]
fn a_pipeline_that_cannot_be_fitted_is_recorded_and_the_rest_go_on() {
    let nothing = VocabularyRules::default().min_documents(Frequency::Count(1000));
    let space = small_space().filter("all", nothing).vectorizer("TF-IDF", Tfidf::new);
    let space = space.model("Gibbs", |topics, _| Lda::new(topics).iterations(10));
    let results = Search::new(space).rounds(1).run(&planted()).unwrap().search.unwrap();
    let error = |number: usize| results.rounds[0].trials[number - 1].outcome.clone().unwrap_err();
    assert!(error(2).contains("min_documents") && error(7).contains("needs whole counts"));
    assert_fails(Search::new(SearchSpace::default()).run(&planted()), "analyzers");
}
