//! One storyline from a note in memory to its article, replayed from a saved feed.

use std::fmt::Write;

use include_dir::{Dir, include_dir};
use serde_json::json;

use super::view;
use crate::change::{Check, Repo};
use crate::checks::beats::{CountBeats, ThreadReport};
use crate::cli::Output;
use crate::deliver::disk;
use crate::formats::date::{Date, days_before};
use crate::process::console::{BOLD, DIM, paint};
use crate::repo::Snapshot;
use crate::settings::Settings;

static EXAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures/beats-demo");
const FIRST_WEDNESDAY: &str = "2026-04-08";
const WEEKS: usize = 4;

pub fn demo() -> anyhow::Result<Output> {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    git2::Repository::init(root)?;
    EXAMPLE.extract(root)?;
    let mut text = paint(BOLD, "One invented storyline over four weekly runs, with a saved feed as the news") + "\n";
    let mut runs = Vec::new();
    for today in FIRST_WEDNESDAY.parse::<Date>()?.iter_weeks().take(WEEKS) {
        let (snapshot, settings) = Settings::open(Snapshot::working_tree(root)?)?;
        // Delivery would post the example to any chat that the environment names.
        let decision = CountBeats.observe_and_decide(&Repo::new(snapshot.clone(), settings.clone(), today))?;
        disk::write_all(root, &decision.changes.edits)?;
        let (threads, message) = (decision.findings.threads, decision.changes.message.map(|message| message.text));
        text.extend(threads.iter().map(|report| week(report, today)));
        let quoted = |line: &str| format!("  {} {line}", paint(DIM, "│")).trim_end().to_owned() + "\n";
        text.extend(message.iter().flat_map(|message| message.lines()).map(quoted));
        runs.push(json!({ "date": today, "notification": message, "threads": threads }));
    }
    text += "\nIn your own repository, start with `signal-verdict beats add NAME`.";
    Output::new(&json!({ "runs": runs }), text)
}

fn week(report: &ThreadReport, today: Date) -> String {
    let heading = paint(BOLD, format!("{today}  {}", report.thread.name));
    let mut text = format!("\n{heading}: {} ({})\n", view::status(report), view::events(report));
    let beats = if report.injected { &report.thread.beats } else { view::new_beats(report) };
    let mut lines: Vec<_> = beats.iter().map(|beat| (Some(beat.date), view::added(beat))).collect();
    let rejected = report.newly_rejected().into_iter().filter(|result| result.date > Some(days_before(today, 7)));
    lines.extend(rejected.map(|result| (result.date, view::not_added(result))));
    lines.sort_by_key(|(date, _)| *date);
    text.extend(lines.into_iter().map(|(_, line)| format!("  {line}\n")));
    if let Some(article) = &report.article {
        let _ = writeln!(text, "  Covered by {article}, so the thread moves to Closed Threads with its beats.");
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn follows_a_storyline_from_injection_to_conversion() {
        let output = super::demo().unwrap().json();
        let weeks = output["runs"].as_array().unwrap().iter().map(|run| &run["threads"][0]);
        let weeks: Vec<_> = weeks.map(|thread| format!("{} {}", thread["status"], thread["beat_count"])).collect();
        assert_eq!(weeks, [r#""active" 2"#, r#""article-ready" 3"#, r#""article-ready" 4"#, r#""converted" 4"#]);
    }
}
