//! The beat tracker in the modes that push.

use std::sync::Once;

use super::*;
use crate::support::github::GitHub;
use crate::support::server::{Reply, Server};

#[test]
fn a_lost_race_is_decided_again_without_searching_again() {
    let news = Server::replying(vec![Reply::new(200, rss(&[MEDIATOR]))]);
    let settings = format!("beats:\n  providers:\n    - feed: {}/{{query}}\n", news.url());
    let github = GitHub::hosting(Repo::with(&[(SETTINGS, &settings), (FILE, ONE_THREAD)]).commit_on("2026-05-06"));
    let race = Once::new();
    github.intercept(move |hub, request, answer| {
        if request.url.contains("git-receive-pack") {
            let edit = |desk: &Repo| _ = desk.replace(FILE, "the deckhands' dispute", "edited meanwhile");
            race.call_once(|| hub.commit("main", edit));
        }
        answer()
    });
    github.run(&["--today", "2026-05-13", "beats", "--deliver", "commit"]).ok();
    let state = github.read("main", FILE);
    assert!(state.contains("edited meanwhile") && state.contains(MEDIATOR.2), "{state}");
    assert_eq!(news.requests().len(), 1);

    let tip = github.tip("main");
    github.run(&["--today", "2026-05-13", "beats", "--deliver", "commit"]).ok();
    assert_eq!(github.tip("main"), tip);
}

#[test]
fn one_pull_request_gathers_the_weeks() {
    let github = GitHub::hosting(repo(ONE_THREAD, &[MEDIATOR, LAWSUIT]).commit_on("2026-05-06"));
    for today in ["2026-05-10", "2026-05-20"] {
        github.run(&["--today", today, "beats", "--deliver", "pr"]).ok();
    }
    assert_eq!((github.pulls().len(), github.read("main", FILE).as_str()), (1, ONE_THREAD));
    github.merge(1);
    assert!(github.read("main", FILE).contains("- **Article ready:** YES (3 beats)"));
}
