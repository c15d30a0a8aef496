//! Each text stage alone, on one thread and with no cache.

use std::hint::black_box;

use patlas::prelude::*;
use patlas::text::normalize::{Lancaster, Lemmatizer, PatentStemmer, Porter, Snowball, WordNet};
use patlas::text::tokenize::{
    PatentTokenizer, Pattern, RuleTokenizer, Sentences, Treebank, UnicodeWords, Whitespace,
    WordPunct,
};
use patlas::text::{Tagger, Token};
use serde_json::json;

use crate::job::{Job, Outcome};

fn tokenizer(job: &Job) -> Outcome<Box<dyn Tokenizer>> {
    Ok(match job.get::<String>("name")?.as_str() {
        "PatentTokenizer" => Box::new(PatentTokenizer),
        "RuleTokenizer" => Box::new(RuleTokenizer),
        "Sentences" => Box::new(Sentences),
        "Treebank" => Box::new(Treebank),
        "UnicodeWords" => Box::new(UnicodeWords),
        "Whitespace" => Box::new(Whitespace),
        "WordPunct" => Box::new(WordPunct),
        pattern => Box::new(Pattern::new(pattern)?),
    })
}

pub fn tokenize(job: &Job) -> Outcome {
    let (texts, tokenizer) = (job.strings("texts")?, tokenizer(job)?);
    let mut tokens = Vec::new();
    let ((), seconds) = job.timed(|| {
        for text in &texts {
            tokens.clear();
            tokenizer.tokenize(text, black_box(&mut tokens));
        }
        Ok(())
    })?;
    let tokens: Vec<_> = texts.iter().map(|text| tokenizer.split(text)).collect();
    Ok(json!({"seconds": seconds, "tokens": tokens}))
}

pub fn normalize(job: &Job) -> Outcome {
    let words = job.strings("words")?;
    let normalizer: &dyn Normalizer = match job.get::<String>("name")?.as_str() {
        "Lancaster" => &Lancaster,
        "PatentStemmer" => &PatentStemmer,
        "Porter::Nltk" => &Porter::Nltk,
        "Porter::Original" => &Porter::Original,
        "Snowball::English" => &Snowball::English,
        "WordNet" => &WordNet,
        name => return Err(format!("no normalizer is named {name}").into()),
    };
    let (terms, seconds) = job.timed(|| {
        Ok(words.iter().map(|word| normalizer.normalize(word, None)).collect::<Vec<_>>())
    })?;
    Ok(json!({"seconds": seconds, "terms": terms}))
}

/// Tokenizes, tags and lemmatizes.
pub fn tag(job: &Job) -> Outcome {
    let (texts, tokenizer) = (job.strings("texts")?, tokenizer(job)?);
    let annotate = |text: &String| {
        let mut tokens = Vec::new();
        tokenizer.tokenize(text, &mut tokens);
        Tagger.tag(text, &mut tokens);
        let with_lemma = |Token { span, part_of_speech, .. }| {
            let word = text[span.clone()].to_lowercase();
            (span.end, part_of_speech, Lemmatizer.normalize(&word, part_of_speech).into_owned())
        };
        tokens.into_iter().map(with_lemma).collect::<Vec<_>>()
    };
    let start = std::time::Instant::now();
    annotate(&"The tables load".to_owned());
    let first_use = start.elapsed().as_secs_f64();
    let (words, seconds) = job.timed(|| Ok(texts.iter().map(annotate).collect::<Vec<_>>()))?;
    Ok(json!({"seconds": seconds, "first_use": first_use, "words": words}))
}
