use criterion::Criterion;
use patlas::prelude::*;
use patlas::topic::{Lsa, Nmf};

use crate::input::TFIDF;

pub fn bench(criterion: &mut Criterion) {
    fit_and_transform(criterion, "lsa", &Lsa::new(100));
    fit_and_transform(criterion, "nmf", &Nmf::new(20));
}

fn fit_and_transform(criterion: &mut Criterion, name: &str, model: &impl TopicModel) {
    criterion.bench_function(&format!("{name}/fit"), |bencher| bencher.iter(|| model.fit(&TFIDF)));
    criterion.bench_function(&format!("{name}/fit 220 documents"), |bencher| {
        let few = TFIDF.select(&Vec::from_iter(0..220));
        bencher.iter(|| model.fit(&few));
    });
    criterion.bench_function(&format!("{name}/transform one document"), |bencher| {
        let (fitted, one) = (model.fit(&TFIDF).unwrap(), TFIDF.select(&[0]));
        bencher.iter(|| fitted.transform(&one));
    });
}
