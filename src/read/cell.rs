//! The conventions of single cells: lists, missing values, numbers and languages.

use std::hash::Hash;

use super::Column;

/// Splits at `separators` or, if pandas wrote the cell, as the Python list that it is.
pub fn split<'v>(cell: &'v str, separators: &'v [char]) -> impl Iterator<Item = &'v str> {
    let list = cell.strip_prefix("['").and_then(|rest| rest.strip_suffix("']"));
    let listed = list.into_iter().flat_map(|list| list.split("', '"));
    let separated = list.is_none().then(|| cell.split(separators)).into_iter().flatten();
    listed.chain(separated).map(trim).filter(|item| !item.is_empty())
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\0')
}

/// Whether `text` is how some program writes that there is no value.
pub fn is_missing(text: &str, column: Column) -> bool {
    match text {
        "" | "[]" | "NA" | "N/A" | "n/a" | "NaN" | "nan" | "NaT" | "NULL" | "null" | "\\N" => true,
        "#N/A" | "#VALUE!" | "#REF!" | "#NAME?" | "#DIV/0!" | "#NUM!" => true,
        "-" | "None" => column != Column::Label,
        "0" | "0.0" | "-1" => column == Column::Family || column.is_date(),
        "9999" | "9999-12-31" => column.is_date(),
        _ => false,
    }
}

/// A column of whole numbers with a gap is often saved as `12.0`.
pub fn without_zero_fraction(text: &str) -> &str {
    text.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(text)
}

pub fn scalar(text: &str) -> String {
    without_zero_fraction(trim(text)).to_owned()
}

pub fn label(text: &str) -> String {
    match scalar(text) {
        label if matches!(&*label, "True" | "TRUE" | "False" | "FALSE") => label.to_lowercase(),
        label => label.replace('\u{a0}', " "),
    }
}

/// The two-letter code for a code such as `EN` or `en-US`, or for a language's English name.
pub fn language_code(text: &str) -> Option<String> {
    #[rustfmt::skip]
    const NAMES: [(&str, &str); 16] = [
        ("eng", "en"), ("ger", "de"), ("deu", "de"), ("fre", "fr"), ("fra", "fr"), ("spa", "es"),
        ("por", "pt"), ("ita", "it"), ("dut", "nl"), ("rus", "ru"), ("chi", "zh"), ("zho", "zh"),
        ("jap", "ja"), ("jpn", "ja"), ("kor", "ko"), ("pol", "pl"),
    ];
    let word = trim(text).split(|c: char| !c.is_ascii_alphabetic()).next()?.to_ascii_lowercase();
    if word.len() == 2 {
        return Some(word);
    }
    NAMES.iter().find(|(name, _)| word.starts_with(name)).map(|&(_, code)| code.to_owned())
}

/// Removes the items whose key an earlier one has.
pub fn keep_first<T, K: Hash + Eq>(items: &mut Vec<T>, key: impl Fn(&T) -> &K) {
    if items.len() > 1 {
        let mut seen = hashbrown::HashSet::with_capacity(items.len());
        let is_first: Vec<_> = items.iter().map(|item| seen.insert(key(item))).collect();
        drop(seen);
        let mut is_first = is_first.into_iter();
        items.retain(|_| is_first.next() == Some(true));
    }
}
