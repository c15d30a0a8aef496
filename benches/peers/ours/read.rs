use std::path::PathBuf;

use patlas::read::Reader;
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn run(job: &Job) -> Outcome {
    let path: PathBuf = job.get("path")?;
    let ((records, codes), seconds) = job.timed(|| {
        let mut documents = Reader::default().stream([&path]);
        documents.try_fold((0, 0), |(records, codes), document| {
            Ok((records + 1, codes + document?.classes.len()))
        })
    })?;
    Ok(json!({"seconds": seconds, "records": records, "codes": codes, "peak MiB": peak_mib()}))
}

/// Known on Linux only.
fn peak_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kib.trim_end_matches("kB").trim().parse::<u64>().ok()? / 1024)
}
