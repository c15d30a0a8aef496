//! Phrases over time.

use rayon::prelude::*;

use super::usage::counted;
use super::{Phrase, PhraseIndex};
use crate::corpus::Date;
use crate::numeric::rank::largest;

/// A phrase rises if it is more frequent in this many last complete years, and those after them.
const RECENT_YEARS: usize = 3;
/// Fewer patents than this show no trend.
const LEAST_SUPPORT: usize = 5;
/// How many standard deviations above its usual share a phrase must be.
const LEAST_SCORE: f32 = 1.0;

/// The patents of one year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Year {
    /// The year.
    pub year: i16,
    /// How many patents the index has from it.
    pub patents: usize,
    /// Whether it is one of the last years, and some of its patents seem to be missing still.
    pub incomplete: bool,
}

/// A phrase whose share of the patents has grown.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rising<'a> {
    /// The phrase.
    pub phrase: Phrase<'a>,
    /// The first of the recent years.
    pub since: i16,
    /// Its share of the patents of the recent years.
    pub recent_share: f32,
    /// Its share of the patents before them.
    pub earlier_share: f32,
    /// The difference, in standard deviations.
    pub score: f32,
}

impl PhraseIndex {
    /// Each year that has patents, in order.
    ///
    /// The last is incomplete if its patents end before December. Patents are published some 18
    /// months after filing, so the last two also are if they fall a quarter short of the year before.
    pub fn years(&self) -> Vec<Year> {
        let dates = self.0.patents.dates.iter().flatten().copied();
        let counts: Vec<_> = counted(dates.clone().map(Date::year)).into_iter().collect();
        let ends_early = dates.max().is_some_and(|last| {
            Date::new(last.year(), 12, 1).is_some_and(|december| last.is_before(december))
        });
        let falls_short = |place: usize| place > 0 && 4 * counts[place].1 < 3 * counts[place - 1].1;
        let first_short =
            (counts.len().saturating_sub(2)..counts.len()).find(|&place| falls_short(place));
        let complete = first_short.unwrap_or(counts.len() - usize::from(ends_early));
        let year =
            |(place, &(year, patents))| Year { year, patents, incomplete: place >= complete };
        counts.iter().enumerate().map(year).collect()
    }

    /// Up to `count` phrases whose share of the patents has risen most clearly in the last three
    /// complete years and since. It compares shares, so incomplete years do not distort it.
    pub fn rising(&self, count: usize) -> Vec<Rising<'_>> {
        let years = self.years();
        let complete = years.iter().filter(|year| !year.incomplete).count();
        let (earlier, recent) =
            years.split_at(complete.saturating_sub(RECENT_YEARS).max(complete.div_ceil(2)));
        let (Some(Year { year: since, .. }), false) = (recent.first().copied(), earlier.is_empty())
        else {
            return Vec::new();
        };
        let [earlier, recent] = [earlier, recent]
            .map(|years| years.iter().map(|year| year.patents).sum::<usize>() as f32);
        let trend = |number: usize| {
            let phrase = self.phrase(number as u32);
            let mut uses = [0_usize; 2];
            let dates = phrase
                .patent_numbers()
                .into_iter()
                .filter_map(|patent| self.0.patents.dates[patent as usize]);
            dates.for_each(|date| uses[usize::from(date.year() >= since)] += 1);
            let (earlier_share, recent_share) = (uses[0] as f32 / earlier, uses[1] as f32 / recent);
            let share = (uses[0] + uses[1]) as f32 / (earlier + recent);
            let deviation = (share * (1.0 - share) * (earlier.recip() + recent.recip())).sqrt();
            Rising {
                phrase,
                since,
                recent_share,
                earlier_share,
                score: (recent_share - earlier_share) / deviation,
            }
        };
        let frequent =
            self.0.phrases.support.partition_point(|&support| support as usize >= LEAST_SUPPORT);
        let scores = (0..frequent).into_par_iter().map(|number| (number, trend(number).score));
        let clear: Vec<_> = scores.filter(|&(_, score)| score >= LEAST_SCORE).collect();
        largest(clear, count).into_iter().map(|(number, _)| trend(number)).collect()
    }
}
