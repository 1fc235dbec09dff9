//! Meeting transcripts: WebVTT, SRT, and plain text with a name before each turn.

use std::sync::LazyLock;

use regex::Regex;

use super::speaker::{UNKNOWN, is_operator};
use crate::formats::text::{one_line, pattern, split_lines};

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

const CLOCK: &str = r"[\[(]?[0-9]{1,3}:[0-9]{1,2}(?::[0-9]{1,2})?(?:[.,][0-9]+)?(?: ?[AaPp][Mm])?[\])]?";

static LEADING_CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{CLOCK}(?: [-–|])?(?: |$)")));
static NAME_AND_CLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("^([^:]+?)(?: [-–|])? {CLOCK}(?:$|: ?(.*))")));
static VOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"<v(?:\.[^ >]*)? ([^>]*)>"));
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"</?(?:[vcibu]|font|lang|ruby|rt)(?:[. ][^>]*)?>|<[0-9:.]+>|\{\\[^}]*\}"));

/// Labels that head a note or a sentence, and name nobody.
const NOT_NAMES: &str = "date time title subject topic agenda attendees participants duration location summary note \
    notes transcript recording meeting before after now result results example look honestly first second third so and \
    but the this that it we i here well yes no ok okay plus also update today then problem reason answer question \
    anyway basically actually however seriously";
/// What captions put in brackets, as they do a name.
const SOUNDS: [&str; 8] = ["laughs", "laughter", "applause", "music", "crosstalk", "inaudible", "silence", "pause"];

pub fn parse(text: &str, operators: &[String]) -> Vec<Turn> {
    let lines: Vec<String> = split_lines(text).map(|(_, line)| plain_line(line)).collect();
    let mut turns = Turns { done: Vec::new(), speaker: UNKNOWN.to_owned(), operators };
    if lines.iter().any(|line| is_timing(line)) || text.starts_with("WEBVTT") {
        captions(&lines, &mut turns);
    } else {
        lines.iter().enumerate().for_each(|(index, line)| turns.read(line, index + 1));
    }
    turns.done
}

/// One line, without the colours of a terminal that it was copied from.
pub fn plain_line(text: &str) -> String {
    one_line(&anstream::adapter::strip_str(text).to_string())
}

fn is_timing(line: &str) -> bool {
    line.split_once("-->")
        .is_some_and(|(start, _)| LEADING_CLOCK.find(start).is_some_and(|clock| clock.end() == start.len()))
}

/// Only a cue's text is speech: not the header, a cue's name, or a note or style block.
fn captions(lines: &[String], turns: &mut Turns<'_>) {
    let (mut in_cue, mut previous) = (false, "");
    for (index, line) in lines.iter().enumerate() {
        let follows_blank = index > 0 && lines[index - 1].is_empty();
        let is_number = line.bytes().all(|byte| byte.is_ascii_digit());
        let next = lines[index + 1..].iter().take(2).find(|next| !next.is_empty());
        let names_cue = next.is_some_and(|next| is_timing(next))
            && (is_number || follows_blank && !is_timing(&lines[index - 2.min(index)]));
        if is_timing(line) {
            in_cue = true;
        } else if follows_blank && ["NOTE", "STYLE", "REGION"].contains(&line.split(' ').next().unwrap_or_default()) {
            in_cue = false;
        } else if in_cue && !line.is_empty() && !names_cue && line != previous {
            // Rolling captions show each line twice.
            previous = line;
            turns.read_caption(line, index + 1);
        }
    }
}

struct Turns<'a> {
    done: Vec<Turn>,
    speaker: String,
    operators: &'a [String],
}

impl Turns<'_> {
    fn read_caption(&mut self, line: &str, number: usize) {
        let mut start = 0;
        for voice in VOICE.captures_iter(line) {
            let tag = voice.get_match();
            self.say(&without_markup(&line[start..tag.start()]), number);
            (self.speaker, start) = (without_markup(&voice[1]), tag.end());
        }
        let rest = without_markup(&line[start..]);
        if start == 0 { self.read(&rest, number) } else { self.say(&rest, number) }
    }

    fn read(&mut self, line: &str, number: usize) {
        let line =
            line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")).unwrap_or(line).trim_start_matches(['>', ' ']);
        if let Some(name) = lone_name(line) {
            return name.clone_into(&mut self.speaker);
        }
        let line = LEADING_CLOCK.find(line).map_or(line, |clock| {
            // "9:30 was when we finished" keeps its time.
            let rest = &line[clock.end()..];
            if rest.is_empty() || line.starts_with(['[', '(']) || label(rest).is_some() { rest } else { line }
        });
        // However the operator's name is typed, their words must not pass as the last speaker's.
        let own = || {
            line.split_once(": ").filter(|(name, _)| name.split(' ').count() <= 2 && is_operator(name, self.operators))
        };
        match label(line).or_else(own) {
            Some((name, said)) => {
                self.speaker = name.to_owned();
                self.say(said, number);
            }
            None if line.starts_with("# ") || line.starts_with("##") => {}
            None => self.say(line, number),
        }
    }

    fn say(&mut self, said: &str, number: usize) {
        match self.done.last_mut() {
            _ if said.is_empty() => {}
            Some(turn) if turn.speaker == self.speaker => {
                turn.text.push(' ');
                turn.lines.push((turn.text.len(), number));
                turn.text.push_str(said);
            }
            _ => self.done.push(Turn::whole(&self.speaker, said, number)),
        }
    }
}

/// A line that only says who speaks next: `0:03 - Dana` or `(Dana)`.
fn lone_name(line: &str) -> Option<&str> {
    let clock = LEADING_CLOCK.find(line).filter(|clock| clock.as_str().trim_end().ends_with(['-', '–', '|']));
    let name = clock.map(|clock| &line[clock.end()..]).or_else(|| line.strip_prefix('(')?.strip_suffix(')'))?;
    let is_speech = name.contains(':') || name.ends_with(['.', ',']) || SOUNDS.contains(&name.to_lowercase().as_str());
    Some(name).filter(|name| name.starts_with(char::is_uppercase) && !is_speech && is_name(name))
}

/// The name that opens a turn, and the rest of the line.
fn label(line: &str) -> Option<(&str, &str)> {
    let timed = || {
        let found = NAME_AND_CLOCK.captures(line)?;
        Some((found.get(1)?.as_str(), found.get(2).map_or("", |said| said.as_str())))
    };
    let with_colon = || {
        let (name, said) = line.split_once([':', '：'])?;
        let is_time_or_link = name.ends_with(|c: char| c.is_ascii_digit())
            && said.starts_with(|c: char| c.is_ascii_digit())
            || said.starts_with("//");
        (!is_time_or_link).then_some((name, said))
    };
    let bracketed = || {
        line.strip_prefix('[')?
            .split_once(']')
            .filter(|(name, said)| name.starts_with(char::is_uppercase) && !said.is_empty())
    };
    let trimmed = [timed().filter(|(name, _)| !name.starts_with(char::is_lowercase)), with_colon(), bracketed()]
        .into_iter()
        .flatten()
        .map(|(name, said)| {
            (name.trim_matches(['*', '_', '[', ']', ' ']), said.trim_start_matches(['*', '_', ':']).trim_start())
        });
    trimmed.into_iter().find(|(name, _)| is_name(name))
}

fn is_name(label: &str) -> bool {
    // What follows a bracket, a comma or a dash is a role or a firm.
    let name = label.split(['(', ',', '|', '–', '—']).next().and_then(|name| name.split(" - ").next()).unwrap_or(label);
    let words: Vec<&str> = name.split_whitespace().collect();
    let is_stock = |word: &&str| {
        NOT_NAMES
            .split(' ')
            .any(|stock| word.split(['\'', '’']).next().is_some_and(|word| word.eq_ignore_ascii_case(stock)))
    };
    let is_capitalised = |word: &&str| {
        !word.starts_with(char::is_lowercase)
            || word.contains(char::is_uppercase)
            || ["van", "von", "de", "der", "da", "di", "del", "la", "bin", "al", "from", "at"].contains(word)
    };
    let is_full_name = words.len() >= 3 && !words[1..].iter().any(is_stock);
    let is_prose = name.contains(['?', '!', '"', '“']) || words.first().is_none_or(is_stock) && !is_full_name;
    !is_prose
        && label.len() <= 80
        && name.contains(char::is_alphabetic)
        && (words.len() <= 5 && words.iter().all(is_capitalised)
            || words.len() <= 2 && !name.contains(char::is_uppercase) && !words.iter().any(is_stock))
}

fn without_markup(caption: &str) -> String {
    let entities = [
        ("&nbsp;", " "),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&apos;", "'"),
        ("&lrm;", ""),
        ("&rlm;", ""),
        ("&amp;", "&"),
    ];
    one_line(
        &entities
            .iter()
            .fold(TAG.replace_all(caption, "").into_owned(), |text, (entity, plain)| text.replace(entity, plain)),
    )
}
