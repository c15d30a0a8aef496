//! Latent semantic analysis.

use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::loadings::TermLoadings;
use super::{DocumentTopics, FittedTopicModel, TopicModel, check_topic_count, require_terms};
use crate::error::ensure;
use crate::numeric::rank::place_of_largest;
use crate::numeric::rows::Rows;
use crate::numeric::svd::{Decomposition, Svd, project};
use crate::store::{Check, Checked, Saved, Stage};
use crate::vectorize::TermMatrix;
use crate::{Context, DEFAULT_SEED, Result, TopicId};

/// Latent semantic analysis: the truncated singular value decomposition `X ≈ U Σ V'`.
///
/// A document's weights are its signed coordinates, a row of `U Σ`, and its topic is the largest of
/// them. Each topic is a column of `V`, turned so that its strongest term counts positively. A matrix
/// of lower rank than was asked for gives fewer topics: see [`FittedLsa::rank`].
///
/// ```
/// use patlas::prelude::*;
/// use patlas::topic::Lsa;
/// use patlas::vectorize::TermMatrix;
///
/// let matrix = TermMatrix::from_rows(3, [[(0, 3.0)], [(0, 4.0)], [(2, 2.0)]])?;
/// let model = Lsa::new(10).fit(&matrix)?;
/// assert_eq!(model.rank(), 2);
/// assert!((model.singular_values()[0] - 5.0).abs() < 1e-4);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lsa {
    topics: usize,
    centre: bool,
    tolerance: f64,
    seed: u64,
}

impl Lsa {
    /// Keeps the `topics` largest singular values.
    pub fn new(topics: usize) -> Self {
        Self { topics, centre: false, tolerance: 3e-3, seed: DEFAULT_SEED }
    }

    /// Takes the mean document from each document first, which makes this principal component
    /// analysis. Empty documents take no part. Off by default.
    #[must_use]
    pub fn centre(self, centre: bool) -> Self {
        Self { centre, ..self }
    }

    /// Stops when `|X'X v - σ² v| <= tolerance * σ²` for every topic.
    ///
    /// The default, 0.003, gives singular values to about four digits. At 0.1 the fit is quicker,
    /// and only the last few topics are rough.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets the seed of the solver's start, which matters only within the tolerance.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl TopicModel for Lsa {
    type Fitted = FittedLsa;

    fn fit_with(&self, matrix: &TermMatrix, context: &Context) -> Result<FittedLsa> {
        let &Self { topics, centre, tolerance, seed } = self;
        check_topic_count(topics)?;
        ensure::positive("the tolerance", tolerance)?;
        require_terms(matrix)?;
        let Decomposition { values, right, origin } =
            Svd { rank: topics, centre, tolerance, seed }.of(&matrix.sparse(), context)?;
        ensure::enough("directions in which the documents differ", values.len(), 1)?;
        let documents = place(matrix, &right, &origin)?;
        Ok(FittedLsa(Checked(Fitted {
            singular_values: values,
            terms: TermLoadings::new(right),
            origin,
            documents,
        })))
    }
}

/// The topics that [`Lsa`] found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedLsa(Checked<Fitted>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fitted {
    singular_values: Vec<f32>,
    terms: TermLoadings,
    origin: Vec<f32>,
    documents: DocumentTopics,
}

impl Check for Fitted {
    fn check(&self) -> Result<()> {
        let rank = self.documents.topics();
        ensure::shape("topics with term weights", rank, self.terms.by_term().columns())?;
        ensure::shape("singular values", rank, self.singular_values.len())?;
        ensure::shape("coordinates of the origin", rank, self.origin.len())?;
        let finite = self.singular_values.iter().chain(&self.origin).all(|value| value.is_finite());
        ensure::valid(finite, "a singular value or the origin is not finite")
    }
}

impl FittedLsa {
    /// The number of topics: as many as were asked for, or the matrix's rank if that is lower.
    pub fn rank(&self) -> usize {
        self.0.singular_values.len()
    }

    /// Each topic's singular value, largest first.
    pub fn singular_values(&self) -> &[f32] {
        &self.0.singular_values
    }

    /// The coordinates of the documents that it was fitted on, without a copy.
    pub fn into_documents(self) -> DocumentTopics {
        self.0.0.documents
    }
}

impl FittedTopicModel for FittedLsa {
    fn documents(&self) -> &DocumentTopics {
        &self.0.documents
    }

    fn term_weights(&self) -> ArrayView2<'_, f32> {
        self.0.terms.by_topic()
    }

    fn transform(&self, matrix: &TermMatrix) -> Result<DocumentTopics> {
        matrix.require_columns(self.0.terms.by_term().len())?;
        place(matrix, self.0.terms.by_term(), &self.0.origin)
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for FittedLsa {
    const NAME: &'static str = "lsa";
}

fn place(matrix: &TermMatrix, terms: &Rows, origin: &[f32]) -> Result<DocumentTopics> {
    let coordinates = project(&matrix.sparse(), terms, origin);
    let rows = (0..coordinates.nrows()).into_par_iter().with_min_len(1024);
    let assignments = rows.map(|row| main_topic(coordinates.row(row))).collect();
    DocumentTopics::new(coordinates, assignments)
}

/// The largest coordinate, the first of equals. A document at the origin has none.
fn main_topic(coordinates: ArrayView1<'_, f32>) -> Option<TopicId> {
    let placed = coordinates.iter().any(|&value| value != 0.0);
    placed.then(|| TopicId(place_of_largest(coordinates.iter().copied()) as u32))
}
