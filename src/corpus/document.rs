//! One patent or paper.

use serde::{Deserialize, Serialize};

use super::{ClassCode, Date};

/// A patent or a paper. A text that the source lacks is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// The publication number, or whatever else names the record.
    pub id: String,
    /// The kind code, such as `B2`.
    pub kind: Option<String>,
    /// The language of the text, as a two-letter code in lower case.
    pub language: Option<String>,
    /// The title.
    pub title: String,
    /// The abstract.
    pub abstract_text: String,
    /// The claims.
    pub claims: String,
    /// The description.
    pub description: String,
    /// CPC and IPC codes, the main one first, each once.
    pub classes: Vec<ClassCode>,
    /// The earliest priority date.
    pub priority_date: Option<Date>,
    /// The filing date.
    pub filing_date: Option<Date>,
    /// The publication date.
    pub publication_date: Option<Date>,
    /// Applicants or assignees.
    pub applicants: Vec<Applicant>,
    /// Inventors, or a paper's authors.
    pub inventors: Vec<String>,
    /// A key that the members of one patent family share.
    pub family: Option<String>,
    /// The category that an expert gave it.
    pub label: Option<String>,
}

impl Document {
    /// A document with these texts. Set the other fields afterwards.
    pub fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        abstract_text: impl Into<String>,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            abstract_text: abstract_text.into(),
            ..Self::default()
        }
    }

    /// One of its texts.
    pub fn text(&self, field: Field) -> &str {
        match field {
            Field::Title => &self.title,
            Field::Abstract => &self.abstract_text,
            Field::Claims => &self.claims,
            Field::Description => &self.description,
        }
    }

    /// The publication date or, failing that, the filing or priority date.
    pub fn date(&self) -> Option<Date> {
        self.publication_date.or(self.filing_date).or(self.priority_date)
    }
}

/// The texts of a [`Document`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// The title.
    Title,
    /// The abstract.
    Abstract,
    /// The claims.
    Claims,
    /// The description.
    Description,
}

impl Field {
    /// Every field, in reading order.
    pub const ALL: [Self; 4] = [Self::Title, Self::Abstract, Self::Claims, Self::Description];
}

/// A company or person that applied for a patent.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Applicant {
    /// The name.
    pub name: String,
    /// The country, as a two-letter code in upper case.
    pub country: Option<String>,
}

impl Applicant {
    /// An applicant whose country is not known.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), country: None }
    }
}
