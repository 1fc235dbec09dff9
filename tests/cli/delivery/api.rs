//! GitHub's limits and refusals, and where the token goes.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::json;

use super::*;
use crate::support::github::{Pull, TOKEN, basic_credentials};
use crate::support::server::{Reply, Server};

fn refusal(status: u16, message: &str) -> Reply {
    Reply::json(status, &json!({ "message": message }))
}

/// Answers the first requests whose address holds `part` with `replies`.
fn answer_first(world: &World, part: &'static str, replies: Vec<Reply>) {
    let replies = Mutex::new(replies.into_iter());
    world.intercept(move |_, request, serve| {
        let canned = request.url.contains(part).then(|| replies.lock().unwrap().next());
        canned.flatten().unwrap_or_else(serve)
    });
}

#[test]
fn our_pull_requests_are_found_on_later_pages() {
    let world = World::new();
    world.verdict("commit", DEADLINE);
    world.close(1);
    let other = |number| Pull { number, branch: format!("work-{number}"), base: "main".to_owned(), ..Pull::default() };
    world.state().pulls.extend((3..8).map(other));
    world.state().page_size = Some(2);
    assert_eq!(outcomes(&world.verdict("commit", WEEKS[3])), ["demote/quakes updated"]);
}

#[test]
fn rate_limits_are_waited_out() {
    let world = World::new();
    let secondary = refusal(403, "You have exceeded a secondary rate limit.");
    let used_up =
        refusal(403, "API rate limit exceeded").header("x-ratelimit-remaining", "0").header("x-ratelimit-reset", "1");
    answer_first(&world, "/api/", vec![refusal(429, "Slow down").header("retry-after", "2"), used_up, secondary]);
    let start = Instant::now();
    world.attempt("commit", WEEKS[0]).ok().says("trying again in 2 s").says("trying again in 1 s");
    assert!(start.elapsed() >= Duration::from_secs(3));
}

#[test]
fn a_limit_that_lasts_an_hour_ends_the_run_before_it_changes_anything() {
    let world = World::new();
    answer_first(&world, "/api/", vec![refusal(403, "Slow down").header("retry-after", "3600")]);
    world.attempt("commit", WEEKS[0]).exits(1).says("run again in 60 min");
    assert_eq!(world.requests().len(), 1);
}

#[test]
fn labelling_waits_for_a_new_pull_request_to_appear() {
    let world = World::new();
    answer_first(&world, "/labels", vec![refusal(422, "Could not resolve to a node with the global id")]);
    world.verdict("pr", WEEKS[0]);
    assert_eq!(world.pull(1).labels, ["needs-review"]);
}

#[test]
fn a_refused_pull_request_names_the_setting_and_links_the_branch() {
    let world = World::new();
    world.state().refuses_to_open = true;
    let link = format!("{}/compare/main...{DEMOTE_COMETS}?expand=1", world.clone_url());
    let run = world.attempt("commit", DEADLINE).exits(1).says("Allow GitHub Actions to create and approve").says(&link);
    assert_eq!(outcomes(&run.json()), ["demote/comets branch-only", "demote/quakes branch-only"]);
    assert_eq!((weeks_in(&world.read("main", STATE)), world.notifications()), (vec![DEADLINE], 1));

    let (branch, sha) = (DEMOTE_COMETS.to_owned(), world.tip(DEMOTE_COMETS).unwrap());
    let (base, body) = ("main".to_owned(), "Opened by hand.".to_owned());
    world.state().pulls.push(Pull { number: 1, branch, sha, base, body, open: true, ..Pull::default() });
    world.state().refuses_to_open = false;
    assert_eq!(outcomes(&world.verdict("commit", DEADLINE)), ["demote/comets updated", "demote/quakes opened"]);
    assert!(world.pull(1).body.ends_with("-->\n\nOpened by hand."));
}

#[test]
fn a_missing_permission_is_named_once_it_is_needed() {
    let world = World::new();
    world.state().hides_pulls = true;
    assert_eq!(world.attempt("commit", WEEKS[0]).ok().stderr, "");
    world.attempt("commit", DEADLINE).exits(1).says("`pull-requests: write`");
    world.state().read_only = true;
    world.attempt("commit", WEEKS[3]).exits(1).says("`contents: write`");
    assert_eq!(world.notifications(), 2);
}

#[test]
fn a_rejected_push_gives_the_servers_reason_without_the_token() {
    let world = World::new();
    world.before_receiving(&format!("#!/bin/sh\necho 'No pushes on Mondays, {TOKEN}' >&2\nexit 1\n"));
    world.attempt("commit", WEEKS[0]).exits(1).says("No pushes on Mondays, ***");
    assert_eq!(world.notifications(), 0);
}

#[test]
fn no_failure_shows_the_token() {
    let world = World::new();
    let checkout = world.checkout();
    let address = world.clone_url().replace("//", &format!("//x-access-token:{TOKEN}@"));
    checkout.git(&["remote", "set-url", "origin", &address]);
    let echo = format!("Bad credentials: {TOKEN}");
    for (part, reply) in [
        ("/api/", refusal(401, &echo)),
        ("/api/", Reply::json(200, &json!([echo]))),
        ("/info/refs", refusal(500, &echo)),
    ] {
        answer_first(&world, part, vec![reply; 4]);
        let run = Run::of(&mut world.verdict_in(&checkout, "commit", WEEKS[0])).exits(1);
        let output = run.stdout + &run.stderr;
        assert!(!output.contains(TOKEN) && !output.contains(&basic_credentials()), "{output}");
    }
    let garbled = format!("{TOKEN}\nsecond line");
    let run = Run::of(world.verdict_in(&checkout, "commit", WEEKS[0]).env("GITHUB_TOKEN", garbled)).exits(1);
    assert!(!run.says("unusual character").stderr.contains(TOKEN));
}

#[test]
fn the_token_goes_to_no_other_server() {
    let world = World::new();
    let other = Server::replying(vec![Reply::new(401, "").header("www-authenticate", "Basic realm=\"other\"")]);
    let elsewhere = format!("{}/acme/agent", other.url());

    let checkout = world.checkout();
    checkout.git(&["remote", "set-url", "origin", &elsewhere]);
    Run::of(world.verdict_in(&checkout, "commit", WEEKS[0]).env("GITHUB_WORKSPACE", checkout.path())).exits(1);

    let checkout = world.checkout();
    checkout.git(&["config", &format!("url.{}/.insteadOf", other.url()), &format!("{}/", world.url())]);
    Run::of(&mut world.verdict_in(&checkout, "commit", WEEKS[0])).exits(1);

    let next_page = Reply::json(200, &json!([])).header("link", &format!("<{elsewhere}>; rel=\"next\""));
    let moved = |path: &str| Reply::new(301, "").header("location", &format!("{elsewhere}{path}"));
    for (part, reply) in
        [("/api/", next_page), ("/api/", moved("")), ("/info/refs", moved("/info/refs?service=git-upload-pack"))]
    {
        answer_first(&world, part, vec![reply; 4]);
        world.attempt("commit", WEEKS[0]).exits(1);
    }
    assert!(!other.requests().is_empty());
    assert!(
        other.requests().iter().all(|request| request.header("authorization").is_none()),
        "{:#?}",
        other.requests()
    );
}

#[test]
fn an_oversized_reply_is_refused() {
    let world = World::with_settings("limits: { reply-mib: 1 }");
    answer_first(&world, "/api/", vec![Reply::new(200, vec![b' '; 2 << 20])]);
    world.attempt("commit", WEEKS[0]).exits(1).says("limits.reply-mib");
}

#[test]
fn a_label_that_may_not_be_created_names_the_permission() {
    let world = World::new();
    answer_first(
        &world,
        "/labels",
        vec![refusal(403, "You do not have permission to create labels on this repository.")],
    );
    world.attempt("pr", WEEKS[0]).exits(1).says("before a bot merges it").says("`issues: write`");
}

#[test]
fn a_branch_that_never_got_its_pull_request_is_withdrawn_too() {
    let world = World::new();
    world.state().refuses_to_open = true;
    world.attempt("commit", DEADLINE).exits(1);
    world.commit("main", |repo| publish(repo, "2026-05-20", "perihelion"));
    world.attempt("commit", WEEKS[3]).exits(1);
    assert_eq!(world.branches(), [DEMOTE_QUAKES, "main"]);
}

#[test]
fn git_and_the_api_go_through_the_proxy_unless_the_server_is_an_exception() {
    let (world, proxy) = (World::new(), Server::replying(vec![Reply::new(403, "")]));
    let run = |variables: &[(&str, &str)]| {
        let (checkout, secure) = (world.checkout(), world.url().replace("http:", "https:"));
        checkout.git(&["remote", "set-url", "origin", &world.clone_url().replace(world.url(), &secure)]);
        let mut command = world.verdict_in(&checkout, "commit", WEEKS[0]);
        command.env("GITHUB_SERVER_URL", &secure).env("https_proxy", proxy.url()).envs(variables.iter().copied());
        Run::of(&mut command).exits(1)
    };
    run(&[("GITHUB_API_URL", "")]).says("cannot list the pull requests").says("proxy");
    run(&[]).says("cannot fetch").says("proxy");
    assert!(
        proxy.requests().iter().all(|request| request.method == "CONNECT" && request.header("authorization").is_none())
    );

    let (checkout, asked) = (world.checkout(), proxy.requests().len());
    let mut direct = world.verdict_in(&checkout, "commit", WEEKS[0]);
    Run::of(direct.env("all_proxy", proxy.url()).env("no_proxy", "example.org,127.0.0.0/8")).ok();
    assert_eq!((asked, proxy.requests().len()), (8, 8));
}
