//! Trying a word against lists of beginnings and endings.
//!
//! These look at one byte before they compare the rest, which spares most of a list a call.

#[inline]
pub fn strip_start<'a>(word: &'a str, start: &str) -> Option<&'a str> {
    (word.as_bytes().first() == start.as_bytes().first()).then(|| word.strip_prefix(start))?
}

#[inline]
pub fn strip_end<'a>(word: &'a str, end: &str) -> Option<&'a str> {
    (word.as_bytes().last() == end.as_bytes().last()).then(|| word.strip_suffix(end))?
}

#[inline]
pub fn ends_with_any(word: &str, ends: &[&str]) -> bool {
    ends.iter().any(|end| strip_end(word, end).is_some())
}

/// Whether `word` is in `list`, in any ASCII letter case.
#[inline]
pub fn is_listed(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}
