//! Topic models of any type behind one type.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use ndarray::ArrayView2;

use super::{DocumentTopics, FittedTopicModel, TopicModel};
use crate::store::{Stage, serde_as_stage};
use crate::vectorize::TermMatrix;
use crate::{Context, Result};

type Fit = dyn Fn(&TermMatrix, &Context) -> Result<AnyFittedModel> + Send + Sync;

/// Any [`TopicModel`], for choosing one at run time or mixing several in a list.
#[derive(Clone)]
pub struct AnyTopicModel(Arc<Fit>);

impl AnyTopicModel {
    /// Hides the type of `model`.
    pub fn new(model: impl TopicModel + 'static) -> Self {
        Self(Arc::new(move |matrix, context| {
            Ok(AnyFittedModel::new(model.fit_with(matrix, context)?))
        }))
    }
}

impl TopicModel for AnyTopicModel {
    type Fitted = AnyFittedModel;

    fn fit_with(&self, matrix: &TermMatrix, context: &Context) -> Result<AnyFittedModel> {
        (self.0)(matrix, context)
    }
}

impl fmt::Debug for AnyTopicModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyTopicModel").finish_non_exhaustive()
    }
}

/// Any [`FittedTopicModel`].
#[derive(Clone)]
pub struct AnyFittedModel(Arc<dyn FittedTopicModel>);

serde_as_stage!(AnyFittedModel:
    // The built-in models, one to a line.
    super::FittedAuto,
    super::FittedLsa,
    super::FittedNmf,
    super::FittedLda,
);

impl AnyFittedModel {
    /// Hides the type of `model`.
    pub fn new(model: impl FittedTopicModel) -> Self {
        let hidden = (&model as &dyn Any).downcast_ref::<Self>().cloned();
        hidden.unwrap_or_else(|| Self(Arc::new(model)))
    }

    /// The model inside, if it is an `M`.
    pub fn downcast_ref<M: FittedTopicModel>(&self) -> Option<&M> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl FittedTopicModel for AnyFittedModel {
    fn documents(&self) -> &DocumentTopics {
        self.0.documents()
    }

    fn term_weights(&self) -> ArrayView2<'_, f32> {
        self.0.term_weights()
    }

    fn transform(&self, matrix: &TermMatrix) -> Result<DocumentTopics> {
        self.0.transform(matrix)
    }

    fn stage(&self) -> Result<Stage> {
        self.0.stage()
    }
}

impl fmt::Debug for AnyFittedModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyFittedModel")
            .field("topics", &self.documents().topics())
            .finish_non_exhaustive()
    }
}
