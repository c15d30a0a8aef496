//! The tables of [`workflow::align`](crate::workflow::align).

use serde_json::json;

use crate::Corpus;
use crate::metric::Contingency;
use crate::report::{Cell, Table};
use crate::workflow::align::{Aligned, Scores, SearchResults, Trial};

/// `documents.csv`; `topics.csv` (the paper's Tables 5 and 7); `categories.csv` (Table 6);
/// `contingency.csv`; and, after a search, `cleaning.csv` (Table 3), `pipelines.csv` (Table 4),
/// `stop_words.csv` and `sweep.csv`.
pub fn align(aligned: &Aligned, corpus: &Corpus) -> Vec<Table> {
    let table = &aligned.alignment.table;
    let mut tables =
        vec![documents(aligned, corpus), topics(aligned), categories(table), contingency(table)];
    if let Some(search) = &aligned.search {
        tables.extend([cleaning, pipelines, stop_words, sweep].map(|table| table(search)));
    }
    tables
}

/// The scores as JSON, for `summary.json`.
pub fn align_summary(aligned: &Aligned) -> String {
    let mut summary = json!(aligned.alignment);
    summary["topics"] = json!(aligned.findings.topics.len());
    summary["categories"] = json!(aligned.alignment.table.categories().len());
    summary["records"] = json!(aligned.findings.documents.len());
    summary["labelled_inventions"] = json!(aligned.alignment.table.documents());
    summary["records_without_topic"] = json!(aligned.findings.documents.unassigned());
    summary["tuned_on_labels"] = json!(aligned.search.is_some());
    if let Some(search) = &aligned.search {
        summary["search"] = json!({"pipeline": search.best().to_string(), "tuned": search.tuned, "held_out": search.held_out});
    }
    format!("{summary:#}\n")
}

fn documents(aligned: &Aligned, corpus: &Corpus) -> Table {
    let mut table = Table::new("documents.csv", &["id", "topic", "label"]);
    for (row, (document, topic)) in
        corpus.iter().zip(aligned.findings.documents.assignments()).enumerate()
    {
        table.push(&[&document.id, topic, &aligned.categories.name_of(row)]);
    }
    table
}

fn topics(aligned: &Aligned) -> Table {
    let header =
        ["topic", "inventions", "majority_category", "majority_share", "categories", "terms"];
    let mut table = Table::new("topics.csv", &header);
    let mixes = aligned.alignment.table.by_topic();
    for topic in &aligned.findings.topics {
        let mix = mixes.iter().find(|mix| mix.topic == topic.id);
        let (majority, share) = mix.map(|mix| (mix.majority, mix.share)).unzip();
        let categories = mix.map_or(0, |mix| mix.categories);
        let terms: Vec<_> = topic.terms.iter().map(|(word, _)| word.as_str()).collect();
        table.push(&[
            &topic.id,
            &topic.inventions,
            &majority,
            &share,
            &categories,
            &terms.join("; "),
        ]);
    }
    table
}

fn categories(counts: &Contingency) -> Table {
    let mut table = Table::new("categories.csv", &["category", "inventions", "topic", "purity"]);
    for row in counts.by_category() {
        table.push(&[&row.category, &row.documents, &row.topic, &row.purity]);
    }
    table
}

fn contingency(counts: &Contingency) -> Table {
    let topics: Vec<_> = counts.topics().iter().map(|topic| format!("topic_{topic}")).collect();
    let header: Vec<_> = ["category"]
        .into_iter()
        .chain(topics.iter().map(String::as_str))
        .chain(["no_topic"])
        .collect();
    let mut table = Table::new("contingency.csv", &header);
    let (cells, unassigned) = (counts.counts(), counts.unassigned());
    for (row, category) in counts.categories().iter().enumerate() {
        let numbers =
            cells.row(row).into_iter().chain([&unassigned[row]]).map(|count| count as &dyn Cell);
        table.push(&[category as &dyn Cell].into_iter().chain(numbers).collect::<Vec<_>>());
    }
    table
}

fn cleaning(SearchResults { cleaning, .. }: &SearchResults) -> Table {
    let mut table = Table::new("cleaning.csv", &["step", "count"]);
    table.push(&[&"distinct tokens", &cleaning.tokens]);
    table.push(&[&"listed stop words", &cleaning.listed_stop_words]);
    table.push(&[&"engineered stop words", &cleaning.engineered_stop_words]);
    table.push(&[&"distinct terms after cleaning", &cleaning.terms]);
    table.push(&[&"terms after the filter", &cleaning.columns]);
    table
}

const SCORES: [&str; 4] = ["purity", "dispersion", "h_index", "ami"];

fn score_cells(scores: Option<&Scores>) -> [Option<f64>; 4] {
    scores.map_or([None; 4], |scores| {
        [scores.purity, scores.dispersion, scores.h_index, scores.ami].map(Some)
    })
}

fn pipelines(search: &SearchResults) -> Table {
    let stages = ["round", "pipeline", "analyzer", "vectorizer", "filter", "model"];
    let mut table = Table::new("pipelines.csv", &[&stages[..], &SCORES, &["error"]].concat());
    for (number, round) in (1_usize..).zip(&search.rounds) {
        for Trial { pipeline: name, outcome, .. } in &round.trials {
            let [purity, dispersion, h_index, ami] = &score_cells(outcome.as_ref().ok());
            let stages: [&dyn Cell; 6] = [
                &number,
                &name.number,
                &name.analyzer,
                &name.vectorizer,
                &name.filter,
                &name.model,
            ];
            table.push(
                &[&stages[..], &[purity, dispersion, h_index, ami, &outcome.as_ref().err()]]
                    .concat(),
            );
        }
    }
    table
}

fn stop_words(search: &SearchResults) -> Table {
    let mut table =
        Table::new("stop_words.csv", &["after_round", "refit", "word", "in_final_model"]);
    for (place, round) in search.rounds.iter().enumerate() {
        for (refit, words) in (1_usize..).zip(&round.stopped) {
            words.iter().for_each(|word| {
                table.push(&[&(place + 1), &refit, word, &(place < search.best_round)])
            });
        }
    }
    table
}

fn sweep(search: &SearchResults) -> Table {
    let mut table = Table::new("sweep.csv", &[&["topics"], &SCORES[..]].concat());
    for (topics, scores) in &search.sweep {
        let [purity, dispersion, h_index, ami] = &score_cells(Some(scores));
        table.push(&[topics, purity, dispersion, h_index, ami]);
    }
    table
}
