//! What class codes mean.

use hashbrown::HashMap;

use crate::corpus::{ClassCode, ClassLevel};

/// The titles of class codes, from `(code, title)` pairs. Pairs without a valid code are skipped.
///
/// ```
/// use patlas::phrase::ClassTitles;
///
/// let titles: ClassTitles = [["B60L 7/00", "Electric brakes"]].into_iter().collect();
/// assert_eq!(titles.of(&"B60L7".parse()?), Some("Electric brakes"));
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassTitles(HashMap<ClassCode, String>);

impl ClassTitles {
    /// The title of `code`, if the table has it.
    pub fn of(&self, code: &ClassCode) -> Option<&str> {
        self.0.get(&as_listed(code.clone())).map(String::as_str)
    }
}

impl<S: Into<String> + AsRef<str>> FromIterator<[S; 2]> for ClassTitles {
    fn from_iter<I: IntoIterator<Item = [S; 2]>>(pairs: I) -> Self {
        let entry = |[code, title]: [S; 2]| {
            Some((as_listed(ClassCode::parse(code.as_ref())?), title.into()))
        };
        Self(pairs.into_iter().filter_map(entry).collect())
    }
}

/// The main group `B60L7` and its head `B60L7/00` have one title.
fn as_listed(code: ClassCode) -> ClassCode {
    code.at(ClassLevel::MainGroup).filter(|group| group.is_within(&code)).unwrap_or(code)
}
