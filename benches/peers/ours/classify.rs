use patlas::Corpus;
use patlas::workflow::classify::Classify;
use serde_json::json;

use crate::job::{Job, Outcome};

/// Labels each fold, by row number, with a classifier learnt from the others.
pub fn run(job: &Job) -> Outcome {
    let (corpus, folds): (_, usize) = (job.corpus("files")?, job.get("folds")?);
    let recipe = if job.get("paper")? { Classify::paper() } else { Classify::default() };
    let mut labels = vec![String::new(); corpus.len()];
    for fold in 0..folds {
        let mut documents = corpus.to_vec();
        documents.iter_mut().skip(fold).step_by(folds).for_each(|document| document.label = None);
        let result = recipe.run(&Corpus::new(documents))?;
        for (label, given) in labels.iter_mut().zip(result.predictions).skip(fold).step_by(folds) {
            given.inspect(|given| label.clone_from(&result.classifier.classes()[given.class]));
        }
    }
    Ok(json!({"labels": labels}))
}
