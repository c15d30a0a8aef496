//! The tables of [`workflow::topics`](crate::workflow::topics).

use crate::Corpus;
use crate::report::Table;
use crate::topic::Choice;
use crate::workflow::topics::Findings;

/// `documents.csv`, `topics.csv` and, if the number of topics was chosen, `topic_counts.csv`.
///
/// # Panics
/// If `corpus` is shorter than the one that the findings are of.
pub fn topics(findings: &Findings, corpus: &Corpus) -> Vec<Table> {
    let mut tables = vec![documents(findings, corpus), summaries(findings, corpus)];
    tables.extend(findings.choice.as_ref().map(counts));
    tables
}

fn documents(Findings { documents, topics, .. }: &Findings, corpus: &Corpus) -> Table {
    let mut table = Table::new("documents.csv", &["id", "topic", "share", "name"]);
    for (row, topic) in documents.assignments().iter().enumerate() {
        let share = topic.map(|topic| documents.weights()[[row, topic.index()]]);
        let name = topic.map(|topic| &topics[topic.index()].name);
        table.push(&[&corpus[row].id, topic, &share, &name]);
    }
    table
}

fn summaries(findings: &Findings, corpus: &Corpus) -> Table {
    let header = ["topic", "name", "records", "inventions", "coherence", "terms", "typical"];
    let mut table = Table::new("topics.csv", &header);
    for topic in &findings.topics {
        let terms: Vec<_> = topic.terms.iter().map(|(word, _)| word.as_str()).collect();
        let typical: Vec<_> = topic.typical.iter().map(|&row| corpus[row].id.as_str()).collect();
        let (terms, typical) = (terms.join("; "), typical.join("; "));
        table.push(&[
            &topic.id,
            &topic.name,
            &topic.records,
            &topic.inventions,
            &topic.coherence,
            &terms,
            &typical,
        ]);
    }
    table
}

fn counts(choice: &Choice) -> Table {
    let header = ["topics", "stability", "coherence", "diversity", "score", "chosen"];
    let mut table = Table::new("topic_counts.csv", &header);
    for tried in &choice.candidates {
        let chosen = tried.topics == choice.topics;
        table.push(&[
            &tried.topics,
            &tried.stability,
            &tried.coherence,
            &tried.diversity,
            &tried.score,
            &chosen,
        ]);
    }
    table
}
