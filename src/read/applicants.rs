//! Merging the spellings of an applicant.

use hashbrown::HashMap;

use super::layout::push_key;
use crate::corpus::Applicant;

/// Whether `word`, in lower case and without stops, is part of a legal form.
fn is_legal_form(word: &str) -> bool {
    matches!(
        word,
        "inc"
            | "incorporated"
            | "corp"
            | "corporation"
            | "co"
            | "company"
            | "ltd"
            | "limited"
            | "llc"
            | "llp"
            | "lp"
            | "plc"
            | "pty"
            | "pte"
            | "pvt"
            | "gmbh"
            | "mbh"
            | "ag"
            | "aktiengesellschaft"
            | "kg"
            | "kgaa"
            | "se"
            | "sa"
            | "sas"
            | "sarl"
            | "sl"
            | "spa"
            | "srl"
            | "bv"
            | "nv"
            | "ab"
            | "as"
            | "aps"
            | "oy"
            | "oyj"
            | "kk"
            | "kabushiki"
            | "kaisha"
            | "ltda"
    )
}

/// Whether `piece`, found after a comma, ends the name before it: `Inc.`, `Co. Ltd`, `Jr.`.
pub fn is_suffix(piece: &str) -> bool {
    let mut words = piece.split_whitespace().map(super::layout::key);
    words.all(|word| is_legal_form(&word) || matches!(&*word, "jr" | "sr" | "ii" | "iii"))
}

/// Writes `name` without case, punctuation, articles and legal form into `key`.
fn write_key(name: &str, key: &mut String) {
    key.clear();
    let mut end = 0;
    for word in name.split([' ', ',']) {
        let start = key.len();
        push_key(key, word);
        match &key[start..] {
            "" | "the" | "and" => key.truncate(start),
            "kabushiki" | "kaisha" => key.truncate(start),
            word if start > 0 && is_legal_form(word) => {}
            _ => end = key.len(),
        }
    }
    key.truncate(end);
}

/// Gives every spelling of a name the first one seen.
pub struct Spellings {
    names: HashMap<Box<str>, Box<str>>,
    capacity: usize,
    key: String,
}

impl Spellings {
    /// It will remember up to `capacity` names.
    pub fn new(aliases: &[(String, String)], capacity: usize) -> Self {
        let (mut names, mut key) = (HashMap::new(), String::new());
        let own = aliases.iter().map(|(_, name)| (name, name));
        for (alias, name) in own.chain(aliases.iter().map(|(alias, name)| (alias, name))) {
            write_key(alias, &mut key);
            names.insert(key.as_str().into(), name.as_str().into());
        }
        Self { names, capacity, key }
    }

    pub fn merge(&mut self, applicants: &mut Vec<Applicant>) {
        for Applicant { name, .. } in applicants.iter_mut() {
            write_key(name, &mut self.key);
            match self.names.get(self.key.as_str()) {
                Some(first) if **first != **name => (**first).clone_into(name),
                None if self.names.len() < self.capacity && !self.key.is_empty() => {
                    self.names.insert(self.key.as_str().into(), name.as_str().into());
                }
                _ => {}
            }
        }
        super::cell::keep_first(applicants, |applicant| &applicant.name);
    }
}
