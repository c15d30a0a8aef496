//! The stemmers and lemmatizers, against NLTK 3.10.

mod common;

use common::seeded;
use patlas::prelude::*;
use patlas::text::PartOfSpeech::{Adjective, Noun, Other, Verb};
use patlas::text::normalize::{Lancaster, Lemmatizer, PatentStemmer, Porter, Snowball, WordNet};
use proptest::prelude::*;

/// A word, and its stems by NLTK's Porter, the 1980 Porter and Lancaster.
const STEMS: &[[&str; 4]] = &[
    ["caresses", "caress", "caress", "caress"],
    ["ponies", "poni", "poni", "pony"],
    ["ties", "tie", "ti", "tie"],
    ["dies", "die", "di", "die"],
    ["agreed", "agre", "agre", "agree"],
    ["feed", "feed", "feed", "fee"],
    ["plastered", "plaster", "plaster", "plast"],
    ["motoring", "motor", "motor", "mot"],
    ["sing", "sing", "sing", "sing"],
    ["conflated", "conflat", "conflat", "confl"],
    ["troubled", "troubl", "troubl", "troubl"],
    ["sized", "size", "size", "siz"],
    ["hopping", "hop", "hop", "hop"],
    ["falling", "fall", "fall", "fal"],
    ["filing", "file", "file", "fil"],
    ["happy", "happi", "happi", "happy"],
    ["sky", "sky", "sky", "sky"],
    ["relational", "relat", "relat", "rel"],
    ["conditional", "condit", "condit", "condit"],
    ["rationalization", "ration", "ration", "rat"],
    ["possibly", "possibl", "possibli", "poss"],
    ["radically", "radic", "radic", "rad"],
    ["hopefully", "hope", "hopefulli", "hop"],
    ["analogies", "analog", "analogi", "analog"],
    ["triplicate", "triplic", "triplic", "triply"],
    ["formative", "form", "form", "form"],
    ["adjustment", "adjust", "adjust", "adjust"],
    ["adoption", "adopt", "adopt", "adopt"],
    ["controlling", "control", "control", "control"],
    ["probate", "probat", "probat", "prob"],
    ["rate", "rate", "rate", "rat"],
    ["cease", "ceas", "ceas", "ceas"],
    ["using", "use", "us", "us"],
    ["as", "as", "a", "as"],
    ["dying", "die", "dy", "dying"],
    ["maximum", "maximum", "maximum", "maxim"],
    ["multiply", "multipli", "multipli", "multiply"],
    ["provision", "provis", "provis", "provid"],
    ["ear", "ear", "ear", "ear"],
    ["string", "string", "string", "string"],
    ["owed", "owe", "ow", "ow"],
    ["crying", "cri", "cry", "cry"],
    ["x-rays", "x-ray", "x-rai", "x-rays"],
    ["naïvely", "naïv", "naïv", "naïv"],
];

#[test]
fn stems_are_those_of_nltk() {
    let stemmers: [&dyn Normalizer; 3] = [&Porter::Nltk, &Porter::Original, &Lancaster];
    for [word, stems @ ..] in STEMS {
        assert_eq!(stemmers.map(|stemmer| stemmer.normalize(word, None)), *stems);
    }
}

#[test]
fn wordnet_lemmas_are_those_of_nltk() {
    let words = "batteries mice was axes gases leaves women data photodiodes running x-rays boxes";
    let lemmas: Vec<_> = words.split(' ').map(|word| WordNet.normalize(word, None)).collect();
    assert_eq!(
        lemmas.join(" "),
        "battery mouse wa ax gas leaf woman data photodiodes running x-ray box"
    );
}

#[test]
fn lemmas_follow_the_part_of_speech_and_cover_technical_words() {
    for (role, words, expected) in [
        (
            Noun,
            "housing leaves gas gases lens lenses glass axes",
            "housing leaf gas gas lens lens glass axis",
        ),
        (
            Noun,
            "photodiodes nanowires analytes syngas h2s",
            "photodiode nanowire analyte syngas h2s",
        ),
        (Verb, "housing leaves taped seed wound", "house leave tape seed wind"),
        (Verb, "overmolded functionalized pegylating", "overmold functionalize pegylate"),
        (Adjective, "wider outer", "wide outer"),
        (Other, "was this", "was this"),
    ] {
        let lemmas: Vec<_> =
            words.split(' ').map(|word| Lemmatizer.normalize(word, Some(role))).collect();
        assert_eq!(lemmas.join(" "), expected);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_word_keeps_its_first_letter(word in "[bé电][a-zé电'2-]{0,8}(s|ies|ed|ing|ise|ation|ll|y)?") {
        let normalizers: [&dyn Normalizer; 5] =
            [&Porter::Nltk, &Porter::Original, &Lancaster, &PatentStemmer, &Lemmatizer];
        for normalizer in normalizers {
            prop_assert_eq!(normalizer.normalize(&word, Some(Verb)).chars().next(), word.chars().next());
        }
    }
}

#[test]
fn snowball_speaks_other_languages() {
    assert_eq!(Snowball::German.normalize("ventilen", None), "ventil");
    assert_eq!(Snowball::French.normalize("soupapes", None), "soupap");
}
