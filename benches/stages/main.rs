//! Criterion benchmarks of each stage, on a synthetic corpus: `cargo bench --bench stages`.

mod input;

mod factorisation;
mod lda;
mod metrics;
mod mlp;
mod neighbours;
mod phrases;
mod read;
mod svm;
mod text;
mod topics;
mod umap;
mod vectorize;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    factorisation::bench(&mut criterion);
    lda::bench(&mut criterion);
    metrics::bench(&mut criterion);
    text::bench(&mut criterion);
    neighbours::bench(&mut criterion);
    svm::bench(&mut criterion);
    mlp::bench(&mut criterion);
    phrases::bench(&mut criterion);
    topics::bench(&mut criterion);
    read::bench(&mut criterion);
    umap::bench(&mut criterion);
    vectorize::bench(&mut criterion);
    criterion.final_summary();
}
