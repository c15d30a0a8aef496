//! Moving the points until their similarities on the map match the graph's weights.

use crate::numeric::forces::{Crowd, Curve, Edge, Forces, Movers, Point};
use crate::{Context, Result};

/// The first epoch's learning rate, which falls to 0 in a straight line.
const RATE: f32 = 0.5;
/// The paper draws an edge from each of its ends, and moves both ends each time.
const PULLS: f32 = 2.0;
/// Negative samples per edge drawn. Twice the usual 5 keeps more false neighbours apart.
const PUSHES: f32 = 10.0;

const SETTLING_RATE: f32 = 0.25;
const SETTLING_EPOCHS: usize = 100;

/// The least-squares fit to a similarity that is 1 up to `min_distance` and then decays as `e^-d`.
pub fn curve(min_distance: f32) -> Curve {
    let (mut a, mut b) = (1.0_f64, 1.0_f64);
    // Gauss-Newton steps, each halved so that it cannot overshoot.
    for _ in 0..40 {
        let [mut aa, mut ab, mut bb, mut a_error, mut b_error] = [0.0; 5];
        for distance in (1..300).map(|step| f64::from(step) * 3.0 / 299.0) {
            let power = distance.powf(2.0 * b);
            let similarity = (1.0 + a * power).recip();
            let error = (f64::from(min_distance) - distance).exp().min(1.0) - similarity;
            let by_a = -power * similarity * similarity;
            let by_b = by_a * a * 2.0 * distance.ln();
            (aa, ab, bb) = (aa + by_a * by_a, ab + by_a * by_b, bb + by_b * by_b);
            (a_error, b_error) = (a_error + by_a * error, b_error + by_b * error);
        }
        let determinant = aa * bb - ab * ab;
        a += 0.5 * (bb * a_error - ab * b_error) / determinant;
        b += 0.5 * (aa * b_error - ab * a_error) / determinant;
    }
    // Rounding hides the last bits, in which platforms' `powf` differ.
    let round = |value: f64| ((value * 1e3).round() / 1e3) as f32;
    Curve { a: round(a), b: round(b) }
}

/// Lowers the cross-entropy between the symmetric `edges` and the map.
pub fn optimize(
    points: &mut [Point],
    edges: &[Vec<Edge>],
    curve: Curve,
    epochs: usize,
    seed: u64,
    context: &Context,
) -> Result<()> {
    let (mut movers, mut crowd) = (Movers::new(edges, points), Crowd::new(edges, seed));
    for (epoch, rate) in falling(RATE, epochs).enumerate() {
        crowd.refresh(points);
        let push = Some((&crowd, PUSHES * rate));
        movers.advance(&Forces { curve, anchors: points, pull: PULLS * rate, push });
        movers.write(points);
        context.step("laying out", epoch + 1, epochs)?;
    }
    Ok(())
}

/// Places new points by their `edges` to the fixed `anchors`, or at `outside` if they have none.
///
/// Each starts at its neighbours' mean, which may lie between clusters, and is pulled from there
/// into one. Nothing pushes, so a point's place depends on neither chance nor the other new points.
pub fn settle(edges: &[Vec<Edge>], anchors: &[Point], curve: Curve, outside: Point) -> Vec<Point> {
    let mean = |edges: &Vec<Edge>| {
        let total: f32 = edges.iter().map(|(_, weight)| weight).sum();
        let along = |axis: usize| {
            edges.iter().map(|&(end, weight)| anchors[end as usize][axis] * weight / total).sum()
        };
        if edges.is_empty() { outside } else { [along(0), along(1)] }
    };
    let mut points: Vec<_> = edges.iter().map(mean).collect();
    let mut movers = Movers::new(edges, &points);
    for pull in falling(SETTLING_RATE, SETTLING_EPOCHS) {
        movers.advance(&Forces { curve, anchors, pull, push: None });
    }
    movers.write(&mut points);
    points
}

fn falling(first: f32, epochs: usize) -> impl Iterator<Item = f32> {
    (0..epochs).map(move |epoch| first * (1.0 - epoch as f32 / epochs as f32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_is_that_of_umap_learn() {
        for (min_distance, a, b) in
            [(0.0, 1.933, 0.79), (0.1, 1.577, 0.895), (0.5, 0.583, 1.334), (1.0, 0.115, 1.929)]
        {
            let found = curve(min_distance);
            assert!((found.a - a).abs() < 2e-3 && (found.b - b).abs() < 2e-3, "{found:?}");
        }
    }
}
