//! The calls that concern pull requests. Each is safe to repeat.

use octocrab::Page;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::http::Method;

use super::client::Client;
use super::error::ApiError;
use crate::formats::date::Date;

/// Only the fields that we read, so that an older or newer server's replies still parse.
#[derive(Debug, Clone, Deserialize)]
pub struct Pull {
    pub number: u64,
    pub title: String,
    body: Option<String>,
    state: String,
    merged_at: Option<String>,
    pub html_url: String,
    pub head: Side,
    pub base: Side,
    #[serde(default)]
    labels: Vec<Label>,
    user: Option<User>,
    created_at: Option<String>,
    updated_at: Option<String>,
    /// `None` until [`Client::closer_of`] is asked.
    #[serde(skip)]
    pub closed_by: Option<Closer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Closer {
    Person,
    Bot,
}

#[derive(Deserialize)]
struct IssueEvent {
    event: String,
    actor: Option<User>,
    label: Option<Label>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Side {
    #[serde(rename = "ref")]
    pub branch: String,
    pub sha: String,
    /// Absent once a fork is deleted.
    repo: Option<Repository>,
}

#[derive(Debug, Clone, Deserialize)]
struct Repository {
    id: u64,
    full_name: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct User {
    pub login: String,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl User {
    pub fn is_bot(&self) -> bool {
        self.kind.as_deref() == Some("Bot")
    }
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Label {
    pub name: String,
}

#[derive(Deserialize)]
struct Comment {
    body: Option<String>,
}

#[derive(Serialize)]
pub struct NewPull<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub head: &'a str,
    pub base: &'a str,
    pub draft: bool,
}

impl Pull {
    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    /// In this copy only.
    pub fn prepend_to_body(&mut self, line: &str) {
        self.body = Some(format!("{line}\n\n{}", self.body()));
    }

    /// GitHub keeps its commits here, even after its branch is deleted.
    pub fn reference(&self) -> String {
        format!("refs/pull/{}/head", self.number)
    }

    /// Anyone can give a fork's branch our name, and its pull request our marker.
    pub fn is_from_fork(&self) -> bool {
        let id = |side: &Side| side.repo.as_ref().map(|repository| repository.id);
        id(&self.head) != id(&self.base)
    }

    /// The present owner of the repository that it is in.
    pub fn owner(&self) -> Option<String> {
        Some(self.base.repo.as_ref()?.full_name.as_ref()?.split_once('/')?.0.to_owned())
    }

    pub fn is_by(&self, login: &str) -> bool {
        self.user.as_ref().is_some_and(|user| user.login.eq_ignore_ascii_case(login))
    }

    pub fn opened_on(&self) -> Option<Date> {
        day_of(self.created_at.as_ref()?)
    }

    pub fn updated_on(&self) -> Option<Date> {
        day_of(self.updated_at.as_ref()?)
    }

    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub fn is_merged(&self) -> bool {
        self.merged_at.is_some()
    }

    pub fn merged_on(&self) -> Option<crate::formats::date::Date> {
        self.merged_at.as_ref()?.get(..10)?.parse().ok()
    }

    /// Whether a bot closed it, which is nobody's answer.
    pub fn has_lapsed(&self) -> bool {
        self.closed_by == Some(Closer::Bot)
    }

    pub fn has_label(&self, name: &str) -> bool {
        self.labels.iter().any(|label| label.name.to_lowercase() == name.to_lowercase())
    }
}

fn day_of(time: &str) -> Option<Date> {
    time.get(..10)?.parse().ok()
}

impl Client {
    /// Open and closed ones, the latest first.
    pub fn pulls_by_last_update(&self) -> impl Iterator<Item = Result<Page<Pull>, ApiError>> {
        self.pages("pulls?state=all&sort=updated&direction=desc&per_page=100")
    }

    pub fn open_pulls(&self) -> Result<Vec<Pull>, ApiError> {
        self.list("pulls?state=open&per_page=100")
    }

    pub fn all_pulls(&self) -> Result<Vec<Pull>, ApiError> {
        self.list("pulls?state=all&per_page=100")
    }

    /// The newest from one branch. `owner` matters once the repository has moved from the one in its address.
    pub fn pulls_from(&self, owner: Option<&str>, branch: &str) -> Result<Vec<Pull>, ApiError> {
        let head = format!("{}:{branch}", owner.unwrap_or(&self.project.owner));
        let head: String = url::form_urlencoded::byte_serialize(head.as_bytes()).collect();
        self.get(&format!("pulls?state=all&head={head}"))
    }

    /// Who last closed an issue or a pull request. Where that cannot be seen, it is taken for a person.
    pub fn closer_of(&self, number: u64) -> Result<Closer, ApiError> {
        let events: Vec<IssueEvent> = match self.list(&format!("issues/{number}/events?per_page=100")) {
            Err(error) if error.is_forbidden() || matches!(error, ApiError::Unusable(_)) => Vec::new(),
            events => events?,
        };
        let close = events.iter().rfind(|event| event.event == "closed");
        let Some(closer) = close.and_then(|event| event.actor.as_ref()) else { return Ok(Closer::Person) };
        // A stale bot that runs with a person's token gives itself away by its label.
        let is_stale =
            |event: &&IssueEvent| event.label.as_ref().is_some_and(|it| it.name.to_lowercase().contains("stale"));
        let marked = events.iter().rfind(is_stale).filter(|event| event.event == "labeled");
        let has_marked = marked.and_then(|event| event.actor.as_ref()).is_some_and(|actor| actor.login == closer.login);
        Ok(if closer.is_bot() || has_marked { Closer::Bot } else { Closer::Person })
    }

    /// If the branch has an open pull request already, as after a lost reply, that one is returned.
    pub fn open(&self, new: &NewPull<'_>) -> Result<Pull, ApiError> {
        match self.retrying(|| self.write(Method::POST, "pulls", &json!(new))) {
            Err(error) if error.says("already exists") => self
                .open_pulls()?
                .into_iter()
                .find(|pull| pull.head.branch == new.head && !pull.is_from_fork())
                .ok_or(error),
            result => result,
        }
    }

    pub fn reword(&self, pull: &Pull, title: &str, body: &str) -> Result<Pull, ApiError> {
        self.patch(pull, &json!({ "title": title, "body": body }))
    }

    pub fn close(&self, pull: &Pull, body: &str) -> Result<Pull, ApiError> {
        self.patch(pull, &json!({ "state": "closed", "body": body }))
    }

    fn patch(&self, pull: &Pull, fields: &Value) -> Result<Pull, ApiError> {
        self.retrying(|| self.write(Method::PATCH, &format!("pulls/{}", pull.number), fields))
    }

    /// GitHub creates the labels that the repository lacks.
    pub fn label(&self, pull: &Pull, labels: &[&str]) -> Result<(), ApiError> {
        self.retrying(|| self.post(&format!("issues/{}/labels", pull.number), &json!({ "labels": labels })))
    }

    /// Each reviewer is a login, or a team as `ORG/TEAM`.
    pub fn request_reviews(&self, pull: &Pull, reviewers: &[&str]) -> Result<(), ApiError> {
        let names = || reviewers.iter().copied();
        let people: Vec<_> = names().filter(|name| !name.contains('/')).collect();
        let teams: Vec<_> = names().filter_map(|name| Some(name.split_once('/')?.1)).collect();
        let body = json!({ "reviewers": people, "team_reviewers": teams });
        self.retrying(|| self.post(&format!("pulls/{}/requested_reviewers", pull.number), &body))
    }

    /// Does nothing if the pull request has a comment with `tag` already. A later run may word it differently.
    pub fn comment_once(&self, pull: &Pull, text: &str, tag: &str) -> Result<(), ApiError> {
        let route = format!("issues/{}/comments", pull.number);
        self.retrying(|| {
            let comments: Vec<Comment> = self.list(&format!("{route}?per_page=100"))?;
            if comments.iter().any(|comment| comment.body.as_ref().is_some_and(|body| body.trim_end().ends_with(tag))) {
                return Ok(());
            }
            self.post(&route, &json!({ "body": format!("{text}\n\n{tag}") }))
        })
    }

    fn post(&self, route: &str, body: &Value) -> Result<(), ApiError> {
        self.write::<IgnoredAny>(Method::POST, route, body).map(drop)
    }
}
