//! Numbers and names as a reader wants them.

/// A title or a name is cut here, so that one odd record cannot swell a page.
const LONGEST: usize = 200;

/// `64,374`
pub fn number(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
    }
}

/// `1 category`, `2 categories`
pub fn counted(count: usize, noun: &str) -> String {
    let number = number(count);
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None if noun.ends_with(['s', 'h']) => format!("{number} {noun}es"),
        None => format!("{number} {noun}s"),
    }
}

/// `All 3 hits`, `The first 2 of 3 hits`
pub fn portion(shown: usize, total: usize, noun: &str) -> String {
    match total {
        1 => format!("The only {noun}"),
        _ if shown == total => format!("All {}", counted(total, noun)),
        _ => format!("The first {} of {}", number(shown), counted(total, noun)),
    }
}

/// A score to two places, never `-0.00`.
pub fn rounded(score: f64) -> String {
    format!("{:.2}", (100.0 * score).round() / 100.0 + 0.0)
}

/// `4.2%`, `42%`, `99.7%`
pub fn percent(share: f64) -> String {
    let near_an_end = (0.0 < share && share < 0.0995) || (0.99 < share && share < 1.0);
    format!("{:.*}%", usize::from(near_an_end), 100.0 * share)
}

/// `part` over `whole`, or 0 of nothing.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// `text`, or its start and an ellipsis.
pub fn clipped(text: &str) -> String {
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
