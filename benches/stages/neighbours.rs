use criterion::Criterion;
use patlas::neighbours::{Index, Measure, Search};
use patlas::prelude::*;
use patlas::topic::Lsa;
use patlas::workflow::analogy::{Analogy, Scope};

use crate::input::{CORPUS, TFIDF};

pub fn bench(criterion: &mut Criterion) {
    criterion.bench_function("neighbours/sparse", |bencher| {
        let index = Index::new(&*TFIDF, Measure::Cosine).unwrap();
        bencher.iter(|| index.all_pairs(&Search::top(10)));
    });
    criterion.bench_function("neighbours/dense", |bencher| {
        let lsa = Lsa::new(100).fit(&TFIDF).unwrap();
        let index = Index::new(lsa.documents().weights(), Measure::Cosine).unwrap();
        bencher.iter(|| index.all_pairs(&Search::top(10)));
    });
    criterion.bench_function("neighbours/text query", |bencher| {
        let index = Analogy::default().fit(&CORPUS).unwrap();
        bencher.iter(|| index.query("Trucks that drive in a platoon", &Scope::top(10)));
    });
}
