//! GitHub: where a repository is on it, and its API.

mod actions;
mod client;
mod commits;
mod dashboard;
mod error;
mod graphql;
mod items;
mod listing;
mod owner;
mod project;
mod pulls;
mod service;
mod signed_in;

pub use actions::{Conclusion, RunJob, RunList, Trigger, WorkflowRun, WorkflowState};
pub use client::Client;
pub use commits::{BranchMove, NewCommit, NewFile};
pub use dashboard::{DASHBOARD_START, DashboardIssue, dashboard_failure};
pub use error::ApiError;
pub use items::{Actor, ActorKind, CloseReason, Closer, Emoji, Event, EventKind, Item, ItemKind, Nodes, ReviewState};
pub use listing::{Listing, PullAddress};
pub use owner::OwnedRepository;
pub use project::{Project, Server};
pub use pulls::{NewPull, Pull};
