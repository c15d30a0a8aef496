//! Exact cosine neighbours among millions of sparse count vectors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::lists::Lists;
use super::postings::{Posting, SLACK, Sums, TILE, square};
use crate::numeric::simd::vectorized;
use crate::vectorize::{Row, TermMatrix};

/// The query's last classes are skipped while their norm is under this share of the score to beat.
/// Up to 1 is exact; less makes the bounds tighter, so that fewer vectors need a full product.
const SKIPPED_SHARE: f32 = 0.5;

/// The class counts of every phrase. Phrases from the same patents share a vector, which is stored
/// and scored once. Vectors are numbered from the most classes to the fewest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vectors {
    distinct: TermMatrix,
    of_phrase: Vec<u32>,
    #[serde(skip)]
    postings: OnceLock<Postings>,
}

#[derive(Clone, Debug)]
struct Postings {
    of_class: Vec<Posting>,
    phrases_of_vector: Lists,
}

impl Vectors {
    pub fn new(counts: &TermMatrix) -> Self {
        let mut numbers: HashMap<(&[u32], &[u32]), u32> = HashMap::new();
        let mut order: Vec<_> = (0..counts.rows()).collect();
        order.sort_by_cached_key(|&row| Reverse(counts.row(row).len()));
        let (mut first_rows, mut of_phrase) = (Vec::new(), vec![0; counts.rows()]);
        for row in order {
            let Row { columns, values } = counts.row(row);
            of_phrase[row] =
                *numbers.entry((columns, bytemuck::cast_slice(values))).or_insert_with(|| {
                    first_rows.push(row);
                    first_rows.len() as u32 - 1
                });
        }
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
        let mut scan = Scan::new(self, query, count, except);
        // A phrase's nearest tend to have about as many classes, so starting at its own vector
        // raises the score to beat at once.
        let own = except.map_or(0, |phrase| self.of_phrase[phrase as usize] as usize / TILE);
        scan.visit(own..self.distinct.rows().div_ceil(TILE));
        scan.visit(0..own);
        let best = scan.best.heap.into_sorted_vec().into_iter();
        best.map(|(Reverse(score), phrase)| (phrase, f32::from_bits(score))).collect()
    }

    fn postings(&self) -> &Postings {
        self.postings.get_or_init(|| Postings {
            of_class: Posting::all(&self.distinct),
            phrases_of_vector: Lists::inverted(
                self.distinct.rows(),
                self.of_phrase.iter().map(|&vector| [vector]),
            ),
        })
    }
}

/// One query on its way through the vectors.
struct Scan<'a> {
    vectors: &'a Vectors,
    postings: &'a Postings,
    except: Option<u32>,
    dense: Vec<f32>,
    square: f64,
    /// Its classes and their unit weights: first those that say most for the fewest postings.
    classes: Vec<(usize, f32)>,
    /// The norm of `classes` from each place on.
    rest: Vec<f32>,
    /// The most that a vector of so many classes can score.
    ceilings: Vec<f32>,
    best: Best,
}

impl<'a> Scan<'a> {
    fn new(vectors: &'a Vectors, query: Row<'_>, count: usize, except: Option<u32>) -> Self {
        let (postings, square) = (vectors.postings(), square(query));
        let mut dense = vec![0.0; vectors.distinct.columns()];
        query.iter().for_each(|(class, weight)| dense[class] = weight);
        let mut classes: Vec<_> =
            query.iter().map(|(class, weight)| (class, weight / square.sqrt() as f32)).collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let ceilings = running_norms(classes.iter());
        let cost = |class: usize| (postings.of_class[class].cost() as f32).sqrt();
        classes.sort_by_cached_key(|&(class, weight)| (cost(class) / (weight * weight)).to_bits());
        let mut rest = running_norms(classes.iter().rev());
        rest.reverse();
        Self {
            vectors,
            postings,
            except,
            dense,
            square,
            classes,
            rest,
            ceilings,
            best: Best { count, heap: BinaryHeap::new() },
        }
    }

    fn visit(&mut self, tiles: Range<usize>) {
        let leading = self.classes.iter().take(self.leading());
        let mut cursors: Vec<_> = leading
            .map(|&(class, weight)| self.postings.of_class[class].cursor_at(tiles.start, weight))
            .collect();
        let (mut sums, mut found) = (Sums::ZERO, Vec::new());
        for tile in tiles {
            let most_classes = self.vectors.distinct.row(tile * TILE).len().min(self.classes.len());
            if self.ceilings[most_classes] + SLACK < self.best.to_beat() {
                return;
            }
            // The score to beat only rises, so a class that is skipped once is skipped for good.
            cursors.truncate(self.leading());
            vectorized!(simd => {
                for cursor in &mut cursors {
                    sums.add(cursor, tile);
                }
                sums.drain(simd, self.rest[cursors.len()], self.best.to_beat(), &mut found);
            });
            // The most promising first, since they raise the score to beat for the others.
            if self.best.count < found.len() {
                found.select_nth_unstable_by(self.best.count, |a, b| b.1.total_cmp(&a.1));
            }
            for (place, bound) in found.drain(..) {
                if bound >= self.best.to_beat() {
                    self.score(tile * TILE + place);
                }
            }
        }
    }

    /// How many of the classes are too heavy to skip.
    fn leading(&self) -> usize {
        self.rest.partition_point(|&rest| rest >= SKIPPED_SHARE * self.best.to_beat())
    }

    fn score(&mut self, vector: usize) {
        let row = self.vectors.distinct.row(vector);
        let dot =
            row.iter().map(|(class, count)| f64::from(self.dense[class]) * f64::from(count)).sum();
        let phrases = self.postings.phrases_of_vector.get(vector).iter().copied();
        self.best.offer(
            cosine(dot, self.square, square(row)),
            phrases.filter(|&phrase| Some(phrase) != self.except),
        );
    }
}

/// The norm of the first 0, 1, 2 and so on of the weights.
fn running_norms<'a>(classes: impl Iterator<Item = &'a (usize, f32)>) -> Vec<f32> {
    let squares = classes.scan(0.0, |sum, &(_, weight)| {
        *sum += f64::from(weight).powi(2);
        Some(*sum)
    });
    std::iter::once(0.0).chain(squares.map(|square| square.sqrt() as f32)).collect()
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
