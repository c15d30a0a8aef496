use criterion::Criterion;
use patlas::prelude::*;
use patlas::topic::{Auto, TopicCount};

use crate::input::COUNTS;

pub fn bench(criterion: &mut Criterion) {
    criterion.bench_function("auto/fit", |bencher| bencher.iter(|| Auto::new(20).fit(&COUNTS)));
    criterion.bench_function("auto/transform", |bencher| {
        let model = Auto::new(20).fit(&COUNTS).unwrap();
        bencher.iter(|| model.transform(&COUNTS));
    });
    criterion.bench_function("auto/choose", |bencher| {
        bencher.iter(|| TopicCount::default().choose(&COUNTS));
    });
}
