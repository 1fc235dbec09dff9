//! Who said what, in WebVTT, SRT, plain text and Markdown.

mod captions;
mod names;
mod notes;

use super::speaker::{Operators, UNKNOWN};
use crate::formats::text::{one_line, split_lines};

/// What one person said before the next spoke, on one line.
#[derive(Debug)]
pub struct Turn {
    pub speaker: String,
    pub text: String,
    /// Where in `text` each of the file's lines starts.
    lines: Vec<(usize, usize)>,
}

impl Turn {
    pub fn whole(speaker: &str, text: &str, line: usize) -> Self {
        Self { speaker: speaker.to_owned(), text: one_line(text), lines: vec![(0, line)] }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.lines[self.lines.partition_point(|(start, _)| *start <= offset).saturating_sub(1)].1
    }
}

pub fn parse(text: &str, operators: Operators<'_>) -> Vec<Turn> {
    let lines: Vec<String> = split_lines(text).map(|(_, line)| plain_line(line)).collect();
    if lines.iter().any(|line| names::is_timing(line)) || text.starts_with("WEBVTT") {
        captions::read(&lines, operators)
    } else {
        notes::read(text, &lines, operators)
    }
}

/// One line, without the colours of a terminal that it was copied from.
pub fn plain_line(text: &str) -> String {
    one_line(&anstream::adapter::strip_str(text).to_string())
}

struct Turns {
    done: Vec<Turn>,
    speaker: String,
    /// Whether the next words go on from the last turn.
    goes_on: bool,
    last_line: usize,
}

impl Default for Turns {
    fn default() -> Self {
        Self { done: Vec::new(), speaker: UNKNOWN.to_owned(), goes_on: false, last_line: 0 }
    }
}

impl Turns {
    /// Two unknown speakers are never taken for one.
    fn change_to(&mut self, speaker: &str) {
        self.goes_on = speaker != UNKNOWN && self.done.last().is_some_and(|turn| turn.speaker == speaker);
        speaker.clone_into(&mut self.speaker);
    }

    fn say(&mut self, said: &str, number: usize) {
        match self.done.last_mut() {
            _ if said.is_empty() => return,
            Some(turn) if self.goes_on => {
                turn.text.push(' ');
                turn.lines.push((turn.text.len(), number));
                turn.text.push_str(said);
            }
            _ => self.done.push(Turn::whole(&self.speaker, said, number)),
        }
        (self.goes_on, self.last_line) = (true, number);
    }
}
