//! A table of shaded cells.

use maud::{Markup, html};

use super::lettering::{self, LINE, SIZE};
use super::{Drawing, Label, Mark, WIDTH, colour, px};

/// Row labels get this much room, or what columns of an easy width leave.
const ROW_LABEL: f64 = 150.0;
const EASY_COLUMN: f64 = 44.0;
/// The labels of columns this wide wrap, where those of narrower ones lean.
const WIDE_COLUMN: f64 = 58.0;
const LONGEST_COLUMN_LABEL: f64 = 130.0;
/// The room for the name of the columns, above their labels.
const HEADER: f64 = 20.0;

/// A mark for each row and column.
pub struct Grid {
    pub rows: Vec<Label>,
    pub columns: Vec<Label>,
    /// By row, then by column.
    pub cells: Vec<Vec<Mark>>,
}

/// Shades each cell by its value, from 0 to 1. `names` say what the rows and the columns are.
pub fn heat_map(grid: &Grid, names: [&str; 2]) -> Drawing {
    let widest = lettering::widest(grid.rows.iter().map(|label| label.text.as_str()));
    let columns = grid.columns.len().max(1) as f64;
    let spare = (WIDTH - 20.0 - EASY_COLUMN * columns.max(4.0)).max(ROW_LABEL);
    let room = widest.min(spare).max(lettering::width(names[0], SIZE));
    let left = room + if grid.rows.iter().any(|row| row.colour.is_some()) { 20.0 } else { 6.0 };
    let height = lettering::row_height(widest, room).max(22.0);

    let narrowest =
        0.9 * lettering::widest(grid.cells.iter().flatten().map(|cell| &*cell.text)) + 4.0;
    let width = ((WIDTH - left) / columns).min(90.0).max(narrowest).max(18.0);
    let longest = lettering::widest(grid.columns.iter().map(Label::brief));

    let lean = (longest + 3.0 > width && width < WIDE_COLUMN)
        .then(|| 0.71 * longest.min(LONGEST_COLUMN_LABEL));
    let lines =
        grid.columns.iter().map(|label| column_lines(label, width).len()).fold(1, usize::max);
    let top = HEADER + 22.0 + lean.unwrap_or(LINE * (lines - 1) as f64);
    let right = left + columns * width;

    let elements = html! {
        (lettering::caption(names[0], [room, top - 10.0], "end"))
        (lettering::caption(names[1], [(left + right) / 2.0, 12.0], "middle"))
        @for (place, label) in grid.columns.iter().enumerate() {
            (column_label(label, [left + width * place as f64, top], width, lean.is_some()))
        }
        @for (row, (label, cells)) in grid.rows.iter().zip(&grid.cells).enumerate() {
            @let y = top + height * row as f64;
            g data-list=[label.link] {
                (lettering::label(&label.text, [room, y + height / 2.0], room, "end"))
                (label.chip(room + 5.0, y + height / 2.0))
            }
            @for (column, mark) in cells.iter().enumerate() {
                (cell(mark, [left + width * column as f64, y], [width, height]))
            }
        }
    };
    Drawing {
        width: (right + lean.map_or(0.0, |lean| (lean + 6.0 - width / 2.0).max(0.0))).max(WIDTH),
        height: top + height * grid.rows.len() as f64,
        elements,
    }
}

fn column_lines(label: &Label, width: f64) -> Vec<String> {
    lettering::wrapped(label.brief(), width - 3.0, SIZE, 4)
}

fn column_label(label: &Label, [left, bottom]: [f64; 2], width: f64, leans: bool) -> Markup {
    let (x, y) = (px(left + width / 2.0), px(bottom - 10.0));
    let text = lettering::shortened(label.brief(), LONGEST_COLUMN_LABEL, SIZE);
    html! {
        g data-list=[label.link] {
            title { (label.text) }
            @if leans {
                text transform={ "translate(" (x) " " (y) ") rotate(-45)" } { (text) }
            } @else {
                @for (above, line) in column_lines(label, width).iter().rev().enumerate() {
                    text x=(x) y=(px(y - LINE * above as f64)) text-anchor="middle" { (line) }
                }
            }
            @if let Some(colour) = label.colour {
                rect x=(px(left)) y=(px(bottom - 6.0)) width=(px(width - 1.0)) height="4" fill=(colour) {}
            }
        }
    }
}

fn cell(mark: &Mark, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> Markup {
    let shade = 0.04 + 0.96 * mark.value.clamp(0.0, 1.0);
    html! {
        g data-list=[mark.link] {
            @if !mark.tip.is_empty() { title { (mark.tip) } }
            rect x=(px(x)) y=(px(y)) width=(px(width - 1.0)) height=(px(height - 1.0))
                fill=(colour::ACCENT) fill-opacity=(format!("{shade:.2}")) {}
            @if !mark.text.is_empty() {
                text x=(px(x + width / 2.0 - 0.5)) y=(px(y + height / 2.0 + 3.0)) text-anchor="middle"
                    font-size=(px(0.9 * SIZE)) fill=[(shade > 0.65).then_some("#fff")] { (mark.text) }
            }
        }
    }
}
