//! Cutting text at ASCII white space, 64 bytes at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::simd::vectorized;

const WINDOW: usize = 64;

/// Visits each run of bytes between ASCII white space, and says whether it is all `a` to `z`.
///
/// Four chunks in five are such plain words, which no tokenizer needs to look into.
#[inline]
pub fn for_each_chunk(text: &[u8], mut visit: impl FnMut(Range<usize>, bool)) {
    let mut base = 0;
    while base < text.len() {
        let (space, lower) = classify(&text[base..]);
        let after_space = space << 1 | 1;
        let (mut starts, mut ends) = (!space & after_space, space & !after_space);
        // A carry runs through a chunk, and reaches its end only if every byte is a letter.
        let plain_ends = lower.wrapping_add(starts);
        while ends != 0 {
            let (start, end) = (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize);
            visit(base + start..base + end, plain_ends >> end & 1 == 1);
            starts &= starts - 1;
            ends &= ends - 1;
        }
        // The next window opens with the chunk that this one cut short.
        let mut step = starts.trailing_zeros() as usize;
        if step == 0 {
            step = text[base..].iter().take_while(|&&byte| !is_space(byte)).count();
            visit(base..base + step, false);
        }
        base += step;
    }
}

#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// One bit per byte for white space, which includes all past the end, and one for `a` to `z`.
fn classify(text: &[u8]) -> (u64, u64) {
    let mut padded = [b' '; WINDOW];
    let window = text.first_chunk().unwrap_or_else(|| {
        padded[..text.len()].copy_from_slice(text);
        &padded
    });
    vectorized!(simd => {
        let bytes = u8x64::load_array_ref(simd, window);
        let space = bytes.simd_eq(b' ') | (bytes - b'\t').simd_le(b'\r' - b'\t');
        (space.to_bitmask(), (bytes - b'a').simd_le(b'z' - b'a').to_bitmask())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::testing::same_at_every_level;

    #[test]
    fn chunks_are_those_of_a_plain_split() {
        let text: String = (0..300)
            .map(|i| {
                "z".repeat(i % 7 * (i % 13)) + ["a ", "\n\t", "B ", "é\r", "{ ", "`a  "][i % 6]
            })
            .chain(["end".to_owned()])
            .collect();
        let found = same_at_every_level(|| {
            let mut found = Vec::new();
            for_each_chunk(text.as_bytes(), |span, plain| found.push((&text[span], plain)));
            found
        });
        let plain =
            |chunk: &str| chunk.len() < WINDOW && chunk.bytes().all(|b| b.is_ascii_lowercase());
        let expected: Vec<_> = text.split_whitespace().map(|chunk| (chunk, plain(chunk))).collect();
        assert_eq!(found, expected);
    }
}
