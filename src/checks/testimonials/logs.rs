//! The logs under `state/log`. Other skills append to them too, so no byte of theirs is touched.

use chrono::{DateTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::gate::Reason;
use super::rubric::Grade;
use crate::change::FileEdit;
use crate::formats::date::Date;
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::text::{one_line, split_lines};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;

const SKILL: &str = "testimonial-scan";
const CHAIN: &str = "state/log/chain.ndjson";
const EVALS: &str = "state/log/evals.ndjson";
const FEEDBACK: &str = "state/log/loader-feedback.log";

/// When a run took place, and its name.
pub struct RunStamp {
    time: String,
    run_id: String,
}

impl RunStamp {
    /// The time of day of `now`, on the day that the run is for.
    pub fn new(today: Date, now: DateTime<Utc>, random: u32) -> Self {
        let time = today.and_time(now.time()).and_utc();
        Self {
            time: time.to_rfc3339_opts(SecondsFormat::Secs, true),
            run_id: format!("{}-{random:08x}", time.format("%Y%m%dT%H%M%SZ")),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub high_count: usize,
    pub medium_count: usize,
    pub low_count: usize,
}

impl FromIterator<Grade> for Counts {
    fn from_iter<I: IntoIterator<Item = Grade>>(grades: I) -> Self {
        let mut counts = Self::default();
        for grade in grades {
            *match grade {
                Grade::High => &mut counts.high_count,
                Grade::Medium => &mut counts.medium_count,
                Grade::Low => &mut counts.low_count,
            } += 1;
        }
        counts
    }
}

/// How a run went.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub candidates: usize,
    pub counts: Counts,
    pub refusal: Option<Reason>,
    /// The share of an audit's grades that agree with ours.
    pub agreement: Option<f64>,
}

impl Tally {
    pub fn of(candidates: usize, grades: impl IntoIterator<Item = Grade>) -> Self {
        Self { candidates, counts: grades.into_iter().collect(), ..Self::default() }
    }

    /// 1.0 for a result, 0.5 for a sound run with nothing to score, and 0.0 for a refusal or a failure.
    fn verdict(&self, action: &str) -> (f64, Option<&'static str>) {
        match self.refusal {
            None if self.candidates > 0 => (1.0, None),
            None => (0.5, (action == "list").then_some("sql-empty-or-error")),
            Some(Reason::UnreadableLanguage) => (0.5, None),
            Some(Reason::ListFailed) => (0.0, Some("sql-empty-or-error")),
            Some(_) => (0.0, Some("bad-action")),
        }
    }
}

/// The chain record, and the eval. The eval repeats the record's fields, so that it can be read alone.
pub fn record(snapshot: &Snapshot, stamp: &RunStamp, action: &str, tally: Tally) -> Result<[FileEdit; 2], Problem> {
    let Counts { high_count, medium_count, low_count } = tally.counts;
    let chain = json!({
        "ts": stamp.time, "run_id": stamp.run_id, "skill": SKILL, "action": action,
        "candidates": tally.candidates, "high": high_count,
    });
    let (score, issue) = tally.verdict(action);
    let mut eval = chain.clone();
    let fields = [
        ("score", json!(score)),
        ("high_count", json!(high_count)),
        ("medium_count", json!(medium_count)),
        ("low_count", json!(low_count)),
        ("primary_issue", json!(issue)),
    ];
    let optional = [("refusal", json!(tally.refusal)), ("agreement", json!(tally.agreement))];
    for (name, value) in fields.into_iter().chain(optional.into_iter().filter(|(_, value)| !value.is_null())) {
        eval[name] = value;
    }
    Ok([append(snapshot, CHAIN, &chain.to_string())?, append(snapshot, EVALS, &eval.to_string())?])
}

#[derive(Debug, Clone, Copy)]
pub enum Remedied {
    Fixed,
    Logged,
}

pub fn feedback_line(stamp: &RunStamp, note: &str, remedied: Option<Remedied>) -> String {
    let tag = remedied.map_or("", |remedied| match remedied {
        Remedied::Fixed => " [FIXED]",
        Remedied::Logged => " [LOGGED]",
    });
    format!("[{}] {SKILL}: {}{tag}", stamp.time, one_line(note))
}

pub fn feedback(snapshot: &Snapshot, line: &str) -> Result<FileEdit, Problem> {
    append(snapshot, FEEDBACK, line)
}

fn append(snapshot: &Snapshot, path: &str, line: &str) -> Result<FileEdit, Problem> {
    let path = RepoPath::fixed(path);
    let mut bytes = snapshot.bytes(&path, Limit::State)?.unwrap_or_default();
    let newline = if bytes.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    if bytes.last().is_some_and(|last| *last != b'\n') {
        bytes.push(b'\n');
    }
    bytes.extend([line, newline].concat().bytes());
    Ok(FileEdit { path, bytes })
}

/// One run, as the eval log has it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Eval {
    /// The time in UTC, such as `2026-05-04T09:00:00Z`.
    pub ts: Option<String>,
    pub action: Option<String>,
    /// 1.0, 0.5 or 0.0.
    pub score: f64,
    #[serde(flatten)]
    pub counts: Counts,
    pub primary_issue: Option<String>,
    pub refusal: Option<String>,
    pub agreement: Option<f64>,
}

/// Our evals, oldest first.
pub fn history(snapshot: &Snapshot, problems: &mut Problems) -> Vec<Eval> {
    let log = problems.tolerate(snapshot.text(&RepoPath::fixed(EVALS), Limit::State)).flatten().unwrap_or_default();
    let read = |line: &str| {
        let record: serde_json::Value = serde_json::from_str(line)?;
        (record["skill"] == SKILL).then(|| serde_json::from_value(record)).transpose()
    };
    let ours = split_lines(&log).enumerate().filter(|(_, (_, line))| line.contains(SKILL));
    let damaged = |number| {
        Problem::warning("this eval cannot be read and is left out", "correct or remove the line").at(EVALS, number)
    };
    ours.filter_map(|(index, (_, line))| problems.keep(read(line).map_err(|_| damaged(index + 1)))?).collect()
}
