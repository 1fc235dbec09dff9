//! GitHub: where a repository is on it, and its API.

mod client;
mod error;
mod graphql;
mod project;
mod pulls;
mod service;

pub use client::Client;
pub use error::ApiError;
pub use project::{Project, Server};
pub use pulls::{NewPull, Pull};
