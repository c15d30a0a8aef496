//! The unit of storage: a stable name, a version and bytes.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Saved;
use crate::error::ensure;
use crate::{Error, Result};

/// One stage of a pipeline in its stored form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stage {
    name: String,
    version: u32,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Stage {
    pub(crate) fn of<T: Saved>(value: &T) -> Result<Self> {
        Self::named(T::NAME, T::VERSION, value)
    }

    pub(crate) fn named(name: &str, version: u32, value: &impl Serialize) -> Result<Self> {
        let bytes = with_cause("it cannot be encoded", || postcard::to_stdvec(value))?;
        Ok(Self { name: name.to_owned(), version, bytes })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn open<T: Saved>(&self) -> Result<T> {
        decode(&self.name, self.version, &self.bytes)
    }

    /// The error for a name that this release has no stage for.
    pub(crate) fn unknown(&self) -> Error {
        Error::Unknown { what: "saved stage (it may need a later patlas)", name: self.name.clone() }
    }

    /// The body of `Serialize` for a type that is stored as whichever stage it holds.
    pub(crate) fn serialize_result<S: Serializer>(
        stage: Result<Self>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        stage.map_err(|error| serde::ser::Error::custom(carry(error)))?.serialize(serializer)
    }

    /// The body of `Deserialize` for such a type.
    pub(crate) fn deserialize_with<'de, D: Deserializer<'de>, T>(
        deserializer: D,
        open: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T, D::Error> {
        open(&Self::deserialize(deserializer)?)
            .map_err(|error| serde::de::Error::custom(carry(error)))
    }
}

pub(super) fn decode<T: Saved>(name: &str, version: u32, bytes: &[u8]) -> Result<T> {
    if name != T::NAME {
        return Err(Error::WrongStage { expected: T::NAME, found: name.to_owned() });
    }
    if version > T::VERSION {
        return Err(Error::Newer { what: name.to_owned(), found: version, supported: T::VERSION });
    }
    let (value, rest) = with_cause("it cannot be decoded", || postcard::take_from_bytes(bytes))?;
    ensure::valid(rest.is_empty(), "bytes follow its end")?;
    Ok(value)
}

/// Implements serde for a newtype around `Arc<dyn Trait>`, given the built-in types to load.
macro_rules! serde_as_stage {
    ($wrapper:ident: $($built_in:ty),* $(,)?) => {
        impl serde::Serialize for $wrapper {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::store::Stage::serialize_result(self.0.stage(), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $wrapper {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::store::Stage::deserialize_with(deserializer, |stage| match stage.name() {
                    $(<$built_in as $crate::store::Saved>::NAME => {
                        Ok(Self(std::sync::Arc::new(stage.open::<$built_in>()?)))
                    })*
                    _ => Err(stage.unknown()),
                })
            }
        }
    };
}
pub(crate) use serde_as_stage;

thread_local! {
    // postcard drops the message of a custom serde error, so the error itself travels beside it.
    static CAUSE: Cell<Option<Error>> = const { Cell::new(None) };
}

/// Keeps `error` for [`with_cause`], and returns its message for formats that do report it.
pub(super) fn carry(error: Error) -> String {
    let message = error.to_string();
    CAUSE.set(Some(error));
    message
}

fn with_cause<T>(otherwise: &'static str, code: impl FnOnce() -> postcard::Result<T>) -> Result<T> {
    CAUSE.set(None);
    code().map_err(|_| CAUSE.take().unwrap_or(Error::Invalid { what: otherwise }))
}
