//! Dates as offices, vendors and spreadsheets spell them.

use std::sync::LazyLock;

use jiff::{Timestamp, ToSpan, civil, tz::TimeZone};

use crate::corpus::Date;

/// Which comes first in a date such as `03/04/2020`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// 3 April.
    DayFirst,
    /// 4 March.
    MonthFirst,
}

/// What a spelling says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Certain(Date),
    /// It is a date in one order only, which tells the order of its column.
    Only(DateOrder, Date),
    Either {
        day_first: Date,
        month_first: Date,
    },
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Reads a date or, as in `US201313974256 20130823`, the last word that is a whole date.
pub fn parse(text: &str) -> Option<Reading> {
    let is_whole = |word: &&str| word.len() >= 8 && word.starts_with(|c: char| c.is_ascii_digit());
    spelled(text).or_else(|| text.split_whitespace().rev().filter(is_whole).find_map(spelled))
}

fn spelled(text: &str) -> Option<Reading> {
    let is_digit = |c: char| c.is_ascii_digit();
    // A time of day starts with the digits before the first colon.
    let text = text.split_once(':').map_or(text, |(before, _)| before.trim_end_matches(is_digit));
    let (mut numbers, mut count) = ([""; 3], 0);
    for number in text.split(|c| !is_digit(c)).filter(|number| !number.is_empty()) {
        *numbers.get_mut(count)? = number;
        count += 1;
    }
    let month = text.split(|c: char| !c.is_ascii_alphabetic()).find_map(month_named);
    let date = match (month, &numbers[..count]) {
        (_, [only]) if only.len() == 4 => Date::in_year(year(only)?),
        (None, [all]) if all.len() == 8 && all.ends_with("00") => Date::in_year(year(&all[..4])?),
        (None, [all]) if all.len() == 8 => day(&all[..4], all[4..6].parse().ok()?, &all[6..])?,
        (None, [serial]) if serial.len() == 5 && *serial == text => from_serial(serial)?,
        (None, [y, m] | [m, y]) if y.len() == 4 && m.len() <= 2 => Date::in_year(year(y)?),
        (None, [y, m, d]) if y.len() == 4 => day(y, m.parse().ok()?, d)?,
        (None, [first, second, y]) => return in_either_order(first, second, y),
        (Some(month), [y, d]) if y.len() == 4 => day(y, month, d)?,
        (Some(month), [d, y]) => day(y, month, d)?,
        // The days of a conference: `30-31 Oct. 2024`.
        (Some(_), [_, _, y]) if y.len() == 4 => Date::in_year(year(y)?),
        _ => return None,
    };
    Some(Reading::Certain(date))
}

fn in_either_order(first: &str, second: &str, year: &str) -> Option<Reading> {
    match (day(year, second.parse().ok()?, first), day(year, first.parse().ok()?, second)) {
        (Some(one), Some(other)) if one == other => Some(Reading::Certain(one)),
        (Some(day_first), Some(month_first)) => Some(Reading::Either { day_first, month_first }),
        (Some(date), None) => Some(Reading::Only(DateOrder::DayFirst, date)),
        (None, date) => Some(Reading::Only(DateOrder::MonthFirst, date?)),
    }
}

fn month_named(word: &str) -> Option<i8> {
    let starts =
        |month: &str| month.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    if word.len() < 3 {
        return None;
    }
    (1..).zip(MONTHS).find(|(_, month)| starts(month)).map(|(number, _)| number)
}

fn day(y: &str, month: i8, day: &str) -> Option<Date> {
    Date::new(year(y)?, month, day.parse().ok()?)
}

/// Two digits are the latest such year up to next year, since nothing is published later.
fn year(digits: &str) -> Option<i16> {
    static NEXT_YEAR: LazyLock<i16> =
        LazyLock::new(|| TimeZone::UTC.to_datetime(Timestamp::now()).year() + 1);
    match (digits.len(), digits.parse().ok()?) {
        (2, year) => Some(*NEXT_YEAR - (*NEXT_YEAR - year).rem_euclid(100)),
        (4, year @ 1400..2200) => Some(year),
        _ => None,
    }
}

/// A spreadsheet's count of days.
fn from_serial(days: &str) -> Option<Date> {
    let date = civil::date(1899, 12, 30).checked_add(days.parse::<i32>().ok()?.days()).ok()?;
    Date::new(date.year(), date.month(), date.day())
}
