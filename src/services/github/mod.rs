//! GitHub: where a repository is on it, and its API for pull requests.

mod client;
mod project;
mod pulls;

pub use client::{ApiError, Client};
pub use project::{Project, Server};
pub use pulls::{NewPull, Pull};
