//! The process's environment, which is where secrets come from. Nothing else reads it.

use std::path::PathBuf;

use secrecy::SecretString;

/// A workflow passes a secret that is not set as an empty string, and a pasted one often ends in a line break.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn secret(name: &str) -> Option<SecretString> {
    variable(name).map(SecretString::from)
}

/// Untrimmed, since a file's name may end in a space.
pub fn path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Each name and its value, for finding the secrets among them.
pub fn variables() -> impl Iterator<Item = (String, String)> {
    let text = |raw: std::ffi::OsString| raw.to_string_lossy().trim().to_owned();
    std::env::vars_os().map(move |(name, value)| (text(name), text(value)))
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir()
}
