//! Tables in a page.

use maud::{Markup, html};

use crate::report::figure::Label;
use crate::report::lists::{Link, Patent};
use crate::report::wording::clipped;

/// A table with more rows than this scrolls, and gets a search box.
const SHORT: usize = 30;

/// One cell.
pub enum Entry {
    Text(String),
    Number(String),
    Name(Markup),
}

impl Entry {
    pub fn label(label: &Label) -> Self {
        Self::Name(label.html())
    }

    pub fn patent<'a>(patent: impl Into<Patent<'a>>, link: Option<Link>) -> Self {
        let Patent { id, title, .. } = patent.into();
        let title = Label { link, ..clipped(title).into() };
        Self::Name(html! { span.id { (clipped(id)) } " " (title.html()) })
    }

    pub fn terms<'a>(terms: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Text(terms.into_iter().collect::<Vec<_>>().join(", "))
    }

    pub fn score(score: impl Into<f64>) -> Self {
        Self::Number(format!("{:.3}", score.into()))
    }

    fn class(&self) -> &'static str {
        match self {
            Self::Text(_) => "text",
            Self::Number(_) => "number",
            Self::Name(_) => "name",
        }
    }
}

/// A table. On a phone each row becomes a block, and each cell carries its heading.
pub struct Listing {
    header: Vec<&'static str>,
    rows: Vec<Vec<Entry>>,
    is_half: bool,
}

impl Listing {
    pub fn new<const N: usize>(
        header: [&'static str; N],
        rows: impl IntoIterator<Item = [Entry; N]>,
    ) -> Self {
        Self {
            header: header.into(),
            rows: rows.into_iter().map(Vec::from).collect(),
            is_half: false,
        }
    }

    /// Makes it half as wide as the page, where there is room for two things side by side.
    pub fn beside_figure(self) -> Self {
        Self { is_half: true, ..self }
    }

    pub fn html(&self) -> Markup {
        let Some(first) = self.rows.first() else { return Markup::default() };
        let is_long = self.rows.len() > SHORT;
        html! {
            .listing.long[is_long].half[self.is_half] {
                @if is_long { input type="search" placeholder="Filter these rows" aria-label="Filter these rows"; }
                div { table {
                    thead { tr {
                        @for (name, entry) in self.header.iter().zip(first) { th class=(entry.class()) { (name) } }
                    } }
                    tbody { @for row in &self.rows { tr {
                        @for (name, entry) in self.header.iter().zip(row) {
                            td class=(entry.class()) data-name=(name) {
                                @match entry {
                                    Entry::Text(text) | Entry::Number(text) => (text),
                                    Entry::Name(markup) => (markup),
                                }
                            }
                        }
                    } } }
                } }
            }
        }
    }
}
