//! Remotes that are not GitHub, and no remote at all.

use super::*;

fn verdict(repo: &Repo, mode: &str, day: &str) -> Run {
    repo.run(&["verdict", "--deliver", mode, "--today", day, "--format", "json"])
}

/// A clone, and the folder of its bare remote.
pub fn with_folder_remote() -> (Repo, tempfile::TempDir) {
    let (repo, remote) = (agent(), tempfile::TempDir::new().unwrap());
    let path = remote.path().to_str().unwrap();
    repo.git(&["clone", "-q", "--bare", ".", path]);
    repo.git(&["remote", "add", "origin", path]);
    (repo, remote)
}

#[test]
fn a_folder_gets_the_commit_and_a_branch_for_each_proposal() {
    let (repo, _remote) = with_folder_remote();
    repo.write("README.md", "Pushed by someone else\n").commit_on(DEADLINE).git(&["push", "-q", "origin", "main"]);
    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    let run = verdict(&repo, "commit", DEADLINE).ok().says(&format!("review and merge the branch {DEMOTE_COMETS}"));
    assert_eq!(outcomes(&run.json()), ["demote/comets branch-only", "demote/quakes branch-only"]);
    repo.git(&["fetch", "-q"]);
    assert_eq!(repo.git(&["rev-parse", "HEAD"]), repo.git(&["rev-parse", "origin/main"]));
    assert_eq!(
        (weeks_in(&repo.read(STATE)), &repo.read("README.md")[..]),
        (vec![DEADLINE], "Pushed by someone else\n")
    );

    repo.git(&["merge", "-q", &format!("origin/{DEMOTE_COMETS}")]);
    publish(&repo, "2026-05-20", "aftershock");
    repo.commit_on(WEEKS[3]).git(&["push", "-q", "origin", "main"]);
    verdict(&repo, "commit", WEEKS[3]).ok();
    assert!(!repo.git(&["ls-remote", "origin"]).contains(DEMOTE_QUAKES));
}

#[test]
fn weeks_wait_on_a_branch_until_it_is_merged_or_squashed() {
    for how in ["--no-ff", "--squash"] {
        let (repo, _remote) = with_folder_remote();
        WEEKS[..2].iter().for_each(|week| drop(verdict(&repo, "pr", week).ok()));
        repo.git(&["fetch", "-q"]);
        repo.git(&["merge", "-q", "--no-commit", how, &format!("origin/{STANDING}")]);
        repo.commit_on(WEEKS[1]).git(&["push", "-q", "origin", "main"]);
        verdict(&repo, "commit", DEADLINE).ok();
        assert_eq!(weeks_in(&repo.read(STATE)), WEEKS[..3]);
        assert!(!repo.git(&["ls-remote", "origin"]).contains(STANDING));
    }
}

#[test]
fn without_a_remote_the_commit_and_branches_stay_in_the_clone() {
    let repo = agent();
    repo.git(&["config", "user.name", "Operator"]);
    repo.git(&["config", "user.email", "operator@example.org"]);
    repo.write("staged.md", "Staged\n").git(&["add", "staged.md"]);
    assert_eq!(verdict(&repo, "commit", DEADLINE).ok().json()["commit"]["pushed"], false);
    assert_eq!(
        repo.git(&["show", "--name-only", "--format=%an"]),
        format!("Operator\n\nmemory/logs/{DEADLINE}.md\n{STATE}\n")
    );
    assert_eq!(repo.git(&["status", "--porcelain"]), "A  staged.md\n");
    assert_eq!(repo.git(&["diff", "--name-only", "main", DEMOTE_COMETS]), "aeon.yml\n");
    assert_eq!(repo.json(&["sync", "--today", DEADLINE])["open"], 2);
    let preview = repo.json(&["sync", "--deliver", "dry-run", "--today", DEADLINE]);
    assert_eq!(preview["due"], serde_json::json!(["demote/comets", "demote/quakes"]));
}

#[test]
fn a_checked_out_branch_of_ours_is_not_moved() {
    let repo = agent();
    verdict(&repo, "commit", DEADLINE).ok();
    let elsewhere = tempfile::TempDir::new().unwrap();
    repo.git(&["worktree", "add", "-q", elsewhere.path().to_str().unwrap(), DEMOTE_COMETS]);
    let tip = repo.git(&["rev-parse", DEMOTE_COMETS]);
    repo.replace("aeon.yml", "0 6", "5 6").commit_on(DEADLINE);
    verdict(&repo, "commit", DEADLINE).exits(1).says("checked out");
    assert_eq!(repo.git(&["rev-parse", DEMOTE_COMETS]), tip);
}

#[test]
fn what_cannot_be_delivered_to_is_refused_with_the_remedy() {
    let refused = |prepare: &dyn Fn(&Repo, &std::path::Path), remedy: &str| {
        let (repo, remote) = with_folder_remote();
        prepare(&repo, remote.path());
        verdict(&repo, "commit", WEEKS[0]).exits(1).says(remedy);
        assert_eq!(repo.read(STATE), TRACKERS);
    };
    let set_url = |repo: &Repo, address: &str| drop(repo.git(&["remote", "set-url", "origin", address]));
    refused(&|repo, _| drop(repo.git(&["checkout", "-qb", "new"])), "git push -u origin new");
    refused(&|repo, _| set_url(repo, "ssh://127.0.0.1/agent"), "give it an HTTPS address");
    refused(&|repo, _| set_url(repo, "../missing"), "git remote set-url");
    refused(&|repo, _| set_url(repo, "."), "use a bare remote");
    refused(&|repo, _| _ = repo.write(".git/shallow", repo.git(&["rev-parse", "HEAD"])), "git fetch --unshallow");
    refused(&|_, remote| std::fs::write(remote.join("hooks/pre-receive"), "").unwrap(), "serve it over HTTP");
    refused(&|repo, _| std::fs::remove_dir_all(repo.path().join(".git")).unwrap(), "use `--deliver write`");
}
