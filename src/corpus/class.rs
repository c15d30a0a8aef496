//! CPC and IPC codes.

use std::fmt;

use serde::{Deserialize, Serialize};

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

/// A CPC or IPC code at any level, spelled as in `B60L7/18`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassCode(Box<str>);

impl ClassCode {
    /// Reads a code, if `text` is one.
    pub fn parse(text: &str) -> Option<Self> {
        let code: String = text.split_whitespace().collect();
        let is_code =
            code.is_ascii() && code.starts_with(['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'Y']);
        is_code.then(|| Self(code.into()))
    }

    /// The code above this one at `level`, unless this one is coarser than that.
    pub fn at(&self, level: ClassLevel) -> Option<Self> {
        let end = match level {
            ClassLevel::Section => 1,
            ClassLevel::Class => 3,
            ClassLevel::Subclass => 4,
            ClassLevel::MainGroup => self.0.find('/').unwrap_or(self.0.len()).max(5),
            ClassLevel::Subgroup => self.0.find('/').map(|_| self.0.len())?,
        };
        self.0.get(..end).map(|code| Self(code.into()))
    }

    /// Whether it is `ancestor` or lies below it.
    pub fn is_within(&self, ancestor: &Self) -> bool {
        use ClassLevel::{Class, MainGroup, Section, Subclass, Subgroup};
        [Section, Class, Subclass, MainGroup, Subgroup]
            .into_iter()
            .any(|level| self.at(level).as_ref() == Some(ancestor))
    }
}

impl fmt::Display for ClassCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
