//! Labelled horizontal bars.

use maud::html;

use super::{Drawing, Label, Mark, colour, lettering, px};

/// One bar, of its label's colour.
pub struct Bar {
    pub label: Label,
    pub mark: Mark,
    /// A value to compare it with, drawn as a thin grey bar below it.
    pub reference: Option<f64>,
}

impl Bar {
    pub fn new(label: Label, value: f64, text: String) -> Self {
        let tip = format!("{}: {text}", label.text);
        Self { mark: Mark { value, text, tip, link: label.link }, label, reference: None }
    }
}

/// Bars from zero, each with its value at its end. `measure` says what their length means.
pub fn bars(bars: &[Bar], measure: &str, width: f64) -> Drawing {
    let widest = lettering::widest(bars.iter().map(|bar| bar.label.text.as_str()));
    let room = widest.min(0.54 * width);
    let (left, row) = (room + 7.0, lettering::row_height(widest, room));
    let longest = width - left - 6.0 - lettering::widest(bars.iter().map(|bar| &*bar.mark.text));
    let reach = |bar: &Bar| bar.mark.value.max(bar.reference.unwrap_or(0.0));
    let most = bars.iter().map(reach).fold(f64::MIN_POSITIVE, f64::max);
    let length = |value: f64| px(longest * (value.max(0.0) / most));
    let bottom = row * bars.len() as f64;
    let elements = html! {
        @for (place, bar) in bars.iter().enumerate() {
            @let y = row * (place as f64 + 0.5);
            @let (top, thickness) = if bar.reference.is_some() { (y - 7.5, 11.0) } else { (y - 6.5, 13.0) };
            @let end = left + length(bar.mark.value);
            g data-list=[bar.mark.link] {
                title { (bar.mark.tip) }
                (lettering::label(&bar.label.text, [room, y], room, "end"))
                rect x=(px(left)) y=(px(top)) width=(length(bar.mark.value)) height=(thickness)
                    fill=(bar.label.fill()) {}
                @if let Some(reference) = bar.reference {
                    rect x=(px(left)) y=(px(y + 4.0)) width=(length(reference)) height="3"
                        fill=(colour::NEUTRAL) {}
                }
                (lettering::caption(&bar.mark.text, [end + 4.0, top + thickness / 2.0 + 4.0], "start"))
            }
        }
        path d={ "M" (px(left)) " 0V" (px(bottom)) } stroke=(colour::NEUTRAL) {}
        (lettering::caption(measure, [width / 2.0, bottom + 16.0], "middle"))
    };
    Drawing { width, height: bottom + 21.0, elements }
}
