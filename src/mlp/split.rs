//! Stratified splits that keep each invention on one side.

use std::cmp::Reverse;

use hashbrown::HashMap;
use rand::seq::SliceRandom;

use crate::Result;
use crate::corpus::Inventions;
use crate::error::ensure;
use crate::numeric::random::stream;

/// The rows to learn from and the rows to test on, each in order.
///
/// ```
/// use patlas::corpus::Inventions;
/// use patlas::mlp::Split;
///
/// let classes = [0, 0, 0, 0, 1, 1];
/// let split = Split::hold_out(&classes, &Inventions::distinct(6), 0.5, 7)?;
/// assert_eq!(split.pick(&classes), (vec![0, 0, 1], vec![0, 0, 1]));
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The rows to learn from.
    pub train: Vec<usize>,
    /// The rows held out.
    pub test: Vec<usize>,
}

impl Split {
    /// Holds out about `share` of each class, but never a class's last invention.
    pub fn hold_out(
        classes: &[usize],
        inventions: &Inventions,
        share: f64,
        seed: u64,
    ) -> Result<Self> {
        Self::check_share(share)?;
        let mut held_out = vec![false; classes.len()];
        for class in families(classes, inventions, seed)?.chunk_by(|a, b| a.class == b.class) {
            let rows: usize = class.iter().map(|family| family.rows.len()).sum();
            let mut wanted = (share * rows as f64).round() as usize;
            for family in &class[1..] {
                if family.rows.len() <= wanted {
                    wanted -= family.rows.len();
                    family.rows.iter().for_each(|&row| held_out[row] = true);
                }
            }
        }
        Ok(Self::testing(classes.len(), |row| held_out[row]))
    }

    /// `count` splits that test each row once, with each class spread evenly over them.
    pub fn folds(
        classes: &[usize],
        inventions: &Inventions,
        count: usize,
        seed: u64,
    ) -> Result<Vec<Self>> {
        ensure::setting(count >= 2, "folds", count, "at least 2")?;
        let mut families = families(classes, inventions, seed)?;
        ensure::enough("inventions for the folds", families.len(), count)?;
        // The large ones go first, and the small ones even out what they leave.
        families.sort_by_key(|family| (family.class, Reverse(family.rows.len())));
        let (mut fold_of_row, mut sizes) = (vec![0; classes.len()], vec![0; count]);
        for class in families.chunk_by(|a, b| a.class == b.class) {
            let mut of_class = vec![0; count];
            for Family { rows, .. } in class {
                let fold = (0..count).min_by_key(|&f| (of_class[f], sizes[f])).unwrap_or(0);
                of_class[fold] += rows.len();
                sizes[fold] += rows.len();
                rows.iter().for_each(|&row| fold_of_row[row] = fold);
            }
        }
        let split = |fold| Self::testing(classes.len(), |row| fold_of_row[row] == fold);
        Ok((0..count).map(split).collect())
    }

    /// The `values` of the training rows, and those of the test rows.
    ///
    /// # Panics
    /// If a row is out of range, as indexing does.
    pub fn pick<T: Copy>(&self, values: &[T]) -> (Vec<T>, Vec<T>) {
        let pick = |rows: &[usize]| rows.iter().map(|&row| values[row]).collect();
        (pick(&self.train), pick(&self.test))
    }

    pub(super) fn check_share(share: f64) -> Result<()> {
        ensure::setting(share > 0.0 && share < 1.0, "the share held out", share, "in (0, 1)")
    }

    fn testing(rows: usize, is_test: impl Fn(usize) -> bool) -> Self {
        let (test, train) = (0..rows).partition(|&row| is_test(row));
        Self { train, test }
    }
}

/// The rows of one invention, and the class of the first.
struct Family {
    class: usize,
    rows: Vec<usize>,
}

/// Sorted by class, and within a class at random.
fn families(classes: &[usize], inventions: &Inventions, seed: u64) -> Result<Vec<Family>> {
    ensure::shape("classes, one per row", inventions.rows(), classes.len())?;
    let (mut families, mut place_of_lead) = (Vec::new(), HashMap::new());
    for (row, &class) in classes.iter().enumerate() {
        let place = *place_of_lead.entry(inventions.lead_of(row)).or_insert(families.len());
        if place == families.len() {
            families.push(Family { class, rows: Vec::new() });
        }
        families[place].rows.push(row);
    }
    families.shuffle(&mut stream(seed, []));
    families.sort_by_key(|family| family.class);
    Ok(families)
}
