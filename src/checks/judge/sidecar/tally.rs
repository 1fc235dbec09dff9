//! The judgments of each skill, counted for the report.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{JUDGMENTS, Line, SessionKey, read_lines};
use crate::checks::judge::judgment::{Answer, Judgment};
use crate::formats::date::{self, Date};
use crate::formats::limits::Limit;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::counted;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;

/// Counts of sessions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub judged: usize,
    pub applied: usize,
    pub completed: usize,
    /// The judge could not tell whether the skill was applied.
    pub unknown: usize,
}

/// One session's judgment of one skill.
pub struct Recorded {
    /// The skill's name without its plugin.
    pub job: JobName,
    /// The day of the judgment, if its line says.
    pub date: Option<Date>,
    pub applied: Answer,
    pub completed: Answer,
}

impl Tally {
    pub fn by_skill(judgments: &[Recorded]) -> BTreeMap<JobName, Self> {
        let mut tallies = BTreeMap::<JobName, Self>::new();
        for Recorded { job, applied, completed, .. } in judgments {
            let tally = tallies.entry(job.clone()).or_default();
            tally.judged += 1;
            tally.applied += usize::from(*applied == Answer::Yes);
            tally.completed += usize::from(*completed == Answer::Yes);
            tally.unknown += usize::from(*applied == Answer::Unknown);
        }
        tallies
    }
}

/// The judgments up to `today`, the latest first. Where another program judged a session again,
/// its last word counts. Whatever the sidecar holds, it gives warnings and never an error.
pub fn recorded(snapshot: &Snapshot, today: Date, problems: &mut Problems) -> Vec<Recorded> {
    let path = RepoPath::fixed(JUDGMENTS);
    let bytes = problems.tolerate(snapshot.bytes(&path, Limit::State)).flatten().unwrap_or_default();
    let mut lines = Vec::new();
    let invalid = read_lines(bytes.as_slice(), |line: Line| lines.push(line)).unwrap_or_default();
    if let Some(first) = invalid.first() {
        let cause = format!("skipped {} with no valid judgment, starting here", counted(invalid.len(), "line"));
        problems.push(Problem::warning(cause, "mend or delete them").at(&path, *first));
    }
    let day = |line: &Line| date::find_numeric(&line.timestamp).map(|(day, _)| day);
    lines.retain(|line| day(line).is_none_or(|day| day <= today));
    let mut seen = FxHashSet::default();
    let last_words = lines.iter().rev().filter(|line| line.session == SessionKey::default() || seen.insert(line.key()));
    let record = |line: &Line| {
        let Judgment { skill, applied, completed, .. } = &line.judgment;
        Some(Recorded { job: skill.bare().parse().ok()?, date: day(line), applied: *applied, completed: *completed })
    };
    last_words.filter_map(record).collect()
}
