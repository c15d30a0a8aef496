//! The analyzer, and its defaults for patents.

mod common;

use patlas::text::{Analyzer, StopWords};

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
