//! Dates that may be known only to the year.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A day or, where the source gives no more, a year. A bare year sorts before its days.
///
/// It is written, parsed and serialised as `2021-06-22` or `2021`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Date {
    year: i16,
    month_and_day: Option<(i8, i8)>,
}

impl Date {
    /// That day, if the calendar has it.
    pub fn new(year: i16, month: i8, day: i8) -> Option<Self> {
        jiff::civil::Date::new(year, month, day).ok()?;
        Some(Self { year, month_and_day: Some((month, day)) })
    }

    /// Some day of that year.
    pub fn in_year(year: i16) -> Self {
        Self { year, month_and_day: None }
    }

    /// The year.
    pub fn year(self) -> i16 {
        self.year
    }

    /// Whether it is certainly before `other`. A bare year is not before any day of its own.
    pub fn is_before(self, other: Self) -> bool {
        self.year < other.year || (self.month_and_day.is_some() && self < other)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.month_and_day {
            Some((month, day)) => write!(f, "{:04}-{month:02}-{day:02}", self.year),
            None => write!(f, "{:04}", self.year),
        }
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split('-');
        let year = parts.next().filter(|year| year.len() == 4).and_then(|year| year.parse().ok());
        let mut parts = parts.map(str::parse);
        let date = match (year, parts.next(), parts.next(), parts.next()) {
            (Some(year), None, ..) => Some(Self::in_year(year)),
            (Some(year), Some(Ok(month)), Some(Ok(day)), None) => Self::new(year, month, day),
            _ => None,
        };
        date.ok_or_else(|| Error::Setting {
            setting: "a date",
            value: format!("{text:?}"),
            expected: "a day such as 2021-06-22, or a year".into(),
        })
    }
}

impl TryFrom<String> for Date {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.to_string()
    }
}
