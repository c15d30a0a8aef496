//! JSON Lines, and arrays of objects.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::cut::Syntax;
use super::layout::push_key;
use super::limits::VALUES;
use super::parts::Parts;
use super::record::{Draft, Outcome};

/// The kind of JSON that `sample` is, if any. A comment or code fence may come first.
pub fn syntax_of(sample: &str) -> Option<Syntax> {
    let is_remark =
        |line: &&str| line.trim().is_empty() || line.starts_with("//") || line.starts_with("```");
    let mut lines = sample.lines().skip_while(is_remark);
    let first = lines.next()?.trim();
    match first.strip_prefix('[').map(str::trim_start) {
        Some(rest) => (rest.is_empty() || rest.starts_with(['{', ']'])).then_some(Syntax::Json),
        None if !first.starts_with('{') => None,
        None if first.ends_with('}') || lines.next().is_some_and(|line| line.starts_with('{')) => {
            Some(Syntax::JsonLines)
        }
        None => Some(Syntax::Json),
    }
}

/// The length of the object that `text` starts with.
pub fn object_length(text: &str) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0_usize);
    loop {
        at += memchr::memchr3(b'{', b'}', b'"', &bytes[at..])? + 1;
        match bytes[at - 1] {
            b'{' => depth += 1,
            b'}' if depth <= 1 => return Some(at),
            b'}' => depth -= 1,
            _ => loop {
                at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)? + 1;
                if bytes[at - 1] == b'"' {
                    break;
                }
                at += 1;
            },
        }
    }
}

/// The keys of an object.
pub fn keys(record: &str) -> Result<Vec<String>, String> {
    let keys = |text: &str| serde_json::from_str(text);
    leniently(record, keys)
        .map(|map: std::collections::BTreeMap<_, IgnoredAny>| map.into_keys().collect())
}

pub fn parse(record: &str, draft: &mut Draft<'_>) -> Outcome {
    // Each value costs far more memory than its text, and each but the first follows one of these.
    let values = || memchr::memchr3_iter(b',', b'{', b'[', record.as_bytes()).count();
    if record.len() > VALUES && values() > VALUES {
        return Outcome::Bad(format!("it has more values than the limit of {VALUES}"));
    }
    let walk = |text: &str| {
        draft.clear();
        let mut parser = serde_json::Deserializer::from_str(text);
        parser.deserialize_map(Walk { draft, path: &mut String::with_capacity(64) })?;
        parser.end()
    };
    leniently(record, walk).map_or_else(Outcome::Bad, |()| Outcome::Record)
}

/// Allows a comma before or after the last brace, and the `NaN` that Python writes for a missing value.
fn leniently<T>(
    record: &str,
    mut parse: impl FnMut(&str) -> serde_json::Result<T>,
) -> Result<T, String> {
    let record = record.trim_end().trim_end_matches(',');
    let mended = || {
        let body = record.strip_suffix('}').map(|body| body.trim_end().trim_end_matches(','));
        body.map_or_else(|| record.to_owned(), |body| format!("{body}}}"))
            .replace("\": NaN", "\": null")
    };
    parse(record).or_else(|_| parse(&mended())).map_err(|error| {
        let message = error.to_string();
        // The parser counts lines from the start of the record, not of the file.
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        format!("it is not a JSON object: {}", &cause[..cause.floor_char_boundary(100)])
    })
}

/// Follows the paths that the layout knows, through arrays too, and builds nothing for the rest.
struct Walk<'w, 'a> {
    draft: &'w mut Draft<'a>,
    path: &'w mut String,
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (layout, parent) = (self.draft.layout, self.path.len());
        while map.next_key_seed(Key(self.path))?.is_some() {
            match layout.ranks(self.path).filter(|_| self.path.len() > parent) {
                None => map.next_value::<IgnoredAny>().map(drop)?,
                Some([]) => map.next_value_seed(Walk { draft: self.draft, path: self.path })?,
                Some([ranks @ .., last]) => {
                    let value: Value = map.next_value()?;
                    ranks.iter().for_each(|&rank| push(self.draft, rank, value.clone(), false));
                    push(self.draft, *last, value, false);
                }
            }
            self.path.truncate(parent);
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Walk { draft: self.draft, path: self.path })?.is_some() {}
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }
}

/// Appends a key to the path.
struct Key<'w>(&'w mut String);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<(), E> {
        push_key(self.0, key);
        Ok(())
    }
}

fn push(draft: &mut Draft<'_>, rank: usize, value: Value, is_item: bool) {
    match value {
        Value::Null => {}
        Value::String(text) if is_item => draft.push_item(rank, text, None),
        Value::String(text) => draft.push(rank, text),
        Value::Bool(_) | Value::Number(_) => draft.push(rank, value.to_string()),
        Value::Array(items) => items.into_iter().for_each(|item| push(draft, rank, item, true)),
        Value::Object(object) => {
            let mut parts = Parts::default();
            gather(object, &mut parts);
            let text = parts.compose(draft.layout.column(rank));
            draft.push_item(rank, text, parts.get(&["lang", "language"]));
        }
    }
}

fn gather(object: Map<String, Value>, parts: &mut Parts) {
    fn leaves(name: &str, value: Value, parts: &mut Parts) {
        match value {
            Value::String(text) => parts.push(name, text),
            Value::Array(items) => items.into_iter().for_each(|item| leaves(name, item, parts)),
            Value::Object(object) => gather(object, parts),
            _ => {}
        }
    }
    object.into_iter().for_each(|(name, value)| leaves(&name, value, parts));
}
