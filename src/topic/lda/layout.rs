//! Laying a corpus's tokens out in groups of 16 lanes.

use std::cmp::Reverse;
use std::iter::repeat_n;

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::counts::TermRows;
use crate::numeric::lockstep::Group;
use crate::numeric::random::{Random, stream};
use crate::numeric::simd::LANES;
use crate::vectorize::TermMatrix;

/// A run of one document's tokens, which fills one lane.
#[derive(Clone, Copy)]
struct Piece {
    document: usize,
    /// The row's entry that it starts in, and how many of that entry's tokens come before it.
    start: (usize, usize),
    len: usize,
}

/// Where one piece of a document is.
#[derive(Clone, Copy)]
pub struct Place {
    pub document: usize,
    pub group: usize,
    pub lane: usize,
}

/// Cuts documents into pieces of at most `longest` tokens, groups pieces of like length, and gives
/// each token a random topic. The places are in document order.
pub fn lay_out(
    matrix: &TermMatrix,
    term_rows: &TermRows,
    topics: usize,
    longest: usize,
    seed: u64,
) -> (Vec<Group>, Vec<Place>) {
    let mut pieces = cut(matrix, longest);
    pieces.sort_by_key(|piece| Reverse(piece.len));
    let mut members: Vec<&[Piece]> = pieces.chunks(LANES).collect();
    // Any run of groups is then a fair sample of the corpus.
    members.shuffle(&mut stream(seed, []));

    let mut places = Vec::with_capacity(pieces.len());
    for (group, pieces) in members.iter().enumerate() {
        let place =
            |(lane, piece): (usize, &Piece)| Place { document: piece.document, group, lane };
        places.extend(pieces.iter().enumerate().map(place));
    }
    places.sort_by_key(|place| place.document);
    let groups = members.par_iter().enumerate().with_min_len(16);
    let groups = groups
        .map(|(i, pieces)| fill(matrix, term_rows, pieces, topics, stream(seed, [0, i as u64])));
    (groups.collect(), places)
}

fn cut(matrix: &TermMatrix, longest: usize) -> Vec<Piece> {
    let mut pieces = Vec::with_capacity(matrix.rows());
    for (document, row) in matrix.iter().enumerate() {
        let mut left: usize = row.values.iter().map(|&count| count as usize).sum();
        let (mut entry, mut skipped) = (0, 0);
        for pieces_left in (1..=left.div_ceil(longest)).rev() {
            while skipped >= row.values[entry] as usize {
                skipped -= row.values[entry] as usize;
                entry += 1;
            }
            let len = left.div_ceil(pieces_left);
            pieces.push(Piece { document, start: (entry, skipped), len });
            (left, skipped) = (left - len, skipped + len);
        }
    }
    pieces
}

fn fill(
    matrix: &TermMatrix,
    term_rows: &TermRows,
    pieces: &[Piece],
    topics: usize,
    mut random: Random,
) -> Group {
    let mut group = Group::empty(pieces[0].len, topics);
    for (lane, piece) in pieces.iter().enumerate() {
        let (row, (entry, skipped)) = (matrix.row(piece.document), piece.start);
        let entries = row.columns[entry..].iter().zip(&row.values[entry..]);
        let terms = entries.flat_map(|(&term, &count)| repeat_n(term, count as usize));
        for (step, term) in group.steps[..piece.len].iter_mut().zip(terms.skip(skipped)) {
            let topic = random.random_range(0..topics as u16);
            let rows = term_rows.get(term as usize);
            step.rows[lane] = if rows.len() > 1 { random.random_range(rows) } else { rows.start };
            step.topics[lane] = topic;
            group.counts[usize::from(topic)].0[lane] += 1.0;
        }
    }
    group
}
