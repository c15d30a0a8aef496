//! What a column can hold.

use std::str::FromStr;

use super::layout::key;
use crate::{Error, Result};

/// The part of a [`Document`](crate::Document) that a column fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Column {
    /// An id, kept as it is written.
    Id,
    /// A patent number, which becomes the id, spelled as in `US9572292B2`.
    Number,
    /// The office, for numbers that lack it.
    Country,
    /// The kind code.
    Kind,
    /// The language, as a code or an English name.
    Language,
    /// The title.
    Title,
    /// The abstract, or the only text.
    Abstract,
    /// The claims.
    Claims,
    /// The description.
    Description,
    /// CPC or IPC codes.
    Classes,
    /// Priority dates, of which the earliest is kept.
    PriorityDate,
    /// The filing date.
    FilingDate,
    /// The publication date.
    PublicationDate,
    /// Applicants or assignees.
    Applicants,
    /// Inventors or authors.
    Inventors,
    /// The numbers of cited patents.
    Cites,
    /// A family's id, or the list of its members.
    Family,
    /// The label.
    Label,
    /// What the label stands for.
    LabelName,
}

/// In the order of the variants.
const NAMES: [(Column, &str); 19] = [
    (Column::Id, "id"),
    (Column::Number, "number"),
    (Column::Country, "country"),
    (Column::Kind, "kind"),
    (Column::Language, "language"),
    (Column::Title, "title"),
    (Column::Abstract, "abstract"),
    (Column::Claims, "claims"),
    (Column::Description, "description"),
    (Column::Classes, "classes"),
    (Column::PriorityDate, "priority date"),
    (Column::FilingDate, "filing date"),
    (Column::PublicationDate, "publication date"),
    (Column::Applicants, "applicants"),
    (Column::Inventors, "inventors"),
    (Column::Cites, "cites"),
    (Column::Family, "family"),
    (Column::Label, "label"),
    (Column::LabelName, "label name"),
];

/// Takes a variant's name in any case, with or without spaces.
impl FromStr for Column {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = NAMES.into_iter().find(|(_, known)| key(known) == key(name));
        found
            .map(|(column, _)| column)
            .ok_or_else(|| Error::Unknown { what: "column", name: name.into() })
    }
}

impl Column {
    pub(super) fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Title | Self::Abstract | Self::Claims | Self::Description)
    }

    pub(super) fn is_date(self) -> bool {
        matches!(self, Self::PriorityDate | Self::FilingDate | Self::PublicationDate)
    }
}
