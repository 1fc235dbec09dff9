//! Times `verdict` and `backtest` beside ripgrep, as whole processes, on generated repositories.
//!
//! `cargo bench --bench scale [-- FOLDER]`. It needs `rg` and GNU `time`, and about 1 GB of disk. The
//! repositories are kept if a folder is given.
#![allow(clippy::print_stdout)]

mod generate;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use chrono::Days;
use generate::{Generated, Shape, TODAY};

const BINARY: &str = env!("CARGO_BIN_EXE_signal-verdict");
const VERDICT: &[&str] = &["verdict", "--deliver=dry-run"];
const BACKTEST: &[&str] = &["backtest"];

/// Medians, in seconds.
struct Times {
    verdict: f64,
    verdict_baseline: f64,
    backtest: f64,
    backtest_baseline: f64,
    floor: f64,
    peak_megabytes: f64,
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let folder = std::env::args()
        .skip(1)
        .find(|argument| argument != "--bench")
        .map_or(scratch.path().to_owned(), PathBuf::from);
    println!("| Repository | Trackers | Text | `verdict` | Baseline | `backtest` | Baseline | Floor | Peak memory |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let row = |label: &str, history, density, trackers| -> Result<Times> {
        let root = folder.join(format!("history{history}-density{density}-trackers{trackers}"));
        let repository = generate::repository(&root, Shape { history, density, trackers })?;
        let times = measure(&repository)?;
        let seconds = [times.verdict, times.verdict_baseline, times.backtest, times.backtest_baseline, times.floor];
        let cells = seconds
            .map(|seconds| if seconds < 1.0 { format!("{:.0} ms", seconds * 1e3) } else { format!("{seconds:.1} s") });
        println!(
            "| {label} | {trackers} | {} MB | {} | {:.0} MB |",
            repository.bytes / 1_000_000,
            cells.join(" | "),
            times.peak_megabytes
        );
        Ok(times)
    };
    let base = row("1×", 1, 1, 50)?;
    let (long, longest) = (row("10× the history", 10, 1, 50)?, row("100× the history", 100, 1, 50)?);
    let (dense, many) = (row("10× the articles a day", 1, 10, 50)?, row("1×", 1, 1, 500)?);
    let largest = row("100× the history", 100, 1, 500)?;

    let worst = |ratio: fn(&Times) -> f64| [&base, &long, &longest].into_iter().map(ratio).fold(0.0, f64::max);
    let growth = |from: &Times, to: &Times| (to.verdict / from.verdict).max(to.backtest / from.backtest);
    let targets = [
        ("`verdict` ÷ baseline", worst(|times| times.verdict / times.verdict_baseline), 1.0),
        ("`verdict`, 100× the history ÷ 1×", longest.verdict / base.verdict, 2.0),
        ("`backtest` ÷ baseline", worst(|times| times.backtest / times.backtest_baseline), 0.5),
        ("`backtest` ÷ floor", worst(|times| times.backtest / times.floor), 10.0),
        (
            "Time for 10× the articles",
            growth(&base, &long).max(growth(&long, &longest)).max(growth(&base, &dense)),
            12.0,
        ),
        ("Time for 10× the trackers", growth(&base, &many).max(growth(&longest, &largest)), 12.0),
        ("Peak memory at 100×, in MB", longest.peak_megabytes.max(largest.peak_megabytes), 500.0),
    ];
    println!("\n| Worst case of | Measured | At most | |\n|---|--:|--:|---|");
    for (name, measured, most) in targets {
        println!("| {name} | {measured:.2} | {most} | {} |", if measured <= most { "met" } else { "**missed**" });
    }
    Ok(())
}

fn measure(repository: &Generated) -> Result<Times> {
    let recent = repository.files.iter().filter(|(day, _)| *day > TODAY - Days::new(14));
    let recent: Vec<&str> = recent.map(|(_, path)| path.as_str()).collect();
    let everything = ["articles", "memory/logs"];
    let baseline =
        |paths: &[&str]| repository.keywords.iter().try_for_each(|keywords| ripgrep(repository, keywords, paths));
    let checked = ours(repository, Command::new(BINARY), VERDICT).arg("--format=json").output()?;
    let result: serde_json::Value = serde_json::from_slice(&checked.stdout)?;
    ensure!(result["cited"].as_array().is_some_and(|cited| !cited.is_empty()), "the run found nothing: {result}");
    Ok(Times {
        verdict: median(|| finish(&mut ours(repository, Command::new(BINARY), VERDICT)))?,
        verdict_baseline: median(|| baseline(&recent))?,
        backtest: median(|| finish(&mut ours(repository, Command::new(BINARY), BACKTEST)))?,
        backtest_baseline: median(|| baseline(&everything))?,
        floor: median(|| ripgrep(repository, &repository.keywords.concat(), &everything))?,
        peak_megabytes: peak_megabytes(repository)?,
    })
}

fn ours(repository: &Generated, mut command: Command, arguments: &[&str]) -> Command {
    command.current_dir(&repository.root).args(arguments).arg(format!("--today={TODAY}"));
    command
}

fn finish(command: &mut Command) -> Result<()> {
    ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(())
}

/// What an operator would script. It exits with 1 when nothing matches.
fn ripgrep(repository: &Generated, keywords: &[String], paths: &[&str]) -> Result<()> {
    let mut command = Command::new("rg");
    command.args(["-i", "-w", "-F", "-c"]).args(keywords.iter().flat_map(|keyword| ["-e", keyword])).args(paths);
    let output = command.current_dir(&repository.root).output().context("cannot run `rg`")?;
    ensure!(matches!(output.status.code(), Some(0 | 1)), "`rg` failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// Of up to 21 runs, or as many as start within 5 seconds.
fn median(mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    let (began, mut seconds) = (Instant::now(), Vec::new());
    while seconds.len() < 21 && began.elapsed() < Duration::from_secs(5) {
        let start = Instant::now();
        run()?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[seconds.len() / 2])
}

fn peak_megabytes(repository: &Generated) -> Result<f64> {
    let mut time = Command::new("time");
    time.args(["-f", "%M", BINARY]);
    let output = ours(repository, time, BACKTEST).stdout(Stdio::null()).output().context("cannot run GNU `time`")?;
    let kibibytes: f64 = String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().parse()?;
    Ok(kibibytes * 1024.0 / 1e6)
}
