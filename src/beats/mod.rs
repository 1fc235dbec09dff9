//! The `beats` module.
