//! The token of `gh`. Both the program and its files are stand-ins.

use std::os::unix::fs::PermissionsExt;

use super::{TODAY, ignored};
use crate::support::github::{GitHub, TOKEN};
use crate::support::{Repo, Run};

/// What `explain` says of the digest's use, in a clone with no token of its own.
fn use_with(github: &GitHub, variables: &[(&str, &std::path::Path)]) -> String {
    let clone = github.checkout();
    clone.git(&["config", "--unset", &format!("http.{}/.extraheader", github.url())]);
    let mut command = github.command(&clone, &["explain", "digest", "--today", TODAY, "--format", "json"]);
    let run = Run::of(command.env_remove("GITHUB_TOKEN").envs(variables.iter().copied())).ok();
    assert!(!run.stdout.contains(TOKEN) && !run.stderr.contains(TOKEN));
    run.json()["use"].as_str().unwrap().to_owned()
}

#[test]
fn gh_lends_its_token_for_the_repositorys_host_alone() {
    let github = ignored();
    let own = github.url().trim_start_matches("http://");
    for (host, expected) in [("other.example.org", "unknown"), (own, "unused")] {
        let program = format!("#!/bin/sh\n[ \"$*\" = 'auth token --hostname {host}' ] && echo {TOKEN}\n");
        let gh = Repo::with(&[("gh", &program), ("hosts.yml", &format!("{host}:\n  oauth_token: {TOKEN}\n"))]);
        let path = gh.path().join("gh");
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
        assert_eq!(use_with(&github, &[("GH_PATH", &path)]), expected, "the program, for {host}");
        assert_eq!(use_with(&github, &[("GH_CONFIG_DIR", gh.path())]), expected, "its file, for {host}");
        assert_eq!(github.requests().is_empty(), host != own);
    }
}
