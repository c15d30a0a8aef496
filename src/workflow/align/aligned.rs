//! Topics beside an expert's categories.

use std::fmt;

use super::SearchResults;
use crate::error::ensure;
use crate::metric::{Alignment, Categories, Contingency};
use crate::workflow::topics::Findings;
use crate::{Corpus, Result};

/// A corpus's topics, and how well they agree with its labels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aligned {
    /// The topics.
    pub findings: Findings,
    /// Each record's category.
    pub categories: Categories,
    /// The scores, and the paper's Tables 6 and 7. Each invention counts once.
    pub alignment: Alignment,
    /// The search that chose the pipeline, if one did.
    pub search: Option<SearchResults>,
}

impl Aligned {
    /// Scores topics that were found in any way, such as with a guide or by a saved model.
    pub fn new(findings: Findings, corpus: &Corpus) -> Result<Self> {
        let table =
            Contingency::new(&labels_by_invention(corpus)?, findings.documents.assignments())?;
        Ok(Self {
            findings,
            categories: Categories::new(&corpus.labels()),
            alignment: table.into(),
            search: None,
        })
    }
}

/// Each invention's first label, on its lead row.
pub(crate) fn labels_by_invention(corpus: &Corpus) -> Result<Categories> {
    let categories = Categories::new(&corpus.labels());
    let mut labels = vec![None; corpus.len()];
    for row in 0..corpus.len() {
        let label = &mut labels[corpus.inventions().lead_of(row)];
        *label = label.or(categories.name_of(row));
    }
    let labels = Categories::new(&labels);
    ensure::enough("documents with a label (a column named `label`)", labels.names().len(), 1)?;
    ensure::enough("different labels", labels.names().len(), 2)?;
    Ok(labels)
}

impl fmt::Display for Aligned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.findings)?;
        writeln!(f, "topic  purity  inventions  category")?;
        for row in self.alignment.table.by_category() {
            let topic = row.topic.map_or_else(|| "-".to_owned(), |topic| topic.to_string());
            let category = row.category.replace(char::is_control, " ");
            writeln!(f, "{topic:>5}  {:6.3}  {:10}  {category}", row.purity, row.documents)?;
        }
        write!(f, "\n{}", self.alignment)?;
        self.search.iter().try_for_each(|search| write!(f, "\n\n{search}"))
    }
}
