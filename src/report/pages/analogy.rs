//! The report of [`workflow::analogy`](crate::workflow::analogy).

use super::draft::Draft;
use super::listing::{Entry, Listing};
use crate::Corpus;
use crate::corpus::ClassLevel;
use crate::neighbours::Agreement;
use crate::report::figure::{Grid, Label, Mark, heat_map};
use crate::report::lists::Patent;
use crate::report::wording::{clipped, counted, number, percent, portion};
use crate::report::{Figure, Report};
use crate::workflow::analogy::{
    Analogues, AnalogyIndex, Comparison, Hit, ViewStudy, class_precision,
};

/// The most queries, or hits of one query, that a page lists.
const MOST_LISTED: usize = 2000;
const MOST_BANDS: usize = 10;
const MOST_REFERENCES: usize = 12;

/// What a search of `index` found, and the paper's `study` unless that is empty.
///
/// `corpus` gives the reading report. For an index that was loaded, pass an empty one.
pub fn analogy(
    index: &AnalogyIndex,
    found: &[Analogues<'_>],
    study: &[ViewStudy],
    corpus: &Corpus,
) -> Report {
    let best =
        found.iter().enumerate().filter_map(|(row, one)| Some((row, one, one.hits.first()?)));
    let best: Vec<_> = best.collect();
    let mut draft = Draft::new("Which patents are alike?", answer(found, &best), corpus);
    draft.documents = index.documents();
    draft.headline("Records searched", number(index.documents().len()));
    draft.headline(
        "Queries with a hit",
        format!("{} of {}", number(best.len()), number(found.len())),
    );
    draft.headline("Hits", number(found.iter().map(|one| one.hits.len()).sum()));
    if let Some(share) = class_precision(found, ClassLevel::Subclass) {
        draft.headline("Hits in the query's subclass", percent(share));
    }
    let scores =
        if index.measure().is_distance() { "distances: smaller" } else { "similarities: larger" };
    draft.setting("Scores", format_args!("{scores} is nearer"));

    match (found, &best[..]) {
        (_, []) => {}
        ([only], _) => hits(&mut draft, &only.hits),
        _ => pairs(&mut draft, &best),
    }
    if found.len() == index.documents().len() && best.len() > 1 {
        let scores: Vec<_> = best.iter().map(|&(row, _, hit)| (row, hit.score)).collect();
        let drawing = draft.histogram("Score", &scores, None);
        let figure = Figure::new("nearest-scores", "How near is each record's nearest?", drawing);
        draft.figure(figure.note("Click a column to list its patents."));
    }
    if !study.is_empty() {
        agreement(&mut draft, study);
    }
    draft.finish()
}

/// A query that has a hit: its place, its hits and the nearest of them.
type Best<'a> = (usize, &'a Analogues<'a>, &'a Hit<'a>);

fn answer(found: &[Analogues<'_>], best: &[Best<'_>]) -> String {
    match (found, best) {
        (_, []) => "No patent matches.".to_owned(),
        ([only], [(_, _, hit), ..]) => format!(
            "The patent most like {} is {}, “{}”, with a score of {:.2}.",
            only.query.map_or("the query".to_owned(), |query| clipped(&query.id)),
            clipped(&hit.document.id),
            clipped(Patent::from(hit.document).title),
            hit.score
        ),
        _ => {
            let mut scores: Vec<_> = best.iter().map(|(_, _, hit)| hit.score).collect();
            scores.sort_by(f32::total_cmp);
            format!(
                "Neighbours were found for {} of {}; the nearest has a median score of {:.2}.",
                number(best.len()),
                counted(found.len(), "record"),
                scores[scores.len() / 2]
            )
        }
    }
}

fn hits(draft: &mut Draft<'_>, hits: &[Hit<'_>]) {
    let listed = &hits[..hits.len().min(MOST_LISTED)];
    let size = portion(listed.len(), hits.len(), "hit");
    draft.section("The nearest patents", &format!("{size}, the nearest first."));
    let row = |hit: &Hit<'_>| {
        let date = hit.document.date().map(|date| date.to_string());
        [
            Entry::patent(hit.document, None),
            Entry::Number(date.unwrap_or_default()),
            Entry::score(hit.score),
            Entry::terms(hit.shared_terms.iter().copied()),
        ]
    };
    draft.listing(&Listing::new(
        ["Patent", "Date", "Score", "Shared terms"],
        listed.iter().map(row),
    ));
}

fn pairs<'a>(draft: &mut Draft<'a>, best: &[Best<'a>]) {
    let listed = best.iter().step_by(best.len().div_ceil(MOST_LISTED));
    let mut introduction = "Click a patent to list all its neighbours.".to_owned();
    if listed.len() < best.len() {
        let [listed, all] = [listed.len(), best.len()].map(number);
        introduction += &format!(" This is an even sample: {listed} of {all}.");
    }
    draft.section("Each patent's nearest neighbour", &introduction);
    let row = |&(_, Analogues { query, hits }, nearest): &Best<'a>| {
        let name = query.map_or("the query".to_owned(), |query| Patent::from(query).name());
        let entries = hits.iter().map(|hit| {
            (hit.document.into(), format!("{:.3} · {}", hit.score, hit.shared_terms.join(", ")))
        });
        let link = draft.lists.add(format!("Like {name}"), hits.len(), entries);
        [
            query.map_or(Entry::label(&Label { link, ..name.into() }), |query| {
                Entry::patent(query, link)
            }),
            Entry::patent(nearest.document, None),
            Entry::score(nearest.score),
            Entry::terms(nearest.shared_terms.iter().copied()),
        ]
    };
    let header = ["Patent", "Nearest", "Score", "Shared terms"];
    let listing = Listing::new(header, listed.map(row));
    draft.listing(&listing);
}

fn agreement(draft: &mut Draft<'_>, study: &[ViewStudy]) {
    draft.section(
        "Do LSA and LDA agree?",
        "Each method ranks all inventions from a reference patent, and the rankings are cut into \
         bands. A cell has the percentage of a band that is the same in both.",
    );
    let row = |ViewStudy { view, comparison, lsa_precision, lda_precision }: &ViewStudy| {
        let [lsa, lda] =
            [lsa_precision, lda_precision].map(|share| share.map_or("–".into(), percent));
        [
            Entry::label(&view.to_string().into()),
            Entry::Number(percent(comparison.mean.overlaps[0])),
            Entry::Number(percent(comparison.mean.chance[0])),
            Entry::score(comparison.mean.rank_correlation),
            Entry::Number(lsa),
            Entry::Number(lda),
        ]
    };
    let header = [
        "Words",
        "First band shared",
        "By chance",
        "Rank correlation",
        "LSA: same subclass",
        "LDA: same subclass",
    ];
    draft.listing(&Listing::new(header, study.iter().map(row)));
    for ViewStudy { view, comparison, .. } in study {
        draft.figure(bands(&view.to_string(), comparison));
    }
}

fn bands(view: &str, Comparison { band, references, mean, .. }: &Comparison) -> Figure {
    let shown = references.iter().step_by(references.len().div_ceil(MOST_REFERENCES).max(1));
    let rows: Vec<(&str, &Agreement)> = [("Mean", mean)]
        .into_iter()
        .chain(shown.map(|(id, agreement)| (&**id, agreement)))
        .collect();
    let cells = rows.iter().map(|(name, agreement)| {
        let mark = |(&overlap, band): (&f64, usize)| Mark {
            value: Comparison::colour(overlap) as f64 / 10.0,
            text: format!("{:.0}", 100.0 * overlap),
            tip: format!("{name}, band {band}: {}", percent(overlap)),
            link: None,
        };
        agreement.overlaps.iter().zip(1..=MOST_BANDS).map(mark).collect()
    });
    let bands = mean.overlaps.len().min(MOST_BANDS);
    let grid = Grid {
        rows: rows.iter().map(|(name, _)| clipped(name).into()).collect(),
        columns: (1..=bands).map(|band| band.to_string().into()).collect(),
        cells: cells.collect(),
    };
    let note = format!(
        "{} of {} and {bands} of {}. The darkest shade is 30% or more.",
        rows.len() - 1,
        counted(references.len(), "reference"),
        counted(mean.overlaps.len(), "band")
    );
    let drawing = heat_map(&grid, ["Reference", &format!("Band of {band}, nearest first")]);
    Figure::new(format!("bands-of-{view}"), format!("Band agreement: {view}"), drawing).note(note)
}
