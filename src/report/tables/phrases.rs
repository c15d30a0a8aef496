//! The tables of [`workflow::phrases`](crate::workflow::phrases).

use rayon::prelude::*;

use crate::phrase::Rising;
use crate::report::Table;
use crate::workflow::phrases::{Answer, Glossary};

/// The most phrases in a table that lists the index.
const MOST_PHRASES: usize = 10_000;
const MOST_RISING: usize = 100;

/// `phrases.csv`, `rising.csv` and `years.csv`.
///
/// With an answer, `phrases.csv` has its neighbours and their cosines. Without one, it has the
/// 10,000 commonest phrases, scored by the share of the inventions that use each.
pub fn phrases(glossary: &Glossary, answer: Option<&Answer<'_>>) -> Vec<Table> {
    let index = &glossary.index;
    let commonest = || {
        index
            .phrases()
            .take(MOST_PHRASES)
            .map(|phrase| (phrase, phrase.support() as f32 / index.patents() as f32))
            .collect()
    };
    let mut listed =
        Table::new("phrases.csv", &["phrase", "score", "inventions", "class", "class_title"]);
    for (phrase, score) in answer.map_or_else(commonest, |answer| answer.neighbours.clone()) {
        let class = phrase.classes(1).first().map(|&(code, _)| code);
        listed.push(&[
            &phrase.text(),
            &score,
            &phrase.support(),
            &class,
            &class.and_then(|code| glossary.titles.of(code)),
        ]);
    }
    let mut rising =
        Table::new("rising.csv", &["phrase", "score", "since", "earlier_share", "recent_share"]);
    for Rising { phrase, since, recent_share, earlier_share, score } in index.rising(MOST_RISING) {
        rising.push(&[&phrase.text(), &score, &since, &earlier_share, &recent_share]);
    }
    let mut years = Table::new("years.csv", &["year", "inventions", "incomplete"]);
    index
        .years()
        .iter()
        .for_each(|year| years.push(&[&year.year, &year.patents, &year.incomplete]));
    vec![listed, rising, years]
}

/// `pairs.csv`: the score of each pair of phrases, in order.
pub fn phrases_pairs(glossary: &Glossary, pairs: &[[String; 2]]) -> Table {
    let scores: Vec<_> =
        pairs.par_iter().map(|[anchor, target]| glossary.score(anchor, target)).collect();
    let mut table = Table::new("pairs.csv", &["anchor", "target", "score"]);
    pairs
        .iter()
        .zip(scores)
        .for_each(|([anchor, target], score)| table.push(&[anchor, target, &score]));
    table
}
