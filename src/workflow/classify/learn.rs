//! Training on some of the examples.

use super::Classify;
use super::examples::Examples;
use super::features::Features;
use crate::mlp::{FittedMlp, Labelled, Mlp, Split, Trial};
use crate::numeric::rank::largest;
use crate::vectorize::TermMatrix;
use crate::{Context, Result};

const TELLING_TERMS: usize = 20;

pub struct Learnt {
    pub features: Features,
    pub network: FittedMlp,
    pub trials: Vec<Trial>,
}

/// Both sides of a split as rows, with features that were learnt from the training side alone.
struct Sides {
    features: Features,
    training: (TermMatrix, Vec<usize>),
    held_out: (TermMatrix, Vec<usize>),
}

impl Sides {
    fn labelled(&self) -> [Labelled<'_>; 2] {
        [&self.training, &self.held_out].map(|(matrix, classes)| (matrix, &classes[..]))
    }
}

impl Classify {
    /// Learns everything from the training side of `split`. A search and early stopping hold rows out
    /// of that side. Without early stopping, the history follows the test side, which steers nothing.
    pub(super) fn learn(
        &self,
        examples: &Examples,
        split: &Split,
        context: &Context,
    ) -> Result<Learnt> {
        let mut mlp = self.mlp.clone().classes(examples.class_count).seed(self.seed);
        let within_training = |mlp: &Mlp| {
            let (classes, _) = split.pick(&examples.classes);
            let inner =
                mlp.validation_split(&classes, &examples.inventions.select(&split.train))?;
            let (train, test) = inner.pick(&split.train);
            self.sides(examples, &Split { train, test })
        };

        let mut trials = Vec::new();
        if let Some(search) = &self.search {
            let sides = within_training(&mlp)?;
            let [training, validation] = sides.labelled();
            trials = search.run_with(&mlp, training, validation, context)?;
            mlp = trials[0].apply(&mlp);
        }
        let sides =
            if mlp.stops_early() { within_training(&mlp)? } else { self.sides(examples, split)? };
        let [training, watched] = sides.labelled();
        let network = mlp.fit_validated(training, watched, context)?;
        Ok(Learnt { features: sides.features, network, trials })
    }

    fn sides(&self, examples: &Examples, split: &Split) -> Result<Sides> {
        let (classes, held_out_classes) = split.pick(&examples.classes);
        let terms = examples.terms.select(&split.train);
        let (features, matrix) =
            Features::fit(self.vectorizer.as_ref(), &terms, &classes, examples.class_count)?;
        let held_out = features.transform(&examples.terms.select(&split.test))?;
        Ok(Sides { features, training: (matrix, classes), held_out: (held_out, held_out_classes) })
    }
}

impl Learnt {
    /// For each class, the terms that add most to its score in its own documents, on average.
    pub fn telling_terms(&self, examples: &Examples) -> Result<Vec<Vec<(String, f32)>>> {
        let (matrix, terms) = (self.features.transform(&examples.terms)?, self.features.readable());
        // What a term does is the difference that it makes alone, against a row of next to nothing.
        let alone = terms.iter().map(|&(column, _)| [(column, 1.0)]);
        let rows = alone.chain([[(0, 1e-20)]]);
        let mut effects = self.network.scores(&TermMatrix::from_rows(matrix.columns(), rows)?)?;
        effects -= &effects.row(terms.len()).to_owned();
        for mut row in effects.rows_mut() {
            row -= row.sum() / row.len() as f32;
        }

        let of_class = |class| {
            let members = (0..matrix.rows()).filter(|&row| examples.classes[row] == class);
            let size = members.clone().count() as f32;
            let sums = matrix.sparse().sum_of_rows(members.map(|row| (row, 1.0)));
            let added = terms.iter().zip(effects.column(class));
            let added = added.map(|(&(column, _), effect)| effect * sums[column] / size);
            let top = largest(added.enumerate().filter(|&(_, added)| added > 0.0), TELLING_TERMS);
            top.into_iter().map(|(term, added)| (terms[term].1.to_owned(), added)).collect()
        };
        Ok((0..examples.class_count).map(of_class).collect())
    }
}
