//! From the values of one record, in any format, to a document.

use std::borrow::Cow;

use super::cell::{
    is_missing, keep_first, label, language_code, scalar, split, trim, without_zero_fraction,
};
use super::dates::{self, DateOrder, Reading};
use super::layout::Layout;
use super::limits::{self, quoted, too_large};
use super::vendors::OWN_TABLE;
use super::{Column, applicants, boilerplate, markup, numbers};
use crate::Document;
use crate::corpus::{Applicant, ClassCode, Date, is_country};

/// The most problems that are noted for one record.
const MAX_NOTES: usize = 8;

/// What a row, object or XML document turned out to be.
pub enum Outcome {
    Record,
    Blank,
    /// It is skipped, for this reason.
    Bad(String),
}

/// What has been seen of one name of a layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    pub is_used: bool,
    pub day_first: bool,
    pub month_first: bool,
    pub either_order: bool,
}

impl Seen {
    pub fn merge(all: &mut [Self], more: &[Self]) {
        for (all, more) in all.iter_mut().zip(more) {
            all.is_used |= more.is_used;
            all.day_first |= more.day_first;
            all.month_first |= more.month_first;
            all.either_order |= more.either_order;
        }
    }

    pub fn order(&self) -> Option<DateOrder> {
        match (self.day_first, self.month_first) {
            (true, false) => Some(DateOrder::DayFirst),
            (false, true) => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }
}

struct Value<'a> {
    column: Column,
    rank: usize,
    text: Cow<'a, str>,
    language: Option<String>,
    /// Whether it is one item, and not a cell that may list several.
    is_item: bool,
}

/// Collects a record's values.
pub struct Draft<'a> {
    pub layout: &'a Layout,
    /// The order of day and month, by rank, where it is settled.
    orders: &'a [Option<DateOrder>],
    seen: &'a mut [Seen],
    values: Vec<Value<'a>>,
    pub notes: Vec<String>,
    /// The id that the tables of a join share.
    pub key: String,
}

impl<'a> Draft<'a> {
    pub fn new(layout: &'a Layout, orders: &'a [Option<DateOrder>], seen: &'a mut [Seen]) -> Self {
        Self {
            layout,
            orders,
            seen,
            values: Vec::with_capacity(16),
            notes: Vec::new(),
            key: String::new(),
        }
    }

    pub fn clear(&mut self) {
        self.values.clear();
    }

    pub fn note(&mut self, problem: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&problem) {
            self.notes.push(problem);
        }
    }

    /// Adds a cell, which may list several items.
    pub fn push(&mut self, rank: usize, text: impl Into<Cow<'a, str>>) {
        self.add(rank, text.into(), None, false);
    }

    pub fn push_item(&mut self, rank: usize, text: String, language: Option<&str>) {
        self.add(rank, text.into(), language.and_then(language_code), true);
    }

    fn add(&mut self, rank: usize, text: Cow<'a, str>, language: Option<String>, is_item: bool) {
        let column = self.layout.column(rank);
        if !column.is_text() && text.len() > limits::LIST {
            self.note(format!("{}, and is left out", too_large(column.name(), limits::LIST)));
        } else if !is_missing(trim(&text), column) {
            self.values.push(Value { column, rank, text, language, is_item });
        }
    }

    /// Each column takes its English values if it has any, and of those the best-ranked name's.
    pub fn finish(&mut self) -> Result<Document, String> {
        let mut values = std::mem::take(&mut self.values);
        let is_foreign =
            |value: &Value<'_>| value.language.as_ref().is_some_and(|code| code != "en");
        values.sort_by_key(|value| (value.column, is_foreign(value), value.rank));
        let mut document = Document::default();
        let is_numbered = self.identify(&values, &mut document);
        for values in values.chunk_by_mut(|a, b| a.column == b.column) {
            let Value { column, rank, language, .. } = &values[0];
            let is_best = |value: &&Value<'_>| (&value.rank, &value.language) == (rank, language);
            let count = values.iter().take_while(is_best).count();
            if *column == Column::Classes {
                document.classes = self.classes(values);
            } else if *column > Column::Kind {
                self.seen[*rank].is_used = true;
                self.fill(&mut values[..count], &mut document, is_numbered);
            }
        }
        if let (None, Some((_, language))) = (&document.language, self.layout.vendor.origin) {
            document.language = Some(language.to_owned());
        }
        if values.is_empty() {
            self.note("it has no value in any column that is read".into());
        }
        let is_total = |text: &str| {
            ["total", "totals", "grand total"].iter().any(|word| text.eq_ignore_ascii_case(word))
        };
        if document.abstract_text.is_empty()
            && (is_total(&document.id) || is_total(&document.title))
        {
            return Err("it is a row of totals".into());
        }
        Ok(document)
    }

    /// Sets the id and kind, and tells whether the id is a patent number.
    fn identify(&mut self, values: &[Value<'_>], document: &mut Document) -> bool {
        let first = |column| values.iter().find(|value| value.column == column);
        let (id, number) = (first(Column::Id), first(Column::Number));
        let number = number.filter(|number| id.is_none_or(|id| number.rank < id.rank));
        if self.layout.vendor.is_joined {
            self.key = id.map(|id| scalar(&id.text)).unwrap_or_default();
        }
        let mut code = |column| {
            let value = first(column)?;
            self.seen[value.rank].is_used = true;
            Some(trim(&value.text).to_ascii_uppercase())
        };
        let is_kind =
            |code: &String| matches!(code.as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'0'..=b'9']);
        let kind = code(Column::Kind).filter(is_kind);
        if let Some(number) = number {
            let country = code(Column::Country).filter(|code| is_country(code));
            let country = country.as_deref().or(self.layout.vendor.origin.map(|origin| origin.0));
            let first = items(number, OWN_TABLE.separators).next().unwrap_or_default();
            document.id = numbers::spell(&scalar(first), country, kind.as_deref());
        } else if let Some(id) = id {
            document.id = scalar(&id.text);
        }
        if let Some(used) = number.or(id) {
            self.seen[used.rank].is_used = true;
        }
        let own_kind = document.country().and_then(|_| numbers::kind_of(&document.id));
        document.kind = own_kind.map(str::to_owned).or(kind);
        number.is_some()
    }

    fn fill(&mut self, values: &mut [Value<'_>], document: &mut Document, is_numbered: bool) {
        let (column, first) = (values[0].column, &values[0].text);
        let listed = || values.iter().flat_map(|value| items(value, OWN_TABLE.separators));
        match column {
            Column::Language => document.language = language_code(first),
            Column::Title => document.title = text(&mut values[..1], ' '),
            Column::Abstract => {
                document.abstract_text = boilerplate::bare_abstract(text(values, ' '))
            }
            Column::Claims => document.claims = text(values, '\n'),
            Column::Description => document.description = text(values, '\n'),
            Column::PriorityDate => {
                document.priority_date =
                    listed().filter_map(|item| self.date(values[0].rank, item)).min();
            }
            Column::FilingDate => {
                document.filing_date = listed().find_map(|item| self.date(values[0].rank, item))
            }
            Column::PublicationDate => {
                document.publication_date =
                    listed().find_map(|item| self.date(values[0].rank, item));
            }
            Column::Applicants => document.applicants = self.parties(values),
            Column::Inventors => {
                document.inventors =
                    self.parties(values).into_iter().map(|party| party.name).collect();
            }
            Column::Cites if is_numbered => {
                document.cites =
                    listed().map(|number| numbers::spell(number, None, None)).collect();
            }
            Column::Cites => document.cites = listed().map(str::to_owned).collect(),
            // Every member of a family lists the same members, in any order.
            Column::Family => document.family = listed().min().map(scalar),
            Column::Label => {
                let labels: Vec<_> = values.iter().map(|value| label(&value.text)).collect();
                document.label = Some(labels.join("; "));
            }
            Column::LabelName => document.label_name = Some(trim(first).to_owned()),
            Column::Id | Column::Number | Column::Country | Column::Kind | Column::Classes => {}
        }
        if matches!(column, Column::Title | Column::Abstract) && values[0].language.is_some() {
            document.language = values[0].language.take();
        }
    }

    fn classes(&mut self, values: &[Value<'_>]) -> Vec<ClassCode> {
        let mut classes = Vec::with_capacity(values.len());
        for value in values {
            let before = classes.len();
            classes.extend(ClassCode::find_all(&value.text));
            self.seen[value.rank].is_used = true;
            if classes.len() == before {
                self.note(format!("{} holds no class code, and is left out", quoted(&value.text)));
            }
        }
        keep_first(&mut classes, |code| code);
        classes
    }

    fn date(&mut self, rank: usize, text: &str) -> Option<Date> {
        let seen = &mut self.seen[rank];
        match (dates::parse(without_zero_fraction(text)), self.orders[rank]) {
            (Some(Reading::Certain(date)), _) => Some(date),
            (Some(Reading::Only(order, date)), _) => {
                seen.day_first |= order == DateOrder::DayFirst;
                seen.month_first |= order == DateOrder::MonthFirst;
                Some(date)
            }
            (Some(Reading::Either { day_first, .. }), Some(DateOrder::DayFirst)) => Some(day_first),
            (Some(Reading::Either { month_first, .. }), Some(DateOrder::MonthFirst)) => {
                Some(month_first)
            }
            (Some(Reading::Either { day_first, .. }), None) => {
                seen.either_order = true;
                self.note(format!(
                    "the date {} is ambiguous, since its column does not settle whether the day or \
                     the month is first; only the year is kept, unless you set the date order",
                    quoted(text)
                ));
                Some(Date::in_year(day_first.year()))
            }
            (None, _) => {
                self.note(format!("{} is not a date, and is left out", quoted(text)));
                None
            }
        }
    }

    fn parties(&self, values: &[Value<'_>]) -> Vec<Applicant> {
        let vendor = self.layout.vendor;
        let mut names: Vec<String> = Vec::with_capacity(values.len());
        for value in values {
            // The markup goes first, since `&amp;` ends in a separator.
            let cell =
                markup::plain(value.text.as_ref().into(), if value.is_item { ' ' } else { '\n' });
            if value.is_item {
                names.push(cell);
                continue;
            }
            for piece in split(&cell, vendor.separators) {
                match names.last_mut() {
                    Some(name) if vendor.separators == [','] && applicants::is_suffix(piece) => {
                        name.extend([", ", piece]);
                    }
                    _ => names.push(piece.replace('\n', " ")),
                }
            }
        }
        let party = if vendor.has_addresses { without_address } else { Applicant::from };
        names.into_iter().map(party).filter(|party| !party.name.is_empty()).collect()
    }
}

/// `Acme, Inc.,San Jose,CA,US`: no space follows the commas of the address.
fn without_address(text: String) -> Applicant {
    let address = text.match_indices(',').find(|&(at, _)| !text[at + 1..].starts_with(' '));
    let (name, address) = text.split_at(address.map_or(text.len(), |(at, _)| at));
    let country = address.rsplit(',').next().filter(|code| is_country(code));
    Applicant { name: name.to_owned(), country: country.map(str::to_owned) }
}

fn text(values: &mut [Value<'_>], line_break: char) -> String {
    let whole = match values {
        [only] => std::mem::take(&mut only.text),
        _ => values.iter().map(|value| &*value.text).collect::<Vec<_>>().join("\n").into(),
    };
    boilerplate::without_tags(markup::plain(whole, line_break))
}

fn items<'v>(value: &'v Value<'_>, separators: &'v [char]) -> impl Iterator<Item = &'v str> {
    split(&value.text, if value.is_item { &[] } else { separators })
}
