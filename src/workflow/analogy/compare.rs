//! The paper's study: do two methods rank the same patents as near?

use std::{fmt, iter};

use rayon::prelude::*;

use super::space::Space;
use super::{Analogy, AnalogyIndex, Method, Scope, View, class_precision, spread};
use crate::corpus::ClassLevel;
use crate::error::ensure;
use crate::neighbours::{Agreement, Search};
use crate::{Context, Corpus, Result};

/// The size of the paper's bands.
const BAND: usize = 100;
/// The most inventions whose rankings are compared. It is the size of the paper's corpus.
const MAX_REFERENCES: usize = 1000;
/// References whose full rankings are held at once.
const BATCH: usize = 64;
const PRECISION_AT: usize = 10;

/// How far the rankings of two indexes agree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The size of a band.
    pub band: usize,
    /// The id of each reference patent, and the agreement of its two rankings, which it heads.
    pub references: Vec<(String, Agreement)>,
    /// The mean over the references.
    pub mean: Agreement,
}

impl Comparison {
    /// The paper's colour of an overlap, from 0 to 10: bins 3 points wide, and one from 30% up.
    pub fn colour(overlap: f64) -> usize {
        ((overlap * 100.0 / 3.0 + 1e-9) as usize).min(10)
    }
}

/// LSA against LDA, on one view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewStudy {
    /// The words that were compared.
    pub view: View,
    /// How far the methods agree.
    pub comparison: Comparison,
    /// The [`class_precision`] by subclass of LSA's ten nearest, if there are class codes.
    pub lsa_precision: Option<f64>,
    /// The same of LDA's.
    pub lda_precision: Option<f64>,
}

impl fmt::Display for ViewStudy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Comparison { band, mean, .. } = &self.comparison;
        let (first, chance) = (100.0 * mean.overlaps[0], 100.0 * mean.chance[0]);
        write!(f, "{:5}  LSA and LDA share {first:.1}% of the nearest {band}", self.view)?;
        write!(f, " (chance {chance:.1}%), rank correlation {:.2}", mean.rank_correlation)?;
        if let (Some(lsa), Some(lda)) = (self.lsa_precision, self.lda_precision) {
            write!(f, "; top {PRECISION_AT} in the same subclass: LSA {lsa:.3}, LDA {lda:.3}")?;
        }
        Ok(())
    }
}

impl Analogy {
    /// The paper's study: its LSA against its LDA on each view, in bands of 100. The settings' own
    /// view and method play no part.
    pub fn study(&self, corpus: &Corpus, context: &Context) -> Result<Vec<ViewStudy>> {
        let (catalogue, texts) = self.catalogue(corpus);
        let study = |view| {
            let (words, counts) = self.read(&texts, view, context)?;
            let index = |method| -> Result<_> {
                let space =
                    Space::fit(&self.clone().method(method), words.clone(), &counts, context)?;
                Ok(AnalogyIndex::new(catalogue.clone(), space, None))
            };
            let (lsa, lda) = (index(Method::LSA)?, index(Method::LDA)?);
            let references = spread(&lsa.ranked_with(&lda), MAX_REFERENCES);
            Ok(ViewStudy {
                view,
                comparison: lsa.compare(&lda, BAND, context)?,
                lsa_precision: lsa.precision(&references)?,
                lda_precision: lda.precision(&references)?,
            })
        };
        View::EACH.into_iter().map(study).collect()
    }
}

impl AnalogyIndex {
    /// Compares its full rankings with those of another index of the same corpus, in bands of `band`
    /// inventions. The references are all inventions, or 1,000 evenly spaced ones.
    pub fn compare(&self, other: &Self, band: usize, context: &Context) -> Result<Comparison> {
        let (own, theirs) = (self.catalogue(), other.catalogue());
        let same = own.documents == theirs.documents && own.records_of == theirs.records_of;
        ensure::setting(same, "the other index", "of other inventions", "of the same ones")?;
        let ranked = self.ranked_with(other);
        ensure::enough("inventions with a term in both indexes", ranked.len(), 2)?;
        let inventions = spread(&ranked, MAX_REFERENCES);

        let mut references = Vec::new();
        for batch in inventions.chunks(BATCH) {
            let (first, second) = (self.rankings(batch, &ranked)?, other.rankings(batch, &ranked)?);
            let compare = |place: usize| {
                let id = own.documents[own.records_of[batch[place]][0]].id.clone();
                Ok((id, Agreement::of(&first[place], &second[place], band)?))
            };
            let places = (0..batch.len()).into_par_iter();
            references.extend(places.map(compare).collect::<Result<Vec<_>>>()?);
            context.step("comparing", references.len(), inventions.len())?;
        }
        let mean = Agreement::mean(references.iter().map(|(_, agreement)| agreement));
        Ok(Comparison { band, mean: mean.expect("there are two references"), references })
    }

    /// The inventions that both indexes can rank.
    fn ranked_with(&self, other: &Self) -> Vec<usize> {
        let both = self.occupied().iter().zip(other.occupied()).enumerate();
        both.filter_map(|(invention, (&a, &b))| (a && b).then_some(invention)).collect()
    }

    /// For each reference, all of `ranked`: itself, then the nearest first.
    fn rankings(&self, references: &[usize], ranked: &[usize]) -> Result<Vec<Vec<usize>>> {
        let graph = self.mixture()?.query_rows(references, &Search::top(usize::MAX))?;
        let mut wanted = vec![false; self.occupied().len()];
        ranked.iter().for_each(|&invention| wanted[invention] = true);
        let ranking = |(query, &reference): (usize, &usize)| {
            let near = graph.of(query).iter().map(|near| near.row());
            // Those that share no term with the reference are not found by words, and come last.
            let all = iter::once(reference).chain(near).chain(ranked.iter().copied());
            let mut wanted = wanted.clone();
            all.filter(|&invention| std::mem::take(&mut wanted[invention])).collect()
        };
        Ok(references.iter().enumerate().map(ranking).collect())
    }

    fn precision(&self, inventions: &[usize]) -> Result<Option<f64>> {
        let like = |&invention: &usize| {
            self.like_row(self.catalogue().records_of[invention][0], &Scope::top(PRECISION_AT))
        };
        let found = inventions.par_iter().map(like).collect::<Result<Vec<_>>>()?;
        Ok(class_precision(&found, ClassLevel::Subclass))
    }
}
