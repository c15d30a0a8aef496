//! Which labelled records are learnt from.

use hashbrown::HashMap;

use crate::Result;
use crate::corpus::Inventions;
use crate::error::ensure;
use crate::metric::{Categories, count_classes};
use crate::text::{Analyzer, Terms, Texts};

/// One record for each invention and each class that it was given.
pub struct Examples {
    /// Their rows among the records, in order.
    pub rows: Vec<usize>,
    pub classes: Vec<usize>,
    pub class_count: usize,
    pub inventions: Inventions,
    pub terms: Terms,
    /// For each labelled record, the example that stands for it.
    pub of_records: Vec<Option<usize>>,
}

impl Examples {
    pub fn new(texts: &Texts<'_>, labels: &Categories, analyzer: &Analyzer) -> Result<Self> {
        let labels = labels.of_rows();
        ensure::shape("labels, one per document", texts.len(), labels.len())?;
        let key = |row: usize| Some((texts.inventions().lead_of(row), labels[row]?));
        let mut chosen = HashMap::new();
        // An invention's lead goes first, since it is the one with an abstract.
        for row in texts.inventions().lead_rows().into_iter().chain(0..texts.len()) {
            key(row).map(|key| chosen.entry(key).or_insert(row));
        }
        let mut rows: Vec<_> = chosen.values().copied().collect();
        rows.sort_unstable();
        ensure::enough("documents with a label", rows.len(), 4)?;

        let classes: Vec<_> = rows.iter().filter_map(|&row| labels[row]).collect();
        let mut sizes = vec![0; count_classes(classes.iter().copied())?];
        classes.iter().for_each(|&class| sizes[class] += 1);
        let testable = sizes.iter().filter(|&&size| size > 1).count();
        ensure::enough("classes with two or more inventions", testable, 2)?;

        let example = |row| rows.binary_search(&chosen[&key(row)?]).ok();
        let of_records = (0..texts.len()).map(example).collect();
        let texts = texts.select(&rows);
        Ok(Self {
            inventions: texts.inventions().clone(),
            terms: analyzer.analyze(texts)?,
            class_count: sizes.len(),
            rows,
            classes,
            of_records,
        })
    }
}
