//! The tables that ship with the library. `tools/` makes them.

use std::io::read_to_string;

use flate2::read::GzDecoder;

pub const WORDNET: &[u8] = include_bytes!("data/wordnet.tsv.gz");
pub const TAGGER: &[u8] = include_bytes!("data/tagger.tsv.gz");

/// Each line's key and the rest of it. Call it once for a table: the text is never freed.
pub fn rows(table: &[u8]) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let text: &str =
        read_to_string(GzDecoder::new(table)).expect("a bundled table is gzipped text").leak();
    text.lines().filter_map(|line| line.split_once('\t'))
}
