use criterion::Criterion;
use patlas::neighbours::{Index, Measure};
use patlas::prelude::*;
use patlas::umap::Umap;

use crate::input::TFIDF;

pub fn bench(criterion: &mut Criterion) {
    criterion.bench_function("umap/fit", |bencher| {
        let matrix = &*TFIDF;
        bencher.iter(|| Umap::default().fit(matrix));
    });
    criterion.bench_function("umap/transform one", |bencher| {
        let (map, row) = (Umap::default().fit(&*TFIDF).unwrap(), TFIDF.select(&[0]));
        bencher.iter(|| map.transform(&row));
    });
    criterion.bench_function("umap/approximate neighbours", |bencher| {
        let index = Index::new(&*TFIDF, Measure::Cosine).unwrap();
        bencher.iter(|| index.approximate_pairs(15, 0, &Context::default()));
    });
}
