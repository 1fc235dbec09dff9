//! An agentic workflow's source, lock and hash. The hashes here were computed apart from the program.

use super::*;

const SOURCE: &str = ".github/workflows/ports.md";
const LOCK: &str = ".github/workflows/ports.lock.yml";
const IN_WORDS: &str = "on:\n  schedule: daily # quiet hours\n";
const HASH: &str = "949ed22bce14639662f28c8ff1d82ff1bc1e936d4d4f99976131e08c92e2abf5";
const DAILY: &str = "  schedule:\n    - cron: \"23 4 * * *\"  # Friendly format: daily (scattered)\n";
const WEEKLY: &str = "  schedule:\n    - cron: \"23 4 * * 1\"\n";

fn source(on: &str) -> String {
    format!("---\n{on}description: Häfen\nimports:\n  - shared/tone.md\n---\nReport on ${{{{ vars.PORT }}}}.\n")
}

fn lock(hash: &str, schedule: &str) -> String {
    format!(
        "# gh-aw-metadata: {{\"frontmatter_hash\":\"{hash}\"}}\nname: \"Ports\"\n\"on\":\n{schedule}  workflow_dispatch:\n"
    )
}

fn repo(on: &str, hash: &str) -> Repo {
    let import = "---\ntools: {}\n---\nBe brief about ${{ github.repository }}.\n";
    Repo::with(&[(SOURCE, &source(on)), (LOCK, &lock(hash, DAILY)), (".github/workflows/shared/tone.md", import)])
}

#[test]
fn slowing_changes_the_source_the_lock_and_the_hash() {
    let repo = repo(IN_WORDS, HASH);
    repo.run(&["slow", "ports"]).ok();
    assert_eq!(repo.read(SOURCE), source("on:\n  schedule: # quiet hours\n    - cron: \"23 4 * * 1\"\n"));
    assert_eq!(repo.read(LOCK), lock("878d179a9decb174ae94dcb75c0613721d9b007258ff7e52dccceae68ffd678e", WEEKLY));
    repo.run(&["slow", "ports"]).ok();
    assert!(repo.read(SOURCE).contains("    - cron: \"23 4 1 * *\"\n"));
}

#[test]
fn a_newer_hash_covers_the_imports_expressions_and_the_shortest_form_is_spelled_out() {
    let repo = repo("on: daily\n", "4198f66982631eea18192ae4a02cb3a067ee8a2a1603e8a4ba4f87764dce6420");
    repo.run(&["slow", "ports"]).ok();
    assert_eq!(repo.read(SOURCE), source(&format!("on:\n{WEEKLY}  workflow_dispatch:\n")));
    assert_eq!(repo.read(LOCK), lock("4c06c84d78dbdda40d9ba65164ac3db20999ff03e4dfa6e7352e0384bcdcee10", WEEKLY));
}

#[test]
fn a_pause_survives_the_next_compile() {
    let repo = repo(IN_WORDS, HASH);
    repo.run(&["pause", "ports"]).ok();
    let on = "on:\n  workflow_dispatch: # while paused\n  # paused: schedule: daily # quiet hours\n";
    assert_eq!(repo.read(SOURCE), source(on));
    let paused = "  # paused: schedule:\n  # paused:   - cron: \"23 4 * * *\"  # Friendly format: daily (scattered)\n";
    assert_eq!(repo.read(LOCK), lock("a6cad4f2483136ac1e4f6b06ef244c8c64b26da1e981795ec518a55f1580fe73", paused));
}

#[test]
fn a_stale_lock_or_a_missing_source_is_refused() {
    let repo = repo(IN_WORDS, HASH);
    repo.replace(".github/workflows/shared/tone.md", "tools: {}", "tools: { edit: }");
    let before = repo.files();
    for command in ["slow", "pause"] {
        repo.run(&[command, "ports"]).exits(1).says("ports.lock.yml").says("gh aw compile");
    }
    assert_eq!(repo.files(), before);
    repo.remove(SOURCE).run(&["slow", "ports"]).exits(1).says("ports.md, is missing");
}

#[test]
fn merged_pull_requests_are_known_by_their_prefix_and_silence_is_not_stopped() {
    let repo = Repo::new();
    for (name, prefix) in [("docs", "[docs] "), ("docs-auth", "[docs] auth: "), ("fixer", "fix: ")] {
        let outputs = format!("safe-outputs:\n  create-pull-request:\n    title-prefix: \"{prefix}\"\n");
        repo.write(&format!(".github/workflows/{name}.md"), format!("---\non: daily\n{outputs}---\n"));
        repo.write(&path_of(&format!("{name}.lock")), lock(HASH, DAILY));
    }
    commit(&repo, "04-01", PERSON, "Set up", &[]);
    commit(&repo, "05-01", BOT, "[docs] auth: explain tokens (#4)", &[("auth.md", "a")]);
    commit(&repo, "05-02", BOT, "[docs] Explain flags (#5)", &[("flags.md", "a")]);
    commit(&repo, "05-03", BOT, "fix: a typo (#6)", &[("usage.md", "a")]);
    commit(&repo, "05-04", PERSON, "[docs] Explain more (#7)", &[("more.md", "a")]);
    assert_eq!(outputs(&repo, "docs"), ["flags.md"]);
    assert_eq!(outputs(&repo, "docs-auth"), ["auth.md"]);
    assert_eq!(outputs(&repo, "fixer"), [""; 0]);
    assert!(jobs(&repo).iter().all(|job| job["output"] == "unknown" && job["advice"]["action"] != "slow"));
}
