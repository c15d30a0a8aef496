//! The analogy workflow, on made-up patents and on the sample.

mod common;

use common::{assert_close, assert_fails, same_on_any_threads};
use patlas::corpus::{ClassLevel, Filter};
use patlas::neighbours::Measure;
use patlas::prelude::*;
use patlas::report::tables;
use patlas::sample;
use patlas::workflow::analogy::{
    Analogues, Analogy, AnalogyIndex, Comparison, Method, Scope, View, class_precision,
};

const METHODS: [Method; 5] = [
    Method::Blend,
    Method::Tfidf,
    Method::Lsa { rank: 20 },
    Method::Lda { topics: 8, measure: Measure::Euclidean },
    Method::Lda { topics: 8, measure: Measure::JensenShannon },
];

/// Two bows, of which one was published twice, two engines, and a record with no text.
fn patents() -> Corpus {
    let bow =
        "An archery bow has limbs and a string. The archer folds the limbs against the handle.";
    let records = [
        ("US1B2", "F41B5/00", "2005-03-01", bow),
        ("US2B2", "F41B5/10", "2003-07-01", "A compound archery bow has cams, limbs and a string."),
        (
            "US3B2",
            "F03G3/08",
            "2001-01-09",
            "An engine drives a flywheel. A piston turns the crank.",
        ),
        ("US4B2", "F02G1/04", "2004", "A beam engine has a piston, a crank and a handle."),
        ("EP1A1", "F41B5/00", "2002-05-15", bow),
        ("US5B2", "F41B5/00", "1999-01-05", ""),
    ];
    let document = |(id, class, date, text): (&str, &str, &str, &str)| {
        let mut document = Document::new(id, "", text);
        document.classes = vec![class.parse().unwrap()];
        document.publication_date = date.parse().ok();
        document
    };
    records.into_iter().map(document).collect()
}

fn of_texts(texts: &[&str]) -> Corpus {
    texts.iter().enumerate().map(|(row, text)| Document::new(row.to_string(), "", *text)).collect()
}

fn ids<'a>(found: &Analogues<'a>) -> Vec<&'a str> {
    found.hits.iter().map(|hit| hit.document.id.as_str()).collect()
}

fn sorted<'a>(found: patlas::Result<Analogues<'a>>) -> Vec<&'a str> {
    let mut ids = ids(&found.unwrap());
    ids.sort_unstable();
    ids
}

#[test]
fn an_invention_is_listed_once_and_is_not_its_own_hit() {
    let index = Analogy::default().fit(&patents()).unwrap();
    let found = index.all_pairs(&Scope::top(1000)).unwrap();
    assert_eq!(found.iter().map(|one| one.hits.len()).collect::<Vec<_>>(), [3, 3, 3, 3, 3, 0]);
    assert_eq!(
        found[..5].iter().map(|one| ids(one)[0]).collect::<Vec<_>>(),
        ["US2B2", "US1B2", "US4B2", "US3B2", "US2B2"]
    );
    let mut shared = found[0].hits[0].shared_terms.clone();
    shared.sort_unstable();
    assert_eq!(shared, ["archery", "bow", "limbs", "string"]);

    let records = Analogy::default().merge_families(false).fit(&patents()).unwrap();
    assert_eq!(ids(&records.like("us 1 b2", &Scope::top(1)).unwrap()), ["EP1A1"]);
}

#[test]
fn filters_choose_the_record_that_passes_them() {
    let index = Analogy::default().fit(&patents()).unwrap();
    let like = |id, scope: Scope| sorted(index.like(id, &scope));
    let all = || Scope::top(9);
    assert_eq!(like("US2B2", all().prior_art(true)), ["EP1A1", "US3B2"]);
    assert_eq!(like("US1B2", all().prior_art(true)), ["US3B2"], "its family dates from 2002");
    let before = all().published_before("2004-12-31".parse().unwrap());
    assert_eq!(like("US3B2", before), ["EP1A1", "US2B2"], "a bare 2004 may be too late");
    assert_eq!(
        like("US1B2", all().filter(Filter::default().class("F02".parse().unwrap()))),
        ["US4B2"]
    );
    assert_eq!(like("US1B2", all().other_class(ClassLevel::Subclass)), ["US3B2", "US4B2"]);

    let scope = all().prior_art(true).other_class(ClassLevel::Class);
    for found in index.all_pairs(&scope).unwrap() {
        assert_eq!(found, index.like(&found.query.unwrap().id, &scope).unwrap());
    }
}

#[test]
fn every_method_finds_patents_of_the_same_category_and_survives_saving() {
    let (corpus, file) = (sample::patents(), tempfile::NamedTempFile::new().unwrap());
    for (preset, method) in METHODS
        .map(|method| (Analogy::default(), method))
        .into_iter()
        .chain([(Analogy::paper(), Method::Tfidf), (Analogy::paper(), METHODS[2])])
    {
        let index = preset.method(method).fit(&corpus).unwrap();
        let found = index.all_pairs(&Scope::top(3)).unwrap();
        let pairs =
            found.iter().flat_map(|one| one.hits.iter().map(|hit| (one.query.unwrap(), hit)));
        let same = pairs.filter(|(query, hit)| query.label == hit.document.label).count();
        assert!(same > 3 * corpus.len() / 4, "{method:?}: {same}, where chance is 1 in 11");

        let ranking = index.like(&corpus[7].id, &Scope::top(usize::MAX)).unwrap();
        assert_eq!(ranking.hits[..3], found[7].hits);
        let distance = index.measure().is_distance();
        assert!(ranking.hits.is_sorted_by_key(|hit| if distance { hit.score } else { -hit.score }));

        index.save(file.path()).unwrap();
        let loaded = AnalogyIndex::load(file.path()).unwrap();
        assert_eq!(loaded.all_pairs(&Scope::top(3)).unwrap(), found);
        let (text, scope) = (&corpus[7].abstract_text, Scope::top(20));
        let by_text = loaded.query(text, &scope).unwrap();
        assert_eq!(by_text, index.query(text, &scope).unwrap());
        assert!(by_text.hits.iter().any(|hit| hit.row == 7), "{method:?}");
    }
}

#[test]
fn a_patent_given_as_new_finds_itself_first_alone_or_in_a_batch() {
    let (corpus, scope) = (sample::patents(), Scope::top(2));
    let index = Analogy::default().fit(&corpus).unwrap();
    let found = index.query_documents(&corpus, &scope).unwrap();
    for (row, found) in found.iter().enumerate() {
        assert_eq!(found.hits[0].row, corpus.inventions().lead_of(row));
    }
    assert_eq!(index.query_documents(&corpus[9..10], &scope).unwrap()[0], found[9]);
}

#[test]
fn threads_and_class_codes_do_not_change_the_scores() {
    let scores = |corpus: &Corpus| {
        let index = Analogy::default().fit(corpus).unwrap();
        let found = index.all_pairs(&Scope::top(5)).unwrap();
        found.iter().flat_map(|one| &one.hits).map(|hit| (hit.row, hit.score)).collect::<Vec<_>>()
    };
    let mut recoded = sample::patents().into_documents();
    recoded.iter_mut().for_each(|document| document.classes = vec!["A01B".parse().unwrap()]);
    assert_eq!(same_on_any_threads(|| scores(&sample::patents())), scores(&Corpus::new(recoded)));
}

#[test]
fn views_tell_function_from_surface() {
    let corpus = of_texts(&[
        "The pump compresses the gas and cools the gas.",
        "The pump measures the gas and heats the gas.",
        "The roller compresses the dough and cools the dough.",
        "The pump compresses the gas and cools the gas again.",
        "The camera records the scene.",
    ]);
    let nearest = |analogy: Analogy| {
        let index = analogy.method(Method::Tfidf).fit(&corpus).unwrap();
        ids(&index.like("0", &Scope::top(2)).unwrap()).concat()
    };
    assert_eq!(nearest(Analogy::default().view(View::Verbs)), "23");
    assert_eq!(nearest(Analogy::default().view(View::Nouns)), "13");
    let far = Analogy::default().far_field(0.5).fit(&corpus).unwrap();
    assert_eq!(ids(&far.like("0", &Scope::top(1)).unwrap()), ["2"]);
    let by_text = far.query("The roller compresses the dough.", &Scope::top(1)).unwrap();
    assert_eq!(by_text.hits[0].shared_terms, ["compresses"]);
    assert_ne!(ids(&by_text), ["2"]);
}

#[test]
fn the_paper_drops_misspellings_and_words_of_nine_patents_in_ten() {
    let corpus = of_texts(&[&["valve seal"; 8][..], &["valve gaskket 7", "pump"]].concat());
    let index = Analogy::paper().merge_families(false).fit(&corpus).unwrap();
    assert_eq!(index.query("seal", &Scope::top(1)).unwrap().hits[0].shared_terms, ["seal"]);
    for dropped in ["valve", "gaskket", "7"] {
        assert_fails(index.query(dropped, &Scope::top(1)), "no patent matches");
    }
}

#[test]
fn an_index_agrees_with_itself_and_the_study_beats_chance() {
    let (corpus, context) = (sample::patents(), Context::default());
    let index = Analogy::default().method(Method::Tfidf).fit(&corpus).unwrap();
    let itself = index.compare(&index, 50, &context).unwrap().mean;
    assert_eq!((itself.overlaps, itself.rank_correlation), (vec![1.0; 5], 1.0));
    assert_close(itself.chance[0], 50.0 / corpus.inventions().count() as f64, 1e-12);
    let other = Analogy::default().fit(&patents()).unwrap();
    assert_fails(index.compare(&other, 50, &context), "other inventions");

    let study = Analogy::paper().study(&corpus, &context).unwrap();
    assert_eq!(study.iter().map(|one| one.view).collect::<Vec<_>>(), View::EACH);
    for mean in study.iter().map(|one| &one.comparison.mean) {
        assert!(mean.overlaps[0] > mean.chance[0] && mean.rank_correlation > 0.0, "{mean:?}");
    }
    assert_eq!([0.0, 0.02, 0.03, 0.29, 0.3, 1.0].map(Comparison::colour), [0, 0, 1, 9, 10, 10]);
}

#[test]
fn precision_and_the_table_follow_the_hits() {
    let index = Analogy::default().fit(&patents()).unwrap();
    let found = index.all_pairs(&Scope::top(1)).unwrap();
    assert_eq!(class_precision(&found, ClassLevel::Subclass), Some(0.6));
    let table = tables::analogy(&found);
    let csv = String::from_utf8_lossy(table.as_csv());
    assert!(
        csv.starts_with("id,rank,neighbour,score,title,shared_terms\nUS1B2,1,US2B2,0."),
        "{csv}"
    );
    assert_eq!(csv.lines().count(), 6);
}

#[test]
fn what_cannot_be_answered_is_said() {
    let index = Analogy::default().fit(&of_texts(&["A valve."])).unwrap();
    let scope = || Scope::top(3);
    let alone = index.all_pairs(&scope()).unwrap();
    assert!(alone[0].to_string().contains("No patent matches"));
    assert_eq!(class_precision(&alone, ClassLevel::Subclass), None);
    assert_eq!(ids(&index.query("valves", &scope()).unwrap()), ["0"]);
    assert_fails(index.like("US9", &scope()), "unknown patent id: \"US9\"");
    assert_fails(index.query("zeppelin", &scope()), "no patent matches");
    assert_fails(index.like("0", &Scope::top(0)), "at least 1");
    assert_fails(index.all_pairs(&scope().other_class(ClassLevel::Subclass)), "class code");
    assert_fails(index.all_pairs(&scope().prior_art(true)), "publication date");
    let filter = Filter::default().class("F41B".parse().unwrap());
    assert_fails(index.all_pairs(&scope().filter(filter)), "pass the filters");

    let dated = Analogy::default().fit(&patents()).unwrap();
    assert_fails(dated.query("bow", &scope().prior_art(true)), "queries with a date");
    assert_fails(Analogy::default().fit(&Corpus::default()), "too few documents");
    assert_fails(Analogy::default().far_field(f32::NAN).fit(&patents()), "penalty");
    assert_fails(Analogy::default().far_field(0.5).method(Method::LDA).fit(&patents()), "distance");
    assert_fails("adverbs".parse::<View>(), "all, verbs or nouns");
}
