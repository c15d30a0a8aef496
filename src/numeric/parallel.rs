//! Cutting work into pieces for threads.

use std::ops::Range;

/// Cuts `0..len` into at most `pieces` ranges, none empty, of about equal total `cost`.
pub fn balanced_ranges(
    len: usize,
    pieces: usize,
    cost: impl Fn(usize) -> usize,
) -> Vec<Range<usize>> {
    let total: usize = (0..len).map(|i| cost(i) + 1).sum();
    let mut ranges = Vec::with_capacity(pieces);
    let (mut start, mut spent) = (0, 0);
    for i in 0..len {
        spent += cost(i) + 1;
        if spent * pieces >= total * (ranges.len() + 1) {
            ranges.push(start..i + 1);
            start = i + 1;
        }
    }
    ranges
}

/// One range per thread, or fewer if that would leave a range under `least_cost`.
///
/// The cut depends on the thread count, so it is only for work whose result does not depend on the
/// cut: integer sums, or rows that are computed one by one.
pub fn thread_ranges(
    len: usize,
    least_cost: usize,
    cost: impl Fn(usize) -> usize,
) -> Vec<Range<usize>> {
    let worthwhile = (0..len).map(&cost).sum::<usize>() / least_cost;
    balanced_ranges(len, worthwhile.clamp(1, rayon::current_num_threads()), cost)
}
