//! The benchmarks' input, built on first use.

use std::sync::LazyLock;

use patlas::prelude::*;
use patlas::vectorize::{Frequency, TermMatrix, VocabularyRules};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::Zipf;

const DOCUMENTS: usize = 10_000;

/// The sample's documents, repeated with rare words added, so that the vocabulary has a long tail.
pub static CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    let sample = patlas::sample::patents();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let rank = Zipf::new(50_000.0_f64, 1.0).unwrap();
    let grow = |(row, mut document): (usize, Document)| {
        document.id = format!("B{row}");
        for _ in 0..40 {
            let digits = (random.sample(rank) as usize + 1000).to_string();
            document.abstract_text.push(' ');
            document
                .abstract_text
                .extend(digits.bytes().map(|digit| char::from(digit - b'0' + b'h')));
        }
        document
    };
    sample.iter().cloned().cycle().take(DOCUMENTS).enumerate().map(grow).collect()
});

pub static COUNTS: LazyLock<TermMatrix> = LazyLock::new(|| {
    let terms = Analyzer::patents().analyze(&*CORPUS).unwrap();
    let rules = VocabularyRules::default().min_documents(Frequency::Count(5));
    rules.fit(&terms).unwrap().count(&terms)
});

pub static TFIDF: LazyLock<TermMatrix> =
    LazyLock::new(|| Tfidf::default().weighting(&COUNTS).apply(COUNTS.clone()).unwrap());
