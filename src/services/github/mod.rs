//! GitHub: where a repository is on it, and its API.

mod actions;
mod client;
mod commits;
mod dashboard;
mod error;
mod graphql;
mod items;
mod project;
mod pulls;
mod service;

pub use actions::{Conclusion, WorkflowRun, WorkflowRuns, WorkflowState};
pub use client::Client;
pub use commits::{BranchMove, NewCommit, NewFile};
pub use dashboard::{DASHBOARD_LABEL, DASHBOARD_START, DashboardIssue, dashboard_failure};
pub use error::ApiError;
pub use items::{Actor, ActorKind, CloseReason, Emoji, Event, EventKind, Item, ItemKind, Listing, Nodes, PullAddress};
pub use project::{Project, Server};
pub use pulls::{NewPull, Pull};
