//! The real image. `.ci/container` builds it, starts a container engine, and runs these tests.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use super::*;
use crate::people;
use crate::support::SETTINGS;
use crate::support::github::REPOSITORY;
use crate::support::server::{Reply, Server};

const RUNNER_USER: &str = "1001:1001";
const AUTHORITIES: &str = "/etc/ssl/certs/ca-certificates.crt";

fn from_script(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run .ci/container"))
}

/// The container runs as root, and the checkout is someone else's.
fn hand_to_runner(checkout: &Repo) -> u32 {
    let owner = || checkout.path().metadata().unwrap().uid();
    if owner() == 0 {
        Run::of(Command::new("chown").args(["-R", RUNNER_USER]).arg(checkout.path())).ok();
    }
    owner()
}

#[track_caller]
fn assert_owned_by(checkout: &Repo, owner: u32) {
    let strays = Run::of(Command::new("find").arg(checkout.path()).args(["!", "-uid", &owner.to_string()])).ok();
    assert_eq!(strays.stdout, "");
}

/// The action as a release tags it. The examples name no day, so it becomes the input's default.
fn action_as_of(today: &str) -> Repo {
    let action = Repo::with(&[("action.yml", include_str!("../../../action.yml"))]);
    action.replace("action.yml", "\n  today:\n", &format!("\n  today:\n    default: \"{today}\"\n"));
    let mut pin = Command::new(in_project(".github/pin-image"));
    Run::of(pin.arg(from_script("IMAGE")).arg(action.path().join("action.yml"))).ok();
    action
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Has `act` run an example workflow, or one at an absolute path, and gives its log. `event` may be followed by its inputs.
#[track_caller]
fn act(github: &GitHub, chat: &Server, example: &str, event: &str, today: &str) -> String {
    let checkout = github.checkout();
    let owner = hand_to_runner(&checkout);
    let action = action_as_of(today);
    let mut act = Command::new("act");
    act.current_dir(checkout.path()).env("ACT_DISABLE_VERSION_CHECK", "1").args(event.split(' ')).arg("--workflows");
    act.arg(in_project("examples/workflows").join(example));
    act.args(["--platform", &format!("ubuntu-latest={}", from_script("JOB_IMAGE"))]);
    act.args(["--local-repository", &format!("signal-verdict/signal-verdict@v1={}", action.path().display())]);
    act.args(["--pull=false", "--bind", "--action-offline-mode", "--no-cache-server"]);
    act.args([
        "--container-daemon-socket",
        "-",
        "--artifact-server-addr",
        "127.0.0.1",
        "--cache-server-addr",
        "127.0.0.1",
    ]);
    act.args(["--github-instance", github.url().trim_start_matches("http://")]);
    let graphql = ("GITHUB_GRAPHQL_URL", format!("{}/api/graphql", github.url()));
    for (name, value) in github.env().into_iter().chain([graphql]) {
        act.args(["--env", &format!("{name}={value}")]);
    }
    act.args(["--secret", &format!("GITHUB_TOKEN={TOKEN}")]);
    act.args(["--secret", &format!("SLACK_WEBHOOK_URL={}/hook", chat.url())]);
    let run = Run::of(&mut act).ok();
    assert_owned_by(&checkout, owner);
    assert!(run.stdout.contains("Job succeeded") && !run.stdout.contains(TOKEN), "{}", run.stdout);
    run.stdout
}

fn chat() -> Server {
    Server::replying(vec![Reply::new(200, "ok")])
}

#[test]
#[ignore = "needs the image and act"]
fn the_weekly_example_takes_a_tracker_from_pending_to_a_merged_demotion() {
    let (github, chat) = (GitHub::hosting(&fleet()), chat());
    let weekly = |event, today| act(&github, &chat, "weekly.yml", event, today);
    let status = || {
        let state = github.read("main", STATE);
        let row = state.lines().find(|line| line.starts_with("| moon-watch")).unwrap();
        row.split('|').skip(4).map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned()
    };

    let log = weekly("workflow_dispatch", PENDING_DAY);
    assert!(log.contains(r#"::set-output:: uncited=["moon-watch"]"#) && log.contains("Summary"));
    assert_eq!((status().as_str(), github.pulls().len(), chat.requests().len()), ("pending 0 1", 0, 1));

    weekly("schedule", DEADLINE);
    let pull = github.pull(1);
    assert_eq!((status().as_str(), chat.requests().len()), ("demote 0 2", 2));
    assert!(pull.open && pull.labels == ["needs-review"]);
    assert_eq!(github.read("main", "aeon.yml"), SCHEDULES);

    // An edit to the next line would make the pull request conflict, so the push rebuilds it.
    github.commit("main", |desk| _ = desk.replace("aeon.yml", "0 6 * * *", "0 5 * * *"));
    weekly("push", "2026-03-17");
    github.merge(1);
    let demoted = SCHEDULES.replace("0 6 * * *", "0 5 * * *").replace("30 7 * * *", "30 7 1 * *");
    assert_eq!((github.read("main", "aeon.yml"), chat.requests().len()), (demoted, 2));

    weekly("schedule", "2026-03-23");
    let state = github.read("main", STATE);
    let (_, queue) = state.split_once("## Demotion Queue").unwrap();
    assert!(queue.contains("done 2026-03-23 (pull request #1)"), "{state}");
    assert_eq!(github.pulls().len(), 1);
}

#[test]
#[ignore = "needs the image and act"]
fn the_review_and_check_examples_leave_the_branch_alone() {
    let (github, chat) = (GitHub::hosting(&fleet()), chat());
    let tip = github.tip("main");
    act(&github, &chat, "review.yml", "schedule", PENDING_DAY);
    assert!(act(&github, &chat, "check.yml", "pull_request", PENDING_DAY).contains("::set-output:: error-count=0"));
    assert_eq!(github.tip("main"), tip);
    assert!(github.read(&github.pull(1).branch, STATE).contains(&format!("- {PENDING_DAY}: ")));
}

/// TLS in front of a plain server, with a certificate for `localhost` from the script's own authority.
struct Tls {
    proxy: Child,
    url: String,
}

impl Tls {
    fn before(plain_url: &str) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let (port, folder) = (address.port(), from_script("CERTIFICATES"));
        let listen =
            format!("OPENSSL-LISTEN:{port},bind=127.0.0.1,fork,verify=0,cert={folder}/site.pem,key={folder}/site.key");
        let forward = plain_url.replace("http://", "TCP:");
        let proxy = Command::new("socat").args([listen, forward]).stderr(Stdio::null()).spawn().unwrap();
        let pause = || std::thread::sleep(std::time::Duration::from_millis(50));
        assert!((0..600).any(|_| TcpStream::connect(address).inspect_err(|_| pause()).is_ok()));
        Self { proxy, url: format!("https://localhost:{port}") }
    }
}

impl Drop for Tls {
    fn drop(&mut self) {
        let _ = self.proxy.kill().and_then(|()| self.proxy.wait());
    }
}

/// A review and a withdrawal make every kind of call.
#[test]
#[ignore = "needs the image and socat"]
fn every_client_trusts_the_images_authorities_and_no_other() {
    let (github, chat) = (GitHub::hosting(&fleet()), chat());
    github.commit("main", |desk| _ = desk.write(SETTINGS, "delivery:\n  reviewers: [octocat]\n"));
    let (secure_github, secure_chat) = (Tls::before(github.url()), Tls::before(&chat.url()));
    let run = |options: &[&str], today: &str| {
        let checkout = github.checkout();
        checkout.git(&["remote", "set-url", "origin", &format!("{}/{REPOSITORY}", secure_github.url)]);
        checkout.git(&["checkout", "-q", "--detach"]);
        let owner = hand_to_runner(&checkout);
        let mut engine = Command::new(from_script("CONTAINER_ENGINE"));
        engine.args(["run", "--rm", "--network=host", "--workdir=/github/workspace"]).args(options);
        engine.arg(format!("--volume={}:/github/workspace", checkout.path().display()));
        let inputs = [("INPUT_TOKEN", TOKEN), ("INPUT_TODAY", today), ("SLACK_WEBHOOK_URL", &secure_chat.url)];
        let runner = github.env().map(|(name, value)| (name, value.replace(github.url(), &secure_github.url)));
        for (name, value) in runner.iter().map(|(name, value)| (*name, value.as_str())).chain(inputs) {
            engine.arg(format!("--env={name}={value}"));
        }
        let run = Run::of(engine.args([&from_script("IMAGE"), "action"]));
        assert_owned_by(&checkout, owner);
        run
    };

    let distrustful = run(&[], DEADLINE).exits(1);
    assert!(distrustful.stdout.contains("certificate") && github.requests().is_empty(), "{}", distrustful.stdout);
    let mounted_at = |path: &str| format!("--volume={}/authority.pem:{path}:ro", from_script("CERTIFICATES"));
    run(&[&mounted_at(AUTHORITIES)], DEADLINE).ok();
    assert_eq!((github.pulls().len(), chat.requests().len()), (1, 1));

    let cited = "# Sky\n\nThe lunar eclipse lasted 94 minutes, so the observatory kept its doors open past midnight.\n";
    github.commit("main", |desk| _ = desk.write("articles/2026-03-20.md", cited));
    run(&[&mounted_at("/private.pem"), "--env=SSL_CERT_FILE=/private.pem"], "2026-03-23").ok();
    let pull = github.pull(1);
    assert_eq!((pull.open, pull.reviewers.len(), pull.comments.len(), chat.requests().len()), (false, 1, 1, 2));
}

/// On the demo, or on the agent's repository that `NEW_USER_REPOSITORY` names.
#[test]
#[ignore = "needs the image and act"]
fn a_new_user_gets_from_the_readme_to_a_first_verdict() {
    let source = Repo::from_fixtures(&[&std::env::var("NEW_USER_REPOSITORY").unwrap_or("demo".to_owned())]);
    let _ = fs::remove_file(source.path().join(STATE));
    let logs = source.files().into_keys().filter(|path| path.starts_with("memory/logs"));
    let today = logs.filter_map(|path| path.file_stem()?.to_str()?.parse::<chrono::NaiveDate>().ok()).max().unwrap();
    let pasted = readmes_workflow();
    let (github, chat, workflow) = (GitHub::hosting(&source), chat(), pasted.path().join("pasted.yml"));
    let run = |event| act(&github, &chat, workflow.to_str().unwrap(), event, &today.to_string());

    let tip = github.tip("main");
    run("workflow_dispatch --input command=init");
    assert_eq!(github.tip("main"), tip);
    github.merge(1);
    let log = run("schedule");
    assert!(log.contains("Summary") && log.contains(r#"::set-output:: cited=[""#), "{log}");
    assert!(github.read("main", STATE).contains(&format!("- {today}: ")));
}

#[test]
#[ignore = "needs the image and act"]
fn the_readmes_workflow_judges_a_repository_with_no_aeon() {
    let (github, chat, pasted) = (people::ignored(), chat(), readmes_workflow());
    let run = || act(&github, &chat, pasted.path().join("pasted.yml").to_str().unwrap(), "schedule", people::TODAY);
    let (tip, dashboard) = (github.tip("main"), || github.state().jobs.dashboards[0].body.clone());
    github.before_receiving(people::NO_WORKFLOWS);
    run();
    assert!(github.pulls().is_empty() && dashboard().contains("+    - cron: '0 6 * * 1'"), "{}", dashboard());
    github.before_receiving("#!/bin/sh\n");
    run();
    assert_eq!(github.pull(1).title, "Slow digest: nobody uses its output");
    assert!(dashboard().contains("/pull/1") && github.state().jobs.dashboards.len() == 1 && github.tip("main") == tip);
}

fn readmes_workflow() -> Repo {
    let (_, readme) = include_str!("../../../README.md").split_once("```yaml\n").unwrap();
    Repo::with(&[("pasted.yml", readme.split_once("```").unwrap().0)])
}
