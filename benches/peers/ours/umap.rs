use patlas::neighbours::Measure;
use patlas::umap::Umap;
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn run(job: &Job) -> Outcome {
    let points = job.array("points")?;
    let umap = Umap::default().measure(Measure::Euclidean).epochs(job.get("epochs")?);
    let (map, seconds) = job.timed(|| umap.fit(&points))?;
    Ok(json!({"seconds": seconds, "map": job.hand_over("map", map.points())?}))
}
