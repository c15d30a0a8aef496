//! Dates that may be known only to the year.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A day or, where the source gives no more, a year. A bare year sorts before its days.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
