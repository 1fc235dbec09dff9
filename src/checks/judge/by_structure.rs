//! The default judge. It sees only the shape of a session, so nothing that is said in one can sway it.

use super::judgment::Answer::{No, Unknown, Yes};
use super::judgment::{Answer, Confidence, Judgment, Reasoned, SkillId};
use super::session::{Ending, Session, Span, Start};
use super::transcript::Outcome;

/// What the sidecar names as the model.
pub const NAME: &str = "signal-verdict-structure";

/// Applied, completed, confidence in percent, and why.
type Answers = (Answer, Answer, u8, &'static str);

pub fn judge(session: &Session, skill: &SkillId) -> Reasoned {
    let (applied, completed, percent, why) = match session.trace(skill) {
        Some(trace) => of_span(&trace.span, session),
        None => never_invoked(session),
    };
    let judgment = Judgment { skill: skill.clone(), applied, completed, confidence: Confidence::percent(percent) };
    Reasoned { judgment, why }
}

fn never_invoked(session: &Session) -> Answers {
    let shows_steps = session.shows_prompts || session.shows_replies || session.shows_tool_calls;
    if !shows_steps && session.ending == Ending::Crashed {
        (Unknown, No, 40, "the output holds only a result, and the run failed")
    } else if !shows_steps {
        (Unknown, Unknown, 10, "the output holds only a result")
    } else if !session.shows_prompts && session.shows_tool_calls {
        (Unknown, Unknown, 20, "no call is shown, but neither is the prompt, which may have invoked it")
    } else if session.skipped.damaged() > session.skipped.torn {
        (Unknown, Unknown, 30, "no invocation was found, but some records could not be read")
    } else {
        (No, No, 80, "it was never invoked")
    }
}

fn of_span(span: &Span, session: &Session) -> Answers {
    match span.start {
        Start::Refused => (No, No, 95, "it failed to load"),
        Start::Unanswered if span.ending == Ending::Interrupted => (No, No, 80, "its call was interrupted"),
        Start::Unanswered => (Unknown, Unknown, 20, "its call has no result"),
        Start::Detached => (Yes, Unknown, 40, "it was started in the background"),
        Start::Forked => (Yes, Yes, 70, "it ran on its own and returned a result"),
        Start::FileRead if !span.work.acted() => (No, No, 60, "its file was read, and no work followed"),
        Start::FileRead if session.shows_prompts => (Unknown, Unknown, 30, "its file was read, but it was not invoked"),
        Start::FileRead => {
            let (applied, completed, percent, _) = after_work(span);
            (applied, completed, percent.min(55), "an unattended run read its file and went to work")
        }
        Start::Loaded if span.work.acted() => after_work(span),
        Start::Loaded => without_work(span),
    }
}

fn without_work(span: &Span) -> Answers {
    let answered = span.work.replies > 0;
    match span.ending {
        _ if span.work.denied > 0 => (Unknown, No, 40, "it loaded, and every tool call was denied"),
        _ if span.handed_over => (Unknown, Unknown, 30, "it loaded, and another skill took over at once"),
        Ending::Interrupted | Ending::Crashed if answered => (Unknown, No, 40, "the turn broke off during its answer"),
        Ending::Interrupted | Ending::Crashed => (No, No, 70, "the turn broke off before any work"),
        Ending::Clean if answered && span.attributed => (Yes, Yes, 60, "the closing answer is attributed to it"),
        _ if answered => (Unknown, Unknown, 30, "it loaded, and only words followed"),
        _ => (Unknown, Unknown, 20, "it loaded, and nothing followed"),
    }
}

fn after_work(span: &Span) -> Answers {
    let closed = matches!(span.ending, Ending::Clean | Ending::Spoke);
    let (completed, percent, why) = match (span.ending, span.work.last) {
        (_, Some(Outcome::Done)) if span.handed_over && closed => {
            (Yes, 60, "it did work, handed over, and the turn closed")
        }
        _ if span.handed_over => (Unknown, 40, "it did work, and another skill took over"),
        (Ending::Interrupted, _) => (No, 75, "its work was interrupted"),
        (Ending::Crashed, _) => (No, 80, "its work ended in an error of the API or the run"),
        (_, Some(Outcome::Denied)) => (No, 70, "its last tool call was denied"),
        (Ending::MidWork, _) | (_, None) => (Unknown, 40, "it did work, and the turn's end is not shown"),
        _ if span.work.done == 0 => (No, 65, "every one of its tool calls failed"),
        (_, Some(Outcome::Failed)) => (Unknown, 40, "it did work, but its last tool call failed"),
        _ if span.work.denied > 0 => (Yes, 60, "it did work past a denial, and the turn closed"),
        (Ending::Spoke, _) => (Yes, 65, "it did work, and the transcript ends with a reply"),
        (Ending::Clean, _) => (Yes, if span.attributed { 90 } else { 85 }, "it did work, and the turn closed cleanly"),
    };
    (Yes, completed, percent, why)
}
