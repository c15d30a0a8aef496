//! Stages composed, the user's own among them.

mod common;

use std::sync::atomic::{AtomicUsize, Ordering};

use common::assert_fails;
use patlas::ndarray::{Array2, ArrayView2};
use patlas::prelude::*;
use patlas::text::Token;
use patlas::topic::DocumentTopics;
use patlas::vectorize::TermMatrix;
use patlas::{Error, TopicId};

/// Cuts at semicolons.
struct Semicolons;

impl Tokenizer for Semicolons {
    fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        let mut start = 0;
        for piece in text.split(';') {
            tokens.push(Token::new(start..start + piece.len(), true));
            start += piece.len() + 1;
        }
    }
}

/// Makes each term a topic of its own.
struct TermPerTopic;

struct FittedTermPerTopic {
    documents: DocumentTopics,
    identity: Array2<f32>,
}

fn shares(matrix: &TermMatrix) -> patlas::Result<DocumentTopics> {
    let mut dense = Array2::zeros((matrix.rows(), matrix.columns()));
    matrix
        .as_sprs()
        .iter()
        .for_each(|(&value, (row, column))| dense[[row as usize, column as usize]] = value);
    DocumentTopics::from_shares(dense)
}

impl TopicModel for TermPerTopic {
    type Fitted = FittedTermPerTopic;

    fn fit_with(&self, matrix: &TermMatrix, _: &Context) -> patlas::Result<Self::Fitted> {
        if matrix.columns() > 5 {
            return Err(Error::custom("too many terms for me"));
        }
        Ok(FittedTermPerTopic {
            documents: shares(matrix)?,
            identity: Array2::eye(matrix.columns()),
        })
    }
}

impl FittedTopicModel for FittedTermPerTopic {
    fn documents(&self) -> &DocumentTopics {
        &self.documents
    }

    fn term_weights(&self) -> ArrayView2<'_, f32> {
        self.identity.view()
    }

    fn transform(&self, matrix: &TermMatrix) -> patlas::Result<DocumentTopics> {
        shares(matrix)
    }
}

fn own_pipeline() -> Pipeline<TermPerTopic> {
    Pipeline::new(Analyzer::new(Semicolons), Counts::default(), TermPerTopic)
}

#[test]
fn the_users_own_stages_run_inside_a_pipeline() {
    let model = own_pipeline().fit(["brake disc;brake disc;tyre", "tyre", ""]).unwrap();
    assert_eq!(model.documents().assignments(), [Some(TopicId(0)), Some(TopicId(1)), None]);
    assert_eq!(model.documents().unassigned(), 1);
    assert_eq!(model.top_terms(TopicId(0), 5), [("brake disc", 1.0)]);
    assert_eq!(
        model.transform(["Tyre", "unknown"]).unwrap().assignments(),
        [Some(TopicId(1)), None]
    );
}

#[test]
fn a_custom_stage_keeps_its_error_and_says_that_it_cannot_be_saved() {
    assert_fails(own_pipeline().fit(["a;b;c;d;e;f"]), "too many terms for me");
    let folder = tempfile::tempdir().unwrap();
    assert_fails(
        own_pipeline().fit(["a"]).unwrap().save(folder.path().join("model")),
        "Semicolons",
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_token_outside_its_text_is_an_error() {
    struct Astray;
    impl Tokenizer for Astray {
        fn tokenize(&self, _: &str, tokens: &mut Vec<Token>) {
            tokens.push(Token::new(0..1, false));
        }
    }
    assert_fails(Analyzer::new(Astray).analyze(["über"]), "span");
}

#[test]
fn a_custom_normalizer_is_asked_once_per_word() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    struct Counting;
    impl Normalizer for Counting {
        fn normalize<'a>(
            &self,
            word: &'a str,
            _: Option<patlas::text::PartOfSpeech>,
        ) -> std::borrow::Cow<'a, str> {
            CALLS.fetch_add(1, Ordering::Relaxed);
            word.into()
        }
    }
    Analyzer::new(Semicolons).normalizer(Counting).analyze(&vec!["a;b;a"; 50_000]).unwrap();
    assert_eq!(CALLS.load(Ordering::Relaxed), 2);
}

#[test]
fn a_family_counts_once_and_every_record_keeps_its_row() {
    let record = |id, text, family: &str| {
        let mut document = Document::new(id, "", text);
        document.family = Some(family.to_owned());
        document
    };
    let corpus = Corpus::new(vec![
        record("1", "tyre", "x"),
        record("2", "tyre", "x"),
        record("3", "axle", "y"),
        record("4", "axle", "x"),
    ]);
    let model = own_pipeline().fit(&corpus).unwrap();
    assert_eq!(model.vocabulary().documents(), corpus.inventions().count());
    assert_eq!(model.vocabulary().document_frequencies(), [1, 1]);
    assert_eq!(model.documents().assignments(), [1, 1, 0, 0].map(|id| Some(TopicId(id))));
}

#[test]
fn an_empty_corpus_and_a_cancelled_fit_are_errors() {
    assert_fails(own_pipeline().fit(&Corpus::default()), "too few documents");
    let context = Context::default();
    context.cancel();
    assert!(matches!(own_pipeline().fit_with(["a"], &context), Err(Error::Cancelled)));
}
