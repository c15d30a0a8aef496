//! Where a technical word ends, and how it is spelled.

use std::borrow::Cow;

use crate::text::affix::{is_listed, strip_start};

/// How sources open and close a subscript or superscript. A longer mark comes before its prefix.
const SCRIPTS: [(&str, &str); 14] = [
    ("<sub>", "</sub>"),
    ("<sup>", "</sup>"),
    ("<SUB>", "</SUB>"),
    ("<SUP>", "</SUP>"),
    ("<SB>", "</SB>"),
    ("<SP>", "</SP>"),
    ("<inf>", "</inf>"),
    ("&lt;sub&gt;", "&lt;/sub&gt;"),
    ("&lt;sup&gt;", "&lt;/sup&gt;"),
    (".sub.", ""),
    (".sup.", ""),
    ("$_{", "}$"),
    ("$_", "$"),
    ("_{", "}"),
];
const LONGEST_SCRIPT: usize = 12;
const SOFT_HYPHEN: char = '\u{ad}';

/// The length of the word that `text` starts with, or 0.
#[inline]
pub fn length(text: &str) -> usize {
    let (mut part, mut end) = (0, run(text));
    while end > 0
        && let Some(link) = link(&text[part..end], &text[end..])
    {
        part = end + link;
        end = part + run(&text[part..]);
    }
    end
}

/// The length of the letters and digits that `text` starts with.
#[inline]
fn run(text: &str) -> usize {
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let rest = &text[ascii..];
    if rest.as_bytes().first().is_none_or(u8::is_ascii) {
        return ascii;
    }
    ascii + rest.find(|c| !is_letter(c)).unwrap_or(rest.len())
}

/// The length of what `rest` starts with, if that ties the part `before` to what follows.
#[inline]
fn link(before: &str, rest: &str) -> Option<usize> {
    let mark = rest.chars().next()?;
    let after = &rest[mark.len_utf8()..];
    let next = || &after[..run(after)];
    let ties = match mark {
        ' ' => false,
        '.' | ',' if before.ends_with(|c: char| c.is_ascii_digit()) && is_number(before) => {
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            if mark == '.' { digits > 0 } else { digits == 3 }
        }
        '+' | '#' if matches!(before, "C" | "c" | "F") => {
            let name = ["++", "#"].into_iter().find(|name| rest.starts_with(name))?;
            return Some(name.len());
        }
        '&' if is_capitals(before) && after.starts_with("amp;") => {
            let after = &after["amp;".len()..];
            return is_capitals(&after[..run(after)]).then_some("&amp;".len());
        }
        '&' if is_capitals(before) && is_capitals(next()) => true,
        '/' => before.len() == 1 && next().len() == 1 && is_capitals(before) && is_capitals(next()),
        '\'' | '’' => before.ends_with('n') && next() == "t",
        '.' if !after.starts_with('s') => false,
        '<' | '.' | '$' | '_' | '&' => return script(rest),
        _ => is_hyphen(mark) && hyphen_ties(before, next()),
    };
    ties.then_some(mark.len_utf8())
}

fn script(text: &str) -> Option<usize> {
    SCRIPTS.iter().find_map(|(open, close)| {
        let inside = strip_start(text, open)?;
        if close.is_empty() {
            return (run(inside) > 0).then_some(open.len());
        }
        let in_formula = |byte: &u8| byte.is_ascii_alphanumeric() || b".+-".contains(byte);
        let length = inside.bytes().take(LONGEST_SCRIPT).take_while(in_formula).count();
        inside[length..].starts_with(close).then_some(open.len() + length + close.len())
    })
}

fn hyphen_ties(before: &str, after: &str) -> bool {
    if before.is_empty() || after.is_empty() {
        return false;
    }
    if is_number(after) {
        return before.starts_with(char::is_uppercase);
    }
    let mut letters = before.chars();
    let one_letter = letters.next().is_some_and(char::is_alphabetic) && letters.next().is_none();
    one_letter && before != "a"
        || before.len() == 2 && is_listed(after, &["ion", "ions", "fi"])
        || closes_up(before, after)
}

/// Whether the two are also written with no hyphen.
fn closes_up(before: &str, after: &str) -> bool {
    // In capitals these two are cobalt, carbon monoxide and bismuth.
    let prefix = matches!(before, "co" | "bi")
        || is_listed(before, &["non", "pre", "re", "de", "un", "semi"]);
    prefix && after.starts_with(char::is_alphabetic)
        || matches!((before, after), ("1" | "2" | "3" | "4", "D" | "d"))
        || before.eq_ignore_ascii_case("wi") && after.eq_ignore_ascii_case("fi")
}

/// A token without its markup, and in one spelling.
pub fn spell(token: &str) -> Cow<'_, str> {
    if token.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Cow::Borrowed(token);
    }
    let mut word = String::with_capacity(token.len());
    let mut rest = token;
    while let Some(character) = rest.chars().next() {
        let mut marks = SCRIPTS.iter().flat_map(|&(open, close)| [open, close]);
        if character.is_ascii_punctuation()
            && let Some(mark) = marks.find(|mark| strip_start(rest, mark).is_some())
        {
            rest = &rest[mark.len()..];
            continue;
        }
        rest = &rest[character.len_utf8()..];
        match character {
            '&' => {
                word.push('&');
                rest = rest.strip_prefix("amp;").unwrap_or(rest);
            }
            SOFT_HYPHEN => {}
            _ if is_hyphen(character) && closes_up(&word, rest) => {}
            'ﬀ'..='ﬄ' => {
                word.push_str(["ff", "fi", "fl", "ffi", "ffl"][character as usize - 'ﬀ' as usize])
            }
            _ => word.push(plain_form(character)),
        }
    }
    Cow::Owned(word)
}

fn plain_form(character: char) -> char {
    let shifted = |from: char, to: u8| char::from(to + (character as u32 - from as u32) as u8);
    match character {
        '₀'..='₉' => shifted('₀', b'0'),
        '²'..='³' => shifted('²', b'2'),
        '０'..='ｚ' => shifted('０', b'0'),
        'µ' => 'μ',
        '’' => '\'',
        _ if is_hyphen(character) => '-',
        _ => character,
    }
}

/// Whether it can be part of a word: a letter, a digit or an accent.
#[inline]
pub fn is_letter(character: char) -> bool {
    character.is_alphanumeric() && !is_unspaced(character)
        || matches!(character, '\u{300}'..='\u{36f}' | SOFT_HYPHEN)
}

/// Whether it is a Chinese, Japanese or Korean letter.
#[inline]
pub fn is_unspaced(character: char) -> bool {
    matches!(character, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '\u{3400}'..='\u{9fff}' | '가'..='힣'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

pub fn is_hyphen(character: char) -> bool {
    matches!(character, '-' | '\u{2010}' | '\u{2011}')
}

pub fn is_lone_s(text: &str) -> bool {
    matches!(&text[..run(text)], "s" | "S")
}

fn is_number(part: &str) -> bool {
    !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_capitals(part: &str) -> bool {
    (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_uppercase())
}
