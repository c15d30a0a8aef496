//! Saving what was fitted, and loading it again.
//!
//! Whatever implements [`Saved`] goes to one file, written atomically and validated when loaded.

mod checked;
mod file;
mod stage;

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
pub(crate) use checked::{Check, Checked};
#[cfg(feature = "report")]
pub(crate) use file::write_atomically;
pub use stage::Stage;
pub(crate) use stage::serde_as_stage;

/// Something that can be saved to a file.
pub trait Saved: Serialize + DeserializeOwned {
    /// The name that it is stored under. It never changes.
    const NAME: &'static str;

    /// The version of its stored fields. It rises whenever they change.
    const VERSION: u32 = 1;

    /// Writes it to `path`. If that fails, a file already there stays whole.
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Stage::of(self)?.write(path.as_ref())
    }

    /// Reads and validates what [`save`](Self::save) wrote.
    fn load(path: impl AsRef<Path>) -> Result<Self> {
        Stage::read(path.as_ref())
    }
}
