//! The report of [`workflow::align`](crate::workflow::align).

use std::cmp::Reverse;

use super::charts::lines;
use super::draft::Draft;
use super::groups::{Group, drawn, drawn_places, omission, rows_of};
use super::landscape::{Landscape, term_weights};
use super::listing::{Entry, Listing};
use super::topics::CLOUD_WORDS;
use crate::error::ensure;
use crate::metric::{CategoryRow, Contingency};
use crate::numeric::rank::largest;
use crate::report::figure::{Grid, Label, Mark, cloud, colour, heat_map};
use crate::report::wording::{clipped, counted, number, percent};
use crate::report::{Figure, Report};
use crate::workflow::align::{Aligned, Round, Scores, SearchResults, labels_by_invention};
use crate::workflow::topics::Findings;
use crate::{Corpus, Result};

/// The most inventions that a category's word cloud is made from.
const CLOUD_SAMPLE: usize = 500;

/// The topics of `corpus` beside its categories and, after a search, how the pipeline was chosen.
pub fn align(aligned: &Aligned, corpus: &Corpus, seed: u64) -> Result<Report> {
    let Aligned { findings, alignment, search, .. } = aligned;
    ensure::shape("documents in the corpus", findings.documents.len(), corpus.len())?;
    let mut draft = Draft::new("Do the topics agree with the categories?", answer(aligned), corpus);
    let scores = [
        ("H-index", alignment.h_index),
        ("Purity", alignment.purity),
        ("Dispersion", alignment.dispersion),
        ("Adjusted mutual information", alignment.ami),
    ];
    scores.into_iter().for_each(|(name, score)| draft.headline(name, format!("{score:.2}")));
    let topics = draft.topics(findings, corpus);
    draft.setting("Labelled", counted(alignment.table.documents(), "invention"));

    let (labels, table) = (labels_by_invention(corpus)?, &alignment.table);
    let category_of = |row: usize| labels.of_rows()[row];
    let inventions = corpus.inventions().lead_rows();
    let categories = draft.groups(category_labels(table), &inventions, category_of);

    draft.section(
        "The landscape",
        "The same map twice. A category takes the colour of the topic that it shares most with, \
         where that is free. Point at a dot to name it.",
    );
    let landscape = Landscape::new(findings, corpus, seed)?;
    for (noun, groups) in [("topic", &topics), ("category", &categories)] {
        landscape.figure(noun, groups, corpus).into_iter().for_each(|map| draft.figure(map));
    }
    agreement(&mut draft, table, &categories, &topics);
    if let Some(search) = search {
        choice_of_pipeline(&mut draft, search, findings.topics.len());
    }
    draft.describe_topics(findings, &topics);
    category_clouds(&mut draft, &categories, findings, corpus)?;
    draft.section("When, and by whom", "Click a column or a cell to list its patents.");
    draft.by_year("category", &categories);
    draft.by_year("topic", &topics);
    draft.by_applicant(&topics);
    Ok(draft.finish())
}

fn answer(Aligned { findings, alignment, search, .. }: &Aligned) -> String {
    let (low, high) = alignment.h_index_interval;
    let caveat = match search.as_ref().map(|search| &search.held_out) {
        None => String::new(),
        Some(None) => " The pipeline was tuned on these labels, which flatters it.".to_owned(),
        Some(Some(held_out)) => format!(
            " The pipeline was tuned on most of these labels; on the others it scores {:.2}.",
            held_out.h_index
        ),
    };
    format!(
        "The agreement of {} with {} has an H-index of {:.2} (95% interval {low:.2} to {high:.2}), \
         where random topics score {:.2}.{caveat}",
        counted(findings.topics.len(), "topic"),
        counted(alignment.table.categories().len(), "category"),
        alignment.h_index,
        alignment.chance,
    )
}

/// Pairs categories with the colours of topics, the largest overlap first, so that two maps that
/// agree look alike. Colours repeat only when all are taken.
fn category_labels(table: &Contingency) -> Vec<Label> {
    let counts = table.counts();
    let mut cells: Vec<_> = counts.indexed_iter().filter(|(_, count)| **count > 0).collect();
    cells.sort_by_key(|&(_, count)| Reverse(count));
    let mut labels: Vec<Label> =
        table.categories().iter().map(|name| clipped(name).into()).collect();
    let mut free = colour::PALETTE.to_vec();
    for ((category, column), _) in cells {
        let wanted = colour::nth(table.topics()[column].index());
        if labels[category].colour.is_none() && free.contains(&wanted) {
            free.retain(|&colour| colour != wanted);
            labels[category].colour = Some(wanted);
        }
    }
    let spare = free.into_iter().chain(colour::PALETTE.into_iter().cycle());
    let unpaired = labels.iter_mut().filter(|label| label.colour.is_none());
    unpaired.zip(spare).for_each(|(label, colour)| label.colour = Some(colour));
    labels
}

fn agreement(draft: &mut Draft<'_>, table: &Contingency, categories: &[Group], topics: &[Group]) {
    draft.section(
        "Category by category",
        "A category's purity is the share of it that is in its main topic. Dispersion is the number \
         of different main topics per category. The H-index is their harmonic mean, and 1 at best.",
    );
    let summaries = table.by_category();
    // In the order of their main topics, the agreements form a diagonal.
    let mut places = drawn_places(categories);
    places.sort_by_key(|&place| summaries[place].topic);
    let rows: Vec<_> = places.iter().map(|&place| categories[place].clone()).collect();

    let mut columns = drawn(topics);
    draft.add_rest(&mut columns, "Another topic or none", &rows_of(&rows));
    let drawing = heat_map(&draft.cross(&rows, &columns), ["Category", "Topic"]);
    let note = format!(
        "Shading is the share of the category. Click a cell to list its patents.{}{}",
        omission(categories, "category"),
        omission(topics, "topic")
    );
    draft.figure(Figure::new("confusion", "Inventions by category and topic", drawing).note(note));

    let row = |(summary, group): (&CategoryRow<'_>, &Group)| {
        let topic = summary.topic.map(|topic| &topics[topic.index()].label);
        [
            Entry::label(&group.label),
            Entry::Number(number(summary.documents)),
            Entry::Number(percent(summary.purity)),
            Entry::label(topic.unwrap_or(&"None".into())),
        ]
    };
    let header = ["Category", "Inventions", "Purity", "Main topic"];
    draft.listing(&Listing::new(header, summaries.iter().zip(categories).map(row)).beside_figure());
}

fn category_clouds(
    draft: &mut Draft<'_>,
    categories: &[Group],
    findings: &Findings,
    corpus: &Corpus,
) -> Result<()> {
    let omission = omission(categories, "category");
    draft.section(
        "The words of each category",
        &format!(
            "Larger words have more TF-IDF, in up to {CLOUD_SAMPLE} of its inventions.{omission}"
        ),
    );
    let sample = |place: usize| {
        let rows = &categories[place].rows;
        rows.iter().copied().step_by(rows.len().div_ceil(CLOUD_SAMPLE).max(1))
    };
    let places = drawn_places(categories);
    let rows: Vec<_> = places.iter().flat_map(|&place| sample(place)).collect();
    let weights = term_weights(findings, corpus, &rows)?;
    let (mut weights, words) = (weights.iter(), findings.model.vocabulary().words());
    for place in places {
        let mut sums = vec![0.0; words.len()];
        for row in weights.by_ref().take(sample(place).len()) {
            row.iter().for_each(|(column, weight)| sums[column] += weight);
        }
        let top = largest(sums.into_iter().enumerate().filter(|&(_, sum)| sum > 0.0), CLOUD_WORDS);
        let top: Vec<_> =
            top.into_iter().map(|(column, sum)| (words[column].as_str(), sum)).collect();
        let label = &categories[place].label;
        let name = format!("cloud-of-category-{place}");
        draft.figure(Figure::new(name, label.clone(), cloud(&top, label.fill())));
    }
    Ok(())
}

fn choice_of_pipeline(draft: &mut Draft<'_>, search: &SearchResults, topics: usize) {
    draft.setting("Pipeline", search.best());
    draft.setting("Added stop words", search.stop_words.len());
    draft.section(
        "How the pipeline was chosen",
        "These scores come from the labels that the search was tuned on.",
    );
    let drawing = heat_map(&pipelines(search.best_round()), ["Model and terms", "Analyzer"]);
    let note = format!(
        "Round {} of {}, which the winner comes from. Shading runs from the worst to the best.",
        search.best_round + 1,
        search.rounds.len()
    );
    draft.figure(Figure::new("pipelines", "The H-index of each pipeline", drawing).note(note));

    let series = |score: fn(&Scores) -> f64| {
        search.sweep.iter().map(|(topics, scores)| [*topics as f64, score(scores)]).collect()
    };
    let series = [
        ("H-index", series(|scores| scores.h_index)),
        ("Purity", series(|scores| scores.purity)),
        ("Dispersion", series(|scores| scores.dispersion)),
    ];
    if !search.sweep.is_empty() {
        let drawing = lines(["Number of topics", "Score"], &series, Some(topics));
        draft.figure(Figure::new("h-by-topics", "The H-index by number of topics", drawing));
    }
}

/// The analyzer changes fastest among the trials, so each run of them is a row.
fn pipelines(Round { trials, .. }: &Round) -> Grid {
    let scores = || trials.iter().flat_map(|trial| &trial.outcome).map(|scores| scores.h_index);
    let (worst, best) = (scores().fold(1.0, f64::min), scores().fold(0.0, f64::max));
    let stages = |place: usize| {
        let name = &trials[place].pipeline;
        format!("{}, {}, {}", name.model, name.vectorizer, name.filter)
    };
    let analyzers = (0..trials.len()).take_while(|&place| stages(place) == stages(0)).count();
    let cells = trials.chunks(analyzers).map(|row| {
        let marks = row.iter().map(|trial| {
            let name = format!("Pipeline {} ({})", trial.pipeline.number, trial.pipeline);
            let (value, text, tip) = match &trial.outcome {
                Ok(Scores { h_index, .. }) => {
                    let value = (h_index - worst) / (best - worst).max(f64::EPSILON);
                    (value, format!("{h_index:.3}"), format!("{name}: {h_index:.3}"))
                }
                Err(error) => (0.0, "failed".to_owned(), format!("{name}: {error}")),
            };
            Mark { value, text, tip, link: None }
        });
        marks.collect()
    });
    Grid {
        rows: (0..trials.len()).step_by(analyzers).map(|place| stages(place).into()).collect(),
        columns: trials[..analyzers]
            .iter()
            .map(|trial| (&trial.pipeline.analyzer).into())
            .collect(),
        cells: cells.collect(),
    }
}
