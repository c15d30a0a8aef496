//! The sparse matrix that every model takes.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sprs::{CsMatViewI, SpIndex};

use crate::error::ensure;
use crate::numeric::parallel::thread_ranges;
use crate::numeric::sparse::Sparse;
use crate::store::{Check, Checked};
use crate::{Error, Result};

/// Fewer entries than this are not worth a thread.
const ENTRIES_PER_THREAD: usize = 8 << 10;

/// What the entries of a [`TermMatrix`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Values {
    /// Whole numbers of occurrences.
    Counts,
    /// TF-IDF or other weights.
    Weights,
}

/// The entries of one row, by rising column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<'a> {
    /// Their columns.
    pub columns: &'a [u32],
    /// Their values.
    pub values: &'a [f32],
}

impl<'a> Row<'a> {
    /// The number of entries.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.columns.len()
    }

    /// Whether the document has no known term.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.columns.is_empty()
    }

    /// Each column with its value.
    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = (usize, f32)> + Clone + 'a {
        self.columns.iter().zip(self.values).map(|(&column, &value)| (column as usize, value))
    }
}

/// A validated sparse matrix with a row per document and a column per term.
///
/// Its rows are compressed, and its entries are finite and not zero.
///
/// ```
/// use patlas::sprs::CsMat;
/// use patlas::vectorize::{TermMatrix, Values};
///
/// let own = CsMat::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0, 2.0, 4.0]);
/// let matrix = TermMatrix::from_sprs(own.view())?;
/// assert_eq!(matrix.kind(), Values::Counts);
/// assert_eq!(matrix.as_sprs().get(1, 1), Some(&4.0));
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TermMatrix(Checked<Compressed>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Compressed {
    kind: Values,
    width: usize,
    offsets: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl Check for Compressed {
    fn check(&self) -> Result<()> {
        let Self { offsets, columns, values, width, .. } = self;
        ensure::limit("the number of columns", *width, u32::MAX as usize)?;
        let spans = offsets.first() == Some(&0)
            && offsets.is_sorted()
            && offsets.last() == Some(&columns.len());
        ensure::valid(
            spans && columns.len() == values.len(),
            "a matrix's rows do not span its entries",
        )?;
        let mut rows = offsets.windows(2).map(|ends| &columns[ends[0]..ends[1]]);
        let ordered = rows.all(|row| {
            row.is_sorted_by(|a, b| a < b) && row.iter().all(|&column| (column as usize) < *width)
        });
        ensure::valid(ordered, "a matrix's columns are out of order or range")?;
        let allowed = |&value: &f32| {
            value.is_finite() && value != 0.0 && (self.kind != Values::Counts || is_count(value))
        };
        ensure::valid(values.iter().all(allowed), "a matrix holds a value that it cannot")
    }
}

fn is_count(value: f32) -> bool {
    value >= 0.0 && value.fract() == 0.0
}

impl TermMatrix {
    /// Copies a `sprs` matrix of either storage order. It holds counts if every entry is one.
    pub fn from_sprs<I: SpIndex, P: SpIndex>(matrix: CsMatViewI<'_, f32, I, P>) -> Result<Self> {
        if matrix.is_csc() {
            return Self::from_sprs(matrix.to_other_storage().view());
        }
        let rows = matrix.outer_iterator();
        Self::from_rows(
            matrix.cols(),
            rows.map(|row| row.iter().map(|(column, &value)| (column, value)).collect::<Vec<_>>()),
        )
    }

    /// Builds a matrix of `columns` columns from each row's `(column, value)` pairs, in any order.
    /// Values of one cell add up. It holds counts if every entry is one.
    pub fn from_rows<R: IntoIterator<Item = (usize, f32)>>(
        columns: usize,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<Self> {
        ensure::limit("the number of columns", columns, u32::MAX as usize)?;
        let mut builder = RowBuilder::default();
        let mut entries = Vec::new();
        for (row, pairs) in rows.into_iter().enumerate() {
            entries.clear();
            entries.extend(pairs);
            entries.sort_by_key(|&(column, _)| column);
            for cell in entries.chunk_by(|a, b| a.0 == b.0) {
                let (column, value) =
                    (cell[0].0, cell.iter().map(|&(_, value)| value).sum::<f32>());
                ensure::setting(
                    column < columns,
                    "a column",
                    column,
                    format_args!("below {columns}"),
                )?;
                if !value.is_finite() {
                    return Err(Error::Entry { row, column, value, expected: "finite" });
                }
                builder.push(column as u32, value);
            }
            builder.end_row();
        }
        let kind = if builder.values.iter().copied().all(is_count) {
            Values::Counts
        } else {
            Values::Weights
        };
        Ok(Self::join(columns, kind, vec![builder]))
    }

    /// Builds the rows of each of several ranges on a thread of its own. `cost` is a row's work in
    /// entries. `fill` must push finite values by rising column.
    pub(crate) fn build(
        (rows, columns): (usize, usize),
        kind: Values,
        cost: impl Fn(usize) -> usize,
        fill: impl Fn(Range<usize>, &mut RowBuilder) + Sync,
    ) -> Self {
        let parts = thread_ranges(rows, ENTRIES_PER_THREAD, cost).into_par_iter().map(|rows| {
            let mut builder = RowBuilder::default();
            fill(rows, &mut builder);
            builder
        });
        Self::join(columns, kind, parts.collect())
    }

    fn join(width: usize, kind: Values, parts: Vec<RowBuilder>) -> Self {
        let mut whole =
            Compressed { kind, width, offsets: vec![0], columns: Vec::new(), values: Vec::new() };
        for part in parts {
            let start = whole.columns.len();
            whole.offsets.extend(part.ends.iter().map(|end| start + end));
            if start == 0 {
                (whole.columns, whole.values) = (part.columns, part.values);
            } else {
                whole.columns.extend(part.columns);
                whole.values.extend(part.values);
            }
        }
        Self(Checked(whole))
    }

    /// The matrix as `sprs` sees it, without a copy.
    pub fn as_sprs(&self) -> CsMatViewI<'_, f32, u32, usize> {
        CsMatViewI::new(
            (self.rows(), self.columns()),
            &self.0.offsets,
            &self.0.columns,
            &self.0.values,
        )
    }

    /// The matrix as the kernels see it, without a copy.
    pub(crate) fn sparse(&self) -> Sparse<'_> {
        Sparse::new(self.columns(), &self.0.offsets, &self.0.columns, &self.0.values)
    }

    /// Whether it holds counts or weights.
    pub fn kind(&self) -> Values {
        self.0.kind
    }

    /// The number of documents.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.0.offsets.len() - 1
    }

    /// The number of terms.
    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.0.width
    }

    /// The number of entries.
    pub fn entries(&self) -> usize {
        self.0.values.len()
    }

    /// One document's entries.
    ///
    /// # Panics
    /// If `row` is out of range, as indexing does.
    #[inline(always)]
    pub fn row(&self, row: usize) -> Row<'_> {
        let span = self.0.offsets[row]..self.0.offsets[row + 1];
        Row { columns: &self.0.columns[span.clone()], values: &self.0.values[span] }
    }

    /// Every row, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.rows()).map(|row| self.row(row))
    }

    /// These rows, in this order.
    ///
    /// # Panics
    /// If a row is out of range, as indexing does.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let cost = |place: usize| self.row(rows[place]).len();
        Self::build((rows.len(), self.columns()), self.kind(), cost, |places, builder| {
            for row in rows[places].iter().map(|&row| self.row(row)) {
                builder.columns.extend_from_slice(row.columns);
                builder.values.extend_from_slice(row.values);
                builder.end_row();
            }
        })
    }

    /// In how many rows each column has an entry.
    pub(crate) fn column_frequencies(&self) -> Vec<u32> {
        let mut frequencies = vec![0; self.columns()];
        self.0.columns.iter().for_each(|&column| frequencies[column as usize] += 1);
        frequencies
    }

    /// Changes each row's values in place. `change` must leave them finite and not zero.
    pub(crate) fn map_rows(
        mut self,
        kind: Values,
        change: impl Fn(&[u32], &mut [f32]) + Sync,
    ) -> Self {
        let ranges = thread_ranges(self.rows(), ENTRIES_PER_THREAD, |row| self.row(row).len());
        let Compressed { offsets, columns, values, .. } = &mut *self.0;
        let mut rest = values.as_mut_slice();
        let mut take = |rows: Range<usize>| {
            let values = rest.split_off_mut(..offsets[rows.end] - offsets[rows.start]);
            (&offsets[rows.start..=rows.end], values.expect("offsets lie within the values"))
        };
        let parts: Vec<_> = ranges.into_iter().map(&mut take).collect();
        parts.into_par_iter().for_each(|(offsets, values)| {
            for ends in offsets.windows(2) {
                change(
                    &columns[ends[0]..ends[1]],
                    &mut values[ends[0] - offsets[0]..ends[1] - offsets[0]],
                );
            }
        });
        self.0.kind = kind;
        self
    }

    pub(crate) fn require_columns(&self, expected: usize) -> Result<()> {
        ensure::shape("columns, as in the matrix that was fitted", expected, self.columns())
    }

    pub(crate) fn require_non_negative(&self) -> Result<()> {
        let Some(at) = self.0.values.iter().position(|&value| value < 0.0) else {
            return Ok(());
        };
        let row = self.0.offsets.partition_point(|&offset| offset <= at) - 1;
        Err(Error::Entry {
            row,
            column: self.0.columns[at] as usize,
            value: self.0.values[at],
            expected: "0 or more",
        })
    }

    pub(crate) fn require_counts(&self, model: &'static str) -> Result<()> {
        self.require_non_negative()?;
        if self.kind() == Values::Counts { Ok(()) } else { Err(Error::NeedsCounts { model }) }
    }
}

/// Consecutive rows of a matrix that is being built.
#[derive(Default)]
pub(crate) struct RowBuilder {
    ends: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl RowBuilder {
    #[inline]
    pub fn push(&mut self, column: u32, value: f32) {
        if value != 0.0 {
            self.columns.push(column);
            self.values.push(value);
        }
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.columns.len());
    }
}
