use patlas::ndarray::{Array1, Axis};
use patlas::svm::OneClassSvm;
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn run(job: &Job) -> Outcome {
    let (examples, candidates) = (job.matrix("examples")?, job.matrix("candidates")?);
    let svm = OneClassSvm::new(job.get("nu")?).kernel(job.get("kernel")?);
    let svm = svm.tolerance(job.get("tolerance")?);
    let (fitted, fit) = job.timed(|| svm.fit(&examples))?;
    let (values, score) = job.timed(|| fitted.decision_values(&candidates))?;
    let values: Array1<f32> = values.iter().map(|value| value.unwrap_or(f32::NAN)).collect();
    let values = job.hand_over("values", values.view().insert_axis(Axis(1)))?;
    Ok(json!({"fit": fit, "score": score, "support": fitted.alphas().len(), "values": values}))
}
