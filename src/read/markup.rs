//! Removing HTML, TeX and odd white space.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::workbook::CELL_BREAK;

/// Tags that may stand inside a word, as in `H<sub>2</sub>O`.
const INLINE_TAGS: &str =
    "a b i u em strong sub sup sb sp inf span font mark italic bold sc smallcaps";
const BLOCK_TAGS: &str =
    "p br div li ul ol h1 h2 h3 h4 table tr td th img abstract heading title claim claim-text";

/// HTML's commoner entities, and the names that the USPTO has for Greek letters.
#[rustfmt::skip]
const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", ' '),
    ("thinsp", ' '), ("ensp", ' '), ("emsp", ' '), ("ndash", '–'), ("mdash", '—'), ("minus", '−'),
    ("lsquo", '‘'), ("rsquo", '’'), ("ldquo", '“'), ("rdquo", '”'), ("prime", '′'), ("hellip", '…'),
    ("deg", '°'), ("plusmn", '±'), ("times", '×'), ("middot", '·'), ("le", '≤'), ("ge", '≥'),
    ("micro", 'µ'), ("copy", '©'), ("reg", '®'), ("trade", '™'), ("sup2", '²'), ("sup3", '³'),
    ("auml", 'ä'), ("ouml", 'ö'), ("uuml", 'ü'), ("Auml", 'Ä'), ("Ouml", 'Ö'), ("Uuml", 'Ü'),
    ("szlig", 'ß'), ("aacute", 'á'), ("eacute", 'é'), ("iacute", 'í'), ("oacute", 'ó'),
    ("uacute", 'ú'), ("Eacute", 'É'), ("agrave", 'à'), ("egrave", 'è'), ("ccedil", 'ç'),
    ("ntilde", 'ñ'), ("aring", 'å'), ("oslash", 'ø'), ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'),
    ("delta", 'δ'), ("epsilon", 'ε'), ("theta", 'θ'), ("lambda", 'λ'), ("mu", 'μ'), ("pi", 'π'),
    ("sigma", 'σ'), ("phi", 'φ'), ("omega", 'ω'), ("Delta", 'Δ'), ("Omega", 'Ω'), ("agr", 'α'),
    ("bgr", 'β'), ("ggr", 'γ'), ("dgr", 'δ'), ("lgr", 'λ'), ("mgr", 'μ'),
];

/// The character that `&name;` stands for.
pub fn entity(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES.iter().find(|(known, _)| *known == name).map(|&(_, c)| c);
    };
    let code = match number.strip_prefix(['x', 'X']) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => number.parse(),
    };
    char::from_u32(code.ok()?)
}

/// `text` without markup, with one space between words and `line_break` between lines.
pub fn plain(text: Cow<'_, str>, line_break: char) -> String {
    if ordinary_length(text.as_bytes()) == text.len() && text.trim_ascii().len() == text.len() {
        return text.into_owned();
    }
    let (plain, may_hide_markup) = without_html(&without_tex(&text), line_break);
    // Exports escape their own markup: `&lt;sub&gt;`, `&amp;amp;`.
    if may_hide_markup { without_html(&plain, line_break).0 } else { plain }
}

/// How many bytes at the start are printable ASCII that needs no work.
fn ordinary_length(bytes: &[u8]) -> usize {
    const LANES: usize = 32;
    let is_special = |byte: u8, next: u8| {
        let is_markup = (byte == b'<') | (byte == b'&') | (byte == b'\\') | (byte == b'$');
        // As a signed number, a byte above ASCII is below the space too.
        (byte.cast_signed() < 0x20) | is_markup | ((byte == b' ') & (next == b' '))
    };
    let mut at = 0;
    // Without an early exit, the compiler makes this test a few vector instructions.
    while let Some(window) = bytes[at..].first_chunk::<{ LANES + 1 }>()
        && !(0..LANES).fold(false, |found, i| found | is_special(window[i], window[i + 1]))
    {
        at += LANES;
    }
    let special = |&i: &usize| is_special(bytes[i], bytes.get(i + 1).copied().unwrap_or(0));
    (at..bytes.len()).find(special).unwrap_or(bytes.len())
}

/// Also tells whether an entity gave a `<` or `&`.
fn without_html(mut rest: &str, line_break: char) -> (String, bool) {
    let (mut plain, mut may_hide_markup) = (String::with_capacity(rest.len()), false);
    let is_open = |plain: &str| plain.is_empty() || plain.ends_with([' ', '\n']);
    loop {
        let (run, special) = rest.split_at(ordinary_length(rest.as_bytes()));
        plain.push_str(if is_open(&plain) { run.trim_ascii_start() } else { run });
        let Some(first) = special.chars().next() else { break };
        let (c, length) = markup_at(special).unwrap_or((Some(first), first.len_utf8()));
        may_hide_markup |= first == '&' && length > 1 && matches!(c, Some('<' | '&'));
        rest = &special[length..];
        match c {
            Some('\n' | '\r' | CELL_BREAK) if !plain.is_empty() => {
                plain.truncate(plain.trim_ascii_end().len());
                plain.push(line_break);
            }
            Some(c) if c.is_whitespace() || c.is_control() => {
                if !is_open(&plain) {
                    plain.push(' ');
                }
            }
            None | Some('\u{ad}' | '\u{200b}' | '\u{feff}') => {}
            Some(c) => plain.push(c),
        }
    }
    plain.truncate(plain.trim_ascii_end().len());
    (plain, may_hide_markup)
}

/// What the markup at the start of `text` stands for, and its length.
fn markup_at(text: &str) -> Option<(Option<char>, usize)> {
    let inside = |close: u8, longest: usize| {
        let end = memchr::memchr(close, &text.as_bytes()[..text.len().min(longest)])?;
        text.get(1..end)
    };
    match text.as_bytes()[0] {
        b'&' => inside(b';', 12).and_then(|name| Some((Some(entity(name)?), name.len() + 2))),
        b'<' => inside(b'>', 500).and_then(|tag| Some((tag_gap(tag)?, tag.len() + 2))),
        // A terminal's colour code.
        0x1b => inside(b'm', 16).map(|code| (None, code.len() + 2)),
        _ => None,
    }
}

/// What stands for `<tag>`, if it is one: `a<b and c>d` and the Miller index `<110>` are text.
fn tag_gap(tag: &str) -> Option<Option<char>> {
    let bare = tag.trim_start_matches('/').trim_end_matches(['/', ' ']);
    let (name, attributes) = bare.split_once(' ').unwrap_or((bare, ""));
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":-_".contains(&byte));
    let has_attributes = attributes.contains("=\"") || attributes.contains("='");
    let local = name.rsplit(':').next().unwrap_or(name);
    let is_among = |tags: &str| tags.split(' ').any(|known| known.eq_ignore_ascii_case(local));
    if !is_name || !(attributes.is_empty() || has_attributes) {
        None
    } else if is_among(INLINE_TAGS) {
        Some(None)
    } else if is_among(BLOCK_TAGS) {
        Some(Some('\n'))
    } else {
        (has_attributes || tag.starts_with('/') || tag.ends_with('/') || local != name)
            .then_some(Some(' '))
    }
}

fn without_tex(text: &str) -> Cow<'_, str> {
    // Prices and Windows paths have `$` and `\` too.
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\\[a-z]+\{|\{\\[a-z]|\\['"`^~%]|\$[^$ ]*[\\^_][^$]*\$|\$[A-Za-z]\$"#)
            .expect("a valid pattern")
    });
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"\\(?:cite[a-z]*|ref|url)\{[^}]*\}|\\([a-zA-Z]+)(\{)?|\\([%&_#$ ])|\\.|[${}]|(~)",
        )
        .expect("a valid pattern")
    });
    if memchr::memchr2(b'\\', b'$', text.as_bytes()).is_none() || !SIGN.is_match(text) {
        return text.into();
    }
    TOKEN.replace_all(text, |token: &Captures<'_>| {
        match [1, 2, 3, 4].map(|group| token.get(group)) {
            [Some(command), None, ..] => entity(command.as_str()).unwrap_or(' ').to_string(),
            [_, _, Some(escaped), _] => escaped.as_str().to_owned(),
            [.., Some(_tie)] => " ".to_owned(),
            _ => String::new(),
        }
    })
}
