//! Training on some of the examples.

use super::Classify;
use super::examples::Examples;
use super::features::Features;
use crate::mlp::{FittedMlp, Split, Trial};
use crate::numeric::rank::largest;
use crate::vectorize::TermMatrix;
use crate::{Context, Result};

const TELLING_TERMS: usize = 20;

pub struct Learnt {
    pub features: Features,
    pub network: FittedMlp,
    pub trials: Vec<Trial>,
}

impl Classify {
    /// Learns everything from the training side of `split`. Unless rows are held out of that side,
    /// the history follows the test side, which then steers nothing.
    pub(super) fn learn(
        &self,
        examples: &Examples,
        split: &Split,
        context: &Context,
    ) -> Result<Learnt> {
        let mut mlp = self.mlp.clone().classes(examples.class_count).seed(self.seed);
        let (train, watched) = if mlp.stops_early() || self.search.is_some() {
            let inventions = examples.inventions.select(&split.train);
            mlp.validation_split(&split.pick(&examples.classes).0, &inventions)?.pick(&split.train)
        } else {
            (split.train.clone(), split.test.clone())
        };

        let (terms, classes) = examples.select(&train);
        let (features, matrix) =
            Features::fit(self.vectorizer.as_ref(), &terms, &classes, examples.class_count)?;
        let (terms, watched_classes) = examples.select(&watched);
        let watched_matrix = features.transform(&terms)?;
        let training = (&matrix, &classes[..]);
        let validation = (&watched_matrix, &watched_classes[..]);

        let mut trials = Vec::new();
        if let Some(search) = &self.search {
            trials = search.run_with(&mlp, training, validation, context)?;
            mlp = trials[0].apply(&mlp);
        }
        let network = mlp.fit_validated(training, validation, context)?;
        Ok(Learnt { features, network, trials })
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
