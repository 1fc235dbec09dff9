//! Which commits are findings, and when the runs between them were quiet.

use super::*;

const COMMIT: &str = "git commit -m 'Record the latest prices'";

fn record(repo: &Repo, day: usize, path: &str, text: &str) {
    commit(repo, &format!("06-{day:02}T06:05"), BOT, "Record the latest prices", &[(path, text)]);
}

#[test]
fn a_commit_is_a_finding_only_if_its_content_is_new() {
    let repo = with_daily(&[("prices", COMMIT)]);
    let commits = [
        ("by-state.csv", "2026-06-20 06:05\nkelp,4\nsalt,2\n", "produced"),
        ("by-state.csv", "2026-06-21 06:05\nsalt,2\nkelp,4\n", "quiet"),
        ("by-state.csv", "2026-06-22 06:05\nsalt,2\nkelp,5\n", "produced"),
        ("days/2026-06-23.md", "# June 23\nKelp costs 5.\n", "produced"),
        ("days/2026-06-24.md", "# June 24\nKelp costs 5.\n", "quiet"),
        ("days/2026-06-25.md", "# June 25\n0 offers\n", "quiet"),
        ("days/2026-06-26.md", "# June 26\nKelp costs 6.\n", "produced"),
        ("days/2026-06-27.md", "# June 27\n0 offers\n", "quiet"),
    ];
    (20..).zip(commits).for_each(|(day, (path, text, _))| record(&repo, day, path, text));
    let mut runs = explain(&repo, "prices")["runs"].as_array().unwrap().clone();
    runs.sort_by_key(|run| run["date"].to_string());
    let outcomes: Vec<&str> = runs.iter().map(|run| run["outcome"].as_str().unwrap()).collect();
    assert_eq!(outcomes, commits.map(|(.., outcome)| outcome));
}

#[test]
fn a_due_run_is_quiet_only_if_all_its_output_would_show() {
    let repo = with_daily(&[]);
    let on_failure = "      - if: failure()\n        run: curl \"$SLACK_WEBHOOK\"\n";
    let jobs = [
        ("plain", "git push origin HEAD:main", "", "idle"),
        ("alarmed", "git push", on_failure, "idle"),
        ("branch", "git push origin HEAD:data", "", "unknown"),
        ("amended", "git commit --amend --no-edit", "", "unknown"),
        ("pull", "gh pr create --fill", "", "unknown"),
        ("chat", "curl \"$SLACK_WEBHOOK\"", "", "unknown"),
        ("posted", "curl --data @new.json -u ${{ secrets.PAPERBOY_KEY }} $URL", "", "unknown"),
    ];
    for (name, command, more, _) in jobs {
        let commands = format!("git commit -m 'Record {name} prices'\n{command}");
        repo.write(&path_of(&format!("{name}-watch")), workflow("0 6 * * *", &commands) + more);
    }
    commit(&repo, "05-20", PERSON, "Add jobs", &[]);
    let states = column(&repo, "output");
    for (name, .., state) in jobs {
        assert!(states.contains(&format!("{name}-watch {state}")), "{name}: {states:?}");
    }
}

#[test]
fn silence_counts_from_the_history_and_schedule_that_it_has_now() {
    let why = |repo: &Repo| column(repo, "output_why").concat();
    let repo = with_daily(&[("price-watch", COMMIT)]);
    record(&repo, 20, "prices.csv", "kelp,4\n");
    assert!(why(&repo).contains("in 1 of 28 due runs since 2026-06-02"), "{}", why(&repo));

    commit(&repo, "06-27", PERSON, "Hourly", &[(&path_of("price-watch"), &workflow("0 * * * *", COMMIT))]);
    assert!(why(&repo).contains("in 1 of 74 due runs"), "{}", why(&repo));
    assert!(jobs(&repo)[0]["advice"].is_null(), "two days show too little of an hourly schedule");

    let squashed = Repo::with(&[(&path_of("price-watch"), &workflow("0 6 * * *", COMMIT))]);
    squashed.git(&["checkout", "-q", "--orphan", "fresh"]);
    commit(&squashed, "06-27", PERSON, "Start afresh", &[]);
    assert_eq!(column(&squashed, "output"), ["price-watch unknown"]);
}

#[test]
fn a_scraper_has_stopped_once_it_is_silent_far_longer_than_before() {
    for (days, state) in [(&[10, 11, 12, 13, 14][..], "stopped"), (&[1, 2, 9, 14][..], "working")] {
        let repo = with_daily(&[("scrape", COMMIT)]);
        days.iter().for_each(|day| record(&repo, *day, "prices.csv", &format!("kelp,{day}\n")));
        assert_eq!(column(&repo, "output"), [format!("scrape {state}")]);
    }
}

#[test]
fn a_checkout_that_is_behind_its_origin_proves_no_silence() {
    let repo = with_daily(&[("scrape", COMMIT)]);
    [10, 11, 12, 13, 14, 29].into_iter().for_each(|day| record(&repo, day, "prices.csv", &format!("kelp,{day}\n")));
    repo.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    repo.git(&["reset", "-q", "--hard", "HEAD~"]);
    assert_eq!(column(&repo, "output"), ["scrape working"]);
    assert!(jobs(&repo)[0]["advice"].is_null());
    assert!(explain(&repo, "scrape").to_string().contains("`git pull` there"));
}

#[test]
fn a_runner_that_is_chosen_as_the_job_runs_is_not_named() {
    let text = workflow("0 6 * * *", "cargo test").replace("ubuntu-latest", "${{ vars.RUNNER }}");
    let repo = Repo::with(&[(&path_of("nightly"), &text)]);
    assert_eq!(jobs(&repo)[0]["runners"][0], "unknown");
    assert!(!repo.run(&["explain", "nightly"]).ok().stdout.contains("A run takes"));
}

#[test]
fn a_pull_from_the_origin_hides_no_commit() {
    let repo = with_daily(&[("prices", COMMIT)]);
    repo.git(&["remote", "add", "origin", "https://example.org/acme/ports.git"]);
    repo.git(&["branch", "laptop"]);
    (1..=28).for_each(|day| record(&repo, day, "prices.csv", &format!("kelp,{day}\n")));
    let unchanged = || explain(&repo, "prices")["unchanged_share"].as_f64().unwrap();
    let before = unchanged();

    repo.git(&["checkout", "-q", "laptop"]);
    commit(&repo, "04-01T13:00", PERSON, "Add a note", &[("NOTE", "Kelp\n")]);
    repo.git(&["merge", "-q", "--no-commit", "--no-ff", "main"]);
    commit(&repo, "06-28T07:00", PERSON, "Merge branch 'main' of example.org:acme/ports", &[]);
    repo.git(&["checkout", "-qB", "main"]);
    assert_eq!(unchanged(), before);
    assert!(before < 0.7, "{before}");

    repo.git(&["checkout", "-qb", "template", "main~2"]);
    commit(&repo, "04-01T14:00", PERSON, "Add a licence", &[("LICENCE", "Free\n")]);
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&["reset", "-q", "--hard", "main^2"]);
    repo.git(&["merge", "-q", "--no-commit", "--no-ff", "template"]);
    commit(&repo, "06-28T07:00", PERSON, "Merge remote-tracking branch 'origin/main'", &[]);
    assert_eq!(unchanged(), before, "a stale side is not the branch's past, whatever its name");
}

#[test]
fn a_job_whose_runs_cannot_be_replayed_gets_no_all_clear() {
    let repo = Repo::new();
    repo.write(&path_of("prices"), workflow("0 * * * *", &format!("{COMMIT}\ncurl \"$SLACK_WEBHOOK\"")));
    commit(&repo, "04-01", PERSON, "Set up", &[]);
    (1..=29).for_each(|day| record(&repo, day, "prices.csv", &format!("kelp,{day}\n")));
    let report = repo.run(&["report", "--today", TODAY]).ok().stdout;
    assert!(report.contains("1 working") && report.contains("whether 1 job could run less often"), "{report}");
    assert!(repo.run(&["overview", "--today", TODAY]).ok().stdout.contains("whether 1 job could run less often"));

    let repo = Repo::new();
    for name in ["prices", "tides"] {
        repo.write(
            &path_of(name),
            workflow("0 * * * *", &format!("git commit -m 'Record the {name}'\ncurl \"$SLACK_WEBHOOK\"")),
        );
    }
    repo.write(&path_of("ping"), workflow("0 * * * *", "curl \"$SLACK_WEBHOOK\""));
    commit(&repo, "04-01", PERSON, "Set up", &[]);
    for (day, name) in (1..=29).flat_map(|day| [(day, "prices"), (day, "tides")]) {
        let (path, text) = (format!("{name}.csv"), format!("kelp,{day}\n"));
        commit(&repo, &format!("06-{day:02}T06:05"), BOT, &format!("Record the {name}"), &[(&path, &text)]);
    }
    let report = repo.run(&["report", "--today", TODAY]).ok().stdout;
    assert!(report.contains("judge 1 job, or to tell whether 2 more could run less often"), "{report}");
    assert!(report.contains("would lose. This concerns `prices`, `tides`."), "{report}");
}

#[test]
fn a_file_that_is_gone_is_linked_at_the_commit_that_wrote_it() {
    let repo = with_daily(&[("prices", COMMIT)]);
    (20..=22).for_each(|day| record(&repo, day, &format!("days/{day}.md"), &format!("Kelp costs {day}0.\n")));
    repo.remove("days/20.md");
    commit(&repo, "06-23", PERSON, "Tidy up", &[]);
    let github = crate::support::github::GitHub::hosting(&repo);
    let page = github.run(&["report", "--today", TODAY, "--as", "html"]).ok().stdout;
    let links = regex::Regex::new(r"/blob/(\w+)/(days/(\d+)\.md)").unwrap();
    let days = links.captures_iter(&page).map(|link| {
        let [commit, path, day] = link.extract().1;
        assert_eq!(github.read(commit, path).trim(), format!("Kelp costs {day}0."));
        day
    });
    assert_eq!(Vec::from_iter(days), ["22", "21", "20"]);
}
