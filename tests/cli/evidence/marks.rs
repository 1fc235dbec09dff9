//! Links, identifiers, titles and paths that a tracker had first.

use super::{assert_cited, repo_with, with_busy_fleet};
use crate::support::Repo;

const REPORT: &str = "articles/dock-watch-2026-03-02.md";
const NOTICE: &str = "- https://example.org/notices/88\n";
const LINKED: &str = "The pilots [walked out](https://example.org/notices/88) at noon.";

fn reported(text: &str) -> Repo {
    let repo = repo_with(&["demurrage"]);
    repo.write(REPORT, text);
    repo
}

#[test]
fn each_kind_of_mark_counts_weeks_later_in_any_language_and_any_fleet() {
    let cases = [
        (NOTICE, "# 周刊\n\n### 1. [引航员罢工](https://example.org/notices/88?utm_source=feed)"),
        (NOTICE, "## Links\n\n- <https://example.org/notices/88>"),
        ("- https://example.org/quay/tideglass", "Try [this tool](https://example.org/quay/tideglass) today."),
        ("- Crane firmware: CVE-2026-10441", "Las grúas sufren CVE-2026-10441 desde marzo."),
        ("- https://arxiv.org/abs/2602.01234", "Ein neues Modell (arXiv:2602.01234v2) sagt Staus voraus."),
        ("- doi:10.1000/tide.77", "See [the study](https://doi.org/10.1000/tide.77) of tides."),
        ("- PORT-4821 was opened", "Nobody has answered PORT-4821 yet."),
        ("### The Silent Quay Paradox", "This is the Silent Quay Paradox once more."),
        ("- Fog", "The figures are in [the March report](dock-watch-2026-03-02.md)."),
    ];
    let repos = [reported(""), with_busy_fleet(reported(""))];
    for (finding, text) in cases {
        for repo in &repos {
            assert_eq!(assert_cited(repo.write(REPORT, finding), text, true)["origin"]["path"], REPORT);
        }
    }
}

#[test]
fn a_mark_lasts_ninety_days() {
    for (date, cited) in [("2026-02-06", false), ("2026-02-07", true)] {
        let repo = repo_with(&["demurrage"]);
        assert_cited(repo.write(&format!("memory/logs/{date}.md"), format!("## Dock Watch\n{NOTICE}")), LINKED, cited);
    }
}

#[test]
fn a_mark_is_the_trackers_only_if_it_had_it_first() {
    let cases = [
        ("articles/essay-2026-02-20.md", false),
        ("articles/fuel-desk-2026-02-20.md", false),
        ("articles/fuel-desk-2026-03-02.md", true),
        ("articles/essay-2026-03-10.md", true),
        ("articles/recap-2026-03-10.md", true),
    ];
    for (path, cited) in cases {
        assert_cited(reported(NOTICE).write(path, NOTICE), LINKED, cited);
    }
}

#[test]
fn what_only_looks_like_reuse_does_not_count() {
    let cases = [
        (NOTICE, "Fog.\n\n## Sources\n\n- [A notice](https://example.org/notices/88)"),
        (NOTICE, "Fog.\n\n```\ncurl https://example.org/notices/88\n```"),
        ("- https://example.org/", "The [harbour office](https://example.org/) opens at nine."),
        ("- DOCK_WATCH_ERROR, filed as OPS-015", "The operator has yet to look at OPS-015."),
        ("- **Large cargo vessels**", "Few ports can take large cargo vessels at low tide."),
        ("- Fog", "The figures are in fuel/dock-watch-2026-03-02.md now."),
    ];
    for (finding, text) in cases {
        assert_cited(&reported(finding), text, false);
    }
}

#[test]
fn a_link_that_the_tracker_gives_every_time_is_no_finding() {
    let repo = repo_with(&["demurrage"]);
    for day in 1..8 {
        repo.write(
            &format!("memory/logs/2026-05-0{day}.md"),
            "## Dock Watch\n- Repo: https://example.org/acme/agent\n",
        );
    }
    assert_cited(&repo, "Our [agent](https://example.org/acme/agent) keeps good habits.", false);
}

#[test]
fn a_ticket_of_the_fleets_own_series_is_upkeep() {
    let repo = with_busy_fleet(repo_with(&["demurrage"]));
    let log = "### dock-watch\n- Waiting for OPS-015\n### recap\n- Closed OPS-011 and OPS-012\n";
    assert_cited(repo.write("memory/logs/2026-05-07-a.md", log), "We are still waiting for OPS-015.", false);
}
