//! A topic's number, which models give and metrics and reports take.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A topic's number, from 0. It is the same in the API, in tables and in figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TopicId(pub u32);

impl TopicId {
    /// Its row or column in a model's arrays.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for TopicId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
