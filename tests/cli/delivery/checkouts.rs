//! The clones that runs start in, and what they leave there.

use std::os::unix::fs::MetadataExt;

use super::*;
use crate::support::github::{TOKEN, basic_credentials};

fn forget_credentials(world: &World, checkout: &Repo) {
    checkout.git(&["config", "--unset", &format!("http.{}/.extraheader", world.url())]);
}

#[test]
fn other_staged_and_dirty_files_are_left_as_they_are() {
    let world = World::new();
    let checkout = world.checkout();
    checkout.write("staged.md", "Staged\n").git(&["add", "staged.md"]);
    checkout.write("README.md", "Dirty\n").write("memory/logs/new.md", "New\n").remove("articles/2026-05-01.md");
    let status = checkout.git(&["status", "--porcelain", "-uall"]);
    world.commit("main", |repo| _ = repo.write("added.md", "Theirs\n").remove("articles/2026-05-29.md"));

    let result = Run::of(&mut world.verdict_in(&checkout, "commit", WEEKS[0])).ok().json();
    assert_eq!(result["cited"], serde_json::json!(["tides"]), "the remote's articles count, not the disk's");
    assert_eq!(checkout.git(&["rev-parse", "HEAD", "origin/main"]), format!("{0}\n{0}\n", world.tip("main").unwrap()));
    assert_eq!(checkout.git(&["status", "--porcelain", "-uall"]), status);
    assert_eq!([checkout.read("README.md"), world.read("main", "README.md")], ["Dirty\n", "Hello\n"]);
    assert_eq!(checkout.read(STATE), world.read("main", STATE));
}

#[test]
fn a_dirty_file_that_the_run_would_change_is_refused() {
    let world = World::new();
    for (mode, path) in [("commit", STATE), ("pr", STATE), ("commit", "memory/logs/2026-05-04.md")] {
        let checkout = world.checkout();
        checkout.write(path, checkout.read(path) + "A thought\n");
        let refused = || drop(Run::of(&mut world.verdict_in(&checkout, mode, WEEKS[0])).exits(1).says(path));
        assert_eq!(world.writes_during(refused), [""; 0]);
    }
}

#[test]
fn what_a_write_left_can_be_committed() {
    let world = World::new();
    let checkout = world.checkout();
    for mode in ["write", "commit"] {
        Run::of(&mut world.verdict_in(&checkout, mode, WEEKS[0])).ok();
    }
    assert_eq!(checkout.git(&["status", "--porcelain"]), "");
    assert_eq!(weeks_in(&world.read("main", STATE)), [WEEKS[0]]);
}

#[test]
fn local_work_in_the_way_keeps_the_checkout_where_it_is() {
    let world = World::new();
    let (dirty, ahead) = (world.checkout(), world.checkout());
    dirty.write("README.md", "Mine\n");
    ahead.write("README.md", "Mine\n").commit_on(WEEKS[0]);
    world.edit("main", "README.md", "Hello", "Theirs");
    for (checkout, week, why) in
        [(dirty, WEEKS[0], "uncommitted changes in README.md"), (ahead, WEEKS[1], "not pushed")]
    {
        let before = (checkout.git(&["rev-parse", "HEAD"]), checkout.read(STATE), checkout.read("README.md"));
        Run::of(&mut world.verdict_in(&checkout, "commit", week)).ok().says(why);
        assert_eq!((checkout.git(&["rev-parse", "HEAD"]), checkout.read(STATE), checkout.read("README.md")), before);
    }
    assert_eq!(world.read("main", "README.md"), "Theirs\n");
}

#[test]
fn a_detached_head_delivers_to_the_triggering_branch_or_else_the_default() {
    let world = World::new();
    world.git(&["branch", "trial", "main"]);
    let checkout = world.checkout();
    checkout.git(&["checkout", "-q", "--detach"]);
    let branch = |week, variables: [(&str, &str); 2]| {
        Run::of(world.verdict_in(&checkout, "commit", week).envs(variables)).ok().json()["commit"]["branch"].clone()
    };
    assert_eq!(branch(WEEKS[0], [("GITHUB_REF", "refs/heads/trial"), ("GITHUB_REPOSITORY", "acme/agent")]), "trial");
    assert_eq!(branch(WEEKS[0], [("GITHUB_REF", "refs/tags/v1"), ("GITHUB_REPOSITORY", "acme/agent")]), "main");
    assert_eq!(branch(WEEKS[1], [("GITHUB_REF", "refs/heads/trial"), ("GITHUB_REPOSITORY", "acme/fleet")]), "main");
    assert_eq!(checkout.read(STATE), TRACKERS);
}

#[test]
fn the_token_is_found_wherever_a_checkout_keeps_it() {
    let world = World::new();
    let (in_config, included, in_address, nowhere) =
        (world.checkout(), world.checkout(), world.checkout(), world.checkout());
    [&included, &in_address, &nowhere].into_iter().for_each(|checkout| forget_credentials(&world, checkout));
    let file = NamedTempFile::new().unwrap();
    let header = format!("[http \"{}/\"]\n\textraheader = AUTHORIZATION: basic {}\n", world.url(), basic_credentials());
    std::fs::write(&file, header).unwrap();
    let condition = format!("includeIf.gitdir:{}/.git.path", included.path().canonicalize().unwrap().display());
    included.git(&["config", &condition, file.path().to_str().unwrap()]);
    in_address.git(&["remote", "set-url", "origin", &world.clone_url().replace("//", &format!("//{TOKEN}@"))]);

    let run = |checkout, week| {
        Run::of(world.verdict_in(checkout, "pr", week).env_remove("GITHUB_TOKEN").env_remove("GITHUB_API_URL"))
    };
    for (checkout, week) in [&in_config, &included, &in_address].into_iter().zip(WEEKS) {
        assert_eq!(run(checkout, week).ok().json()["pull_requests"][0]["number"], 1);
    }
    run(&nowhere, WEEKS[3]).exits(1).says("set GITHUB_TOKEN");
}

#[test]
fn a_clone_over_ssh_is_delivered_over_http() {
    let world = World::new();
    let checkout = world.checkout();
    checkout.git(&["remote", "set-url", "origin", "git@127.0.0.1:acme/agent.git"]);
    assert_eq!(outcomes(&Run::of(&mut world.verdict_in(&checkout, "pr", WEEKS[0])).ok().json()), ["state opened"]);
}

#[test]
fn a_full_clone_stays_full() {
    let world = World::new();
    world.verdict("pr", DEADLINE);
    let checkout = world.checkout();
    checkout.git(&["fetch", "-q", "--unshallow", &format!("file://{}", world.bare().display())]);
    Run::of(&mut world.verdict_in(&checkout, "pr", WEEKS[3])).ok();
    assert_eq!(checkout.git(&["rev-parse", "--is-shallow-repository"]), "false\n");
    assert_eq!(weeks_in(&world.read(STANDING, STATE)), WEEKS[2..4]);
}

#[test]
fn sparse_and_partial_clones_are_refused_with_the_remedy() {
    let world = World::new();
    let (sparse, partial) = (world.checkout(), Repo::new());
    sparse.git(&["sparse-checkout", "set", "memory"]);
    Run::of(&mut world.verdict_in(&sparse, "commit", WEEKS[0])).exits(1).says("git sparse-checkout disable");
    std::fs::remove_dir_all(partial.path().join(".git")).unwrap();
    partial.git(&["clone", "-q", "--filter=blob:none", &format!("file://{}", world.bare().display()), "."]);
    Run::of(&mut world.verdict_in(&partial, "commit", WEEKS[0])).exits(1).says("clone without `--filter`");
}

/// Only root can give files away, so for anyone else this shows no more than that the owner is kept.
#[test]
fn every_file_keeps_the_workspaces_owner() {
    let world = World::new();
    for (mode, week) in [("write", WEEKS[0]), ("commit", DEADLINE), ("pr", WEEKS[3])] {
        let checkout = world.checkout();
        world.commit("main", |repo| _ = repo.write(&format!("{mode}/deep/file.md"), "New\n"));
        if checkout.path().metadata().unwrap().uid() == 0 {
            Run::of(Command::new("chown").args(["-R", "1001:1001"]).arg(checkout.path())).ok();
        }
        assert_eq!(Run::of(&mut world.verdict_in(&checkout, mode, week)).ok().stderr, "");
        let owner = checkout.path().metadata().unwrap().uid().to_string();
        assert_eq!(Run::of(Command::new("find").arg(checkout.path()).args(["!", "-user", &owner])).ok().stdout, "");
    }
}

#[test]
fn line_endings_follow_gitattributes_and_never_count_as_a_persons_changes() {
    for (attributes, committed) in [("*.md text eol=crlf\n", "\n"), ("*.md text\n", "\r\n")] {
        let world = World::new();
        world.commit("main", |repo| _ = repo.write(STATE, TRACKERS.replace('\n', committed)));
        world.work_on("main", |repo| {
            repo.write(".gitattributes", attributes).git(&["add", ".gitattributes"]);
            repo.git(&["commit", "-qm", "Set line endings"]);
        });
        let checkout = world.checkout();
        checkout.write(STATE, checkout.read(STATE));
        for (mode, week) in [("write", WEEKS[0]), ("commit", WEEKS[0]), ("commit", WEEKS[1])] {
            assert_eq!(Run::of(&mut world.verdict_in(&checkout, mode, week)).ok().stderr, "", "{attributes}");
        }
        let state = world.read("main", STATE);
        assert_eq!(state, state.replace('\r', "").replace('\n', committed));
        assert_eq!(checkout.read(STATE), state.replace('\r', "").replace('\n', "\r\n"));
    }
}

#[test]
fn a_damaged_clone_is_explained_with_a_remedy() {
    let world = World::new();
    let checkout = world.checkout();
    let blob = checkout.git(&["rev-parse", &format!("HEAD:{STATE}")]);
    checkout.remove(&format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim()));
    let run = Run::of(&mut world.verdict_in(&checkout, "commit", WEEKS[0])).exits(1).says("git fsck");
    assert!(!run.stderr.contains("class="), "{}", run.stderr);
}

#[test]
fn a_shallow_clone_is_deepened_or_says_how_far_it_goes() {
    let workflow = "on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  digest:\n    runs-on: ubuntu-latest\n    steps:\n      \
                    - run: git commit -am 'Daily digest' && git push\n";
    let source = Repo::with(&[(".github/workflows/digest.yml", workflow)]);
    for week in WEEKS {
        source.write("digest.md", week).commit_on(week);
    }
    let github = GitHub::hosting(&source);
    let checkout = github.checkout();
    let report = || Run::of(&mut github.command(&checkout, &["report", "--today", WEEKS[4]])).ok();
    github.intercept(|_, request, serve| match request.url.contains("/info/refs") {
        true => crate::support::server::Reply::new(503, ""),
        false => serve(),
    });
    report().says(&format!("goes back only to {}", WEEKS[4]));
    github.stop_intercepting();
    report();
    assert_eq!(checkout.git(&["rev-list", "--count", "HEAD"]), "5\n");
}
