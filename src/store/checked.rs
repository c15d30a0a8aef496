//! Validation on the way in, whichever serde format the data comes through.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize};

use super::stage::carry;
use crate::Result;

/// The conditions that a type's code relies on.
pub trait Check {
    fn check(&self) -> Result<()>;
}

/// A private wire struct that is checked whenever it is deserialized.
///
/// A public type wraps one and derives serde, which keeps its stored fields out of the API.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Checked<T>(pub T);

impl<'de, T: Deserialize<'de> + Check> Deserialize<'de> for Checked<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = T::deserialize(deserializer)?;
        value.check().map_err(|error| serde::de::Error::custom(carry(error)))?;
        Ok(Self(value))
    }
}

impl<T> Deref for Checked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Checked<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
