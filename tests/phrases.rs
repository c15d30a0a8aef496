//! Key phrases and their index, against worked examples and brute force.

mod common;

use std::collections::BTreeMap;

use common::{assert_fails, same_on_any_threads, seeded};
use patlas::corpus::{Applicant, ClassCode, ClassLevel, Date};
use patlas::phrase::{PhraseIndex, PhraseIndexBuilder, Rake};
use patlas::prelude::*;
use patlas::sample;
use proptest::prelude::*;

fn patent(id: usize, text: &str, codes: &str) -> Document {
    let mut document = Document::new(id.to_string(), format!("{id}"), text);
    document.classes = ClassCode::find_all(codes).collect();
    document
}

fn index_of(documents: &[Document]) -> PhraseIndex {
    let mut builder = PhraseIndexBuilder::default();
    builder.add(documents).unwrap();
    builder.build().unwrap()
}

fn extracted(rake: &Rake, text: &str) -> Vec<String> {
    rake.extract(text).unwrap().into_iter().map(|phrase| phrase.text).collect()
}

fn stored(index: &PhraseIndex) -> Vec<u8> {
    postcard::to_stdvec(index).unwrap()
}

#[test]
fn rake_matches_a_worked_example() {
    // Degree over frequency: hydraulic 3/1, brake 8/4, valve 6/3, disc 4/2, pump 1/1.
    let text = "A hydraulic brake valve for the brake disc. The valves of a pump, a brake and brake discs; a spool valve.";
    let phrases = Rake::default().extract(text).unwrap();
    let found: Vec<_> =
        phrases.iter().map(|phrase| (phrase.text.as_str(), phrase.score, phrase.count)).collect();
    let expected = [
        ("hydraulic brake valve", 7.0, 1),
        ("brake disc", 4.0, 2),
        ("spool valve", 4.0, 1),
        ("brake", 2.0, 1),
        ("valves", 2.0, 1),
        ("pump", 1.0, 1),
    ];
    assert_eq!(found, expected);
}

#[test]
fn punctuation_and_clauses_end_a_phrase() {
    let found = extracted(
        &Rake::default(),
        "rotor blade -- stator vane (12) and a ball valve seated in a heated bed",
    );
    assert_eq!(found, ["ball valve", "heated bed", "rotor blade", "stator vane"]);
}

#[test]
fn only_the_paper_drops_names_with_digits() {
    assert_eq!(extracted(&Rake::default(), "5G and CO2 and 42"), ["5g", "co2"]);
    assert_eq!(extracted(&Rake::paper(), "5G and CO2 and gas"), ["gas"]);
}

#[test]
fn merging_endings_damages_no_noun() {
    let apart = "bearing, bear, housing, house, spring, spr, glass, glas";
    assert_eq!(extracted(&Rake::paper(), apart).len(), 8);
    let merged = "bearings, bearing, braking force, brake forces, glass, glasses, springs, spring";
    assert_eq!(
        extracted(&Rake::paper(), merged),
        ["braking force", "bearings", "glass", "springs"]
    );
}

#[test]
fn a_phrase_finds_its_translation() {
    let texts = [
        ("A brake disc for a vehicle.", "Eine Bremsscheibe für ein Fahrzeug.", "F16D65/12"),
        ("The brake disc is of steel.", "Die Bremsscheibe ist aus Stahl.", "F16D65/12 C22C38/00"),
        ("A fuel cell for a vehicle.", "Eine Brennstoffzelle für ein Fahrzeug.", "H01M8/10"),
        (
            "The fuel cell has a membrane.",
            "Die Brennstoffzelle hat eine Membran.",
            "H01M8/02 B01D71/00",
        ),
    ];
    let both = texts.iter().enumerate().flat_map(|(id, (english, german, codes))| {
        [english, german].map(|text| {
            let mut document = patent(id, text, codes);
            document.family = Some(id.to_string());
            document
        })
    });
    let index = index_of(&both.collect::<Vec<_>>());
    for (query, translation) in [("brake discs", "bremsscheibe"), ("Brennstoffzellen", "fuel cell")]
    {
        let (phrase, cosine) = index.neighbours(query, 0..1).unwrap()[0];
        assert_eq!((phrase.text(), cosine), (translation, 1.0));
    }
}

#[test]
fn lookup_forgives_case_plurals_and_one_typing_error() {
    let index = index_of(&sample::patents());
    for typed in
        ["PARKING  Spaces", "parking space", "parkign space", "parking sppace", "parkingspace"]
    {
        assert_eq!(index.find(typed).map(|phrase| phrase.text()), Some("parking space"), "{typed}");
    }
    assert!(index.find("lead track").is_none(), "known words are not mended to `lead truck`");
    let completed = index.complete("Platoo", 3);
    assert_eq!(completed[0].text(), "platoon");
    assert!(completed.len() == 3 && completed.is_sorted_by(|a, b| a.support() >= b.support()));
}

#[test]
fn unseen_text_gets_neighbours_classes_and_a_similarity_from_its_words() {
    let index = index_of(&sample::patents());
    let unseen = "certificate key wallet";
    assert!(index.find(unseen).is_none() && index.cosine(unseen, "certificate").is_none());
    let (nearest, _) = index.neighbours(unseen, 0..1).unwrap()[0];
    assert!(nearest.classes(1)[0].0.to_string().starts_with("H04L"));
    assert_eq!(
        index.suggest_classes("a map for a route", ClassLevel::Subclass, 1)[0].0.to_string(),
        "G01C"
    );
    assert!(index.similarity("convoy", "platoon") > 2.0 * index.similarity("convoy", "antenna"));
    assert!(index.similarity("gas", "gear and shaft") < 0.5);
    assert_eq!(index.similarity("ECU", "electronic control unit"), 1.0);
}

#[test]
fn what_cannot_be_answered_says_why() {
    let index = index_of(&sample::patents());
    assert_fails(index.neighbours("xylophone", 0..5), "xylophone");
    assert_fails(index.neighbours("", 0..5), "unknown phrase");
    assert!(index.neighbours("platoon", 0..usize::MAX).unwrap().len() < index.phrases().len());
    assert_eq!(index.similarity("", "the"), 0.0);
    let mut builder = PhraseIndexBuilder::default();
    builder.add(&sample::papers()).unwrap();
    assert_fails(builder.build(), "class codes");
    assert_fails(
        PhraseIndexBuilder::new(Rake::paper(), ClassLevel::Subclass).merge(&index),
        "other settings",
    );
}

#[test]
fn usage_counts_each_patent_and_class_once() {
    let mut documents = [
        patent(1, "A rotor and rotors.", "F03D1/06 F03D1/04"),
        patent(2, "A rotor in a hub.", "F03D1/00 H02K1/22"),
    ];
    for (document, year) in documents.iter_mut().zip([2019, 2021]) {
        document.filing_date = Some(Date::in_year(year));
        document.applicants = vec![Applicant::new("Example Wind")];
    }
    let index = index_of(&documents);
    let usage = index.find("rotor").unwrap().usage(5);
    let classes: Vec<_> =
        usage.classes.iter().map(|(code, count)| (code.to_string(), *count)).collect();
    assert_eq!(classes, [("F03D1".to_owned(), 2), ("H02K1".to_owned(), 1)]);
    assert_eq!(
        (usage.years, usage.applicants),
        (vec![(2019, 1), (2021, 1)], vec![("Example Wind", 2)])
    );
    assert_eq!(usage.patents.iter().map(|patent| patent.id).collect::<Vec<_>>(), ["2", "1"]);
}

#[test]
fn an_invention_counts_once_by_its_best_record_across_indexes() {
    let text = "A memory device for a system with a rotor.";
    let record = |id, text, codes, family: &str| {
        let mut document = patent(id, text, codes);
        (document.title, document.family) = ("Rotor".to_owned(), Some(family.to_owned()));
        document
    };
    // The third links the families by its text.
    let first = index_of(&[
        record(1, "", "F03D1/00", "a"),
        record(2, "A rotor of a mill.", "F03D1/00", "b"),
        record(3, text, "", "b"),
    ]);
    let mut builder = first.to_builder().unwrap();
    builder.add(&[record(4, text, "G11C1/00", "a")]).unwrap();
    let index = builder.build().unwrap();
    assert_eq!(index.find("rotor").unwrap().usage(5).patents[0].id, "2");
    assert_eq!((first.patents(), index.patents()), (2, 1));
    assert_eq!(extracted(&Rake::default(), text), ["memory device", "rotor"]);
    assert_eq!(
        extracted(&Rake::default(), "the technical field of a magnetic field"),
        ["magnetic field"]
    );
}

#[test]
fn a_new_phrase_rises_and_a_thin_last_year_is_marked() {
    let years = (2014..2021).flat_map(|year| [year; 20]).chain([2021; 6]);
    let dated = years.enumerate().map(|(id, year)| {
        let text =
            if year >= 2019 && id % 2 == 0 { "A lidar in a car." } else { "A mirror in a car." };
        let mut document = patent(id, text, "B60R1/00");
        document.publication_date = Date::new(year, 12, 20);
        document
    });
    let index = index_of(&dated.collect::<Vec<_>>());
    let incomplete: Vec<_> =
        index.years().iter().filter(|year| year.incomplete).map(|year| year.year).collect();
    assert_eq!(incomplete, [2021]);
    let rising: Vec<_> =
        index.rising(5).iter().map(|rising| (rising.phrase.text(), rising.since)).collect();
    assert_eq!(rising, [("lidar", 2018)]);
}

#[test]
fn adding_to_a_saved_index_and_merging_parts_give_the_index_of_the_whole() {
    let corpus = sample::patents();
    let whole = same_on_any_threads(|| stored(&index_of(&corpus)));
    let file = tempfile::NamedTempFile::new().unwrap();
    index_of(&corpus[..120]).save(&file).unwrap();
    let first = PhraseIndex::load(&file).unwrap();

    // The parts overlap, as monthly exports do.
    let mut added = first.to_builder().unwrap();
    added.add(&corpus[100..]).unwrap();
    let mut merged = first.to_builder().unwrap();
    merged.merge(&index_of(&corpus[100..])).unwrap();
    for builder in [added, merged] {
        assert!(stored(&builder.build().unwrap()) == whole);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    /// Few classes make many ties, and enough patents make several tiles.
    #[test]
    fn neighbours_equal_brute_force(
        patents in prop::collection::vec((0..5000_u32, 0..60_u32, prop::collection::btree_set(1..40_u32, 1..5)), 1..6000),
    ) {
        let mut counts: BTreeMap<String, (usize, [u64; 40])> = BTreeMap::new();
        let mut documents = Vec::new();
        for (id, (rare, common, groups)) in patents.iter().enumerate() {
            let names = [format!("r{rare}x"), format!("c{common}x")];
            for name in &names {
                let (support, vector) = counts.entry(name.clone()).or_insert((0, [0; 40]));
                *support += 1;
                groups.iter().for_each(|&group| vector[group as usize] += 1);
            }
            let codes: String = groups.iter().map(|group| format!("A01B{group}/00;")).collect();
            documents.push(patent(id, &names.join(", "), &codes));
        }
        let index = index_of(&documents);
        let dot = |a: &[u64; 40], b: &[u64; 40]| a.iter().zip(b).map(|(a, b)| a * b).sum::<u64>() as f64;
        for (query, (_, own)) in counts.iter().take(3).chain(counts.iter().step_by(199)) {
            let score = |other| (dot(own, other) / (dot(own, own) * dot(other, other)).sqrt()) as f32;
            let mut expected: Vec<_> = counts.iter().map(|(name, (support, other))| (score(other), *support, name.as_str())).collect();
            expected.retain(|&(score, _, name)| score > 0.0 && name != query);
            expected.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)).then(a.2.cmp(b.2)));
            for page in [0..1, 0..30, 30..45] {
                let found = index.neighbours(query, page.clone()).unwrap();
                let found: Vec<_> = found.iter().map(|(phrase, score)| (*score, phrase.support(), phrase.text())).collect();
                prop_assert_eq!(found, expected.iter().copied().take(page.end).skip(page.start).collect::<Vec<_>>());
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_index_is_refused_or_works(at: prop::sample::Index, byte: u8) {
        let mut bytes = stored(&index_of(&[patent(1, "A rotor hub, a blade.", "F03D1/06"), patent(2, "Rotor hubs.", "H02K1/22")]));
        *at.get_mut(&mut bytes) = byte;
        if let Ok(index) = postcard::from_bytes::<PhraseIndex>(&bytes) {
            for phrase in index.phrases() {
                prop_assert!(phrase.usage(1).patents.len() <= 1);
                prop_assert!(index.neighbours(phrase.text(), 0..2).map_or(true, |found| found.len() <= 2));
            }
            prop_assert!(index.complete("r", 1).len() <= 1 && index.rising(1).len() <= 1);
            prop_assert!(index.similarity("rotor", "blade") != 1.0);
            let _ = index.to_builder().and_then(PhraseIndexBuilder::build);
        }
    }
}
