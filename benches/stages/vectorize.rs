use criterion::Criterion;
use patlas::prelude::*;
use patlas::vectorize::VocabularyRules;

use crate::input::CORPUS;

pub fn bench(criterion: &mut Criterion) {
    for (name, ngrams) in [("vectorize/words", 1..=1), ("vectorize/bigrams", 1..=2)] {
        criterion.bench_function(name, |bencher| {
            let terms = Analyzer::patents().analyze(&*CORPUS).unwrap();
            let tfidf = Tfidf::new(VocabularyRules::default().ngrams(ngrams.clone()));
            bencher.iter(|| tfidf.fit(&terms)?.transform(&terms));
        });
    }
}
