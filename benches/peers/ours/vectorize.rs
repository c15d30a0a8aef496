use patlas::prelude::*;
use patlas::text::normalize::Snowball;
use patlas::text::tokenize::PatentTokenizer;
use patlas::text::{Numbers, StopWords};
use patlas::vectorize::{Frequency, VocabularyRules};
use serde_json::json;

use crate::job::{Job, Outcome};

pub fn run(job: &Job) -> Outcome {
    let texts = job.strings("texts")?;
    let analyzer = Analyzer::new(PatentTokenizer)
        .stop_words(job.strings("stop_words")?.iter().collect::<StopWords>())
        .numbers(Numbers::LettersOnly)
        .normalizer(Snowball::English);
    let rules = VocabularyRules::default().min_documents(Frequency::Count(5));
    let tfidf = Tfidf::new(rules.ngrams(1..=job.get("ngrams")?));
    let (matrix, seconds) = job.timed(|| {
        let terms = analyzer.analyze(&texts)?;
        tfidf.fit(&terms)?.transform(&terms)
    })?;
    Ok(json!({"seconds": seconds, "terms": matrix.columns(), "entries": matrix.entries()}))
}
