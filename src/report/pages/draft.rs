//! A report in the making.

use std::fmt::Display;

use maud::html;

use super::listing::Listing;
use crate::report::lists::{Link, Lists};
use crate::report::page::{self, Block};
use crate::report::{Figure, Report};
use crate::{Corpus, Document};

/// Takes a report's parts in reading order.
pub struct Draft<'a> {
    report: Report,
    pub lists: Lists<'a>,
    /// The documents that row numbers refer to.
    pub documents: &'a [Document],
}

impl<'a> Draft<'a> {
    pub fn new(title: &'static str, answer: String, corpus: &'a Corpus) -> Self {
        let report = Report { title, answer, ..Report::default() };
        let mut draft = Self { report, lists: Lists::default(), documents: &[] };
        draft.turn_to("What was read", corpus);
        draft
    }

    /// Adds the reading report of `corpus`, whose rows are meant from now on.
    pub fn turn_to(&mut self, heading: &str, corpus: &'a Corpus) {
        self.documents = corpus;
        if !corpus.is_empty() {
            self.report.reading.push(page::reading(heading, corpus.report()));
        }
    }

    pub fn headline(&mut self, name: &'static str, value: String) {
        self.report.headlines.push((name, value));
    }

    pub fn setting(&mut self, name: &str, value: impl Display) {
        self.report.settings.push((name.to_owned(), value.to_string()));
    }

    pub fn section(&mut self, title: &str, introduction: &str) {
        self.push(Block::Html(html! { header { h2 { (title) } p { (introduction) } } }));
    }

    /// Says why something is missing.
    pub fn remark(&mut self, text: &str) {
        self.push(Block::Html(html! { p.remark { (text) } }));
    }

    pub fn figure(&mut self, figure: Figure) {
        self.push(Block::Figure(figure));
    }

    pub fn listing(&mut self, listing: &Listing) {
        self.push(Block::Html(listing.html()));
    }

    pub fn push(&mut self, block: Block) {
        self.report.blocks.push(block);
    }

    /// Adds the list of the documents in `rows`.
    pub fn link(&mut self, title: String, rows: &[usize]) -> Option<Link> {
        let documents = self.documents;
        let entries = rows.iter().map(|&row| ((&documents[row]).into(), String::new()));
        self.lists.add(title, rows.len(), entries)
    }

    pub fn finish(self) -> Report {
        Report { lists: self.lists.to_json(), ..self.report }
    }
}
