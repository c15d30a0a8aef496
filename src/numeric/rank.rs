//! Rankings that break ties by id.

/// The `count` pairs of largest score, largest first. Of equal scores, the lower id comes first.
pub fn largest(scores: impl IntoIterator<Item = (usize, f32)>, count: usize) -> Vec<(usize, f32)> {
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let mut scores: Vec<_> = scores.into_iter().collect();
    if count < scores.len() {
        scores.select_nth_unstable_by(count, order);
        scores.truncate(count);
    }
    scores.sort_unstable_by(order);
    scores
}

/// The place of the largest score, the first of equals, or 0 if there is none.
#[inline]
pub fn place_of_largest(scores: impl IntoIterator<Item = f32>) -> usize {
    let larger = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    scores.into_iter().enumerate().fold((0, f32::NEG_INFINITY), larger).0
}
