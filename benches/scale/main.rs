//! Times `verdict` and `backtest` beside ripgrep, as whole processes, on generated repositories.
//!
//! `cargo bench --bench scale [-- ROW…]` runs the rows whose names hold one of the words, or else all. It needs `rg`,
//! `git`, GNU `time` and about 1 GB of disk. `SIGNAL_VERDICT` names another binary to time, and `SCALE_FOLDER` a
//! folder in which to keep the repositories. `REAL_TEXT` names an Aeon repository with a tracker file, whose text is
//! repeated tenfold for the row `real`. `CLONES` lists clones of workflow repositories, as `PATH` lists folders, for
//! the rows `commands`, `ciburn` and `overview`.
#![allow(clippy::print_stdout)]

mod clones;
mod extremes;
mod generate;
mod real;
mod timing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use chrono::Days;
use generate::{Generated, Shape, TODAY};
use timing::{BACKTEST, Target, VERDICT, median, ours, peak_megabytes, shown, time};

const ROWS: [(&str, Shape); 6] = [
    ("base", Shape { history: 1, density: 1, trackers: 50 }),
    ("long", Shape { history: 10, density: 1, trackers: 50 }),
    ("century", Shape { history: 100, density: 1, trackers: 50 }),
    ("dense", Shape { history: 1, density: 10, trackers: 50 }),
    ("many", Shape { history: 1, density: 1, trackers: 500 }),
    ("largest", Shape { history: 100, density: 1, trackers: 500 }),
];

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
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    // `cargo test --all-targets` runs this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let is_wanted = |row: &str| words.is_empty() || words.iter().any(|word| row.contains(word));
    let scratch = tempfile::tempdir()?;
    let folder = std::env::var_os("SCALE_FOLDER").map_or(scratch.path().to_owned(), PathBuf::from);
    let mut rows = BTreeMap::new();
    let source = std::env::var_os("REAL_TEXT").map(PathBuf::from);
    let generated = ROWS.into_iter().map(|(name, shape)| (name, shape, None));
    let all =
        generated.chain(source.map(|source| ("real", Shape { history: 10, density: 1, trackers: 50 }, Some(source))));
    for (name, shape, source) in all.filter(|(name, ..)| is_wanted(name)) {
        if rows.is_empty() {
            println!("| Row | Trackers | Text | `verdict` | Baseline | `backtest` | Baseline | Floor | Peak memory |");
            println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
        }
        let repository = match source {
            Some(source) => real::repeated(&source, &folder.join(name), shape)?,
            None => generate::repository(&folder.join(name), shape)?,
        };
        rows.insert(name, row(name, &repository)?);
    }
    let mut targets = targets(&rows);
    if is_wanted("undated") {
        let seconds = extremes::dating_seconds(&folder.join("undated"), 500)?;
        targets.push(("undated: seconds to date 500 articles by their commits", Some(seconds), 2.0));
    }
    if is_wanted("demotions") {
        let [few, many] = [500, 5000].map(|count| extremes::demoting_megabytes(&folder.join("demotions"), count));
        targets.push(("demotions: memory for 5,000 ÷ 500", Some(many? / few?), 10.0));
    }
    if is_wanted("beats") {
        let [apart, alike] = [false, true].map(|shared| extremes::beats_seconds(&folder.join("beats"), shared));
        targets.push(("beats: 100 threads whose names share words ÷ whose do not", Some(alike? / apart?), 3.0));
    }
    let clones = clones::Clones::listed_in("CLONES")?;
    let clones_for = |row| clones.as_ref().filter(|_| is_wanted(row));
    let commands = clones_for("commands").map(clones::Clones::print_commands).transpose()?;
    targets.extend(clones_for("ciburn").map(clones::Clones::beside_ciburn).transpose()?);
    if let Some(clones) = clones_for("overview") {
        targets.extend(clones.overview(&folder.join("overview"))?);
    }
    ensure!(commands.is_some() || targets.iter().any(|(_, it, _)| it.is_some()), "no row has such a name");
    println!("\n| Worst case of | Measured | At most | |\n|---|--:|--:|---|");
    for (name, measured, most) in targets {
        let Some(measured) = measured else { continue };
        println!("| {name} | {measured:.2} | {most} | {} |", if measured <= most { "met" } else { "**missed**" });
    }
    Ok(())
}

fn row(name: &str, repository: &Generated) -> Result<Times> {
    let times = measure(repository)?;
    let cells =
        [times.verdict, times.verdict_baseline, times.backtest, times.backtest_baseline, times.floor].map(shown);
    let (megabytes, cells) = (repository.bytes / 1_000_000, cells.join(" | "));
    println!("| {name} | {} | {megabytes} MB | {cells} | {:.0} MB |", repository.keywords.len(), times.peak_megabytes);
    Ok(times)
}

fn targets(rows: &BTreeMap<&str, Times>) -> Vec<Target> {
    let worst =
        |names: &[&str], of: fn(&Times) -> f64| names.iter().filter_map(|it| rows.get(it)).map(of).reduce(f64::max);
    let growth = |steps: &[(&str, &str)], of: fn(&Times) -> f64| {
        steps.iter().filter_map(|(from, to)| Some(of(rows.get(to)?) / of(rows.get(from)?))).reduce(f64::max)
    };
    let of_both = |steps| Some(growth(steps, |times| times.verdict)?.max(growth(steps, |times| times.backtest)?));
    let histories = ["base", "long", "century"];
    vec![
        ("`verdict` ÷ baseline", worst(&histories, |times| times.verdict / times.verdict_baseline), 1.0),
        ("`verdict`, 100× the history ÷ 1×", growth(&[("base", "century")], |times| times.verdict), 2.0),
        ("`backtest` ÷ baseline", worst(&histories, |times| times.backtest / times.backtest_baseline), 0.2),
        ("The same on real text", worst(&["real"], |times| times.backtest / times.backtest_baseline), 0.1),
        ("Time for 10× the articles", of_both(&[("base", "long"), ("long", "century"), ("base", "dense")][..]), 12.0),
        ("Time for 10× the trackers", of_both(&[("base", "many"), ("century", "largest")][..]), 12.0),
        ("Peak memory at 100×, in MB", worst(&["century", "largest"], |times| times.peak_megabytes), 500.0),
    ]
}

fn measure(repository: &Generated) -> Result<Times> {
    let recent = repository.files.iter().filter(|(day, _)| *day > TODAY - Days::new(14));
    let recent: Vec<&str> = recent.map(|(_, path)| path.as_str()).collect();
    let (root, everything) = (&repository.root, ["articles", "memory/logs"]);
    let baseline = |paths: &[&str]| repository.keywords.iter().try_for_each(|keywords| ripgrep(root, keywords, paths));
    let result: serde_json::Value = serde_json::from_slice(&ours(root, VERDICT).arg("--format=json").output()?.stdout)?;
    ensure!(result["cited"].as_array().is_some_and(|cited| !cited.is_empty()), "the run found nothing: {result}");
    Ok(Times {
        verdict: time(root, VERDICT)?,
        verdict_baseline: median(|| baseline(&recent))?,
        backtest: time(root, BACKTEST)?,
        backtest_baseline: median(|| baseline(&everything))?,
        floor: median(|| ripgrep(root, &repository.keywords.concat(), &everything))?,
        peak_megabytes: peak_megabytes(&ours(root, BACKTEST))?,
    })
}

/// What an operator would script, in its fastest form. It exits with 1 when nothing matches.
fn ripgrep(root: &Path, keywords: &[String], paths: &[&str]) -> Result<()> {
    let mut command = Command::new("rg");
    command.args(["--no-unicode", "-i", "-w", "-F", "-c"]);
    command.args(keywords.iter().flat_map(|keyword| ["-e", keyword])).args(paths);
    let output = command.current_dir(root).output().context("cannot run `rg`")?;
    ensure!(matches!(output.status.code(), Some(0 | 1)), "`rg` failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
