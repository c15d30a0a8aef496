//! Saving and loading, and files that have come to harm.

mod common;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use common::{assert_fails, seeded};
use patlas::prelude::*;
use patlas::workflow::topics::{Model, Topics};
use patlas::{TopicId, sample};
use proptest::prelude::*;
use proptest::sample::Index;

const NEW: [&str; 3] =
    ["A truck platoon brakes at a traffic signal.", "An edge server offloads a task.", ""];
/// The magic number, the format version and the checksum.
const HEADER: usize = 16;

fn fitted(model: Model) -> FittedPipeline {
    let corpus: Corpus = sample::patents()[..24].iter().cloned().collect();
    Topics::default().model(model).topics(3).run(&corpus).unwrap().model
}

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    Model::ALL
        .map(|model| fitted(model).save(&path).map(|()| fs::read(&path).unwrap()).unwrap())
        .into()
});

fn load(bytes: &[u8]) -> patlas::Result<FittedPipeline> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    FittedPipeline::load(&file)
}

fn with_true_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[HEADER..]);
    bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_loaded_pipeline_gives_the_very_results_of_the_one_in_memory() {
    for (model, bytes) in Model::ALL.into_iter().zip(&*FILES) {
        let original = fitted(model);
        let through_json =
            serde_json::from_str(&serde_json::to_string(&original).unwrap()).unwrap();
        for loaded in [load(bytes).unwrap(), through_json] {
            assert_eq!(loaded.transform(NEW).unwrap(), original.transform(NEW).unwrap());
            assert_eq!(loaded.documents(), original.documents());
            assert_eq!(loaded.top_terms(TopicId(1), 10), original.top_terms(TopicId(1), 10));
        }
    }
}

#[test]
fn a_harmed_file_gets_an_error_that_names_the_harm() {
    let whole = &FILES[0];
    let changed = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    assert_fails(load(b"id,title\n"), "not a file saved by patlas");
    assert_fails(load(b""), "not a file saved by patlas");
    assert_fails(load(&whole[..whole.len() - 1]), "truncated or altered");
    assert_fails(load(&changed(100, !whole[100])), "truncated or altered");
    assert_fails(load(&changed(8, 2)), "file format has version 2");
    let stage = whole.windows(6).position(|name| name == b"counts").unwrap();
    assert_fails(load(&with_true_checksum(changed(stage + 6, 9))), "counts has version 9");
    assert_fails(load(&with_true_checksum(changed(stage, b'm'))), "\"mounts\"");
    assert_fails(FittedPipeline::load(Path::new("no-such-file")), "no-such-file");
}

#[test]
fn a_file_of_another_kind_says_what_it_holds() {
    let file = tempfile::NamedTempFile::new().unwrap();
    Analyzer::patents().save(&file).unwrap();
    assert_fails(
        FittedPipeline::load(&file),
        "expected a saved pipeline, but found a saved analyzer",
    );
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    struct Own;
    impl Tokenizer for Own {
        fn tokenize(&self, _: &str, _: &mut Vec<patlas::text::Token>) {}
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &FILES[0]).unwrap();
    assert_fails(Analyzer::new(Own).save(&file), "cannot be saved");
    assert_eq!(fs::read(&file).unwrap(), FILES[0]);
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// The checksum is mended, so that the damage reaches the validation behind it.
    #[test]
    fn a_damaged_file_is_refused_or_works(file: Index, damage in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = file.get(&FILES).clone();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes[HEADER..]) = byte;
        }
        if let Ok(model) = load(&with_true_checksum(bytes)) {
            prop_assert!(model.topics().all(|topic| model.top_terms(topic, 3).len() <= 3));
            prop_assert!(model.transform(NEW).map_or(true, |topics| topics.len() == NEW.len()));
        }
    }
}
