//! The tables of a search.

use crate::Document;
use crate::report::Table;
use crate::workflow::find::Found;

const TOPIC_TERMS: usize = 10;

/// `documents.csv` with every candidate, `matches.csv` with the matches from the best down, and
/// `topics.csv`. `candidates` are the documents that were searched.
pub fn find(candidates: &[Document], found: &Found) -> Vec<Table> {
    let mut selected = vec![false; found.scores.len()];
    found.selected().for_each(|one| selected[one.row] = true);
    let mut documents = Table::new("documents.csv", &["id", "score", "selected"]);
    for ((document, score), selected) in candidates.iter().zip(&found.scores).zip(selected) {
        documents.push(&[&document.id, score, &selected]);
    }

    let header = ["id", "score", "selected", "topic", "terms", "title"];
    let mut matches = Table::new("matches.csv", &header);
    for one in &found.matches {
        let Some(Document { id, title, .. }) = candidates.get(one.row) else { continue };
        let terms: Vec<_> = one.terms.iter().map(|(term, _)| term.as_str()).collect();
        matches.push(&[id, &one.score, &one.selected, &one.topic, &terms.join("; "), title]);
    }

    let mut topics = Table::new("topics.csv", &["topic", "matches", "terms"]);
    for (topic, size, terms) in found.topic_summaries(TOPIC_TERMS) {
        topics.push(&[&topic, &size, &terms.join("; ")]);
    }
    vec![documents, matches, topics]
}
