use criterion::Criterion;
use patlas::topic::{Lda, OnlineLda};

use crate::factorisation::fit_and_transform;
use crate::input::COUNTS;

pub fn bench(criterion: &mut Criterion) {
    for topics in [20, 150] {
        let name = format!("lda, {topics} topics, 50 sweeps");
        fit_and_transform(criterion, &name, &Lda::new(topics).iterations(50), &COUNTS);
    }
    fit_and_transform(criterion, "online lda", &OnlineLda::new(20), &COUNTS);
}
