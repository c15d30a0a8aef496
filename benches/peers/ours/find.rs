use patlas::workflow::find::Find;
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn run(job: &Job) -> Outcome {
    let (examples, candidates) = (job.corpus("examples")?, job.corpus("candidates")?);
    let find = if job.get("paper")? { Find::paper() } else { Find::default() };
    let found = find.fit(&examples, &candidates)?.score(&candidates)?;
    Ok(json!({"scores": found.scores, "cut": found.cut}))
}
