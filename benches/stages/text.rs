use criterion::Criterion;
use patlas::prelude::*;
use patlas::text::normalize::{Lemmatizer, Porter};
use patlas::text::tokenize::{RuleTokenizer, Treebank};

use crate::input::CORPUS;

pub fn bench(criterion: &mut Criterion) {
    for (name, analyzer) in [
        ("text/patents", Analyzer::patents()),
        ("text/treebank, porter", Analyzer::new(Treebank).normalizer(Porter::Nltk)),
        ("text/rules, tagger, lemmas", Analyzer::new(RuleTokenizer).normalizer(Lemmatizer)),
    ] {
        criterion.bench_function(name, |bencher| bencher.iter(|| analyzer.analyze(&*CORPUS)));
    }
}
