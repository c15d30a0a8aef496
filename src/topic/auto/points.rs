//! Dense unit vectors, and their cosines with a few others.

use std::ops::Range;

use ndarray::Array2;

use super::view::length;
use crate::numeric::panels::{Panels, Summand, TILE};
use crate::numeric::rows::Rows;

/// Scales each row to a length of 1, unless it is all zeros.
pub fn to_unit_rows(mut rows: Array2<f32>) -> Array2<f32> {
    for mut row in rows.rows_mut() {
        let scale = length(&row).recip();
        if scale.is_finite() {
            row.mapv_inplace(|value| (f64::from(value) * scale) as f32);
        }
    }
    rows
}

pub struct Points {
    rows: Rows,
    panels: Panels,
}

impl Points {
    pub fn new(unit_rows: &Array2<f32>) -> Self {
        let rows = Rows::from_array(unit_rows.view());
        Self { panels: Panels::new(&rows), rows }
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    pub fn select(&self, points: &[usize]) -> Rows {
        let mut selected = Rows::zeros(points.len(), self.rows.columns());
        for (place, &point) in points.iter().enumerate() {
            selected.row_mut(place).copy_from_slice(self.rows.row(point));
        }
        selected
    }

    /// Gives `take` a row of `others`, a range of points and their cosines, until all pairs are done.
    pub fn cosines(&self, others: &Rows, mut take: impl FnMut(usize, Range<usize>, &[f32])) {
        for (tile, first) in (0..self.rows.len()).step_by(TILE).enumerate() {
            let points = first..self.rows.len().min(first + TILE);
            let queries = (others, 0..others.len());
            self.panels.tile_sums(Summand::Product, queries, tile, &mut |other, cosines| {
                take(other, points.clone(), &bytemuck::cast_slice(cosines)[..points.len()]);
            });
        }
    }
}
