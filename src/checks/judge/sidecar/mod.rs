//! The two files that are shared with session-orchestrator: the skills that were selected, and the judgments.

mod tally;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chrono::{DateTime, SecondsFormat, Utc};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use tally::{Recorded, Tally, recorded};

use super::judgment::{Judgment, SkillId};
use super::transcript::frames;
use crate::formats::path::RepoPath;
use crate::problem::Problem;
use crate::repo::Snapshot;

const JUDGMENTS: &str = ".orchestrator/metrics/skill-judgments.jsonl";
const INVOCATIONS: &str = ".orchestrator/metrics/skill-invocations.jsonl";
const LONGEST_LINE: usize = 1 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Line {
    timestamp: String,
    event: Judged,
    #[serde(flatten)]
    pub judgment: Judgment,
    #[serde(flatten)]
    pub session: SessionKey,
    advisory: bool,
    pub model: String,
    schema_version: u8,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Judged {
    Judged,
}

/// Tells one session from another.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SessionKey {
    pub session_id: Option<String>,
    /// A hash that stands in where a transcript has no id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

/// No two lines of ours have the same key.
type Key = (SessionKey, SkillId);

pub fn path() -> RepoPath {
    RepoPath::fixed(JUDGMENTS)
}

impl Line {
    pub fn stamp(judgment: Judgment, session: SessionKey, model: String, time: DateTime<Utc>) -> Self {
        let timestamp = time.to_rfc3339_opts(SecondsFormat::Millis, true);
        Self { timestamp, event: Judged::Judged, judgment, session, advisory: true, model, schema_version: 1 }
    }

    fn key(&self) -> Key {
        (self.session.clone(), self.judgment.skill.clone())
    }
}

/// The judgments in the working tree, by session.
pub fn by_session(root: &Path) -> Result<FxHashMap<SessionKey, Vec<Line>>, Problem> {
    let mut sessions = FxHashMap::<_, Vec<_>>::default();
    read_on_disk(root, JUDGMENTS, |line: Line| sessions.entry(line.session.clone()).or_default().push(line))?;
    Ok(sessions)
}

/// The skills that a hook saw being selected, by session id.
pub fn selections(root: &Path) -> Result<FxHashMap<String, Vec<SkillId>>, Problem> {
    #[derive(Deserialize)]
    struct Selected {
        skill: SkillId,
        session_id: String,
    }
    let mut sessions = FxHashMap::<_, Vec<_>>::default();
    read_on_disk(root, INVOCATIONS, |line: Selected| sessions.entry(line.session_id).or_default().push(line.skill))?;
    Ok(sessions)
}

/// Streams the file, so that it may grow to any size. A missing file has no lines.
fn read_on_disk<T: DeserializeOwned>(root: &Path, path: &str, each: impl FnMut(T)) -> Result<(), Problem> {
    let file = Snapshot::on_disk(root).resolve(&RepoPath::fixed(path))?.under(root);
    let failure = |cause: String| Problem::error(cause, "make it a readable file, or move it away").in_file(path);
    match (file.exists(), file.is_file()) {
        (false, _) => Ok(()),
        (_, false) => Err(failure("this is not a file".to_owned())),
        _ => (File::open(file).and_then(|file| read_lines(file, each)).map(drop))
            .map_err(|error| failure(format!("cannot be read: {error}"))),
    }
}

/// Gives `each` the valid lines, and returns the numbers of the others.
fn read_lines<T: DeserializeOwned>(source: impl Read, mut each: impl FnMut(T)) -> io::Result<Vec<usize>> {
    let mut invalid = Vec::new();
    frames::split(source, LONGEST_LINE, |frame| match frame.bytes.map(serde_json::from_slice) {
        Some(Ok(line)) => each(line),
        _ => invalid.push(frame.line),
    })?;
    Ok(invalid)
}

/// The judgments that the sidecar lacks. It holds one for each session and skill.
pub struct NewLines {
    pub count: usize,
    pub text: String,
}

impl NewLines {
    /// Those of `lines` that are not in `sidecar`.
    pub fn beside(sidecar: &[u8], lines: Vec<Line>) -> anyhow::Result<Self> {
        let mut wanted: FxHashSet<Key> = lines.iter().map(Line::key).collect();
        read_lines(sidecar, |line: Line| _ = wanted.remove(&line.key()))?;
        Self::of(lines, wanted)
    }

    /// The same for the sidecar in the working tree, which may be of any size.
    pub fn on_disk(root: &Path, lines: Vec<Line>) -> anyhow::Result<Self> {
        let mut wanted: FxHashSet<Key> = lines.iter().map(Line::key).collect();
        if !wanted.is_empty() {
            read_on_disk(root, JUDGMENTS, |line: Line| _ = wanted.remove(&line.key()))?;
        }
        Self::of(lines, wanted)
    }

    fn of(lines: Vec<Line>, mut wanted: FxHashSet<Key>) -> anyhow::Result<Self> {
        let count = wanted.len();
        let new = lines.iter().filter(|line| wanted.remove(&line.key()));
        let text = new.map(|line| serde_json::to_string(line).map(|json| json + "\n")).collect::<Result<_, _>>()?;
        Ok(Self { count, text })
    }
}
