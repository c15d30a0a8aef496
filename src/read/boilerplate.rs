//! Removing what vendors and offices add to a text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::corpus::is_placeholder;

/// A copyright notice is no longer than this.
const NOTICE: usize = 250;

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// Removes Orbit's opening `(CN107823639)`, and keeps the English of `[DE] … [EN] …`.
pub fn without_tags(text: String) -> String {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\([A-Z]{2}[-A-Z/]*[0-9][-0-9/]{3,}[A-Z0-9]*\)[ \n]*"));
    static LANGUAGE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[\[(](?:EN|DE|FR|ES|PT|IT|RU|ZH|JA|KO|AR)[\])][ \n]*"));
    if !text.starts_with(['(', '[']) {
        return text;
    }
    let rest = &text[NUMBER.find(&text).map_or(0, |number| number.end())..];
    let tags: Vec<_> = LANGUAGE.find_iter(rest).collect();
    if tags.first().is_none_or(|first| first.start() > 0) {
        return rest.to_owned();
    }
    let chosen = tags.iter().position(|tag| tag.as_str().contains("EN")).unwrap_or(0);
    let end = tags.get(chosen + 1).map_or(rest.len(), |next| next.start());
    rest[tags[chosen].end()..end].trim_end().to_owned()
}

/// Removes an abstract's headings and copyright notice. A placeholder becomes empty.
pub fn bare_abstract(mut text: String) -> String {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^(?:Abstract not available for [A-Z0-9]+ ?)?",
            r"(?:Abstract of corresponding document: [A-Z0-9]+ (?:\([A-Z][0-9]?\) )?|\(57\) ?|",
            r"(?:Abstract|ABSTRACT)(?: ?[:.—] ?| - )|ABSTRACT (?:OF THE DISCLOSURE:? )?|",
            r"© ?[0-9]{4},? [^.]+\. (?:All rights reserved\. )?)",
        ))
    });
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?:NOVELTY|USE|ADVANTAGE|DETAILED DESCRIPTION|DESCRIPTION OF DRAWING\(S\)|ACTIVITY|",
            r"MECHANISM OF ACTION) - |",
            r"(?:PROBLEM TO BE SOLVED|SOLUTION|PURPOSE|CONSTITUTION|FIELD|SUBSTANCE|EFFECT): ?|",
            r"(?:SELECTED DRAWING:|COPYRIGHT:? ?\(C\)|COPYRIGHT KIPO).*",
        ))
    });
    if text.starts_with(['A', '(', '©'])
        && let Some(opening) = OPENING.find(&text)
    {
        text.drain(..opening.end());
    }
    // The search for a heading's sign is much quicker than that for the headings.
    if memchr::memchr3(b':', b'-', b'K', text.as_bytes()).is_some()
        && let Cow::Owned(bare) = HEADING.replace_all(&text, "")
    {
        text = bare;
    }
    let tail = text.ceil_char_boundary(text.len().saturating_sub(NOTICE));
    if let Some(sign) = text[tail..].find('©') {
        let before = text[..tail + sign].trim_end();
        let before = before.strip_suffix("Copyright").unwrap_or(before).trim_end();
        let has_year = text[tail + sign + '©'.len_utf8()..].trim_start().starts_with(['1', '2']);
        if has_year || before.ends_with(['.', '?', '!', ')']) {
            text.truncate(before.len());
        }
    }
    text.truncate(if is_placeholder(&text) { 0 } else { text.trim_end().len() });
    text
}
