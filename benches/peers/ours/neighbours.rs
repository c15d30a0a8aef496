use patlas::corpus::ClassLevel;
use patlas::ndarray::Array2;
use patlas::neighbours::{Index, Measure, Search};
use patlas::workflow::analogy::{Analogy, Method, Scope, class_precision};
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn all_pairs(job: &Job) -> Outcome {
    let (matrix, top) = (job.matrix("matrix")?, job.get("top")?);
    let (graph, seconds) =
        job.timed(|| Index::new(&matrix, Measure::Cosine)?.all_pairs(&Search::top(top)))?;
    let scores = Array2::from_shape_fn((graph.len(), top), |(row, rank)| {
        graph.of(row).get(rank).map_or(0.0, |near| near.score())
    });
    Ok(json!({"seconds": seconds, "scores": job.hand_over("scores", scores.view())?}))
}

pub fn analogy(job: &Job) -> Outcome {
    let corpus = job.corpus("corpus")?;
    let precision = |analogy: Analogy| -> Outcome<_> {
        let index = analogy.fit(&corpus)?;
        Ok(class_precision(&index.all_pairs(&Scope::top(10))?, ClassLevel::Subclass))
    };
    Ok(json!({
        "default": precision(Analogy::default())?,
        "words alone": precision(Analogy::default().method(Method::Tfidf))?,
        "paper": precision(Analogy::paper())?,
    }))
}
