//! What an index keeps of each patent.

use std::num::NonZeroU64;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::lists::{Interner, Lists, Strings};
use crate::corpus::{ClassCode, ClassLevel, Date, Inventions};

/// A patent that uses a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patent<'a> {
    /// Its number.
    pub id: &'a str,
    /// Its title.
    pub title: &'a str,
    /// Its [`Document::date`](crate::Document::date).
    pub date: Option<Date>,
}

/// Hashes, one of which any other record of the invention shares.
pub(super) type Marks = [Option<NonZeroU64>; 3];

/// All that is kept of one patent, but for its phrases.
pub(super) struct Record<'a> {
    pub patent: Patent<'a>,
    pub marks: Marks,
    pub has_abstract: bool,
    pub classes: Vec<ClassCode>,
    pub applicants: Vec<&'a str>,
    pub inventors: Vec<&'a str>,
}

/// Records, stored by column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Patents {
    ids: Strings,
    titles: Strings,
    pub dates: Vec<Option<Date>>,
    /// With whether it has an abstract.
    marks: Vec<(Marks, bool)>,
    /// The marks of the records that were left out, which may still link later ones.
    pub links: Vec<Marks>,
    pub classes: Lists,
    pub applicants: Lists,
    pub inventors: Lists,
    /// The codes of the patents, and every code above them.
    pub codes: Vec<ClassCode>,
    pub names: Strings,
}

impl Patents {
    pub fn len(&self) -> usize {
        self.dates.len()
    }

    pub fn patent(&self, number: usize) -> Patent<'_> {
        Patent {
            id: self.ids.get(number),
            title: self.titles.get(number),
            date: self.dates[number],
        }
    }

    pub fn record(&self, number: usize) -> Record<'_> {
        let names = |lists: &Lists| {
            lists.get(number).iter().map(|&name| self.names.get(name as usize)).collect()
        };
        Record {
            patent: self.patent(number),
            marks: self.marks[number].0,
            has_abstract: self.marks[number].1,
            classes: self
                .classes
                .get(number)
                .iter()
                .map(|&code| self.codes[code as usize].clone())
                .collect(),
            applicants: names(&self.applicants),
            inventors: names(&self.inventors),
        }
    }

    /// Each patent's classes with those above them and, at the top, one more number for any class.
    pub fn lineages(&self) -> Lists {
        let numbers: HashMap<_, _> = self.codes.iter().zip(0_u32..).collect();
        let above: Vec<Vec<u32>> = self
            .codes
            .iter()
            .map(|code| lineage(code).map(|code| numbers[&code]).collect())
            .collect();
        let (mut lineages, mut of_patent) = (Lists::default(), Vec::new());
        for classes in self.classes.iter() {
            of_patent.extend(classes.iter().flat_map(|&code| &above[code as usize]));
            of_patent.extend(classes.first().map(|_| self.codes.len() as u32));
            lineages.push(distinct(&mut of_patent));
        }
        lineages
    }

    pub fn is_whole(&self) -> bool {
        let texts = [&self.ids, &self.titles]
            .iter()
            .all(|texts| texts.is_whole() && texts.len() == self.len());
        let people = [&self.applicants, &self.inventors]
            .iter()
            .all(|people| people.fits(self.len(), self.names.len()));
        texts
            && people
            && self.names.is_whole()
            && self.marks.len() == self.len()
            && self.classes.fits(self.len(), self.codes.len())
    }
}

/// Collects records, and keeps the best of each invention.
#[derive(Clone, Debug, Default)]
pub(super) struct PatentsBuilder {
    patents: Patents,
    codes: HashMap<ClassCode, u32>,
    names: Interner,
}

impl PatentsBuilder {
    pub fn len(&self) -> usize {
        self.patents.len()
    }

    /// Adds a record, with its classes cut to `level`.
    pub fn add(&mut self, record: &Record<'_>, level: ClassLevel) {
        self.patents.marks.push((record.marks, record.has_abstract));
        self.patents.ids.push(record.patent.id);
        self.patents.titles.push(record.patent.title);
        self.patents.dates.push(record.patent.date);

        // A code that stops short of the level is all that some offices give, so it stays as it is.
        let cut = record.classes.iter().map(|code| code.at(level).unwrap_or_else(|| code.clone()));
        let mut numbers: Vec<_> = cut.map(|code| self.code_number(&code)).collect();
        self.patents.classes.push(distinct(&mut numbers));
        for (people, lists) in [
            (&record.applicants, &mut self.patents.applicants),
            (&record.inventors, &mut self.patents.inventors),
        ] {
            numbers.extend(people.iter().map(|name| self.names.number(name)));
            lists.push(distinct(&mut numbers));
        }
    }

    pub fn link(&mut self, links: &[Marks]) {
        self.patents.links.extend(links);
    }

    /// Keeps one record of each invention: the first with class codes and an abstract, if there is
    /// one. Returns those, and their numbers among all.
    pub fn finish(self, level: ClassLevel) -> (Patents, Vec<usize>) {
        let all = self.into_patents();
        let marks: Vec<_> = all.marks.iter().map(|(marks, _)| marks).chain(&all.links).collect();
        let numbered = marks
            .iter()
            .enumerate()
            .flat_map(|(row, marks)| marks.iter().flatten().map(move |&mark| (mark, row)));
        let flaws = |row| {
            all.marks.get(row).map_or([true; 3], |&(_, has_abstract)| {
                [false, all.classes.get(row).is_empty(), !has_abstract]
            })
        };
        let inventions = Inventions::joining(marks.len(), numbered.collect(), flaws);
        let kept: Vec<_> = (0..all.len()).filter(|&row| inventions.lead_of(row) == row).collect();

        let mut best = Self::default();
        kept.iter().for_each(|&row| best.add(&all.record(row), level));
        let links = (0..marks.len()).filter(|&row| marks[row] != marks[inventions.lead_of(row)]);
        best.patents.links = distinct(&mut links.map(|row| *marks[row]).collect()).collect();
        (best.into_patents(), kept)
    }

    fn into_patents(self) -> Patents {
        Patents { names: self.names.strings, ..self.patents }
    }

    fn code_number(&mut self, code: &ClassCode) -> u32 {
        if let Some(&number) = self.codes.get(code) {
            return number;
        }
        for above in lineage(code) {
            self.codes.entry(above).or_insert_with_key(|above| {
                self.patents.codes.push(above.clone());
                self.patents.codes.len() as u32 - 1
            });
        }
        self.codes[code]
    }
}

/// `code` and the codes above it.
fn lineage(code: &ClassCode) -> impl Iterator<Item = ClassCode> {
    use ClassLevel::{Class, MainGroup, Section, Subclass, Subgroup};
    [Section, Class, Subclass, MainGroup, Subgroup].into_iter().filter_map(|level| code.at(level))
}

/// Empties `numbers`, giving each once and in order.
pub(super) fn distinct<T: Ord>(numbers: &mut Vec<T>) -> impl Iterator<Item = T> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers.drain(..)
}
