//! What a topic model says of documents.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::store::{Check, Checked};
use crate::{Error, Result, TopicId};

/// Each document's weight on every topic, and its main topic.
///
/// A document with no known term has weights of 0 and no topic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DocumentTopics(Checked<Table>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Table {
    weights: Array2<f32>,
    assignments: Vec<Option<TopicId>>,
}

impl Check for Table {
    fn check(&self) -> Result<()> {
        let (rows, topics) = self.weights.dim();
        ensure::shape("assignments, one per row of weights", rows, self.assignments.len())?;
        for topic in self.assignments.iter().flatten() {
            ensure::setting(
                topic.index() < topics,
                "an assigned topic",
                topic,
                format_args!("below {topics}"),
            )?;
        }
        match self.weights.iter().enumerate().find(|(_, weight)| !weight.is_finite()) {
            Some((at, &value)) => Err(Error::Entry {
                row: at / topics,
                column: at % topics,
                value,
                expected: "finite",
            }),
            None => Ok(()),
        }
    }
}

impl DocumentTopics {
    /// Takes a row of weights and an assignment per document, as they are.
    pub fn new(weights: Array2<f32>, assignments: Vec<Option<TopicId>>) -> Result<Self> {
        let weights = if weights.is_standard_layout() {
            weights
        } else {
            weights.as_standard_layout().into_owned()
        };
        let table = Table { weights, assignments };
        table.check()?;
        Ok(Self(Checked(table)))
    }

    /// Scales each row of non-negative weights to a sum of 1, and assigns it its largest share,
    /// the first of equals. A row of zeros gets no topic.
    pub fn from_shares(mut weights: Array2<f32>) -> Result<Self> {
        let mut assignments = Vec::with_capacity(weights.nrows());
        for (row, mut shares) in weights.rows_mut().into_iter().enumerate() {
            let (mut sum, mut largest, mut topic) = (0.0, 0.0, None);
            for (column, &value) in shares.iter().enumerate() {
                if !(0.0..=f32::MAX).contains(&value) {
                    return Err(Error::Entry {
                        row,
                        column,
                        value,
                        expected: "finite, and 0 or more",
                    });
                }
                sum += f64::from(value);
                if value > largest {
                    (largest, topic) = (value, Some(TopicId(column as u32)));
                }
            }
            if topic.is_some() {
                let scale = sum.recip();
                shares.mapv_inplace(|value| (f64::from(value) * scale) as f32);
            }
            assignments.push(topic);
        }
        Self::new(weights, assignments)
    }

    /// The number of documents.
    pub fn len(&self) -> usize {
        self.0.assignments.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.assignments.is_empty()
    }

    /// The number of topics.
    pub fn topics(&self) -> usize {
        self.0.weights.ncols()
    }

    /// A row per document and a column per topic: shares that sum to 1 or, from LSA, signed
    /// coordinates.
    pub fn weights(&self) -> ArrayView2<'_, f32> {
        self.0.weights.view()
    }

    /// The weights, without a copy.
    pub fn into_weights(self) -> Array2<f32> {
        self.0.0.weights
    }

    /// Each document's main topic.
    pub fn assignments(&self) -> &[Option<TopicId>] {
        &self.0.assignments
    }

    /// How many documents have no topic.
    pub fn unassigned(&self) -> usize {
        self.0.assignments.iter().filter(|topic| topic.is_none()).count()
    }

    /// How many documents each topic is the main topic of.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.topics()];
        self.0.assignments.iter().flatten().for_each(|topic| sizes[topic.index()] += 1);
        sizes
    }

    /// The rows of up to `count` documents of `topic`, those with most weight on it first.
    pub fn typical(&self, topic: TopicId, count: usize) -> Vec<usize> {
        let rows = (0..self.len()).filter(|&row| self.0.assignments[row] == Some(topic));
        let weighted = rows.map(|row| (row, self.0.weights[[row, topic.index()]]));
        crate::numeric::rank::largest(weighted, count).into_iter().map(|(row, _)| row).collect()
    }

    /// Builds a table from rows of others, each given as its table and its row there.
    pub(crate) fn gather<'a>(
        topics: usize,
        rows: impl ExactSizeIterator<Item = (&'a Self, usize)>,
    ) -> Result<Self> {
        let mut weights = Array2::zeros((rows.len(), topics));
        let mut assignments = Vec::with_capacity(rows.len());
        for (mut target, (table, row)) in weights.rows_mut().into_iter().zip(rows) {
            ensure::shape("topics", topics, table.topics())?;
            target.assign(&table.0.weights.row(row));
            assignments.push(table.0.assignments[row]);
        }
        Ok(Self(Checked(Table { weights, assignments })))
    }
}
