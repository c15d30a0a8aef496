//! What else is this phrase called?
//!
//! ```
//! use patlas::workflow::phrases::Phrases;
//!
//! let glossary = Phrases::default().run(&patlas::sample::patents())?;
//! println!("{}", glossary.answer("parking space", 10)?);
//! # Ok::<(), patlas::Error>(())
//! ```

use std::fmt;

use crate::corpus::{ClassCode, ClassLevel};
use crate::phrase::{ClassTitles, Phrase, PhraseIndex, PhraseIndexBuilder, Rake, Usage};
use crate::{Context, Document, Result};

/// How many classes, people and phrases a summary lists.
const LISTED: usize = 5;

/// Builds the phrase index of a corpus. For a stream of files, use [`PhraseIndexBuilder`].
#[derive(Clone, Debug, PartialEq)]
pub struct Phrases {
    paper: bool,
    level: ClassLevel,
    titles: ClassTitles,
}

impl Default for Phrases {
    /// Scores any pair of phrases by [`PhraseIndex::similarity`].
    fn default() -> Self {
        Self { paper: false, level: ClassLevel::MainGroup, titles: ClassTitles::default() }
    }
}

impl Phrases {
    /// The paper's cleaning, and its cosine for pairs, which is 0 for an unknown phrase.
    pub fn paper() -> Self {
        Self { paper: true, ..Self::default() }
    }

    /// Sets the level of the class codes that embed the phrases: main groups by default.
    #[must_use]
    pub fn level(self, level: ClassLevel) -> Self {
        Self { level, ..self }
    }

    /// Sets the titles to show beside class codes.
    #[must_use]
    pub fn titles(self, titles: ClassTitles) -> Self {
        Self { titles, ..self }
    }

    /// Indexes `documents`.
    pub fn run(&self, documents: &[Document]) -> Result<Glossary> {
        self.run_with(documents, &Context::default())
    }

    /// [`run`](Self::run), reporting to `context`.
    pub fn run_with(&self, documents: &[Document], context: &Context) -> Result<Glossary> {
        let rake = if self.paper { Rake::paper() } else { Rake::default() };
        self.finish(PhraseIndexBuilder::new(rake, self.level), documents, context)
    }

    /// Takes an index that was built before, and adds `documents` to it if there are any.
    pub fn resume(
        &self,
        index: PhraseIndex,
        documents: &[Document],
        context: &Context,
    ) -> Result<Glossary> {
        if documents.is_empty() {
            Ok(self.glossary(index))
        } else {
            self.finish(index.to_builder()?, documents, context)
        }
    }

    fn finish(
        &self,
        mut builder: PhraseIndexBuilder,
        documents: &[Document],
        context: &Context,
    ) -> Result<Glossary> {
        builder.add_with(documents, context)?;
        Ok(self.glossary(builder.build_with(context)?))
    }

    fn glossary(&self, index: PhraseIndex) -> Glossary {
        Glossary { index, titles: self.titles.clone(), paper: self.paper }
    }
}

/// The phrases of a corpus, ready for questions.
#[derive(Clone, Debug)]
pub struct Glossary {
    /// The index, to query in detail or to save.
    pub index: PhraseIndex,
    /// The titles of its classes.
    pub titles: ClassTitles,
    paper: bool,
}

/// What a [`Glossary`] knows of some text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The phrase that the text stands for, and its use. Without one, the text's words answer.
    pub found: Option<(Phrase<'a>, Usage<'a>)>,
    /// The nearest phrases, each with its cosine.
    pub neighbours: Vec<(Phrase<'a>, f32)>,
    /// The subclasses that the text suggests, each with its title.
    pub classes: Vec<(&'a ClassCode, Option<&'a str>)>,
}

impl Glossary {
    /// The `top` synonyms of a phrase or of any text, with its classes and its use.
    pub fn answer(&self, text: &str, top: usize) -> Result<Answer<'_>> {
        let suggested = self.index.suggest_classes(text, ClassLevel::Subclass, LISTED);
        Ok(Answer {
            found: self.index.find(text).map(|phrase| (phrase, phrase.usage(LISTED))),
            neighbours: self.index.neighbours(text, 0..top)?,
            classes: suggested.into_iter().map(|(code, _)| (code, self.titles.of(code))).collect(),
        })
    }

    /// How alike two phrases are, from 0 to 1.
    pub fn score(&self, first: &str, second: &str) -> f32 {
        if self.paper {
            self.index.cosine(first, second).unwrap_or(0.0)
        } else {
            self.index.similarity(first, second)
        }
    }
}

impl fmt::Display for Glossary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} phrases in {} inventions",
            self.index.phrases().len(),
            self.index.patents()
        )?;
        let compound =
            self.index.phrases().filter(|phrase| phrase.text().contains(' ')).take(2 * LISTED);
        list(f, "Commonest of several words", compound.map(|phrase| (phrase, phrase.support())))?;
        let rising = self.index.rising(2 * LISTED).into_iter();
        list(
            f,
            "Rising",
            rising.map(|rising| {
                (
                    rising.phrase,
                    format!(
                        "{:.1}% to {:.1}%",
                        100.0 * rising.earlier_share,
                        100.0 * rising.recent_share
                    ),
                )
            }),
        )
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.found {
            Some((phrase, usage)) => {
                writeln!(f, "\"{phrase}\" is in {} inventions.", phrase.support())?;
                list(f, "Classes", usage.classes.iter().copied())?;
                list(f, "Applicants", usage.applicants.iter().copied())?;
            }
            None => writeln!(f, "That is no phrase of the index, so its words answer for it.")?,
        }
        for (code, title) in &self.classes {
            writeln!(f, "Suggested: {code} {}", title.unwrap_or_default())?;
        }
        writeln!(f, "\ncosine  inventions  phrase")?;
        self.neighbours.iter().try_for_each(|(phrase, cosine)| {
            writeln!(f, "{cosine:6.3}  {:10}  {phrase}", phrase.support())
        })
    }
}

fn list(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    items: impl Iterator<Item = (impl fmt::Display, impl fmt::Display)>,
) -> fmt::Result {
    let items: Vec<_> = items.map(|(item, note)| format!("{item} ({note})")).collect();
    if items.is_empty() { Ok(()) } else { writeln!(f, "{heading}: {}", items.join(", ")) }
}
