//! The REST endpoints that make commits and move branches, and the rule that requires their signatures.

use std::io::Write;
use std::process::Stdio;

use base64::prelude::*;
use serde_json::{Value, json};

use super::api::{refusal, text};
use super::{Hub, git_in};
use crate::support::server::Reply;

/// The committer of what is made here, which stands for a signature.
pub const SIGNER: &str = "GitHub";

/// `None` for a route that is not one of these.
pub fn answer(hub: &Hub, method: &str, route: &[&str], body: &Value) -> Option<Reply> {
    Some(match (method, route) {
        ("GET", ["rules", "branches", ..]) => {
            let rules = hub.state().requires_signatures.then(|| json!({ "type": "required_signatures" }));
            Reply::json(200, &rules.into_iter().collect())
        }
        ("POST", ["git", "blobs"]) => {
            let bytes = BASE64_STANDARD.decode(text(&body["content"])).unwrap();
            Reply::json(201, &object(hub, &pipe(hub, &["hash-object", "-w", "--stdin"], &bytes)))
        }
        ("POST", ["git", "trees"]) => make_tree(hub, body),
        ("POST", ["git", "commits"]) => make_commit(hub, body),
        ("POST", ["git", "refs"]) => move_branch(hub, 201, &text(&body["ref"])["refs/heads/".len()..], body),
        ("PATCH", ["git", "refs", "heads", branch @ ..]) => move_branch(hub, 200, &branch.join("/"), body),
        _ => return None,
    })
}

fn make_tree(hub: &Hub, body: &Value) -> Reply {
    let line = |entry: &Value| format!("{} {}\t{}\n", text(&entry["mode"]), text(&entry["sha"]), text(&entry["path"]));
    let entries: String = body["tree"].as_array().unwrap().iter().map(line).collect();
    hub.git(&["read-tree", &text(&body["base_tree"])]);
    pipe(hub, &["update-index", "--index-info"], entries.as_bytes());
    Reply::json(
        201,
        &json!({ "sha": hub.git(&["write-tree"]).trim(), "url": hub.api_url(), "truncated": false, "tree": [] }),
    )
}

fn make_commit(hub: &Hub, body: &Value) -> Reply {
    let (tree, parents) = (text(&body["tree"]), Vec::from_iter(body["parents"].as_array().unwrap().iter().map(text)));
    let is_signed = !hub.state().token_is_personal && body.get("author").is_none() && body.get("committer").is_none();
    let name = format!("user.name={}", if is_signed { SIGNER } else { "Ada" });
    let mut args = vec!["-c", &name, "-c", "user.email=noreply@example.org", "commit-tree", &tree];
    args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
    let sha = pipe(hub, &args, text(&body["message"]).as_bytes());
    let person = json!({ "name": SIGNER, "email": "noreply@example.org", "date": "2026-01-01T00:00:00Z" });
    let verification =
        json!({ "verified": is_signed, "reason": "valid", "signature": null, "payload": null, "verified_at": null });
    let commit = json!({
        "sha": sha, "node_id": "C", "url": hub.api_url(), "html_url": hub.url(), "author": person, "committer": person,
        "message": body["message"], "tree": object(hub, &tree), "parents": [], "verification": verification,
    });
    Reply::json(201, &commit)
}

fn move_branch(hub: &Hub, status: u16, branch: &str, body: &Value) -> Reply {
    let (sha, reference) = (text(&body["sha"]), format!("refs/heads/{branch}"));
    match hub.tip(branch) {
        Some(_) if status == 201 => return refusal(422, "Reference already exists"),
        Some(tip) if body["force"] != true && hub.is_ahead(&tip, &sha) => {
            return refusal(422, "Update is not a fast forward");
        }
        _ => hub.git(&["update-ref", &reference, &sha]),
    };
    hub.follow_branches();
    let target = json!({ "type": "commit", "sha": sha, "url": hub.api_url() });
    Reply::json(status, &json!({ "ref": reference, "node_id": "R", "url": hub.api_url(), "object": target }))
}

fn object(hub: &Hub, sha: &str) -> Value {
    json!({ "sha": sha, "url": hub.api_url() })
}

fn pipe(hub: &Hub, args: &[&str], input: &[u8]) -> String {
    let mut child = git_in(&hub.bare()).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().trim().to_owned()
}
