//! A small corpus to try things on.
//!
//! All of it is model-written and model-labelled. The patents, papers, applicants and inventors do
//! not exist, and scores on it say nothing about quality on real text.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Corpus, Document};

const PATENTS: &str = include_str!("patents.jsonl");
const PAPERS: &str = include_str!("papers.jsonl");

/// 220 connected-vehicle abstracts, labelled with the 11 categories of the alignment paper.
pub fn patents() -> Corpus {
    records(PATENTS).collect()
}

/// The same abstracts, labelled `product` or `process`.
pub fn product_or_process() -> Corpus {
    #[derive(Deserialize)]
    struct OtherLabel {
        claim_type: String,
    }
    let relabel = |(document, other): (Document, OtherLabel)| Document {
        label: Some(other.claim_type),
        ..document
    };
    records(PATENTS).zip(records(PATENTS)).map(relabel).collect()
}

/// 12 abstracts of papers on the field of the patents that are labelled `Cybersecurity`.
pub fn papers() -> Corpus {
    records(PAPERS).collect()
}

fn records<T: DeserializeOwned>(lines: &str) -> impl Iterator<Item = T> {
    lines.lines().map(|line| serde_json::from_str(line).expect("the bundled sample is valid"))
}
