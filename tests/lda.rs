//! Both LDAs against exact posteriors, planted topics and plain formulas.

mod common;

use std::collections::HashMap;

use common::{assert_close, assert_fails, same_on_any_threads};
use patlas::ndarray::{Array1, Array2, Axis};
use patlas::prelude::*;
use patlas::topic::{AnyFittedModel, AnyTopicModel, FittedLda, Lda, OnlineLda};
use patlas::vectorize::TermMatrix;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SUBJECTS: usize = 4;
const TERMS_EACH: usize = 10;
const TERMS: usize = SUBJECTS * TERMS_EACH;

/// Document `i` draws four fifths of its tokens from the terms of subject `i % 4`, and the rest
/// from those of one other subject.
fn planted(lengths: impl IntoIterator<Item = usize>, seed: u64) -> TermMatrix {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let rows = lengths.into_iter().enumerate().map(|(row, length)| {
        let other = random.random_range(0..SUBJECTS);
        let token = |_| {
            let subject = if random.random_bool(0.8) { row % SUBJECTS } else { other };
            (subject * TERMS_EACH + random.random_range(0..TERMS_EACH), 1.0)
        };
        (0..length).map(token).collect::<Vec<_>>()
    });
    TermMatrix::from_rows(TERMS, rows).unwrap()
}

#[track_caller]
fn assert_recovers_subjects(model: &FittedLda) {
    let weights = model.term_weights();
    for terms in weights.axis_chunks_iter(Axis(1), TERMS_EACH) {
        let masses = terms.sum_axis(Axis(1));
        assert!(masses.iter().any(|&mass| mass > 0.9), "no topic is this subject: {masses}");
    }
    let placed = model.transform(&planted([60; 40], 99)).unwrap();
    assert!((0..40).all(|row| placed.assignments()[row] == placed.assignments()[row % SUBJECTS]));
}

fn tfidf(counts: TermMatrix) -> TermMatrix {
    Tfidf::default().weighting(&counts).apply(counts).unwrap()
}

fn models(topics: usize) -> [AnyTopicModel; 4] {
    [
        AnyTopicModel::new(Lda::new(topics).iterations(4)),
        AnyTopicModel::new(OnlineLda::new(topics).passes(3)),
        AnyTopicModel::new(OnlineLda::new(topics).passes(2).warm_up(false)),
        AnyTopicModel::new(OnlineLda::new(topics).passes(1).batch_size(300)),
    ]
}

/// Two documents of five tokens in all have 32 assignments to two topics. Each chain's last state
/// shows as the number of each document's tokens in the first topic.
#[test]
fn gibbs_samples_the_enumerated_posterior() {
    const CHAINS: u64 = 4000;
    let (alpha, beta) = (0.7, 0.2);
    let tokens = [(0, 0), (0, 0), (0, 1), (1, 1), (1, 2)];
    let mut posterior: HashMap<[usize; 2], f64> = HashMap::new();
    for state in 0..32 {
        let (mut in_document, mut in_term, mut totals) = ([[0.0; 2]; 2], [[0.0; 2]; 3], [0.0; 2]);
        let mut probability = 1.0;
        for (i, &(document, term)) in tokens.iter().enumerate() {
            let k: usize = (state >> i) & 1;
            probability *= (in_document[document][k] + alpha) * (in_term[term][k] + beta)
                / (totals[k] + 3.0 * beta);
            in_document[document][k] += 1.0;
            in_term[term][k] += 1.0;
            totals[k] += 1.0;
        }
        *posterior.entry(in_document.map(|counts| counts[0] as usize)).or_default() += probability;
    }

    let matrix = TermMatrix::from_rows(3, [[(0, 2.0), (1, 1.0)], [(1, 1.0), (2, 1.0)]]).unwrap();
    let lda = Lda::new(2).document_prior(alpha as f32).term_prior(beta as f32);
    let mut seen: HashMap<[usize; 2], f64> = HashMap::new();
    rayon::scope(|_| {
        for seed in 0..CHAINS {
            let model =
                lda.clone().iterations(15).token_shares(true).seed(seed).fit(&matrix).unwrap();
            let shares = model.documents().weights();
            let state = [shares[[0, 0]] * 3.0, shares[[1, 0]] * 2.0].map(|n| n.round() as usize);
            *seen.entry(state).or_default() += 1.0;
        }
    });
    let scale = CHAINS as f64 / posterior.values().sum::<f64>();
    let deviations =
        posterior.iter().map(|(state, p)| (seen[state] - p * scale).powi(2) / (p * scale));
    // The 99.9th percentile of χ² with 11 degrees of freedom.
    assert!(deviations.sum::<f64>() < 31.3);
}

#[test]
fn gibbs_recovers_planted_topics_in_tiny_and_larger_corpora() {
    for documents in [48, 300] {
        let model = Lda::new(SUBJECTS).iterations(100).fit(&planted(vec![40; documents], 1));
        assert_recovers_subjects(&model.unwrap());
    }
}

#[test]
fn variational_bayes_recovers_planted_topics_from_counts_and_weights() {
    let (counts, lda) = (planted([40; 300], 2), OnlineLda::new(SUBJECTS));
    assert_recovers_subjects(&lda.fit(&counts).unwrap());
    assert_recovers_subjects(&lda.clone().batch_size(50).fit(&counts).unwrap());
    assert_recovers_subjects(&lda.fit(&tfidf(counts)).unwrap());
}

#[test]
fn a_stream_recovers_planted_topics() {
    let mut stream = OnlineLda::new(SUBJECTS).stream(TERMS).unwrap();
    stream.partial_fit(&planted([0; 5], 0)).unwrap();
    assert_fails(stream.model(), "batches with a term");
    assert_fails(
        stream.partial_fit(&TermMatrix::from_rows(3, [[(0, 1.0)]]).unwrap()),
        "40 columns",
    );
    for seed in 0..80 {
        stream.partial_fit(&planted([40; 48], seed)).unwrap();
    }
    let model = stream.model().unwrap();
    assert!(model.documents().is_empty());
    assert_recovers_subjects(&model);
}

/// The huge document is cut into pieces, and each of its terms overflows a cell of 16 bits.
#[test]
fn one_huge_document_among_short_ones_is_counted_exactly() {
    let short = planted([30; 200], 3);
    let huge = vec![(0, 150_000.0), (1, 70_000.0)];
    let rows = short.iter().map(|row| row.iter().collect()).chain([huge]);
    let matrix = TermMatrix::from_rows(TERMS, rows).unwrap();
    let counts =
        Array2::from_shape_fn((201, TERMS), |(i, j)| *matrix.as_sprs().get(i, j).unwrap_or(&0.0));
    for topics in [1, 3] {
        let model = Lda::new(topics).iterations(3).token_shares(true).fit(&matrix).unwrap();
        let tokens = &model.documents().weights() * &counts.sum_axis(Axis(1)).insert_axis(Axis(1));
        assert!(tokens.iter().all(|count| (count - count.round()).abs() < 0.05));
        let totals = tokens.sum_axis(Axis(0)) + TERMS as f32 * 0.01;
        let explained = totals.dot(&model.term_weights()) - topics as f32 * 0.01;
        for (&found, expected) in explained.iter().zip(counts.sum_axis(Axis(0))) {
            assert_close(found, expected, 0.1);
        }
    }
    assert_eq!(OnlineLda::new(3).fit(&matrix).unwrap().documents().unassigned(), 0);
}

#[test]
fn optimised_priors_follow_the_sizes_of_topics() {
    let even = planted([40; 400], 4);
    let rows: Vec<_> = (0..400).filter(|row| row % SUBJECTS == 0 || row < &120).collect();
    let lda = Lda::new(SUBJECTS).iterations(150).document_prior(1.0).optimize_priors(true);
    let model = lda.fit(&even.select(&rows)).unwrap();
    let common = model.documents().assignments()[0].unwrap().index();
    let prior = model.document_prior();
    assert!((0..SUBJECTS).all(|k| k == common || prior[k] < prior[common] / 1.5), "{prior:?}");
    // Documents mix two subjects at most, and the rest of a topic's terms never occur in it.
    assert!(prior.iter().sum::<f32>() < 1.5 && (0.02..0.3).contains(&model.term_prior()));
}

#[test]
fn perplexity_is_comparable_between_sets_of_any_size() {
    let (train, held_out) = (planted([60; 200], 5), planted([60; 150], 6));
    let one_topic = Lda::new(1).iterations(1).fit(&train).unwrap();
    assert_close(one_topic.perplexity(&held_out).unwrap(), TERMS as f64, 1.0);

    let model = Lda::new(SUBJECTS).iterations(60).fit(&train).unwrap();
    let whole = model.perplexity(&held_out).unwrap();
    // The true mixtures give 10 * exp(3/4 * the entropy of 0.8 and 0.2) = 14.55.
    assert_close(whole, 14.55, 0.5);
    let of_five = |first| model.perplexity(&held_out.select(&Vec::from_iter(first..first + 5)));
    let logarithms: f64 = (0..150).step_by(5).map(|first| of_five(first).unwrap().ln()).sum();
    assert_close((logarithms / 30.0).exp(), whole, 1e-6);

    assert_fails(model.perplexity(&tfidf(held_out)), "whole counts");
    assert_fails(model.perplexity(&planted([1; 9], 7)), "two tokens");
}

/// Each token is shared among the topics as `share * probability`, and those parts, with the
/// prior, must give the shares back.
#[test]
fn shares_are_the_fixed_point_of_folding_in() {
    let matrix = planted([50; 60], 8);
    let model = Lda::new(19).iterations(30).fit(&matrix).unwrap();
    for (row, shares) in matrix.iter().zip(model.documents().weights().rows()) {
        let mut counts = Array1::from_elem(19, 0.1);
        for (term, count) in row.iter() {
            let parts = &shares * &model.term_weights().column(term);
            counts.scaled_add(count / parts.sum(), &parts);
        }
        assert_close((&counts / counts.sum() - shares).abs().sum(), 0.0, 5e-3);
    }
}

#[test]
fn small_priors_and_many_topics_give_shares_that_sum_to_one() {
    let counts = planted([70; 32], 9);
    let weights = tfidf(counts.clone());
    for topics in [1, 33, 150, 1000] {
        let online = OnlineLda::new(topics).passes(2);
        let least = online.clone().document_prior(1e-6).term_prior(1e-6);
        let gibbs = Lda::new(topics).iterations(3).document_prior(1e-6).term_prior(1e-6);
        for model in [online.fit(&weights), least.warm_up(false).fit(&weights), gibbs.fit(&counts)]
        {
            let model = model.unwrap();
            assert_eq!((model.documents().topics(), model.documents().unassigned()), (topics, 0));
            for table in [model.documents().weights(), model.term_weights()] {
                table.rows().into_iter().for_each(|row| assert_close(row.sum(), 1.0, 1e-4));
            }
        }
    }
}

#[test]
fn results_are_the_same_on_any_threads() {
    let matrix = planted((0..900).map(|row| if row % 10 == 0 { 1500 } else { row % 90 }), 10);
    for model in models(18) {
        same_on_any_threads(|| {
            let fitted = model.fit(&matrix).unwrap();
            (fitted.term_weights().to_owned(), fitted.documents().clone())
        });
    }
}

#[test]
fn a_document_gets_the_same_shares_in_the_fit_in_a_batch_and_alone() {
    let matrix = planted(0..80, 11);
    for model in models(5) {
        let fitted = model.fit(&matrix).unwrap();
        let documents = fitted.documents();
        assert_eq!(&fitted.transform(&matrix).unwrap(), documents);
        for row in [0, 1, 47] {
            let alone = fitted.transform(&matrix.select(&[row])).unwrap();
            assert_eq!(alone.weights().row(0), documents.weights().row(row));
        }
        assert_eq!((documents.assignments()[0], documents.unassigned()), (None, 1));
        assert!(fitted.transform(&matrix.select(&[])).unwrap().is_empty());
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let matrix = planted([9; 6], 12);
    let only = |columns, value| TermMatrix::from_rows(columns, [[(0, value)]]).unwrap();
    let cancelled = Context::default();
    cancelled.cancel();
    for model in models(2) {
        assert_fails(model.fit(&matrix.select(&[])), "documents with a term");
        assert_fails(model.fit(&planted([0; 3], 0)), "documents with a term");
        assert_fails(model.fit(&only(2, -1.0)), "0 or more");
        assert_fails(model.fit(&only(2, 1e30)), "above the limit");
        assert_fails(model.fit(&only(u32::MAX as usize, 1.0)), "above the limit");
        assert_fails(model.fit_with(&matrix, &cancelled), "cancelled");
        let fitted = model.fit(&matrix).unwrap();
        assert_fails(fitted.transform(&only(3, 1.0)), "40 columns");
        assert_fails(fitted.transform(&only(TERMS, -1.0)), "0 or more");
    }
    for model in models(0).into_iter().chain(models(usize::MAX)) {
        assert_fails(model.fit(&matrix), "the number of topics");
    }
    let weights = tfidf(matrix.clone());
    assert_fails(Lda::new(2).fit(&weights), "Gibbs sampling needs whole counts");
    assert_fails(Lda::new(2).fit(&matrix).unwrap().transform(&weights), "needs whole counts");
    assert_fails(Lda::new(2).iterations(0).fit(&matrix), "iterations");
    assert_fails(Lda::new(2).document_prior(0.0).fit(&matrix), "document prior");
    assert_fails(OnlineLda::new(2).term_prior(f32::NAN).fit(&matrix), "term prior");
    assert_fails(OnlineLda::new(2).passes(0).fit(&matrix), "passes");
    assert_fails(OnlineLda::new(2).batch_size(0).fit(&matrix), "batch size");
}

#[test]
fn saved_models_give_the_same_answers_and_damaged_ones_never_panic() {
    let matrix = TermMatrix::from_rows(4, [[(0, 2.0), (1, 1.0)], [(2, 1.0), (3, 3.0)]]).unwrap();
    for model in &models(2)[..2] {
        let fitted = model.fit(&matrix).unwrap();
        let bytes = postcard::to_stdvec(&fitted).unwrap();
        let load = |bytes: &[u8]| postcard::from_bytes::<AnyFittedModel>(bytes);
        assert_eq!(&load(&bytes).unwrap().transform(&matrix).unwrap(), fitted.documents());
        for (at, byte) in (0..bytes.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte)))
        {
            let damaged = load(&[&bytes[..at], &[byte], &bytes[at + 1..]].concat());
            if let Some(model) =
                damaged.as_ref().ok().and_then(|any| any.downcast_ref::<FittedLda>())
            {
                assert!(model.transform(&matrix).map_or(true, |placed| placed.len() == 2));
                assert!(model.perplexity(&matrix).map_or(true, f64::is_finite));
            }
        }
    }
}
