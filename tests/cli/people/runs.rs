use serde_json::json;

use super::{DIGEST, daily, day, explain, ignored, verdict};
use crate::support::server::Reply;

#[test]
fn runs_that_fail_or_make_nothing_come_from_the_actions_api() {
    let github = ignored();
    github.state().jobs.items.clear();
    assert_eq!(verdict(&github, "digest"), "idle unknown slow");
    let runs = [&daily("success")[..22], &daily("failure")[22..]].concat();
    github.state().jobs.workflows.insert("digest.yml".to_owned(), ("active", runs));
    assert_eq!(verdict(&github, "digest"), "failing unknown repair");
    let job = explain(&github, "digest");
    assert_eq!((&job["runs"][29]["date"], &job["runs"][29]["outcome"]), (&json!(day(29)), &json!("failed")));
    assert!(job["runs"][29]["url"].as_str().unwrap().ends_with("/actions/runs/129"));
}

#[test]
fn a_run_that_may_have_delivered_elsewhere_has_produced() {
    let github = ignored();
    github.state().jobs.items.clear();
    github.commit("main", |repo| {
        _ = repo.write(DIGEST, repo.read(DIGEST) + "      - run: gh issue comment 1 --body-file out.md\n")
    });
    assert_eq!(verdict(&github, "digest"), "working unknown none");
}

#[test]
fn a_workflow_that_is_switched_off_has_not_stopped() {
    let github = ignored();
    github.state().jobs.items.truncate(10);
    for (state, output) in [("active", "stopped"), ("disabled_manually", "working")] {
        github.state().jobs.workflows.insert("digest.yml".to_owned(), (state, daily("success")[..10].to_vec()));
        let job = explain(&github, "digest");
        assert_eq!(json!([job["output"], job["advice"]]), json!([output, null]), "{state}");
    }
}

#[test]
fn without_the_runs_the_items_still_show_them() {
    let github = ignored();
    let refusal = json!({ "message": "Resource not accessible by integration" });
    github.intercept(
        move |_, request, serve| if request.url.contains("/actions/") { Reply::json(403, &refusal) } else { serve() },
    );
    let job = explain(&github, "digest");
    assert_eq!(json!([job["output"], job["last_30_days"]["runs"]]), json!(["working", 30]));
    assert!(job["unseen"].to_string().contains("`actions: read`"));
}

#[test]
fn a_run_during_which_an_unknown_item_was_opened_may_have_produced() {
    let github = ignored();
    github.state().jobs.items.iter_mut().for_each(|item| item.0["title"] = json!("A title that the model chose"));
    assert_eq!(verdict(&github, "digest"), "working unknown none");
}

#[test]
fn a_job_that_fails_after_it_has_delivered_is_not_paused() {
    let github = ignored();
    github.state().jobs.workflows.insert("digest.yml".to_owned(), ("active", daily("failure")));
    assert_eq!(verdict(&github, "digest"), "failing unused repair");
    github.state().jobs.items.clear();
    assert_eq!(verdict(&github, "digest"), "failing unknown pause");
}
