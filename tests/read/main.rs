//! Reading files. The fixtures are model-written look-alikes of real exports.
#![cfg(feature = "read")]

#[path = "../common/mod.rs"]
mod common;

mod damage;
mod joins;
mod support;
mod tables;
mod vendors;
