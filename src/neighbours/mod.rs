//! Nearest neighbours of sparse or dense rows, with no matrix of all pairs.
//!
//! ```
//! use patlas::ndarray::array;
//! use patlas::neighbours::{Index, Measure, Search};
//!
//! let points = array![[1.0, 0.0], [0.9, 0.1], [0.0, 1.0]];
//! let graph = Index::new(&points, Measure::Cosine)?.all_pairs(&Search::top(1))?;
//! assert_eq!(graph.of(0)[0].row(), 1);
//! # Ok::<(), patlas::Error>(())
//! ```

mod agreement;
mod approximate;
mod best;
mod graph;
mod index;
mod measure;
mod mixture;
mod scorer;
mod search;
mod vectors;

pub use agreement::Agreement;
pub use graph::{Graph, Neighbour, Weights};
pub use index::Index;
pub use measure::Measure;
pub use mixture::Mixture;
pub use search::Search;
pub(crate) use vectors::Owned;
pub use vectors::Vectors;
