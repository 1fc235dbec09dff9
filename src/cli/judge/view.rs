//! The judge's results as JSON, as text and as a job summary.

use serde::Serialize;

use crate::checks::judge::{self, Answer, JudgedSession, Reasoned, Skipped, Status};
use crate::cli::Output;
use crate::deliver::Delivered;
use crate::formats::markdown::{self, escape};
use crate::formats::text::{counted, one_line};
use crate::process::console::{self, BAD, BOLD, DIM, GOOD, WARY, paint};

#[derive(Serialize)]
struct Findings<'a> {
    /// The furthest that any session came.
    #[serde(flatten)]
    status: Status,
    judgments: Vec<SessionJudgment<'a>>,
    appended: usize,
    skipped: Skipped,
    sessions: &'a [JudgedSession],
}

#[derive(Serialize)]
struct SessionJudgment<'a> {
    #[serde(flatten)]
    reasoned: &'a Reasoned,
    session_id: Option<&'a str>,
    model: &'a str,
}

pub fn output(delivered: Delivered<judge::Findings>) -> anyhow::Result<Output> {
    let Delivered { findings: judge::Findings { sessions, appended }, receipt, warnings } = delivered;
    let sessions = sessions.as_slice();
    let status = sessions.iter().map(|judged| judged.status).max().unwrap_or(Status::EMPTY_INPUT);
    let mut findings = Findings { status, judgments: Vec::new(), appended, skipped: Skipped::default(), sessions };
    for judged in sessions {
        let (session_id, model) = (judged.session.session_id.as_deref(), judged.model.as_str());
        findings.judgments.extend(judged.judgments.iter().map(|reasoned| SessionJudgment {
            reasoned,
            session_id,
            model,
        }));
        findings.skipped += judged.skipped;
    }
    let summary = summary(&findings);
    Ok(Output::delivered(Delivered { findings, receipt, warnings }, text)?.with_summary(summary))
}

fn text(findings: &Findings<'_>) -> String {
    let is_told = |judged: &&JudgedSession| findings.sessions.len() == 1 || judged.status != Status::EMPTY_INPUT;
    findings.sessions.iter().filter(is_told).map(session_text).chain([totals(findings)]).collect::<Vec<_>>().join("\n")
}

fn session_text(judged: &JudgedSession) -> String {
    let answer = |answer: Answer| match answer {
        Answer::Yes => paint(GOOD, answer),
        Answer::No => paint(BAD, answer),
        Answer::Unknown => paint(WARY, answer),
    };
    let row = |Reasoned { judgment, why }: &Reasoned| {
        let (applied, completed) = (answer(judgment.applied), answer(judgment.completed));
        vec![judgment.skill.to_string(), applied, completed, judgment.confidence.to_string(), paint(DIM, why)]
    };
    let rows: Vec<_> = judged.judgments.iter().map(row).collect();
    let outcome = match judged.status {
        Status::Ok => console::table(&["skill", "applied", "completed", "confidence", "why"], &rows),
        Status::EmptyInput { .. } => "empty-input: no skill was selected.\n".to_owned(),
        Status::NoEvidence { .. } => "no-evidence: the transcript shows nothing to judge.\n".to_owned(),
        Status::BudgetExceeded { used, budget } => format!("budget-exceeded: {used} tokens of {budget}.\n"),
        Status::Unsupported { .. } => "unsupported: this is no transcript of Claude Code.\n".to_owned(),
        Status::Unanswered => "unanswered: nothing was recorded, so the next run asks again.\n".to_owned(),
        Status::ModelFailed => "model-failed: nothing was recorded for this session.\n".to_owned(),
    };
    let evidence = judged.evidence.as_ref().map(|evidence| format!("{evidence}\n")).unwrap_or_default();
    format!("{}\n{evidence}{outcome}", paint(BOLD, one_line(&judged.transcript)))
}

fn totals(findings: &Findings<'_>) -> String {
    let (judgments, sessions) =
        (counted(findings.judgments.len(), "judgment"), counted(findings.sessions.len(), "session"));
    let skipped = match findings.skipped.damaged() + findings.skipped.unknown_type {
        0 => String::new(),
        all => format!(" Skipped {}, {} of an unknown type.", counted(all, "record"), findings.skipped.unknown_type),
    };
    format!("{judgments} in {sessions}, {} new.{skipped}", findings.appended)
}

fn summary(findings: &Findings<'_>) -> String {
    let row = |SessionJudgment { reasoned: Reasoned { judgment, why }, model, .. }: &SessionJudgment<'_>| {
        let (skill, model) = (escape::code(judgment.skill.as_str()), escape::code(model));
        let (applied, completed) = (judgment.applied.to_string(), judgment.completed.to_string());
        [skill, applied, completed, judgment.confidence.to_string(), model, why.to_string()]
    };
    let titles = ["Skill", "Applied", "Completed", "Confidence", "Judge", "Why"];
    let table = match findings.judgments.is_empty() {
        true => String::new(),
        false => format!("\n{}", markdown::table(&titles, &[3], findings.judgments.iter().map(row))),
    };
    format!("## Skill judgments\n\n{} They are advice, and never affect a verdict.\n{table}", totals(findings))
}
