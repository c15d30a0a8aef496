use patlas::metric::Confusion;
use patlas::mlp::Mlp;
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn run(job: &Job) -> Outcome {
    let classes = |key| -> Outcome<Vec<usize>> {
        Ok(job.array(key)?.iter().map(|&class| class as usize).collect())
    };
    let (matrix, training) = (job.matrix("train")?, classes("train_classes")?);
    let mlp = Mlp::new([job.get("units")?]).batch_size(job.get("batch_size")?);
    let mlp = mlp.patience(None).epochs(job.get("epochs")?);
    let (model, seconds) = job.timed(|| mlp.fit(&matrix, &training))?;
    let predicted = model.predict(&job.matrix("test")?)?;
    let accuracy = Confusion::new(&classes("test_classes")?, &predicted)?.accuracy();
    Ok(json!({"seconds": seconds, "accuracy": accuracy.value}))
}
