//! What a record says happened. Markers count only where Claude Code itself puts them, so quoting one forges nothing.

use serde::Deserialize;

use super::Clip;
use super::record::{Block, BlockType, Content, Record, RecordType};
use crate::checks::judge::judgment::SkillId;

const SKILL_HEADER: &str = "Base directory for this skill:";
const DENIALS: [&str; 6] = [
    "The user doesn't want to",
    "User rejected",
    "Permission to use",
    "Permission for this",
    "Claude requested permissions",
    "This command requires approval",
];
/// What Claude Code adds to the conversation in the user's name.
const ASIDES: [&str; 6] =
    ["<local-command-caveat>", "<system-reminder>", "<task-notification>", "<ide_", "<bash-", "Caveat: The messages"];

#[derive(Debug)]
pub enum Event {
    Prompt(Clip),
    Command {
        name: SkillId,
        arguments: Clip,
    },
    /// What a command printed without the model's help.
    CommandOutput(Clip),
    /// Instructions that were put before the model, reduced to their first heading.
    Body {
        heading: Clip,
        has_skill_header: bool,
    },
    Interruption,
    Reply {
        text: Clip,
        stop: Stop,
    },
    SkillCall {
        id: String,
        name: SkillId,
        input: Clip,
    },
    ToolCall {
        tool: String,
        input: Clip,
        reads: Option<SkillId>,
    },
    ToolResult {
        id: String,
        outcome: Outcome,
        text: Clip,
    },
    ApiError(Clip),
    TurnEnd,
    /// The end of a headless run.
    Finish {
        succeeded: bool,
        effort: Effort,
        text: Clip,
    },
}

/// What a headless run's result counts.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effort {
    /// Each turn but the last called a tool.
    pub turns: Option<usize>,
    pub denials: usize,
}

/// What the API said would follow a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Ended,
    GoesOn,
    Unstated,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    Failed,
    Denied,
}

impl Event {
    pub fn body(text: &Clip) -> Self {
        Self::Body { heading: first_heading(&text.text()), has_skill_header: text.starts_with_any(&[SKILL_HEADER]) }
    }
}

impl Record<'_> {
    /// Takes the record's content out of it.
    pub fn events(&mut self) -> Vec<Event> {
        let (content, stop) =
            self.message.take().map_or((None, None), |message| (message.content, message.stop_reason));
        let blocks = || content.map(Content::into_blocks).unwrap_or_default();
        match self.kind {
            RecordType::User if self.is_compact_summary == Some(true) => Vec::new(),
            RecordType::User => user_events(blocks(), self.is_meta.or(self.is_synthetic) == Some(true)),
            RecordType::Assistant if self.is_api_error == Some(true) => vec![Event::ApiError(text_of(blocks()))],
            RecordType::Assistant => {
                let stop = match stop.as_deref() {
                    None => Stop::Unstated,
                    Some("end_turn" | "stop_sequence") => Stop::Ended,
                    Some(_) => Stop::GoesOn,
                };
                let events = blocks().into_iter().filter_map(|block| assistant_event(block, stop));
                events.chain((stop == Stop::Ended).then_some(Event::TurnEnd)).collect()
            }
            RecordType::System if matches!(self.subtype.as_deref(), Some("stop_hook_summary" | "turn_duration")) => {
                vec![Event::TurnEnd]
            }
            RecordType::Result => {
                let succeeded =
                    self.is_error != Some(true) && matches!(self.subtype.as_deref(), None | Some("success"));
                let reason = self.subtype.as_deref().filter(|subtype| *subtype != "success").unwrap_or_default();
                let text = Clip::of(reason.as_bytes()).join(Content::clip(self.result.take()));
                let denials = self.permission_denials.as_ref().map_or(0, Vec::len);
                vec![Event::Finish { succeeded, effort: Effort { turns: self.num_turns, denials }, text }]
            }
            _ => Vec::new(),
        }
    }
}

fn text_of(blocks: Vec<Block<'_>>) -> Clip {
    Content::clip(Some(Content::Blocks(blocks)))
}

fn user_events(blocks: Vec<Block<'_>>, is_meta: bool) -> Vec<Event> {
    let (mut events, mut said) = (Vec::new(), Clip::default());
    let shows_image = blocks.iter().any(|block| block.kind == BlockType::Image);
    for block in blocks {
        if block.kind == BlockType::ToolResult {
            events.push(tool_result(block));
        } else if let Some(text) = Some(Content::clip(block.text)).filter(|text| !text.starts_with_any(&ASIDES)) {
            said = said.join(text);
        }
    }
    if shows_image && said.is_blank() && !is_meta {
        said = Clip::of(b"[image]");
    }
    // Other text beside a tool's result is a note on that result, and starts no turn.
    let beside_result = !events.is_empty();
    events.extend(user_text(said, is_meta).filter(|event| !(beside_result && matches!(event, Event::Prompt(_)))));
    events
}

fn user_text(text: Clip, is_meta: bool) -> Option<Event> {
    if text.is_blank() {
        None
    } else if text.starts_with_any(&["[Request interrupted by user"]) {
        Some(Event::Interruption)
    } else if text.starts_with_any(&["<local-command-std"]) {
        Some(Event::CommandOutput(text))
    } else if is_meta || text.starts_with_any(&[SKILL_HEADER]) {
        Some(Event::body(&text))
    } else {
        Some(command(&text).unwrap_or(Event::Prompt(text)))
    }
}

fn command(clip: &Clip) -> Option<Event> {
    let text = clip.starts_with_any(&["<command-name>", "<command-message>", "<command-args>"]).then(|| clip.text())?;
    let inside = |tag: &str| text.split(&format!("<{tag}>")).nth(1)?.split(&format!("</{tag}>")).next();
    let name = inside("command-name")?.trim().trim_start_matches('/').parse().ok()?;
    Some(Event::Command { name, arguments: Clip::of(inside("command-args").unwrap_or_default().as_bytes()) })
}

fn first_heading(body: &str) -> Clip {
    let lines = || body.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(SKILL_HEADER));
    let heading = lines().find(|line| line.starts_with('#')).or_else(|| lines().next());
    Clip::of(heading.unwrap_or_default().as_bytes())
}

fn tool_result(block: Block<'_>) -> Event {
    let text = Content::clip(block.content);
    let outcome = match block.is_error {
        Some(true) if text.starts_with_any(&DENIALS) => Outcome::Denied,
        Some(true) => Outcome::Failed,
        _ => Outcome::Done,
    };
    Event::ToolResult { id: block.tool_use_id.as_deref().unwrap_or_default().to_owned(), outcome, text }
}

#[derive(Deserialize)]
struct Input {
    skill: Option<SkillId>,
    /// Early versions gave the skill's name under this key.
    command: Option<SkillId>,
    file_path: Option<String>,
}

fn assistant_event(block: Block<'_>, stop: Stop) -> Option<Event> {
    if block.kind != BlockType::ToolUse {
        return Some(Content::clip(block.text)).filter(|text| !text.is_blank()).map(|text| Event::Reply { text, stop });
    }
    let (tool, json) = (block.name.as_deref().unwrap_or_default(), block.input.map_or("", |input| input.get()));
    let (input, fields) = (Clip::of(json.as_bytes()), || serde_json::from_str::<Input>(json).ok());
    if let Some(name) = (tool == "Skill").then(fields).flatten().and_then(|fields| fields.skill.or(fields.command)) {
        return Some(Event::SkillCall { id: block.id.as_deref().unwrap_or_default().to_owned(), name, input });
    }
    let path = (tool == "Read").then(fields).flatten().and_then(|fields| fields.file_path);
    Some(Event::ToolCall { tool: tool.chars().take(60).collect(), input, reads: path.as_deref().and_then(skill_at) })
}

/// The skill whose instructions are at `…/<name>/SKILL.md`.
fn skill_at(path: &str) -> Option<SkillId> {
    let mut parts = path.rsplit(['/', '\\']);
    parts.next().filter(|file| *file == "SKILL.md").and(parts.next())?.parse().ok()
}
