//! Joining the tables of PatentsView or PATSTAT.
//!
//! The tables come in any order of rows and are too large to hold. So the filter runs first, and
//! only the records that it keeps are gathered.

use hashbrown::{HashMap, HashSet};

use super::cell::keep_first;
use super::input::Input;
use super::pass::{Pass, Record};
use super::{Column, Reader};
use crate::corpus::{FileReport, Filter, Problem};
use crate::{Context, Document, Result};

/// The tables of one vendor: the parts of the one that has a row per record, and the others.
pub struct Join {
    main: Vec<Input>,
    others: Vec<Input>,
}

impl Join {
    /// Takes the tables of the first input's vendor from `inputs`, unless they are all parts of one.
    pub fn take(inputs: &mut Vec<Input>) -> Option<Self> {
        let vendor = inputs.first()?.layout.vendor;
        let belongs = |input: &Input| {
            input.layout.vendor.is_joined && input.layout.vendor.name == vendor.name
        };
        let fitness = |table: &Input| {
            let has = |wanted| table.layout.columns().any(|column| column == wanted);
            [Column::PublicationDate, Column::Country, Column::Title, Column::Abstract].map(has)
        };
        let all = || inputs.iter().filter(|input| belongs(input)).map(fitness);
        let best = all().max().filter(|&best| all().any(|other| other != best))?;
        let (main, others) =
            inputs.extract_if(.., |input| belongs(input)).partition(|table| fitness(table) == best);
        Some(Self { main, others })
    }

    pub fn read(
        &self,
        reader: &Reader,
        context: &Context,
        files: &mut Vec<FileReport>,
    ) -> Result<Vec<Document>> {
        let pass = |table| Pass::new(table, reader.date_order);
        let (own, spread) = reader.filter.split_for_join();
        let mut matches = Vec::new();
        for (filter, columns) in spread.iter().zip(SPREAD).filter(|(f, _)| **f != Filter::default())
        {
            let mut keys = HashSet::new();
            let tables = self.main.iter().chain(&self.others);
            for table in tables.filter(|table| table.layout.columns().any(columns)) {
                let keep = |record: &Record| filter.matches(&record.document);
                pass(table)?
                    .run(table, context, &keep, &mut |record| _ = keys.insert(record.key))?;
            }
            matches.push(keys);
        }

        let (mut documents, mut rows) = (Vec::new(), HashMap::new());
        for table in &self.main {
            let keep = |record: &Record| {
                own.matches(&record.document)
                    && matches.iter().all(|keys| keys.contains(&record.key))
            };
            let mut sink = |record: Record| {
                rows.entry(record.key).or_insert(documents.len());
                documents.push(record.document);
            };
            files.push(pass(table)?.run(table, context, &keep, &mut sink)?.finish(table, reader)?);
        }

        // With a filter, a row without a partner is expected. Without one, it is a problem.
        let is_filtered = reader.filter != Filter::default();
        let last_main = files.len() - 1;
        for table in &self.others {
            let mut orphans = FileReport::default();
            let keep = |record: &Record| !is_filtered || rows.contains_key(&record.key);
            let mut sink = |record: Record| match rows.get(&record.key) {
                Some(&row) => absorb(&mut documents[row], record.document),
                None => orphans.note(Problem {
                    line: Some(record.line),
                    message: "skipped, since the main table has no row with its id".into(),
                }),
            };
            let mut report =
                pass(table)?.run(table, context, &keep, &mut sink)?.finish(table, reader)?;
            report.format += " (joined)";
            report.records -= orphans.problem_count;
            report.skipped += orphans.problem_count;
            report.problem_count += orphans.problem_count - orphans.problems.len();
            orphans.problems.into_iter().for_each(|problem| report.note(problem));
            files.push(report);
        }

        // A title's language may have matched where the abstract's, which counts, does not.
        let gathered = documents.len();
        documents.retain(|document| reader.filter.matches(document));
        let late = (gathered - documents.len()).min(files[last_main].records);
        files[last_main].records -= late;
        files[last_main].filtered_out += late;
        documents.iter_mut().for_each(|document| keep_first(&mut document.classes, |code| code));
        Ok(documents)
    }
}

/// The columns that can meet a condition on class, on phrase, on language and on applicant.
const SPREAD: [fn(Column) -> bool; 4] = [
    |column| column == Column::Classes,
    Column::is_text,
    |_| true,
    |column| column == Column::Applicants,
];

fn absorb(document: &mut Document, part: Document) {
    if part.language.is_some() && (document.language.is_none() || !part.abstract_text.is_empty()) {
        document.language = part.language;
    }
    for (text, more) in [
        (&mut document.title, part.title),
        (&mut document.abstract_text, part.abstract_text),
        (&mut document.claims, part.claims),
        (&mut document.description, part.description),
    ] {
        if text.is_empty() {
            *text = more;
        }
    }
    document.classes.extend(part.classes);
    document.applicants.extend(part.applicants);
    document.inventors.extend(part.inventors);
    document.priority_date = document.priority_date.or(part.priority_date);
    document.filing_date = document.filing_date.or(part.filing_date);
    document.family = document.family.take().or(part.family);
    document.label = document.label.take().or(part.label);
}
