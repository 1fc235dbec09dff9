//! Running the binary, and taking its time and memory.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::generate::TODAY;

pub const VERDICT: &[&str] = &["verdict", "--deliver=dry-run"];
pub const BACKTEST: &[&str] = &["backtest"];

/// What is measured, its value unless the rows for it were left out, and the most that it may be.
pub type Target = (&'static str, Option<f64>, f64);

pub fn binary() -> OsString {
    std::env::var_os("SIGNAL_VERDICT").unwrap_or_else(|| env!("CARGO_BIN_EXE_signal-verdict").into())
}

/// The caller's tokens and webhooks do not reach it.
pub fn bare(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command
}

pub fn ours(root: &Path, arguments: &[&str]) -> Command {
    let mut command = bare(binary());
    command.arg("--repo").arg(root).args(arguments).arg(format!("--today={TODAY}"));
    command
}

pub fn time(root: &Path, arguments: &[&str]) -> Result<f64> {
    median(|| {
        let mut command = ours(root, arguments);
        ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
        Ok(())
    })
}

/// In seconds, of up to 21 runs, or of as many as start within 5 seconds.
pub fn median(mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    let (began, mut seconds) = (Instant::now(), Vec::new());
    while seconds.len() < 21 && began.elapsed() < Duration::from_secs(5) {
        let start = Instant::now();
        run()?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[seconds.len() / 2])
}

pub fn peak_megabytes(command: &Command) -> Result<f64> {
    let mut time = bare("time");
    time.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    let output = time.stdout(Stdio::null()).output().context("cannot run GNU `time`")?;
    let report = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {report}");
    Ok(report.lines().last().unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6)
}

pub fn shown(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1e3) } else { format!("{seconds:.1} s") }
}
