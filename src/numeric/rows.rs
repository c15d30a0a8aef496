//! A dense matrix laid out for the kernels.

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::simd::{LANES, Lanes};

/// A row-major matrix whose rows are padded with zeros to whole, aligned vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    vectors: Vec<Lanes>,
    columns: usize,
}

impl Rows {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { vectors: vec![Lanes::ZERO; rows * stride(columns)], columns }
    }

    pub fn from_array(array: ArrayView2<'_, f32>) -> Self {
        let mut rows = Self::zeros(array.nrows(), array.ncols());
        rows.par_rows_mut().enumerate().with_min_len(1024).for_each(|(i, row)| {
            let row: &mut [f32] = bytemuck::cast_slice_mut(row);
            row.iter_mut().zip(array.row(i)).for_each(|(target, &value)| *target = value);
        });
        rows
    }

    pub fn to_array(&self) -> Array2<f32> {
        let mut values = Vec::with_capacity(self.len() * self.columns);
        (0..self.len()).for_each(|i| values.extend_from_slice(self.values(i)));
        Array2::from_shape_vec((self.len(), self.columns), values).expect("one value per cell")
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.vectors.len() / self.stride()
    }

    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Vectors per row.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        stride(self.columns)
    }

    #[inline(always)]
    pub fn row(&self, i: usize) -> &[Lanes] {
        &self.vectors[i * self.stride()..][..self.stride()]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, i: usize) -> &mut [Lanes] {
        let stride = self.stride();
        &mut self.vectors[i * stride..][..stride]
    }

    /// A row without its padding.
    #[inline(always)]
    pub fn values(&self, i: usize) -> &[f32] {
        &bytemuck::cast_slice(self.row(i))[..self.columns]
    }

    #[inline(always)]
    pub fn values_mut(&mut self, i: usize) -> &mut [f32] {
        let columns = self.columns;
        &mut bytemuck::cast_slice_mut(self.row_mut(i))[..columns]
    }

    #[inline(always)]
    pub fn vectors(&self) -> &[Lanes] {
        &self.vectors
    }

    #[inline(always)]
    pub fn vectors_mut(&mut self) -> &mut [Lanes] {
        &mut self.vectors
    }

    pub fn par_rows_mut(&mut self) -> rayon::slice::ChunksExactMut<'_, Lanes> {
        let stride = self.stride();
        self.vectors.par_chunks_exact_mut(stride)
    }
}

/// At least 1, so that a matrix of no columns still knows its rows.
#[inline(always)]
fn stride(columns: usize) -> usize {
    columns.div_ceil(LANES).max(1)
}
