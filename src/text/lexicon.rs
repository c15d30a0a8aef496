//! The English words of WordNet, and how they inflect.

use std::borrow::Cow;
use std::sync::LazyLock;

use hashbrown::HashMap;

use super::affix::strip_end;
use super::{PartOfSpeech, StopWords, data};

/// The parts of speech that WordNet has, in the order of their bits.
const ROLES: [(u8, PartOfSpeech); 4] = [
    (b'n', PartOfSpeech::Noun),
    (b'v', PartOfSpeech::Verb),
    (b'a', PartOfSpeech::Adjective),
    (b'r', PartOfSpeech::Adverb),
];

static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

struct Lexicon {
    /// One bit for each role in which the word is a lemma.
    lemmas: HashMap<&'static str, u8>,
    irregular: HashMap<(&'static str, PartOfSpeech), &'static str>,
}

impl Lexicon {
    fn load() -> Self {
        let mut lemmas = HashMap::with_capacity(100_000);
        let mut irregular = HashMap::new();
        for (word, rest) in data::rows(data::WORDNET) {
            let (letters, lemma) = rest.split_once('\t').unwrap_or((rest, ""));
            let roles = ROLES.iter().filter(|(letter, _)| letters.as_bytes().contains(letter));
            if lemma.is_empty() {
                lemmas.insert(word, roles.map(|&(_, role)| bit(role)).sum());
            } else {
                irregular.extend(roles.map(|&(_, role)| ((word, role), lemma)));
            }
        }
        Self { lemmas, irregular }
    }
}

fn bit(role: PartOfSpeech) -> u8 {
    ROLES.iter().position(|&(_, known)| known == role).map_or(0, |place| 1 << place)
}

/// WordNet's rules of detachment: an ending, and what replaces it.
#[rustfmt::skip]
fn endings(role: PartOfSpeech) -> &'static [(&'static str, &'static str)] {
    match role {
        PartOfSpeech::Noun => &[
            ("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
            ("shes", "sh"), ("men", "man"), ("ies", "y"),
        ],
        PartOfSpeech::Verb => &[
            ("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
        ],
        PartOfSpeech::Adjective => &[("er", "e"), ("est", "e"), ("er", ""), ("est", "")],
        PartOfSpeech::Adverb | PartOfSpeech::Other => &[],
    }
}

pub fn is_lemma(word: &str, role: PartOfSpeech) -> bool {
    LEXICON.lemmas.get(word).is_some_and(|roles| roles & bit(role) != 0)
}

/// The lemma of a form such as `mice` or `bent`.
pub fn irregular_lemma(word: &str, role: PartOfSpeech) -> Option<&'static str> {
    LEXICON.irregular.get(&(word, role)).copied()
}

/// The lemmas that a regular ending can have made `word` from.
pub fn regular_lemmas(word: &str, role: PartOfSpeech) -> impl Iterator<Item = Cow<'_, str>> {
    let forms = endings(role).iter().filter_map(|&(ending, replacement)| {
        let base = strip_end(word, ending)?;
        Some(if replacement.is_empty() { base.into() } else { [base, replacement].concat().into() })
    });
    forms.filter(move |form: &Cow<str>| is_lemma(form, role))
}

/// One bit for each role that `word` can have: noun, verb, adjective, adverb.
pub fn roles(word: &str) -> u8 {
    let as_lemma = LEXICON.lemmas.get(word).copied().unwrap_or(0);
    let has = |&role: &PartOfSpeech| {
        as_lemma & bit(role) != 0
            || regular_lemmas(word, role).next().is_some()
            || irregular_lemma(word, role).is_some()
    };
    ROLES.into_iter().map(|(_, role)| role).filter(has).map(bit).sum()
}

/// Whether a lower-case word, or each part of a compound, is English.
pub fn is_english(word: &str) -> bool {
    // WordNet has no pronouns, prepositions or the like.
    static FUNCTION_WORDS: LazyLock<StopWords> = LazyLock::new(StopWords::english_and_patents);
    let is_known = |word: &str| roles(word) != 0 || FUNCTION_WORDS.contains(word);
    is_known(word) || word.split(['-', ' ']).all(is_known)
}
