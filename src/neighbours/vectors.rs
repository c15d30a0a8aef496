//! The rows that are searched, or searched for.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::Measure;
use crate::error::ensure;
use crate::vectorize::TermMatrix;
use crate::{Error, Result};

/// No sum of squares of values up to this overflows.
const LARGEST_VALUE: f32 = 1e14;
const MAX_COLUMNS: usize = 100_000_000;

/// Borrowed rows. A [`TermMatrix`], an array and an array view all convert into it.
#[derive(Clone, Copy, Debug)]
pub enum Vectors<'a> {
    /// Sparse rows.
    Sparse(&'a TermMatrix),
    /// Dense rows.
    Dense(ArrayView2<'a, f32>),
}

impl Vectors<'_> {
    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Sparse(matrix) => (matrix.rows(), matrix.columns()),
            Self::Dense(array) => array.dim(),
        }
    }

    pub(super) fn is_sparse(&self) -> bool {
        matches!(self, Self::Sparse(_))
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Owned {
        match self {
            Self::Sparse(matrix) => Owned::Sparse(matrix.select(rows)),
            Self::Dense(array) => Owned::Dense(array.select(Axis(0), rows)),
        }
    }

    pub(crate) fn check(&self, measure: Measure) -> Result<()> {
        let (rows, columns) = self.shape();
        ensure::nonzero("the number of columns", columns)?;
        ensure::limit("the number of columns", columns, MAX_COLUMNS)?;
        ensure::limit("the number of rows", rows, u32::MAX as usize)?;
        let (allowed, expected) = match measure {
            Measure::JensenShannon => (0.0..=LARGEST_VALUE, "from 0 to 1e14"),
            _ => (-LARGEST_VALUE..=LARGEST_VALUE, "from -1e14 to 1e14"),
        };
        let refused = |(_, value): &(usize, f32)| !allowed.contains(value);
        for row in 0..rows {
            let found = match self {
                Self::Sparse(matrix) => matrix.row(row).iter().find(refused),
                Self::Dense(array) => array.row(row).iter().copied().enumerate().find(refused),
            };
            if let Some((column, value)) = found {
                return Err(Error::Entry { row, column, value, expected });
            }
        }
        let suits = !self.is_sparse() || measure != Measure::JensenShannon;
        ensure::setting(suits, "the measure", "Jensen-Shannon", "another for sparse rows")
    }

    /// For each row, whether it holds anything but zeros.
    pub(super) fn occupied(&self) -> Vec<bool> {
        match self {
            Self::Sparse(matrix) => matrix.iter().map(|row| !row.is_empty()).collect(),
            Self::Dense(array) => {
                array.outer_iter().map(|row| row.iter().any(|&value| value != 0.0)).collect()
            }
        }
    }
}

impl<'a> From<&'a TermMatrix> for Vectors<'a> {
    fn from(matrix: &'a TermMatrix) -> Self {
        Self::Sparse(matrix)
    }
}

impl<'a> From<ArrayView2<'a, f32>> for Vectors<'a> {
    fn from(array: ArrayView2<'a, f32>) -> Self {
        Self::Dense(array)
    }
}

impl<'a> From<&'a Array2<f32>> for Vectors<'a> {
    fn from(array: &'a Array2<f32>) -> Self {
        Self::Dense(array.view())
    }
}

/// What [`Vectors`] borrow.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Owned {
    Sparse(TermMatrix),
    Dense(Array2<f32>),
}

impl Owned {
    pub fn view(&self) -> Vectors<'_> {
        match self {
            Self::Sparse(matrix) => matrix.into(),
            Self::Dense(array) => array.into(),
        }
    }
}
