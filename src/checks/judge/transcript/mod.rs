//! Reading Claude Code's transcripts and headless output as a stream of events.

mod agent;
mod clip;
mod event;
mod files;
pub mod frames;
mod record;

use std::io::{self, Read};

pub use agent::Agent;
pub use clip::Clip;
pub use event::{Effort, Event, Outcome, Stop};
pub use files::{SessionFiles, find};
use serde::Serialize;

use self::frames::Frame;
use self::record::{Record, RecordType, TypeOnly};

/// The events of one record, and where they belong.
pub struct Step<'a> {
    pub session: Option<&'a str>,
    /// `None` in the main conversation.
    pub subagent: Option<&'a str>,
    /// The skill that Claude Code says this record follows.
    pub attribution: Option<&'a str>,
    pub events: Vec<Event>,
}

/// How many records were passed over, by cause.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Skipped {
    pub unknown_type: usize,
    pub torn: usize,
    pub invalid_utf8: usize,
    pub malformed: usize,
    pub oversized: usize,
}

impl Skipped {
    /// The records that may have held something that mattered.
    pub fn damaged(&self) -> usize {
        self.torn + self.invalid_utf8 + self.malformed + self.oversized
    }
}

impl std::ops::AddAssign for Skipped {
    fn add_assign(&mut self, more: Self) {
        self.unknown_type += more.unknown_type;
        self.torn += more.torn;
        self.invalid_utf8 += more.invalid_utf8;
        self.malformed += more.malformed;
        self.oversized += more.oversized;
    }
}

#[derive(Debug, Default)]
pub struct Legibility {
    pub skipped: Skipped,
    pub first_damaged_line: Option<usize>,
    /// Whether any record is of a type that Claude Code writes.
    pub has_known_records: bool,
    pub other_agent: Option<Agent>,
}

pub fn read(source: impl Read, record_limit: usize, mut each: impl FnMut(Step<'_>)) -> io::Result<Legibility> {
    let mut legibility = Legibility::default();
    frames::split(source, record_limit, |frame| match parse(&frame, &mut legibility.skipped) {
        Some(mut record) => {
            legibility.has_known_records = true;
            let events = record.events();
            let sidechain = (record.is_sidechain == Some(true)).then(|| record.agent.as_deref().unwrap_or_default());
            each(Step {
                session: record.session.as_deref().or(record.session_id.as_deref()),
                subagent: record.parent_tool_use_id.as_deref().or(sidechain),
                attribution: record.attribution.as_deref(),
                events,
            });
        }
        None => {
            if legibility.skipped.damaged() > 0 {
                legibility.first_damaged_line.get_or_insert(frame.line);
            }
            if !legibility.has_known_records && legibility.other_agent.is_none() {
                legibility.other_agent = frame.bytes.and_then(Agent::that_wrote);
            }
        }
    })?;
    Ok(legibility)
}

fn parse<'a>(frame: &Frame<'a>, skipped: &mut Skipped) -> Option<Record<'a>> {
    let count = match frame.bytes.map(std::str::from_utf8) {
        None => &mut skipped.oversized,
        Some(Err(error)) if frame.unfinished && error.error_len().is_none() => &mut skipped.torn,
        Some(Err(_)) => &mut skipped.invalid_utf8,
        Some(Ok(json)) => match serde_json::from_str::<Record<'_>>(json) {
            Ok(record) if record.kind != RecordType::Unknown => return Some(record),
            Ok(_) => &mut skipped.unknown_type,
            Err(_) => match serde_json::from_str(json).map(|TypeOnly { kind }| kind) {
                Ok(Some(RecordType::Progress | RecordType::System)) => return None,
                Ok(Some(RecordType::Unknown) | None) => &mut skipped.unknown_type,
                Err(error) if frame.unfinished && error.is_eof() => &mut skipped.torn,
                _ => &mut skipped.malformed,
            },
        },
    };
    *count += 1;
    None
}
