//! The documents that topics are found on.

use ndarray::{Array2, Axis, Slice};
use rand::seq::SliceRandom;

use super::view::View;
use crate::error::ensure;
use crate::numeric::random::stream;
use crate::vectorize::{TermMatrix, Values};
use crate::{Result, TopicId};

const LEAST_SIZE: usize = 12_000;
const DOCUMENTS_PER_TOPIC: usize = 30;

/// Documents that have a term, followed by any examples.
pub struct Sample {
    pub view: View,
    /// For each row, its topic if it is an example.
    pub given: Vec<Option<TopicId>>,
    /// Whether it holds every document that has a term.
    pub is_whole: bool,
}

impl Sample {
    /// An example counts as this many documents.
    pub const EXAMPLE_WEIGHT: f32 = 5.0;

    pub fn draw(corpus: &View, topics: usize, seed: u64) -> Result<Self> {
        let mut rows = shuffled_rows_with_terms(corpus, seed);
        ensure::enough("documents with a term for so many topics", rows.len(), topics)?;
        let size = LEAST_SIZE.max(DOCUMENTS_PER_TOPIC * topics);
        let is_whole = rows.len() <= size;
        rows.truncate(size);
        rows.sort_unstable();
        Ok(Self { view: corpus.select(&rows), given: vec![None; rows.len()], is_whole })
    }

    /// The row and topic of each example.
    pub fn examples(&self) -> impl Iterator<Item = (usize, usize)> {
        self.given.iter().enumerate().filter_map(|(row, &topic)| Some((row, topic?.index())))
    }

    /// How many topics have examples.
    pub fn guided(&self) -> usize {
        self.examples().map(|(_, topic)| topic + 1).max().unwrap_or(0)
    }

    /// Appends the examples or, of very many, an equal number of each topic. They have no vectors.
    pub fn add_examples(&mut self, examples: &View, topics: &[TopicId], seed: u64) {
        let guided = topics.iter().max().map_or(1, |last| last.index() + 1);
        let mut taken = vec![0; guided];
        let mut rows = shuffled_rows_with_terms(examples, seed);
        rows.retain(|&row| {
            taken[topics[row].index()] += 1;
            taken[topics[row].index()] <= LEAST_SIZE / guided
        });
        rows.sort_unstable();
        self.given.extend(rows.iter().map(|&row| Some(topics[row])));

        let View { terms, vectors } = &self.view;
        let all: Vec<_> =
            terms.iter().chain(rows.iter().map(|&row| examples.terms.row(row))).collect();
        let shape = (all.len(), terms.columns());
        let terms = TermMatrix::build(
            shape,
            Values::Weights,
            |_| 1,
            |rows, builder| {
                for row in &all[rows] {
                    row.iter().for_each(|(column, value)| builder.push(column as u32, value));
                    builder.end_row();
                }
            },
        );
        let mut padded = Array2::zeros((terms.rows(), vectors.ncols()));
        padded.slice_axis_mut(Axis(0), Slice::from(..vectors.nrows())).assign(vectors);
        self.view = View { terms, vectors: padded };
    }
}

fn shuffled_rows_with_terms(view: &View, seed: u64) -> Vec<usize> {
    let mut rows: Vec<_> = (0..view.len()).filter(|&row| !view.terms.row(row).is_empty()).collect();
    rows.shuffle(&mut stream(seed, []));
    rows
}
