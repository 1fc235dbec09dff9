//! What GitHub knows of scheduled jobs: their workflows and runs, the items that they opened, and the dashboard.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::api::{Query, page_of, refusal};
use super::{Hub, shapes};
use crate::support::server::Reply;

#[derive(Default)]
pub struct Jobs {
    /// By file name: its state, and its runs, oldest first.
    pub workflows: BTreeMap<String, (&'static str, Vec<WorkflowRun>)>,
    /// Oldest first.
    pub items: Vec<Item>,
    pub dashboards: Vec<Dashboard>,
}

#[derive(Clone)]
pub struct WorkflowRun {
    pub id: usize,
    /// It starts at 06:00, and takes four minutes.
    pub day: String,
    pub conclusion: &'static str,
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
        if kind == "PullRequest" {
            (item["merged"], item["files"]) = (json!(false), nodes(vec![json!({ "path": "src/fix.rs" })]));
        }
        Self(item)
    }

    pub fn by(mut self, login: &str) -> Self {
        self.0["author"] = actor(login);
        self
    }

    pub fn changing(mut self, path: &str) -> Self {
        self.0["files"] = nodes(vec![json!({ "path": path })]);
        self
    }

    /// That evening. `what` is a type of event, `COMPLETED`, `NOT_PLANNED` or an emoji's name.
    pub fn then(mut self, login: &str, what: &str) -> Self {
        let time = self.0["createdAt"].as_str().unwrap().replace("T06", "T18");
        let (list, entry) = match what {
            "HEART" | "THUMBS_DOWN" => {
                ("reactions", json!({ "content": what, "createdAt": time, "user": actor(login) }))
            }
            "COMPLETED" | "NOT_PLANNED" => {
                self.0["closed"] = json!(true);
                (
                    "events",
                    json!({ "kind": "ClosedEvent", "createdAt": time, "actor": actor(login), "stateReason": what }),
                )
            }
            "AutoMergeEnabledEvent" => ("events", json!({ "kind": what })),
            _ => ("events", json!({ "kind": what, "createdAt": time, "actor": actor(login) })),
        };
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

    /// Answers the product's two queries. Pull requests exist in any repository but `acme/private`.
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
        let size: usize = query.split("(first: ").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
        let all: Vec<usize> = (0..self.items.len()).rev().filter(|at| self.items[*at].0["kind"] == kind).collect();
        let from: usize = variables["after"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
        let page: Vec<Value> = all.iter().skip(from).take(size).map(|at| self.numbered(hub, *at)).collect();
        let more = json!({ "hasNextPage": from + size < all.len(), "endCursor": (from + size).to_string() });
        json!({ "data": { "repository": { "items": { "nodes": page, "pageInfo": more } } } })
    }

    /// `None` for a route that is not about jobs.
    pub fn rest(&mut self, hub: &Hub, method: &str, route: &str, query: &Query, body: &Value) -> Option<Reply> {
        let wrapped = |key: &str, all: Vec<Value>| {
            let (total, page) = (all.len(), page_of(hub, route, query, 100, all));
            let list: Value = serde_json::from_slice(&page.body).unwrap();
            Reply { body: json!({ "total_count": total, key: list }).to_string().into(), ..page }
        };
        Some(match (method, &route.split('/').collect::<Vec<_>>()[..]) {
            ("GET", ["actions", "workflows"]) => wrapped(
                "workflows",
                self.workflows.iter().map(|(file, (state, _))| shapes::workflow(hub, file, state)).collect(),
            ),
            ("GET", ["actions", "workflows", file, "runs"]) => match self.workflows.get(*file) {
                Some((_, runs)) => wrapped(
                    "workflow_runs",
                    runs.iter().rev().map(|run| shapes::workflow_run(hub, file, run)).collect(),
                ),
                None => refusal(404, "Not Found"),
            },
            ("GET", ["issues"]) => {
                Reply::json(200, &self.dashboards.iter().map(|issue| shapes::issue(hub, issue)).collect())
            }
            ("POST", ["issues"]) => {
                self.dashboards.push(Dashboard { body: body["body"].as_str()?.to_owned(), open: true });
                Reply::json(201, &shapes::issue(hub, self.dashboards.last()?))
            }
            ("PATCH", ["issues", _]) => {
                self.dashboards.last_mut()?.body = body["body"].as_str()?.to_owned();
                Reply::json(200, &shapes::issue(hub, self.dashboards.last()?))
            }
            _ => return None,
        })
    }
}
