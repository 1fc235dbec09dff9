//! What is outside the repository, and how it is asked.

pub mod chat;
pub mod github;
pub mod http;
pub mod model;
pub mod news;
pub mod sql;
pub mod wait;
