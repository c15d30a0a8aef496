//! One spelling for patent numbers: `US9572292B2`.

/// `text` as office, serial and kind without separators. `country` and `kind` stand in where it
/// has none. What is not a patent number is kept as it is.
pub fn spell(text: &str, country: Option<&str>, kind: Option<&str>) -> String {
    let upper = text.to_ascii_uppercase();
    canonical(&upper, country, kind).unwrap_or_else(|| text.to_owned())
}

/// The kind code that a number in the one spelling ends with.
pub fn kind_of(number: &str) -> Option<&str> {
    let (serial, kind) = number.split_at(number.rfind(|c: char| c.is_ascii_uppercase())?);
    let is_kind = matches!(kind.as_bytes(), [_] | [_, b'0'..=b'9']);
    (is_kind && serial.ends_with(|c: char| c.is_ascii_digit())).then_some(kind)
}

fn canonical(text: &str, country: Option<&str>, kind: Option<&str>) -> Option<String> {
    // The EPO cites as `WO-A1-2014/114885`.
    if let [office, kind, serial] = text.splitn(3, '-').collect::<Vec<_>>()[..]
        && let (2, [b'A'..=b'C' | b'U'] | [b'A'..=b'Z', b'0'..=b'9']) =
            (office.len(), kind.as_bytes())
        && !serial.starts_with(|c: char| c.is_ascii_uppercase())
    {
        return canonical(&format!("{office}{serial}"), None, Some(kind));
    }
    let (letters, rest) = run(text, char::is_ascii_uppercase);
    let (digits, rest) = run(rest, char::is_ascii_digit);
    let word = rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    // What follows the office, such as the D of a design, is the series.
    let (office, series) = match country {
        Some(country) if letters.len() < 2 || ["RE", "PP", "RX"].contains(&&*letters) => {
            (country, &*letters)
        }
        _ => letters.split_at_checked(2)?,
    };
    if digits.is_empty() || digits.len() > 15 || series.len() > 3 || rest.starts_with("E+") {
        return None;
    }
    let serial = match (office, digits.trim_start_matches('0')) {
        // The EPO's databases drop a zero after the year of a US application.
        ("US", serial) if serial.len() == 10 => format!("{}0{}", &serial[..4], &serial[4..]),
        ("US", serial) if !serial.is_empty() => serial.to_owned(),
        ("EP", serial) => format!("{serial:0>7}"),
        _ => digits,
    };
    Some(
        [office, series, &serial, if word.is_empty() { kind.unwrap_or("") } else { word }].concat(),
    )
}

/// The leading characters that `belongs`, across separators, and the rest.
fn run(text: &str, belongs: fn(&char) -> bool) -> (String, &str) {
    let rest = text.trim_start_matches(|c| belongs(&c) || " -/,._(\u{a0}".contains(c));
    (text[..text.len() - rest.len()].chars().filter(belongs).collect(), rest)
}
