//! The kinds of topic model, and the preprocessing that suits each.

use std::fmt;
use std::str::FromStr;

use crate::corpus::Field;
use crate::text::{Analyzer, Fields};
use crate::topic::TopicModel;
use crate::vectorize::{Counts, Frequency, Tfidf, VocabularyRules};
use crate::{Corpus, Error, Pipeline, Result};

const MAX_TERMS: usize = 100_000;

/// A kind of topic model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// [`Auto`](crate::topic::Auto), which agrees best with experts.
    #[default]
    Auto,
    /// Latent Dirichlet allocation by Gibbs sampling.
    Lda,
    /// Latent Dirichlet allocation by online variational Bayes.
    OnlineLda,
    /// Non-negative matrix factorisation.
    Nmf,
    /// Latent semantic analysis, centred.
    Lsa,
}

impl Model {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::Auto, Self::Lda, Self::OnlineLda, Self::Nmf, Self::Lsa];

    /// Puts the analyzer and vectorizer that suit this kind and `corpus` in front of `model`.
    pub fn pipeline<M: TopicModel>(self, corpus: &Corpus, model: M) -> Pipeline<M> {
        let analyzer = Analyzer::patents().fields(self.fields(corpus));
        let rules = rules(corpus.inventions().count());
        match self {
            Self::Auto | Self::Lda | Self::OnlineLda => {
                Pipeline::new(analyzer, Counts::new(rules), model)
            }
            Self::Nmf | Self::Lsa => {
                Pipeline::new(analyzer, Tfidf::new(rules).sublinear(true), model)
            }
        }
    }

    pub(super) fn fields(self, corpus: &Corpus) -> Fields {
        match self {
            // LDA takes whole counts only, so long texts would drown the rest. It reads them only
            // where they are most of what there is.
            Self::Lda | Self::OnlineLda => {
                let abstracts = corpus.iter().filter(|document| !document.abstract_text.is_empty());
                let fields = if 2 * abstracts.count() < corpus.len() {
                    Fields::all()
                } else {
                    Fields::default()
                };
                fields.weight(Field::Title, 2.0)
            }
            Self::Auto | Self::Nmf | Self::Lsa => Fields::default()
                .weight(Field::Title, 4.0)
                .opening(3.0, 12.0)
                .weight(Field::Claims, 0.3)
                .weight(Field::Description, 0.2),
        }
    }
}

/// Rare terms link no documents, but a small corpus has little else.
pub(super) fn rules(inventions: usize) -> VocabularyRules {
    let least = match inventions {
        ..100 => 1,
        100..20_000 => 2,
        _ => 5,
    };
    VocabularyRules::default().min_documents(Frequency::Count(least)).max_terms(MAX_TERMS)
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Lda => "lda",
            Self::OnlineLda => "online-lda",
            Self::Nmf => "nmf",
            Self::Lsa => "lsa",
        })
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let what = "model (auto, lda, online-lda, nmf or lsa)";
        let named =
            Self::ALL.into_iter().find(|model| model.to_string().eq_ignore_ascii_case(name));
        named.ok_or_else(|| Error::Unknown { what, name: name.to_owned() })
    }
}
