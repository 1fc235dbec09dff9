//! Rewording a notification in the operator's voice. The plain wording is always there to fall back on.

mod facts;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use crate::change::{Message, Voiced};
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::secret::redact;
use crate::formats::text::{pattern, split_lines, steers_display};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::services::model::{Model, Prompt, first_json_block};
use crate::settings::Settings;

const INSTRUCTIONS: &str = r#"You reword passages of a short notification so that they sound like the person whom the soul and style notes describe. Take only the manner of writing from those notes.

Each passage comes with "keep", a list of names, numbers and dates. Your version holds exactly these, spelt the same and in the same order, and no other name, number, date or link. Keep what the passage says about each of them. Stay within "max_chars". A passage of one line stays one line.

Reply with one fenced json block and nothing else: a list of strings, one for each passage, in order.

```json
["the first passage, reworded"]
```"#;

const HOOK_INSTRUCTIONS: &str = r#"You rewrite the hook lines of news storylines so that they sound like the person whom the soul and style notes describe. Take only the manner of writing from those notes. A good hook says what the pattern reveals, why it keeps coming back, and what follows from it, without hedging.

Each hook comes with "keep", a list of names, numbers and dates. Your version holds exactly these, spelt the same and in the same order, and no other name, number, date or link. Stay on one line, within "max_chars".

Reply with one fenced json block and nothing else: a list of strings, one for each hook, in order.

```json
["the first hook, rewritten"]
```"#;

/// Headings and comments, which are all that an empty template has.
static SCAFFOLDING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?mR)<!--(?s:.*?)(?:-->|\z)|^ {0,3}#{1,6}(?:[ \t].*)?$|^.+\r?\n {0,3}(?:=+|-+)[ \t]*$"));

/// The message in the operator's voice, or as it was. Whatever goes wrong is a warning.
pub fn reword(message: &Message, snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) -> Message {
    let passages = passages(message);
    let wanted = !passages.is_empty() && settings.model.voice != Some(false);
    let Some(model) = wanted.then(|| problems.tolerate(Model::configured(settings))).flatten().flatten() else {
        return message.clone();
    };
    let mut notes = |path| problems.tolerate(populated(snapshot, path)).flatten();
    let Some((soul, style)) = notes("soul/SOUL.md").zip(notes("soul/STYLE.md")) else { return message.clone() };
    let reply = model.ask(&prompt(&model, message, &passages, &soul, &style));
    match problems.tolerate(reply.map_err(Problem::from)) {
        Some(reply) => {
            apply(message, &passages, &first_json_block::<Vec<String>>(&reply).unwrap_or_default(), problems)
        }
        None => message.clone(),
    }
}

fn populated(snapshot: &Snapshot, path: &str) -> Result<Option<String>, Problem> {
    let text = snapshot.text(&RepoPath::fixed(path), Limit::Content)?;
    Ok(text.filter(|text| SCAFFOLDING.replace_all(text, "").contains(char::is_alphanumeric)))
}

/// The parts of the text that may change, in order. A single line keeps its label, such as `→ thread: `.
fn passages(message: &Message) -> Vec<Range<usize>> {
    let after_label = |(start, line): (usize, &str)| start + line.find(": ").map_or(0, |at| at + 2)..start + line.len();
    match &message.voiced {
        Voiced::Plain => Vec::new(),
        Voiced::Whole => std::iter::once(0..message.text.len()).collect(),
        Voiced::Lines(wanted) => {
            let lines = split_lines(&message.text).enumerate().filter(|(index, _)| wanted.contains(index));
            lines.map(|(_, line)| after_label(line)).collect()
        }
    }
}

/// Long notes are cut to what the budget leaves.
fn prompt(model: &Model, message: &Message, passages: &[Range<usize>], soul: &str, style: &str) -> Prompt {
    let spare = message.limit.saturating_sub(sent_length(&message.text) + 1) / passages.len();
    let describe = |passage: &Range<usize>| {
        let text = &message.text[passage.clone()];
        json!({ "text": text, "keep": facts::of(text), "max_chars": text.chars().count() + spare })
    };
    let task = serde_json::Value::from_iter(passages.iter().map(describe)).to_string();
    let instructions = if message.voiced == Voiced::Whole { INSTRUCTIONS } else { HOOK_INSTRUCTIONS };
    let with = |soul: &str, style: &str| {
        Prompt::new(instructions).fenced("Soul notes", soul).fenced("Style notes", style).fenced("To reword", &task)
    };
    let room = model.room_after(&with("", "")) / 20 * 19;
    let cut = |notes: &str, chars: usize| redact(notes).chars().take(chars).collect::<String>();
    let style = cut(style, (room / 2).max(room.saturating_sub(soul.chars().count())));
    with(&cut(soul, room - style.chars().count()), &style)
}

/// Each passage stands or falls alone.
fn apply(message: &Message, passages: &[Range<usize>], reworded: &[String], problems: &mut Problems) -> Message {
    let mut text = message.text.clone();
    for (index, passage) in passages.iter().enumerate().rev() {
        let plain = &message.text[passage.clone()];
        let new = reworded.get(index).filter(|_| reworded.len() == passages.len()).map_or("", |new| new.trim());
        let length = sent_length(&text) + sent_length(new) - sent_length(plain);
        let is_allowed = |character| !steers_display(character) || (character == '\n' && plain.contains('\n'));
        let fault = if new.is_empty() || !new.chars().all(is_allowed) {
            "is not in the form that was asked for"
        } else if length >= message.limit {
            "is too long"
        } else if !facts::are_kept(plain, new) {
            "changes a name, number or date"
        } else {
            text.replace_range(passage.clone(), new);
            continue;
        };
        let remedy = "the plain wording was sent; `model.voice: false` turns rewording off";
        problems.push(Problem::warning(format!("the model's rewording {fault}"), remedy));
    }
    Message { text, ..message.clone() }
}

/// As chat services count, and with the line ending that the notification's file adds.
fn sent_length(text: &str) -> usize {
    text.encode_utf16().count() + 1
}
