//! SVG figures. The kinds of drawing here know nothing of patents: the pages give them their data.

mod bars;
mod cloud;
pub(super) mod colour;
mod heat_map;
mod lettering;
mod map;
mod plot;

use std::path::Path;

use maud::{Markup, html};

use super::lists::Link;
use crate::Result;
use crate::store::write_atomically;
use colour::Colour;

pub(super) use bars::{Bar, bars};
pub(super) use cloud::cloud;
pub(super) use heat_map::{Grid, heat_map};
pub(super) use map::{Dot, map};
pub(super) use plot::{Axis, Plot};

/// The width of a figure that is still legible on a phone. Two fit side by side on a laptop.
pub(super) const WIDTH: f64 = 420.0;
/// The width of one of many small figures of the same kind.
pub(super) const SMALL: f64 = 250.0;
const FONT: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/// One figure of a [`Report`](super::Report).
#[derive(Clone, Debug)]
pub struct Figure {
    name: String,
    heading: Label,
    note: String,
    drawing: Drawing,
}

/// SVG elements, and the room that they take.
#[derive(Clone, Debug)]
pub(super) struct Drawing {
    width: f64,
    height: f64,
    elements: Markup,
}

/// What a row, a column, a series or a figure stands for.
#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    pub text: String,
    /// What stands for the text where there is little room, such as a topic's number.
    pub short: Option<String>,
    pub colour: Option<Colour>,
    pub link: Option<Link>,
}

/// A value to draw.
#[derive(Clone, Debug, Default)]
pub(super) struct Mark {
    pub value: f64,
    /// The value, as it is written in the figure.
    pub text: String,
    /// What pointing at it shows.
    pub tip: String,
    pub link: Option<Link>,
}

impl Figure {
    pub(super) fn new(
        name: impl Into<String>,
        heading: impl Into<Label>,
        drawing: Drawing,
    ) -> Self {
        Self { name: name.into(), heading: heading.into(), note: String::new(), drawing }
    }

    pub(super) fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// What it is found by, such as `map-by-topic`. It is safe as a file name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its heading.
    pub fn title(&self) -> &str {
        &self.heading.text
    }

    /// The figure as an SVG document, with its heading and its note.
    pub fn to_svg(&self) -> String {
        const MARGIN: f64 = 12.0;
        let Drawing { width, height, elements } = &self.drawing;
        let (heading, top) = lettering::paragraph(self.title(), *width, 14.0, 0.0);
        let (note, bottom) = lettering::paragraph(&self.note, *width, 11.0, top + height + 8.0);
        let whole = Drawing {
            width: width + 2.0 * MARGIN,
            height: bottom + 2.0 * MARGIN,
            elements: html! {
                rect width="100%" height="100%" fill="#fff" {}
                g transform={ "translate(" (MARGIN) " " (MARGIN) ")" } {
                    (heading)
                    g transform={ "translate(0 " (px(top + 4.0)) ")" } { (elements) }
                    g fill=(colour::MUTED) { (note) }
                }
            },
        };
        let is_barred_from_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        whole.svg(self.title()).into_string().replace(is_barred_from_xml, " ")
    }

    /// Writes `NAME.svg` into `folder`. If that fails, a file already there stays whole.
    pub fn write_in(&self, folder: impl AsRef<Path>) -> Result<()> {
        let path = folder.as_ref().join(format!("{}.svg", self.name));
        write_atomically(&path, &[self.to_svg().as_bytes()])
    }

    pub(super) fn html(&self) -> Markup {
        let width = self.drawing.width;
        html! {
            figure.small[width <= SMALL].wide[width > 1.4 * WIDTH] id=(self.name) {
                figcaption { (self.heading.html()) }
                .drawing style={ "--width:" (px(width)) "px" } { (self.drawing.svg(self.title())) }
                @if !self.note.is_empty() { p.note { (self.note) } }
            }
        }
    }
}

impl Drawing {
    pub fn svg(&self, title: &str) -> Markup {
        let (width, height) = (px(self.width), px(self.height));
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(title)
                font-family=(FONT) font-size=(lettering::SIZE) fill=(colour::INK) { (self.elements) }
        }
    }

    /// Puts a key to the colours of `labels` below the drawing.
    pub fn with_legend(self, labels: &[Label]) -> Self {
        const INDENT: f64 = 15.0;
        let widest = lettering::widest(labels.iter().map(|label| label.text.as_str()));
        let columns = ((self.width / (widest + 2.0 * INDENT)) as usize).clamp(2, 4);
        let step = self.width / columns as f64;
        let room = step - INDENT - 6.0;
        let row = lettering::row_height(widest, room);
        let rows = labels.len().div_ceil(columns);
        let elements = html! {
            (self.elements)
            @for (place, label) in labels.iter().enumerate() {
                @let x = (place / rows) as f64 * step;
                @let y = self.height + 6.0 + ((place % rows) as f64 + 0.5) * row;
                g data-list=[label.link] {
                    (label.chip(x, y))
                    (lettering::label(&label.text, [x + INDENT, y], room, "start"))
                }
            }
        };
        Self { height: self.height + 8.0 + rows as f64 * row, elements, ..self }
    }
}

impl Label {
    pub fn coloured(text: impl Into<String>, colour: Colour) -> Self {
        Self { text: text.into(), colour: Some(colour), ..Self::default() }
    }

    pub fn brief(&self) -> &str {
        self.short.as_ref().unwrap_or(&self.text)
    }

    pub fn fill(&self) -> Colour {
        self.colour.unwrap_or(colour::ACCENT)
    }

    /// The label in a page: a button, if it leads to patents.
    pub fn html(&self) -> Markup {
        let content = html! {
            @if let Some(colour) = self.colour { span.chip style={ "background:" (colour) } {} }
            (self.text)
        };
        html! {
            @if let Some(link) = self.link { button data-list=(link) { (content) } } @else { (content) }
        }
    }

    fn chip(&self, x: f64, middle: f64) -> Markup {
        html! {
            @if let Some(colour) = self.colour {
                rect x=(px(x)) y=(px(middle - 5.0)) width="10" height="10" rx="2" fill=(colour) {}
            }
        }
    }
}

impl<S: Into<String>> From<S> for Label {
    fn from(text: S) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// A coordinate, without digits that nobody would see.
fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
