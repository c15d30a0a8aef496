//! The usual clustering scores, defined as in scikit-learn. To these, the documents without a topic
//! are one more cluster.

use ndarray::Axis;

use super::{AlignmentMetric, Contingency};

/// Adjusted mutual information: 0 by chance, 1 for a perfect match.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ami;

impl AlignmentMetric for Ami {
    fn of(&self, table: &Contingency) -> f64 {
        let sizes = Sizes::of(table);
        sizes.adjusted(
            sizes.mutual_information(),
            sizes.expected_information(),
            sizes.mean_entropy(),
        )
    }
}

/// Mutual information over the arithmetic mean of the two entropies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nmi;

impl AlignmentMetric for Nmi {
    fn of(&self, table: &Contingency) -> f64 {
        VMeasure::default().of(table)
    }
}

/// The weighted harmonic mean of homogeneity and completeness. At `beta` = 1 it equals [`Nmi`].
#[derive(Clone, Copy, Debug)]
pub struct VMeasure {
    /// How many times more completeness counts than homogeneity.
    pub beta: f64,
}

impl Default for VMeasure {
    fn default() -> Self {
        Self { beta: 1.0 }
    }
}

impl AlignmentMetric for VMeasure {
    fn of(&self, table: &Contingency) -> f64 {
        let sizes = Sizes::of(table);
        let entropy = sizes.entropy(&sizes.categories) + self.beta * sizes.entropy(&sizes.clusters);
        sizes.adjusted(sizes.mutual_information(), 0.0, entropy / (1.0 + self.beta))
    }
}

/// The adjusted Rand index: agreement on pairs of documents, 0 by chance and 1 for a perfect match.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ari;

impl AlignmentMetric for Ari {
    fn of(&self, table: &Contingency) -> f64 {
        let sizes = Sizes::of(table);
        let pairs = |sizes: &[usize]| {
            sizes.iter().map(|&size| size as f64 * (size - 1) as f64 / 2.0).sum::<f64>()
        };
        let (in_category, in_cluster) = (pairs(&sizes.categories), pairs(&sizes.clusters));
        let expected = in_category * in_cluster / pairs(&[sizes.total]);
        sizes.adjusted(pairs(&sizes.cells), expected, f64::midpoint(in_category, in_cluster))
    }
}

/// The sizes of a table's rows, columns and cells, without the empty ones.
struct Sizes {
    total: usize,
    categories: Vec<usize>,
    clusters: Vec<usize>,
    cells: Vec<usize>,
}

impl Sizes {
    fn of(table: &Contingency) -> Self {
        fn filled<'a>(sizes: impl IntoIterator<Item = &'a usize>) -> Vec<usize> {
            sizes.into_iter().copied().filter(|&size| size > 0).collect()
        }
        let cells = table.cells();
        Self {
            total: cells.sum(),
            categories: filled(&cells.sum_axis(Axis(1))),
            clusters: filled(&cells.sum_axis(Axis(0))),
            cells: filled(cells),
        }
    }

    /// Where `score` lies between `chance` and `best`. Those two meet only if the groupings are
    /// the same, which is settled first.
    fn adjusted(&self, score: f64, chance: f64, best: f64) -> f64 {
        let identical =
            self.cells.len() == self.categories.len() && self.cells.len() == self.clusters.len();
        if identical { 1.0 } else { (score - chance) / (best - chance).max(f64::EPSILON) }
    }

    fn entropy(&self, sizes: &[usize]) -> f64 {
        let shares = sizes.iter().map(|&size| size as f64 / self.total as f64);
        -shares.map(|share| share * share.ln()).sum::<f64>()
    }

    fn mean_entropy(&self) -> f64 {
        f64::midpoint(self.entropy(&self.categories), self.entropy(&self.clusters))
    }

    fn mutual_information(&self) -> f64 {
        (2.0 * self.mean_entropy() - self.entropy(&self.cells)).max(0.0)
    }

    /// The mean mutual information of all tables with these margins (Vinh, Epps and Bailey, 2010).
    fn expected_information(&self) -> f64 {
        let n = self.total;
        let mut ln_factorial = vec![0.0; n + 1];
        (2..=n).for_each(|k| ln_factorial[k] = ln_factorial[k - 1] + (k as f64).ln());
        let ln_choose =
            |n: usize, k: usize| ln_factorial[n] - ln_factorial[k] - ln_factorial[n - k];

        let of_cell = |a: usize, b: usize| {
            let mean = a as f64 * b as f64 / n as f64;
            // The hypergeometric tails beyond this add nothing that an f64 can hold.
            let reach = 10.0 * mean.sqrt() + 30.0;
            let least = (a + b).saturating_sub(n).max(1).max((mean - reach) as usize);
            let most = a.min(b).min((mean + reach) as usize);
            let term = |count: usize| {
                let probability =
                    (ln_choose(a, count) + ln_choose(n - a, b - count) - ln_choose(n, b)).exp();
                probability * count as f64 / n as f64 * (count as f64 / mean).ln()
            };
            (least..=most).map(term).sum::<f64>()
        };
        self.categories
            .iter()
            .flat_map(|&a| self.clusters.iter().map(move |&b| of_cell(a, b)))
            .sum()
    }
}
