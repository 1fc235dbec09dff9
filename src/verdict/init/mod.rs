//! Writes a ready tracker file from what the repository holds.
