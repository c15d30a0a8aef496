use patlas::prelude::*;
use patlas::topic::{Loss, Lsa, Nmf};
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn lsa(job: &Job) -> Outcome {
    let (matrix, lsa) = (job.matrix("matrix")?, Lsa::new(job.get("topics")?));
    let (model, seconds) = job.timed(|| lsa.fit(&matrix))?;
    Ok(json!({"seconds": seconds, "values": model.singular_values()}))
}

pub fn nmf(job: &Job, loss: Loss) -> Outcome {
    let (matrix, nmf) = (job.matrix("matrix")?, Nmf::new(job.get("topics")?).loss(loss));
    let (model, seconds) = job.timed(|| nmf.fit(&matrix))?;
    Ok(json!({"seconds": seconds, "error": model.error(), "iterations": model.iterations()}))
}
