use criterion::Criterion;
use patlas::TopicId;
use patlas::metric::Alignment;

use crate::input::CORPUS;

pub fn bench(criterion: &mut Criterion) {
    criterion.bench_function("metrics/alignment", |bencher| {
        let labels = CORPUS.labels();
        let topics: Vec<_> = (0..labels.len() as u32).map(|row| Some(TopicId(row % 13))).collect();
        bencher.iter(|| Alignment::new(&labels, &topics));
    });
}
