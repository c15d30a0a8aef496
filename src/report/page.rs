//! The frame of every report.

use std::fmt::Display;
use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Figure;
use super::wording::{clipped, counted, number};
use crate::Result;
use crate::corpus::{FileReport, ReadingReport};
use crate::store::write_atomically;

pub(super) const BASE_STYLE: &str = include_str!("assets/base.css");
pub(super) const BASE_SCRIPT: &str = include_str!("assets/base.js");
const STYLE: &str = include_str!("assets/report.css");
const SCRIPT: &str = include_str!("assets/report.js");
/// The page can fetch nothing.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const MOST_FILES: usize = 20;
const MOST_PROBLEMS: usize = 20;

/// One page that answers a workflow's question, and works offline. [`pages`](super::pages) makes them.
///
/// ```
/// use patlas::{report::pages, workflow::align::Align};
///
/// let corpus = patlas::sample::patents();
/// let aligned = Align::default().run(&corpus)?;
/// let report = pages::align(&aligned, &corpus, patlas::DEFAULT_SEED)?.setting("Client", "Acme");
/// assert!(report.to_html().contains("Acme"));
/// assert!(report.figure("confusion").unwrap().to_svg().starts_with("<svg"));
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(super) title: &'static str,
    pub(super) answer: String,
    /// The few numbers that matter most, each with its name.
    pub(super) headlines: Vec<(&'static str, String)>,
    pub(super) settings: Vec<(String, String)>,
    pub(super) reading: Vec<Markup>,
    pub(super) blocks: Vec<Block>,
    pub(super) lists: String,
}

#[derive(Clone, Debug)]
pub(super) enum Block {
    Html(Markup),
    Figure(Figure),
    /// Sets of figures, of which a slider shows one.
    Slider {
        name: &'static str,
        steps: Vec<(String, Vec<Figure>)>,
        start: usize,
    },
}

impl Report {
    /// Adds a line to its settings.
    #[must_use]
    pub fn setting(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.settings.push((name.into(), value.to_string()));
        self
    }

    /// The sentence that it opens with.
    pub fn answer(&self) -> &str {
        &self.answer
    }

    /// Its figures, in order. One that the data cannot give, such as years without dates, is left out.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Html(_) => Vec::new(),
            Block::Figure(figure) => vec![figure],
            Block::Slider { steps, .. } => steps.iter().flat_map(|(_, figures)| figures).collect(),
        })
    }

    /// The figure of that [name](Figure::name).
    pub fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures().find(|figure| figure.name() == name)
    }

    /// The page.
    pub fn to_html(&self) -> String {
        let head = html! {
            meta http-equiv="Content-Security-Policy" content=(POLICY);
            style { (PreEscaped(BASE_STYLE)) (PreEscaped(STYLE)) }
        };
        let body = html! {
            main {
                (self.opening())
                .grid { @for block in &self.blocks { (block.html()) } }
                footer { "Made with patlas " (env!("CARGO_PKG_VERSION")) }
            }
            dialog #patents aria-labelledby="patents-title" {
                header {
                    h2 #patents-title {}
                    form method="dialog" { button aria-label="Close" { "×" } }
                    p.note {}
                }
                ol.patents {}
            }
            script #lists type="application/json" { (PreEscaped(&self.lists)) }
            script type="module" { (PreEscaped(BASE_SCRIPT)) (PreEscaped(SCRIPT)) }
        };
        document(self.title, &head, &body)
    }

    /// Writes `report.html` into `folder`. If that fails, a file already there stays whole.
    pub fn write_in(&self, folder: impl AsRef<Path>) -> Result<()> {
        write_atomically(&folder.as_ref().join("report.html"), &[self.to_html().as_bytes()])
    }

    fn opening(&self) -> Markup {
        html! {
            header {
                h1 { (self.title) }
                p.answer { (self.answer) }
                dl.headlines { @for (name, value) in &self.headlines { div { dt { (name) } dd { (value) } } } }
            }
            .facts {
                section {
                    h2 { "Settings" }
                    dl { @for (name, value) in &self.settings { dt { (name) } dd { (value) } } }
                }
                @for reading in &self.reading { (reading) }
            }
        }
    }
}

impl Block {
    fn html(&self) -> Markup {
        match self {
            Self::Html(markup) => markup.clone(),
            Self::Figure(figure) => figure.html(),
            Self::Slider { name, steps, start } => html! {
                .slider {
                    label {
                        (name) " " output {}
                        input type="range" min="0" max=(steps.len() - 1) value=(start);
                    }
                    @for (place, (value, figures)) in steps.iter().enumerate() {
                        .grid data-step=(value) hidden[place != *start] {
                            @for figure in figures { (figure.html()) }
                        }
                    }
                }
            },
        }
    }
}

/// An HTML document.
pub(super) fn document(title: &str, head: &Markup, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                // Without an icon, a browser asks for one.
                link rel="icon" href="data:,";
                (head)
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// The reading report. It names files without their folders, which are no business of a client's.
pub(super) fn reading(heading: &str, report: ReadingReport<'_>) -> Markup {
    let mut files: Vec<_> = report.files.iter().collect();
    files.sort_by_key(|file| file.problem_count == 0);
    html! {
        section {
            h2 { (heading) }
            dl {
                dt { "Records" } dd { (number(report.records)) }
                dt { "Repeats" } dd { (number(report.duplicates)) " by number, family or text" }
                dt { "No abstract" } dd { (number(report.without_abstract)) }
                @for file in files.iter().take(MOST_FILES) { dt { "File" } dd { (file_report(file)) } }
                @if files.len() > MOST_FILES {
                    dt { "Also read" } dd { (counted(files.len() - MOST_FILES, "more file")) }
                }
            }
        }
    }
}

fn file_report(file: &FileReport) -> Markup {
    let listed = &file.problems[..file.problems.len().min(MOST_PROBLEMS)];
    html! {
        (file.path.file_name().unwrap_or_default().display()) ": " (file.format)
        @if let Some(encoding) = file.encoding { " in " (encoding) }
        ", " (counted(file.records, "record"))
        @if file.filtered_out > 0 { ", " (number(file.filtered_out)) " filtered out" }
        @if file.skipped > 0 { ", " (counted(file.skipped, "row")) " skipped" }
        @if file.problem_count > 0 {
            details {
                summary { (counted(file.problem_count, "problem")) }
                ul {
                    @for problem in listed { li { (clipped(&problem.to_string())) } }
                    @if file.problem_count > listed.len() {
                        li { "and " (number(file.problem_count - listed.len())) " more" }
                    }
                }
            }
        }
    }
}
