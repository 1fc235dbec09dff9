//! What each job wrote, and when a lack of commits means that it stopped.

use super::*;
use crate::support::SETTINGS;

#[test]
fn subjects_are_found_in_scripts_tasks_and_actions() {
    let repo = with_daily(&[("papers", "python -m tools.papers"), ("prices", "npm run publish")]);
    let with_step = |step: &str| format!("{}      - {step}\n", workflow("0 6 * * *", "true"));
    let action = "runs:\n  steps:\n    - run: git commit -m \"${{ inputs.prefix }} $(date +%F)\"\n";
    repo.write("tools/papers.py", "run(['git', 'commit', '-m', f'Papers of {day}'])\n")
        .write("package.json", r#"{"scripts": {"publish": "bash bin/publish.sh"}}"#)
        .write("bin/publish.sh", "NOTE=\"价格 $DAY\"\ngit commit \\\n  -am \"$NOTE\"\n")
        .write(".github/actions/file/action.yml", action)
        .write(&path_of("tides"), with_step("{ uses: ./.github/actions/file, with: { prefix: 'chore: tides' } }"))
        .write(&path_of("winds"), with_step("{ uses: ./.github/actions/file, with: { prefix: 'chore: winds' } }"))
        .write(&path_of("feeds"), with_step("uses: stefanzweifel/git-auto-commit-action@v5"))
        .write(
            &path_of("release"),
            "on: push\njobs:\n  a:\n    steps:\n      - run: git commit -m 'chore: tides release'\n",
        );
    commit(&repo, "06-01", PERSON, "Add jobs", &[]);
    commit(&repo, "06-20", BOT, "Papers of 2026-06-20", &[("papers/2026-W25.md", "a")]);
    commit(&repo, "06-21", BOT, "价格 06-21", &[("价格/06-21.md", "a")]);
    commit(&repo, "06-22", BOT, "chore: tides 2026-06-22 (#8)", &[("sea/tides.md", "a")]);
    commit(&repo, "06-23", BOT, "chore: winds 2026-06-23 [skip ci]", &[("sea/winds.md", "a")]);
    commit(&repo, "06-24", BOT, "chore: tides release", &[("VERSION", "a")]);
    commit(&repo, "06-25", PERSON, "Apply automatic changes", &[("feed.xml", "a")]);
    commit(&repo, "06-26", PERSON, "chore: tides need a legend", &[("legend.md", "a")]);
    let expected = [
        ("papers", "papers/2026-W25.md"),
        ("prices", "价格/06-21.md"),
        ("tides", "sea/tides.md"),
        ("winds", "sea/winds.md"),
        ("feeds", "feed.xml"),
    ];
    for (job, output) in expected {
        assert_eq!(outputs(&repo, job), [output], "{job}");
    }
}

#[test]
fn a_shared_subject_is_settled_by_files_then_by_the_hour() {
    let staging = |folder| format!("git add {folder}\ngit commit -m 'Update data'");
    let repo = with_daily(&[("rain", &staging("rain/")), ("snow", &staging("snow/")), ("dawn", &staging("."))]);
    repo.write(&path_of("dusk"), workflow("0 18 * * *", &staging(".")));
    commit(&repo, "06-01", PERSON, "Add a job", &[]);
    commit(&repo, "06-20T06:10", BOT, "Update data", &[("snow/a.csv", "1")]);
    commit(&repo, "06-21T18:40", BOT, "Update data", &[("evening.csv", "1")]);
    commit(&repo, "06-22T06:10", BOT, "Update data", &[("unclear.csv", "1")]);
    assert_eq!(outputs(&repo, "snow"), ["snow/a.csv"]);
    assert_eq!(outputs(&repo, "dusk"), ["evening.csv"]);
    assert_eq!(outputs(&repo, "dawn"), [""; 0]);
    assert!(column(&repo, "output").contains(&"dawn unknown".to_owned()));
}

#[test]
fn a_models_subjects_and_an_older_subject_are_known_by_author_and_files() {
    let repo = with_daily(&[
        ("scout", "git config user.name scout-bot\ngit commit -m \"$(cat message)\""),
        ("brief", "git commit -m \"Morning brief $DAY\"\ngit commit -m 'Refresh the index'"),
    ]);
    commit(&repo, "06-20", "scout-bot", "Three finds about ferries", &[("finds/ferries.md", "a")]);
    commit(&repo, "06-21", BOT, "Early edition", &[("briefs/06-21.md", "a")]);
    commit(&repo, "06-22T06:01", BOT, "Morning brief 06-22", &[("briefs/06-22.md", "a")]);
    commit(&repo, "06-22T06:02", BOT, "Refresh the index", &[("index.json", "a")]);
    commit(&repo, "06-23", "dependabot[bot]", "Bump a crate", &[("Cargo.lock", "a")]);
    assert_eq!(outputs(&repo, "scout"), ["finds/ferries.md"]);
    assert_eq!(outputs(&repo, "brief"), ["briefs/06-21.md", "briefs/06-22.md", "index.json"]);
    assert_eq!(explain(&repo, "brief")["runs"].as_array().unwrap().len(), 2);
}

#[test]
fn only_a_job_that_delivers_by_commit_alone_can_be_seen_to_stop() {
    let repo = with_daily(&[
        ("digest", "git commit -m 'Daily digest'"),
        ("chat-digest", "git commit -m 'Chat digest'\ncurl \"$SLACK_WEBHOOK\""),
        ("posted-digest", "git commit -m 'Posted digest'\n./post ${{ secrets.PAPERBOY_KEY }}"),
        ("terse-digest", "git commit -m 'update'"),
        ("price-monitor", "git commit -m 'Prices have changed'"),
        ("issue-digest", "gh issue create --title Digest"),
        ("pull-digest", "git commit -m 'Pull digest'\ngh pr create --fill"),
        ("new-digest", "git commit -m 'New digest'"),
        ("rare-finds", "git commit -m 'Found something'"),
        ("uptime", "git commit -m 'Record an incident'"),
    ]);
    commit(&repo, "04-20", BOT, "Found something", &[("finds.md", "a")]);
    commit(&repo, "06-01", BOT, "Found something", &[("finds.md", "b")]);
    repo.run(&["pause", "new-digest"]).ok();
    commit(&repo, "06-02", PERSON, "Pause", &[]);
    commit(
        &repo,
        "06-28",
        PERSON,
        "Resume",
        &[(&path_of("new-digest"), &workflow("0 6 * * *", "git commit -m 'New digest'"))],
    );
    let stopped: Vec<String> = column(&repo, "output").into_iter().filter(|row| row.ends_with("stopped")).collect();
    assert_eq!(stopped, ["digest stopped"]);
    assert!(
        jobs(&repo).iter().all(|job| job["use"] == "unknown" && job["advice"].is_null() == (job["output"] != "idle"))
    );
    let idle: Vec<String> = column(&repo, "output").into_iter().filter(|row| row.ends_with("idle")).collect();
    assert_eq!(idle, ["price-monitor idle", "rare-finds idle"]);
}

#[test]
fn a_shallow_clone_is_not_silence_and_its_first_commit_wrote_nothing() {
    let repo = with_daily(&[("digest", "git commit -m 'Daily digest'"), ("notes", "git commit -m 'Daily notes'")]);
    commit(&repo, "06-29", BOT, "Daily digest", &[("digest.md", "a")]);
    commit(&repo, "06-30", BOT, "Daily notes", &[("notes.md", "a")]);
    let clone = Repo::new();
    clone.git(&["pull", "-q", "--depth=1", &format!("file://{}", repo.path().display())]);
    assert!(column(&clone, "output").contains(&"digest unknown".to_owned()));
    assert_eq!(outputs(&clone, "notes"), [""; 0]);
    let told = explain(&clone, "digest").to_string();
    assert!(told.contains("history starts on 2026-06-30"), "{told}");
}

#[test]
fn a_clone_that_has_not_pulled_is_not_silence() {
    let repo = with_daily(&[("digest", "git commit -m 'Daily digest'")]);
    repo.git(&["remote", "add", "origin", repo.path().to_str().unwrap()]);
    repo.git(&["fetch", "-q"]);
    assert_eq!(column(&repo, "output"), ["digest stopped"]);
    let fetched = std::fs::File::options().write(true).open(repo.path().join(".git/FETCH_HEAD")).unwrap();
    fetched.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(column(&repo, "output"), ["digest unknown"]);
}

#[test]
fn the_settings_name_jobs_by_subject_or_by_files() {
    let repo = with_daily(&[("briefs", "git commit -m \"Briefs for $DAY\"")]);
    let settings =
        "jobs:\n  laptop: { commits: 'notes *:', outputs: notes }\n  asia: { outputs: 'briefs/asia-*.md' }\n";
    commit(&repo, "06-01", PERSON, "Name jobs", &[(SETTINGS, settings)]);
    commit(&repo, "06-20", PERSON, "[auto] Notes 06-20: ferries", &[("notes/a.md", "a"), ("scratch.txt", "a")]);
    commit(&repo, "06-21", PERSON, "My own", &[("notes/b.md", "a")]);
    commit(&repo, "06-22", BOT, "Briefs for 06-22", &[("briefs/asia-22.md", "a"), ("briefs/europe-22.md", "a")]);
    assert_eq!(outputs(&repo, "laptop"), ["notes/a.md"]);
    assert_eq!(outputs(&repo, "asia"), ["briefs/asia-22.md"]);
    assert_eq!(outputs(&repo, "briefs"), ["briefs/asia-22.md", "briefs/europe-22.md"]);
}
