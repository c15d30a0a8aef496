//! How well the top terms of topics belong together, and how little topics repeat each other.

use ndarray::Array2;
use serde::Serialize;

use crate::Result;
use crate::error::ensure;
use crate::vectorize::TermMatrix;

const MAX_TERMS: usize = 100;

/// Scores of topics that need no labels.
///
/// ```
/// use patlas::metric::Coherence;
/// use patlas::vectorize::TermMatrix;
///
/// let documents = [vec![(0, 1.0), (1, 1.0)], vec![(2, 1.0)]];
/// let scores = Coherence::of(&TermMatrix::from_rows(3, documents)?, &[vec![0, 1], vec![1, 2]])?;
/// assert_eq!(scores.npmi, [1.0, -1.0]);
/// assert_eq!(scores.diversity, 0.75);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coherence {
    /// For each topic, the mean normalised pointwise mutual information of its pairs of terms:
    /// 1 if they are always in the same documents, 0 if by chance, and -1 if never. A term that no
    /// document has gives 0, and so does a topic of fewer than two terms.
    pub npmi: Vec<f64>,
    /// The share of all the topics' terms that are distinct.
    pub diversity: f64,
}

impl Coherence {
    /// How many top terms a topic is usually scored on.
    pub const TERMS: usize = 10;

    /// Scores topics, each given as up to 100 columns of `documents`. Empty rows take no part.
    pub fn of(documents: &TermMatrix, topics: &[Vec<usize>]) -> Result<Self> {
        let columns = documents.columns();
        let mut places = vec![Vec::new(); columns];
        for (topic, terms) in topics.iter().enumerate() {
            ensure::limit("the number of a topic's terms", terms.len(), MAX_TERMS)?;
            for (place, &term) in terms.iter().enumerate() {
                ensure::setting(term < columns, "a column", term, format_args!("below {columns}"))?;
                places[term].push((topic, place));
            }
        }

        let mut tables: Vec<_> = topics.iter().map(|terms| Together::new(terms.len())).collect();
        let mut present = Vec::new();
        for row in documents.iter() {
            present.clear();
            row.iter().for_each(|(term, _)| present.extend_from_slice(&places[term]));
            present.sort_unstable();
            for of_topic in present.chunk_by(|a, b| a.0 == b.0) {
                tables[of_topic[0].0].count(of_topic.iter().map(|&(_, place)| place));
            }
        }

        let total = documents.iter().filter(|row| !row.is_empty()).count() as f64;
        let distinct = places.iter().filter(|places| !places.is_empty()).count();
        let listed: usize = topics.iter().map(Vec::len).sum();
        Ok(Self {
            npmi: tables.iter().map(|table| table.mean_npmi(total)).collect(),
            diversity: distinct as f64 / listed.max(1) as f64,
        })
    }

    /// The mean of [`npmi`](Self::npmi) over the topics.
    pub fn mean_npmi(&self) -> f64 {
        self.npmi.iter().sum::<f64>() / self.npmi.len().max(1) as f64
    }
}

/// How many documents have each pair of a topic's terms and, on the diagonal, each term.
struct Together(Array2<usize>);

impl Together {
    fn new(terms: usize) -> Self {
        Self(Array2::zeros((terms, terms)))
    }

    fn count(&mut self, places: impl Iterator<Item = usize> + Clone) {
        for a in places.clone() {
            places.clone().for_each(|b| self.0[[a, b]] += 1);
        }
    }

    fn mean_npmi(&self, total: f64) -> f64 {
        let share = |a: usize, b: usize| self.0[[a, b]] as f64 / total;
        let npmi = |(a, b): (usize, usize)| match (share(a, a) * share(b, b), share(a, b)) {
            _ if self.0[[a, a]] == 0 || self.0[[b, b]] == 0 => 0.0,
            (_, 0.0) => -1.0,
            // Terms of every document meet exactly as often as chance has it.
            (_, 1.0) => 0.0,
            (by_chance, both) => (both / by_chance).ln() / -both.ln(),
        };
        let terms = self.0.nrows();
        let pairs = (0..terms).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.clone().map(npmi).sum::<f64>() / pairs.count().max(1) as f64
    }
}
