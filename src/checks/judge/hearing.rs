//! One session's way from transcript to judgments: select the skills, pass the gates, ask a judge.

use std::path::Path;

use chrono::{DateTime, Utc};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::judgment::{Reasoned, SkillId};
use super::session::{Follower, Session};
use super::sidecar::{Line, SessionKey};
use super::transcript::{self, Reading, SessionFiles, Skipped};
use super::{by_model, by_structure, evidence};
use crate::formats::text::{counted, shorten};
use crate::problem::{Problem, Problems};
use crate::services::model::{Model, ModelError};
use crate::settings::judge::JudgeSettings;

/// Redaction may lengthen the evidence a little on its way into the fence.
const SPARE_CHARS: usize = 100;

/// What is the same for every session of a run.
pub struct Court<'a> {
    pub settings: &'a JudgeSettings,
    pub named_skills: &'a [SkillId],
    /// The hook's name for the session, which overrides the transcript's.
    pub session_id: Option<String>,
    pub selections: FxHashMap<String, Vec<SkillId>>,
    pub model: Option<Model>,
    /// Judgments that the model need not be paid for again.
    pub recorded: FxHashMap<SessionKey, Vec<Line>>,
    /// A hook has no second chance, so there the structure decides when the model cannot.
    pub falls_back: bool,
    pub shows_evidence: bool,
}

/// In the order of the gates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Status {
    EmptyInput { reason: &'static str },
    NoEvidence { reason: &'static str },
    BudgetExceeded { used: usize, budget: usize },
    Ok,
    ModelFailed,
}

impl Status {
    pub const EMPTY_INPUT: Self = Self::EmptyInput { reason: "no-selected-skills" };
    const NO_EVIDENCE: Self = Self::NoEvidence { reason: "empty-transcript-evidence" };
}

#[derive(Debug, Serialize)]
pub struct Hearing {
    pub transcript: String,
    #[serde(flatten)]
    pub session: SessionKey,
    #[serde(flatten)]
    pub status: Status,
    pub model: String,
    #[serde(skip)]
    pub judgments: Vec<Reasoned>,
    pub skipped: Skipped,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
}

impl Hearing {
    pub fn lines(&self, time: DateTime<Utc>) -> impl Iterator<Item = Line> {
        let stamp = move |judgment| Line::stamp(judgment, self.session.clone(), self.model.clone(), time);
        self.judgments.iter().map(|reasoned| reasoned.judgment.clone()).map(stamp)
    }
}

impl Court<'_> {
    pub fn hear(&self, files: &SessionFiles, problems: &mut Problems) -> Result<Hearing, Problem> {
        let session = self.read(files, problems)?;
        let skills = self.select(&session);
        let needs_evidence = self.shows_evidence || (self.model.is_some() && !skills.is_empty());
        let evidence = needs_evidence.then(|| evidence::window(&session, &skills, self.evidence_budget(&skills)));
        let mut hearing = Hearing {
            transcript: files.main.display().to_string(),
            session: key_of(&session),
            status: Status::Ok,
            model: by_structure::NAME.to_owned(),
            judgments: Vec::new(),
            skipped: session.skipped,
            evidence: evidence.clone().filter(|_| self.shows_evidence),
        };
        if skills.is_empty() || session.closing.is_empty() {
            let status = if skills.is_empty() { Status::EMPTY_INPUT } else { Status::NO_EVIDENCE };
            return Ok(Hearing { status, ..hearing });
        }
        if let Some((model, evidence)) = self.model.as_ref().zip(evidence) {
            match self.ask(model, &skills, &evidence, &mut hearing, problems) {
                Ok(()) => return Ok(hearing),
                Err(error) if self.falls_back => problems.push(Problem::from(error).into_warning()),
                Err(error) => return Ok(unjudged(hearing, error, problems)),
            }
        }
        Ok(Hearing { judgments: skills.iter().map(|skill| by_structure::judge(&session, skill)).collect(), ..hearing })
    }

    fn read(&self, files: &SessionFiles, problems: &mut Problems) -> Result<Session, Problem> {
        let (mut follower, mut skipped) = (Follower::default(), Skipped::default());
        files.read_each(|path, source| {
            let reading = transcript::read(source, self.settings.record_bytes(), |step| follower.follow(step))?;
            problems.extend(damage(path, &reading));
            skipped += reading.skipped;
            Ok(())
        })?;
        let mut session = follower.finish(skipped);
        session.id = self.session_id.as_deref().or(session.id.as_deref()).map(|id| shorten(id, 200));
        Ok(session)
    }

    fn select(&self, session: &Session) -> Vec<SkillId> {
        let mut skills = match session.id.as_ref().and_then(|id| self.selections.get(id)) {
            _ if !self.named_skills.is_empty() => self.named_skills.to_vec(),
            Some(selected) => selected.clone(),
            None => session.invoked_skills(),
        };
        let mut seen = FxHashSet::default();
        skills.retain(|skill| seen.insert(skill.clone()));
        skills
    }

    fn evidence_budget(&self, skills: &[SkillId]) -> usize {
        let room = |model: &Model| model.room_after(&by_model::prompt(skills, "")).saturating_sub(SPARE_CHARS);
        self.model.as_ref().map_or(usize::MAX, room).min(self.settings.evidence_chars())
    }

    fn ask(
        &self,
        model: &Model,
        skills: &[SkillId],
        evidence: &str,
        hearing: &mut Hearing,
        problems: &mut Problems,
    ) -> Result<(), ModelError> {
        let recorded = self.recorded.get(&hearing.session).map_or(&[][..], Vec::as_slice);
        let line_for = |skill: &SkillId| recorded.iter().rfind(|line| line.judgment.skill == *skill);
        if let Some(lines) = skills.iter().map(line_for).collect::<Option<Vec<&Line>>>() {
            let reuse = |line: &&Line| Reasoned { judgment: line.judgment.clone(), why: "as recorded before" };
            hearing.judgments = lines.iter().map(reuse).collect();
            hearing.model = lines.first().map(|line| line.model.clone()).unwrap_or_default();
            return Ok(());
        }
        let (judgments, missing) = by_model::read(&model.ask(&by_model::prompt(skills, evidence))?, skills);
        if missing > 0 {
            let cause = format!("the model gave no valid judgment for {}", counted(missing, "skill"));
            let remedy = "they count as unknown; a larger model, or `--no-model`, may do better";
            problems.push(Problem::warning(cause, remedy).in_file(&hearing.transcript));
        }
        (hearing.judgments, hearing.model) = (judgments, model.name().to_owned());
        Ok(())
    }
}

fn unjudged(hearing: Hearing, error: ModelError, problems: &mut Problems) -> Hearing {
    let status = match error {
        ModelError::OverBudget { used, budget } => Status::BudgetExceeded { used, budget },
        _ => Status::ModelFailed,
    };
    let problem = Problem::from(error).in_file(&hearing.transcript);
    problems.push(if status == Status::ModelFailed { problem } else { problem.into_warning() });
    Hearing { status, ..hearing }
}

fn key_of(session: &Session) -> SessionKey {
    let fingerprint = || {
        let closing = evidence::window(session, &[], usize::MAX);
        let length = session.closing.last().map_or(0, |entry| entry.place.1);
        let hash = git2::Oid::hash_object(git2::ObjectType::Blob, format!("{length}\n{closing}").as_bytes());
        hash.ok().map(|hash| hash.to_string())
    };
    SessionKey { session_id: session.id.clone(), fingerprint: session.id.is_none().then(fingerprint).flatten() }
}

fn damage(path: &Path, reading: &Reading) -> Option<Problem> {
    let Skipped { torn, invalid_utf8, malformed, oversized, .. } = reading.skipped;
    let kinds = [(torn, "torn"), (invalid_utf8, "not UTF-8"), (malformed, "malformed"), (oversized, "too large")];
    let kinds: Vec<String> =
        kinds.iter().filter(|(count, _)| *count > 0).map(|(n, kind)| format!("{n} {kind}")).collect();
    let cause =
        format!("skipped {} ({}), starting here", counted(reading.skipped.damaged(), "record"), kinds.join(", "));
    let remedy = match oversized {
        0 => "the rest was judged; check that this is a whole Claude Code transcript".to_owned(),
        _ => format!("the rest was judged; raise `judge.record-mib` in {}", crate::settings::PATH),
    };
    Some(Problem::warning(cause, remedy).at(path.display(), reading.first_damaged_line?))
}
