//! Exact cosine neighbours among millions of sparse count vectors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::lists::Lists;
use crate::numeric::sparse::Sparse;
use crate::vectorize::{Row, TermMatrix};

/// Vectors are scored this many at a time, so that their sums stay in the first-level cache.
const TILE: usize = 2048;
/// The query's light classes are skipped while their norm is under this share of the score to beat.
/// Up to 1 is exact; less makes the bounds tighter, so that fewer vectors need a full product.
const SKIPPED_SHARE: f32 = 0.6;
/// More than the rounding error of a bound.
const SLACK: f32 = 1e-3;

/// The class counts of every phrase. Phrases from the same patents share a vector, which is stored
/// and scored once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vectors {
    distinct: TermMatrix,
    of_phrase: Vec<u32>,
    #[serde(skip)]
    postings: OnceLock<Postings>,
}

#[derive(Clone, Debug)]
struct Postings {
    vectors_of_class: Sparse<'static>,
    inverse_norms: Vec<f32>,
    phrases_of_vector: Lists,
}

/// What the heavy classes of a query say of one vector.
#[derive(Clone, Copy, Default)]
struct Partial {
    dot: f32,
    square: f32,
}

impl Vectors {
    pub fn new(counts: &TermMatrix) -> Self {
        let mut numbers: HashMap<(&[u32], &[u32]), u32> = HashMap::new();
        let mut first_rows = Vec::new();
        let number = |row| {
            let Row { columns, values } = counts.row(row);
            *numbers.entry((columns, bytemuck::cast_slice(values))).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() as u32 - 1
            })
        };
        let of_phrase = (0..counts.rows()).map(number).collect();
        Self { distinct: counts.select(&first_rows), of_phrase, postings: OnceLock::new() }
    }

    pub fn of(&self, phrase: u32) -> Row<'_> {
        self.distinct.row(self.of_phrase[phrase as usize] as usize)
    }

    pub fn select(&self, phrases: impl Iterator<Item = u32>) -> TermMatrix {
        self.distinct.select(
            &phrases.map(|phrase| self.of_phrase[phrase as usize] as usize).collect::<Vec<_>>(),
        )
    }

    pub fn fits(&self, phrases: usize, classes: usize) -> bool {
        let known = self.of_phrase.iter().all(|&vector| (vector as usize) < self.distinct.rows());
        known
            && self.of_phrase.len() == phrases
            && self.distinct.columns() == classes
            && self.distinct.require_counts("").is_ok()
    }

    /// The `count` phrases nearest to `query` that share a class with it, by falling cosine and
    /// then by number.
    pub fn nearest(&self, query: Row<'_>, count: usize, except: Option<u32>) -> Vec<(u32, f32)> {
        let Postings { vectors_of_class, inverse_norms, phrases_of_vector } = self.postings();
        let mut dense = vec![0.0; self.distinct.columns()];
        query.iter().for_each(|(class, weight)| dense[class] = weight);
        let query_square = square(query);

        // The heaviest classes first, each with the norm of the query from it on.
        let mut classes: Vec<_> = query
            .iter()
            .map(|(class, weight)| (class, weight / query_square.sqrt() as f32))
            .collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut rest = vec![0.0_f32; classes.len() + 1];
        (0..classes.len())
            .rev()
            .for_each(|place| rest[place] = rest[place + 1].hypot(classes[place].1));
        let mut cursors: Vec<_> = classes
            .iter()
            .map(|&(class, weight)| (vectors_of_class.row(class).peekable(), weight))
            .collect();

        let mut best = Best { count, heap: BinaryHeap::new() };
        let (mut partials, mut touched) = ([Partial::default(); TILE], [0; TILE + 1]);
        for start in (0..self.distinct.rows()).step_by(TILE) {
            // The score to beat only rises, so a class that is skipped once is skipped for good.
            cursors.truncate(rest.partition_point(|&rest| rest >= SKIPPED_SHARE * best.to_beat()));
            let mut touches = 0;
            for (cursor, weight) in &mut cursors {
                while let Some((vector, count)) =
                    cursor.next_if(|&(vector, _)| vector < start + TILE)
                {
                    let partial = &mut partials[vector % TILE];
                    touched[touches] = vector;
                    touches += usize::from(partial.square == 0.0);
                    *partial = Partial {
                        dot: partial.dot + *weight * count,
                        square: partial.square + count * count,
                    };
                }
            }
            for &vector in &touched[..touches] {
                let (Partial { dot, square: seen }, scale) =
                    (std::mem::take(&mut partials[vector % TILE]), inverse_norms[vector]);
                // Cauchy-Schwarz bounds what the skipped classes can add.
                let unseen = (1.0 + SLACK - seen * scale * scale).max(0.0).sqrt();
                if dot * scale + rest[cursors.len()] * unseen + SLACK >= best.to_beat() {
                    let row = self.distinct.row(vector);
                    let dot = row
                        .iter()
                        .map(|(class, count)| f64::from(dense[class]) * f64::from(count))
                        .sum();
                    let phrases = phrases_of_vector.get(vector).iter().copied();
                    best.offer(
                        cosine(dot, query_square, square(row)),
                        phrases.filter(|&phrase| Some(phrase) != except),
                    );
                }
            }
        }
        best.heap
            .into_sorted_vec()
            .into_iter()
            .map(|(Reverse(score), phrase)| (phrase, f32::from_bits(score)))
            .collect()
    }

    fn postings(&self) -> &Postings {
        self.postings.get_or_init(|| Postings {
            vectors_of_class: self.distinct.sparse().transpose(),
            inverse_norms: self
                .distinct
                .iter()
                .map(|row| square(row).sqrt().recip() as f32)
                .collect(),
            phrases_of_vector: Lists::inverted(
                self.distinct.rows(),
                self.of_phrase.iter().map(|&vector| [vector]),
            ),
        })
    }
}

/// The best phrases so far, the worst of them on top. Positive scores sort as their bits do.
struct Best {
    count: usize,
    heap: BinaryHeap<(Reverse<u32>, u32)>,
}

impl Best {
    fn to_beat(&self) -> f32 {
        self.heap
            .peek()
            .filter(|_| self.heap.len() == self.count)
            .map_or(0.0, |worst| f32::from_bits(worst.0.0))
    }

    /// `phrases` rise, so once one fails all do.
    fn offer(&mut self, score: f32, phrases: impl Iterator<Item = u32>) {
        for entry in phrases.map(|phrase| (Reverse(score.to_bits()), phrase)) {
            if self.heap.len() < self.count {
                self.heap.push(entry);
            } else {
                match self.heap.peek_mut() {
                    Some(mut worst) if entry < *worst => *worst = entry,
                    _ => return,
                }
            }
        }
    }
}

/// The cosine of two rows, or 0 if either is empty.
pub fn cosine_of(a: Row<'_>, b: Row<'_>) -> f32 {
    let product = |(class, weight): (usize, f32)| {
        Some(
            f64::from(weight) * f64::from(b.values[b.columns.binary_search(&(class as u32)).ok()?]),
        )
    };
    cosine(a.iter().filter_map(product).sum(), square(a), square(b))
}

/// Counts are summed exactly in `f64`, so that vectors at the same angle tie.
fn cosine(dot: f64, square: f64, other_square: f64) -> f32 {
    if dot > 0.0 { (dot / (square * other_square).sqrt()) as f32 } else { 0.0 }
}

pub fn square(row: Row<'_>) -> f64 {
    row.values.iter().map(|&value| f64::from(value).powi(2)).sum()
}
