//! What agents and people do to the hosted repository.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::Hub;
use crate::support::Repo;

/// Only pushes over HTTP have a `REMOTE_USER`, so people still get through.
const PROTECTION: &str = r#"#!/bin/sh
[ -n "$REMOTE_USER" ] && grep -q ' refs/heads/main$' || exit 0
echo "error: GH006: Protected branch update failed for refs/heads/main." >&2
echo "error: Changes must be made through a pull request." >&2
exit 1
"#;

impl Hub {
    /// Someone commits what `edit` does to a branch, and pushes.
    pub fn commit(&self, branch: &str, edit: impl FnOnce(&Repo)) {
        self.work_on(branch, |desk| {
            edit(desk);
            desk.git(&["add", "-A"]);
            desk.git(&["commit", "-qm", "Work", "--allow-empty"]);
        });
    }

    /// Someone runs git on a branch, with every branch at hand as `origin/NAME`, and pushes whatever results.
    pub fn work_on(&self, branch: &str, work: impl FnOnce(&Repo)) {
        let (desk, bare) = (self.desk.lock().unwrap(), self.bare().display().to_string());
        desk.git(&["fetch", "-q", &bare, "+refs/heads/*:refs/remotes/origin/*"]);
        desk.git(&["checkout", "-qf", "--detach", &format!("origin/{branch}")]);
        let lease = format!("--force-with-lease={branch}:origin/{branch}");
        work(&desk);
        desk.git(&["push", "-q", &lease, &bare, &format!("HEAD:refs/heads/{branch}")]);
        self.follow_branches();
    }

    /// Panics if the pull request conflicts with its base.
    pub fn merge(&self, number: usize) {
        self.land(number, "--no-ff");
    }

    pub fn squash(&self, number: usize) {
        self.land(number, "--squash");
    }

    fn land(&self, number: usize, how: &str) {
        let pull = self.pull(number);
        assert!(pull.open, "#{number} is not open");
        self.commit(&pull.base, |desk| drop(desk.git(&["merge", "-q", "--no-commit", how, &pull.sha])));
        self.close(number);
        self.state().pulls[number - 1].merged = true;
    }

    pub fn close(&self, number: usize) {
        self.state().pulls[number - 1].open = false;
    }

    pub fn delete_branch(&self, branch: &str) {
        self.git(&["branch", "-qD", branch]);
        self.follow_branches();
    }

    /// From now on `main` takes changes only through pull requests.
    pub fn protect(&self) {
        self.before_receiving(PROTECTION);
    }

    /// Installs a `pre-receive` hook.
    pub fn before_receiving(&self, script: &str) {
        let hook = self.bare().join("hooks/pre-receive");
        fs::create_dir_all(hook.parent().unwrap()).unwrap();
        fs::write(&hook, script).unwrap();
        fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    }
}
