//! The stand-in's state as JSON, with every field that GitHub's description requires.

use serde_json::{Value, json};

use super::actions::{RunJob, WorkflowRun};
use super::jobs::Dashboard;
use super::{Hub, Pull, REPOSITORY};

const TIME: &str = "2026-01-01T00:00:00Z";

const USER_LINKS: &str = "avatar events followers following gists html organizations received_events repos starred \
    subscriptions";
const PULL_LINKS: &str = "comments commits diff issue patch review_comment review_comments statuses";
const REPOSITORY_LINKS: &str = "archive assignees blobs branches clone collaborators comments commits compare contents \
    contributors deployments downloads events forks git git_commits git_refs git_tags hooks html issue_comment \
    issue_events issues keys labels languages merges milestones mirror notifications pulls releases ssh stargazers \
    statuses subscribers subscription svn tags teams trees";

/// Sets each of the space-separated `names` to `value`.
fn fill(mut object: Value, names: &str, value: impl Into<Value>) -> Value {
    let value = value.into();
    names.split_whitespace().for_each(|name| object[name] = value.clone());
    object
}

/// Adds an id and the addresses that nothing follows.
fn resource(hub: &Hub, id: usize, links: &str, mut object: Value) -> Value {
    links.split_whitespace().for_each(|link| object[format!("{link}_url")] = format!("{}/{link}", hub.url()).into());
    fill(fill(fill(object, "id", id), "node_id", format!("N{id}")), "url", hub.api_url())
}

fn user(hub: &Hub) -> Value {
    resource(hub, 1, USER_LINKS, json!({ "login": "acme", "gravatar_id": "", "site_admin": false, "type": "User" }))
}

fn repository(hub: &Hub, is_fork: bool) -> Value {
    let (id, name) = if is_fork { (2, "other/agent") } else { (1, REPOSITORY) };
    let object =
        json!({ "name": "agent", "full_name": name, "owner": user(hub), "fork": is_fork, "default_branch": "main" });
    let object = fill(object, "description homepage language license", Value::Null);
    let object =
        fill(object, "private archived disabled has_downloads has_issues has_pages has_projects has_wiki", false);
    let object = fill(object, "forks forks_count open_issues open_issues_count size stargazers_count", 0);
    let object = fill(fill(object, "watchers watchers_count", 0), "created_at updated_at pushed_at", TIME);
    resource(hub, id, REPOSITORY_LINKS, object)
}

pub fn head_label(pull: &Pull) -> String {
    format!("{}:{}", if pull.from_fork { "other" } else { "acme" }, pull.branch)
}

pub fn listed_pull(hub: &Hub, pull: &Pull) -> Value {
    let side = |label: String, branch: &str, sha: &str, is_fork| json!({ "label": label, "ref": branch, "sha": sha, "user": user(hub), "repo": repository(hub, is_fork) });
    let links = "comments commits statuses html issue review_comments review_comment self";
    let object = json!({
        "number": pull.number,
        "title": pull.title,
        "body": (!pull.body.is_empty()).then_some(&pull.body),
        "state": if pull.open { "open" } else { "closed" },
        "draft": pull.draft,
        "locked": false,
        "closed_at": (!pull.open).then_some(TIME),
        "merged_at": pull.merged.then_some(TIME),
        "html_url": format!("{}/pull/{}", hub.clone_url(), pull.number),
        "head": side(head_label(pull), &pull.branch, &pull.sha, pull.from_fork),
        "base": side(format!("acme:{}", pull.base), &pull.base, &"0".repeat(40), false),
        "labels": labels(hub, pull),
        "user": user(hub),
        "author_association": "NONE",
        "_links": fill(json!({}), links, json!({ "href": hub.api_url() })),
    });
    let object = fill(object, "assignee milestone auto_merge merge_commit_sha", Value::Null);
    resource(hub, pull.number, PULL_LINKS, fill(object, "created_at updated_at", TIME))
}

pub fn pull(hub: &Hub, pull: &Pull) -> Value {
    let object = fill(listed_pull(hub, pull), "additions changed_files comments commits deletions review_comments", 0);
    let object = fill(fill(object, "mergeable merged_by", Value::Null), "mergeable_state", "unknown");
    fill(fill(object, "merged", pull.merged), "maintainer_can_modify", false)
}

pub fn labels(hub: &Hub, pull: &Pull) -> Value {
    let label = |name| {
        let object = json!({ "name": name, "description": "", "color": "ededed", "default": false });
        resource(hub, 1, "", fill(object, "archived_at archived_by", Value::Null))
    };
    pull.labels.iter().map(label).collect()
}

pub fn comment(hub: &Hub, text: &str) -> Value {
    resource(hub, 1, "html issue", fill(json!({ "body": text, "user": user(hub) }), "created_at updated_at", TIME))
}

pub fn workflow(hub: &Hub, file: &str, state: &str) -> Value {
    let object = json!({ "name": file, "path": format!(".github/workflows/{file}"), "state": state });
    resource(hub, 1, "html badge", fill(object, "created_at updated_at", TIME))
}

pub fn workflow_run(hub: &Hub, file: &str, run: &WorkflowRun, tip: &str, is_private: bool) -> Value {
    let object = json!({
        "head_branch": run.branch, "head_sha": run.commit.as_deref().unwrap_or(tip), "head_commit": null,
        "run_number": run.id, "run_attempt": run.jobs.iter().map(|job| job.attempt).max().unwrap_or(1), "workflow_id": 1,
        "display_title": file, "path": format!(".github/workflows/{file}"), "event": run.event, "status": "completed",
        "conclusion": run.conclusion, "pull_requests": [], "html_url": format!("{}/actions/runs/{}", hub.clone_url(), run.id),
        "updated_at": run.end(),
    });
    let object = fill(object, "created_at run_started_at", json!(run.start));
    let object = fill(object, "repository head_repository", fill(repository(hub, false), "private", is_private));
    resource(hub, run.id, "jobs logs check_suite cancel rerun artifacts workflow", object)
}

pub fn run_job(hub: &Hub, run: &WorkflowRun, job: &RunJob) -> Value {
    let (ran, step) = (
        job.seconds > 0,
        |name, conclusion| json!({ "name": name, "number": 1, "status": "completed", "conclusion": conclusion }),
    );
    let steps = [step("Set up job", "success"), step("Do the work", run.conclusion)];
    let object = json!({
        "run_id": run.id, "run_attempt": job.attempt, "name": job.name, "labels": [job.label], "status": "completed",
        "conclusion": if ran { run.conclusion } else { "skipped" }, "head_sha": "0".repeat(40), "head_branch": run.branch,
        "completed_at": run.start + chrono::TimeDelta::seconds(job.seconds), "runner_name": ran.then_some("GitHub Actions 1"),
        "steps": steps[..2 * usize::from(ran)],
    });
    let object = fill(object, "runner_id runner_group_id runner_group_name workflow_name", Value::Null);
    resource(hub, run.id, "run html check_run", fill(object, "created_at started_at", json!(run.start)))
}

pub fn artifact(hub: &Hub, run: &WorkflowRun) -> Value {
    let object = json!({ "name": "usage", "size_in_bytes": 900, "expired": false });
    resource(hub, run.id, "archive_download", fill(object, "created_at updated_at expires_at", TIME))
}

pub fn issue(hub: &Hub, issue: &Dashboard) -> Value {
    let object = json!({
        "number": 900, "title": "Scheduled jobs", "body": issue.body, "state": if issue.open { "open" } else { "closed" },
        "html_url": format!("{}/issues/900", hub.clone_url()), "user": user(hub), "labels": [{ "name": "signal-verdict-dashboard" }], "locked": false, "comments": 0,
    });
    let object = fill(object, "assignee closed_at milestone", Value::Null);
    resource(hub, 900, "comments events labels repository", fill(object, "created_at updated_at", TIME))
}
