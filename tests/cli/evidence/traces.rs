use super::{ESSAY, TODAY, assert_cited, judged, repo_with, with_busy_fleet};
use crate::support::{Repo, SETTINGS};

const FINDING: &str = "- Halden Freight lost its licence; 27,412 tonnes of cargo stranded\n";
const RETOLD: &str = "# Stuck\n\nWhen Halden Freight folded, 27,400 tonnes of cargo had nowhere to go.\n";

fn quiet_repo() -> Repo {
    repo_with(&["berth"])
}

fn logged(date: &str, text: &str) -> Repo {
    let repo = quiet_repo();
    repo.write(&format!("memory/logs/{date}.md"), text);
    repo
}

#[test]
fn a_trace_shows_both_ends() {
    let repo = logged("2026-05-06", &format!("# Log\n\n## Dock Watch — morning\n- Fog lifted\n{FINDING}"));
    let evidence = assert_cited(&repo, RETOLD, true);
    assert_eq!((&evidence["kind"], &evidence["line"]), (&"trace".into(), &3.into()));
    let origin = serde_json::json!({
        "path": "memory/logs/2026-05-06.md",
        "line": 5,
        "commit": null,
        "excerpt": "Halden Freight lost its licence; 27,412 tonnes of cargo stranded",
    });
    assert_eq!(evidence["origin"], origin);
}

#[test]
fn each_kind_of_fact_is_traced_in_another_spelling() {
    let cases = [
        (
            "https://www.example.org/notices/88/",
            "The pilots [walked out](http://example.org/notices/88?utm=a) at noon.",
        ),
        ("fines reached $4,183,000", "The fines now stand at 4.18 million dollars."),
        ("toll up 12.46% at the canal", "The canal toll rose 12.5 percent overnight."),
        ("https://x.com/quaymaster/status/1", "As @QuayMaster put it, nobody is sailing."),
        ("idle cranes: 94.2%", "Ninety-four percent of the cranes stand idle."),
        ("1,412 vessels waiting at anchor", "Fourteen hundred vessels are waiting."),
        ("罚款 4,183,000 元", "港口的罚款已达418万元。"),
        ("target: 5,000 calls by 2026-06-30", "The port wants 5K calls by June 30."),
    ];
    for (finding, sentence) in cases {
        assert_cited(&logged("2026-05-06", &format!("## Dock Watch\n- {finding}\n")), sentence, true);
    }
}

#[test]
fn a_figure_lasts_seven_days_and_never_comes_from_the_future() {
    for (date, cited) in [("2026-04-30", false), ("2026-05-01", true), ("2026-05-08", true), ("2026-05-09", false)] {
        assert_cited(&logged(date, &format!("## Dock Watch\n{FINDING}")), "Some 27,400 tonnes lie in the yard.", cited);
    }
}

#[test]
fn on_the_articles_own_day_the_order_of_the_log_decides() {
    let (essay, tracker) = (format!("## Essay\n- Saved: {ESSAY}\n"), format!("## Dock Watch\n{FINDING}"));
    assert_cited(&logged("2026-05-08", &format!("{tracker}{essay}")), RETOLD, true);
    assert_cited(&logged("2026-05-08", &format!("{essay}{tracker}")), RETOLD, false);
}

#[test]
fn a_fact_that_an_earlier_article_had_first_is_no_trace() {
    let repo = logged("2026-05-06", &format!("## Dock Watch\n{FINDING}"));
    repo.write("articles/essay-2026-05-04.md", FINDING);
    assert_cited(&repo, RETOLD, false);
}

#[test]
fn the_credit_goes_to_the_skill_that_had_the_fact_first() {
    let log = |skills: [&str; 3]| skills.map(|skill| format!("### {skill}\n{FINDING}")).concat();
    assert_cited(&logged("2026-05-06", &log(["dock-watch", "morning-brief", "recap"])), RETOLD, true);
    let evidence = assert_cited(&logged("2026-05-06", &log(["morning-brief", "recap", "dock-watch"])), RETOLD, false);
    assert!(evidence["why"].as_str().unwrap().ends_with("2 other jobs had that first"), "{evidence}");
}

#[test]
fn chance_and_footers_make_no_trace() {
    let repo = logged("2026-05-06", "## Dock Watch\n- 3 notices on 2026-05-06, 41.7% new: https://example.org/n/88\n");
    for text in [
        "Since 2026-05-06 we have kept 3 habits.",
        "Rye makes up 41.7% of that loaf.",
        "Bread is good.\n\nSources: [a notice](https://example.org/n/88)",
    ] {
        assert_cited(&repo, text, false);
    }
}

#[test]
fn a_trace_counts_among_the_logs_of_a_busy_fleet() {
    let repo = with_busy_fleet(quiet_repo());
    repo.write("memory/logs/2026-05-07-dock-watch.md", FINDING);
    assert_cited(&repo, RETOLD, true);
}

#[test]
fn reports_and_dated_chain_outputs_are_the_trackers_output() {
    let (titled, runs) = (format!("*Docks — 2026-05-06*\n{FINDING}"), "memory/cron-state.json");
    let cases: [(&[(&str, &str)], bool); 6] = [
        (&[("articles/dock-watch-2026-05-06.md", FINDING)], true),
        (
            &[("data/2026-05-06.md", FINDING), (SETTINGS, "trackers:\n  dock-watch:\n    outputs: [\"data/*.md\"]\n")],
            true,
        ),
        (&[(".outputs/dock-watch.md", &titled)], true),
        (
            &[
                ("output/.chains/dock-watch.md", FINDING),
                (runs, r#"{"dock-watch": {"last_success": "2026-05-07T09:00:00Z"}}"#),
            ],
            true,
        ),
        (
            &[
                (".outputs/dock-watch.md", FINDING),
                (runs, r#"{"dock-watch": {"last_success": "2026-05-10T09:00:00Z"}}"#),
            ],
            false,
        ),
        (&[(".outputs/dock-watch.md", FINDING)], false),
    ];
    for (files, cited) in cases {
        let repo = quiet_repo();
        for (path, text) in files {
            repo.write(path, text);
        }
        assert_cited(&repo, RETOLD, cited);
    }
}

#[test]
fn our_own_log_sections_change_no_judgement() {
    let repo = with_busy_fleet(quiet_repo());
    repo.write("memory/logs/2026-05-07-dock-watch.md", FINDING).write(ESSAY, RETOLD);
    let before = judged(&repo);
    repo.write("memory/logs/2026-05-05-a.md", format!("## Signal Verdict\n{FINDING}\n## Beat Tracker\n{FINDING}"));
    repo.write("articles/signal-verdict-2026-05-05.md", FINDING);
    repo.run(&["--today", "2026-05-04", "verdict"]).ok();
    assert_eq!(judged(&repo), before);
    assert_eq!(repo.json(&["--today", TODAY, "verdict"])["trackers"][0]["citations"][0]["kind"], "trace");
}

#[test]
fn a_daily_figure_stays_the_trackers_when_a_recap_and_an_earlier_essay_have_it() {
    let repo = quiet_repo();
    repo.write("articles/essay-2026-04-30.md", RETOLD);
    for day in 1..8 {
        repo.write(&format!("memory/logs/2026-05-0{day}.md"), format!("### recap\n{FINDING}### dock-watch\n{FINDING}"));
    }
    assert_cited(&repo, RETOLD, true);
}

#[test]
fn what_a_tracker_measures_daily_is_traced_without_a_keyword() {
    let repo = with_busy_fleet(repo_with(&["demurrage"]));
    let evidence = assert_cited(&repo, "The queue off the terminal has grown to 57 vessels.", true);
    assert!(evidence["why"].as_str().unwrap().contains("figures like “57 vessels”"), "{evidence}");
    assert_cited(&repo, "The museum shows 900 vessels of clay.", false);
}

#[test]
fn an_overwritten_chain_output_is_read_from_the_history() {
    let titled = format!("# Docks 2026-05-06\n{FINDING}");
    for (text, committed, cited) in
        [(&*titled, "2026-05-09", true), (FINDING, "2026-05-06", true), (FINDING, "2026-05-09", false)]
    {
        let repo = quiet_repo();
        repo.commit_on("2026-05-01").write(".outputs/dock-watch.md", text).commit_on(committed);
        repo.write(".outputs/dock-watch.md", "# Docks 2026-05-10\n- Fog\n").commit_on("2026-05-10");
        let origin = &assert_cited(&repo, RETOLD, cited)["origin"];
        if cited {
            let version =
                repo.git(&["show", &format!("{}:.outputs/dock-watch.md", origin["commit"].as_str().unwrap())]);
            assert_eq!(version.lines().nth(origin["line"].as_u64().unwrap() as usize - 1), FINDING.lines().next());
        }
    }
}

#[test]
fn a_strength_does_not_depend_on_which_figure_it_is() {
    let strength = |count: u32| {
        let repo = repo_with(&[]);
        let log = format!(
            "## Dock Watch\n- Counted {count} barges\n- Stuck overnight below Kaub bridge with {count} loaded\n"
        );
        repo.write("memory/logs/2026-05-07.md", log);
        repo.write(ESSAY, format!("Stuck overnight below Kaub bridge were {count} loaded barges.\n"));
        judged(&repo)["evidence"][0]["strength"].as_f64().unwrap()
    };
    assert_eq!([13, 14, 21, 27, 33].map(strength), [strength(12); 5]);
}
