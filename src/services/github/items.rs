//! Issues, pull requests and discussions, with what was done to each.

use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::formats::date::Date;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum ItemKind {
    Issue,
    PullRequest,
    Discussion,
}

/// Only the fields that we read.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub kind: ItemKind,
    pub number: u64,
    pub url: String,
    pub title: String,
    #[serde(default)]
    pub body: String,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
    /// `None` for a deleted account.
    pub author: Option<Actor>,
    #[serde(default)]
    pub closed: bool,
    #[serde(default)]
    pub merged: bool,
    /// Of a discussion, whose first is its author's.
    #[serde(default)]
    pub upvote_count: u64,
    comments: Option<Count>,
    pub events: Option<Nodes<Event>>,
    pub reactions: Option<Nodes<Reaction>>,
    pub files: Option<Nodes<ChangedFile>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Count {
    total_count: u64,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Nodes<T> {
    nodes: Vec<Option<T>>,
    page_info: PageInfo,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Actor {
    pub login: String,
    pub kind: ActorKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum ActorKind {
    User,
    EnterpriseUserAccount,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub kind: EventKind,
    pub created_at: Option<DateTime<Utc>>,
    pub actor: Option<Actor>,
    pub state_reason: Option<CloseReason>,
    /// Of a review.
    pub state: Option<ReviewState>,
    pub closer: Option<Closer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ReviewState {
    Approved,
    #[serde(other)]
    Other,
}

/// The change whose words, such as `Closes #7`, closed an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(tag = "kind")]
pub enum Closer {
    Commit,
    PullRequest,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum EventKind {
    #[serde(rename = "IssueComment", alias = "DiscussionComment", alias = "PullRequestReview")]
    Comment,
    #[serde(rename = "ClosedEvent")]
    Closed,
    #[serde(rename = "MergedEvent")]
    Merged,
    #[serde(rename = "AssignedEvent")]
    Assigned,
    #[serde(rename = "CrossReferencedEvent", alias = "ConnectedEvent")]
    Linked,
    #[serde(rename = "ReferencedEvent")]
    NamedInCommit,
    #[serde(rename = "AutoMergeEnabledEvent", alias = "AutoSquashEnabledEvent", alias = "AutoRebaseEnabledEvent")]
    AutoMergeEnabled,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum CloseReason {
    Completed,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reaction {
    pub content: Emoji,
    pub created_at: DateTime<Utc>,
    pub user: Option<Actor>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Emoji {
    ThumbsDown,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ChangedFile {
    pub path: String,
}

impl<T> Nodes<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.nodes.iter().flatten()
    }

    /// False where there are more than were asked for, or some that the token may not see.
    pub fn is_whole(&self) -> bool {
        !self.page_info.has_next_page && self.hides_none()
    }

    pub(super) fn hides_none(&self) -> bool {
        self.nodes.iter().all(Option::is_some)
    }

    /// The cursor after which there are more.
    pub(super) fn next(&self) -> Option<&str> {
        self.page_info.end_cursor.as_deref().filter(|_| self.page_info.has_next_page)
    }

    pub(super) fn into_all(self) -> impl Iterator<Item = T> {
        self.nodes.into_iter().flatten()
    }
}

impl Item {
    pub fn date(&self) -> Date {
        self.created_at.date_naive()
    }

    /// Oldest first.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().flat_map(Nodes::iter)
    }

    /// Whether all that was done to it is here.
    pub fn is_whole(&self) -> bool {
        self.events.as_ref().is_some_and(Nodes::is_whole)
            && self.reactions.as_ref().is_some_and(Nodes::is_whole)
            && !self.lacks_its_events()
    }

    /// Under load GitHub leaves a timeline empty, and reports no error.
    pub(super) fn lacks_its_events(&self) -> bool {
        self.events().next().is_none() && self.comments.as_ref().is_some_and(|it| it.total_count > 0 || self.closed)
    }
}

impl Actor {
    /// The account of a workflow's own token.
    pub(super) fn actions() -> Self {
        Self { login: "github-actions".to_owned(), kind: ActorKind::Other }
    }

    pub fn is_actions(&self) -> bool {
        *self == Self::actions()
    }
}

impl ItemKind {
    pub const ALL: [Self; 3] = [Self::Issue, Self::PullRequest, Self::Discussion];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Issue => "issue",
            Self::PullRequest => "pull request",
            Self::Discussion => "discussion",
        }
    }
}
