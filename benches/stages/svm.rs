use criterion::Criterion;
use patlas::svm::OneClassSvm;
use patlas::workflow::find::Find;

use crate::input::{CORPUS, TFIDF};

pub fn bench(criterion: &mut Criterion) {
    let examples = || TFIDF.select(&Vec::from_iter(0..3000));
    let svm = OneClassSvm::new(0.1);
    criterion.bench_function("svm/fit", |bencher| {
        let examples = examples();
        bencher.iter(|| svm.fit(&examples));
    });
    criterion.bench_function("svm/score", |bencher| {
        let fitted = svm.fit(&examples()).unwrap();
        bencher.iter(|| fitted.decision_values(&TFIDF));
    });
    criterion.bench_function("find/fit and score", |bencher| {
        let papers = patlas::sample::papers();
        bencher.iter(|| Find::default().fit(&papers, &*CORPUS)?.score(&*CORPUS));
    });
}
