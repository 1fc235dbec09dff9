//! The REST endpoints for pull requests, with GitHub's refusals.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Hub, Pull, REPOSITORY, State, TOKEN, git_data, shapes};
use crate::support::server::{Reply, Request};

/// Names a folder in which every exchange is saved.
const RECORD: &str = "STAND_IN_RECORD";
const LONGEST_BODY: usize = 65_536;

pub type Query = BTreeMap<String, String>;

pub fn answer(hub: &Hub, route: &str, request: &Request) -> Reply {
    let (path, query) = route.split_once('?').unwrap_or((route, ""));
    // Links to further pages name the repository by its id.
    let path = path.replace("/repositories/1/", &format!("/repos/{REPOSITORY}/"));
    let query: Query = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let body = serde_json::from_slice(&request.body).unwrap_or(Value::Null);
    // The description leaves out the refusals that any endpoint can give, so these are not recorded.
    if request.header("authorization") != Some(&format!("Bearer {TOKEN}")) {
        return refusal(401, "Bad credentials");
    }
    if hub.state().hides_pulls {
        return refusal(403, "Resource not accessible by integration");
    }
    let reply = dispatch(hub, &request.method, &path, &query, &body);
    if let Some(folder) = std::env::var_os(RECORD) {
        let answer: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let exchange = json!({
            "method": request.method, "path": path, "query": query, "body": body,
            "status": reply.status, "reply": answer,
        });
        let (file, _) = tempfile::NamedTempFile::new_in(folder).unwrap().keep().unwrap();
        std::io::Write::write_all(&mut &file, exchange.to_string().as_bytes()).unwrap();
    }
    reply
}

fn dispatch(hub: &Hub, method: &str, path: &str, query: &Query, body: &Value) -> Reply {
    if path == "/graphql" {
        return Reply::json(200, &hub.state().jobs.graphql(hub, body));
    }
    // A dashboard never loses its label here, so a search has none to find.
    if path == "/search/issues" {
        return Reply::json(
            200,
            &json!({ "total_count": 0, "incomplete_results": false, "search_type": "lexical", "items": [] }),
        );
    }
    let Some(route) = path.strip_prefix(&format!("/repos/{REPOSITORY}/")) else { return refusal(404, "Not Found") };
    if let Some(reply) = git_data::answer(hub, method, &route.split('/').collect::<Vec<_>>(), body) {
        return reply;
    }
    let mut state = hub.state();
    if body["body"].as_str().is_some_and(|text| text.chars().count() > LONGEST_BODY) {
        return invalid("body is too long (maximum is 65536 characters)");
    }
    if let Some(reply) = state.jobs.rest(hub, method, route, query, body) {
        return reply;
    }
    let size = query.get("per_page").map_or(30, |size| size.parse().unwrap()).min(state.page_size.unwrap_or(100));
    let page = |items| page_of(hub, route, query, size, items);
    match (method, &route.split('/').collect::<Vec<_>>()[..]) {
        ("GET", ["pulls"]) => page(list(hub, &state, query)),
        ("POST", ["pulls"]) => create(hub, &mut state, body),
        (_, [kind, number, rest @ ..]) => {
            let Some(pull) = state.pulls.iter_mut().find(|pull| pull.number.to_string() == *number) else {
                return refusal(404, "Not Found");
            };
            match (method, *kind, rest) {
                ("PATCH", "pulls", []) => update(hub, pull, body),
                ("POST", "pulls", ["requested_reviewers"]) => request_reviews(hub, pull, body),
                ("POST", "issues", ["labels"]) => {
                    add_new(&mut pull.labels, strings(&body["labels"]));
                    Reply::json(200, &shapes::labels(hub, pull))
                }
                ("GET", "issues", ["comments"]) => {
                    page(pull.comments.iter().map(|text| shapes::comment(hub, text)).collect())
                }
                ("POST", "issues", ["comments"]) => {
                    pull.comments.push(text(&body["body"]));
                    Reply::json(201, &shapes::comment(hub, &text(&body["body"])))
                }
                _ => refusal(404, "Not Found"),
            }
        }
        _ => refusal(404, "Not Found"),
    }
}

fn list(hub: &Hub, state: &State, query: &Query) -> Vec<Value> {
    let wanted = |pull: &&Pull| {
        let asked = query.get("state").map_or("open", String::as_str);
        (asked == "all" || pull.open == (asked == "open"))
            && query.get("head").is_none_or(|head| *head == shapes::head_label(pull))
    };
    state.pulls.iter().rev().filter(wanted).map(|pull| shapes::listed_pull(hub, pull)).collect()
}

pub fn page_of(hub: &Hub, route: &str, query: &Query, size: usize, items: Vec<Value>) -> Reply {
    let number: usize = query.get("page").map_or(1, |number| number.parse().unwrap());
    let last = items.len().div_ceil(size);
    let reply = Reply::json(200, &items.into_iter().skip((number - 1) * size).take(size).collect());
    if number >= last {
        return reply;
    }
    let link = |page: usize, relation: &str| {
        let mut query = query.clone();
        query.insert("page".to_owned(), page.to_string());
        let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
        format!("<{}/repositories/1/{route}?{query}>; rel=\"{relation}\"", hub.api_url())
    };
    reply.header("link", &format!("{}, {}, {}", link(1, "first"), link(number + 1, "next"), link(last, "last")))
}

fn create(hub: &Hub, state: &mut State, body: &Value) -> Reply {
    if state.refuses_to_open {
        return refusal(403, "GitHub Actions is not permitted to create or approve pull requests.");
    }
    let (branch, base) = (text(&body["head"]), text(&body["base"]));
    let Some(sha) = hub.tip(&branch) else { return invalid("head is invalid") };
    if state.pulls.iter().any(|pull| pull.open && !pull.from_fork && pull.branch == branch) {
        return invalid(&format!("A pull request already exists for acme:{branch}."));
    }
    if !hub.is_ahead(&sha, &base) {
        return invalid(&format!("No commits between {base} and {branch}"));
    }
    let number = state.pulls.len() + 1;
    hub.git(&["update-ref", &format!("refs/pull/{number}/head"), &sha]);
    let (title, draft) = (text(&body["title"]), body["draft"] == true);
    let pull =
        Pull { number, title, body: text(&body["body"]), branch, base, sha, open: true, draft, ..Pull::default() };
    let reply = Reply::json(201, &shapes::pull(hub, &pull));
    state.pulls.push(pull);
    reply
}

fn update(hub: &Hub, pull: &mut Pull, body: &Value) -> Reply {
    for (field, value) in [(&mut pull.title, &body["title"]), (&mut pull.body, &body["body"])] {
        if value.is_string() {
            *field = text(value);
        }
    }
    if let Some(state) = body["state"].as_str().filter(|_| !pull.merged) {
        pull.open = state == "open";
    }
    Reply::json(200, &shapes::pull(hub, pull))
}

/// The login `stranger` is no collaborator, and `acme` is the author.
fn request_reviews(hub: &Hub, pull: &mut Pull, body: &Value) -> Reply {
    if strings(&body["reviewers"]).any(|login| login == "stranger") {
        return refusal(422, "Reviews may only be requested from collaborators.");
    }
    if strings(&body["reviewers"]).any(|login| login.eq_ignore_ascii_case("acme")) {
        return refusal(422, "Review cannot be requested from pull request author.");
    }
    let teams = strings(&body["team_reviewers"]).map(|team| format!("acme/{team}"));
    add_new(&mut pull.reviewers, strings(&body["reviewers"]).chain(teams));
    Reply::json(201, &shapes::listed_pull(hub, pull))
}

fn add_new(known: &mut Vec<String>, more: impl Iterator<Item = String>) {
    known.extend(more);
    known.sort();
    known.dedup();
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn strings(value: &Value) -> impl Iterator<Item = String> {
    value.as_array().into_iter().flatten().map(text)
}

pub fn refusal(status: u16, message: &str) -> Reply {
    Reply::json(status, &json!({ "message": message, "documentation_url": "https://docs.github.com/rest" }))
}

fn invalid(message: &str) -> Reply {
    let errors = [json!({ "resource": "PullRequest", "code": "custom", "message": message })];
    let documentation = "https://docs.github.com/rest";
    Reply::json(422, &json!({ "message": "Validation Failed", "errors": errors, "documentation_url": documentation }))
}
