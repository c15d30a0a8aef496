//! The one error type.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Its message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting has a value that the method cannot work with.
    #[error("{setting} is {value}, but must be {expected}")]
    Setting {
        /// The setting's name.
        setting: &'static str,
        /// The value given.
        value: String,
        /// The values that are allowed.
        expected: String,
    },

    /// The input is past a stated limit.
    #[error("{what} is {value}, above the limit of {limit}")]
    Limit {
        /// What was measured.
        what: &'static str,
        /// Its size.
        value: u64,
        /// The largest size allowed.
        limit: u64,
    },

    /// Two things that must have the same size do not.
    #[error("expected {expected} {what}, but found {found}")]
    Shape {
        /// What was counted.
        what: &'static str,
        /// The size needed.
        expected: usize,
        /// The size given.
        found: usize,
    },

    /// The input has too little of something that the method needs.
    #[error("too few {what}: found {found}, but need at least {needed}")]
    TooFew {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many the method needs.
        needed: usize,
    },

    /// Something was asked for by name and does not exist.
    #[error("unknown {what}: {name:?}")]
    Unknown {
        /// The kind of thing.
        what: &'static str,
        /// The name given.
        name: String,
    },

    /// A matrix holds a value that the method cannot work with.
    #[error("the entry at row {row}, column {column} is {value}, but must be {expected}")]
    Entry {
        /// The entry's row, from 0.
        row: usize,
        /// The entry's column, from 0.
        column: usize,
        /// The value found.
        value: f32,
        /// The values that are allowed.
        expected: &'static str,
    },

    /// A model of counts was given weights.
    #[error("{model} needs whole counts, not TF-IDF or other weights: vectorize with `Counts`")]
    NeedsCounts {
        /// The model's name.
        model: &'static str,
    },

    /// An iterative method ran out of steps.
    #[error("{method} did not converge")]
    NoConvergence {
        /// The method's name.
        method: &'static str,
    },

    /// No term is left to describe the documents with.
    #[error("the vocabulary is empty: no term is left after {filter}")]
    EmptyVocabulary {
        /// The filter that removed the last term.
        filter: String,
    },

    /// Nothing in a guide's category can be matched with the documents.
    #[error(
        "no word given for the category {category:?} is a term of the documents: add words or patents"
    )]
    Unguided {
        /// The category's name.
        category: String,
    },

    /// A file could not be opened, read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        source: io::Error,
    },

    /// A file does not hold documents in a form that can be read.
    #[error("{}: {reason}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, and where.
        reason: String,
    },

    /// A saved file is damaged, or is not one of ours.
    #[error("{}: {reason}", path.display())]
    Unloadable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },

    /// Stored data contradicts itself.
    #[error("invalid stored data: {what}")]
    Invalid {
        /// What does not hold.
        what: &'static str,
    },

    /// Stored data comes from a later release.
    #[error("{what} has version {found}, but this release reads up to {supported}: upgrade patlas")]
    Newer {
        /// The file format or the stage.
        what: String,
        /// The stored version.
        found: u32,
        /// The latest version that this release knows.
        supported: u32,
    },

    /// Stored data is another kind of thing than the one asked for.
    #[error("expected a saved {expected}, but found a saved {found}")]
    WrongStage {
        /// The stable name asked for.
        expected: &'static str,
        /// The stable name stored.
        found: String,
    },

    /// A custom stage has no saved form.
    #[error("the custom stage `{stage}` cannot be saved")]
    NotSavable {
        /// The stage's type.
        stage: &'static str,
    },

    /// [`Context::cancel`](crate::Context::cancel) was called.
    #[error("cancelled")]
    Cancelled,

    /// A custom stage's own error.
    #[error(transparent)]
    Custom(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps a custom stage's own error.
    pub fn custom(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Custom(error.into())
    }

    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    pub(crate) fn not_savable<T: ?Sized>() -> Self {
        Self::NotSavable { stage: std::any::type_name::<T>() }
    }
}

/// Checks that read as one line where they are used.
pub(crate) mod ensure {
    use super::{Display, Error, Result};

    pub fn setting(
        holds: bool,
        setting: &'static str,
        value: impl Display,
        expected: impl Display,
    ) -> Result<()> {
        if holds {
            return Ok(());
        }
        Err(Error::Setting { setting, value: value.to_string(), expected: expected.to_string() })
    }

    pub fn positive(name: &'static str, value: impl Into<f64> + Display + Copy) -> Result<()> {
        let number: f64 = value.into();
        setting(number > 0.0 && number.is_finite(), name, value, "a finite number above 0")
    }

    pub fn nonzero(name: &'static str, value: usize) -> Result<()> {
        setting(value > 0, name, value, "at least 1")
    }

    pub fn shape(what: &'static str, expected: usize, found: usize) -> Result<()> {
        if expected == found { Ok(()) } else { Err(Error::Shape { what, expected, found }) }
    }

    pub fn enough(what: &'static str, found: usize, needed: usize) -> Result<()> {
        if found >= needed { Ok(()) } else { Err(Error::TooFew { what, found, needed }) }
    }

    pub fn limit(what: &'static str, value: usize, limit: usize) -> Result<()> {
        if value <= limit {
            return Ok(());
        }
        Err(Error::Limit { what, value: value as u64, limit: limit as u64 })
    }

    pub fn valid(holds: bool, what: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::Invalid { what }) }
    }
}
