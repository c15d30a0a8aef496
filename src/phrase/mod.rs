//! Key phrases, embedded by the class codes of the patents that use them.
//!
//! Examiners give the same codes to the same technology whatever the applicant calls it, and in
//! whatever language. So phrases with like codes are technical synonyms.
//!
//! ```
//! use patlas::phrase::PhraseIndexBuilder;
//!
//! let mut builder = PhraseIndexBuilder::default();
//! builder.add(&patlas::sample::patents())?;
//! let index = builder.build()?;
//! for (phrase, cosine) in index.neighbours("Platoons", 0..5)? {
//!     println!("{cosine:.2} {phrase}");
//! }
//! # Ok::<(), patlas::Error>(())
//! ```

mod builder;
mod grouping;
mod index;
mod lists;
mod lookup;
mod meaning;
mod nearest;
mod patents;
mod postings;
mod rake;
mod spellings;
mod titles;
mod trend;
mod usage;
mod words;

pub use builder::PhraseIndexBuilder;
pub use index::{Phrase, PhraseIndex};
pub use patents::Patent;
pub use rake::{KeyPhrase, Rake};
pub use titles::ClassTitles;
pub use trend::{Rising, Year};
pub use usage::Usage;
