use patlas::workflow::align::{Search, SearchSpace};
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn run(job: &Job) -> Outcome {
    let corpus = job.corpus("corpus")?;
    let search = Search::new(SearchSpace::paper()).hold_out(0.0);
    let (aligned, seconds) = job.timed(|| search.run(&corpus))?;
    let rounds = aligned.search.map(|search| search.rounds.len());
    Ok(json!({"seconds": seconds, "h_index": aligned.alignment.h_index, "rounds": rounds}))
}
