//! The 16-lane vector, and the choice of instruction set at run time.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};

pub const LANES: usize = 16;

/// One vector in memory, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: f32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

/// Compiles an expression once per instruction set, and runs the best one.
///
/// Call it inside each rayon closure, and mark every function below it `#[inline(always)]`:
/// code that is not inlined falls back to the baseline instructions.
macro_rules! vectorized {
    ($simd:pat => $kernel:expr) => {
        fearless_simd::dispatch!($crate::numeric::simd::level(), $simd => $kernel)
    };
}
pub(crate) use vectorized;

#[inline]
pub fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = testing::FORCED.get() {
        return level;
    }
    Level::new()
}

#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[Lanes], b: &[Lanes]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sum += a.load(simd) * b.load(simd);
    }
    sum.reduce_sum()
}

/// `target += scale * source`
#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, target: &mut [Lanes], scale: f32, source: &[Lanes]) {
    for (target, source) in target.iter_mut().zip(source) {
        target.store(target.load(simd) + source.load(simd) * scale);
    }
}

#[cfg(test)]
pub mod testing {
    use std::cell::Cell;
    use std::fmt::Debug;

    use fearless_simd::Level;
    use fearless_simd::prelude::*;

    thread_local! {
        pub(super) static FORCED: Cell<Option<Level>> = const { Cell::new(None) };
    }

    fn levels() -> Vec<Level> {
        let best = Level::new();
        let mut levels = vec![best, Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        {
            levels.extend(best.as_avx2().map(Simd::level));
            levels.extend(best.as_sse4_2().map(Simd::level));
        }
        levels
    }

    /// Runs `work` at each level that this processor has, and returns the one result they agree on.
    pub fn same_at_every_level<T: PartialEq + Debug + Send>(work: impl Fn() -> T + Sync) -> T {
        let run = |level| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(2);
            let pool = pool.start_handler(move |_| FORCED.set(Some(level)));
            pool.build().unwrap().install(&work)
        };
        let expected = work();
        for level in levels() {
            assert_eq!(run(level), expected, "at {level:?}");
        }
        expected
    }
}
