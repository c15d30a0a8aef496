use patlas::prelude::*;
use patlas::topic::{Lda, OnlineLda};
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn gibbs(job: &Job) -> Outcome {
    let lda = Lda::new(job.get("topics")?).iterations(job.get("sweeps")?);
    fit(job, &lda.document_prior(job.get("alpha")?).term_prior(job.get("beta")?))
}

pub fn online(job: &Job) -> Outcome {
    let lda = OnlineLda::new(job.get("topics")?).passes(job.get("passes")?);
    fit(job, &lda.document_prior(job.get("alpha")?).term_prior(job.get("beta")?))
}

pub fn online_by_default(job: &Job) -> Outcome {
    fit(job, &OnlineLda::new(job.get("topics")?))
}

fn fit(job: &Job, lda: &impl TopicModel) -> Outcome {
    let matrix = job.matrix("matrix")?;
    let (model, seconds) = job.timed(|| lda.fit(&matrix))?;
    Ok(json!({"seconds": seconds, "topics": job.hand_over("topics", model.term_weights())?}))
}
