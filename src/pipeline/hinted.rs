//! Fitting [`Auto`] with a guide, or with the user's own vectors.

use ndarray::{ArrayView2, Axis};

use super::{FittedPipeline, Guide, Pipeline};
use crate::error::ensure;
use crate::text::Texts;
use crate::topic::{Auto, FittedAuto, FittedTopicModel, Hints};
use crate::vectorize::FittedVectorizer;
use crate::{Context, Result, TopicId};

impl Pipeline<Auto> {
    /// [`fit_with`](Self::fit_with), where the first topics follow `guide`, and `vectors` are a
    /// second view of the texts, such as sentence embeddings: one row each.
    ///
    /// ```
    /// use patlas::prelude::*;
    /// use patlas::{TopicId, pipeline::Guide, topic::Auto};
    ///
    /// let texts = ["brake disc", "brake pad", "battery cell", "battery anode"];
    /// let guide = Guide::default().name("Batteries").words("Stopping", "brakes");
    /// let pipeline = Pipeline::new(Analyzer::patents(), Counts::default(), Auto::new(2));
    /// let model = pipeline.fit_hinted(texts, Some(&guide), None, &Context::default())?;
    /// assert_eq!(model.documents().assignments()[0], Some(TopicId(1)));
    /// assert_eq!(model.name(TopicId(1)), "Stopping");
    /// # Ok::<(), patlas::Error>(())
    /// ```
    pub fn fit_hinted<'a>(
        &self,
        texts: impl Into<Texts<'a>>,
        guide: Option<&Guide>,
        vectors: Option<ArrayView2<'_, f32>>,
        context: &Context,
    ) -> Result<FittedPipeline<FittedAuto>> {
        let texts = texts.into();
        let rows = vectors.map_or(texts.len(), |vectors| vectors.nrows());
        ensure::shape("vectors, one per document", texts.len(), rows)?;
        let leads = texts.inventions().lead_rows();
        let (vectorizer, matrix) = self.vectorize(texts.select(&leads), context)?;
        let vectorize = |texts: Texts<'_>| vectorizer.transform(&self.analyzer.analyze(texts)?);

        let examples = guide.map(|guide| guide.vectorize(vectorize)).transpose()?;
        let lead_vectors = vectors.map(|vectors| vectors.select(Axis(0), &leads));
        let mut hints = Hints::default();
        if let Some((examples, topics)) = &examples {
            hints = hints.examples(examples, topics);
        }
        if let Some(vectors) = &lead_vectors {
            hints = hints.vectors(vectors.view());
        }
        let model = self.model.fit_hinted(&matrix, hints, context)?;

        let every_record = || match vectors {
            Some(vectors) => model.transform_with_vectors(&vectorize(texts.clone())?, vectors),
            None => model.transform(&vectorize(texts.clone())?),
        };
        let documents = (leads.len() < texts.len()).then(every_record).transpose()?;
        let mut fitted = FittedPipeline::new(self.analyzer.clone(), vectorizer, model, documents)?;
        for (topic, name) in (0..).map(TopicId).zip(guide.map(Guide::names).unwrap_or_default()) {
            fitted.rename(topic, name)?;
        }
        Ok(fitted)
    }
}
