//! Where the points start: a spectral layout of each connected part of the graph.

use std::cmp::Reverse;

use rand::RngExt;

use crate::numeric::forces::{Edge, Point};
use crate::numeric::lanczos::Lanczos;
use crate::numeric::random::stream;
use crate::numeric::sparse::Sparse;
use crate::{Context, Result};

/// The side of the square that a connected graph starts in.
const SIDE: f32 = 10.0;
/// The space between two parts.
const GAP: f32 = 1.0;
/// A smaller part untangles itself from any start.
const LEAST_SPECTRAL: usize = 32;
/// The epochs mend a rough start, so the solver need not converge.
const TOLERANCE: f64 = 1e-2;
const MOST_PASSES: usize = 20;

/// Gives each part a square, with an area by its size. Rows with no edges stay at the origin.
pub fn layout(edges: &[Vec<Edge>], seed: u64, context: &Context) -> Result<Vec<Point>> {
    let parts = parts(edges);
    let side = |part: &[usize]| SIDE * (part.len() as f32 / edges.len() as f32).sqrt();
    let width = parts.iter().map(|part| (side(part) + GAP).powi(2)).sum::<f32>().sqrt();
    let mut points = vec![[0.0; 2]; edges.len()];
    // The squares stand on shelves, largest first.
    let (mut corner, mut top) = ([0.0_f32; 2], 0.0_f32);
    for part in &parts {
        if corner[0] + side(part) / 2.0 > width {
            corner = [0.0, top];
        }
        let coordinates = if part.len() < LEAST_SPECTRAL {
            let mut random = stream(seed, [part[0] as u64]);
            part.iter().map(|_| random.random()).collect()
        } else {
            eigenmap(edges, part, seed, context)?
        };
        // Ranks, as a tight knot of rows can take up an eigenvector and leave the rest in a heap.
        for axis in 0..2 {
            let mut order: Vec<_> = (0..part.len()).collect();
            order.sort_by(|&a, &b| coordinates[a][axis].total_cmp(&coordinates[b][axis]));
            for (rank, member) in order.into_iter().enumerate() {
                points[part[member]][axis] =
                    corner[axis] + side(part) * rank as f32 / part.len() as f32;
            }
        }
        corner[0] += side(part) + GAP;
        top = top.max(corner[1] + side(part) + GAP);
    }
    Ok(points)
}

/// The rising rows of each connected part, largest part first.
fn parts(edges: &[Vec<Edge>]) -> Vec<Vec<usize>> {
    let mut seen: Vec<_> = edges.iter().map(Vec::is_empty).collect();
    let mut parts = Vec::new();
    for first in 0..edges.len() {
        let (mut part, mut waiting) = (Vec::new(), vec![first]);
        while let Some(row) = waiting.pop() {
            if !std::mem::replace(&mut seen[row], true) {
                part.push(row);
                waiting.extend(
                    edges[row].iter().map(|&(end, _)| end as usize).filter(|&end| !seen[end]),
                );
            }
        }
        if !part.is_empty() {
            part.sort_unstable();
            parts.push(part);
        }
    }
    parts.sort_by_key(|part| Reverse(part.len()));
    parts
}

/// The Laplacian eigenmap of one part: the second and third eigenvectors of `D^-½ W D^-½`, times `D^-½`.
fn eigenmap(
    edges: &[Vec<Edge>],
    part: &[usize],
    seed: u64,
    context: &Context,
) -> Result<Vec<Point>> {
    let degree = |row: usize| edges[row].iter().map(|(_, weight)| weight).sum::<f32>();
    let scales: Vec<_> = part.iter().map(|&row| degree(row).sqrt().recip()).collect();
    let (mut offsets, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for (&row, scale) in part.iter().zip(&scales) {
        for &(end, weight) in &edges[row] {
            let column = part.partition_point(|&member| member < end as usize);
            columns.push(column as u32);
            values.push(weight * (scale * scales[column]));
        }
        offsets.push(columns.len());
    }
    let matrix = Sparse::new(part.len(), &offsets, &columns, &values);
    let lanczos = Lanczos { count: 3, tolerance: TOLERANCE, most_passes: MOST_PASSES, seed };
    let pairs =
        lanczos.solve(part.len(), &mut |block| matrix.times_rows(block), &context.silent())?;
    let point = |(member, scale)| [1, 2].map(|axis| pairs.vectors.values(member)[axis] * scale);
    Ok(scales.iter().enumerate().map(point).collect())
}
