//! The default normalizer.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Normalizer, PartOfSpeech, Snowball};
use crate::Result;
use crate::store::{Saved, Stage};
use crate::text::affix::{ends_with_any, strip_end, strip_start};

/// Beginnings that no stem may be shorter than, since what is left means something else.
#[rustfmt::skip]
const ROOTS: [&str; 32] = [
    "animal", "authority", "authoriz", "bearing", "business", "casing", "container", "customer",
    "digital", "emergenc", "engineer", "equaliz", "housing", "important", "internal",
    "internation", "lateral", "mineral", "numerous", "objectiv", "organic", "organism", "organiz",
    "polariz", "positiv", "production", "relativ", "responsib", "securit", "terminal", "universal",
    "universit",
];

/// Singulars whose last `s` Snowball would take for a plural's, alone or ending a compound.
const SINGULARS: [&str; 5] = ["gas", "lens", "bus", "alias", "canvas"];

/// Plurals that Snowball parts from their singulars, alone or ending a compound.
#[rustfmt::skip]
const PLURALS: [(&str, &str); 22] = [
    ("matrices", "matrix"), ("indices", "index"), ("vertices", "vertex"), ("vortices", "vortex"),
    ("helices", "helix"), ("analyses", "analysis"), ("theses", "thesis"), ("antennae", "antenna"),
    ("formulae", "formula"), ("spectra", "spectrum"), ("criteria", "criterion"),
    ("bacteria", "bacterium"), ("nuclei", "nucleus"), ("radii", "radius"), ("fungi", "fungus"),
    ("stimuli", "stimulus"), ("teeth", "tooth"), ("shelves", "shelf"), ("knives", "knife"),
    ("cpus", "cpu"), ("gpus", "gpu"), ("menus", "menu"),
];

/// British beginnings of words, and the American ones.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 16] = [
    ("aeroplane", "airplane"), ("aerofoil", "airfoil"), ("aluminium", "aluminum"),
    ("analogue", "analog"), ("behaviour", "behavior"), ("centre", "center"), ("colour", "color"),
    ("fibre", "fiber"), ("haem", "hem"), ("mould", "mold"), ("neighbour", "neighbor"),
    ("odour", "odor"), ("sulph", "sulf"), ("tumour", "tumor"), ("tyre", "tire"), ("vapour", "vapor"),
];

/// The English Snowball stemmer, mended for technical text.
///
/// It joins `gas` with `gases`, `matrix` with `matrices` and `tyre` with `tire`. It keeps `organic`
/// from `organ` and `bearing` from `bear`, and leaves names such as `h2s` alone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct PatentStemmer;

impl Normalizer for PatentStemmer {
    fn normalize<'a>(&self, word: &'a str, _: Option<PartOfSpeech>) -> Cow<'a, str> {
        if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return stem(word);
        }
        match word.rsplit_once('-') {
            Some((head, last)) => Cow::Owned(format!("{head}-{}", self.normalize(last, None))),
            None if word.chars().all(char::is_alphabetic) => {
                Snowball::English.normalize(word, None)
            }
            None => Cow::Borrowed(word),
        }
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for PatentStemmer {
    const NAME: &'static str = "patent-stemmer";
}

fn stem(word: &str) -> Cow<'_, str> {
    let mut candidates = ["", "es", "ses"].iter().filter_map(|ending| word.strip_suffix(ending));
    if let Some(singular) = candidates.find(|word| ends_with_any(word, &SINGULARS)) {
        return Cow::Borrowed(singular);
    }
    match regular_form(word) {
        Some(regular) => Cow::Owned(stem_to_root(&regular).into_owned()),
        None => stem_to_root(word),
    }
}

fn stem_to_root(word: &str) -> Cow<'_, str> {
    let stem = Snowball::English.normalize(word, None);
    let root =
        ROOTS.iter().find(|root| root.len() > stem.len() && strip_start(word, root).is_some());
    root.map_or(stem, |root| Cow::Borrowed(root))
}

/// The singular of an irregular plural, or the American spelling of a British word.
fn regular_form(word: &str) -> Option<String> {
    if word == "axes" {
        return Some("axis".to_owned());
    }
    let singular = PLURALS
        .iter()
        .find_map(|(plural, singular)| Some(strip_end(word, plural)?.to_owned() + singular));
    let respelled = || {
        SPELLINGS
            .iter()
            .find_map(|(british, american)| Some([american, strip_start(word, british)?].concat()))
    };
    let regular = singular.or_else(respelled);
    with_ize(regular.as_deref().unwrap_or(word)).or(regular)
}

/// `optimisation` as `optimization`, but not `comprise` or `precise`.
fn with_ize(word: &str) -> Option<String> {
    let endings = ["ise", "ised", "ises", "ising", "iser", "isers", "isation", "isations"];
    let base = endings.iter().find_map(|ending| strip_end(word, ending))?;
    let takes_ize = matches!(
        base.as_bytes(),
        [_, .., b'a' | b'e' | b'i' | b'o' | b'u', b'l' | b'm' | b'n' | b'r' | b't' | b'd']
    );
    takes_ize.then(|| [base, "iz", &word[base.len() + 2..]].concat())
}
