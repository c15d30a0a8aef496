//! One patent or paper.

use serde::{Deserialize, Serialize};

use super::{ClassCode, Date};

/// A patent or a paper. A text that the source lacks is empty.
///
/// With serde it is a map, meant for JSON, that leaves out what is not known. The keys are the
/// fields' names, but for `abstract`, `cpc` (the classes) and `date` (of publication).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Document {
    /// The publication number, or whatever else names the record.
    pub id: String,
    /// The kind code, such as `B2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The language of the text, as a two-letter code in lower case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The title.
    pub title: String,
    /// The abstract.
    #[serde(rename = "abstract")]
    pub abstract_text: String,
    /// The claims.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub claims: String,
    /// The description.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// CPC and IPC codes, the main one first, each once.
    #[serde(rename = "cpc", skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<ClassCode>,
    /// The earliest priority date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority_date: Option<Date>,
    /// The filing date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filing_date: Option<Date>,
    /// The publication date.
    #[serde(rename = "date", skip_serializing_if = "Option::is_none")]
    pub publication_date: Option<Date>,
    /// Applicants or assignees.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub applicants: Vec<Applicant>,
    /// Inventors, or a paper's authors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inventors: Vec<String>,
    /// The numbers of the patents that it cites.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cites: Vec<String>,
    /// A key that the members of one patent family share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    /// The category that an expert gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// What the label stands for, where the label is a code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_name: Option<String>,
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

    /// The office that published it, such as `US` or `EP`, if its id is a patent number.
    pub fn country(&self) -> Option<&str> {
        let (country, number) = self.id.split_at_checked(2)?;
        let serial = number.trim_start_matches(|c: char| c.is_ascii_uppercase());
        let is_number =
            number.len() - serial.len() <= 2 && serial.starts_with(|c: char| c.is_ascii_digit());
        (is_number && is_country(country)).then_some(country)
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

/// A company or person that applied for a patent. With serde it is a string: `AREVA NP [FR]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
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

impl From<String> for Applicant {
    /// Takes a closing `[FR]` as the country.
    fn from(mut name: String) -> Self {
        let country = match name.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
            Some((bare, country)) if is_country(country) => {
                let country = country.to_owned();
                name.truncate(bare.trim_end().len());
                Some(country)
            }
            _ => None,
        };
        Self { name, country }
    }
}

impl From<Applicant> for String {
    fn from(Applicant { name, country }: Applicant) -> Self {
        match country {
            Some(country) => format!("{name} [{country}]"),
            None => name,
        }
    }
}

pub(crate) fn is_country(code: &str) -> bool {
    code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_uppercase())
}
