//! From neighbours to the weighted graph that the map is drawn from.

use fearless_simd::prelude::*;
use rayon::prelude::*;

use crate::neighbours::{Graph, Neighbour};
use crate::numeric::forces::Edge;
use crate::numeric::math::{exp, ln};
use crate::numeric::simd::{LANES, Lanes, vectorized};

/// A row's bandwidth is within this factor of its mean distance.
const BANDWIDTH_RANGE: f32 = 1e3;
const BISECTIONS: usize = 16;
/// A lighter edge would move nothing.
const LEAST_WEIGHT: f32 = 1e-3;

/// Each query's edges to its neighbours, with the weights `exp(-(d - ρ) / σ)`.
///
/// `ρ` is the least distance above 0, and `σ` makes the weights add up to `log2(k + 1)`.
pub fn memberships(graph: &Graph) -> Vec<Vec<Edge>> {
    let is_distance = graph.measure().is_distance();
    let distance = |near: &Neighbour| if is_distance { near.score() } else { 1.0 - near.score() };
    let edges = |query| {
        let distances: Vec<_> = graph.of(query).iter().map(distance).collect();
        let ends = graph.of(query).iter().map(|near| near.row() as u32);
        ends.zip(weights(&distances)).filter(|&(_, weight)| weight >= LEAST_WEIGHT).collect()
    };
    (0..graph.len()).into_par_iter().with_min_len(256).map(edges).collect()
}

fn weights(distances: &[f32]) -> Vec<f32> {
    let Some(nearest) = distances.iter().find(|&&distance| distance > 0.0) else {
        return vec![1.0; distances.len()];
    };
    let mean = distances.iter().sum::<f32>() / distances.len() as f32;
    // The padding is too far away to have a weight.
    let mut gaps = vec![Lanes([50.0 * BANDWIDTH_RANGE; LANES]); distances.len().div_ceil(LANES)];
    for (gap, distance) in bytemuck::cast_slice_mut(&mut gaps).iter_mut().zip(distances) {
        *gap = (distance - nearest).max(0.0) / mean;
    }
    let mut weights = gaps.clone();
    vectorized!(simd => {
        let count = Lanes([distances.len() as f32 + 1.0; LANES]);
        let target = ln(count.load(simd))[0] * std::f32::consts::LOG2_E;
        let (mut low, mut high) = (BANDWIDTH_RANGE.recip(), BANDWIDTH_RANGE);
        for _ in 0..BISECTIONS {
            let (bandwidth, mut total) = ((low * high).sqrt(), 0.0);
            for (weights, gaps) in weights.iter_mut().zip(&gaps) {
                weights.store(exp(gaps.load(simd) / -bandwidth));
                total += weights.load(simd).reduce_sum();
            }
            if total > target { high = bandwidth } else { low = bandwidth }
        }
    });
    bytemuck::cast_slice(&weights)[..distances.len()].to_vec()
}

/// Gives every edge to both of its ends. Two rows that chose each other get `v + w - v w`.
pub fn union(mut edges: Vec<Vec<Edge>>) -> Vec<Vec<Edge>> {
    let own: Vec<_> = edges.iter().map(Vec::len).collect();
    for (row, &count) in own.iter().enumerate() {
        for place in 0..count {
            let (end, weight) = edges[row][place];
            edges[end as usize].push((row as u32, weight));
        }
    }
    edges.par_iter_mut().with_min_len(256).for_each(|edges| {
        edges.sort_by_key(|&(end, _)| end);
        edges.dedup_by(|(end, weight), (kept_end, kept)| {
            if end == kept_end {
                *kept = *kept + *weight - *kept * *weight;
            }
            end == kept_end
        });
    });
    edges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;

    #[test]
    fn weights_decay_from_the_nearest_and_have_a_set_sum() {
        let distances: Vec<_> = (0..31).map(|rank| rank as f32).collect();
        let weights = same_at_every_level(|| weights(&distances));
        assert_eq!(weights[..2], [1.0, 1.0]);
        assert!((weights.iter().sum::<f32>() - 5.0).abs() < 1e-2);
        assert!((weights[3] - weights[2].powi(2)).abs() < 1e-5);
    }

    #[test]
    fn the_union_is_symmetric() {
        let edges = union(vec![vec![(1, 0.5)], vec![(0, 0.5)], vec![(0, 0.25)]]);
        assert_eq!(edges, [vec![(1, 0.75), (2, 0.25)], vec![(0, 0.75)], vec![(0, 0.25)]]);
    }
}
