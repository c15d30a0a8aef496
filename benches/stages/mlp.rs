use criterion::Criterion;
use patlas::metric::Categories;
use patlas::mlp::Mlp;
use patlas::workflow::classify::Classify;

use crate::input::{CORPUS, TFIDF};

pub fn bench(criterion: &mut Criterion) {
    criterion.bench_function("mlp/epoch", |bencher| {
        let labels = Categories::new(&CORPUS.labels());
        let classes: Vec<_> = labels.of_rows().iter().flatten().copied().collect();
        bencher.iter(|| Mlp::new([64]).patience(None).epochs(1).fit(&TFIDF, &classes).unwrap());
    });
    criterion.bench_function("mlp/classify", |bencher| {
        let result = Classify::default().run(&patlas::sample::patents()).unwrap();
        bencher.iter(|| result.classifier.predict(&*CORPUS).unwrap());
    });
}
