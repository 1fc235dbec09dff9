//! The judgments of each skill, counted for the report.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{JUDGMENTS, Line, SessionKey, read_lines};
use crate::checks::judge::Answer;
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

/// The judgments up to `today`, by the skill's name without its plugin. Where another program judged a session again,
/// its last word counts. Whatever the sidecar holds, it gives warnings and never an error.
pub fn tally(snapshot: &Snapshot, today: Date, problems: &mut Problems) -> BTreeMap<JobName, Tally> {
    let path = RepoPath::fixed(JUDGMENTS);
    let bytes = problems.tolerate(snapshot.bytes(&path, Limit::State)).flatten().unwrap_or_default();
    let mut lines = Vec::new();
    let invalid = read_lines(bytes.as_slice(), |line: Line| lines.push(line)).unwrap_or_default();
    if let Some(first) = invalid.first() {
        let cause = format!("skipped {} with no valid judgment, starting here", counted(invalid.len(), "line"));
        problems.push(Problem::warning(cause, "mend or delete them").at(&path, *first));
    }
    lines.retain(|line| date::find_numeric(&line.timestamp).is_none_or(|(day, _)| day <= today));
    let (mut seen, mut tallies) = (FxHashSet::default(), BTreeMap::<JobName, Tally>::new());
    for line in lines.iter().rev().filter(|line| line.session == SessionKey::default() || seen.insert(line.key())) {
        let Ok(name) = line.judgment.skill.bare().parse() else { continue };
        let tally = tallies.entry(name).or_default();
        tally.judged += 1;
        tally.applied += usize::from(line.judgment.applied == Answer::Yes);
        tally.completed += usize::from(line.judgment.completed == Answer::Yes);
        tally.unknown += usize::from(line.judgment.applied == Answer::Unknown);
    }
    tallies
}
