//! The records behind an index.

use serde::{Deserialize, Serialize};

use crate::corpus::Inventions;
use crate::error::ensure;
use crate::{Document, Error, Result};

/// Every record, without claims and description, and the invention that it belongs to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Catalogue {
    pub documents: Vec<Document>,
    /// Each record's invention, which is a row of the index.
    pub invention_of: Vec<usize>,
    /// Each invention's records, the one whose text was indexed first.
    pub records_of: Vec<Vec<usize>>,
}

impl Catalogue {
    pub fn new(documents: &[Document], inventions: &Inventions) -> Self {
        let brief = |document: &Document| Document {
            claims: String::new(),
            description: String::new(),
            ..document.clone()
        };
        let leads = (0..documents.len()).map(|row| inventions.lead_of(row)).collect();
        Self::group(documents.iter().map(brief).collect(), leads)
    }

    fn group(documents: Vec<Document>, leads: Vec<usize>) -> Self {
        let (own, others): (Vec<_>, Vec<_>) = (0..leads.len()).partition(|&row| leads[row] == row);
        let invention_of: Vec<_> =
            leads.iter().map(|lead| own.partition_point(|row| row < lead)).collect();
        let mut records_of: Vec<_> = own.iter().map(|&row| vec![row]).collect();
        others.into_iter().for_each(|row| records_of[invention_of[row]].push(row));
        Self { documents, invention_of, records_of }
    }

    /// The first record with this id or, failing that, with these letters and digits in any case.
    pub fn row_of(&self, id: &str) -> Result<usize> {
        fn bare(id: &str) -> impl Iterator<Item = char> {
            id.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_uppercase())
        }
        let ids = || self.documents.iter().map(|document| document.id.as_str());
        (ids().position(|other| other == id))
            .or_else(|| {
                ids().position(|other| bare(id).next().is_some() && bare(other).eq(bare(id)))
            })
            .ok_or_else(|| Error::Unknown { what: "patent id", name: id.to_owned() })
    }

    /// The records of an invention.
    pub fn family(&self, invention: usize) -> impl Iterator<Item = &Document> + Clone {
        self.records_of[invention].iter().map(|&row| &self.documents[row])
    }
}

/// A record goes as JSON, since it leaves out what is not known and the file format cannot.
#[derive(Serialize, Deserialize)]
struct Stored(Vec<(String, usize)>);

impl From<Catalogue> for Stored {
    fn from(Catalogue { documents, invention_of, records_of }: Catalogue) -> Self {
        let json = |document| serde_json::to_string(&document).expect("a document is valid JSON");
        let leads = invention_of.into_iter().map(|invention| records_of[invention][0]);
        Self(documents.into_iter().map(json).zip(leads).collect())
    }
}

impl TryFrom<Stored> for Catalogue {
    type Error = Error;

    fn try_from(Stored(records): Stored) -> Result<Self> {
        let (texts, leads): (Vec<_>, Vec<_>) = records.into_iter().unzip();
        let led = leads.iter().all(|&lead| leads.get(lead) == Some(&lead));
        ensure::valid(led, "a record belongs to no invention")?;
        let documents: Result<_, _> = texts.iter().map(|text| serde_json::from_str(text)).collect();
        Ok(Self::group(documents.or(Err(Error::Invalid { what: "a record is damaged" }))?, leads))
    }
}
