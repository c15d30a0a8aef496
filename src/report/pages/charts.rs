//! Charts that several reports have.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::draft::Draft;
use super::groups::{Group, drawn, labels, omission, rows_of};
use crate::report::Figure;
use crate::report::figure::{
    Axis, Bar, Drawing, Label, Mark, Plot, SMALL, WIDTH, bars, colour, heat_map,
};
use crate::report::wording::{counted, number};

const TERM_BARS: usize = 10;
/// The most columns of a heat map of years.
const PERIODS: usize = 10;
const BINS: f64 = 40.0;

/// The size of each group, largest first. `unit` is what they are made of.
pub fn sizes(groups: &[Group], unit: &str) -> Drawing {
    let mut groups = drawn(groups);
    groups.sort_by_key(|group| Reverse(group.rows.len()));
    let bar = |Group { label, rows }| Bar::new(label, rows.len() as f64, number(rows.len()));
    bars(&groups.into_iter().map(bar).collect::<Vec<_>>(), unit, WIDTH)
}

/// The weights of the first terms of a topic or a class, in its colour.
pub fn term_bars(terms: &[(String, f32)], owner: &Label) -> Drawing {
    let heaviest = terms.first().map_or(1.0, |(_, weight)| *weight);
    let decimals = (2.0 - heaviest.log10().floor()).clamp(0.0, 5.0) as usize;
    let bar = |(term, weight): &(String, f32)| {
        Bar::new(
            Label::coloured(term, owner.fill()),
            f64::from(*weight),
            format!("{weight:.decimals$}"),
        )
    };
    bars(&terms.iter().take(TERM_BARS).map(bar).collect::<Vec<_>>(), "Weight", SMALL)
}

/// Named series of points, each as a line. `chosen` marks a place on the horizontal axis.
pub fn lines(names: [&str; 2], series: &[(&str, Vec<[f64; 2]>)], chosen: Option<usize>) -> Drawing {
    let points = || series.iter().flat_map(|(_, points)| points);
    let chosen = chosen.map(|x| x as f64);
    let x = Axis::whole(names[0], points().map(|[x, _]| *x).chain(chosen));
    let mut plot = Plot::new(x, Axis::over(names[1], points().map(|[_, y]| *y)), WIDTH);
    let mut legend = Vec::new();
    for (place, (name, points)) in
        series.iter().filter(|(_, points)| !points.is_empty()).enumerate()
    {
        plot.line(points, colour::nth(place));
        for &[x, value] in points {
            let tip = format!("{name} at {x}: {value:.3}");
            plot.point(x, &Mark { value, tip, ..Mark::default() }, colour::nth(place));
        }
        legend.push(Label::coloured(*name, colour::nth(place)));
    }
    chosen.into_iter().for_each(|x| plot.rule(x, &format!("chosen: {x}")));
    plot.finish().with_legend(&legend)
}

impl Draft<'_> {
    /// Draws `groups` by year: stacked if each has a colour of its own, and else as a heat map.
    pub fn by_year(&mut self, noun: &str, groups: &[Group]) {
        let rows = rows_of(groups);
        let years = self.years(&rows);
        if years.is_empty() {
            return self.remark(&format!("There are no dates, so no figure by {noun} and year."));
        }
        let mut note = "By publication date, or else filing or priority date. \
                        The last years may be incomplete."
            .to_owned();
        let undated = rows.len() - years.values().map(Vec::len).sum::<usize>();
        if undated > 0 {
            note += &format!(" Left out for want of a date: {}.", counted(undated, "invention"));
        }
        let drawing = if groups.len() <= colour::PALETTE.len() {
            self.stacks(groups, &years)
        } else {
            note += &format!(" Shading is the share of the row.{}", omission(groups, noun));
            let periods = self.periods(years);
            heat_map(&self.cross(&drawn(groups), &periods), ["", "Inventions by year"])
        };
        let title = format!("Inventions by {noun} and year");
        self.figure(Figure::new(format!("{noun}-by-year"), title, drawing).note(note));
    }

    fn stacks(&mut self, groups: &[Group], years: &BTreeMap<i16, Vec<usize>>) -> Drawing {
        let tallest = years.values().map(Vec::len).max().unwrap_or(0);
        let x = Axis::whole("Year", years.keys().map(|&year| f64::from(year)));
        let mut plot = Plot::new(x, Axis::counts("Inventions", tallest), WIDTH);
        let mut heights = BTreeMap::<_, f64>::new();
        for Group { label, rows } in groups {
            for (year, rows) in self.years(rows) {
                let mark = self.count(format!("{}, {year}", label.text), &rows, "invention");
                let (x, base) = (f64::from(year), heights.entry(year).or_default());
                plot.column([x - 0.5, x + 0.5], *base, &mark, label.fill());
                *base += mark.value;
            }
        }
        plot.finish().with_legend(&labels(groups))
    }

    /// The last years each alone, and all earlier ones together.
    fn periods(&mut self, years: BTreeMap<i16, Vec<usize>>) -> Vec<Group> {
        let mut years: Vec<_> =
            years.into_iter().map(|(year, rows)| (year.to_string(), rows)).collect();
        if years.len() > PERIODS {
            let earlier: Vec<_> = years.drain(..=years.len() - PERIODS).collect();
            let name = format!("to {}", earlier[earlier.len() - 1].0);
            years.insert(0, (name, earlier.into_iter().flat_map(|(_, rows)| rows).collect()));
        }
        years.into_iter().map(|(name, rows)| self.group(name.into(), rows)).collect()
    }

    /// A histogram of the scores of rows. A `cut` is the edge of a column, and greys those below it.
    pub fn histogram(&mut self, name: &str, scores: &[(usize, f32)], cut: Option<f32>) -> Drawing {
        let cut = cut.map(f64::from).filter(|cut| cut.is_finite());
        let mut scores: Vec<_> =
            scores.iter().map(|&(row, score)| (row, f64::from(score))).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        // Rounded, so that a cosine a hair above 1 does not stretch the axis.
        let rounded = scores.iter().map(|&(_, score)| (1e5 * score).round() / 1e5);
        let range = Axis::over(name, rounded.chain(cut)).range();
        let (origin, width) = (cut.unwrap_or(range[0]), (range[1] - range[0]) / BINS);
        let mut bins = BTreeMap::<_, Vec<_>>::new();
        for (row, score) in scores {
            // A column takes in its upper edge, since a match must exceed the cut.
            let bin = ((score - origin) / width).ceil() as i64;
            bins.entry(if cut.is_some() { bin } else { bin.clamp(1, BINS as i64) })
                .or_default()
                .push(row);
        }
        let span = |bin: i64| [bin - 1, bin].map(|edge| origin + width * edge as f64);
        let x = Axis::over(name, bins.keys().flat_map(|&bin| span(bin)).chain(cut));
        let tallest = bins.values().map(Vec::len).max().unwrap_or(0);
        let mut plot = Plot::new(x, Axis::counts("Records", tallest), WIDTH);
        for (bin, rows) in bins {
            let [low, high] = span(bin);
            let mark = self.count(format!("{name} from {low:.3} to {high:.3}"), &rows, "record");
            plot.column(
                [low, high],
                0.0,
                &mark,
                if bin > 0 { colour::ACCENT } else { colour::NEUTRAL },
            );
        }
        cut.into_iter().for_each(|cut| plot.rule(cut, &format!("cut: {cut:.3}")));
        plot.finish()
    }

    fn count(&mut self, title: String, rows: &[usize], noun: &str) -> Mark {
        let tip = format!("{title}: {}", counted(rows.len(), noun));
        Mark { value: rows.len() as f64, tip, link: self.link(title, rows), ..Mark::default() }
    }
}
