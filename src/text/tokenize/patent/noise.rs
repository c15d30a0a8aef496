//! What stands in a patent's text but is no part of it.
//!
//! Each function looks at the start of its text, and only a bounded way ahead.

use crate::text::affix::{is_listed, strip_start};

/// Headings of abstracting services that are also ordinary words, and so need a `:` or ` -`.
const HEADINGS: [&str; 14] = [
    "ABSTRACT",
    "ACTIVITY",
    "ADVANTAGE",
    "ADVANTAGES",
    "CONSTITUTION",
    "EFFECT",
    "FIELD",
    "MECHANISM OF ACTION",
    "NOVELTY",
    "PROBLEM",
    "PURPOSE",
    "SOLUTION",
    "SUBSTANCE",
    "USE",
];
const FIXED_PHRASES: [&str; 10] = [
    "All rights reserved",
    "All Rights Reserved",
    "DESCRIPTION OF DRAWING(S)",
    "DESCRIPTION OF DRAWINGS",
    "DETAILED DESCRIPTION",
    "PROBLEM TO BE SOLVED",
    "Problem to be solved",
    "SELECTED DRAWING",
    "SEQ ID NO",
    "TECHNOLOGY FOCUS",
];
/// Names that look like reference signs.
const NAMES: [&str; 16] = [
    "1D", "2D", "3D", "4D", "6D", "2G", "3G", "4G", "5G", "6G", "4K", "8K", "H2", "N2", "O2", "O3",
];
const UNITS: [&str; 23] = [
    "st", "nd", "rd", "th", "nm", "um", "μm", "mm", "cm", "km", "mg", "kg", "ml", "ms", "min",
    "Hz", "kHz", "MHz", "GHz", "kV", "kW", "MPa", "wt",
];
/// TeX commands whose argument is no prose.
const TEX_KEYS: [&str; 9] =
    ["begin", "cite", "citep", "citet", "end", "href", "label", "ref", "url"];
const LOOK_AHEAD: usize = 400;

/// The length of the noise that `text` starts with.
#[inline]
pub fn length(text: &str, at_break: bool) -> Option<usize> {
    match text.as_bytes() {
        [b'<', ..] => tag(text, "<", ">"),
        [b'&', ..] => tag(text, "&lt;", "&gt;").or_else(|| entity(text)),
        [b'\\', ..] => tex_command(text),
        [b'#', ..] => placeholder(text),
        [b'(', ..] => copyright(text).or_else(|| reference_signs(text)),
        [b'h', b't', b't', b'p', ..] | [b'w', b'w', b'w', b'.', ..] => web_address(text),
        [b'A'..=b'Z', b'A'..=b'Z', ..] | [b'A', b'l', ..] | [b'C', b'o', b'p', ..] | [b'P', ..] => {
            heading(text, at_break).or_else(|| copyright(text))
        }
        [0xc2, 0xa9, ..] => copyright(text),
        _ => None,
    }
}

/// Whether a word is like `12a`, `2nd` or `10mm`.
#[inline]
pub fn is_sign_or_quantity(word: &str) -> bool {
    if !word.as_bytes()[0].is_ascii_digit() {
        return false;
    }
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');

    unit.len() == 1 && !is_listed(word, &NAMES) || is_listed(unit, &UNITS)
}

/// A list such as `(8, 12a; S1)`.
fn reference_signs(text: &str) -> Option<usize> {
    let is_sign = |sign: &str| {
        let digits = sign.trim_matches(|c: char| c.is_ascii_alphabetic());
        sign.len() <= digits.len() + 1
            && !digits.is_empty()
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && !NAMES.contains(&sign)
    };
    let (inside, _) = near(&text[1..]).split_once(')')?;
    let signs = inside.split([',', ';', ' ', '-', '.', '\'', '′']).filter(|sign| !sign.is_empty());
    signs.into_iter().all(is_sign).then_some(inside.len() + 2)
}

/// A tag, but not the middle of `a<b and c>d`.
fn tag(text: &str, open: &str, close: &str) -> Option<usize> {
    let (inside, _) = near(text.strip_prefix(open)?).split_once(close)?;
    let body = inside.trim_start_matches(['/', '?']).trim_end_matches(['/', '?', ' ']);
    let (name, attributes) = body.split_once(' ').unwrap_or((body, ""));
    let named = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":-_".contains(&byte));
    let assigns = attributes.split_once('=').is_some_and(|(key, _)| !key.contains([' ', '<']));
    (named && (attributes.is_empty() || assigns)).then_some(open.len() + inside.len() + close.len())
}

fn entity(text: &str) -> Option<usize> {
    let name = text[1..].bytes().take(10).take_while(|&b| b.is_ascii_alphanumeric() || b == b'#');
    let length = name.count();
    (length > 1 && text[1 + length..].starts_with(';')).then_some(length + 2)
}

/// What stands for a drawing or table, such as `##STR00001##` or `# imgabs0 #`.
fn placeholder(text: &str) -> Option<usize> {
    [("##", "##"), ("# imgabs", " #")].into_iter().find_map(|(open, close)| {
        let (name, _) = near(text.strip_prefix(open)?).split_once(close)?;
        let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_name.then_some(open.len() + name.len() + close.len())
    })
}

fn tex_command(text: &str) -> Option<usize> {
    let end = 1 + text[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let has_key = TEX_KEYS.contains(&&text[1..end]) && text[end..].starts_with('{');
    let key = if has_key { near(&text[end..]).find('}').unwrap_or(0) } else { 0 };
    Some(end + key)
}

fn web_address(text: &str) -> Option<usize> {
    let is_address = ["http://", "https://", "www."].iter().any(|start| text.starts_with(start));
    is_address.then(|| text.bytes().take_while(u8::is_ascii_graphic).count())
}

fn heading(text: &str, at_break: bool) -> Option<usize> {
    let labels = |heading: &&&str| {
        let rest = strip_start(text, heading);
        rest.is_some_and(|rest| {
            [":", " :", " - ", " – ", "]"].iter().any(|end| rest.starts_with(end))
        })
    };
    let fixed = FIXED_PHRASES.iter().find(|phrase| strip_start(text, phrase).is_some());
    // Within a title in capitals, `SALINE SOLUTION: ...` is no heading.
    let heading = || HEADINGS.iter().find(labels).filter(|&&word| at_break || word == "NOVELTY");
    fixed.or_else(heading).map(|found| found.len())
}

/// A copyright mark, with the year and the names that follow it.
fn copyright(text: &str) -> Option<usize> {
    const LONGEST_OWNER: usize = 8;
    let marks = ["©", "(C)", "(c)", "COPYRIGHT", "Copyright", "Published by"];
    let mark = marks.into_iter().find(|mark| strip_start(text, mark).is_some())?;
    let rest = near(&text[mark.len()..]);
    let dated = |text: &str| {
        let text = text.trim_start_matches([':', ' ', '©', '(', 'C', 'c', ')']);
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        digits == 4 && (text.starts_with("19") || text.starts_with("20"))
    };
    if !(matches!(mark, "©" | "Published by") || dated(rest) || rest.starts_with(" KIPO")) {
        return None;
    }
    let mut length = mark.len();
    for word in rest.split_inclusive([' ', '\n']).take(LONGEST_OWNER) {
        if word.starts_with(char::is_lowercase) {
            break;
        }
        length += word.len();
        if word.ends_with(". ") || word.ends_with('\n') {
            break;
        }
    }
    Some(length)
}

fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(LOOK_AHEAD)]
}
