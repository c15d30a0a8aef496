use criterion::Criterion;
use patlas::workflow::phrases::Phrases;

use crate::input::CORPUS;

pub fn bench(criterion: &mut Criterion) {
    criterion.bench_function("phrases/build", |bencher| {
        bencher.iter(|| Phrases::default().run(&CORPUS))
    });
    criterion.bench_function("phrases/top-50", |bencher| {
        let index = Phrases::default().run(&CORPUS).unwrap().index;
        bencher.iter(|| index.neighbours("platoon", 0..50));
    });
}
