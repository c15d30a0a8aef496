//! A multi-layer perceptron on sparse input, and what it takes to train one honestly.
//!
//! Classes are numbered from 0. For text and named labels, start from
//! [`workflow::classify`](crate::workflow::classify).
//!
//! ```
//! use patlas::mlp::Mlp;
//! use patlas::vectorize::TermMatrix;
//!
//! let matrix = TermMatrix::from_rows(2, [vec![(0, 1.0)], vec![(1, 1.0)], vec![]])?;
//! let model = Mlp::logistic().fit(&matrix, &[0, 1, 1])?;
//! assert_eq!(model.predict(&matrix)?, [Some(0), Some(1), None]);
//! # Ok::<(), patlas::Error>(())
//! ```

mod balance;
mod calibration;
mod descent;
mod fitted;
mod network;
mod search;
mod settings;
mod split;
mod train;

pub use balance::Balance;
pub use calibration::Calibration;
pub use fitted::{Epoch, FittedMlp, Performance};
pub use search::{Search, Trial};
pub use settings::Mlp;
pub use split::Split;

use crate::vectorize::TermMatrix;

/// A matrix, and the class of each of its rows.
pub type Labelled<'a> = (&'a TermMatrix, &'a [usize]);
