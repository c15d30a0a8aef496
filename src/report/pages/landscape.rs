//! Where a corpus's inventions lie on a map.

use std::cmp::Reverse;

use ndarray::ArrayView1;
use rand::seq::IndexedRandom;

use super::groups::{Group, labels, places};
use crate::numeric::random::stream;
use crate::numeric::rank::largest;
use crate::report::Figure;
use crate::report::figure::{Dot, colour, map};
use crate::report::lists::Patent;
use crate::report::wording::{counted, number};
use crate::text::Texts;
use crate::umap::Umap;
use crate::vectorize::{TermMatrix, Tfidf};
use crate::workflow::topics::Findings;
use crate::{Corpus, Document, Result};

/// More dots than this hide each other, and slow the page.
const MOST_DOTS: usize = 4000;
const EPOCHS: usize = 200;
/// The length of an invention's topic weights beside its term weights, whose length is 1.
const TOPIC_LENGTH: f32 = 0.27;
/// How many of its topics place an invention. Few keep the search for neighbours sparse.
const TOPICS_EACH: usize = 3;
/// With more groups than this, a map has no key: it is read by its labels and by pointing.
const LONGEST_LEGEND: usize = 24;

/// The places of a sample of inventions.
pub struct Landscape {
    /// Each dot's row and place, in random order, so that no group covers another.
    dots: Vec<(usize, [f32; 2])>,
    note: String,
}

impl Landscape {
    pub fn new(findings: &Findings, corpus: &Corpus, seed: u64) -> Result<Self> {
        let mut rows = corpus.inventions().lead_rows();
        let inventions = rows.len();
        rows.retain(|&row| findings.documents.assignments()[row].is_some());
        let sample: Vec<_> = rows.sample(&mut stream(seed, []), MOST_DOTS).copied().collect();

        let terms = term_weights(findings, corpus, &sample)?;
        let vector = |(place, &row): (usize, &usize)| {
            let topics = leading_topics(findings.documents.weights().row(row));
            terms
                .row(place)
                .iter()
                .chain(topics.map(|(topic, weight)| (terms.columns() + topic, weight)))
        };
        let columns = terms.columns() + findings.topics.len();
        let vectors = TermMatrix::from_rows(columns, sample.iter().enumerate().map(vector))?;
        let placed = layout(&vectors, seed)?;
        let dots: Vec<_> = placed.into_iter().map(|(place, at)| (sample[place], at)).collect();

        let all = counted(inventions, "invention");
        let shown = match dots.len() {
            count if rows.len() > MOST_DOTS => {
                format!("A random sample of {} of {all}", number(count))
            }
            count if count < inventions => {
                format!("The {} of {all} that are like another", number(count))
            }
            _ => format!("All {all}"),
        };
        let note = format!(
            "{shown}, placed by UMAP on their terms and topic weights. \
             Near dots are alike; the axes and long distances mean nothing."
        );
        Ok(Self { dots, note })
    }

    /// The map, coloured by `groups`, unless there is nothing on it.
    pub fn figure(&self, noun: &str, groups: &[Group], documents: &[Document]) -> Option<Figure> {
        let group_of = places(groups);
        let mut members = vec![Vec::new(); groups.len()];
        let dot = |&(row, at): &(usize, [f32; 2])| {
            let label = group_of.get(&row).map(|&place| {
                members[place].push(at);
                &groups[place].label
            });
            let name = Patent::from(&documents[row]).name();
            let tip = label.map_or_else(|| name.clone(), |label| format!("{name}\n{}", label.text));
            let colour = label.map_or(colour::NEUTRAL, |label| label.fill());
            Dot { at, colour, tip, link: None, group: label.and_then(|label| label.link) }
        };
        let dots: Vec<_> = self.dots.iter().map(dot).collect();

        let mut named: Vec<_> = members.iter().zip(groups).collect();
        named.sort_by_key(|(members, _)| Reverse(members.len()));
        let named = named
            .iter()
            .filter_map(|(members, group)| Some((heart(members)?, group.label.brief())));
        let mut drawing = map(&dots, &named.collect::<Vec<_>>());
        if groups.len() <= LONGEST_LEGEND {
            drawing = drawing.with_legend(&labels(groups));
        }
        let mut note = self.note.clone();
        if groups.len() > colour::PALETTE.len() {
            note += " Colours repeat after twelve: point at a name to pick out its dots.";
        }
        let figure = Figure::new(format!("map-by-{noun}"), format!("The map, by {noun}"), drawing);
        (!dots.is_empty()).then(|| figure.note(note))
    }
}

/// How far an invention's largest topic weights exceed the next. Taking that off makes models with
/// flat shares and models with sharp ones pull alike.
fn leading_topics(weights: ArrayView1<'_, f32>) -> impl Iterator<Item = (usize, f32)> + use<> {
    let mut topics = largest(weights.iter().copied().enumerate(), TOPICS_EACH + 1);
    let next = topics.pop().map_or(0.0, |(_, weight)| weight);
    let length = topics.iter().map(|(_, weight)| (weight - next).powi(2)).sum::<f32>().sqrt();
    let scale = TOPIC_LENGTH / length.max(f32::EPSILON);
    topics.into_iter().map(move |(topic, weight)| (topic, scale * (weight - next)))
}

/// The TF-IDF of `rows`, in the terms of the model, however the model weighs them.
pub fn term_weights(findings: &Findings, corpus: &Corpus, rows: &[usize]) -> Result<TermMatrix> {
    let terms = findings.model.analyzer().analyze(Texts::from(corpus).select(rows))?;
    let counts = findings.model.vocabulary().count(&terms);
    Tfidf::default().sublinear(true).weighting(&counts).apply(counts)
}

/// Each row that has a neighbour, and its place on a map.
pub fn layout(vectors: &TermMatrix, seed: u64) -> Result<Vec<(usize, [f32; 2])>> {
    if vectors.entries() == 0 {
        return Ok(Vec::new());
    }
    let fitted = Umap::default().epochs(EPOCHS).min_distance(0.2).seed(seed).fit(vectors)?;
    let placed = (0..vectors.rows()).filter(|row| fitted.unplaced().binary_search(row).is_err());
    Ok(placed.map(|row| (row, [0, 1].map(|axis| fitted.points()[[row, axis]]))).collect())
}

/// A point in the thick of `points`, which are in random order. Their mean might lie in a gap.
fn heart(points: &[[f32; 2]]) -> Option<[f32; 2]> {
    let points = &points[..points.len().min(100)];
    let remoteness = |[x, y]: &[f32; 2]| -> f32 {
        points.iter().map(|other| (other[0] - x).hypot(other[1] - y).sqrt()).sum()
    };
    points.iter().copied().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))
}
