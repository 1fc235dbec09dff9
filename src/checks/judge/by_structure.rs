//! The default judge. It goes by the shape of a session. The closing words can only lower `completed`, so text that is
//! planted in a transcript gains nothing.

use super::judgment::Answer::{No, Unknown, Yes};
use super::judgment::{Answer, Confidence, Judgment, Reasoned, SkillId};
use super::session::{Ending, Session, Span, Start};
use super::transcript::{Clip, Effort, Outcome};
use crate::fleet;
use crate::fleet::outcome::Account;

/// What the sidecar names as the model.
pub const NAME: &str = "signal-verdict-structure";

/// Applied, completed, confidence in percent, and why.
type Answers = (Answer, Answer, u8, &'static str);

pub fn judge(session: &Session, skill: &SkillId) -> Reasoned {
    let span = session.trace(skill).map(|trace| &trace.span);
    let by_shape = span.map_or_else(|| never_invoked(session), |span| of_span(span, session));
    let closing_words = span.map_or(&session.closing_words, |span| &span.closing_words);
    let by_turn = match by_shape {
        (_, No, ..) => by_shape,
        _ if !closing_words.as_ref().is_some_and(|words| admits_failure(words, skill)) => by_shape,
        (applied, ..) if span.is_some_and(|span| span.handed_over) => {
            (applied, Unknown, 40, "another skill took over, and the closing words say that work was left undone")
        }
        (applied, ..) => (applied, No, 65, "the closing words say that the work could not be done"),
    };
    // People interrupt to correct, and answer when the assistant is stuck. What follows may well be the same work.
    let went_on = span.is_some_and(|span| span.start == Start::Loaded && session.went_on_after(span));
    let (applied, completed, percent, why) = match by_turn {
        (applied, No, ..) if went_on => {
            let applied = if applied == Yes { Yes } else { Unknown };
            (applied, Unknown, 40, "its turn stopped short, and work went on after the next prompt")
        }
        _ => by_turn,
    };
    let judgment = Judgment { skill: skill.clone(), applied, completed, confidence: Confidence::percent(percent) };
    Reasoned { judgment, why }
}

fn admits_failure(closing_words: &Clip, skill: &SkillId) -> bool {
    let account = Account { text: &closing_words.text(), job: skill.bare(), ..Account::default() };
    fleet::outcome::read(account).outcome == fleet::Outcome::Blocked
}

/// A result does not show which skill was followed.
fn of_result_alone(session: &Session) -> Answers {
    let (completed, percent, why) = match session.effort {
        _ if session.ending == Ending::Crashed => (No, 70, "the output holds only a result, and the run failed"),
        Effort { denials: 1.., .. } => (Unknown, 30, "the output holds only a result, and a tool call was denied"),
        // One turn reads the skill's file, and one closes.
        Effort { turns: Some(3..), .. } => {
            (Yes, 50, "the output holds only a result; the run used tools and closed cleanly")
        }
        Effort { turns: Some(_), .. } => {
            (Unknown, 20, "the output holds only a result, and too few turns to show work")
        }
        Effort { turns: None, .. } => (Unknown, 10, "the output holds only a result"),
    };
    (Unknown, completed, percent, why)
}

fn never_invoked(session: &Session) -> Answers {
    if !(session.shows_prompts || session.shows_replies || session.shows_tool_calls) {
        of_result_alone(session)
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
