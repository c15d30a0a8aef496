//! The report of [`workflow::classify`](crate::workflow::classify).

use super::charts::{lines, sizes, term_bars};
use super::draft::Draft;
use super::groups::{Group, class_label, drawn, drawn_places, omission, rows_of};
use super::listing::{Entry, Listing};
use crate::error::ensure;
use crate::metric::{Confusion, Estimate, Reliability};
use crate::mlp::{Epoch, Performance};
use crate::report::figure::{Axis, Label, Mark, Plot, WIDTH, colour, heat_map};
use crate::report::wording::{clipped, counted, number, percent, share};
use crate::report::{Figure, Report};
use crate::workflow::classify::{Assessment, Classification, Classifier, Prediction};
use crate::{Corpus, Result};

/// How good the classifier that was learnt from `training` is. `applied` is another corpus and the
/// classes that the classifier gave it, if it has labelled one.
pub fn classify(
    result: &Classification,
    training: &Corpus,
    applied: Option<(&Corpus, &[Option<Prediction>])>,
) -> Result<Report> {
    ensure::shape("training documents", result.predictions.len(), training.len())?;
    let Assessment { folds, rows, inventions, confusion, reliability, history, .. } =
        &result.assessment;
    let accuracy = confusion.accuracy();
    let answer = format!(
        "The classifier is right on {} of inventions that it has not seen (95% interval {} to {}), \
         where always giving the commonest class is right on {}.",
        percent(accuracy.value),
        percent(accuracy.low),
        percent(accuracy.high),
        percent(confusion.baseline()),
    );
    let mut draft = Draft::new("How well can the classes be learnt?", answer, training);
    draft.headline("Accuracy", percent(accuracy.value));
    draft.headline("Macro F1", format!("{:.2}", confusion.macro_f1().value));
    draft.headline("Calibration error", format!("{:.3}", reliability.error()));
    draft.headline("Labelled inventions", number(*inventions));
    draft.setting("Classes", result.classifier.classes().len());
    draft.setting("Scored by", format_args!("{folds}-fold cross-validation, by invention"));

    let labels = || class_labels(&result.classifier);
    let given = draft.groups(labels(), rows, |row| result.labels.of_rows()[row]);
    let predicted =
        draft.groups(labels().map(as_predicted), rows, |row| Some(result.predictions[row]?.class));
    draft.section(
        "Where it is right and wrong",
        "Every score is from inventions that the model had not seen.",
    );
    confusion_matrix(&mut draft, &given, &predicted);
    draft.figure(calibration(reliability));
    draft.listing(&scores(confusion, &given));

    let omission = omission(&given, "class");
    let introduction =
        format!("The terms that add most to each class in its own documents.{omission}");
    draft.section("The most telling terms", &introduction);
    for class in drawn_places(&given) {
        let label = &given[class].label;
        let drawing = term_bars(&result.telling_terms[class], label);
        draft.figure(Figure::new(format!("terms-of-class-{class}"), label.clone(), drawing));
    }
    if !history.is_empty() {
        draft.section("Training", "The network of the first fold, epoch by epoch.");
        draft.figure(by_epoch("Loss", history, |performance| performance.loss));
        draft.figure(by_epoch("Accuracy", history, |performance| performance.accuracy));
    }
    if let Some((corpus, predictions)) = applied {
        draft.turn_to("What was classified", corpus);
        classes_given(&mut draft, &result.classifier, predictions)?;
    }
    Ok(draft.finish())
}

/// The classes that a classifier gave `corpus`, where its assessment is not at hand.
pub fn classify_documents(
    corpus: &Corpus,
    classifier: &Classifier,
    predictions: &[Option<Prediction>],
) -> Result<Report> {
    let classes = classifier.classes();
    let size = |class| predictions.iter().flatten().filter(|given| given.class == class).count();
    let largest =
        (0..classes.len()).rev().map(|class| (class, size(class))).max_by_key(|&(_, size)| size);
    let answer = match largest {
        Some((class, size)) if size > 0 => format!(
            "The commonest class in {} is “{}”, with {} of them.",
            counted(corpus.len(), "record"),
            clipped(&classes[class]),
            percent(share(size, corpus.len()))
        ),
        _ => "No record has a term that the classifier knows, so none has a class.".to_owned(),
    };
    let mut draft = Draft::new("Which class is each patent in?", answer, corpus);
    draft.headline("Records", number(corpus.len()));
    draft.headline("Given a class", number(predictions.iter().flatten().count()));
    draft.setting("Classes", classes.len());
    classes_given(&mut draft, classifier, predictions)?;
    Ok(draft.finish())
}

fn class_labels(classifier: &Classifier) -> impl Iterator<Item = Label> {
    classifier.classes().iter().enumerate().map(|(class, name)| class_label(class, name))
}

fn as_predicted(label: Label) -> Label {
    Label { text: format!("predicted {}", label.text), short: Some(label.text), ..label }
}

fn confusion_matrix(draft: &mut Draft<'_>, given: &[Group], predicted: &[Group]) {
    let rows = drawn(given);
    let mut columns =
        drawn_places(given).into_iter().map(|class| predicted[class].clone()).collect();

    draft.add_rest(&mut columns, "Another class or none", &rows_of(&rows));
    let drawing = heat_map(&draft.cross(&rows, &columns), ["Label", "Predicted class"]);
    let omission = omission(given, "class");
    let note =
        format!("Shading is the share of the row. Click a cell to list its patents.{omission}");
    draft
        .figure(Figure::new("confusion", "Inventions by label and prediction", drawing).note(note));
}

fn calibration(reliability: &Reliability) -> Figure {
    let axis = |name| Axis::over(name, [0.0, 1.0]);
    let mut plot = Plot::new(axis("Probability given"), axis("Share that was right"), WIDTH);
    plot.line(&[[0.0, 0.0], [1.0, 1.0]], colour::NEUTRAL);
    for bin in reliability.bins() {
        let (x, Estimate { value, low, high, .. }) = (bin.predicted, bin.observed);
        let tip = format!(
            "{} at about {x:.2}: {} right",
            counted(bin.forecasts, "invention"),
            percent(value)
        );
        plot.line(&[[x, low], [x, high]], colour::ACCENT);
        plot.point(x, &Mark { value, tip, ..Mark::default() }, colour::ACCENT);
    }
    Figure::new("calibration", "Can its probabilities be trusted?", plot.finish())
        .note("Honest probabilities lie on the diagonal. The bars are 95% intervals.")
}

fn scores(confusion: &Confusion, classes: &[Group]) -> Listing {
    let score = |score: Option<Estimate>| {
        let text =
            |Estimate { value, low, high, .. }| format!("{value:.2} ({low:.2} to {high:.2})");
        Entry::Number(score.map_or("–".to_owned(), text))
    };
    let row = |(class, group): (usize, &Group)| {
        [
            Entry::label(&group.label),
            Entry::Number(number(group.rows.len())),
            score(confusion.precision(class)),
            score(confusion.recall(class)),
            score(confusion.f1(class)),
        ]
    };
    let header = ["Class", "Inventions", "Precision (95% interval)", "Recall", "F1"];
    Listing::new(header, classes.iter().enumerate().map(row))
}

fn by_epoch(name: &str, history: &[Epoch], measure: fn(Performance) -> f64) -> Figure {
    let series = |part: fn(&Epoch) -> Option<Performance>| {
        let epochs = history.iter().zip(1_u32..);
        epochs
            .filter_map(|(epoch, number)| Some([f64::from(number), measure(part(epoch)?)]))
            .collect()
    };
    let series = [
        ("Training", series(|epoch| Some(epoch.training))),
        ("Validation", series(|epoch| epoch.validation)),
    ];
    let drawing = lines(["Epoch", name], &series, None);
    Figure::new(format!("{}-by-epoch", name.to_lowercase()), format!("{name} by epoch"), drawing)
}

fn classes_given(
    draft: &mut Draft<'_>,
    classifier: &Classifier,
    predictions: &[Option<Prediction>],
) -> Result<()> {
    ensure::shape("predictions, one per document", draft.documents.len(), predictions.len())?;
    let is_known = |given: &Prediction| given.class < classifier.classes().len();
    ensure::valid(
        predictions.iter().flatten().all(is_known),
        "a prediction is of another classifier",
    )?;
    let given = predictions.iter().enumerate();
    let mut scores: Vec<_> =
        given.filter_map(|(row, given)| Some((row, (*given)?.probability))).collect();
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rows: Vec<_> = scores.iter().map(|&(row, _)| row).collect();
    let mut classes =
        draft.groups(class_labels(classifier), &rows, |row| Some(predictions[row]?.class));
    draft.add_rest(&mut classes, "No known term", &(0..predictions.len()).collect::<Vec<_>>());

    draft.section("The classes given", "Click a class to list its patents, the surest first.");
    let figure = Figure::new("class-sizes", "The size of each class", sizes(&classes, "Records"));
    draft.figure(figure.note(omission(&classes, "class")));
    let drawing = draft.histogram("Probability", &scores, None);
    let figure = Figure::new("probabilities", "How sure the classifier is", drawing);
    draft.figure(figure.note("The records on the left are those to check by hand."));
    Ok(())
}
