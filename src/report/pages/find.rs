//! The report of [`workflow::find`](crate::workflow::find).

use ndarray::Array1;

use super::charts::sizes;
use super::draft::Draft;
use super::groups::{Group, drawn_places, omission, topic_label};
use super::listing::{Entry, Listing};
use crate::error::ensure;
use crate::numeric::rank::largest;
use crate::report::figure::{Bar, Label, SMALL, bars};
use crate::report::page::Block;
use crate::report::wording::{counted, number, percent, portion, share};
use crate::report::{Figure, Report};
use crate::text::Texts;
use crate::workflow::find::{Found, Match};
use crate::{Corpus, FittedPipeline, Result};

const MOST_LISTED: usize = 2000;
const TERMS: usize = 10;
/// The slider's steps from 0 to 1, and the one that Sievert and Shirley (2014) found best.
const STEPS: usize = 10;
const BEST_STEP: usize = 6;

/// The matches among `candidates`: their scores, their topics and the terms of those.
pub fn find(found: &Found, candidates: &Corpus) -> Result<Report> {
    ensure::shape("candidates", found.scores.len(), candidates.len())?;
    let selected: Vec<_> = found.selected().map(|one| one.row).collect();
    let inventions = Texts::from(candidates).select(&selected).inventions().count();
    let searched = candidates.len() - found.filtered_out;
    let answer = format!(
        "The search selects {} of {} ({}) as like the examples: {}.",
        number(selected.len()),
        counted(searched, "record"),
        percent(share(selected.len(), searched)),
        counted(inventions, "invention"),
    );
    let mut draft = Draft::new("Which patents belong to the field?", answer, candidates);
    draft.headline("Records searched", number(searched));
    draft.headline("Above the cut", number(found.matches.len()));
    draft.headline("Selected", number(selected.len()));
    draft.headline("Inventions selected", number(inventions));
    draft.setting("Cut", format_args!("{:.3}", found.cut));
    draft.setting("Filtered out", counted(found.filtered_out, "record"));
    draft.setting("No known term", counted(found.unscorable, "record"));

    draft.section(
        "Where the cut falls",
        "Click a column to list its patents, and judge the cut by them.",
    );
    let scores = found.scores.iter().enumerate().filter_map(|(row, score)| Some((row, (*score)?)));
    let drawing = draft.histogram("Score", &scores.collect::<Vec<_>>(), Some(found.cut));
    draft.figure(Figure::new("scores", "The score of every record searched", drawing));

    let topics = found.topics.as_ref().map_or(Vec::new(), |model| topics(&mut draft, found, model));
    matches(&mut draft, &found.matches, &topics);
    if let Some(model) = &found.topics {
        relevance(&mut draft, found, model, &topics);
    }
    Ok(draft.finish())
}

fn topics(draft: &mut Draft<'_>, found: &Found, model: &FittedPipeline) -> Vec<Group> {
    let group = |topic| {
        let rows = found.matches.iter().filter(|one| one.topic == Some(topic)).map(|one| one.row);
        draft.group(topic_label(topic, &model.name(topic)), rows.collect())
    };
    let topics: Vec<_> = model.topics().map(group).collect();
    let figure = Figure::new("topic-sizes", "The topics of the matches", sizes(&topics, "Matches"));
    draft.figure(figure.note(omission(&topics, "topic")));
    topics
}

fn matches(draft: &mut Draft<'_>, matches: &[Match], topics: &[Group]) {
    if matches.is_empty() {
        return;
    }
    let listed = &matches[..matches.len().min(MOST_LISTED)];
    let size = portion(listed.len(), matches.len(), "match");
    draft
        .section("The matches", &format!("{size}, the best first, with the terms that made each."));
    let row = |one: &Match| {
        let topic = one.topic.map(|topic| &topics[topic.index()].label);
        [
            Entry::patent(&draft.documents[one.row], None),
            Entry::score(one.score),
            Entry::Number(if one.selected { "yes" } else { "no" }.to_owned()),
            Entry::label(topic.unwrap_or(&"None".into())),
            Entry::terms(one.terms.iter().map(|(term, _)| term.as_str())),
        ]
    };
    let header = ["Patent", "Score", "Selected", "Topic", "Terms"];
    draft.listing(&Listing::new(header, listed.iter().map(row)));
}

/// The term view of LDAvis. A term's relevance to a topic is the logarithm of its probability there,
/// less 1 - λ times that of its probability in all the matches.
fn relevance(draft: &mut Draft<'_>, found: &Found, model: &FittedPipeline, topics: &[Group]) {
    let omission = omission(topics, "topic");
    draft.section(
        "The terms of each topic",
        &format!(
            "At λ = 1 a topic shows its commonest terms, and at 0 those that other topics lack. \
             Coloured bars count a term in the topic, and grey bars in all the matches.{omission}"
        ),
    );
    // How often each term is expected to come from each topic, in 1,000 terms of the matches.
    let expected = model.topics().map(|topic| {
        let shares = found.matches.iter().filter_map(|one| one.shares.get(topic.index()));
        let (size, weights) =
            (shares.sum::<f32>() / found.matches.len() as f32, model.term_weights(topic));
        1000.0 * size / weights.sum() * weights
    });
    let expected: Vec<_> = expected.collect();
    let words = model.vocabulary().words();
    let overall = expected.iter().fold(Array1::<f32>::zeros(words.len()), |sum, topic| sum + topic);

    let figure = |place: usize, lambda: f32| {
        let (within, label) = (&expected[place], &topics[place].label);
        let used = (0..words.len()).filter(|&term| within[term] > 0.0);
        let relevances =
            used.map(|term| (term, within[term].ln() - (1.0 - lambda) * overall[term].ln()));
        let bar = |(term, _): (usize, f32)| {
            let (label, value) = (Label::coloured(&words[term], label.fill()), within[term]);
            let bar = Bar::new(label, f64::from(value), format!("{value:.1}"));
            Bar { reference: Some(f64::from(overall[term])), ..bar }
        };
        let terms: Vec<_> = largest(relevances, TERMS).into_iter().map(bar).collect();
        let drawing = bars(&terms, "Uses per 1,000 terms", SMALL);
        Figure::new(format!("terms-of-topic-{place}-at-{lambda:.1}"), label.clone(), drawing)
    };
    let places = drawn_places(topics);
    let steps = (0..=STEPS).map(|step| step as f32 / STEPS as f32).map(|lambda| {
        (format!("{lambda:.1}"), places.iter().map(|&place| figure(place, lambda)).collect())
    });
    draft.push(Block::Slider { name: "Relevance λ =", steps: steps.collect(), start: BEST_STEP });
}
