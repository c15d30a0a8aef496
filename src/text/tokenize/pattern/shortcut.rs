//! Knowing most matches of an expression without running it.
//!
//! An expression for words cannot match white space, and treats the letters `a` to `z` alike. Then
//! text can be cut at each character that it cannot match, and a piece of letters alone is a
//! token or not by its length.

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::numeric::chunks::is_space;

/// One bit for each ASCII character.
type AsciiSet = u128;

const LOWER_CASE: AsciiSet = ((1 << 26) - 1) << b'a';
const LONGEST_WORD: usize = 63;

/// What a byte is to the expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// No match holds it, or depends on it.
    Separator,
    /// The expression cannot tell it from `a`.
    Letter,
    Other,
}

#[derive(Clone, Debug)]
pub struct Shortcut {
    roles: [Role; 256],
    /// One bit for each length at which letters are one match. At the others they hold none.
    matching_lengths: u64,
}

impl Shortcut {
    pub fn of(regex: &Regex) -> Option<Self> {
        let mut sets = Vec::new();
        collect_sets(&regex_syntax::parse(regex.as_str()).ok()?, &mut sets)?;
        let roles = std::array::from_fn(|byte| role(byte, &sets));
        let splits_at_spaces =
            (0..128).filter(|&b| is_space(b)).all(|b| roles[usize::from(b)] == Role::Separator);
        let letters_are_alike = sets.iter().all(|set| matches!(set & LOWER_CASE, 0 | LOWER_CASE));

        let mut matching_lengths = 0;
        for length in 1..=LONGEST_WORD {
            match regex.find_iter(&"a".repeat(length)).find(|found| !found.is_empty()) {
                Some(found) if found.len() == length => matching_lengths |= 1 << length,
                Some(_) => return None,
                None => {}
            }
        }
        (splits_at_spaces && letters_are_alike).then_some(Self { roles, matching_lengths })
    }

    #[inline]
    pub fn role(&self, byte: u8) -> Role {
        self.roles[usize::from(byte)]
    }

    /// Whether this many letters are a token, if that is known.
    #[inline]
    pub fn matches_letters(&self, length: usize) -> Option<bool> {
        (length <= LONGEST_WORD).then(|| self.matching_lengths >> length & 1 == 1)
    }
}

fn role(byte: usize, sets: &[AsciiSet]) -> Role {
    if byte >= 128 {
        Role::Other
    } else if sets.iter().all(|set| set >> byte & 1 == 0) {
        Role::Separator
    } else if sets.iter().all(|set| set >> byte & 1 == set >> b'a' & 1) {
        Role::Letter
    } else {
        Role::Other
    }
}

/// Gathers each set of characters that the expression tests for. Fails on an anchor such as `^`,
/// which would hold at the edge of every piece.
fn collect_sets(expression: &Hir, sets: &mut Vec<AsciiSet>) -> Option<()> {
    match expression.kind() {
        HirKind::Literal(literal) => {
            sets.extend(literal.0.iter().map(|&byte| set_of(|member| member == byte)));
        }
        HirKind::Class(Class::Unicode(class)) => sets.push(set_of(|byte| {
            class.iter().any(|range| (range.start()..=range.end()).contains(&char::from(byte)))
        })),
        HirKind::Class(Class::Bytes(class)) => sets.push(set_of(|byte| {
            class.iter().any(|range| (range.start()..=range.end()).contains(&byte))
        })),
        HirKind::Look(Look::WordUnicode | Look::WordAscii) => {
            sets.push(set_of(regex_syntax::is_word_byte))
        }
        HirKind::Look(_) => return None,
        parts => parts.subs().iter().try_for_each(|part| collect_sets(part, sets))?,
    }
    Some(())
}

fn set_of(holds: impl Fn(u8) -> bool) -> AsciiSet {
    (0..128).map(|byte| AsciiSet::from(holds(byte)) << byte).sum()
}
