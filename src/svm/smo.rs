//! Sequential minimal optimisation of the dual problem, on libsvm's scale: minimise `α'Kα / 2`
//! with each `α` in [0, 1] and their sum at `nu` times their number.
//!
//! Each step moves weight from one example to another. The pair is chosen with second-order
//! information (Fan, Chen and Lin, 2005).

use super::cache::KernelCache;
use super::require_finite;
use crate::error::ensure;
use crate::{Context, Result};

/// Stands in for a curvature that is not positive, as with the sigmoid kernel or twin examples.
const LEAST_CURVATURE: f64 = 1e-12;
/// A violation below this share of the gradient is rounding, whatever the tolerance.
const ROUNDING: f64 = 1e-12;
const MAX_STEPS: usize = 10_000_000;
const STEPS_PER_REPORT: usize = 256;

pub struct Solution {
    pub alphas: Vec<f64>,
    pub rho: f64,
}

pub fn solve(
    kernel: &mut KernelCache<'_>,
    nu: f64,
    tolerance: f64,
    context: &Context,
) -> Result<Solution> {
    let diagonal = kernel.diagonal();
    let diagonal = diagonal.values();
    diagonal.iter().copied().try_for_each(require_finite)?;
    let mut dual = Dual::start(kernel, diagonal.len(), nu, context)?;

    for step in 0.. {
        ensure::limit("the number of solver steps", step, MAX_STEPS)?;
        if step % STEPS_PER_REPORT == 0 {
            context.step("finding the boundary", step, MAX_STEPS)?;
        }
        let Some(i) = dual.taker() else { break };
        let row_i = kernel.row(i);
        let row_i = row_i.values();
        let curvature = |j: usize| {
            let sum = f64::from(diagonal[i]) + f64::from(diagonal[j]) - 2.0 * f64::from(row_i[j]);
            if sum > 0.0 { sum } else { LEAST_CURVATURE }
        };
        let Some(j) = dual.giver(i, curvature, tolerance) else { break };

        let Dual { alphas, gradient } = &mut dual;
        let room = 1.0 - alphas[i];
        let moved = ((gradient[j] - gradient[i]) / curvature(j)).min(room).min(alphas[j]);
        alphas[i] = if moved == room { 1.0 } else { alphas[i] + moved };
        alphas[j] -= moved;
        for ((slope, &to), &from) in gradient.iter_mut().zip(row_i).zip(kernel.row(j).values()) {
            *slope += moved * (f64::from(to) - f64::from(from));
        }
    }
    dual.gradient.iter().try_for_each(|&slope| require_finite(slope as f32))?;
    Ok(Solution { rho: dual.rho(), alphas: dual.alphas })
}

struct Dual {
    alphas: Vec<f64>,
    /// `Kα`
    gradient: Vec<f64>,
}

impl Dual {
    /// Fills the first examples, as libsvm does, so that the two agree even where the problem has
    /// several minima.
    fn start(kernel: &mut KernelCache<'_>, len: usize, nu: f64, context: &Context) -> Result<Self> {
        let total = nu * len as f64;
        let alphas: Vec<_> = (0..len).map(|i| (total - i as f64).clamp(0.0, 1.0)).collect();
        let mut gradient = vec![0.0; len];
        let filled = total.ceil() as usize;
        for (i, alpha) in alphas.iter().enumerate().take(filled) {
            context.step("comparing examples", i, filled)?;
            for (slope, &value) in gradient.iter_mut().zip(kernel.row(i).values()) {
                *slope += alpha * f64::from(value);
            }
        }
        Ok(Self { alphas, gradient })
    }

    fn examples(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.alphas.iter().copied().zip(self.gradient.iter().copied())
    }

    /// The example of lowest gradient that can take more weight; the last of equals.
    fn taker(&self) -> Option<usize> {
        let (mut taker, mut lowest) = (None, f64::INFINITY);
        for (i, (alpha, slope)) in self.examples().enumerate() {
            if slope <= lowest && alpha < 1.0 {
                (taker, lowest) = (Some(i), slope);
            }
        }
        taker
    }

    /// The example whose weight, moved to `taker`, lowers the objective most. There is none once
    /// no gradient exceeds the taker's by `tolerance`.
    fn giver(
        &self,
        taker: usize,
        curvature: impl Fn(usize) -> f64,
        tolerance: f64,
    ) -> Option<usize> {
        let lowest = self.gradient[taker];
        let (mut giver, mut best_gain, mut violation) = (None, 0.0, 0.0_f64);
        for (j, (alpha, slope)) in self.examples().enumerate() {
            let excess = slope - lowest;
            if alpha > 0.0 && excess > 0.0 {
                violation = violation.max(excess);
                let gain = excess * excess / curvature(j);
                if gain >= best_gain {
                    (giver, best_gain) = (Some(j), gain);
                }
            }
        }
        giver.filter(|_| violation >= tolerance.max(ROUNDING * lowest.abs()))
    }

    /// The level of the boundary: that of the examples on it or, if there are none, midway between
    /// those outside and those inside.
    fn rho(&self) -> f64 {
        let slopes = |holds: fn(f64) -> bool| {
            self.examples().filter(move |&(alpha, _)| holds(alpha)).map(|(_, slope)| slope)
        };
        let on = slopes(|alpha| alpha > 0.0 && alpha < 1.0);
        if let count @ 1.. = on.clone().count() {
            return on.sum::<f64>() / count as f64;
        }
        let outside = slopes(|alpha| alpha == 1.0).fold(f64::NEG_INFINITY, f64::max);
        // With nu = 1 no example is inside, and the boundary touches the innermost.
        let inside = slopes(|alpha| alpha == 0.0).reduce(f64::min).unwrap_or(outside);
        outside.midpoint(inside)
    }
}
