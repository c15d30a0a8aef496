//! What the user knows beyond the text.

use ndarray::ArrayView2;

use crate::error::ensure;
use crate::vectorize::TermMatrix;
use crate::{Result, TopicId};

/// What [`Auto::fit_hinted`](super::Auto::fit_hinted) takes beside the documents' terms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints<'a> {
    pub(super) vectors: Option<ArrayView2<'a, f32>>,
    pub(super) examples: Option<(&'a TermMatrix, &'a [TopicId])>,
}

impl<'a> Hints<'a> {
    /// Adds a second view of the documents, such as sentence embeddings: one row each, compared by
    /// cosine. A row of zeros stands for a missing vector.
    #[must_use]
    pub fn vectors(self, vectors: ArrayView2<'a, f32>) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// Makes topics follow examples: rows with the documents' columns, and the topic of each.
    ///
    /// Guided topics are numbered from 0 without a gap. Any further topics are found freely.
    #[must_use]
    pub fn examples(self, examples: &'a TermMatrix, topics: &'a [TopicId]) -> Self {
        Self { examples: Some((examples, topics)), ..self }
    }

    pub(super) fn check(&self, topics: usize) -> Result<()> {
        let Some((examples, given)) = self.examples else { return Ok(()) };
        ensure::shape("topics, one per example", examples.rows(), given.len())?;
        let guided = given.iter().max().map_or(0, |last| last.index() + 1);
        let expected = format_args!("at least the {guided} that are guided");
        ensure::setting(topics >= guided, "the number of topics", topics, expected)?;
        let mut usable = vec![0; guided];
        for (example, topic) in examples.iter().zip(given) {
            usable[topic.index()] += usize::from(!example.is_empty());
        }
        let what = "examples with a term in one of the guided topics";
        usable.into_iter().try_for_each(|count| ensure::enough(what, count, 1))
    }
}
