//! An orthonormal basis that grows by the block Lanczos recurrence.

use std::slice::{from_mut, from_ref};

use ndarray::{Array1, Array2, ArrayView2, Axis, Slice};
use rand::RngExt;

use super::dense::{add_product, cross, product};
use super::random::{Random, stream};
use super::rows::Rows;
use super::simd::LANES;

/// A symmetric matrix `M`, known by what it makes of a block of up to 16 columns.
pub type Operator<'a> = dyn FnMut(&Rows) -> Rows + 'a;

/// A column that keeps this share of its squared length when it is made orthogonal has lost too
/// few digits to need a second round.
const SOUND: f64 = 1.0 / 64.0;
/// A column that keeps less than this share depends on the others, as far as `f32` can tell.
const DEPENDENT: f64 = 1e-5;
/// A squared length below this is close to underflow.
const VANISHING: f64 = 1e-30;

/// A basis `Q` with `M Q = Q T + R E'`, where `E` picks the last block.
pub struct Krylov {
    basis: Vec<Rows>,
    /// The rows of the lower triangle of `T = Q' M Q`.
    projected: Vec<Vec<f64>>,
    /// `R`, from which the next block is made.
    residual: Rows,
    /// The squared length that each column of `R` lost when it was last made orthogonal to `Q`.
    lost: Array1<f64>,
    random: Random,
}

impl Krylov {
    pub fn new(dimension: usize, seed: u64) -> Self {
        Self {
            basis: Vec::new(),
            projected: Vec::new(),
            residual: Rows::zeros(dimension, LANES),
            lost: Array1::zeros(LANES),
            random: stream(seed, []),
        }
    }

    /// The number of vectors in the basis.
    pub fn len(&self) -> usize {
        self.projected.len()
    }

    pub fn projected(&self) -> &[Vec<f64>] {
        &self.projected
    }

    /// Adds a block. The basis must not span the whole space yet.
    pub fn extend(&mut self, operator: &mut Operator<'_>) {
        let block = self.next_block();
        self.residual = operator(&block);
        self.basis.push(block);
        // The recurrence itself needs two blocks. The pass over all of them undoes its rounding.
        let recent = remove(&self.basis[self.basis.len().saturating_sub(2)..], &mut self.residual);
        let mut columns = self.reorthogonalize();
        let mut last = columns.slice_axis_mut(Axis(0), last_rows(recent.nrows()));
        last += &recent;
        self.projected.extend(columns.columns().into_iter().map(|column| column.to_vec()));
    }

    /// `|M y - θ y|` for each `y = Q s`, where `s` is a column of eigenvectors of `T`.
    pub fn residual_norms(&self, vectors: ArrayView2<'_, f64>) -> Array1<f64> {
        if self.len() == self.residual.len() {
            return Array1::zeros(vectors.ncols());
        }
        let gram = cross(from_ref(&self.residual), &self.residual);
        let last = vectors.slice_axis(Axis(0), last_rows(gram.nrows()));
        last.map_axis(Axis(0), |s| s.dot(&gram.dot(&s)).abs().sqrt())
    }

    /// `Q * vectors`, as panels.
    pub fn combine(&self, vectors: ArrayView2<'_, f64>) -> Vec<Rows> {
        product(&self.basis, vectors)
    }

    /// Shrinks the basis to these eigenvectors of `T`, whose eigenvalues `values` starts with.
    pub fn restart(&mut self, values: &[f64], vectors: ArrayView2<'_, f64>) {
        self.basis = self.combine(vectors);
        let diagonal = |row: usize| [vec![0.0; row], vec![values[row]]].concat();
        self.projected = (0..vectors.ncols()).map(diagonal).collect();
    }

    /// Makes the next block a random one.
    pub fn forget_residual(&mut self) {
        self.residual = Rows::zeros(self.residual.len(), LANES);
        self.lost = Array1::zeros(LANES);
    }

    fn reorthogonalize(&mut self) -> Array2<f64> {
        let removed = remove(&self.basis, &mut self.residual);
        self.lost = removed.map_axis(Axis(0), |column| column.dot(&column));
        removed
    }

    /// Makes the residual orthonormal, in as many rounds as it takes. Random columns stand in for
    /// those that hold nothing new.
    fn next_block(&mut self) -> Rows {
        let width = LANES.min(self.residual.len() - self.len());
        let mut first_round = true;
        loop {
            let gram = cross(from_ref(&self.residual), &self.residual);
            let lengths = &gram.diag() + &self.lost;
            let (transform, kept) = gram_schmidt(&gram, &lengths, width);
            let mut block = product(from_ref(&self.residual), transform.view()).swap_remove(0);
            if kept.iter().all(|&share| share >= SOUND) {
                return block;
            }
            // What is left of a dependent column may be small but real, so it gets a second round.
            let spent = |&column: &usize| {
                lengths[column] < VANISHING || !first_round && kept[column] < DEPENDENT
            };
            for column in (0..width).filter(spent) {
                for row in block.vectors_mut() {
                    row.0[column] = self.random.random::<f32>() - 0.5;
                }
            }
            self.residual = block;
            self.reorthogonalize();
            first_round = false;
        }
    }
}

fn last_rows(count: usize) -> Slice {
    Slice::from(-(count as isize)..)
}

/// Takes from `block` its part in the span of `basis`, and returns that part's coordinates.
fn remove(basis: &[Rows], block: &mut Rows) -> Array2<f64> {
    let coordinates = cross(basis, block);
    if !basis.is_empty() {
        add_product(from_mut(block), basis, (-&coordinates).view());
    }
    coordinates
}

/// The matrix that makes the first `width` columns of a block orthonormal, from the block's Gram
/// matrix; and the share of its squared length, out of `lengths`, that each column keeps.
fn gram_schmidt(
    gram: &Array2<f64>,
    lengths: &Array1<f64>,
    width: usize,
) -> (Array2<f64>, Vec<f64>) {
    let mut transform = Array2::zeros((gram.nrows(), width));
    let mut kept = vec![0.0; width];
    for column in (0..width).filter(|&column| lengths[column] >= VANISHING) {
        let mut direction = Array1::zeros(gram.nrows());
        direction[column] = 1.0;
        for earlier in (0..column).filter(|&earlier| kept[earlier] >= DEPENDENT) {
            let earlier = transform.column(earlier);
            direction.scaled_add(-gram.row(column).dot(&earlier), &earlier);
        }
        kept[column] = direction.dot(&gram.dot(&direction)) / lengths[column];
        let length = (kept[column].max(DEPENDENT) * lengths[column]).sqrt();
        transform.column_mut(column).assign(&(direction / length));
    }
    (transform, kept)
}
