//! Tokenized text, with each distinct form stored once.
//!
//! This is what keeps any tokenizer and normalizer fast: the work per token is one table look-up,
//! and all else is done once per distinct form.

use std::ops::Range;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::terms::{Entry, Occurrence, Part, Terms};
use super::{Fields, PartOfSpeech, Texts, Token};
use crate::Result;
use crate::corpus::Field;
use crate::error::ensure;
use crate::numeric::parallel::thread_ranges;

/// Less text than this is not worth a thread.
const BYTES_PER_THREAD: usize = 32 << 10;

/// A token as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form<'a> {
    pub text: &'a str,
    pub part_of_speech: Option<PartOfSpeech>,
}

#[derive(Clone)]
pub(crate) struct Forms<'a> {
    fields: Fields,
    /// Each form, and how often it occurs.
    forms: Vec<(Form<'a>, u64)>,
    /// Each thread's tokens, and the place in `forms` of each of the ids that it gave them.
    parts: Vec<(Part, Vec<u32>)>,
}

impl<'a> Forms<'a> {
    pub(super) fn find(
        texts: &Texts<'a>,
        fields: Fields,
        tokenize: impl Fn(&str, &mut Vec<Token>) + Sync,
    ) -> Result<Self> {
        let plain = fields.plain();
        let text =
            |row, field| if fields.reads(field) { texts.text(row, field, plain) } else { "" };
        let bytes = |row| Field::ALL.iter().map(|&field| text(row, field).len()).sum();
        let scanned: Vec<_> = thread_ranges(texts.len(), BYTES_PER_THREAD, bytes)
            .into_par_iter()
            .map(|rows| scan(rows, text, &tokenize))
            .collect::<Result<_>>()?;

        let mut places = HashMap::new();
        let mut forms = Vec::new();
        let mut place = |(form, count)| {
            let place = *places.entry(form).or_insert_with(|| {
                forms.push((form, 0));
                forms.len() - 1
            });
            forms[place].1 += count;
            place as u32
        };
        let parts = scanned
            .into_iter()
            .map(|(part, table)| (part, table.forms.into_iter().map(&mut place).collect()))
            .collect();
        ensure::limit("the number of distinct words", forms.len(), Occurrence::MAX_ID)?;
        Ok(Self { fields, forms, parts })
    }

    pub fn distinct(&self) -> usize {
        self.forms.len()
    }

    /// Replaces each form by its term, or drops it.
    pub(super) fn into_terms(self, entry: impl Fn(Form<'_>) -> Option<Entry> + Sync) -> Terms {
        let forms = self.forms.par_iter().enumerate().with_min_len(256);
        let mut kept: Vec<_> = forms
            .filter_map(|(place, &(form, count))| Some((entry(form)?, count, place)))
            .collect();
        // Sorting makes the ids independent of how the text was cut between threads.
        kept.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));

        let mut ids = vec![None; self.forms.len()];
        let mut entries = Vec::new();
        for of_term in kept.chunk_by_mut(|a, b| a.0.term == b.0.term) {
            of_term.iter().for_each(|&(_, _, place)| ids[place] = Some(entries.len() as u32));
            let words = of_term.chunk_by_mut(|a, b| a.0.word == b.0.word);
            let commonest = words
                .min_by_key(|same| std::cmp::Reverse(same.iter().map(|form| form.1).sum::<u64>()));
            entries.extend(commonest.map(|same| std::mem::take(&mut same[0].0)));
        }
        let parts = self.parts.into_par_iter().map(|(mut part, places)| {
            part.rename(&places.iter().map(|&place| ids[place as usize]).collect::<Vec<_>>());
            part
        });
        Terms::new(self.fields, entries, parts.collect())
    }
}

fn scan<'a>(
    rows: Range<usize>,
    text: impl Fn(usize, Field) -> &'a str,
    tokenize: impl Fn(&str, &mut Vec<Token>),
) -> Result<(Part, FormTable<'a>)> {
    let mut part = Part::starting_at(rows.start);
    let (mut table, mut tokens) = (FormTable::default(), Vec::new());
    for text in rows.flat_map(|row| Field::ALL.map(|field| text(row, field))) {
        tokens.clear();
        if !text.is_empty() {
            tokenize(text, &mut tokens);
        }
        for token in &tokens {
            part.push(Occurrence::new(table.id(text, token)?, token.after_break));
        }
        part.end_field();
    }
    Ok((part, table))
}

#[derive(Default)]
struct FormTable<'a> {
    forms: Vec<(Form<'a>, u64)>,
    /// Nearly every word fits in the key itself, which spares a cache miss per token.
    short: HashMap<(u64, u64), u32>,
    long: HashMap<Form<'a>, u32>,
}

impl<'a> FormTable<'a> {
    #[inline]
    fn id(&mut self, text: &'a str, token: &Token) -> Result<u32> {
        let Some(written) = text.get(token.span.clone()) else {
            let span = format!("{:?}", token.span);
            return ensure::setting(
                false,
                "a token's span",
                span,
                "on character boundaries within its text",
            )
            .map(|()| 0);
        };
        let form = Form { text: written, part_of_speech: token.part_of_speech };
        let next = self.forms.len() as u32;
        let id = match short_key(&text.as_bytes()[token.span.start..], form) {
            Some(key) => *self.short.entry(key).or_insert(next),
            None => *self.long.entry(form).or_insert(next),
        };
        if id == next {
            self.forms.push((form, 0));
        }
        self.forms[id as usize].1 += 1;
        Ok(id)
    }
}

/// Up to 15 bytes of text, then its length and tag. `rest` starts with the form.
#[inline]
fn short_key(rest: &[u8], form: Form<'_>) -> Option<(u64, u64)> {
    let len = form.text.len();
    if len > 15 {
        return None;
    }
    let window = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    let tag = form.part_of_speech.map_or(0, |tag| tag as usize + 1);
    let key =
        u128::from_le_bytes(window) & ((1 << (8 * len)) - 1) | ((len << 4 | tag) as u128) << 120;
    Some((key as u64, (key >> 64) as u64))
}
