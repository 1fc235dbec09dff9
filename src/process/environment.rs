//! The process's environment, which is where secrets come from.

use secrecy::SecretString;

/// A workflow passes a secret that is not set as an empty string, and a pasted one often ends in a line break.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn secret(name: &str) -> Option<SecretString> {
    variable(name).map(SecretString::from)
}
