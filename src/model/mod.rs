//! The `model` module.

pub mod voice;
