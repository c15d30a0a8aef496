//! Bytes to text.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding};

use super::source::Bytes;

const BLOCK: usize = 128 << 10;
/// How many bytes the detector sees, from the first that is not ASCII.
const EVIDENCE: usize = 32 << 10;

/// Decodes a source block by block, and makes every line end `\n`.
pub struct Text {
    bytes: Bytes,
    /// `None` while all has been ASCII, which says nothing of the encoding.
    decoder: Option<Decoder>,
    block: Vec<u8>,
    after_carriage_return: bool,
    pub has_ended: bool,
    /// Whether some bytes were not of the encoding, and became U+FFFD.
    pub is_damaged: bool,
}

impl Text {
    pub fn new(bytes: Bytes, encoding: Option<&'static Encoding>) -> Self {
        Self {
            bytes,
            decoder: encoding.map(Encoding::new_decoder),
            block: Vec::with_capacity(BLOCK),
            after_carriage_return: false,
            has_ended: false,
            is_damaged: false,
        }
    }

    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.decoder.as_ref().map(Decoder::encoding)
    }

    /// Appends the next block to `text`.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<()> {
        self.block.clear();
        self.fill(BLOCK)?;
        if self.decoder.is_none() && !self.block.is_ascii() {
            self.fill(EVIDENCE)?;
            let end = self.block.len().min(Encoding::ascii_valid_up_to(&self.block) + EVIDENCE);
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&self.block[..end], self.has_ended && end == self.block.len());
            self.decoder = Some(detector.guess(None, Utf8Detection::Allow).new_decoder());
        }
        let start = text.len();
        match &mut self.decoder {
            None => text.push_str(str::from_utf8(&self.block).map_err(io::Error::other)?),
            Some(decoder) => {
                text.reserve(decoder.max_utf8_buffer_length(self.block.len()).unwrap_or(0));
                self.is_damaged |= decoder.decode_to_string(&self.block, text, self.has_ended).2;
            }
        }
        if self.after_carriage_return || memchr::memchr(b'\r', &text.as_bytes()[start..]).is_some()
        {
            self.unify_line_ends(text, start);
        }
        Ok(())
    }

    fn fill(&mut self, count: usize) -> io::Result<()> {
        self.has_ended = (&mut self.bytes).take(count as u64).read_to_end(&mut self.block)? < count;
        Ok(())
    }

    fn unify_line_ends(&mut self, text: &mut String, start: usize) {
        let block = text.split_off(start);
        for (index, piece) in block.split('\r').enumerate() {
            if index > 0 {
                text.push('\n');
            }
            let ends_pair = index > 0 || self.after_carriage_return;
            text.push_str(piece.strip_prefix('\n').filter(|_| ends_pair).unwrap_or(piece));
        }
        self.after_carriage_return = block.ends_with('\r');
    }
}
