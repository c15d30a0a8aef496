//! Points on a plane whose axes mean nothing.

use maud::html;

use super::colour::{self, Colour};
use super::lettering::{self, Bounds, SIZE};
use super::{Drawing, WIDTH, px};
use crate::report::lists::Link;

const ROOM: [f64; 2] = [WIDTH, 380.0];
const MARGIN: f64 = 14.0;
const LONGEST_LABEL: f64 = 150.0;
const MOST_LABELS: usize = 36;
/// How far below its place a label may stand, in order of preference. It hides fewest dots above it.
const SHIFTS: [f64; 4] = [-12.0, 12.0, -29.0, 29.0];

/// One point.
pub struct Dot {
    pub at: [f32; 2],
    pub colour: Colour,
    pub tip: String,
    pub link: Option<Link>,
    /// Pointing at anything with this link picks the dot out.
    pub group: Option<Link>,
}

/// Draws `dots`, and writes each of `labels` by its place, unless earlier ones are in the way.
pub fn map(dots: &[Dot], labels: &[([f32; 2], &str)]) -> Drawing {
    let ranges = [0, 1].map(|axis| {
        let values = dots.iter().map(|dot| f64::from(dot.at[axis]));
        (values.clone().fold(f64::MAX, f64::min) - 0.1, values.fold(f64::MIN, f64::max) + 0.1)
    });
    let place = |at: [f32; 2]| {
        [0, 1].map(|axis| {
            let (low, high) = ranges[axis];
            MARGIN + (ROOM[axis] - 2.0 * MARGIN) * (f64::from(at[axis]) - low) / (high - low)
        })
    };
    let mut taken = Vec::new();
    let written = labels.iter().filter_map(|&(at, text)| {
        let text = lettering::shortened(text, LONGEST_LABEL, SIZE);
        // Measured in a larger size, for a margin around it.
        let (bounds, [x, y]) = (Bounds::of(&text, 1.25 * SIZE), place(at));
        let reach = lettering::width(&text, 1.25 * SIZE) / 2.0 + 4.0;
        let places = SHIFTS.map(|shift| [x.clamp(reach, ROOM[0] - reach), y + shift]);
        let at = places.into_iter().find(|&at| bounds.moved(at).is_free(&taken, ROOM))?;
        taken.push(bounds.moved(at));
        Some((text, at))
    });
    let radius = px((80.0 / (dots.len() as f64).sqrt()).clamp(1.6, 3.6));
    let elements = html! {
        rect x="0.5" y="0.5" width=(ROOM[0] - 1.0) height=(ROOM[1] - 1.0) rx="4" fill="none"
            stroke=(colour::RULE) {}
        // The unseen outline makes a small dot easier to point at.
        g fill-opacity="0.8" stroke="#fff" stroke-opacity="0" stroke-width="3" {
            @for dot in dots {
                @let [x, y] = place(dot.at);
                circle cx=(px(x)) cy=(px(y)) r=(radius) fill=(dot.colour) data-list=[dot.link]
                    data-of=[dot.group] {
                    title { (dot.tip) }
                }
            }
        }
        g text-anchor="middle" pointer-events="none" {
            @for (text, [x, y]) in written.take(MOST_LABELS) {
                @let width = lettering::width(&text, SIZE) + 7.0;
                rect x=(px(x - width / 2.0)) y=(px(y - 7.5)) width=(px(width)) height="15" rx="3"
                    fill="#fff" fill-opacity="0.88" stroke=(colour::NEUTRAL) stroke-width="0.6" {}
                text x=(px(x)) y=(px(y + 4.0)) { (text) }
            }
        }
    };
    Drawing { width: ROOM[0], height: ROOM[1], elements }
}
