//! Maps in two dimensions, by UMAP (McInnes, Healy and Melville, 2018).
//!
//! ```
//! use patlas::ndarray::array;
//! use patlas::umap::Umap;
//!
//! let rows = array![[1.0, 0.0], [0.9, 0.1], [0.0, 1.0], [0.1, 0.9]];
//! let map = Umap::default().neighbours(1).fit(&rows)?;
//! assert_eq!(map.points().dim(), (4, 2));
//! assert_eq!(map.transform(&array![[0.8, 0.0]])?.row(0), map.points().row(0));
//! # Ok::<(), patlas::Error>(())
//! ```

mod fuzzy;
mod layout;
mod start;

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::neighbours::{Graph, Index, Measure, Search, Vectors};
use crate::numeric::forces::Point;
use crate::store::{Check, Checked, Saved};
use crate::{Context, DEFAULT_SEED, Result};

const MOST_NEIGHBOURS: usize = 200;
/// Up to this many rows, the approximate search would save too little to be worth its misses.
const MOST_EXACT_DENSE: usize = 40_000;
const MOST_EXACT_SPARSE: usize = 150_000;
/// The default epochs of a map of up to `SMALL_MAP` rows, and of a larger one.
const EPOCHS: (usize, usize) = (500, 200);
const SMALL_MAP: usize = 10_000;
/// How far below and to the left of the map the unplaced rows lie.
const MARGIN: f32 = 1.0;
/// No fit comes near this coordinate, and no squared distance within it overflows.
const FARTHEST: f32 = 1e9;

/// Uniform manifold approximation and projection: draws rows as points, with near rows close together.
///
/// Distances between clusters, and the sizes of clusters, mean little.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Umap {
    measure: Measure,
    neighbours: usize,
    min_distance: f32,
    epochs: Option<usize>,
    seed: u64,
}

impl Default for Umap {
    fn default() -> Self {
        Self {
            measure: Measure::Cosine,
            neighbours: 15,
            min_distance: 0.1,
            epochs: None,
            seed: DEFAULT_SEED,
        }
    }
}

impl Umap {
    /// Sets how rows are compared: by any measure but the dot product. The default is the cosine.
    #[must_use]
    pub fn measure(self, measure: Measure) -> Self {
        Self { measure, ..self }
    }

    /// Sets how many other rows each row is tied to, up to 200. More keep more of the large shapes
    /// and less of the detail. The default is 15.
    #[must_use]
    pub fn neighbours(self, neighbours: usize) -> Self {
        Self { neighbours, ..self }
    }

    /// Sets the distance on the map, from 0 to 1, within which points count as fully alike. More
    /// spreads the clusters out. The default is 0.1.
    #[must_use]
    pub fn min_distance(self, min_distance: f32) -> Self {
        Self { min_distance, ..self }
    }

    /// Sets the passes over the graph. The default is 500, or 200 above 10,000 rows.
    #[must_use]
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs: Some(epochs), ..self }
    }

    /// Sets the seed. One seed gives one map, on any number of threads.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Draws the map of sparse or dense `rows`.
    pub fn fit<'a>(&self, rows: impl Into<Vectors<'a>>) -> Result<FittedUmap> {
        self.fit_with(rows, &Context::default())
    }

    /// As [`fit`](Self::fit), reporting to `context`.
    pub fn fit_with<'a>(
        &self,
        rows: impl Into<Vectors<'a>>,
        context: &Context,
    ) -> Result<FittedUmap> {
        self.check()?;
        let index = Index::new(rows, self.measure)?;
        ensure::enough("rows", index.len(), 1)?;
        self.draw(index, context)
    }

    fn draw(&self, index: Index, context: &Context) -> Result<FittedUmap> {
        // Its many short parallel steps start sooner from inside the pool.
        rayon::scope(|_| {
            let edges = fuzzy::union(fuzzy::memberships(&self.search(&index, context)?));
            let mut points = start::layout(&edges, self.seed, context)?;
            let epochs =
                self.epochs.unwrap_or(if index.len() <= SMALL_MAP { EPOCHS.0 } else { EPOCHS.1 });
            let curve = layout::curve(self.min_distance);
            layout::optimize(&mut points, &edges, curve, epochs, self.seed, context)?;

            let (unplaced, placed): (Vec<_>, Vec<_>) =
                (0..index.len()).partition(|&row| edges[row].is_empty());
            let least = |axis: usize| placed.iter().map(|&row| points[row][axis]).reduce(f32::min);
            let outside = [0, 1].map(|axis| least(axis).map_or(0.0, |least| least - MARGIN));
            unplaced.iter().for_each(|&row| points[row] = outside);
            Ok(FittedUmap(Checked(Fitted {
                settings: self.clone(),
                index,
                points,
                unplaced,
                outside,
            })))
        })
    }

    fn search(&self, index: &Index, context: &Context) -> Result<Graph> {
        let most_exact = match index.vectors() {
            Vectors::Dense(_) => MOST_EXACT_DENSE,
            Vectors::Sparse(_) => MOST_EXACT_SPARSE,
        };
        if index.len() <= most_exact {
            index.all_pairs(&Search::top(self.neighbours).context(context))
        } else {
            index.approximate_pairs(self.neighbours, self.seed, context)
        }
    }

    fn check(&self) -> Result<()> {
        let &Self { measure, neighbours, min_distance, epochs, .. } = self;
        ensure::setting(
            measure != Measure::Dot,
            "the measure",
            "the dot product",
            "the cosine or a distance",
        )?;
        ensure::nonzero("the number of neighbours", neighbours)?;
        ensure::limit("the number of neighbours", neighbours, MOST_NEIGHBOURS)?;
        ensure::setting(
            (0.0..=1.0).contains(&min_distance),
            "the minimum distance",
            min_distance,
            "from 0 to 1",
        )?;
        epochs.map_or(Ok(()), |epochs| ensure::nonzero("the number of epochs", epochs))
    }
}

/// The map that [`Umap`] drew. It keeps a copy of the rows, to place new ones among them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedUmap(Checked<Fitted>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fitted {
    settings: Umap,
    index: Index,
    points: Vec<Point>,
    unplaced: Vec<usize>,
    outside: Point,
}

impl Check for Fitted {
    fn check(&self) -> Result<()> {
        self.settings.check()?;
        ensure::valid(self.index.measure() == self.settings.measure, "the map has two measures")?;
        ensure::shape("points, one per row", self.index.len(), self.points.len())?;
        let known = self.unplaced.iter().all(|&row| row < self.points.len());
        ensure::valid(known, "an unplaced row does not exist")?;
        let mut coordinates = self.points.as_flattened().iter().chain(&self.outside);
        ensure::valid(coordinates.all(|value| value.abs() <= FARTHEST), "a point is off the map")
    }
}

impl FittedUmap {
    /// The two coordinates of each row. All are finite.
    pub fn points(&self) -> ArrayView2<'_, f32> {
        ndarray::aview2(&self.0.points)
    }

    /// The rows that have no neighbour, in order: rows of zeros, and under the cosine sparse rows
    /// that share no term with another. They all lie at [`outside`](Self::outside).
    pub fn unplaced(&self) -> &[usize] {
        &self.0.unplaced
    }

    /// Where rows with no neighbour are put, old or new: just off the map's lower left corner.
    pub fn outside(&self) -> [f32; 2] {
        self.0.outside
    }

    /// Places new rows among their neighbours, and leaves the map as it is. They must be sparse or
    /// dense as the fitted rows were. A row gets the same place alone as in any batch.
    pub fn transform<'a>(&self, rows: impl Into<Vectors<'a>>) -> Result<Array2<f32>> {
        let Fitted { settings, index, points, outside, .. } = &*self.0;
        let edges = fuzzy::memberships(&index.query(rows, &Search::top(settings.neighbours))?);
        Ok(layout::settle(&edges, points, layout::curve(settings.min_distance), *outside).into())
    }
}

impl Saved for FittedUmap {
    const NAME: &'static str = "umap";
}
