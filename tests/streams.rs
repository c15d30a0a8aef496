//! Work in parts gives the results of work on the whole.

mod common;

use common::{assert_fails, same_on_any_threads};
use patlas::prelude::*;
use patlas::sample;
use patlas::vectorize::{Census, Frequency, VocabularyRules};
use patlas::workflow::topics::{Model, StreamedTopics, Topics};

#[test]
fn merged_counts_give_the_vocabulary_of_the_whole() {
    let (corpus, analyzer) = (sample::patents(), Analyzer::patents());
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut merged = Census::of_ngrams(3).unwrap();
    for machine in corpus.chunks(90).rev() {
        let mut census = Census::of_ngrams(3).unwrap();
        machine.chunks(17).for_each(|batch| census.add(&analyzer.analyze(batch).unwrap()).unwrap());
        merged.save(&file).unwrap();
        merged = Census::load(&file).unwrap();
        merged.merge(&census).unwrap();
    }
    let whole = analyzer.analyze(&corpus).unwrap();
    let rules = VocabularyRules::default;
    let limited = rules()
        .ngrams(1..=2)
        .min_documents(Frequency::Count(2))
        .max_documents(Frequency::Fraction(0.1));
    for rules in
        [rules(), limited, rules().ngrams(2..=3).max_terms(300).spelling(Frequency::Count(5))]
    {
        let tfidf = Tfidf::new(rules);
        let stored = [tfidf.fit_census(&merged), tfidf.fit(&whole)]
            .map(|fitted| serde_json::to_string(&fitted.unwrap()).unwrap());
        assert!(stored[0] == stored[1], "{tfidf:?}");
    }
    assert_fails(rules().ngrams(1..=4).fit_census(&merged), "the longest n-gram is 4");
    assert_fails(merged.merge(&Census::default()), "longest n-gram");
}

#[test]
fn a_stream_has_the_vocabulary_of_the_corpus_and_finds_its_topics() {
    let corpus = sample::patents();
    let fit = || StreamedTopics::new(11).fit(|| corpus.iter().cloned().map(Ok)).unwrap();
    let topics = same_on_any_threads(|| fit().transform(&corpus).unwrap());
    let in_memory = Topics::default().model(Model::OnlineLda).topics(11).run(&corpus).unwrap();
    assert_eq!(fit().vectorize(&corpus).unwrap(), in_memory.model.vectorize(&corpus).unwrap());
    let alignment = Alignment::new(&corpus.labels(), topics.assignments()).unwrap();
    assert!(alignment.ami > 0.1, "{alignment}");
}

#[test]
fn every_model_gives_a_batch_the_rows_of_the_whole() {
    let corpus = sample::patents();
    for model in Model::ALL {
        let found = Topics::default().model(model).topics(5).run(&corpus).unwrap();
        let batches = corpus.chunks(37).map(|batch| found.model.transform(batch).unwrap());
        let weights: Vec<_> = batches.flat_map(|topics| topics.into_weights()).collect();
        assert!(weights.iter().eq(found.documents.weights()), "{model}");
    }
}

#[test]
fn an_empty_or_failing_stream_is_an_error() {
    assert_fails(StreamedTopics::new(2).fit(std::iter::empty), "too few documents");
    assert_fails(
        StreamedTopics::new(2).fit(|| [Err(patlas::Error::custom("disk gone"))].into_iter()),
        "disk gone",
    );
}
