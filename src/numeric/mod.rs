//! The kernels that make the models fast, and the rules that keep them repeatable.
//!
//! A result depends on the data and the seed alone. So work is cut by the data, never by the
//! thread count; floating-point sums have one owner or are added in shard order; and vectors are
//! always 16 lanes wide, with multiply and add kept apart, whatever the processor offers.

pub mod chunks;
pub mod gram;

pub mod dense;
pub mod digamma;
pub mod eigen;
pub mod forces;
pub mod hals;
pub mod inverted;
pub mod krylov;
pub mod lanczos;
pub mod lockstep;

pub mod math;
pub mod mixture;

pub mod panels;

pub mod parallel;

pub mod perceptron;

pub mod random;

pub mod rank;

pub mod row_sums;

pub mod rows;

pub mod simd;

pub mod sparse;
pub mod svd;

pub mod transpose;
