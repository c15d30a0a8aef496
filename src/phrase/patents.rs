//! What an index keeps of each patent.

use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::lists::{Interner, Lists, Strings};
use crate::corpus::{ClassCode, ClassLevel, Date};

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

/// All that is kept of one patent, but for its phrases.
pub(super) struct Record<'a> {
    pub patent: Patent<'a>,
    /// Hashes that any other record of the invention shares one of, or 0.
    pub marks: [u64; 3],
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
    marks: Vec<[u64; 3]>,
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
            marks: self.marks[number],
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

/// Collects one record of each invention.
#[derive(Clone, Debug, Default)]
pub(super) struct PatentsBuilder {
    patents: Patents,
    seen: HashSet<u64>,
    codes: HashMap<ClassCode, u32>,
    names: Interner,
}

impl PatentsBuilder {
    /// Adds a record, with its classes cut to `level`, unless its invention is there already.
    pub fn add(&mut self, record: &Record<'_>, level: ClassLevel) -> bool {
        let marks = record.marks.into_iter().filter(|&mark| mark != 0);
        if marks.clone().any(|mark| self.seen.contains(&mark)) {
            return false;
        }
        self.seen.extend(marks);
        self.patents.marks.push(record.marks);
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
        true
    }

    pub fn finish(self) -> Patents {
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
pub(super) fn distinct(numbers: &mut Vec<u32>) -> impl Iterator<Item = u32> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers.drain(..)
}
