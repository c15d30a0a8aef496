//! Documents grouped by topic, category, year or applicant, and one grouping against another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::draft::Draft;
use crate::TopicId;
use crate::report::figure::{Grid, Label, Mark, colour};
use crate::report::wording::{clipped, counted, number, percent, share};

/// The most rows or columns of a figure, and the most small figures of one kind.
const MOST_DRAWN: usize = 36;

/// Some documents, and what they have in common.
#[derive(Clone)]
pub struct Group {
    pub label: Label,
    pub rows: Vec<usize>,
}

/// A topic's number, name and colour, which are the same in every figure.
pub fn topic_label(topic: TopicId, name: &str) -> Label {
    let label = Label::coloured(clipped(&format!("{topic} · {name}")), colour::nth(topic.index()));
    Label { short: Some(topic.to_string()), ..label }
}

/// The label of the class or category at `place`.
pub fn class_label(place: usize, name: &str) -> Label {
    Label::coloured(clipped(name), colour::nth(place))
}

/// The places of the largest groups that there is room to draw, in order.
pub fn drawn_places(groups: &[Group]) -> Vec<usize> {
    let mut places: Vec<_> = (0..groups.len()).collect();
    places.sort_by_key(|&place| Reverse(groups[place].rows.len()));
    places.truncate(MOST_DRAWN);
    places.sort_unstable();
    places
}

/// The largest groups that there is room to draw, in order.
pub fn drawn(groups: &[Group]) -> Vec<Group> {
    drawn_places(groups).into_iter().map(|place| groups[place].clone()).collect()
}

/// A sentence to append, if some groups are not drawn.
pub fn omission(groups: &[Group], noun: &str) -> String {
    if groups.len() <= MOST_DRAWN {
        return String::new();
    }
    format!(" The {MOST_DRAWN} largest of {} are drawn.", counted(groups.len(), noun))
}

/// The place among `groups` of each of their rows.
pub fn places(groups: &[Group]) -> HashMap<usize, usize> {
    let groups = groups.iter().enumerate();
    groups.flat_map(|(place, group)| group.rows.iter().map(move |&row| (row, place))).collect()
}

impl Draft<'_> {
    /// A group whose label leads to its documents.
    pub fn group(&mut self, label: Label, rows: Vec<usize>) -> Group {
        Group { label: Label { link: self.link(label.text.clone(), &rows), ..label }, rows }
    }

    /// Puts each of `rows` into the group at `place_of` it, if it has one.
    pub fn groups(
        &mut self,
        labels: impl IntoIterator<Item = Label>,
        rows: &[usize],
        place_of: impl Fn(usize) -> Option<usize>,
    ) -> Vec<Group> {
        let mut groups: Vec<_> = labels.into_iter().map(|label| (label, Vec::new())).collect();
        for (row, place) in rows.iter().filter_map(|&row| Some((row, place_of(row)?))) {
            groups[place].1.push(row);
        }
        groups.into_iter().map(|(label, rows)| self.group(label, rows)).collect()
    }

    /// Adds a grey group of those `rows` that none of `groups` has, if there are any.
    pub fn add_rest(&mut self, groups: &mut Vec<Group>, name: &str, rows: &[usize]) {
        let places = places(groups);
        let rest: Vec<_> = rows.iter().copied().filter(|row| !places.contains_key(row)).collect();
        if !rest.is_empty() {
            let label =
                Label { short: Some("–".into()), ..Label::coloured(name, colour::NEUTRAL) };
            groups.push(self.group(label, rest));
        }
    }

    /// The rows of each year that has any.
    pub fn years(&self, rows: &[usize]) -> BTreeMap<i16, Vec<usize>> {
        let mut years = BTreeMap::<_, Vec<_>>::new();
        for (row, date) in rows.iter().filter_map(|&row| Some((row, self.documents[row].date()?))) {
            years.entry(date.year()).or_default().push(row);
        }
        years
    }

    /// The `count` applicants with most of `rows`. Names that differ only in case are one.
    pub fn applicants(&mut self, rows: &[usize], count: usize) -> Vec<Group> {
        let mut applicants = HashMap::<_, (&str, Vec<usize>)>::new();
        for &row in rows {
            for applicant in &self.documents[row].applicants {
                let entry = applicants.entry(applicant.name.to_lowercase());
                let (_, rows) = entry.or_insert((&applicant.name, Vec::new()));
                if rows.last() != Some(&row) {
                    rows.push(row);
                }
            }
        }
        let mut applicants: Vec<_> = applicants.into_values().collect();
        applicants.sort_unstable_by_key(|(name, rows)| (Reverse(rows.len()), *name));
        let largest = applicants.into_iter().take(count);
        largest.map(|(name, rows)| self.group(clipped(name).into(), rows)).collect()
    }

    /// Counts the inventions that each of `rows` shares with each of `columns`, which must not
    /// overlap. A cell's value is its share of its row.
    pub fn cross(&mut self, rows: &[Group], columns: &[Group]) -> Grid {
        let column_of = places(columns);
        let cells = |group: &Group| {
            let mut shared = vec![Vec::new(); columns.len()];
            for (row, &column) in
                group.rows.iter().filter_map(|row| Some((*row, column_of.get(row)?)))
            {
                shared[column].push(row);
            }
            let mark = |(shared, column): (Vec<_>, &Group)| {
                if shared.is_empty() {
                    return Mark::default();
                }
                let title = format!("{} × {}", group.label.text, column.label.text);
                let value = share(shared.len(), group.rows.len());
                let size = counted(shared.len(), "invention");
                let tip = format!("{title}: {size}, {} of the row", percent(value));
                Mark { value, text: number(shared.len()), tip, link: self.link(title, &shared) }
            };
            shared.into_iter().zip(columns).map(mark).collect()
        };
        Grid {
            cells: rows.iter().map(cells).collect(),
            rows: labels(rows),
            columns: labels(columns),
        }
    }
}

/// The rows of all `groups`.
pub fn rows_of(groups: &[Group]) -> Vec<usize> {
    groups.iter().flat_map(|group| group.rows.iter().copied()).collect()
}

pub fn labels(groups: &[Group]) -> Vec<Label> {
    groups.iter().map(|group| group.label.clone()).collect()
}
