//! Times an offline `report` beside `git log --name-only --no-renames`, on generated histories of 20,000 commits.
//!
//! `cargo bench --bench history`. It needs `git` and GNU `time`. `SIGNAL_VERDICT` names another binary.
#![allow(clippy::print_stdout)]

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, NaiveDate};

const COMMITS: i64 = 20_000;
const TODAY: &str = "2026-06-30";
const REPORT: [&str; 4] = ["report", "--format=json", "--today", TODAY];
/// One commit in this many is a person's.
const PERSON_EVERY: i64 = 10;

fn binary() -> String {
    std::env::var("SIGNAL_VERDICT").unwrap_or_else(|_| env!("CARGO_BIN_EXE_signal-verdict").to_owned())
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    println!("| Jobs | Days | `report` | `git log` | Ratio (at most 1) | Peak memory (under 300 MB) | |");
    println!("|--:|--:|--:|--:|--:|--:|---|");
    for (jobs, days) in [(10, 1800), (50, 360), (50, 90)] {
        let folder = tempfile::tempdir()?;
        let root = folder.path();
        generate(root, jobs, days)?;
        let result: serde_json::Value = serde_json::from_slice(&command(root, &binary(), &REPORT).output()?.stdout)?;
        let listed = result["jobs"].as_array().context("the report has no jobs")?;
        let is_right = |job: &serde_json::Value| job["output"] == "working";
        ensure!(listed.len() == usize::try_from(jobs)? && listed.iter().all(is_right), "wrong states: {result}");
        ensure!(listed.iter().any(|job| job["use"] == "used"), "no reuse was found: {result}");
        let (ours, megabytes) = measure(root, &binary(), &REPORT)?;
        let (git, _) = measure(root, "git", &["log", "--name-only", "--no-renames"])?;
        let verdict = if ours <= git && megabytes < 300.0 { "met" } else { "**missed**" };
        let [ours_ms, git_ms] = [ours * 1e3, git * 1e3];
        println!(
            "| {jobs} | {days} | {ours_ms:.0} ms | {git_ms:.0} ms | {:.2} | {megabytes:.0} MB | {verdict} |",
            ours / git
        );
    }
    Ok(())
}

fn command(root: &Path, program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    // With no token and no remote, it asks no service.
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default()).current_dir(root).args(arguments);
    command
}

/// The seconds and peak megabytes of the middle one of five runs.
fn measure(root: &Path, program: &str, arguments: &[&str]) -> Result<(f64, f64)> {
    let mut runs = Vec::new();
    for _ in 0..5 {
        let timed = command(root, "time", &["-f", "%e %M", program]).args(arguments).stdout(Stdio::null()).output();
        let told = String::from_utf8(timed.context("cannot run GNU `time`")?.stderr)?;
        let (seconds, kibibytes) = told.lines().last().and_then(|line| line.split_once(' ')).context("no timing")?;
        runs.push((seconds.parse::<f64>()?, kibibytes.parse::<f64>()? * 1024.0 / 1e6));
    }
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(runs[2])
}

fn git(root: &Path, arguments: &[&str]) -> Result<()> {
    ensure!(command(root, "git", arguments).status()?.success(), "git {arguments:?} failed");
    Ok(())
}

/// Each job adds a dated digest of 20 links to its own folder. A person's note takes a link from a recent one.
fn generate(root: &Path, jobs: i64, days: i64) -> Result<()> {
    git(root, &["init", "-qb", "main"])?;
    let mut import = command(root, "git", &["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn()?;
    let mut stream = BufWriter::new(import.stdin.take().context("git has no input")?);
    let end = TODAY.parse::<NaiveDate>()?.and_hms_opt(23, 0, 0).context("no such time")?.and_utc().timestamp();
    let link = |commit: i64, item: i64| format!("https://example.org/story/{commit}/{item}");
    let mut runs = 0;
    for number in 0..COMMITS {
        let time = end - (COMMITS - number) * days * 86_400 / COMMITS;
        let day = DateTime::from_timestamp(time, 0).context("no such time")?.date_naive();
        let (author, subject, files) = if number == 0 {
            ("Owner", "Set up".to_owned(), (0..jobs).map(workflow).collect())
        } else if number % PERSON_EVERY == 0 {
            let note = format!("Worth reading: {}\n", link(number - 1, 3));
            ("Owner", "Add a note".to_owned(), vec![(format!("notes/{}.md", number % 5000), note)])
        } else {
            runs += 1;
            let job = runs % jobs;
            let item =
                |item| format!("- [Story {item} of the day]({}) says what happened, and why.\n", link(number, item));
            let digest = (format!("digests/topic-{job}/{day}-{number}.md"), (0..20).map(item).collect());
            ("github-actions[bot]", format!("Digest of topic {job}: {day}"), vec![digest])
        };
        writeln!(stream, "commit refs/heads/main\ncommitter {author} <a@example.org> {time} +0000")?;
        writeln!(stream, "data {}\n{subject}", subject.len())?;
        for (path, text) in files {
            writeln!(stream, "M 100644 inline {path}\ndata {}\n{text}", text.len())?;
        }
    }
    drop(stream.into_inner()?);
    ensure!(import.wait()?.success(), "git fast-import failed");
    // As a clone would be packed.
    git(root, &["repack", "-adfq"])?;
    git(root, &["reset", "-q", "--hard"])
}

fn workflow(job: i64) -> (String, String) {
    let step = format!("git commit -m \"Digest of topic {job}: $(date +%F)\"");
    let text = format!(
        "on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  run:\n    steps:\n      - run: |\n          {step}\n"
    );
    (format!(".github/workflows/digest-{job}.yml"), text)
}
