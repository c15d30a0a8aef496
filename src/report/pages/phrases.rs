//! The report of [`workflow::phrases`](crate::workflow::phrases).

use std::collections::BTreeSet;

use super::draft::Draft;
use super::landscape::layout;
use super::listing::{Entry, Listing};
use crate::corpus::ClassCode;
use crate::phrase::{Phrase, PhraseIndex, Rising, Year};
use crate::report::figure::{
    Axis, Bar, Dot, Drawing, Label, Mark, Plot, SMALL, WIDTH, bars, colour, map,
};
use crate::report::lists::Patent;
use crate::report::wording::{clipped, counted, number, percent};
use crate::report::{Figure, Report};
use crate::workflow::phrases::{Answer, Glossary};
use crate::{Corpus, Result};

const MOST_DOTS: usize = 1500;
/// The mapped phrases are among this many of the commonest.
const CANDIDATES: usize = 20_000;
const MAP_LABELS: usize = 16;
const MOST_LISTED: usize = 200;
const RISING: usize = 20;
const TIMELINES: usize = 8;
const PATENTS_EACH: usize = 20;

/// The sections of the CPC.
const SECTIONS: [&str; 9] = [
    "A Human necessities",
    "B Operations, transport",
    "C Chemistry, metallurgy",
    "D Textiles, paper",
    "E Fixed constructions",
    "F Mechanical engineering",
    "G Physics",
    "H Electricity",
    "Y Cross-sectional",
];

/// The map of a glossary's phrases and their trends, after its `answer` to a query if there is one.
///
/// `corpus` gives the reading report. For an index that was loaded, pass an empty one.
pub fn phrases(
    glossary: &Glossary,
    answer: Option<&Answer<'_>>,
    corpus: &Corpus,
    seed: u64,
) -> Result<Report> {
    let index = &glossary.index;
    let (rising, years) = (rising(index), index.years());
    let title =
        if answer.is_some() { "What else is it called?" } else { "What are the key phrases?" };
    let mut draft = Draft::new(title, opening(index, answer, &rising), corpus);
    draft.headline("Phrases", number(index.phrases().len()));
    draft.headline("Inventions", number(index.patents()));
    draft.headline("Classes", number(index.classes().len()));
    if let (Some(first), Some(last)) = (years.first(), years.last()) {
        draft.headline("Years", format!("{}–{}", first.year, last.year));
    }
    draft.setting("Likeness", "the cosine of the classes that two phrases are used in");

    if let Some(Answer { neighbours, .. }) = answer {
        draft.section("The nearest phrases", "Click a phrase to list its latest patents.");
        let row = |(phrase, cosine): (_, f32)| {
            let [name, inventions, class] = draft.describe(phrase, glossary);
            [name, Entry::score(cosine), inventions, class]
        };
        let header = ["Phrase", "Cosine", "Inventions", "Main class"];
        let listing = Listing::new(header, neighbours.iter().copied().take(MOST_LISTED).map(row));
        draft.listing(&listing);
    }

    let key = key_phrases(index);
    draft.section(
        "The key phrases",
        "Point at a dot to name it. Click a phrase to list its latest patents.",
    );
    match phrase_map(&mut draft, index, &key, seed)? {
        Some(figure) => draft.figure(figure),
        None => draft.remark("There is no map, since no two phrases share a class."),
    }
    match rising.first() {
        Some(Rising { since, .. }) => {
            let figure = rising_phrases(&mut draft, &rising, *since);
            draft.figure(figure);
        }
        None => draft.remark("No phrase is clearly rising."),
    }
    let rows = key.iter().take(MOST_LISTED).map(|&(_, phrase)| draft.describe(phrase, glossary));
    let listing = Listing::new(["Commonest phrases", "Inventions", "Main class"], rows);
    draft.listing(&listing);

    let asked = answer.and_then(|answer| answer.found.as_ref()).map(|(phrase, _)| *phrase);
    let notable = rising.iter().take(TIMELINES / 2).map(|rising| rising.phrase);
    let notable = asked.into_iter().chain(notable).chain(key.iter().map(|&(_, phrase)| phrase));
    timelines(&mut draft, notable, &years);
    Ok(draft.finish())
}

fn opening(index: &PhraseIndex, answer: Option<&Answer<'_>>, rising: &[Rising<'_>]) -> String {
    if let Some(Answer { found, neighbours, .. }) = answer {
        let asked =
            found.as_ref().map_or("the query".to_owned(), |(phrase, _)| format!("“{phrase}”"));
        let nearest: Vec<_> =
            neighbours.iter().take(3).map(|(phrase, _)| format!("“{phrase}”")).collect();
        return match nearest.len() {
            0 => format!("No phrase shares a class with {asked}."),
            _ => {
                format!("Nearest to {asked}, by the classes that use them: {}.", nearest.join(", "))
            }
        };
    }
    let (phrases, inventions) =
        (counted(index.phrases().len(), "phrase"), counted(index.patents(), "invention"));
    let trend = rising.first().map_or(String::new(), |top| {
        let [from, to] = [top.earlier_share, top.recent_share].map(|share| percent(share.into()));
        format!("; “{}” has risen from {from} of them to {to} since {}", top.phrase, top.since)
    });
    format!("The index has {phrases} from {inventions}{trend}.")
}

/// The commonest phrases, each with its rank. Single words say little, so they come last.
fn key_phrases(index: &PhraseIndex) -> Vec<(usize, Phrase<'_>)> {
    let mut phrases: Vec<_> = index.phrases().take(CANDIDATES).enumerate().collect();
    phrases.sort_by_key(|(_, phrase)| (phrase.support() < 2, !phrase.text().contains(' ')));
    phrases.truncate(MOST_DOTS);
    phrases
}

/// The phrases that rise most clearly, with single words last again.
fn rising(index: &PhraseIndex) -> Vec<Rising<'_>> {
    let mut rising = index.rising(10 * RISING);
    rising.sort_by_key(|rising| !rising.phrase.text().contains(' '));
    rising.truncate(RISING);
    rising
}

impl<'a> Draft<'a> {
    /// The label of `phrase`, which leads to its latest patents.
    fn phrase(&mut self, phrase: Phrase<'a>) -> Label {
        let entries = phrase.usage(PATENTS_EACH).patents.into_iter().map(|patent| {
            let (id, title, date) = (patent.id, patent.title, patent.date);
            (Patent { id, title, date, applicant: None }, String::new())
        });
        let text = clipped(phrase.text());
        Label {
            link: self.lists.add(format!("“{text}”"), phrase.support(), entries),
            ..text.into()
        }
    }

    fn describe(&mut self, phrase: Phrase<'a>, glossary: &Glossary) -> [Entry; 3] {
        let class = phrase.classes(1).first().map_or(String::new(), |(code, _)| {
            clipped(&format!("{code} {}", glossary.titles.of(code).unwrap_or_default()))
        });
        [
            Entry::label(&self.phrase(phrase)),
            Entry::Number(number(phrase.support())),
            Entry::Text(class),
        ]
    }
}

fn phrase_map<'a>(
    draft: &mut Draft<'a>,
    index: &PhraseIndex,
    phrases: &[(usize, Phrase<'a>)],
    seed: u64,
) -> Result<Option<Figure>> {
    let ranks: Vec<_> = phrases.iter().map(|&(rank, _)| rank).collect();
    let vectors = index.vectors(CANDIDATES.min(index.phrases().len())).select(&ranks);
    let placed = layout(&vectors, seed)?;
    let section_of = |code: &ClassCode| {
        let code = code.to_string();
        SECTIONS.iter().position(|name| name.get(..1) == code.get(..1))
    };
    let sections: Vec<_> = index.classes().iter().map(section_of).collect();

    let mut used = BTreeSet::new();
    let dot = |&(place, at): &(usize, [f32; 2])| {
        let mut counts = [0.0; SECTIONS.len()];
        for (class, count) in vectors.row(place).iter() {
            sections[class].into_iter().for_each(|section| counts[section] += count);
        }
        let section = (0..SECTIONS.len())
            .rev()
            .max_by(|&a, &b| f32::total_cmp(&counts[a], &counts[b]))
            .unwrap_or(0);
        used.insert(section);
        let phrase = phrases[place].1;
        let Label { text, link, .. } = draft.phrase(phrase);
        let tip = format!(
            "{text}\n{}, mostly in {}",
            counted(phrase.support(), "invention"),
            SECTIONS[section]
        );
        Dot { at, colour: colour::nth(section), tip, link, group: None }
    };
    let dots: Vec<_> = placed.iter().map(dot).collect();
    let named = placed.iter().take(MAP_LABELS).map(|&(place, at)| (at, phrases[place].1.text()));
    let legend =
        used.into_iter().map(|section| Label::coloured(SECTIONS[section], colour::nth(section)));
    let drawing = map(&dots, &named.collect::<Vec<_>>()).with_legend(&legend.collect::<Vec<_>>());
    let note = format!(
        "{} of the commonest phrases, those of several words first, placed by UMAP on their \
         classes. Near dots are alike; the axes and long distances mean nothing.",
        number(dots.len())
    );
    let figure = Figure::new("phrase-map", "The map of phrases, by CPC section", drawing);
    Ok((!dots.is_empty()).then(|| figure.note(note)))
}

fn rising_phrases<'a>(draft: &mut Draft<'a>, rising: &[Rising<'a>], since: i16) -> Figure {
    let bar = |rising: &Rising<'a>| {
        let [earlier, recent] = [rising.earlier_share, rising.recent_share].map(f64::from);
        let text = format!("{} → {}", percent(earlier), percent(recent));
        Bar { reference: Some(earlier), ..Bar::new(draft.phrase(rising.phrase), recent, text) }
    };
    let measure = format!("Share of inventions before {since} (grey) and since (blue)");
    Figure::new(
        "rising",
        "Rising phrases",
        bars(&rising.iter().map(bar).collect::<Vec<_>>(), &measure, WIDTH),
    )
    .note("The clearest rise comes first, and phrases of several words before single words.")
}

fn timelines<'a>(draft: &mut Draft<'a>, phrases: impl Iterator<Item = Phrase<'a>>, years: &[Year]) {
    if years.is_empty() {
        return draft.remark("There are no dates, so no timelines.");
    }
    draft.section("Timelines", "Rising and common phrases. Years in grey are still incomplete.");
    let mut seen = BTreeSet::new();
    for (place, phrase) in
        phrases.filter(|phrase| seen.insert(phrase.text())).take(TIMELINES).enumerate()
    {
        let (label, drawing) = (draft.phrase(phrase), timeline(&phrase.usage(0).years, years));
        draft.figure(Figure::new(format!("timeline-{place}"), label, drawing));
    }
}

/// A phrase's inventions in each year, up to the last of the index's `years`.
pub fn timeline(uses: &[(i16, usize)], years: &[Year]) -> Drawing {
    let span = uses.iter().map(|&(year, _)| year).chain(years.last().map(|last| last.year));
    let tallest = uses.iter().map(|&(_, count)| count).max().unwrap_or(0);
    let mut plot = Plot::new(
        Axis::whole("Year", span.map(f64::from)),
        Axis::counts("Inventions", tallest),
        SMALL,
    );
    for &(year, count) in uses {
        let is_incomplete = years.iter().any(|other| other.year == year && other.incomplete);
        let tip = format!("{year}: {}", counted(count, "invention"));
        let (x, mark) = (f64::from(year), Mark { value: count as f64, tip, ..Mark::default() });
        plot.column(
            [x - 0.5, x + 0.5],
            0.0,
            &mark,
            if is_incomplete { colour::NEUTRAL } else { colour::ACCENT },
        );
    }
    plot.finish()
}
