//! Issues, pull requests and discussions, with what was done to each. One GraphQL page holds both.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::client::Client;
use super::error::ApiError;
use crate::formats::date::Date;

/// Larger pages of pull requests run into GitHub's time limit.
const PAGE_SIZE: usize = 50;
const MOST_PAGES: usize = 80;

const ACTOR: &str = "fragment Who on Actor { login kind: __typename }";
const ISSUE: &str = include_str!("issue.graphql");
const PULL_REQUEST: &str = include_str!("pull_request.graphql");
const DISCUSSION: &str = include_str!("discussion.graphql");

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
    /// `None` for a deleted account.
    pub author: Option<Actor>,
    #[serde(default)]
    pub closed: bool,
    #[serde(default)]
    pub merged: bool,
    pub events: Option<Nodes<Event>>,
    pub reactions: Option<Nodes<Reaction>>,
    pub files: Option<Nodes<ChangedFile>>,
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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum EventKind {
    #[serde(rename = "IssueComment", alias = "DiscussionComment", alias = "PullRequestReview")]
    Comment,
    #[serde(rename = "ClosedEvent")]
    Closed,
    #[serde(rename = "MergedEvent")]
    Merged,
    #[serde(rename = "AssignedEvent")]
    Assigned,
    #[serde(rename = "CrossReferencedEvent", alias = "ReferencedEvent", alias = "ConnectedEvent")]
    Linked,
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

/// The items of one kind, newest first.
#[derive(Debug, Clone)]
pub struct Listing {
    pub items: Vec<Item>,
    /// Every item from this day on is among them.
    pub complete_from: Date,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PullAddress {
    pub owner: String,
    pub repository: String,
    pub number: u32,
}

impl<T> Nodes<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.nodes.iter().flatten()
    }

    /// False where there are more than were asked for, or some that the token may not see.
    pub fn is_whole(&self) -> bool {
        !self.page_info.has_next_page && self.nodes.iter().all(Option::is_some)
    }
}

impl Item {
    pub fn date(&self) -> Date {
        self.created_at.date_naive()
    }
}

impl ItemKind {
    pub const ALL: [Self; 3] = [Self::Issue, Self::PullRequest, Self::Discussion];

    /// The repository's field that lists them, and the fragment `Item` that reads one.
    fn query(self) -> (&'static str, &'static str) {
        match self {
            Self::Issue => ("issues", ISSUE),
            Self::PullRequest => ("pullRequests", PULL_REQUEST),
            Self::Discussion => ("discussions", DISCUSSION),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Issue => "issue",
            Self::PullRequest => "pull request",
            Self::Discussion => "discussion",
        }
    }
}

impl Client {
    /// Whether links to `host` lead to this server.
    pub fn serves_host(&self, host: &str) -> bool {
        self.project.page().split('/').nth(2).is_some_and(|own| own.eq_ignore_ascii_case(host))
    }

    /// Those opened on `from` or later. A page that fails is an error, however many came before it.
    pub fn items(&self, kind: ItemKind, from: Date) -> Result<Listing, ApiError> {
        #[derive(Deserialize)]
        struct Data {
            repository: Option<Repository>,
        }
        #[derive(Deserialize)]
        struct Repository {
            items: Option<Nodes<Item>>,
        }
        let (field, fragment) = kind.query();
        let query = format!(
            "query Items($owner: String!, $name: String!, $after: String) {{ repository(owner: $owner, name: $name) {{ \
             items: {field}(first: {PAGE_SIZE}, after: $after, orderBy: {{field: CREATED_AT, direction: DESC}}) {{ \
             nodes {{ ...Item }} pageInfo {{ hasNextPage endCursor }} }} }} }}\n{fragment}{ACTOR}"
        );
        let (mut items, mut after) = (Vec::<Item>::new(), None);
        for _ in 0..MOST_PAGES {
            let variables = json!({ "owner": self.project.owner, "name": self.project.name, "after": after });
            let page = self.graphql::<Data>(&query, &variables)?.repository.and_then(|found| found.items);
            let hidden = || ApiError::Refused { status: 403, message: format!("the token may not read {field}") };
            let page = page.filter(|page| page.nodes.iter().all(Option::is_some)).ok_or_else(hidden)?;
            items.extend(page.nodes.into_iter().flatten());
            if !page.page_info.has_next_page || items.last().is_some_and(|item| item.date() < from) {
                items.retain(|item| item.date() >= from);
                return Ok(Listing { items, complete_from: from });
            }
            after = page.page_info.end_cursor;
        }
        let complete_from = items.last().and_then(|item| item.date().succ_opt()).unwrap_or(from);
        Ok(Listing { items, complete_from })
    }

    /// In any repository on this server. `None` for each that does not exist, or that the token may not see.
    pub fn pulls_at(&self, addresses: &[PullAddress]) -> Result<Vec<Option<Item>>, ApiError> {
        let mut found = Vec::new();
        for some in addresses.chunks(PAGE_SIZE) {
            let (mut declared, mut fields, mut variables) = (Vec::new(), String::new(), Map::new());
            for (at, PullAddress { owner, repository, number }) in some.iter().enumerate() {
                declared.push(format!("$owner{at}: String!, $name{at}: String!, $number{at}: Int!"));
                fields += &format!(
                    "pull{at}: repository(owner: $owner{at}, name: $name{at}) {{ item: pullRequest(number: $number{at}) {{ ...Item }} }} "
                );
                let values = [("owner", json!(owner)), ("name", json!(repository)), ("number", json!(number))];
                variables.extend(values.map(|(name, value)| (format!("{name}{at}"), value)));
            }
            let query = format!("query Pulls({}) {{ {fields}}}\n{PULL_REQUEST}{ACTOR}", declared.join(", "));
            let data: Value = self.graphql(&query, &Value::Object(variables))?;
            found.extend((0..some.len()).map(|at| Item::deserialize(&data[format!("pull{at}")]["item"]).ok()));
        }
        Ok(found)
    }
}
