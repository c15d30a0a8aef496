use patlas::metric::{AlignmentMetric, Ami, Categories, HIndex};
use patlas::pipeline::Guide;
use patlas::workflow::topics::Topics;
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn time(job: &Job) -> Outcome {
    let corpus = job.corpus("corpus")?;
    let settings = Topics::default().topics(job.get::<usize>("topics")?);
    let (_, seconds) = job.timed(|| settings.run(&corpus))?;
    Ok(json!({"seconds": seconds}))
}

/// The first `examples` documents of each category guide the topics, and the rest are scored.
pub fn quality(job: &Job) -> Outcome {
    let (corpus, examples) = (job.corpus("corpus")?, job.get::<usize>("examples")?);
    let mut labels = corpus.labels();
    let categories = Categories::new(&labels);
    let mut guide = Guide::default();
    for (category, name) in categories.names().iter().enumerate() {
        let rows = (0..corpus.len()).filter(|&row| categories.of_rows()[row] == Some(category));
        for row in rows.take(examples) {
            guide = guide.example(name, corpus[row].clone());
            labels[row] = None;
        }
    }
    let settings = Topics::default().topics(categories.names().len()).seed(job.get("seed")?);
    let found = settings.guide((examples > 0).then_some(guide)).run(&corpus)?;
    let topics = found.documents.assignments();
    Ok(json!({"h_index": HIndex.score(&labels, topics)?, "ami": Ami.score(&labels, topics)?}))
}
