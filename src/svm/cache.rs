//! Rows of the kernel matrix, computed on demand and kept within a memory bound.

use std::rc::Rc;

use super::{Kernel, gram};
use crate::numeric::gram::Gram;
use crate::numeric::inverted::{TILE, TileDots};
use crate::numeric::simd::{LANES, Lanes};
use crate::vectorize::TermMatrix;

/// One example's kernel values with all of them.
#[derive(Clone)]
pub struct KernelRow {
    vectors: Rc<Vec<Lanes>>,
    len: usize,
}

impl KernelRow {
    pub fn values(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.vectors)[..self.len]
    }
}

pub struct KernelCache<'a> {
    matrix: &'a TermMatrix,
    gram: Gram,
    room: Box<TileDots>,
    /// The rows that are kept, each with the time of its last use.
    kept: Vec<Option<(u64, KernelRow)>>,
    free: usize,
    clock: u64,
}

impl<'a> KernelCache<'a> {
    pub fn new(kernel: (Kernel, f32), matrix: &'a TermMatrix, bytes: usize) -> Self {
        Self {
            matrix,
            gram: gram(kernel, matrix),
            room: Box::new([Lanes::ZERO; TILE / LANES]),
            kept: vec![None; matrix.rows()],
            free: (bytes / (matrix.rows().div_ceil(LANES) * size_of::<Lanes>())).max(1),
            clock: 0,
        }
    }

    pub fn diagonal(&self) -> KernelRow {
        self.wrap(self.gram.diagonal())
    }

    pub fn row(&mut self, i: usize) -> KernelRow {
        let row = match self.kept[i].take() {
            Some((_, row)) => row,
            None => {
                self.make_room();
                let query = self.gram.query(self.matrix.row(i).iter());
                let values = self.gram.values(&query, &mut self.room);
                self.wrap(values)
            }
        };
        self.clock += 1;
        self.kept[i] = Some((self.clock, row.clone()));
        row
    }

    fn make_room(&mut self) {
        if self.free > 0 {
            self.free -= 1;
            return;
        }
        // A scan costs less than the row that follows it.
        let kept = self.kept.iter_mut().filter(|slot| slot.is_some());
        if let Some(oldest) = kept.min_by_key(|slot| slot.as_ref().map(|&(used, _)| used)) {
            *oldest = None;
        }
    }

    fn wrap(&self, vectors: Vec<Lanes>) -> KernelRow {
        KernelRow { vectors: Rc::new(vectors), len: self.matrix.rows() }
    }
}
