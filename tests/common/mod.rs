//! Helpers that several test files share.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::fmt::Debug;

/// Runs `work` on 1, 2 and 5 threads, and returns the one result they agree on.
pub fn same_on_any_threads<T: PartialEq + Debug + Send>(work: impl Fn() -> T + Sync) -> T {
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let expected = on(1).install(&work);
    for threads in [2, 5] {
        assert!(on(threads).install(&work) == expected, "differs on {threads} threads");
    }
    expected
}

/// Asserts that `result` is an error whose message holds `cause`.
#[track_caller]
pub fn assert_fails<T>(result: patlas::Result<T>, cause: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(cause), "{message:?} does not name {cause:?}");
}

#[track_caller]
pub fn assert_close(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// Property tests that try the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
