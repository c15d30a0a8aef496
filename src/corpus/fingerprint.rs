//! What shows that two records describe one invention.

use std::num::NonZeroU64;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Document;

/// A shorter abstract may be shared by chance, so that the title must agree too.
const TELLING_ABSTRACT: usize = 100;
/// Shorter claims are a formula, such as a design's: "The ornamental design for a lamp, as shown."
const TELLING_CLAIMS: usize = 300;
const LONGEST_PLACEHOLDER: usize = 160;

/// Hashes of the patent number, the family and the text, where those tell an invention.
///
/// Among ten million records, two of 64 bits agree by chance in one corpus of 40,000.
pub fn fingerprints(document: &Document) -> [Option<NonZeroU64>; 3] {
    // Ids such as `1` or `ID12` start again in each file.
    let digits = document.id.bytes().filter(u8::is_ascii_digit).count();
    let is_number = digits >= 5 && document.country().is_some_and(|code| code != "ID");
    let family = document.family.as_deref().filter(|family| !family.is_empty());
    [
        if is_number { hash(&["number", &document.id]) } else { None },
        family.and_then(|family| hash(&["family", family])),
        of_text(document),
    ]
}

fn of_text(document: &Document) -> Option<NonZeroU64> {
    let summary = document.abstract_text.trim();
    let has_words = summary.len() >= 24 || summary.split_whitespace().nth(2).is_some();
    if !has_words || is_placeholder(summary) || summary.starts_with("The ornamental design") {
        let texts = [&document.claims, &document.description];
        hash(&["text", texts.into_iter().find(|text| text.len() >= TELLING_CLAIMS)?.trim()])
    } else if summary.len() < TELLING_ABSTRACT {
        hash(&["text", summary, document.title.trim()])
    } else {
        hash(&["text", summary])
    }
}

/// Whether an abstract only says that there is none.
pub fn is_placeholder(text: &str) -> bool {
    const PHRASES: [&str; 9] = [
        "no abstract",
        "without abstract",
        "without an abstract",
        "not have an abstract",
        "abstract not ",
        "abstract is not ",
        "abstract unavailable",
        "abstract is unavailable",
        "abstract missing",
    ];
    text.len() <= LONGEST_PLACEHOLDER && {
        let text = text.to_ascii_lowercase();
        let bare = text.trim_matches(|c: char| !c.is_alphanumeric());
        PHRASES.iter().any(|phrase| text.contains(phrase))
            || matches!(bare, "not available" | "unavailable" | "none" | "no text available")
    }
}

/// Ignores the case of ASCII letters. Phrase indexes store these hashes, so they must never change.
fn hash(texts: &[&str]) -> Option<NonZeroU64> {
    let (mut hash, mut buffer) = (0, [0; 1024]);
    for chunk in texts.iter().flat_map(|text| text.as_bytes().chunks(1024)) {
        let lower = &mut buffer[..chunk.len()];
        lower.copy_from_slice(chunk);
        lower.make_ascii_lowercase();
        hash = xxh3_64_with_seed(lower, hash);
    }
    NonZeroU64::new(hash)
}
