//! GitHub: where a repository is on it, and its API for pull requests.

mod client;
mod project;
mod pulls;

pub use client::{ApiError, Client};
pub use project::{Project, Server};
pub use pulls::{NewPull, Pull};

/// A variable's value. Workflows pass what is unset as empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
