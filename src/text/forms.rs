//! Tokenized text, with each distinct form stored once.
//!
//! This is what keeps any tokenizer and normalizer fast: the work per token is one table look-up,
//! and all else is done once per distinct form.

use std::hash::Hash;
use std::ops::Range;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::terms::{Entry, Occurrence, Part, Terms};
use super::{Fields, PartOfSpeech, Texts, Token};
use crate::corpus::Field;
use crate::error::ensure;
use crate::numeric::parallel::thread_ranges;
use crate::{Error, Result};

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

        let mut all = FormTable::default();
        let parts = scanned.into_iter().map(|(part, table)| (part, all.absorb(table))).collect();
        let forms = all.into_counts();
        ensure::limit("the number of distinct words", forms.len(), Occurrence::MAX_ID)?;
        Ok(Self { fields, forms, parts })
    }

    pub fn distinct(&self) -> usize {
        self.forms.len()
    }

    /// Replaces each form by its term, or drops it.
    pub(super) fn into_terms(
        self,
        term_and_word: impl Fn(Form<'_>) -> Option<(String, String)> + Sync,
    ) -> Terms {
        let forms = self.forms.par_iter().enumerate().with_min_len(256);
        let mut kept: Vec<_> = forms
            .filter_map(|(place, &(form, count))| Some((term_and_word(form)?, count, place)))
            .collect();
        // Sorting makes the ids independent of how the text was cut between threads.
        kept.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));

        let mut ids = vec![None; self.forms.len()];
        let mut entries: Vec<Entry> = Vec::new();
        for ((term, word), count, place) in kept {
            if entries.last().is_none_or(|last| last.term != term) {
                entries.push(Entry { term, words: Vec::with_capacity(1) });
            }
            let id = entries.len() - 1;
            ids[place] = Some(id as u32);
            // Equal words are neighbours, so a term of very many words needs no search.
            match entries[id].words.last_mut() {
                Some((last, sum)) if *last == word => *sum += count,
                _ => entries[id].words.push((word, count)),
            }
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
    let (mut table, mut tokens, mut keys) = (FormTable::default(), Vec::new(), Vec::new());
    for text in rows.flat_map(|row| Field::ALL.map(|field| text(row, field))) {
        tokens.clear();
        if !text.is_empty() {
            tokenize(text, &mut tokens);
        }
        // The look-ups have a loop of their own, so short that their cache misses overlap.
        keys.clear();
        for token in &tokens {
            keys.push(ShortKey::of(text, token).ok_or_else(|| bad_span(token))?);
        }
        part.extend(tokens.iter().zip(&keys).map(|(token, &key)| {
            let form =
                || Form { text: &text[token.span.clone()], part_of_speech: token.part_of_speech };
            Occurrence::new(table.id(key, form), token.after_break)
        }));
        part.end_field();
    }
    Ok((part, table))
}

#[cold]
fn bad_span(token: &Token) -> Error {
    Error::Setting {
        setting: "a token's span",
        value: format!("{:?}", token.span),
        expected: "on character boundaries within its text".to_owned(),
    }
}

/// Numbers and counts forms.
#[derive(Default)]
struct FormTable<'a> {
    forms: Vec<Form<'a>>,
    /// Nearly every word fits in the key itself, which spares a cache miss per token.
    short: HashMap<ShortKey, Tally>,
    long: HashMap<Form<'a>, Tally>,
}

#[derive(Clone, Copy)]
struct Tally {
    id: u32,
    count: u32,
}

impl<'a> FormTable<'a> {
    #[inline]
    fn id(&mut self, key: ShortKey, form: impl Fn() -> Form<'a>) -> u32 {
        if key == ShortKey::TOO_LONG {
            tally(&mut self.long, &mut self.forms, form(), form, 1)
        } else {
            tally(&mut self.short, &mut self.forms, key, form, 1)
        }
    }

    /// Adds the counts of `other`, and returns the id here of each of its forms.
    fn absorb(&mut self, other: Self) -> Vec<u32> {
        let mut ids: Vec<_> = (0..other.forms.len() as u32).collect();
        if self.forms.is_empty() {
            *self = other;
            return ids;
        }
        for (key, Tally { id, count }) in other.short {
            let form = || other.forms[id as usize];
            ids[id as usize] = tally(&mut self.short, &mut self.forms, key, form, count);
        }
        for (form, Tally { id, count }) in other.long {
            ids[id as usize] = tally(&mut self.long, &mut self.forms, form, || form, count);
        }
        ids
    }

    fn into_counts(self) -> Vec<(Form<'a>, u64)> {
        let mut counts: Vec<_> = self.forms.into_iter().map(|form| (form, 0)).collect();
        for tally in self.short.values().chain(self.long.values()) {
            counts[tally.id as usize].1 = tally.count.into();
        }
        counts
    }
}

/// Counts `key` and returns its id, which is the place of its form in `forms`.
#[inline]
fn tally<'a, K: Eq + Hash>(
    tallies: &mut HashMap<K, Tally>,
    forms: &mut Vec<Form<'a>>,
    key: K,
    form: impl Fn() -> Form<'a>,
    count: u32,
) -> u32 {
    if let Some(tally) = tallies.get_mut(&key) {
        tally.count = tally.count.saturating_add(count);
        return tally.id;
    }
    std::hint::cold_path();
    let id = forms.len() as u32;
    forms.push(form());
    tallies.insert(key, Tally { id, count });
    id
}

/// Up to 15 bytes of text, then its length and tag.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ShortKey(u64, u64);

impl ShortKey {
    const TOO_LONG: Self = Self(u64::MAX, u64::MAX);

    /// Fails if the token's span is not a part of `text`.
    #[inline]
    fn of(text: &str, token: &Token) -> Option<Self> {
        let len = text.get(token.span.clone())?.len();
        if len > 15 {
            return Some(Self::TOO_LONG);
        }
        let rest = &text.as_bytes()[token.span.start..];
        let window = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        let tag = token.part_of_speech.map_or(0, |tag| tag as usize + 1);
        let key = u128::from_le_bytes(window) & ((1 << (8 * len)) - 1)
            | ((len << 4 | tag) as u128) << 120;
        Some(Self(key as u64, (key >> 64) as u64))
    }
}
