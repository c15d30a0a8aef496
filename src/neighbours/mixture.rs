//! Searching several descriptions of the same rows at once.

use super::scorer::Scorer;
use super::search::Pairs;
use super::{Graph, Index, Neighbour, Owned, Search, Vectors};
use crate::Result;
use crate::error::ensure;

/// Indexes of the same documents, searched exactly by a weighted mean of their similarities.
///
/// The first index has a weight of 1, and decides which rows are empty.
///
/// ```
/// use patlas::ndarray::array;
/// use patlas::neighbours::{Index, Measure, Mixture, Search};
///
/// let function = Index::new(&array![[1.0], [1.0], [1.0]], Measure::Cosine)?;
/// let surface = Index::new(&array![[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]], Measure::Cosine)?;
/// let far = Mixture::from(&function).plus(-1.0, &surface)?.all_pairs(&Search::top(1))?;
/// assert_eq!(far.of(0)[0].row(), 2);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mixture<'a> {
    parts: Vec<(f32, &'a Index)>,
}

impl<'a> From<&'a Index> for Mixture<'a> {
    fn from(index: &'a Index) -> Self {
        Self { parts: vec![(1.0, index)] }
    }
}

impl<'a> Mixture<'a> {
    /// Adds an index. A negative weight makes likeness in it count against a row. Scores are divided
    /// by the sum of the positive weights. Distances cannot be mixed.
    pub fn plus(mut self, weight: f32, index: &'a Index) -> Result<Self> {
        ensure::setting(weight.abs() <= 1e3, "a weight", weight, "from -1,000 to 1,000")?;
        ensure::shape("rows, as in the first index", self.first().len(), index.len())?;
        for measure in [self.first().measure(), index.measure()] {
            let name = format_args!("{measure:?}");
            ensure::setting(!measure.is_distance(), "a mixed measure", name, "a similarity")?;
        }
        self.parts.push((weight, index));
        Ok(self)
    }

    /// As [`Index::all_pairs`].
    pub fn all_pairs(&self, search: &Search<'_>) -> Result<Graph> {
        let rows: Vec<_> = self.parts.iter().map(|(_, index)| index.vectors()).collect();
        self.search(&rows, true, search)
    }

    /// As [`Index::query`], with the queries' vectors for each index in turn.
    pub fn query(&self, queries: &[Vectors<'_>], search: &Search<'_>) -> Result<Graph> {
        ensure::shape("sets of vectors, one per index", self.parts.len(), queries.len())?;
        for ((_, index), vectors) in self.parts.iter().zip(queries) {
            let (rows, columns) = vectors.shape();
            ensure::shape("queries, as in the first set", queries[0].shape().0, rows)?;
            ensure::shape("columns, as in the index", index.vectors().shape().1, columns)?;
            vectors.check(index.measure())?;
        }
        self.search(queries, false, search)
    }

    /// As [`Index::query_rows`].
    pub fn query_rows(&self, rows: &[usize], search: &Search<'_>) -> Result<Graph> {
        let len = self.first().len();
        for &row in rows {
            ensure::setting(row < len, "a row", row, format_args!("below {len}"))?;
        }
        let own: Vec<_> = self.parts.iter().map(|part| part.1.vectors().select(rows)).collect();
        self.search(&own.iter().map(Owned::view).collect::<Vec<_>>(), false, search)
    }

    fn first(&self) -> &'a Index {
        self.parts[0].1
    }

    fn search(&self, queries: &[Vectors<'_>], same: bool, search: &Search<'_>) -> Result<Graph> {
        let first = self.first();
        let (measure, sparse) = (first.measure(), self.parts.len() == 1 && queries[0].is_sparse());
        let best = search.run(&Pairs {
            queries: &queries[0].occupied(),
            rows: first.occupied(),
            same,
            least: if sparse && !measure.is_distance() { f32::MIN_POSITIVE } else { f32::MIN },
            scorer: self.scorer(queries)?,
        })?;
        let score = |closeness: f32| match self.parts.len() {
            1 => measure.score(closeness, sparse),
            _ => closeness,
        };
        let neighbours = best.into_sorted().map(|candidates| {
            candidates.map(|near| Neighbour::new(near.row(), score(near.closeness())))
        });
        Ok(Graph::new(measure, first.len(), neighbours))
    }

    fn scorer(&self, queries: &[Vectors<'_>]) -> Result<Scorer<'a>> {
        if let [(_, only)] = self.parts[..] {
            return only.scorer(queries[0]);
        }
        let total: f32 = self.parts.iter().map(|(weight, _)| weight.max(0.0)).sum();
        let parts = (self.parts.iter().zip(queries))
            .map(|(&(weight, index), &queries)| Ok((weight / total, index.scorer(queries)?)));
        Ok(Scorer::sum(parts.collect::<Result<_>>()?, self.first().len()))
    }
}
