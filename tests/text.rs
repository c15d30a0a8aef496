//! The analyzer, and its defaults for patents.

mod common;

use common::{assert_fails, same_on_any_threads};
use patlas::prelude::*;
use patlas::text::normalize::{Lancaster, Lemmatizer, Porter, Snowball, WordNet};
use patlas::text::tokenize::{
    Pattern, RuleTokenizer, Treebank, UnicodeWords, Whitespace, WordPunct,
};
use patlas::text::{Numbers, PartOfSpeech, StopWords};
use patlas::vectorize::{Frequency, VocabularyRules};

fn terms(text: &str) -> Vec<String> {
    Analyzer::patents().terms(text).unwrap()
}

/// The terms as people see them, with a `|` at each break.
fn words(text: &str) -> String {
    let terms = Analyzer::patents().analyze([text]).unwrap();
    let shown = terms.document(0).iter().enumerate().flat_map(|(at, occurrence)| {
        let mark = (at > 0 && occurrence.after_break()).then_some("|");
        mark.into_iter().chain([terms.word(occurrence.id())])
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn technical_names_survive() {
    for name in [
        "X-ray",
        "Li-ion",
        "vitamin D",
        "vitamin E",
        "vitamin B12",
        "V2X",
        "5G",
        "3D",
        "CO2",
        "H2S",
        "C++",
        "C#",
        "I/O",
        "R&D",
        "Mo-99",
        "p-type",
        "99mTc",
    ] {
        assert_eq!(terms(&format!("The {name}, or ({name})")), vec![name.to_lowercase(); 2]);
    }
}

#[test]
fn spellings_of_a_word_are_one_term() {
    for spellings in [
        "H2O H<sub>2</sub>O H.sub.2O H₂O H$_2$O H&lt;sub&gt;2&lt;/sub&gt;O Ｈ２Ｏ",
        "R&D R&amp;D",
        "nonvolatile non-volatile NON-VOLATILE non‑volatile",
        "3D 3-D 3d",
        "WiFi Wi-Fi",
        "X-ray x-rays",
        "filter ﬁlter fil\u{ad}ter filter's",
        "gas gases gasses",
        "lens lenses",
        "bus buses",
        "photodiode photodiodes",
        "matrix matrices",
        "axis axes",
        "tire tyres",
        "optimize optimisation optimising",
        "bearing bearings",
    ] {
        let terms = terms(spellings);
        assert_eq!(terms, vec![terms[0].clone(); spellings.split(' ').count()], "{spellings}");
    }
}

#[test]
fn different_words_stay_apart() {
    for pair in ["organic organ", "internal intern", "bearing bear", "engineer engine", "H2S H2"] {
        let terms = terms(pair);
        assert_ne!(terms[0], terms[1]);
    }
}

#[test]
fn noise_gives_no_term() {
    for (text, expected) in [
        ("rods (8, 12a) and pins 14b (S1, 3d) of 10mm", "rods | pins"),
        ("NOVELTY - A valve. ADVANTAGE - Cheap.", "valve | cheap"),
        (
            "PROBLEM TO BE SOLVED: To seal. SOLUTION: A ring.COPYRIGHT: (C)2004,JPO&INPIT",
            "seal | ring",
        ),
        ("SALINE SOLUTION: STORAGE", "saline solution | storage"),
        ("A pump. © 2024 Elsevier B.V. All rights reserved.", "pump"),
        ("© 2024 Elsevier. Pumps leak", "pumps leak"),
        ("Copyright protection", "copyright protection"),
        ("<p id=\"p 1\" lang=\"en\">pump</p><br/>&nbsp;&#x2014;seal", "pump | seal"),
        ("if width<depth and height>gap", "width | depth height | gap"),
        ("\\emph{deep} nets \\cite{smith} at https://example.org/code", "deep | nets"),
        ("formula ##STR00001## or # imgabs0 # salt", "formula | salt"),
        ("this was", ""),
    ] {
        assert_eq!(words(text), expected);
    }
}

#[test]
fn phrases_cross_hyphens_but_not_punctuation() {
    assert_eq!(words("a valve for the pump. Battery cells"), "valve pump | battery cells");
    assert_eq!(words("water-soluble ink - dye--paper"), "water soluble ink | dye | paper");
}

#[test]
fn unspaced_scripts_give_pairs_of_characters() {
    assert_eq!(words("锂电池、LED光源"), "锂电 电池 | led 光源");
}

#[test]
fn stop_lists_keep_technical_words_and_can_be_edited() {
    assert_eq!(
        words("thin film fire detection; top side front"),
        "thin film fire detection | top side front"
    );
    assert!(!StopWords::english().contains("system"));
    let edited =
        Analyzer::patents().stop_words(StopWords::patents().without(["System"]).with(["Fire"]));
    assert_eq!(edited.terms("said fire system").unwrap(), ["system"]);
    assert_eq!(StopWords::nltk().iter().len(), 179);
}

#[test]
fn german_and_french_have_stop_lists() {
    let german = Analyzer::patents().stop_words(StopWords::german()).normalizer(Snowball::German);
    assert_eq!(german.terms("Ventil nach Anspruch 1, wobei die Ventile").unwrap(), ["ventil"; 2]);
    let french = Analyzer::patents().stop_words(StopWords::french()).normalizer(Snowball::French);
    assert_eq!(
        french.terms("L'invention concerne une soupape, ladite soupape").unwrap(),
        ["soupap"; 2]
    );
}

#[test]
fn filters_act_on_numbers_lengths_and_terms() {
    let kept = |analyzer: Analyzer| analyzer.terms("12 5G oil valves").unwrap().join(" ");
    let all = || Analyzer::new(Whitespace).normalizer(Porter::Nltk);
    assert_eq!(kept(all()), "12 5g oil valv");
    assert_eq!(kept(all().numbers(Numbers::Drop)), "5g oil valv");
    assert_eq!(kept(all().numbers(Numbers::LettersOnly)), "oil valv");
    assert_eq!(kept(all().numbers(Numbers::Mask)), "## #g oil valv");
    assert_eq!(kept(all().min_length(4)), "valv");
    assert_eq!(kept(all().stop_terms(["valv"]).stop_terms(["oil"])), "12 5g");
}

#[test]
fn nouns_and_verbs_are_told_apart_by_their_sentence() {
    let text =
        "A spring (12) supports the housing, and the supports are coated. The pump moves water.";
    for analyzer in [Analyzer::patents(), Analyzer::new(Treebank), Analyzer::new(RuleTokenizer)] {
        let only = |role| {
            analyzer.clone().normalizer(Lemmatizer).parts_of_speech([role]).terms(text).unwrap()
        };
        assert_eq!(only(PartOfSpeech::Noun), ["spring", "housing", "support", "pump", "water"]);
        assert_eq!(only(PartOfSpeech::Verb), ["support", "coat", "move"]);
    }
}

#[test]
fn the_spelling_filter_keeps_what_the_corpus_uses_often() {
    let rules = VocabularyRules::default().spelling(Frequency::Count(2)).ngrams(1..=2);
    let fit = |texts: [&str; 2]| rules.fit(&Analyzer::patents().analyze(texts)?);
    let vocabulary = fit(["lifepo vlave", "lifepo batteries"]).unwrap();
    let terms: Vec<_> = vocabulary.terms().collect();
    assert_eq!(terms, ["batteri", "lifepo", "lifepo batteri"]);
    assert_fails(fit(["vlave", "pmup"]), "spelling");
}

#[test]
fn every_stage_gives_the_same_terms_when_loaded_and_on_any_threads() {
    let (folder, corpus) = (tempfile::tempdir().unwrap(), patlas::sample::patents());
    let path = folder.path().join("analyzer");
    let all_terms = |analyzer: &Analyzer| {
        let terms = analyzer.analyze(&corpus).unwrap();
        let occurrences = (0..terms.documents()).flat_map(|row| terms.document(row));
        occurrences.map(|&at| (at, terms.word(at.id()).to_owned())).collect::<Vec<_>>()
    };
    for analyzer in [
        Analyzer::patents().parts_of_speech([PartOfSpeech::Noun]),
        Analyzer::new(Pattern::new("[a-z]{4,}").unwrap()).normalizer(Porter::Original),
        Analyzer::new(RuleTokenizer).normalizer(Lemmatizer),
        Analyzer::new(Treebank).normalizer(WordNet),
        Analyzer::new(UnicodeWords).normalizer(Snowball::French),
        Analyzer::new(WordPunct).normalizer(Lancaster),
        Analyzer::new(Whitespace),
    ] {
        analyzer.save(&path).unwrap();
        let loaded = Analyzer::load(&path).unwrap();
        assert_eq!(same_on_any_threads(|| all_terms(&loaded)), all_terms(&analyzer));
    }
}
