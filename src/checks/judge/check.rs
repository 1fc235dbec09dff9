//! Judging as a check: it observes sessions, and decides which judgments the sidecar still lacks.

use std::path::Path;

use chrono::{DateTime, Utc};

use super::judged::JudgedSession;
use super::observe::Judge;
use super::sidecar::{self, Line, NewLines};
use crate::change::{ChangeSet, Check, Decision, FileEdit, Repo};
use crate::formats::limits::Limit;
use crate::formats::text::counted;
use crate::problem::Problems;

pub struct JudgeCheck<'a> {
    pub judge: Judge<'a>,
    /// A transcript, or a folder of them.
    pub transcript: &'a Path,
    pub now: DateTime<Utc>,
    /// What went wrong before any transcript was read.
    pub problems: Problems,
}

#[derive(Default)]
pub struct Observed {
    pub sessions: Vec<JudgedSession>,
    pub problems: Problems,
}

pub struct Findings {
    pub sessions: Vec<JudgedSession>,
    /// How many of their judgments were new.
    pub appended: usize,
}

impl JudgeCheck<'_> {
    pub fn lines(&self, observed: &Observed) -> Vec<Line> {
        observed.sessions.iter().flat_map(|judged| judged.lines(self.now)).collect()
    }
}

impl Check for JudgeCheck<'_> {
    type Observed = Observed;
    type Findings = Findings;

    fn name(&self) -> &'static str {
        "skill-judge"
    }

    fn observe(&self, _: &Repo, observed: &mut Observed) -> anyhow::Result<()> {
        if observed.sessions.is_empty() {
            let mut problems = self.problems.clone();
            let sessions = self.judge.all(self.transcript, &mut problems)?;
            if sessions.is_empty() {
                return Err(problems.into());
            }
            *observed = Observed { sessions, problems };
        }
        Ok(())
    }

    fn decide(&self, repo: &Repo, observed: &Observed) -> anyhow::Result<Decision<Findings>> {
        let (path, mut changes) = (sidecar::path(), ChangeSet::default());
        let mut bytes = repo.snapshot.bytes(&path, Limit::State)?.unwrap_or_default();
        let new = NewLines::beside(&bytes, self.lines(observed))?;
        if new.count > 0 {
            // A line that a killed writer left unfinished must not swallow our first.
            bytes.extend(bytes.last().is_some_and(|byte| *byte != b'\n').then_some(b'\n'));
            bytes.extend(new.text.bytes());
            changes.subject = format!("skill-judge: record {}", counted(new.count, "judgment"));
            changes.edits.push(FileEdit { path, bytes });
        }
        let findings = Findings { sessions: observed.sessions.clone(), appended: new.count };
        Ok(Decision { findings, changes, warnings: observed.problems.clone() })
    }
}
