use patlas::prelude::*;
use patlas::text::StopWords;
use patlas::text::normalize::Snowball;
use patlas::text::tokenize::Pattern;
use patlas::vectorize::{Frequency, VocabularyRules};
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn run(job: &Job) -> Outcome {
    let texts = job.strings("texts")?;
    let analyzer = Analyzer::new(Pattern::new("[A-Za-z]{3,}")?)
        .stop_words(job.strings("stop_words")?.iter().collect::<StopWords>())
        .normalizer(Snowball::English);
    let rules = VocabularyRules::default().min_documents(Frequency::Count(5));
    let tfidf = Tfidf::new(rules);
    let (matrix, seconds) = job.timed(|| {
        let terms = analyzer.analyze(&texts)?;
        tfidf.fit(&terms)?.transform(&terms)
    })?;
    Ok(json!({"seconds": seconds, "terms": matrix.columns(), "entries": matrix.entries()}))
}
