//! Which patents are like this one?
//!
//! ```
//! use patlas::workflow::analogy::{Analogy, Scope};
//!
//! let index = Analogy::default().fit(&patlas::sample::patents())?;
//! let found = index.query("Trucks that drive in a platoon", &Scope::top(3))?;
//! assert!(found.hits[0].shared_terms.contains(&"platoon"));
//! let alike = index.like(&found.hits[0].document.id, &Scope::top(5))?;
//! assert_eq!(alike.hits.len(), 5);
//! # Ok::<(), patlas::Error>(())
//! ```

mod catalogue;
mod compare;
mod hits;
mod index;
mod latent;
mod lens;
mod scope;
mod space;

use std::fmt;
use std::str::FromStr;

use crate::corpus::{Field, Inventions};
use crate::error::ensure;
use crate::neighbours::Measure;
use crate::text::tokenize::PatentTokenizer;
use crate::text::{Analyzer, Fields, Numbers, PartOfSpeech, StopWords, Texts};
use crate::vectorize::TermMatrix;
use crate::{Context, Corpus, DEFAULT_SEED, Error, Result};
use catalogue::Catalogue;
pub use compare::{Comparison, ViewStudy};
pub use hits::{Analogues, Hit, class_precision};
pub use index::AnalogyIndex;
pub use scope::Scope;
use space::{Space, Words};

/// The paper's number of LDA topics. It gives no rank for LSA, which gets the same.
const PAPER_TOPICS: usize = 150;

/// Which words describe a patent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// All of them.
    #[default]
    All,
    /// Verbs: its function.
    Verbs,
    /// Nouns: its surface.
    Nouns,
}

impl View {
    /// The paper's three views.
    pub const EACH: [Self; 3] = [Self::All, Self::Verbs, Self::Nouns];

    fn narrow(self, analyzer: Analyzer) -> Analyzer {
        match self {
            Self::All => analyzer,
            Self::Verbs => analyzer.parts_of_speech([PartOfSpeech::Verb]),
            Self::Nouns => analyzer.parts_of_speech([PartOfSpeech::Noun]),
        }
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::All => "all",
            Self::Verbs => "verbs",
            Self::Nouns => "nouns",
        })
    }
}

impl FromStr for View {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let view = Self::EACH.into_iter().find(|view| view.to_string() == name);
        view.ok_or_else(|| Error::Setting {
            setting: "the view",
            value: format!("{name:?}"),
            expected: "all, verbs or nouns".to_owned(),
        })
    }
}

/// How likeness is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// One part the cosine of the words, and two parts that of LSA coordinates which are smoothed
    /// over each patent's nearest.
    #[default]
    Blend,
    /// The cosine of the words' TF-IDF weights.
    Tfidf,
    /// The cosine of LSA coordinates.
    Lsa {
        /// The most dimensions.
        rank: usize,
    },
    /// The distance between the shares of a patent's words that LDA gives to each topic.
    Lda {
        /// The number of topics.
        topics: usize,
        /// [`Measure::Euclidean`], as in the paper, or another.
        measure: Measure,
    },
}

impl Method {
    /// The paper's LSA.
    pub const LSA: Self = Self::Lsa { rank: PAPER_TOPICS };
    /// The paper's LDA.
    pub const LDA: Self = Self::Lda { topics: PAPER_TOPICS, measure: Measure::Euclidean };
}

/// The settings of an [`AnalogyIndex`]. Only text is compared: class codes serve as filters alone.
#[derive(Clone, Debug)]
pub struct Analogy {
    analyzer: Analyzer,
    paper: bool,
    view: View,
    method: Method,
    far_field: Option<f32>,
    merge_families: bool,
    seed: u64,
}

impl Default for Analogy {
    fn default() -> Self {
        Self {
            analyzer: Analyzer::patents(),
            paper: false,
            view: View::All,
            method: Method::Blend,
            far_field: None,
            merge_families: true,
            seed: DEFAULT_SEED,
        }
    }
}

impl Analogy {
    /// The paper's LSA of raw counts. It reads abstract, description and claims, without numbers,
    /// misspellings, stop words and the words of 90% or more of the patents.
    pub fn paper() -> Self {
        let analyzer = Analyzer::new(PatentTokenizer)
            .numbers(Numbers::LettersOnly)
            .stop_words(StopWords::nltk())
            .min_length(2);
        Self { analyzer, paper: true, method: Method::LSA, ..Self::default() }
    }

    /// Sets how text becomes terms, as for another language. Its choice of fields is not used.
    #[must_use]
    pub fn analyzer(self, analyzer: Analyzer) -> Self {
        Self { analyzer, ..self }
    }

    /// Sets which words are compared.
    #[must_use]
    pub fn view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Sets how likeness is measured.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Looks for patents that do the same with other things: compares verbs, and takes `penalty`
    /// times the similarity of the nouns from each score. Start from 0.5.
    #[must_use]
    pub fn far_field(self, penalty: f32) -> Self {
        Self { view: View::Verbs, far_field: Some(penalty), ..self }
    }

    /// With `false`, each record stands alone, and may find its own family. By default an invention
    /// is indexed and listed once, and is never its own hit.
    #[must_use]
    pub fn merge_families(self, merge_families: bool) -> Self {
        Self { merge_families, ..self }
    }

    /// Sets the seed of LSA and LDA.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Indexes `corpus`.
    pub fn fit(&self, corpus: &Corpus) -> Result<AnalogyIndex> {
        self.fit_with(corpus, &Context::default())
    }

    /// [`fit`](Self::fit), reporting to `context`.
    pub fn fit_with(&self, corpus: &Corpus, context: &Context) -> Result<AnalogyIndex> {
        if let Some(penalty) = self.far_field {
            let name = "the far-field penalty";
            ensure::setting(penalty > 0.0 && penalty <= 10.0, name, penalty, "above 0, up to 10")?;
            let distance =
                matches!(self.method, Method::Lda { measure, .. } if measure.is_distance());
            ensure::setting(!distance, "the far-field measure", "a distance", "a similarity")?;
        }
        let (catalogue, texts) = self.catalogue(corpus);
        let space = |view| {
            let (words, counts) = self.read(&texts, view, context)?;
            Space::fit(self, words, &counts, context)
        };
        let surface =
            self.far_field.map(|penalty| space(View::Nouns).map(|nouns| (penalty, nouns)));
        Ok(AnalogyIndex::new(catalogue, space(self.view)?, surface.transpose()?))
    }

    /// The records, and the text that stands for each invention.
    fn catalogue<'a>(&self, corpus: &'a Corpus) -> (Catalogue, Texts<'a>) {
        let distinct = Inventions::distinct(corpus.len());
        let inventions = if self.merge_families { corpus.inventions() } else { &distinct };
        (Catalogue::new(corpus, inventions), Texts::from(corpus).select(&inventions.lead_rows()))
    }

    fn read(
        &self,
        texts: &Texts<'_>,
        view: View,
        context: &Context,
    ) -> Result<(Words, TermMatrix)> {
        let fields = Fields::all().weight(Field::Title, if self.paper { 0.0 } else { 1.0 });
        Words::fit(view.narrow(self.analyzer.clone().fields(fields)), self.paper, texts, context)
    }
}

/// Up to `count` of `rows`, evenly spaced.
fn spread(rows: &[usize], count: usize) -> Vec<usize> {
    let count = count.min(rows.len());
    (0..count).map(|place| rows[place * rows.len() / count]).collect()
}
