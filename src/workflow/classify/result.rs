//! What one call gives.

use std::fmt;

use super::{Assessment, Classifier, Prediction};
use crate::metric::{Categories, Estimate};
use crate::mlp::Trial;

/// A classifier, and how good it is. It prints as a short summary.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Classification {
    /// The classifier, learnt from all the labelled inventions but those that early stopping holds out.
    pub classifier: Classifier,
    /// How well the same recipe did on inventions that it had not seen.
    pub assessment: Assessment,
    /// Each record's own label, numbered as the classifier's classes are.
    pub labels: Categories,
    /// Each record's class: out of fold if it has a label, and from the classifier if it has none.
    pub predictions: Vec<Option<Prediction>>,
    /// For each class, the terms that add most to its score in its own documents, with how much.
    pub telling_terms: Vec<Vec<(String, f32)>>,
    /// The classifier's search, best first, if there was one.
    pub trials: Vec<Trial>,
}

impl fmt::Display for Classification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Assessment { folds, inventions, confusion, .. } = &self.assessment;
        let (records, classes) = (self.predictions.len(), self.classifier.classes());
        let labelled = self.labels.of_rows().iter().flatten().count();
        writeln!(f, "{labelled} of {records} records have a label: {inventions} inventions.")?;
        for (count, what) in [
            (confusion.rows() - inventions, "Labels that contradict another of their invention"),
            (confusion.unclassified(), "Inventions with no known term, counted as misses"),
        ] {
            if count > 0 {
                writeln!(f, "{what}: {count}.")?;
            }
        }
        writeln!(f, "By {folds}-fold cross-validation, with 95% intervals:")?;
        let (accuracy, baseline) = (confusion.accuracy(), confusion.baseline());
        writeln!(f, "  accuracy {accuracy}, against {baseline:.3} for the commonest class")?;
        writeln!(f, "  macro F1 {}", confusion.macro_f1())?;
        writeln!(f, "  calibration error {:.3}\n", self.assessment.reliability.error())?;

        let width = classes.iter().map(|name| name.chars().count()).fold(5, usize::max).min(60);
        writeln!(f, "{:width$}  {:>6}  precision  recall  {:22}  terms", "class", "size", "F1")?;
        for (class, (name, terms)) in classes.iter().zip(&self.telling_terms).enumerate() {
            let short = |x: Option<Estimate>| x.map_or("-".into(), |x| format!("{:.3}", x.value));
            let terms: Vec<_> = terms.iter().take(4).map(|(term, _)| term.as_str()).collect();
            writeln!(
                f,
                "{name:width$}  {:>6}  {:>9}  {:>6}  {:22}  {}",
                confusion.support()[class],
                short(confusion.precision(class)),
                short(confusion.recall(class)),
                confusion.f1(class).map_or("-".into(), |f1| f1.to_string()),
                terms.join(", "),
            )?;
        }
        Ok(())
    }
}
