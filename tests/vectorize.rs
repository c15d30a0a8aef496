//! Vocabularies and matrices against scikit-learn and plain counting.

mod common;

use std::collections::BTreeMap;

use common::{assert_close, assert_fails, same_on_any_threads, seeded};
use patlas::corpus::Field;
use patlas::prelude::*;
use patlas::sprs::CsMat;
use patlas::text::tokenize::UnicodeWords;
use patlas::text::{Fields, Terms, Texts};
use patlas::vectorize::Frequency::{Count, Fraction};
use patlas::vectorize::{Norm, TermMatrix, Values, VocabularyRules};
use proptest::prelude::*;

const TEXTS: [&str; 4] =
    ["pump valve pump seal", "valve seat valve valve", "pump motor", "seal ring seal pump"];

fn words<'a>(texts: impl Into<Texts<'a>>) -> Terms {
    Analyzer::new(UnicodeWords).analyze(texts).unwrap()
}

fn rules() -> VocabularyRules {
    VocabularyRules::default()
}

#[test]
fn tfidf_matches_scikit_learn() {
    let bigrams = Tfidf::new(rules().ngrams(1..=2));
    let cases: [(_, &[u32], &[f64]); 5] = [
        (Tfidf::default(), &[1, 3, 5], &[0.864175, 0.35581, 0.35581]),
        (Tfidf::default().sublinear(true), &[1, 3, 5], &[0.768583, 0.452372, 0.452372]),
        (Tfidf::default().norm(Norm::L1), &[1, 3, 5], &[0.548406, 0.225797, 0.225797]),
        (Tfidf::default().norm(Norm::None), &[1, 3, 5], &[3.669431, 1.510826, 1.510826]),
        (
            bigrams,
            &[1, 3, 4, 7, 8, 12, 13],
            &[0.641507, 0.335015, 0.335015, 0.26413, 0.335015, 0.26413, 0.335015],
        ),
    ];
    for (tfidf, columns, values) in cases {
        let fitted = tfidf.fit(&words(TEXTS)).unwrap();
        let matrix = fitted.transform(&words(["pump valve pump seal pump gear"])).unwrap();
        assert_eq!((matrix.row(0).columns, matrix.kind()), (columns, Values::Weights));
        matrix
            .row(0)
            .values
            .iter()
            .zip(values)
            .for_each(|(&found, &expected)| assert_close(found, expected, 1e-6));
    }
}

#[test]
fn binary_counts_say_only_whether() {
    let terms = words(TEXTS);
    let matrix = Counts::default().binary(true).fit(&terms).unwrap().transform(&terms).unwrap();
    assert_eq!((matrix.row(1).values, matrix.kind()), (&[1.0, 1.0][..], Values::Counts));
}

#[test]
fn no_bigram_crosses_a_sentence_or_a_field() {
    let document = [Document::new("1", "Rotor", "a valve for the pump. Battery cells")];
    let terms = Analyzer::patents().analyze(&document[..]).unwrap();
    assert_eq!(rules().ngrams(2..=2).fit(&terms).unwrap().words(), ["battery cells", "valve pump"]);
}

#[test]
fn a_term_cap_breaks_ties_alphabetically_in_any_order() {
    for texts in [["zz aa", "yy bb"], ["bb yy", "aa zz"]] {
        assert_eq!(rules().max_terms(2).fit(&words(texts)).unwrap().words(), ["aa", "bb"]);
    }
}

#[test]
fn a_count_of_one_is_not_a_fraction_of_one() {
    let terms = words(TEXTS);
    assert_eq!(
        rules().max_documents(Count(1)).fit(&terms).unwrap().words(),
        ["motor", "ring", "seat"]
    );
    assert_eq!(rules().max_documents(Fraction(1.0)).fit(&terms).unwrap().len(), 6);
    let middle = rules().min_documents(Fraction(0.5)).max_documents(Fraction(0.5));
    assert_eq!(middle.fit(&terms).unwrap().words(), ["seal", "valve"]);
}

#[test]
fn an_emptied_vocabulary_names_the_filter() {
    let terms = words(TEXTS);
    assert_fails(rules().min_documents(Count(4)).fit(&terms), "min_documents");
    assert_fails(rules().max_documents(Fraction(0.1)).fit(&terms), "max_documents");
    assert_fails(rules().fit(&Analyzer::patents().analyze(["the said", ""]).unwrap()), "stop-word");
    assert_fails(rules().fit(&words([])), "too few documents");
}

#[test]
fn impossible_settings_are_refused_by_fit_and_by_serde() {
    assert_fails(rules().ngrams(1..=5).fit(&words(TEXTS)), "ngrams");
    assert_fails(rules().min_documents(Fraction(f64::NAN)).fit(&words(TEXTS)), "min_documents");
    let json = serde_json::to_string(&Tfidf::new(rules().max_terms(0))).unwrap();
    assert!(serde_json::from_str::<Tfidf>(&json).unwrap_err().to_string().contains("max_terms"));
}

#[test]
fn fields_weigh_their_words() {
    let document = [Document::new("1", "pump", "pump seal")];
    let count = |fields| {
        let terms = Analyzer::new(UnicodeWords).fields(fields).analyze(&document[..]).unwrap();
        rules().fit(&terms).unwrap().count(&terms)
    };
    let titled = count(Fields::default().weight(Field::Title, 3.0));
    assert_eq!((titled.row(0).values, titled.kind()), (&[4.0, 1.0][..], Values::Counts));
    let opened = count(Fields::only(Field::Abstract).opening(2.0, 4.0));
    assert_eq!(opened.kind(), Values::Weights);
    assert_close(opened.row(0).values[1], 1.0 + 2.0 * (-0.25_f64).exp(), 1e-6);
}

#[test]
fn a_sprs_matrix_is_read_by_column_or_as_a_slice() {
    let rows = CsMat::new((3, 2), vec![0, 1, 3, 4], vec![1, 0, 1, 0], vec![1.0, 2.0, 0.0, 4.5]);
    let whole = TermMatrix::from_sprs(rows.view()).unwrap();
    assert_eq!((whole.entries(), whole.kind()), (3, Values::Weights));
    assert_eq!(TermMatrix::from_sprs(rows.to_csc().view()).unwrap(), whole);
    assert_eq!(TermMatrix::from_sprs(rows.slice_outer(1..3)).unwrap(), whole.select(&[1, 2]));
}

#[test]
fn bad_entries_and_shapes_are_named() {
    assert_fails(TermMatrix::from_rows(2, [[(0, 1.0)], [(1, f32::NAN)]]), "row 1, column 1 is NaN");
    assert_fails(TermMatrix::from_rows(2, [[(2, 1.0)]]), "below 2");
    let matrix = |columns, value| TermMatrix::from_rows(columns, [[(0, value)]]).unwrap();
    let weighting = Tfidf::default().weighting(&matrix(2, 1.0));
    assert_fails(weighting.apply(matrix(3, 1.0)), "expected 2 columns");
    assert_fails(weighting.apply(matrix(2, -1.0)), "is -1");
}

#[test]
fn the_matrix_is_the_same_on_any_threads() {
    let sample = patlas::sample::patents();
    same_on_any_threads(|| {
        let texts: Texts<'_> = sample.iter().cycle().take(4000).collect();
        let terms = Analyzer::patents().analyze(texts).unwrap();
        let tfidf = Tfidf::new(rules().ngrams(1..=3).max_terms(5000)).fit(&terms).unwrap();
        (tfidf.vocabulary().words().to_vec(), tfidf.transform(&terms).unwrap())
    });
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn ngram_counts_match_plain_counting(
        documents in prop::collection::vec(prop::collection::vec("[a-d]", 0..12), 1..8),
        shortest in 1..=3_usize,
        more in 0..=1_usize,
        least in 1..=2_usize,
    ) {
        let mut expected: BTreeMap<String, BTreeMap<usize, f32>> = BTreeMap::new();
        for (row, words) in documents.iter().enumerate() {
            for gram in (shortest..=shortest + more).flat_map(|length| words.windows(length)) {
                *expected.entry(gram.join(" ")).or_default().entry(row).or_default() += 1.0;
            }
        }
        expected.retain(|_, rows| rows.len() >= least);
        prop_assume!(!expected.is_empty());

        let terms = words(&documents.iter().map(|words| words.join(" ")).collect::<Vec<_>>());
        let vocabulary = rules().ngrams(shortest..=shortest + more).min_documents(Count(least)).fit(&terms).unwrap();
        let mut found: BTreeMap<String, BTreeMap<usize, f32>> = BTreeMap::new();
        for (row, entries) in vocabulary.count(&terms).iter().enumerate() {
            for (column, count) in entries.iter() {
                let term = &vocabulary.words()[column];
                prop_assert_eq!(vocabulary.column(term), Some(column));
                found.entry(term.clone()).or_default().insert(row, count);
            }
        }
        prop_assert_eq!(found, expected);
    }
}
