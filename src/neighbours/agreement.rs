//! How far two rankings agree.

use hashbrown::HashMap;

use crate::Result;
use crate::error::ensure;

/// Two rankings of the same rows, cut into bands and compared band by band.
///
/// ```
/// let agreement = patlas::neighbours::Agreement::of(&[0, 1, 2, 3], &[0, 2, 1, 3], 2)?;
/// assert_eq!((agreement.overlaps, agreement.chance), (vec![0.5, 0.5], vec![0.5, 0.5]));
/// assert!((agreement.rank_correlation - 0.8).abs() < 1e-9);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// For each band, nearest first, the share of its rows that both rankings put in it.
    pub overlaps: Vec<f64>,
    /// The overlaps of unrelated rankings: each band's share of the rows. The last may be short.
    pub chance: Vec<f64>,
    /// Spearman's correlation of the whole rankings.
    pub rank_correlation: f64,
}

impl Agreement {
    /// Compares two orders of the same two or more rows, in bands of `band` rows.
    pub fn of(first: &[usize], second: &[usize], band: usize) -> Result<Self> {
        ensure::nonzero("the size of a band", band)?;
        ensure::enough("ranked rows", first.len(), 2)?;
        ensure::shape("rows in the second ranking", first.len(), second.len())?;
        let mut ranks: HashMap<_, _> = second.iter().zip(0_usize..).collect();
        let mut shared = vec![0.0; first.len().div_ceil(band)];
        let mut squares = 0.0;
        for (rank, row) in first.iter().enumerate() {
            let other = ranks.remove(row);
            ensure::setting(other.is_some(), "a ranked row", row, "once in each ranking")?;
            let other = other.unwrap_or(rank);
            shared[rank / band] += f64::from(rank / band == other / band);
            squares += (rank.abs_diff(other) as f64).powi(2);
        }
        let (rows, sizes) = (first.len() as f64, first.chunks(band).map(|rows| rows.len() as f64));
        Ok(Self {
            overlaps: shared.iter().zip(sizes.clone()).map(|(count, size)| count / size).collect(),
            chance: sizes.map(|size| size / rows).collect(),
            rank_correlation: 1.0 - 6.0 * squares / (rows * (rows * rows - 1.0)),
        })
    }

    /// The mean of agreements over the same bands.
    pub(crate) fn mean<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> Option<Self> {
        let (first, count) = (all.clone().next()?, all.clone().count() as f64);
        let mean = |of: &dyn Fn(&Self) -> f64| all.clone().map(of).sum::<f64>() / count;
        Some(Self {
            overlaps: (0..first.overlaps.len())
                .map(|band| mean(&|one| one.overlaps[band]))
                .collect(),
            chance: first.chance.clone(),
            rank_correlation: mean(&|one| one.rank_correlation),
        })
    }
}
