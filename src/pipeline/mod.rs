//! Analyzer, vectorizer and topic model, composed.

mod fitted;
mod guide;
mod hinted;
mod outline;

use crate::corpus::Inventions;
use crate::error::ensure;
use crate::text::{Analyzer, Texts};
use crate::topic::{DocumentTopics, FittedTopicModel, TopicModel};
use crate::vectorize::{
    AnyFittedVectorizer, AnyVectorizer, FittedVectorizer, TermMatrix, Vectorizer,
};
use crate::{Context, Result};
pub use fitted::FittedPipeline;
pub use guide::Guide;

/// The way from text to topics. Any stage can be the user's own.
#[derive(Clone, Debug)]
pub struct Pipeline<M> {
    analyzer: Analyzer,
    vectorizer: AnyVectorizer,
    model: M,
}

impl<M: TopicModel> Pipeline<M> {
    /// Composes the stages.
    pub fn new(analyzer: Analyzer, vectorizer: impl Vectorizer + 'static, model: M) -> Self {
        Self { analyzer, vectorizer: AnyVectorizer::new(vectorizer), model }
    }

    /// Fits every stage. Of a [`Corpus`](crate::Corpus), each invention is learnt from once, and
    /// every record gets its row in the result.
    pub fn fit<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<FittedPipeline<M::Fitted>> {
        self.fit_with(texts, &Context::default())
    }

    /// [`fit`](Self::fit), reporting to `context`.
    pub fn fit_with<'a>(
        &self,
        texts: impl Into<Texts<'a>>,
        context: &Context,
    ) -> Result<FittedPipeline<M::Fitted>> {
        let texts = texts.into();
        let inventions = texts.inventions();
        let (leads, others): (Vec<_>, Vec<_>) =
            (0..texts.len()).partition(|&row| inventions.lead_of(row) == row);

        let (vectorizer, matrix) = self.vectorize(texts.select(&leads), context)?;
        let model = self.model.fit_with(&matrix, context)?;
        ensure::shape("documents from the topic model", leads.len(), model.documents().len())?;
        let mut documents = None;
        if !others.is_empty() {
            let other_matrix =
                vectorizer.transform(&self.analyzer.analyze(texts.select(&others))?)?;
            documents = Some(every_record(&model, inventions, (&leads, &matrix), &other_matrix)?);
        }
        FittedPipeline::new(self.analyzer.clone(), vectorizer, model, documents)
    }

    /// Fits the vectorizer, and gives the matrix that the model is to see.
    pub(crate) fn vectorize(
        &self,
        texts: Texts<'_>,
        context: &Context,
    ) -> Result<(AnyFittedVectorizer, TermMatrix)> {
        let rows = texts.len();
        context.step("analyzing", 0, 2)?;
        let terms = self.analyzer.analyze(texts)?;
        context.step("analyzing", 1, 2)?;
        let vectorizer = self.vectorizer.fit(&terms)?;
        let matrix = vectorizer.transform(&terms)?;
        ensure::shape("rows from the vectorizer", rows, matrix.rows())?;
        context.step("analyzing", 2, 2)?;
        Ok((vectorizer, matrix))
    }
}

/// The topics of all records, in order, from a model of the leads. A record with its lead's terms
/// gets its lead's very topics, and any other is transformed.
fn every_record(
    model: &impl FittedTopicModel,
    inventions: &Inventions,
    (leads, lead_matrix): (&[usize], &TermMatrix),
    other_matrix: &TermMatrix,
) -> Result<DocumentTopics> {
    let transformed = model.transform(other_matrix)?;
    ensure::shape("documents from the topic model", other_matrix.rows(), transformed.len())?;
    let sources = (0..leads.len() + other_matrix.rows()).map(|row| {
        let lead = leads.partition_point(|&lead| lead < inventions.lead_of(row));
        let other = row - leads.partition_point(|&lead| lead < row);
        if leads[lead] == row || other_matrix.row(other) == lead_matrix.row(lead) {
            (model.documents(), lead)
        } else {
            (&transformed, other)
        }
    });
    DocumentTopics::gather(model.documents().topics(), sources)
}
