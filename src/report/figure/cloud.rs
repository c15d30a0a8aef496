//! Word clouds.

use maud::html;

use super::colour::{self, Colour};
use super::lettering::{self, Bounds};
use super::{Drawing, SMALL, px};

const ROOM: [f64; 2] = [SMALL, 150.0];
const SMALLEST: f64 = 10.5;
const LARGEST: f64 = 27.0;
const SPIRAL_STEPS: usize = 1200;

/// Words, heaviest first, sized by weight and set along a spiral. One that finds no room is left out.
pub fn cloud(words: &[(&str, f32)], tint: Colour) -> Drawing {
    let heaviest = words.first().map_or(1.0, |&(_, weight)| weight).max(f32::MIN_POSITIVE);
    let spiral: Vec<_> = (0..SPIRAL_STEPS).map(spiral).collect();
    let mut taken = Vec::new();
    let placed = words.iter().filter_map(|&(word, weight)| {
        let size = SMALLEST + (LARGEST - SMALLEST) * f64::from(weight / heaviest);
        let size = size.min((SMALL - 16.0) / lettering::width(word, 1.0)).max(SMALLEST);
        let word = lettering::shortened(word, SMALL - 12.0, size);
        let origin = Bounds::of(&word, size);
        let at = spiral.iter().find(|&&at| origin.moved(at).is_free(&taken, ROOM))?;
        taken.push(origin.moved(*at));
        Some((word, size, at))
    });
    let elements = html! {
        rect width=(ROOM[0]) height=(ROOM[1]) rx="4" fill=(tint) fill-opacity="0.14" {}
        g text-anchor="middle" {
            @for (word, size, [x, y]) in placed {
                text x=(px(*x)) y=(px(y + 0.34 * size)) font-size=(px(size))
                    fill=[(size < 14.0).then_some(colour::MUTED)] { (word) }
            }
        }
    };
    Drawing { width: ROOM[0], height: ROOM[1], elements }
}

/// A sunflower's spiral, which covers the room evenly from its middle outwards.
fn spiral(step: usize) -> [f64; 2] {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let radius = 0.55 * (step as f64 / SPIRAL_STEPS as f64).sqrt();
    let (sin, cos) = (step as f64 * GOLDEN_ANGLE).sin_cos();
    [ROOM[0] * (0.5 + radius * cos), ROOM[1] * (0.5 + radius * sin)]
}
