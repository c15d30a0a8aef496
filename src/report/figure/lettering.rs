//! Fitting text into a figure, with no font at hand.

use maud::{Markup, html};
use unicode_segmentation::UnicodeSegmentation;

use super::{colour, px};

/// The font size of labels.
pub const SIZE: f64 = 11.5;
pub const LINE: f64 = 12.5;

/// The room that a text takes, as its left, top, right and bottom.
#[derive(Clone, Copy)]
pub struct Bounds([f64; 4]);

impl Bounds {
    /// The bounds of a text that is centred on the origin.
    pub fn of(text: &str, size: f64) -> Self {
        let (across, down) = (width(text, size) / 2.0 + 2.0, 0.58 * size);
        Self([-across, -down, across, down])
    }

    pub fn moved(self, by: [f64; 2]) -> Self {
        Self(std::array::from_fn(|side| self.0[side] + by[side % 2]))
    }

    /// Whether it lies within `room`, and clear of all that are `taken`.
    pub fn is_free(self, taken: &[Self], room: [f64; 2]) -> bool {
        let [left, top, right, bottom] = self.0;
        let is_clear =
            |Self([l, t, r, b]): &Self| right <= *l || *r <= left || bottom <= *t || *b <= top;
        left >= 0.0
            && top >= 0.0
            && right <= room[0]
            && bottom <= room[1]
            && taken.iter().all(is_clear)
    }
}

/// A letter's width in Helvetica, in ems, rounded up.
fn advance(grapheme: &str) -> f64 {
    match grapheme.chars().next().unwrap_or(' ') {
        'i' | 'j' | 'l' | '\'' => 0.24,
        'f' | 't' | 'I' | ' ' | '.' | ',' | ':' | ';' | '/' | '!' => 0.29,
        'r' | '-' | '(' | ')' => 0.34,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' => 0.51,
        'w' => 0.73,
        'm' | 'M' | '%' => 0.89,
        'W' | '@' | '\u{2000}'.. => 1.02,
        'a'..='z' | '0'..='9' | 'ß'..='ÿ' => 0.57,
        _ => 0.74,
    }
}

pub fn width(text: &str, size: f64) -> f64 {
    size * text.graphemes(true).map(advance).sum::<f64>()
}

/// The width of the widest of some labels.
pub fn widest<'a>(texts: impl IntoIterator<Item = &'a str>) -> f64 {
    texts.into_iter().map(|text| width(text, SIZE)).fold(0.0, f64::max).ceil()
}

/// The height of a row of labels, which take two lines if the widest lacks room.
pub fn row_height(widest: f64, room: f64) -> f64 {
    if widest > room { 2.0 * LINE + 4.0 } else { LINE + 6.5 }
}

/// Where `text` runs out of `room`, if it does.
fn overflow(text: &str, room: f64, size: f64) -> Option<usize> {
    let mut used = 0.0;
    let is_past = |(_, grapheme): &(usize, &str)| {
        used += size * advance(grapheme);
        used > room
    };
    text.grapheme_indices(true).find(is_past).map(|(end, _)| end)
}

/// `text`, with an ellipsis for what lacks room.
pub fn shortened(text: &str, room: f64, size: f64) -> String {
    match overflow(text, room, size).and_then(|_| overflow(text, room - size, size)) {
        Some(end) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// `text` in at most `most` lines.
pub fn wrapped(mut text: &str, room: f64, size: f64, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some(end) = overflow(text, room, size).filter(|_| lines.len() + 1 < most) {
        let (line, rest) = text.split_at(text[..end].rfind(' ').unwrap_or(end));
        lines.push(line.to_owned());
        text = rest.trim_start();
    }
    lines.extend((!text.is_empty()).then(|| shortened(text, room, size)));
    lines
}

/// A label of one or two lines, centred on the height `y`. Pointing at it shows all of it.
pub fn label(text: &str, [x, y]: [f64; 2], room: f64, anchor: &str) -> Markup {
    let lines = wrapped(text, room, SIZE, 2);
    let first = y + 4.0 - LINE * (lines.len() as f64 - 1.0) / 2.0;
    html! {
        text text-anchor=(anchor) {
            @if lines.len() > 1 { title { (text) } }
            @for (place, line) in lines.iter().enumerate() {
                tspan x=(px(x)) y=(px(first + LINE * place as f64)) { (line) }
            }
        }
    }
}

/// A tick's number or an axis's name, on the baseline `y`.
pub fn caption(text: &str, [x, y]: [f64; 2], anchor: &str) -> Markup {
    html! { text x=(px(x)) y=(px(y)) text-anchor=(anchor) fill=(colour::MUTED) { (text) } }
}

/// Lines of text from `top` down, and where they end.
pub fn paragraph(text: &str, room: f64, size: f64, top: f64) -> (Markup, f64) {
    let lines = wrapped(text, room, size, 12);
    let baseline = |line: usize| top + 1.3 * size * line as f64;
    let markup = html! {
        @for (place, line) in lines.iter().enumerate() {
            text y=(px(baseline(place) + size)) font-size=(size) { (line) }
        }
    };
    (markup, baseline(lines.len()))
}
