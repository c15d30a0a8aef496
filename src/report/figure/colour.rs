//! The colours of every figure.

pub type Colour = &'static str;

pub const INK: Colour = "#1c2430";
pub const MUTED: Colour = "#5d6877";
pub const RULE: Colour = "#e2e6eb";
/// For data that has no colour of its own.
pub const ACCENT: Colour = "#2b5f94";
/// For what is left over, or is there for comparison.
pub const NEUTRAL: Colour = "#c3c9d1";

/// Paul Tol's colours for colour-blind readers, with a dark grey. Neighbours differ in lightness too.
pub const PALETTE: [Colour; 12] = [
    "#332288", "#88ccee", "#cc6677", "#117733", "#ddcc77", "#aa4499", "#44aa99", "#882255",
    "#999933", "#6699cc", "#661100", "#777777",
];

/// The colour of a topic or a class. More than twelve cannot be told apart, so they repeat, and a
/// figure never relies on colour alone for more.
pub fn nth(place: usize) -> Colour {
    PALETTE[place % PALETTE.len()]
}
