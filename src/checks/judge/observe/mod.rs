//! One session's way from transcript to judgments: select the skills, pass the gates, ask a judge.

mod by_model;

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::judged::{JudgedSession, Status};
use super::judgment::{Reasoned, SkillId};
use super::session::{Session, SessionBuilder};
use super::sidecar::{Line, SessionKey};
use super::transcript::{self, Agent, Legibility, SessionFiles, Skipped};
use super::{by_structure, evidence};
use crate::formats::text::{counted, shorten};
use crate::problem::{Problem, Problems};
use crate::services::model::{Model, ModelError};
use crate::settings::judge::JudgeSettings;

/// Redaction may lengthen the evidence a little on its way into the fence.
const SPARE_CHARS: usize = 100;

/// What is the same for every session of a run.
pub struct Judge<'a> {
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

impl Judge<'_> {
    /// The session in the file at `path`, or those in the folder there, up to the first on which the model fails.
    pub(super) fn all(&self, path: &Path, problems: &mut Problems) -> Result<Vec<JudgedSession>, Problem> {
        let mut sessions: Vec<JudgedSession> = Vec::new();
        for files in transcript::find(path)? {
            let judged = self.one(&files, files.main == path, problems);
            sessions.extend(problems.keep(judged));
            if sessions.last().is_some_and(|judged| judged.status == Status::ModelFailed) {
                break;
            }
        }
        Ok(sessions)
    }

    /// A folder may hold any JSON, so there only a known agent's log is pointed out.
    fn one(&self, files: &SessionFiles, is_named: bool, problems: &mut Problems) -> Result<JudgedSession, Problem> {
        let (session, main) = self.read(files, problems)?;
        let skills = self.select(&session);
        let needs_evidence = self.shows_evidence || (self.model.is_some() && !skills.is_empty());
        let evidence = needs_evidence.then(|| evidence::window(&session, &skills, self.evidence_budget(&skills)));
        let mut judged = JudgedSession {
            transcript: files.main.display().to_string(),
            session: key_of(&session),
            status: Status::Ok,
            model: by_structure::NAME.to_owned(),
            judgments: Vec::new(),
            skipped: session.skipped,
            evidence: evidence.clone().filter(|_| self.shows_evidence),
        };
        let is_unknown = is_named && !main.has_known_records && main.skipped.unknown_type > 0;
        if session.closing.is_empty() && (main.other_agent.is_some() || is_unknown) {
            problems.push(unsupported(main.other_agent).in_file(&judged.transcript));
            return Ok(JudgedSession { status: Status::Unsupported { agent: main.other_agent }, ..judged });
        }
        if skills.is_empty() || session.closing.is_empty() {
            let status = if skills.is_empty() { Status::EMPTY_INPUT } else { Status::NO_EVIDENCE };
            return Ok(JudgedSession { status, ..judged });
        }
        if let Some((model, evidence)) = self.model.as_ref().zip(evidence) {
            match self.ask(model, &skills, &evidence, &mut judged, problems) {
                Ok(()) => return Ok(judged),
                Err(error) if self.falls_back => problems.push(Problem::from(error).into_warning()),
                Err(error) => return Ok(unjudged(judged, error, problems)),
            }
        }
        Ok(JudgedSession {
            judgments: skills.iter().map(|skill| by_structure::judge(&session, skill)).collect(),
            ..judged
        })
    }

    /// The session, and how much of its main file could be read.
    fn read(&self, files: &SessionFiles, problems: &mut Problems) -> Result<(Session, Legibility), Problem> {
        let (mut builder, mut skipped, mut main) = (SessionBuilder::default(), Skipped::default(), None);
        files.read_each(|path, source| {
            let legibility = transcript::read(source, self.settings.record_bytes(), |step| builder.follow(step))?;
            problems.extend(damage(path, &legibility));
            skipped += legibility.skipped;
            main.get_or_insert(legibility);
            Ok(())
        })?;
        let mut session = builder.finish(skipped);
        session.id = self.session_id.as_deref().or(session.id.as_deref()).map(|id| shorten(id, 200));
        Ok((session, main.unwrap_or_default()))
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
        judged: &mut JudgedSession,
        problems: &mut Problems,
    ) -> Result<(), ModelError> {
        let recorded = self.recorded.get(&judged.session).map_or(&[][..], Vec::as_slice);
        let line_for = |skill: &SkillId| recorded.iter().rfind(|line| line.judgment.skill == *skill);
        if let Some(lines) = skills.iter().map(line_for).collect::<Option<Vec<&Line>>>() {
            let reuse = |line: &&Line| Reasoned { judgment: line.judgment.clone(), why: "as recorded before" };
            judged.judgments = lines.iter().map(reuse).collect();
            judged.model = lines.first().map(|line| line.model.clone()).unwrap_or_default();
            return Ok(());
        }
        let (judgments, missing) = by_model::read(&model.ask(&by_model::prompt(skills, evidence))?, skills);
        if missing > 0 {
            let cause = format!("the model gave no valid judgment for {}", counted(missing, "skill"));
            let remedy = "they count as unknown; a larger model, or `--no-model`, may do better";
            problems.push(Problem::warning(cause, remedy).in_file(&judged.transcript));
        }
        (judged.judgments, judged.model) = (judgments, model.name().to_owned());
        Ok(())
    }
}

fn unjudged(judged: JudgedSession, error: ModelError, problems: &mut Problems) -> JudgedSession {
    let status = match error {
        ModelError::OverBudget { used, budget } => Status::BudgetExceeded { used, budget },
        ModelError::CutOff | ModelError::NoAnswer => Status::Unanswered,
        _ => Status::ModelFailed,
    };
    let problem = Problem::from(error).in_file(&judged.transcript);
    problems.push(if status > Status::Ok { problem } else { problem.into_warning() });
    JudgedSession { status, ..judged }
}

fn unsupported(agent: Option<Agent>) -> Problem {
    let cause = match agent {
        Some(agent) => format!("this is a log of {agent}, which is not supported"),
        None => "this is no transcript of Claude Code, since none of its records is of a known type".to_owned(),
    };
    Problem::warning(cause, "give a Claude Code session, such as one in ~/.claude/projects")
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

fn damage(path: &Path, legibility: &Legibility) -> Option<Problem> {
    let Skipped { torn, invalid_utf8, malformed, oversized, .. } = legibility.skipped;
    let kinds = [(torn, "torn"), (invalid_utf8, "not UTF-8"), (malformed, "malformed"), (oversized, "too large")];
    let kinds: Vec<String> =
        kinds.iter().filter(|(count, _)| *count > 0).map(|(n, kind)| format!("{n} {kind}")).collect();
    let cause =
        format!("skipped {} ({}), starting here", counted(legibility.skipped.damaged(), "record"), kinds.join(", "));
    let remedy = match oversized {
        0 => "the rest was judged; check that this is a whole Claude Code transcript".to_owned(),
        _ => format!("the rest was judged; raise `judge.record-mib` in {}", crate::settings::PATH),
    };
    Some(Problem::warning(cause, remedy).at(path.display(), legibility.first_damaged_line?))
}
