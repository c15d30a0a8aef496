//! Documents counted by category and topic.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

use super::Categories;
use crate::error::ensure;
use crate::{Result, TopicId};

const MAX_CELLS: usize = 25_000_000;

/// How many documents of each category have each topic.
///
/// Documents without a label are left out, and so are categories and topics without documents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contingency {
    categories: Vec<String>,
    topics: Vec<TopicId>,
    /// A column per topic, and a last one for documents without a topic.
    cells: Array2<usize>,
}

/// How one category fares: a row of the alignment paper's Table 6.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CategoryRow<'a> {
    /// The category.
    pub category: &'a str,
    /// Its documents, with or without a topic.
    pub documents: usize,
    /// Its most frequent topic, the first of equals.
    pub topic: Option<TopicId>,
    /// The share of its documents that have that topic.
    pub purity: f64,
}

/// What one topic holds: a row of the alignment paper's Table 7.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TopicRow<'a> {
    /// The topic.
    pub topic: TopicId,
    /// Its labelled documents.
    pub documents: usize,
    /// Its most frequent category, the first of equals.
    pub majority: &'a str,
    /// The share of its documents that are in that category.
    pub share: f64,
    /// How many categories its documents come from.
    pub categories: usize,
}

impl Contingency {
    /// Counts documents, given the category and the topic of each.
    pub fn new(categories: &Categories, assignments: &[Option<TopicId>]) -> Result<Self> {
        ensure::shape(
            "topic assignments, one per label",
            categories.of_rows().len(),
            assignments.len(),
        )?;
        let pairs = categories.of_rows().iter().zip(assignments);
        let labelled = pairs.filter_map(|(&category, &topic)| Some((category?, topic)));
        let rows = distinct(labelled.clone().map(|(category, _)| category));
        let topics = distinct(labelled.clone().filter_map(|(_, topic)| topic));
        ensure::enough("labelled documents", rows.len(), 1)?;
        ensure::limit(
            "categories times topics",
            rows.len().saturating_mul(topics.len()),
            MAX_CELLS,
        )?;

        let mut cells = Array2::zeros((rows.len(), topics.len() + 1));
        for (category, topic) in labelled {
            let column =
                topic.map_or(topics.len(), |topic| topics.partition_point(|&other| other < topic));
            cells[[rows.partition_point(|&other| other < category), column]] += 1;
        }
        Ok(Self {
            categories: rows.iter().map(|&row| categories.names()[row].clone()).collect(),
            topics,
            cells,
        })
    }

    /// The category of each row.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// The topic of each column.
    pub fn topics(&self) -> &[TopicId] {
        &self.topics
    }

    /// The counts, with a row per category and a column per topic.
    pub fn counts(&self) -> ArrayView2<'_, usize> {
        self.cells.view().split_at(Axis(1), self.topics.len()).0
    }

    /// How many documents of each category have no topic.
    pub fn unassigned(&self) -> ArrayView1<'_, usize> {
        self.cells.column(self.topics.len())
    }

    /// How many documents it counts.
    pub fn documents(&self) -> usize {
        self.cells.sum()
    }

    /// Each category's most frequent topic and purity.
    pub fn by_category(&self) -> Vec<CategoryRow<'_>> {
        let row = |(row, category)| {
            let documents = self.cells.row(row).sum();
            let (column, count) = mode(self.counts().row(row));
            let topic = (count > 0).then(|| self.topics[column]);
            CategoryRow { category, documents, topic, purity: count as f64 / documents as f64 }
        };
        self.categories.iter().map(String::as_str).enumerate().map(row).collect()
    }

    /// Each topic's majority category, and how many categories it mixes.
    pub fn by_topic(&self) -> Vec<TopicRow<'_>> {
        let row = |(counts, &topic): (ArrayView1<'_, usize>, _)| {
            let (documents, (majority, count)) = (counts.sum(), mode(counts));
            let categories = counts.iter().filter(|&&count| count > 0).count();
            TopicRow {
                topic,
                documents,
                majority: &self.categories[majority],
                share: count as f64 / documents as f64,
                categories,
            }
        };
        self.cells.columns().into_iter().zip(&self.topics).map(row).collect()
    }

    pub(super) fn cells(&self) -> ArrayView2<'_, usize> {
        self.cells.view()
    }

    pub(super) fn cells_mut(&mut self) -> &mut Array2<usize> {
        &mut self.cells
    }
}

fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut set = std::collections::BTreeSet::new();
    values.for_each(|value| _ = set.insert(value));
    set.into_iter().collect()
}

/// The place and size of the first largest count.
pub(super) fn mode(counts: ArrayView1<'_, usize>) -> (usize, usize) {
    counts
        .iter()
        .copied()
        .enumerate()
        .min_by_key(|&(_, count)| std::cmp::Reverse(count))
        .unwrap_or_default()
}
