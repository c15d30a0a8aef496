//! Columns and lines between two numbered axes.

use maud::{Markup, html};

use super::colour::{self, Colour};
use super::{Drawing, Mark, lettering, px};
use crate::report::wording::number;

/// The room above the plot for the name of its vertical axis, and below it for the other.
const TOP: f64 = 26.0;
const BOTTOM: f64 = 38.0;
const RIGHT: f64 = 16.0;

/// A named range, with ticks at round numbers.
pub struct Axis {
    name: String,
    low: f64,
    high: f64,
    step: f64,
    is_count: bool,
}

impl Axis {
    /// Takes in all `values`, and ends at ticks.
    pub fn over(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = range(values);
        let (low, high) = if high - low > 1e-6 { (low, high) } else { (low - 0.5, high + 0.5) };
        let step = round_step((high - low) / 5.0);
        let (low, high) = ((low / step + 1e-6).floor() * step, (high / step - 1e-6).ceil() * step);
        Self { name: name.to_owned(), low, high, step, is_count: false }
    }

    /// From zero to at least `most`.
    pub fn counts(name: &str, most: usize) -> Self {
        let most = most.max(1) as f64;
        let step = round_step(most / 5.0).max(1.0);
        let high = (most / step).ceil() * step;
        Self { name: name.to_owned(), low: 0.0, high, step, is_count: true }
    }

    /// For years and other whole numbers, with room for a column at either end.
    pub fn whole(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = range(values);
        let step = round_step((high - low) / 5.0).max(1.0);
        Self { name: name.to_owned(), low: low - 0.6, high: high + 0.6, step, is_count: false }
    }

    pub fn range(&self) -> [f64; 2] {
        [self.low, self.high]
    }

    /// How far along it `value` lies, from 0 to 1.
    fn along(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    fn ticks(&self) -> Vec<(f64, String)> {
        let decimals = (-self.step.log10() - 1e-9).ceil().max(0.0) as usize;
        let first = (self.low / self.step - 1e-9).ceil() as i64;
        let last = (self.high / self.step + 1e-9).floor() as i64;
        let tick = |place: i64| {
            let value = place as f64 * self.step;
            (
                value,
                if self.is_count { number(value as usize) } else { format!("{value:.decimals$}") },
            )
        };
        (first..=last).map(tick).collect()
    }
}

fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power)
}

/// A plot in the making. What is added later lies on top.
pub struct Plot {
    x: Axis,
    y: Axis,
    width: f64,
    height: f64,
    left: f64,
    marks: Vec<Markup>,
}

impl Plot {
    pub fn new(x: Axis, y: Axis, width: f64) -> Self {
        let left = 8.0 + lettering::widest(y.ticks().iter().map(|(_, text)| text.as_str()));
        Self { x, y, width, height: (0.64 * width).round(), left, marks: Vec::new() }
    }

    /// A column across `span`, which stands on `base` and is as tall as the mark's value.
    pub fn column(&mut self, span: [f64; 2], base: f64, mark: &Mark, colour: Colour) {
        let ([left, top], [right, bottom]) =
            (self.place([span[0], base + mark.value]), self.place([span[1], base]));
        let gap = 0.08 * (right - left);
        let height = (bottom - top).max(0.6);
        self.marks.push(html! {
            rect x=(px(left + gap)) y=(px(bottom - height)) width=(px(right - left - 2.0 * gap))
                height=(px(height)) fill=(colour) data-list=[mark.link] { title { (mark.tip) } }
        });
    }

    /// A line through `points`.
    pub fn line(&mut self, points: &[[f64; 2]], colour: Colour) {
        let finite = points.iter().filter(|[_, y]| y.is_finite()).map(|&point| self.place(point));
        let points: Vec<_> = finite.map(|[x, y]| format!("{},{}", px(x), px(y))).collect();
        self.marks.push(html! {
            polyline points=(points.join(" ")) fill="none" stroke=(colour) stroke-width="1.6" {}
        });
    }

    /// A point at `x` and the mark's value.
    pub fn point(&mut self, x: f64, mark: &Mark, colour: Colour) {
        let [x, y] = self.place([x, mark.value]);
        self.marks.extend(y.is_finite().then(|| {
            html! { circle cx=(px(x)) cy=(px(y)) r="2.8" fill=(colour) { title { (mark.tip) } } }
        }));
    }

    /// A dashed upright line at `x`, with `text` at its top.
    pub fn rule(&mut self, x: f64, text: &str) {
        let [x, bottom] = self.place([x, self.y.low]);
        // The text shares a line with the name of the vertical axis.
        let reach = lettering::widest([text]) / 2.0;
        let least = lettering::widest([self.y.name.as_str()]) + 10.0 + reach;
        self.marks.push(html! {
            path d={ "M" (px(x)) " 17V" (px(bottom)) } stroke=(colour::INK) stroke-dasharray="4 3" {}
            text x=(px(x.max(least).min(self.width - reach))) y="12" text-anchor="middle" { (text) }
        });
    }

    pub fn finish(self) -> Drawing {
        let (right, bottom) = (self.width - RIGHT, self.height - BOTTOM);
        let elements = html! {
            (lettering::caption(&self.y.name, [0.0, 12.0], "start"))
            @for (value, text) in self.y.ticks() {
                @let [_, y] = self.place([self.x.low, value]);
                path d={ "M" (px(self.left)) " " (px(y)) "H" (right) } stroke=(colour::RULE) {}
                (lettering::caption(&text, [self.left - 6.0, y + 4.0], "end"))
            }
            @for (value, text) in self.x.ticks() {
                @let [x, _] = self.place([value, self.y.low]);
                path d={ "M" (px(x)) " " (bottom) "v4" } stroke=(colour::NEUTRAL) {}
                @let reach = lettering::widest([text.as_str()]) / 2.0;
                (lettering::caption(&text, [x.max(reach).min(self.width - reach), bottom + 17.0], "middle"))
            }
            (lettering::caption(&self.x.name, [(self.left + right) / 2.0, bottom + 33.0], "middle"))
            @for mark in &self.marks { (mark) }
        };
        Drawing { width: self.width, height: self.height, elements }
    }

    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [
            self.left + (self.width - RIGHT - self.left) * self.x.along(x),
            TOP + (self.height - BOTTOM - TOP) * (1.0 - self.y.along(y)),
        ]
    }
}
