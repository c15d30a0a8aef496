//! Class codes, dates, filters and the grouping into inventions.

use patlas::corpus::{ClassCode, ClassLevel, Date, Filter};
use patlas::{Corpus, Document};

const LONG: &str = "A leading vehicle broadcasts its braking intent, so that the vehicles behind it \
                    can slow down before their own sensors notice.";

fn code(text: &str) -> ClassCode {
    text.parse().unwrap()
}

fn leads(documents: impl IntoIterator<Item = Document>) -> Vec<usize> {
    let corpus: Corpus = documents.into_iter().collect();
    (0..corpus.len()).map(|row| corpus.inventions().lead_of(row)).collect()
}

#[test]
fn a_class_code_has_one_spelling() {
    for spelling in [
        "A01B3/66",
        "a01b   3/66",
        "A01B-003/66",
        "A01B000366",
        "A01B0003660000",
        "A01B3/66 (EP,KR)",
    ] {
        assert_eq!(code(spelling).to_string(), "A01B3/66");
    }
    for text in ["", "Apple", "Z01B", "A01B3/66x", "A01B12345/1", "423/305", "Äpfel"] {
        assert_eq!(ClassCode::parse(text), None, "{text}");
    }
    let found: Vec<_> = ClassCode::find_all("A code: B60L 7/18 (EP), G06N;H04W4/40").collect();
    assert_eq!(found, ["B60L7/18", "G06N", "H04W4/40"].map(code));
    assert!(code("B60L7/18") < code("B60L11/00"));
}

#[test]
fn class_codes_nest() {
    let braking = code("B60L7/18");
    for ancestor in ["B", "B60", "B60L", "B60L7", "B60L7/00", "B60L7/18"] {
        assert!(braking.is_within(&code(ancestor)), "{ancestor}");
    }
    for other in ["A", "B60K", "B60L70", "B60L7/10"] {
        assert!(!braking.is_within(&code(other)), "{other}");
    }
    assert!(!code("B60L").is_within(&braking));
    assert_eq!(code("B60L").at(ClassLevel::MainGroup), None);
}

#[test]
fn a_filter_by_date_keeps_a_year_that_overlaps() {
    let date = |text: &str| text.parse::<Date>().unwrap();
    let documents =
        [Some("2019-12-31"), Some("2020"), Some("2020-06-01"), Some("2021-01-01"), None].map(
            |day| {
                let mut document = Document::default();
                document.filing_date = day.map(date);
                document
            },
        );
    assert_eq!(
        Filter::default().since(date("2020-03-01")).until(date("2020")).rows(&documents),
        [1, 2]
    );
    assert!("2021-02-30".parse::<Date>().is_err());
}

#[test]
fn a_phrase_is_whole_words_in_a_row() {
    let titles = [
        "Self-driving cars",
        "SELF DRIVING\nCAR",
        "self driving carpet",
        "itself driving car",
        "self driving. Car",
    ];
    let documents = titles.map(|title| Document::new("", title, ""));
    assert_eq!(Filter::default().phrase("self driving car").rows(&documents), [0, 1]);
}

#[test]
fn numbers_families_and_texts_join_in_a_chain() {
    let member = |id, text: &str, family: Option<&str>| {
        let mut document = Document::new(id, id, text);
        document.family = family.map(Into::into);
        document
    };
    let documents = [
        member("EP3000001A1", "", Some("7")),
        member("US9000001B2", LONG, None),
        member("JP2000001A", "", Some("8")),
        member("CN1000001A", &LONG.to_uppercase(), Some("7")),
        member("EP3000001A1", "", None),
    ];
    assert_eq!(leads(documents), [1, 1, 2, 1, 1]);
}

#[test]
fn titles_placeholders_and_row_numbers_join_nothing() {
    for text in
        ["", "n/a", "No abstract available.", "The ornamental design for a valve, as shown."]
    {
        assert_eq!(
            leads([Document::new("1", "Valve", text), Document::new("1", "Valve", text)]),
            [0, 1]
        );
    }
    let short = |title| Document::new("", title, "See the attached document.");
    assert_eq!(leads([short("Valve"), short("Pump"), short("Valve")]), [0, 1, 0]);
}
