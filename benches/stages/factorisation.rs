use criterion::Criterion;
use patlas::prelude::*;
use patlas::topic::{Loss, Lsa, Nmf};
use patlas::vectorize::TermMatrix;

use crate::input::TFIDF;

pub fn bench(criterion: &mut Criterion) {
    fit_and_transform(criterion, "lsa", &Lsa::new(100), &TFIDF);
    fit_and_transform(criterion, "nmf", &Nmf::new(20), &TFIDF);
    let kullback_leibler = Nmf::new(20).loss(Loss::KullbackLeibler);
    fit_and_transform(criterion, "nmf, Kullback-Leibler", &kullback_leibler, &TFIDF);
}

pub fn fit_and_transform(
    criterion: &mut Criterion,
    name: &str,
    model: &impl TopicModel,
    matrix: &TermMatrix,
) {
    criterion.bench_function(&format!("{name}/fit"), |bencher| bencher.iter(|| model.fit(matrix)));
    criterion.bench_function(&format!("{name}/fit 220 documents"), |bencher| {
        let few = matrix.select(&Vec::from_iter(0..220));
        bencher.iter(|| model.fit(&few));
    });
    criterion.bench_function(&format!("{name}/transform one document"), |bencher| {
        let (fitted, one) = (model.fit(matrix).unwrap(), matrix.select(&[0]));
        bencher.iter(|| fitted.transform(&one));
    });
}
