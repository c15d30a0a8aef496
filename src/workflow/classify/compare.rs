//! The paper's comparison: whose labels, and which field, make the best classifier?

use std::fmt;

use hashbrown::HashMap;

use super::{Assessment, Classify};
use crate::corpus::Field;
use crate::error::ensure;
use crate::metric::{Categories, Confusion, Label};
use crate::text::{Fields, Texts};
use crate::{Context, Document, Error, Result};

/// One source of labels for a list of documents. It need not label them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rater {
    name: String,
    labels: Vec<Option<String>>,
}

impl Rater {
    /// Takes a label for each document.
    pub fn new<L: Label>(name: impl Into<String>, labels: &[L]) -> Self {
        let labels = labels.iter().map(|label| Some(label.text()?.into_owned())).collect();
        Self { name: name.into(), labels }
    }

    /// Gives `documents` the labels of the records in `rated` with the same ids. It fails if one of
    /// those labels has no document.
    pub fn by_id(
        name: impl Into<String>,
        documents: &[Document],
        rated: &[Document],
    ) -> Result<Self> {
        let mut labels: HashMap<_, _> = documents.iter().map(|known| (&known.id, None)).collect();
        for Document { id, label, .. } in rated.iter().filter(|record| record.label.is_some()) {
            let unknown = || Error::Unknown { what: "id among a rater's labels", name: id.clone() };
            *labels.get_mut(id).ok_or_else(unknown)? = label.as_deref();
        }
        Ok(Self::new(name, &documents.iter().map(|known| labels[&known.id]).collect::<Vec<_>>()))
    }
}

/// Two raters on the inventions that both labelled.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// Their names.
    pub raters: [String; 2],
    /// The first one's classes against the second's. Its `kappa` is Cohen's.
    pub confusion: Confusion,
}

/// A classifier of one source's labels from one field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// A rater's name, or `common` for the labels that two or more gave and none disputes.
    pub source: String,
    /// The field that it reads.
    pub field: Field,
    /// How well it predicts that source's own labels.
    pub assessment: Assessment,
}

/// How far raters agree, and how well their labels can be learnt. It prints as a short summary.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The classes of all raters, as the agreements number them.
    pub classes: Vec<String>,
    /// Each pair of raters that have an invention in common.
    pub agreements: Vec<Agreement>,
    /// Each source with each field.
    pub variants: Vec<Variant>,
}

impl Classify {
    /// Compares `raters` with each other, and assesses a classifier of each one's labels, and of
    /// their common labels, from abstracts and from titles. A field that no text has is left out.
    pub fn compare<'a>(
        &self,
        texts: impl Into<Texts<'a>>,
        raters: &[Rater],
        context: &Context,
    ) -> Result<Comparison> {
        let texts = texts.into();
        ensure::enough("raters", raters.len(), 1)?;
        ensure::enough("documents", texts.len(), 1)?;
        for rater in raters {
            ensure::shape("labels, one per document", texts.len(), rater.labels.len())?;
        }
        let all = Categories::new(&raters.iter().flat_map(|r| &r.labels).collect::<Vec<_>>());
        let names = raters.iter().map(|rater| rater.name.as_str());
        let mut sources: Vec<_> = names.zip(all.of_rows().chunks(texts.len())).collect();

        let mut agreements = Vec::new();
        for (at, first) in sources.iter().enumerate() {
            for second in &sources[at + 1..] {
                agreements.extend(agreement(&texts, [*first, *second])?);
            }
        }
        let undisputed = |row: usize| {
            let given: Vec<_> = sources.iter().filter_map(|(_, classes)| classes[row]).collect();
            (given.len() > 1 && given.iter().all(|&class| class == given[0])).then(|| given[0])
        };
        let common: Vec<_> = (0..texts.len()).map(undisputed).collect();
        if common.iter().any(Option::is_some) {
            sources.push(("common", &common));
        }

        let filled = |&field: &Field| {
            (0..texts.len()).any(|row| !texts.text(row, field, Field::Abstract).is_empty())
        };
        let mut variants = Vec::new();
        for (source, classes) in sources {
            let labels: Vec<_> = classes.iter().map(|&class| Some(&all.names()[class?])).collect();
            for field in [Field::Abstract, Field::Title].into_iter().filter(filled) {
                let recipe = self.clone().fields(Fields::only(field));
                let assessment = recipe.run_on(texts.clone(), &labels, context)?.assessment;
                variants.push(Variant { source: source.to_owned(), field, assessment });
            }
        }
        Ok(Comparison { classes: all.names().to_vec(), agreements, variants })
    }
}

fn agreement(
    texts: &Texts<'_>,
    [first, second]: [(&str, &[Option<usize>]); 2],
) -> Result<Option<Agreement>> {
    let both = |row: usize| Some((texts.inventions().lead_of(row), first.1[row]?, second.1[row]?));
    let mut rated: Vec<_> = (0..texts.len()).filter_map(both).collect();
    rated.sort_by_key(|&(invention, ..)| invention);
    rated.dedup_by_key(|&mut (invention, ..)| invention);
    if rated.is_empty() {
        return Ok(None);
    }
    let (ours, theirs): (Vec<_>, Vec<_>) = rated.into_iter().map(|(_, a, b)| (a, b)).unzip();
    let raters = [first.0, second.0].map(str::to_owned);
    Ok(Some(Agreement { raters, confusion: Confusion::new(&ours, &theirs)? }))
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Agreement { raters: [first, second], confusion } in &self.agreements {
            let (agreed, rows) = (confusion.counts().diag().sum(), confusion.rows());
            let kappa = confusion.kappa().map_or("undefined".into(), |kappa| kappa.to_string());
            writeln!(f, "{first} and {second} agree on {agreed} of {rows}: kappa {kappa}")?;
        }
        for Variant { source, field, assessment: Assessment { confusion, .. } } in &self.variants {
            let (accuracy, f1) = (confusion.accuracy(), confusion.macro_f1());
            writeln!(f, "{source}, {field:?}: accuracy {accuracy}, macro F1 {f1}")?;
        }
        Ok(())
    }
}
