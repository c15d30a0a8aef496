//! Vocabulary counts that add up across parts of a corpus.

use hashbrown::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::gram::{Gram, MAX_WORDS};
use super::usage::{self, Usage};
use crate::Result;
use crate::error::ensure;
use crate::store::{Check, Checked, Saved};
use crate::text::{Entry, Terms};

/// How often each term is used, counted batch by batch or on separate machines.
///
/// However a corpus is cut, the merged counts give the very vocabulary that fitting the whole would.
/// Memory grows with the distinct terms, not with the documents.
///
/// ```
/// use patlas::prelude::*;
/// use patlas::vectorize::Census;
///
/// let (mut here, mut there) = (Census::default(), Census::default());
/// here.add(&Analyzer::patents().analyze(["A pump valve."])?)?;
/// there.add(&Analyzer::patents().analyze(["A pump."])?)?;
/// here.merge(&there)?;
/// let tfidf = Tfidf::default().fit_census(&here)?;
/// assert_eq!(tfidf.vocabulary().document_frequencies(), [2, 1]);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Census(Checked<Counted>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Counted {
    longest: usize,
    documents: usize,
    words: Vec<(Entry, Usage)>,
    /// Made of places in `words`.
    phrases: Vec<(Gram, Usage)>,
    #[serde(skip)]
    place_of_term: HashMap<String, usize>,
    #[serde(skip)]
    place_of_phrase: HashMap<Gram, usize>,
}

impl Check for Counted {
    fn check(&self) -> Result<()> {
        ensure::setting(
            (1..=MAX_WORDS).contains(&self.longest),
            "the longest n-gram",
            self.longest,
            format_args!("from 1 to {MAX_WORDS}"),
        )?;
        let known = self.phrases.iter().all(|(gram, _)| gram.ids().all(|id| id < self.words.len()));
        ensure::valid(known, "a census's n-gram is not made of its terms")
    }
}

impl Saved for Census {
    const NAME: &'static str = "census";
}

impl Default for Census {
    /// Counts single words.
    fn default() -> Self {
        Self(Checked(Counted { longest: 1, ..Counted::default() }))
    }
}

impl Census {
    /// Counts n-grams of up to `words` words too. There are far more of them than of words.
    pub fn of_ngrams(words: usize) -> Result<Self> {
        let counted = Counted { longest: words, ..Counted::default() };
        counted.check()?;
        Ok(Self(Checked(counted)))
    }

    /// How many documents it has counted.
    pub fn documents(&self) -> usize {
        self.0.documents
    }

    /// Counts more documents.
    pub fn add(&mut self, terms: &Terms) -> Result<()> {
        let words = usage::words(terms);
        let phrases = if self.longest() > 1 {
            usage::phrases(terms, &words, &(2..=self.longest()), 1)
        } else {
            Vec::new()
        };
        self.0.absorb(terms.documents(), terms.entries().iter().zip(words), &phrases)
    }

    /// Adds the counts of other documents.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        ensure::shape("words in the longest n-gram", self.longest(), other.longest())?;
        let words = other.0.words.iter().map(|(entry, usage)| (entry, *usage));
        self.0.absorb(other.documents(), words, &other.0.phrases)
    }

    pub(super) fn longest(&self) -> usize {
        self.0.longest
    }

    pub(super) fn sorted(&self) -> Sorted<'_> {
        let mut order: Vec<_> = self.0.words.iter().enumerate().collect();
        order.par_sort_unstable_by_key(|(_, (entry, _))| &entry.term);
        let mut ids = vec![0; order.len()];
        order.iter().enumerate().for_each(|(id, &(place, _))| ids[place] = id);
        let (entries, words) = order.into_iter().map(|(_, (entry, usage))| (entry, *usage)).unzip();
        Sorted { entries, words, ids, phrases: &self.0.phrases }
    }
}

impl Counted {
    fn absorb<'a>(
        &mut self,
        documents: usize,
        words: impl Iterator<Item = (&'a Entry, Usage)>,
        phrases: &[(Gram, Usage)],
    ) -> Result<()> {
        let documents = self.documents.saturating_add(documents);
        ensure::limit("the number of documents", documents, u32::MAX as usize - 1)?;
        self.documents = documents;
        if self.place_of_term.is_empty() {
            // It was loaded, and the look-up tables are not stored.
            self.place_of_term
                .extend(self.words.iter().map(|(entry, _)| entry.term.clone()).zip(0..));
            self.place_of_phrase.extend(self.phrases.iter().map(|&(gram, _)| gram).zip(0..));
        }
        let add_word = |(entry, usage): (&Entry, Usage)| {
            let place = *self.place_of_term.entry_ref(&entry.term).or_insert_with(|| {
                self.words.push((
                    Entry { term: entry.term.clone(), words: Vec::with_capacity(1) },
                    Usage::default(),
                ));
                self.words.len() - 1
            });
            let (known, sum) = &mut self.words[place];
            entry.words.iter().for_each(|(word, times)| known.count(word, *times));
            sum.add(usage);
            place
        };
        let places: Vec<_> = words.map(add_word).collect();
        for &(gram, usage) in phrases {
            let gram = Gram::new(gram.ids().map(|id| places[id]));
            let place = *self.place_of_phrase.entry(gram).or_insert_with(|| {
                self.phrases.push((gram, Usage::default()));
                self.phrases.len() - 1
            });
            self.phrases[place].1.add(usage);
        }
        Ok(())
    }
}

/// A census with its terms numbered alphabetically, as those of a [`Terms`] are.
pub(super) struct Sorted<'a> {
    pub entries: Vec<&'a Entry>,
    pub words: Vec<Usage>,
    ids: Vec<usize>,
    phrases: &'a [(Gram, Usage)],
}

impl Sorted<'_> {
    pub fn phrases(&self) -> impl Iterator<Item = (Gram, Usage)> {
        self.phrases
            .iter()
            .map(|&(gram, usage)| (Gram::new(gram.ids().map(|place| self.ids[place])), usage))
    }
}
