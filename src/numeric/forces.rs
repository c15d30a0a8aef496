//! UMAP's gradient steps, with a point in each lane.
//!
//! In an epoch a point walks along its own edges, and sees every other point where the last epoch
//! left it. So no two threads write to one place, and their order does not matter.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::math::{exp, ln};
use super::random::{mix, stream};
use super::simd::{LANES, Lanes, vectorized};

pub type Point = [f32; 2];
/// The point at the other end, and the weight.
pub type Edge = (u32, f32);
/// The two coordinates of a point in each lane.
type Points<S> = [f32x16<S>; 2];

/// The random points that push a point at each of its edges.
const PUSHES: usize = 2;
/// The share of the way to its other end that one edge may pull a point. The gradient is steep at
/// short range, where whole steps overshoot and shake neighbourhoods apart.
const LONGEST_PULL: f32 = 0.15;
/// The largest push along an axis.
const CLIP: f32 = 4.0;
/// Added to a squared distance, it keeps a push finite.
const SOFTENING: f32 = 1e-3;
const LEAST_SQUARE: f32 = 1e-12;
/// Fewer blocks than this are not worth waking a thread for.
const BLOCKS_PER_TASK: usize = 32;

/// The similarity `1 / (1 + a d^2b)` of two points at a distance `d` on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    pub a: f32,
    pub b: f32,
}

impl Curve {
    /// The offsets from `from` to `to`, their squared length, and `a d^2b`.
    #[inline(always)]
    fn between<S: Simd>(self, from: Points<S>, to: Points<S>) -> [f32x16<S>; 4] {
        let (x, y) = (to[0] - from[0], to[1] - from[1]);
        let square = (x * x + y * y).max(LEAST_SQUARE);
        [x, y, square, exp(ln(square) * self.b) * self.a]
    }

    /// A step of `size` up the gradient of `ln(similarity)`.
    #[inline(always)]
    fn pull<S: Simd>(self, from: Points<S>, to: Points<S>, size: f32x16<S>) -> Points<S> {
        let [x, y, square, odds] = self.between(from, to);
        let share = (size * odds * (2.0 * self.b) / (square * (odds + 1.0))).min(LONGEST_PULL);
        [x * share, y * share]
    }

    /// A step of `size` up the gradient of `ln(1 - similarity)`.
    #[inline(always)]
    fn push<S: Simd>(self, from: Points<S>, to: Points<S>, size: f32x16<S>) -> Points<S> {
        let [x, y, square, odds] = self.between(from, to);
        let share = ((square + SOFTENING) * (odds + 1.0)).recip() * (-2.0 * self.b);
        [(x * share).max(-CLIP).min(CLIP) * size, (y * share).max(-CLIP).min(CLIP) * size]
    }
}

/// What moves the points in one epoch.
pub struct Forces<'a> {
    pub curve: Curve,
    /// The points that edges lead to.
    pub anchors: &'a [Point],
    /// The step size of a pull, per unit of edge weight.
    pub pull: f32,
    /// The points that push, and the step size of their pushes per unit of edge weight.
    pub push: Option<(&'a Crowd, f32)>,
}

/// The points that have edges.
pub struct Movers {
    blocks: Vec<Block>,
}

struct Block {
    len: usize,
    rows: [u32; LANES],
    position: [Lanes; 2],
    /// An edge of each point, or a weight of 0 where it has no more.
    steps: Vec<([u32; LANES], Lanes)>,
    /// Each point's total weight, divided among its pushes.
    push_weights: Lanes,
}

impl Movers {
    pub fn new(edges: &[Vec<Edge>], start: &[Point]) -> Self {
        let mut rows = linked(edges);
        // Points with equally many edges share a block, so that few lanes idle.
        rows.sort_by_key(|&row| edges[row as usize].len());
        Self { blocks: rows.par_chunks(LANES).map(|rows| Block::new(rows, edges, start)).collect() }
    }

    /// Runs one epoch.
    pub fn advance(&mut self, forces: &Forces<'_>) {
        let blocks = self.blocks.par_iter_mut().with_min_len(BLOCKS_PER_TASK);
        blocks.for_each(|block| vectorized!(simd => block.advance(simd, forces)));
    }

    /// Writes each point's position to its row.
    pub fn write(&self, points: &mut [Point]) {
        for Block { len, rows, position: [x, y], .. } in &self.blocks {
            for (lane, &row) in rows[..*len].iter().enumerate() {
                points[row as usize] = [x.0[lane], y.0[lane]];
            }
        }
    }
}

impl Block {
    fn new(rows: &[u32], edges: &[Vec<Edge>], start: &[Point]) -> Self {
        let most = rows.iter().map(|&row| edges[row as usize].len()).max().unwrap_or(0);
        let mut block = Self {
            len: rows.len(),
            rows: [0; LANES],
            position: [Lanes::ZERO; 2],
            steps: vec![([0; LANES], Lanes::ZERO); most],
            push_weights: Lanes::ZERO,
        };
        for (lane, &row) in rows.iter().enumerate() {
            block.rows[lane] = row;
            [block.position[0].0[lane], block.position[1].0[lane]] = start[row as usize];
            for ((ends, weights), &edge) in block.steps.iter_mut().zip(&edges[row as usize]) {
                (ends[lane], weights.0[lane]) = edge;
                block.push_weights.0[lane] += edge.1 / (most * PUSHES) as f32;
            }
        }
        block
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, forces: &Forces<'_>) {
        let rows = u32x16::load_array_ref(simd, &self.rows);
        let [mut x, mut y] = [self.position[0].load(simd), self.position[1].load(simd)];
        let mut draw = u64::from(self.rows[0]) << 32;
        for (ends, weights) in &self.steps {
            let from = [x, y];
            let mut pairs = [[0.0; 2]; LANES];
            for (pair, &end) in pairs.iter_mut().zip(ends) {
                *pair = forces.anchors[end as usize];
            }
            let (low, high) = pairs.as_flattened().split_at(LANES);
            let to = f32x16::from_slice(simd, low).deinterleave(f32x16::from_slice(simd, high));
            let step = forces.curve.pull(from, to.into(), weights.load(simd) * forces.pull);
            (x, y) = (x + step[0], y + step[1]);

            let Some((crowd, size)) = forces.push else { continue };
            for _ in 0..PUSHES {
                draw += 1;
                let (others, to) = crowd.sample(simd, draw);
                let size = self.push_weights.load(simd) * size;
                let size = others.simd_eq(rows).select(f32x16::splat(simd, 0.0), size);
                let step = forces.curve.push(from, to, size);
                (x, y) = (x + step[0], y + step[1]);
            }
        }
        self.position[0].store(x);
        self.position[1].store(y);
    }
}

/// The points that have edges, in a random order. Any run of them is a random sample, which a
/// vector loads at once.
pub struct Crowd {
    /// It wraps around, so that every point starts a whole run.
    rows: Vec<u32>,
    x: Vec<f32>,
    y: Vec<f32>,
    key: u64,
}

impl Crowd {
    pub fn new(edges: &[Vec<Edge>], seed: u64) -> Self {
        let mut rows = linked(edges);
        rows.shuffle(&mut stream(seed, []));
        let rows: Vec<_> = rows.iter().copied().cycle().take(rows.len() + LANES - 1).collect();
        Self { x: vec![0.0; rows.len()], y: vec![0.0; rows.len()], rows, key: seed }
    }

    /// Takes the positions for a new epoch, which has samples of its own.
    pub fn refresh(&mut self, points: &[Point]) {
        self.key = mix(self.key);
        for ((x, y), &row) in self.x.iter_mut().zip(&mut self.y).zip(&self.rows) {
            [*x, *y] = points[row as usize];
        }
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, draw: u64) -> (u32x16<S>, Points<S>) {
        let starts = (self.rows.len() + 1 - LANES) as u64;
        let first = (((mix(self.key ^ draw) >> 32) * starts) >> 32) as usize;
        let x = f32x16::from_slice(simd, &self.x[first..][..LANES]);
        let y = f32x16::from_slice(simd, &self.y[first..][..LANES]);
        (u32x16::from_slice(simd, &self.rows[first..][..LANES]), [x, y])
    }
}

fn linked(edges: &[Vec<Edge>]) -> Vec<u32> {
    (0..).zip(edges).filter(|(_, edges)| !edges.is_empty()).map(|(row, _)| row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;

    const CURVE: Curve = Curve { a: 1.577, b: 0.895 };

    /// How far one epoch moves the first of two tied points, 5 apart, towards the second.
    fn travel(pull: f32, push: f32) -> f32 {
        let (edges, start) = ([vec![(1, 1.0)], vec![(0, 1.0)]], [[0.0, 0.0], [3.0, 4.0]]);
        let mut crowd = Crowd::new(&edges, 0);
        let (mut points, epochs) = (start, 400);
        let mut total = 0.0;
        for _ in 0..epochs {
            let mut movers = Movers::new(&edges, &start);
            crowd.refresh(&start);
            movers.advance(&Forces {
                curve: CURVE,
                anchors: &start,
                pull,
                push: Some((&crowd, push)),
            });
            movers.write(&mut points);
            total += 0.6 * points[0][0] + 0.8 * points[0][1];
        }
        total / epochs as f32
    }

    #[test]
    fn steps_follow_the_gradients_of_the_cross_entropy() {
        let similarity =
            |d: f64| (1.0 + f64::from(CURVE.a) * d.powf(2.0 * f64::from(CURVE.b))).recip();
        let slope = |f: &dyn Fn(f64) -> f64| ((f(4.999) - f(5.001)) / 0.002) as f32;
        let (pulled, pushed) = same_at_every_level(|| (travel(1.0, 0.0), travel(0.0, 1.0)));
        assert!((pulled / slope(&|d| similarity(d).ln()) - 1.0).abs() < 1e-4);
        // Half of the samples are the point itself, which does not push.
        assert!((pushed / slope(&|d| (1.0 - similarity(d)).ln()) - 0.5).abs() < 0.06);
    }
}
