use std::path::PathBuf;
use std::time::Instant;

use patlas::corpus::ClassLevel;
use patlas::phrase::{PhraseIndex, PhraseIndexBuilder};
use patlas::prelude::*;
use patlas::read::Reader;
use patlas::workflow::phrases::Phrases;
use serde_json::json;

use crate::job::{Job, Outcome, peak_gibibytes};

/// Builds an index from a stream, loads it again, and times queries.
pub fn search(job: &Job) -> Outcome {
    let start = Instant::now();
    let mut builder = PhraseIndexBuilder::default();
    for batch in Reader::default().stream(job.get::<Vec<PathBuf>>("corpus")?).batches(50_000) {
        builder.add(&batch?)?;
    }
    let index = builder.build()?;
    let (build, memory) = (start.elapsed().as_secs_f64(), peak_gibibytes());
    let path = job.get::<PathBuf>("folder")?.join("index");
    index.save(&path)?;
    drop(index);

    // The first query prepares the postings, so it counts as loading.
    let start = Instant::now();
    let index = PhraseIndex::load(&path)?;
    index.neighbours(index.phrases().last().ok_or("no phrase")?.text(), 0..50)?;
    let load = start.elapsed().as_secs_f64();

    // Half the ranks are spread evenly, and half evenly in the logarithm, which favours common phrases.
    let (count, phrases): (usize, _) = (job.get("queries")?, index.phrases().len());
    let places = (0..count).map(|query| query as f64 / count as f64);
    let even = places.clone().map(|place| (phrases as f64 * place) as usize);
    let rows: Vec<_> =
        even.chain(places.map(|place| (phrases as f64).powf(place) as usize - 1)).collect();
    let all: Vec<_> = index.phrases().collect();
    let (mut seconds, mut last_scores) = (Vec::new(), Vec::new());
    for &row in &rows {
        let start = Instant::now();
        let found = index.neighbours(all[row].text(), 0..50)?;
        seconds.push(start.elapsed().as_secs_f64());
        last_scores.push(found.get(49).map_or(0.0, |&(_, score)| score));
    }
    let vectors = job.hand_over_matrix("vectors", &index.vectors(phrases))?;
    Ok(json!({
        "build": build, "memory": memory, "load": load, "patents": index.patents(),
        "vectors": vectors, "rows": rows, "seconds": seconds, "last_scores": last_scores,
    }))
}

/// Scores pairs of phrases, and suggests a subclass for each tenth patent from the other nine.
pub fn quality(job: &Job) -> Outcome {
    let corpus = job.corpus("corpus")?;
    let pairs = patlas::read::columns(job.get::<PathBuf>("pairs")?, ["anchor", "target"])?;
    let scores = |phrases: Phrases| -> Outcome<Vec<f32>> {
        let glossary = phrases.run(&corpus)?;
        Ok(pairs.iter().map(|[anchor, target]| glossary.score(anchor, target)).collect())
    };
    let (test, train): (Vec<_>, Vec<_>) =
        corpus.inventions().lead_rows().into_iter().partition(|row| row % 10 == 0);
    let index = Phrases::default()
        .run(&train.iter().map(|&row| corpus[row].clone()).collect::<Vec<_>>())?
        .index;
    let suggest = |&row: &usize| {
        let text = format!("{}. {}", corpus[row].title, corpus[row].abstract_text);
        index
            .suggest_classes(&text, ClassLevel::Subclass, 1)
            .first()
            .map(|(code, _)| code.to_string())
    };
    let suggested: Vec<_> = test.iter().map(suggest).collect();
    let (default, paper) = (scores(Phrases::default())?, scores(Phrases::paper())?);
    Ok(
        json!({"default": default, "paper": paper, "train": train, "test": test, "suggested": suggested}),
    )
}
