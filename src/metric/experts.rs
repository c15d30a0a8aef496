//! Several experts' labels for the same documents.

use ndarray::Array2;

use super::{AlignmentMetric, Categories, Contingency, Label};
use crate::error::ensure;
use crate::{Result, TopicId};

/// The labels of two or more experts, who need not use the same categories.
///
/// How well they agree with each other is the most that topics can be expected to agree with them.
///
/// ```
/// use patlas::metric::{Experts, HIndex};
///
/// let experts = Experts::new(&[["a", "a", "b", "b"], ["x", "x", "y", "y"]])?;
/// assert_eq!(experts.agreement(&HIndex)?[[0, 1]], 1.0);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Experts(Vec<Categories>);

impl Experts {
    /// Takes one list of labels per expert, each with a place for every document.
    pub fn new<L: Label>(labels: &[impl AsRef<[L]>]) -> Result<Self> {
        ensure::enough("experts", labels.len(), 2)?;
        for of_expert in labels {
            ensure::shape(
                "labels from each expert",
                labels[0].as_ref().len(),
                of_expert.as_ref().len(),
            )?;
        }
        Ok(Self(labels.iter().map(|labels| Categories::new(labels.as_ref())).collect()))
    }

    /// Each expert's (a column's) labels scored as if they were topics, against each expert's
    /// (a row's) categories, on the documents that both labelled.
    pub fn agreement(&self, metric: &dyn AlignmentMetric) -> Result<Array2<f64>> {
        let mut scores = Array2::zeros((self.0.len(), self.0.len()));
        for ((judge, judged), score) in scores.indexed_iter_mut() {
            let as_topic =
                |category: &Option<usize>| category.map(|category| TopicId(category as u32));
            let topics: Vec<_> = self.0[judged].of_rows().iter().map(as_topic).collect();
            *score = metric
                .of(&Contingency::new(&self.0[judge].only(|row| topics[row].is_some()), &topics)?);
        }
        Ok(scores)
    }

    /// The score of `topics` against each expert.
    pub fn scores(
        &self,
        metric: &dyn AlignmentMetric,
        topics: &[Option<TopicId>],
    ) -> Result<Vec<f64>> {
        self.0.iter().map(|expert| Ok(metric.of(&Contingency::new(expert, topics)?))).collect()
    }
}
