//! The tables of a classifier and of its predictions.

use crate::Document;
use crate::metric::Estimate;
use crate::report::{Cell, Table};
use crate::workflow::classify::{Classification, Classifier, Comparison, Prediction};

/// `documents.csv`: the class that `classifier` gave each document, and its probability.
pub fn classify_documents(
    documents: &[Document],
    classifier: &Classifier,
    predictions: &[Option<Prediction>],
) -> Table {
    let mut table = Table::new("documents.csv", &["id", "label", "probability"]);
    for (document, given) in documents.iter().zip(predictions) {
        let label = given.and_then(|given| classifier.classes().get(given.class));
        table.push(&[&document.id, &label, &given.map(|given| given.probability)]);
    }
    table
}

/// `training.csv`, `scores.csv`, `confusion.csv`, `terms.csv` and `history.csv`.
/// `training` holds the documents that `result` was learnt from.
pub fn classify(training: &[Document], result: &Classification) -> Vec<Table> {
    vec![
        records(training, result),
        scores(result),
        confusion(result),
        terms(result),
        history(result),
    ]
}

/// `comparison.csv` and `agreement.csv`.
pub fn classify_comparison(comparison: &Comparison) -> Vec<Table> {
    let header = ["source", "field", "inventions", "accuracy", "low", "high", "macro_f1"];
    let mut variants = Table::new("comparison.csv", &header);
    for variant in &comparison.variants {
        let (source, confusion) = (&variant.source, &variant.assessment.confusion);
        let field = format!("{:?}", variant.field).to_lowercase();
        let [value, low, high] = bounds(Some(confusion.accuracy()));
        let f1 = confusion.macro_f1().value;
        variants.push(&[source, &field, &confusion.rows(), &value, &low, &high, &f1]);
    }
    let header = ["first", "second", "inventions", "agreement", "kappa", "low", "high"];
    let mut agreements = Table::new("agreement.csv", &header);
    for agreement in &comparison.agreements {
        let ([first, second], confusion) = (&agreement.raters, &agreement.confusion);
        let [kappa, low, high] = bounds(confusion.kappa());
        let share = confusion.accuracy().value;
        agreements.push(&[first, second, &confusion.rows(), &share, &kappa, &low, &high]);
    }
    vec![variants, agreements]
}

fn records(training: &[Document], result: &Classification) -> Table {
    let mut table = Table::new("training.csv", &["id", "given", "predicted", "probability"]);
    for (row, (document, predicted)) in training.iter().zip(&result.predictions).enumerate() {
        let class = predicted.and_then(|predicted| result.labels.names().get(predicted.class));
        let probability = predicted.map(|predicted| predicted.probability);
        table.push(&[&document.id, &result.labels.name_of(row), &class, &probability]);
    }
    table
}

fn scores(result: &Classification) -> Table {
    let mut table = Table::new("scores.csv", &["score", "class", "value", "low", "high"]);
    let mut push = |score: &str, class: &str, estimate| {
        let [value, low, high] = bounds(estimate);
        table.push(&[&score, &class, &value, &low, &high]);
    };
    let (assessment, confusion) = (&result.assessment, &result.assessment.confusion);
    push("accuracy", "", Some(confusion.accuracy()));
    push("macro_f1", "", Some(confusion.macro_f1()));
    push("kappa", "", confusion.kappa());
    for (class, name) in result.labels.names().iter().enumerate() {
        push("precision", name, confusion.precision(class));
        push("recall", name, confusion.recall(class));
        push("f1", name, confusion.f1(class));
        push("average_precision", name, assessment.average_precision.get(class).copied());
    }
    table
}

fn confusion(result: &Classification) -> Table {
    let (names, confusion) = (result.labels.names(), &result.assessment.confusion);
    let classes = names.iter().map(String::as_str);
    let header: Vec<_> = ["given"].into_iter().chain(classes).chain(["(no class)"]).collect();
    let mut table = Table::new("confusion.csv", &header);
    let counts = confusion.counts();
    for ((name, counts), size) in names.iter().zip(counts.rows()).zip(confusion.support()) {
        let unclassified = size - counts.sum();
        let counts = counts.iter().chain([&unclassified]).map(|count| count as &dyn Cell);
        table.push(&[name as &dyn Cell].into_iter().chain(counts).collect::<Vec<_>>());
    }
    table
}

fn terms(result: &Classification) -> Table {
    let mut table = Table::new("terms.csv", &["class", "term", "weight"]);
    for (class, terms) in result.labels.names().iter().zip(&result.telling_terms) {
        terms.iter().for_each(|(term, weight)| table.push(&[class, term, weight]));
    }
    table
}

fn history(result: &Classification) -> Table {
    let header = ["epoch", "loss", "accuracy", "validation_loss", "validation_accuracy"];
    let mut table = Table::new("history.csv", &header);
    for (number, epoch) in (1_usize..).zip(&result.assessment.history) {
        let (loss, accuracy) = epoch.validation.map(|held| (held.loss, held.accuracy)).unzip();
        table.push(&[&number, &epoch.training.loss, &epoch.training.accuracy, &loss, &accuracy]);
    }
    table
}

fn bounds(estimate: Option<Estimate>) -> [Option<f64>; 3] {
    estimate.map_or([None; 3], |estimate| [estimate.value, estimate.low, estimate.high].map(Some))
}
