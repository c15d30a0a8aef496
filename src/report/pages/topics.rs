//! The report of [`workflow::topics`](crate::workflow::topics), much of which `align` shares.

use super::charts::{lines, sizes, term_bars};
use super::draft::Draft;
use super::groups::{Group, drawn, drawn_places, omission, rows_of, topic_label};
use super::landscape::Landscape;
use super::listing::{Entry, Listing};
use crate::error::ensure;
use crate::report::figure::{cloud, heat_map};
use crate::report::wording::{clipped, counted, number, percent, rounded, share};
use crate::report::{Figure, Report};
use crate::topic::{Candidate, Choice};
use crate::workflow::topics::{Findings, Topic};
use crate::{Corpus, Result};

pub const CLOUD_WORDS: usize = 30;
const APPLICANTS: usize = 15;

/// The topics of `corpus`: their map, their words, and who filed them when.
pub fn topics(findings: &Findings, corpus: &Corpus, seed: u64) -> Result<Report> {
    ensure::shape("documents in the corpus", findings.documents.len(), corpus.len())?;
    let inventions = corpus.inventions().count();
    let mut draft =
        Draft::new("What are these patents about?", answer(findings, inventions), corpus);
    draft.headline("Inventions", number(inventions));
    draft.headline("Topics", number(findings.topics.len()));
    let coherence = findings.topics.iter().map(|topic| topic.coherence).sum::<f64>();
    draft.headline("Mean coherence (NPMI)", rounded(coherence / findings.topics.len() as f64));
    draft.headline("Top terms that are distinct", percent(findings.diversity));
    let topics = draft.topics(findings, corpus);

    draft.section("The landscape", "Point at a dot to name it. Click a topic to list its patents.");
    let map = Landscape::new(findings, corpus, seed)?.figure("topic", &topics, corpus);
    map.into_iter().for_each(|map| draft.figure(map));
    let figure = Figure::new("topic-sizes", "The size of each topic", sizes(&topics, "Inventions"));
    draft.figure(figure.note(omission(&topics, "topic")));

    draft.describe_topics(findings, &topics);
    draft.section("When, and by whom", "Click a column or a cell to list its patents.");
    draft.by_year("topic", &topics);
    draft.by_applicant(&topics);
    if let Some(choice) = &findings.choice {
        draft.section("How many topics?", "The number with the highest score was chosen.");
        draft.figure(topic_counts(choice));
    }
    Ok(draft.finish())
}

fn answer(findings: &Findings, inventions: usize) -> String {
    let found = format!(
        "The model finds {} in {}",
        counted(findings.topics.len(), "topic"),
        counted(inventions, "invention")
    );
    match findings.topics.iter().rev().max_by_key(|topic| topic.inventions) {
        Some(largest) if largest.inventions > 0 => {
            let size = percent(share(largest.inventions, inventions));
            format!("{found}; the largest, “{}”, holds {size} of them.", clipped(&largest.name))
        }
        _ => "No record has a term that the model knows, so none has a topic.".to_owned(),
    }
}

impl Draft<'_> {
    /// Notes the model's settings, and returns each topic's inventions, the most typical first.
    pub fn topics(&mut self, findings: &Findings, corpus: &Corpus) -> Vec<Group> {
        let how = if findings.choice.is_some() { ", chosen from the data" } else { "" };
        self.setting("Topics", format_args!("{}{how}", findings.topics.len()));
        self.setting("Vocabulary", counted(findings.model.vocabulary().len(), "term"));
        let documents = &findings.documents;
        if documents.unassigned() > 0 {
            let records = counted(documents.unassigned(), "record");
            self.setting("No topic", format_args!("{records} without a known term"));
        }

        let topic_of = |row: usize| documents.assignments()[row].map(|topic| topic.index());
        let weight = |row| topic_of(row).map_or(0.0, |topic| documents.weights()[[row, topic]]);
        let mut rows: Vec<_> =
            corpus.inventions().lead_rows().into_iter().map(|row| (row, weight(row))).collect();
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rows: Vec<_> = rows.into_iter().map(|(row, _)| row).collect();
        let labels = findings.topics.iter().map(|topic| topic_label(topic.id, &topic.name));
        self.groups(labels, &rows, topic_of)
    }

    /// Adds the table of topics, their word clouds and their term weights.
    pub fn describe_topics(&mut self, findings: &Findings, groups: &[Group]) {
        self.section("The topics", "Click a topic to list its patents, the most typical first.");
        let row = |(topic, group): (&Topic, &Group)| {
            let typical = group.rows.first().map(|&row| &self.documents[row]);
            [
                Entry::label(&group.label),
                Entry::Number(number(topic.inventions)),
                Entry::Number(rounded(topic.coherence)),
                typical.map_or(Entry::Text(String::new()), |patent| Entry::patent(patent, None)),
            ]
        };
        let header = ["Topic", "Inventions", "Coherence", "Most typical"];
        self.listing(&Listing::new(header, findings.topics.iter().zip(groups).map(row)));

        let places = drawn_places(groups);
        let topics = || places.iter().map(|&place| (&findings.topics[place], &groups[place].label));
        let omission = omission(groups, "topic");
        self.section("The words of each topic", &format!("Larger words weigh more.{omission}"));
        for (Topic { id, .. }, label) in topics() {
            let drawing = cloud(&findings.model.top_terms(*id, CLOUD_WORDS), label.fill());
            self.figure(Figure::new(format!("cloud-of-topic-{id}"), label.clone(), drawing));
        }
        self.section(
            "Term weights",
            &format!("The heaviest terms of each topic in the model.{omission}"),
        );
        for (Topic { id, terms, .. }, label) in topics() {
            self.figure(Figure::new(
                format!("terms-of-topic-{id}"),
                label.clone(),
                term_bars(terms, label),
            ));
        }
    }

    /// Adds the topics of the largest applicants.
    pub fn by_applicant(&mut self, topics: &[Group]) {
        let columns = drawn(topics);
        let applicants = self.applicants(&rows_of(&columns), APPLICANTS);
        if applicants.is_empty() {
            return self.remark("There are no applicants, so no figure by topic and applicant.");
        }
        let drawing = heat_map(&self.cross(&applicants, &columns), ["Applicant", "Topic"]);
        let note = format!("Shading is the share of the row.{}", omission(topics, "topic"));
        let title = "Inventions of the largest applicants, by topic";
        self.figure(Figure::new("topic-by-applicant", title, drawing).note(note));
    }
}

fn topic_counts(choice: &Choice) -> Figure {
    let series = |score: fn(&Candidate) -> f64| {
        choice.candidates.iter().map(|tried| [tried.topics as f64, score(tried)]).collect()
    };
    let series = [
        ("Score", series(|tried| tried.score)),
        ("Stability", series(|tried| tried.stability)),
        ("Coherence", series(|tried| tried.coherence)),
        ("Diversity", series(|tried| tried.diversity)),
    ];
    let drawing = lines(["Number of topics", "Value"], &series, Some(choice.topics));
    Figure::new("topic-counts", "The score of each number of topics", drawing)
}
