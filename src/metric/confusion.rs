//! Predicted classes against true ones, or one rater's against another's.

use ndarray::{Array2, ArrayView2, Axis};

use super::Estimate;
use crate::Result;
use crate::error::ensure;

/// Three times the subclasses of the CPC.
const MAX_CLASSES: usize = 2048;

/// One more than the highest of `classes`, which must be within the limit.
pub(crate) fn count_classes(classes: impl Iterator<Item = usize>) -> Result<usize> {
    let count = classes.max().map_or(0, |highest| highest.saturating_add(1));
    ensure::limit("the number of classes", count, MAX_CLASSES)?;
    Ok(count)
}

/// How often each true class was given each class, and the scores that follow from it.
///
/// A row that was given no class counts as a miss. The intervals take the rows as independent, so
/// pass one row per invention. A score that would divide by zero is `None`.
///
/// ```
/// use patlas::metric::Confusion;
///
/// let confusion = Confusion::new(&[0, 0, 1, 1], &[Some(0), Some(1), Some(1), None])?;
/// assert_eq!(confusion.accuracy().to_string(), "0.500 (0.150 to 0.850)");
/// assert_eq!(confusion.recall(1).unwrap().value, 0.5);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion {
    /// The last column counts the rows that were given no class.
    table: Array2<usize>,
    actual: Vec<usize>,
    predicted: Vec<usize>,
}

impl Confusion {
    /// Counts the rows. Classes are numbered from 0, and `predicted` holds classes or options of them.
    pub fn new<P: Copy + Into<Option<usize>>>(truth: &[usize], predicted: &[P]) -> Result<Self> {
        ensure::shape("predictions, one per true class", truth.len(), predicted.len())?;
        ensure::enough("rows to score", truth.len(), 1)?;
        let predicted = predicted.iter().map(|&class| class.into());
        let classes = count_classes(predicted.clone().flatten().chain(truth.iter().copied()))?;
        let mut table = Array2::zeros((classes, classes + 1));
        for (&actual, predicted) in truth.iter().zip(predicted) {
            table[[actual, predicted.unwrap_or(classes)]] += 1;
        }
        Ok(Self {
            actual: (0..classes).map(|class| table.row(class).sum()).collect(),
            predicted: (0..classes).map(|class| table.column(class).sum()).collect(),
            table,
        })
    }

    /// The counts, with a row per true class and a column per predicted class.
    pub fn counts(&self) -> ArrayView2<'_, usize> {
        self.table.view().split_at(Axis(1), self.actual.len()).0
    }

    /// The number of rows of each true class.
    pub fn support(&self) -> &[usize] {
        &self.actual
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.actual.iter().sum()
    }

    /// The number of rows that were given no class.
    pub fn unclassified(&self) -> usize {
        self.rows() - self.predicted.iter().sum::<usize>()
    }

    /// The share of rows that were given their true class.
    pub fn accuracy(&self) -> Estimate {
        let rows = self.rows() as f64;
        Estimate::wilson(self.table.diag().sum() as f64 / rows, rows)
    }

    /// The accuracy of always answering with the commonest class.
    pub fn baseline(&self) -> f64 {
        self.actual.iter().copied().max().unwrap_or(0) as f64 / self.rows() as f64
    }

    /// Of the rows given `class`, the share that have it.
    pub fn precision(&self, class: usize) -> Option<Estimate> {
        Estimate::share(self.hits(class)?, self.predicted[class])
    }

    /// Of the rows that have `class`, the share given it.
    pub fn recall(&self, class: usize) -> Option<Estimate> {
        Estimate::share(self.hits(class)?, self.actual[class])
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self, class: usize) -> Option<Estimate> {
        // F1 is a rising function of the Jaccard index, which is a share and so has an interval.
        let hits = self.hits(class)?;
        let jaccard = Estimate::share(hits, self.mentions(class) - hits)?;
        Some(jaccard.map(|index| 2.0 * index / (1.0 + index)))
    }

    /// The mean F1 of the classes that occur.
    pub fn macro_f1(&self) -> Estimate {
        let f1: Vec<_> = (0..self.actual.len()).map(|class| Some(self.f1(class)?.value)).collect();
        let classes = f1.iter().flatten().count() as f64;
        let mean = f1.iter().flatten().sum::<f64>() / classes;

        // The delta method: each row adds the square of its cell's effect on the mean.
        let effect = |class: usize, hit: bool| match f1.get(class) {
            Some(Some(f1)) => (f64::from(hit) - f1) / self.mentions(class) as f64 / classes,
            _ => 0.0,
        };
        let cells = self
            .table
            .indexed_iter()
            .map(|((a, p), &count)| count as f64 * (effect(a, a == p) + effect(p, a == p)).powi(2));
        // The number of trials at which a plain share would vary as much.
        let trials = mean * (1.0 - mean) / cells.sum::<f64>();
        Estimate::wilson(mean, trials.min(self.rows() as f64))
    }

    /// Cohen's kappa: the agreement beyond chance, as a share of the most there could be.
    /// Its interval holds the chance agreement fixed.
    pub fn kappa(&self) -> Option<Estimate> {
        let pairs = self.actual.iter().zip(&self.predicted).map(|(&a, &p)| a as f64 * p as f64);
        let chance = pairs.sum::<f64>() / (self.rows() as f64).powi(2);
        let beyond_chance = |agreement: f64| ((agreement - chance) / (1.0 - chance)).max(-1.0);
        (chance < 1.0).then(|| self.accuracy().map(beyond_chance))
    }

    fn hits(&self, class: usize) -> Option<usize> {
        self.table.get([class, class]).copied()
    }

    fn mentions(&self, class: usize) -> usize {
        self.actual[class] + self.predicted[class]
    }
}
