//! A stand-in for GitHub on loopback: a real git server, and a stateful model of the API for pull requests.
//! `.ci/openapi` checks what passes through it against GitHub's own description.

mod actions;
mod api;
mod backend;
mod git_data;
mod jobs;
mod people;
mod shapes;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use base64::prelude::*;
use tempfile::TempDir;

pub use self::actions::{RunJob, WorkflowRun};
pub use self::git_data::SIGNER;
pub use self::jobs::{Dashboard, Item};
use super::server::{Reply, Request, Server};
use super::{Repo, Run};

pub const REPOSITORY: &str = "acme/agent";
pub const TOKEN: &str = "ghs_standInToken0123456789";

/// Sees each request first. It may act, answer by itself, or call the stand-in and spoil its answer.
type Interceptor = dyn Fn(&Hub, &Request, &dyn Fn() -> Reply) -> Reply + Send + Sync;

pub struct GitHub {
    server: Server,
    hub: Arc<Hub>,
}

/// The hosted repository and everything that GitHub knows about it.
pub struct Hub {
    folder: TempDir,
    url: OnceLock<String>,
    state: Mutex<State>,
    /// The clone in which agents and people work.
    desk: Mutex<Repo>,
    interceptor: Mutex<Option<Arc<Interceptor>>>,
}

#[derive(Default)]
pub struct State {
    pub pulls: Vec<Pull>,
    pub jobs: jobs::Jobs,
    /// The repository setting that lets Actions open pull requests is off.
    pub refuses_to_open: bool,
    /// The token lacks the `pull-requests` permission.
    pub hides_pulls: bool,
    /// The token lacks `contents: write`.
    pub read_only: bool,
    /// A ruleset requires signed commits.
    pub requires_signatures: bool,
    /// GitHub signs no commit for such a token.
    pub token_is_personal: bool,
    /// The most items on a page, whatever is asked for.
    pub page_size: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pull {
    pub number: usize,
    pub title: String,
    pub body: String,
    pub branch: String,
    pub base: String,
    pub sha: String,
    pub open: bool,
    pub merged: bool,
    pub draft: bool,
    pub from_fork: bool,
    pub labels: Vec<String>,
    pub reviewers: Vec<String>,
    pub comments: Vec<String>,
}

impl GitHub {
    /// Hosts the `main` branch of `source`, after committing whatever it has not committed.
    pub fn hosting(source: &Repo) -> Self {
        if !source.git(&["status", "--porcelain"]).is_empty() {
            source.commit_on("2026-01-01");
        }
        let hub = Arc::new(Hub {
            folder: TempDir::new().unwrap(),
            url: OnceLock::new(),
            state: Mutex::default(),
            desk: Mutex::new(Repo::new()),
            interceptor: Mutex::default(),
        });
        source.git(&["clone", "-q", "--bare", ".", hub.bare().to_str().unwrap()]);
        hub.git(&["config", "uploadpack.allowFilter", "true"]);
        hub.git(&["config", "uploadpack.allowAnySHA1InWant", "true"]);
        hub.git(&["config", "receive.autogc", "false"]);
        let shared = Arc::clone(&hub);
        let server = Server::start(move |request| shared.answer(request));
        hub.url.set(server.url()).unwrap();
        Self { server, hub }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.server.requests()
    }
}

impl std::ops::Deref for GitHub {
    type Target = Hub;

    fn deref(&self) -> &Hub {
        &self.hub
    }
}

impl Hub {
    /// `GITHUB_SERVER_URL`.
    pub fn url(&self) -> &str {
        self.url.get().unwrap()
    }

    /// `GITHUB_API_URL`, laid out as on GitHub Enterprise Server.
    pub fn api_url(&self) -> String {
        format!("{}/api/v3", self.url())
    }

    pub fn clone_url(&self) -> String {
        format!("{}/{REPOSITORY}", self.url())
    }

    /// The variables that a runner sets. The token is not among them.
    pub fn env(&self) -> [(&'static str, String); 4] {
        [
            ("GITHUB_SERVER_URL", self.url().to_owned()),
            ("GITHUB_API_URL", self.api_url()),
            ("GITHUB_REPOSITORY", REPOSITORY.to_owned()),
            ("GITHUB_REF", "refs/heads/main".to_owned()),
        ]
    }

    /// What `actions/checkout` leaves: one commit, and the token in the clone's configuration.
    pub fn checkout(&self) -> Repo {
        let repo = Repo::new();
        repo.git(&["remote", "add", "origin", &self.clone_url()]);
        let header = format!("AUTHORIZATION: basic {}", basic_credentials());
        repo.git(&["config", &format!("http.{}/.extraheader", self.url()), &header]);
        // Straight from the disk, so that the server's record holds only the product's requests.
        let source = format!("file://{}", self.bare().display());
        repo.git(&["fetch", "-q", "--depth=1", &source, "+main:refs/remotes/origin/main"]);
        repo.git(&["checkout", "-qB", "main", "refs/remotes/origin/main"]);
        repo
    }

    /// The binary in `checkout`, with a runner's variables and short waits.
    pub fn command(&self, checkout: &Repo, args: &[&str]) -> Command {
        let mut command = checkout.command(args);
        command.envs(self.env()).env("GITHUB_TOKEN", TOKEN).env("SIGNAL_VERDICT_PAUSE_MS", "1");
        command
    }

    /// One run on a new checkout.
    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(&self.checkout(), args))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn pulls(&self) -> Vec<Pull> {
        self.state().pulls.clone()
    }

    pub fn pull(&self, number: usize) -> Pull {
        self.state().pulls[number - 1].clone()
    }

    pub fn intercept(&self, interceptor: impl Fn(&Hub, &Request, &dyn Fn() -> Reply) -> Reply + Send + Sync + 'static) {
        *self.interceptor.lock().unwrap() = Some(Arc::new(interceptor));
    }

    pub fn stop_intercepting(&self) {
        *self.interceptor.lock().unwrap() = None;
    }

    pub fn bare(&self) -> PathBuf {
        self.folder.path().join(REPOSITORY)
    }

    /// Runs git in the hosted repository.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        Run::of(git_in(&self.bare()).args(args)).ok().stdout
    }

    /// Empty if the branch has no such file.
    pub fn read(&self, branch: &str, path: &str) -> String {
        Run::of(git_in(&self.bare()).args(["show", &format!("{branch}:{path}")])).stdout
    }

    pub fn tip(&self, branch: &str) -> Option<String> {
        let run = Run::of(git_in(&self.bare()).args(["rev-parse", "-q", "--verify", &format!("refs/heads/{branch}")]));
        (run.code == Some(0)).then(|| run.stdout.trim().to_owned())
    }

    pub fn branches(&self) -> Vec<String> {
        self.git(&["branch", "--format=%(refname:short)"]).lines().map(str::to_owned).collect()
    }

    /// Returns a function that puts the references and pull requests back as they are now.
    pub fn checkpoint(&self) -> impl Fn() {
        let (copy, pulls) = (Repo::new(), self.pulls());
        let bare = self.bare().display().to_string();
        copy.git(&["fetch", "-q", &bare, "+refs/*:refs/saved/*"]);
        move || {
            copy.git(&["push", "-q", "--prune", &bare, "+refs/saved/*:refs/*"]);
            self.state().pulls = pulls.clone();
        }
    }

    fn answer(&self, request: &Request) -> Reply {
        let serve = || match request.url.strip_prefix("/api/v3").or(request.url.strip_prefix("/api")) {
            Some(route) => api::answer(self, route, request),
            None => match request.url.strip_prefix("/blobs/") {
                Some(id) => self.state().jobs.blob(id, request),
                None => backend::answer(self, request),
            },
        };
        let interceptor = self.interceptor.lock().unwrap().clone();
        interceptor.map_or_else(serve, |interceptor| interceptor(self, request, &serve))
    }

    /// Open pull requests follow their branches, and close when the branch is deleted or has nothing of its own.
    fn follow_branches(&self) {
        for pull in self.state().pulls.iter_mut().filter(|pull| pull.open && !pull.from_fork) {
            match self.tip(&pull.branch) {
                Some(sha) if sha == pull.sha => {}
                Some(sha) => {
                    self.git(&["update-ref", &format!("refs/pull/{}/head", pull.number), &sha]);
                    pull.open = self.is_ahead(&sha, &pull.base);
                    pull.sha = sha;
                }
                None => pull.open = false,
            }
        }
    }

    fn is_ahead(&self, sha: &str, base: &str) -> bool {
        !self.git(&["rev-list", "-1", &format!("{base}..{sha}")]).is_empty()
    }
}

pub fn basic_credentials() -> String {
    BASE64_STANDARD.encode(format!("x-access-token:{TOKEN}"))
}

fn git_in(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    command
}
