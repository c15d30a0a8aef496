use criterion::{BatchSize, Criterion};
use patlas::Corpus;

use crate::input::CORPUS;

pub fn bench(criterion: &mut Criterion) {
    criterion.bench_function("read/json-lines", |bencher| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let line = |document| serde_json::to_string(document).unwrap() + "\n";
        std::fs::write(&file, CORPUS.iter().map(line).collect::<String>()).unwrap();
        bencher.iter(|| patlas::read(&file));
    });
    criterion.bench_function("read/group", |bencher| {
        bencher.iter_batched(|| CORPUS.to_vec(), Corpus::new, BatchSize::LargeInput);
    });
}
