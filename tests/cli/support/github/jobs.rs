//! What GitHub knows of scheduled jobs: their workflows and runs, the items that they opened, and the dashboard.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::actions::WorkflowRun;
use super::api::Query;
use super::{Hub, shapes};
use crate::support::server::Reply;

#[derive(Default)]
pub struct Jobs {
    /// By file name: its state, and its runs, oldest first.
    pub workflows: BTreeMap<String, (&'static str, Vec<WorkflowRun>)>,
    pub is_private: bool,
    /// The filtered lists of runs, and searches, know nothing later.
    pub indexed_until: Option<DateTime<Utc>>,
    /// Oldest first.
    pub items: Vec<Item>,
    pub dashboards: Vec<Dashboard>,
}

#[derive(Debug, Clone)]
pub struct Dashboard {
    pub body: String,
    pub open: bool,
}

/// As the product's queries ask for it.
#[derive(Clone)]
pub struct Item(pub Value);

/// A login that starts with `bot:` is an app's.
fn actor(login: &str) -> Value {
    login
        .strip_prefix("bot:")
        .map_or_else(|| json!({ "login": login, "kind": "User" }), |app| json!({ "login": app, "kind": "Bot" }))
}

fn nodes(nodes: Vec<Value>) -> Value {
    json!({ "nodes": nodes, "pageInfo": { "hasNextPage": false } })
}

impl Item {
    /// Opened by Actions at 06:02.
    pub fn new(kind: &str, day: &str, title: &str, body: &str) -> Self {
        let mut item = json!({
            "kind": kind, "title": title, "body": body, "createdAt": format!("{day}T06:02:00Z"), "closed": false,
            "author": actor("bot:github-actions"), "reactions": nodes(Vec::new()), "events": nodes(Vec::new()),
        });
        item["updatedAt"] = item["createdAt"].clone();
        match kind {
            "Discussion" => item["upvoteCount"] = json!(1),
            _ => item["comments"] = json!({ "totalCount": 0 }),
        }
        if kind == "PullRequest" {
            (item["merged"], item["files"]) = (json!(false), nodes(vec![json!({ "path": "src/fix.rs" })]));
        }
        Self(item)
    }

    fn time(&self, field: &str) -> DateTime<Utc> {
        self.0[field].as_str().unwrap().parse().unwrap()
    }

    pub fn by(mut self, login: &str) -> Self {
        self.0["author"] = actor(login);
        self
    }

    pub fn changing(mut self, path: &str) -> Self {
        self.0["files"] = nodes(vec![json!({ "path": path })]);
        self
    }

    /// That evening.
    pub fn then(self, login: &str, what: &str) -> Self {
        self.after(12 * 3600, login, what)
    }

    /// `what` is a type of event, an emoji's name, `APPROVED`, or a close: `COMPLETED`, `NOT_PLANNED` or by a `Commit`.
    pub fn after(mut self, seconds: i64, login: &str, what: &str) -> Self {
        let time = json!(self.time("createdAt") + chrono::TimeDelta::seconds(seconds));
        let event = |kind: &str| json!({ "kind": kind, "createdAt": time, "actor": actor(login) });
        let (list, entry) = match what {
            "HEART" | "THUMBS_DOWN" => {
                ("reactions", json!({ "content": what, "createdAt": time, "user": actor(login) }))
            }
            "COMPLETED" | "NOT_PLANNED" | "Commit" => {
                let (mut close, is_by_commit) = (event("ClosedEvent"), what == "Commit");
                close["stateReason"] = json!(if is_by_commit { "COMPLETED" } else { what });
                (close["closer"], self.0["closed"]) =
                    (json!(is_by_commit.then(|| json!({ "kind": what }))), json!(true));
                ("events", close)
            }
            "APPROVED" => {
                let mut review = event("PullRequestReview");
                review["state"] = json!(what);
                ("events", review)
            }
            "AutoMergeEnabledEvent" => ("events", json!({ "kind": what })),
            _ => ("events", event(what)),
        };
        self.0["updatedAt"] = time;
        if what == "MergedEvent" {
            (self.0["merged"], self.0["closed"]) = (json!(true), json!(true));
        }
        self.0[list]["nodes"].as_array_mut().unwrap().push(entry);
        self
    }
}

impl Jobs {
    fn numbered(&self, hub: &Hub, at: usize) -> Value {
        let mut item = self.items[at].0.clone();
        (item["number"], item["url"]) = (json!(at + 1), json!(format!("{}/issues/{}", hub.clone_url(), at + 1)));
        item
    }

    /// Answers the product's queries. Pull requests exist in any repository but `acme/private`.
    pub fn graphql(&self, hub: &Hub, request: &Value) -> Value {
        let (query, variables) = (request["query"].as_str().unwrap(), &request["variables"]);
        if query.starts_with("query Pulls") {
            let (mut data, mut errors) = (json!({}), Vec::new());
            for at in (0..).take_while(|at| !variables[format!("number{at}")].is_null()) {
                let (field, number) =
                    (format!("pull{at}"), variables[format!("number{at}")].as_u64().unwrap() as usize);
                let is_hidden = variables[format!("name{at}")] == "private";
                errors.extend(is_hidden.then(
                    || json!({ "type": "NOT_FOUND", "path": [field], "message": "Could not resolve to a Repository" }),
                ));
                data[&field] = if is_hidden { Value::Null } else { json!({ "item": self.numbered(hub, number - 1) }) };
            }
            return if errors.is_empty() { json!({ "data": data }) } else { json!({ "data": data, "errors": errors }) };
        }
        let kind = query.split("fragment Item on ").nth(1).unwrap().split(' ').next().unwrap();
        let mut all: Vec<usize> = (0..self.items.len()).rev().filter(|at| self.items[*at].0["kind"] == kind).collect();
        match variables["terms"].as_str() {
            Some(terms) => {
                all.retain(|at| self.is_found(&self.items[*at], terms));
                all.truncate(1000);
            }
            None => all.sort_by_cached_key(|at| std::cmp::Reverse(self.items[*at].time("updatedAt"))),
        }
        let size = variables["size"].as_u64().unwrap() as usize;
        let from: usize = variables["after"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
        let page: Vec<Value> = all.iter().skip(from).take(size).map(|at| self.numbered(hub, *at)).collect();
        let more = json!({ "hasNextPage": from + size < all.len(), "endCursor": (from + size).to_string() });
        let items = json!({ "items": { "nodes": page, "pageInfo": more } });
        json!({ "data": if variables["terms"].is_null() { json!({ "repository": items }) } else { items } })
    }

    fn is_found(&self, item: &Item, terms: &str) -> bool {
        let fits = |term: &str| match term.split_once(':') {
            Some(("author", login)) => item.0["author"] == actor(&login.replace("app/", "bot:")),
            Some(("created", range)) => item.time("createdAt") <= range[2..].parse::<DateTime<Utc>>().unwrap(),
            _ => true,
        };
        terms.split(' ').all(fits) && self.indexed_until.is_none_or(|time| item.time("createdAt") <= time)
    }

    /// `None` for a route that is not about jobs.
    pub fn rest(&mut self, hub: &Hub, method: &str, route: &str, query: &Query, body: &Value) -> Option<Reply> {
        if let Some(reply) = self.actions(hub, route, query) {
            return Some(reply);
        }
        Some(match (method, &route.split('/').collect::<Vec<_>>()[..]) {
            ("GET", ["issues"]) => {
                Reply::json(200, &self.dashboards.iter().map(|issue| shapes::issue(hub, issue)).collect())
            }
            ("GET", ["issues", _, "events"]) => Reply::json(200, &json!([])),
            ("POST", ["issues"]) => {
                self.dashboards.push(Dashboard { body: body["body"].as_str()?.to_owned(), open: true });
                Reply::json(201, &shapes::issue(hub, self.dashboards.last()?))
            }
            ("PATCH", ["issues", _]) => {
                if let Some(text) = body["body"].as_str() {
                    self.dashboards.last_mut()?.body = text.to_owned();
                }
                Reply::json(200, &shapes::issue(hub, self.dashboards.last()?))
            }
            _ => return None,
        })
    }
}
