//! CPC and IPC codes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How finely a [`ClassCode`] divides technology, coarsest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ClassLevel {
    /// `B`
    Section,
    /// `B60`
    Class,
    /// `B60L`
    Subclass,
    /// `B60L7`
    MainGroup,
    /// `B60L7/18`
    Subgroup,
}

/// A CPC or IPC code at any level, spelled as in `B60L7/18`. Codes sort as the scheme lists them.
///
/// ```
/// use patlas::corpus::{ClassCode, ClassLevel};
///
/// let code: ClassCode = "A61K-039/12".parse()?;
/// assert_eq!(code.to_string(), "A61K39/12");
/// assert_eq!(code.at(ClassLevel::Subclass), ClassCode::parse("A61K"));
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ClassCode {
    // ASCII, padded with zero bytes. A part that the code lacks is all zeros.
    subclass: [u8; 4],
    group: u16,
    subgroup: [u8; 6],
}

impl ClassCode {
    /// Reads a code in any office's or vendor's spelling, if `text` is one: `H05K 9/002`,
    /// `H05K-009/002`, `H05K0009002`, `H05K9/002 (EP,US)`.
    pub fn parse(text: &str) -> Option<Self> {
        let (code, rest) = Self::at_start(text.trim().as_bytes())?;
        matches!(rest.trim_ascii_start(), [] | [b'(', ..]).then_some(code)
    }

    /// Every code in `text`, whatever separates them. A bare section or class counts only where
    /// it is the whole text, since `A` is also a word.
    pub fn find_all(text: &str) -> impl Iterator<Item = Self> {
        let mut rest = text.trim().as_bytes();
        std::iter::from_fn(move || {
            while !rest.is_empty() {
                if let Some((code, after)) = Self::at_start(rest)
                    && (code.level() >= ClassLevel::Subclass || text.trim().len() <= 3)
                {
                    rest = after;
                    return Some(code);
                }
                let word = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
                rest = &rest[word.max(1)..];
            }
            None
        })
    }

    /// The code that `text` starts with, and what follows it.
    fn at_start(text: &[u8]) -> Option<(Self, &[u8])> {
        let length = match text {
            [section, ..] if !matches!(section.to_ascii_uppercase(), b'A'..=b'H' | b'Y') => None,
            [_, b'0'..=b'9', b'0'..=b'9', letter, ..] if letter.is_ascii_alphabetic() => Some(4),
            [_, b'0'..=b'9', b'0'..=b'9', ..] => Some(3),
            _ => text.first().map(|_| 1),
        }?;
        let mut code = Self { subclass: [0; 4], group: 0, subgroup: [0; 6] };
        code.subclass[..length].copy_from_slice(&text[..length]);
        code.subclass.make_ascii_uppercase();
        let mut rest = &text[length..];
        if let (4, Some((group, subgroup, after))) = (length, split_groups(rest)) {
            code.group = group.iter().fold(0, |sum, digit| sum * 10 + u16::from(digit - b'0'));
            // A subgroup is a decimal fraction of at least two places.
            let places = subgroup.iter().rposition(|&digit| digit != b'0').map_or(0, |i| i + 1);
            if code.group > 0 && !subgroup.is_empty() {
                code.subgroup[..2].fill(b'0');
                code.subgroup[..places].copy_from_slice(&subgroup[..places]);
            }
            rest = after;
        }
        (!rest.first().is_some_and(u8::is_ascii_alphanumeric)).then_some((code, rest))
    }

    /// The finest level that it names.
    pub fn level(&self) -> ClassLevel {
        match (self.subclass, self.group, self.subgroup[0]) {
            ([_, 0, ..], ..) => ClassLevel::Section,
            ([.., 0], ..) => ClassLevel::Class,
            (_, 0, _) => ClassLevel::Subclass,
            (.., 0) => ClassLevel::MainGroup,
            _ => ClassLevel::Subgroup,
        }
    }

    /// The code above this one at `level`, unless this one is coarser than that.
    pub fn at(&self, level: ClassLevel) -> Option<Self> {
        let mut code = self.clone();
        match level {
            ClassLevel::Section => code.subclass[1..].fill(0),
            ClassLevel::Class => code.subclass[3] = 0,
            _ => {}
        }
        if level < ClassLevel::MainGroup {
            code.group = 0;
        }
        if level < ClassLevel::Subgroup {
            code.subgroup = [0; 6];
        }
        (level <= self.level()).then_some(code)
    }

    /// Whether it is `ancestor` or lies below it. `B60L7/00` heads its main group; how other
    /// subgroups nest cannot be told from their codes.
    pub fn is_within(&self, ancestor: &Self) -> bool {
        let heads_group = ancestor.subgroup == *b"00\0\0\0\0";
        let level = if heads_group { ClassLevel::MainGroup } else { ancestor.level() };
        self.at(level) == ancestor.at(level)
    }
}

/// The digits of the main group and subgroup that `text` starts with, and what follows them.
fn split_groups(text: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    fn digits(text: &[u8]) -> (&[u8], &[u8]) {
        text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
    }
    let (group, rest) = digits(text.strip_prefix(b"-").unwrap_or(text).trim_ascii_start());
    let (group, subgroup, rest) = match rest.trim_ascii_start() {
        [b'/' | b':', rest @ ..] => {
            let (subgroup, rest) = digits(rest.trim_ascii_start());
            (group, subgroup, rest)
        }
        // Without a slash, the main group is padded to four places.
        _ if group.len() > 4 && text[0].is_ascii_digit() => (&group[..4], &group[4..], rest),
        _ => (group, &[][..], rest),
    };
    ((1..=4).contains(&group.len()) && subgroup.len() <= 6).then_some((group, subgroup, rest))
}

impl fmt::Display for ClassCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from(self.clone()))
    }
}

impl fmt::Debug for ClassCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<ClassCode> for String {
    fn from(code: ClassCode) -> Self {
        let letter = |byte: u8| (byte != 0).then_some(char::from(byte));
        let mut text: Self = code.subclass.into_iter().map_while(letter).collect();
        if code.level() >= ClassLevel::MainGroup {
            text += &code.group.to_string();
        }
        if code.level() == ClassLevel::Subgroup {
            text.push('/');
            text.extend(code.subgroup.into_iter().map_while(letter));
        }
        text
    }
}

impl FromStr for ClassCode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| Error::Unknown { what: "class code", name: text.into() })
    }
}

impl TryFrom<String> for ClassCode {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
