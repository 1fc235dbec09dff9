//! Times `signal-verdict judge` beside `jq -c .type` on a large transcript, as whole processes, with peak memory.
//!
//! `cargo bench --bench transcript [-- MEGABYTES [FOLDER]]`. It needs `jq` and GNU `time`. The transcript is generated,
//! or made by repeating the `.jsonl` files in FOLDER. The run fails if a target is missed.
//! `SIGNAL_VERDICT` may give the absolute path of another build to measure.
#![allow(clippy::print_stdout)]

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const RUNS: usize = 3;
const LEAST_SPEEDUP: f64 = 5.0;
const MOST_MEGABYTES: f64 = 100.0;

struct Measured {
    seconds: f64,
    megabytes: f64,
    stdout: Vec<u8>,
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let megabytes: usize =
        arguments.next().map_or(Ok(1000), |size| size.parse()).context("the size is not a number")?;
    let sample = arguments.next().map_or_else(|| Ok(generated()), |folder| gathered(Path::new(&folder)))?;
    let folder = tempfile::tempdir()?;
    let transcript = folder.path().join("session.jsonl");
    let mut file = BufWriter::new(File::create(&transcript)?);
    (0..(megabytes * 1_000_000).div_ceil(sample.len())).try_for_each(|_| file.write_all(&sample))?;
    file.into_inner()?.sync_all()?;

    let binary = std::env::var("SIGNAL_VERDICT").unwrap_or_else(|_| env!("CARGO_BIN_EXE_signal-verdict").to_owned());
    let judge = [&binary, "judge", "--format=json", "--deliver=dry-run", "--transcript"];
    let judge = median(&judge, &transcript, Stdio::piped)?;
    let result: Value = serde_json::from_slice(&judge.stdout)?;
    ensure!(result["status"] == "ok" && result["skipped"]["malformed"] == 0, "the transcript was misread: {result}");
    let jq = median(&["jq", "-c", ".type"], &transcript, Stdio::null)?;

    println!("{} MB, median of {RUNS} runs", fs::metadata(&transcript)?.len() / 1_000_000);
    for (name, run) in [("signal-verdict judge", &judge), ("jq -c .type", &jq)] {
        println!("{name:<21} {:>6.2} s {:>6.1} MB", run.seconds, run.megabytes);
    }
    println!("{:.1} times as fast", jq.seconds / judge.seconds);
    ensure!(judge.megabytes < MOST_MEGABYTES, "the target is under {MOST_MEGABYTES} MB");
    ensure!(jq.seconds / judge.seconds >= LEAST_SPEEDUP, "the target is {LEAST_SPEEDUP} times as fast");
    Ok(())
}

fn median(command: &[&str], transcript: &Path, stdout: fn() -> Stdio) -> Result<Measured> {
    let mut runs = (0..RUNS).map(|_| measure(command, transcript, stdout())).collect::<Result<Vec<_>>>()?;
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let megabytes = runs.iter().map(|run| run.megabytes).fold(0.0, f64::max);
    Ok(Measured { megabytes, ..runs.swap_remove(RUNS / 2) })
}

fn measure(command: &[&str], transcript: &Path, stdout: Stdio) -> Result<Measured> {
    let mut timed = Command::new("time");
    timed.args(["-f", "%M"]).args(command).arg(transcript).stdout(stdout);
    let start = Instant::now();
    let output = timed.current_dir(transcript.with_file_name("")).output().context("cannot run GNU `time`")?;
    let (seconds, stderr) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "`{}` failed: {stderr}", command.join(" "));
    let kibibytes: f64 = stderr.lines().last().unwrap_or_default().parse()?;
    Ok(Measured { seconds, megabytes: kibibytes * 1024.0 / 1e6, stdout: output.stdout })
}

fn gathered(folder: &Path) -> Result<Vec<u8>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    ensure!(!paths.is_empty(), "{} holds no .jsonl file", folder.display());
    Ok(paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?.concat())
}

/// Turns of 20 tool calls under 12 skills, in Claude Code's envelope. Results run from one line of code to 50 kB,
/// and are stored twice, as they are in real transcripts.
fn generated() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut lines = String::new();
    let mut add = |kind: &str, content: Value, is_meta: bool| {
        let usage = json!({ "input_tokens": 6, "cache_read_input_tokens": 49237, "output_tokens": 107 });
        let record = json!({
            "parentUuid": "0b0c7f0e-5d0a-4a57-9d55-0d6f1a2b3c4d", "isSidechain": false, "type": kind, "isMeta": is_meta,
            "toolUseResult": content[0].get("content").map(|text| json!({ "stdout": text, "interrupted": false })),
            "message": { "role": kind, "content": content, "usage": (kind == "assistant").then_some(usage) },
            "uuid": "6a1e2f3d-7c8b-4e9a-b0c1-d2e3f4a5b6c7", "timestamp": "2026-05-04T09:00:00.000Z", "cwd": "/srv/agent",
            "sessionId": "3f2e1d0c-9b8a-4765-8432-10fedcba9876", "version": "2.1.119", "gitBranch": "main",
        });
        lines += &format!("{record}\n");
    };
    let call =
        |name: &str, input: Value| json!([{ "type": "tool_use", "id": "toolu_1", "name": name, "input": input }]);
    let result = |text: &str| json!([{ "type": "tool_result", "tool_use_id": "toolu_1", "content": text }]);
    for turn in 0..120 {
        add("user", json!("Go on with the next part."), false);
        add("assistant", call("Skill", json!({ "skill": format!("skill-{}", turn % 12) })), false);
        add("user", result("Launching skill: skill"), false);
        add("user", json!(format!("# The skill\n\n{}", "Do the next step with care.\n".repeat(150))), true);
        for _ in 0..20 {
            add("assistant", call("Bash", json!({ "command": "cat src/table.rs" })), false);
            let code = "    let total = rows.iter().map(|row| row.get(\"price\")).sum(); // in €\n";
            add("user", result(&code.repeat(700_f64.powf(random.f64()) as usize)), false);
        }
        add("assistant", json!([{ "type": "text", "text": "That part is done." }]), false);
    }
    lines.into_bytes()
}
