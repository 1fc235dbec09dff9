//! A workflow's schedule, found with a YAML parser, and the lines of its blocks, so that it can be edited in place.

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser, StrInput};

use super::{CRON_SEPARATOR, parse_cron};
use crate::fleet::timing::cues;
use crate::fleet::{Cron, Schedule};
use crate::formats::path::RepoPath;
use crate::formats::text::{Lines, one_line, shorten, split_lines};
use crate::problem::{Problem, Problems};

/// Before each line of a schedule that is paused.
pub const PAUSED: &str = "# paused: ";
/// The trigger that a paused workflow gets if it has no other, since GitHub refuses an empty `on:`.
pub const STAND_IN: &str = "workflow_dispatch: # while paused";

const DEEPEST: usize = 64;
/// How far behind its start a cron's text may begin: after a quote, or on the line below `>-`.
const LONGEST_LEAD: usize = 200;

static RETRY: LazyLock<Regex> = LazyLock::new(|| cues::any_of("retry"));
static DONE_TODAY: LazyLock<Regex> = LazyLock::new(|| cues::any_of("done today"));

pub struct Triggers {
    /// That of the first cron.
    pub line: usize,
    pub crons: Vec<String>,
    pub is_paused: bool,
    places: Vec<Place>,
}

/// One item of `schedule`.
struct Place {
    cron: String,
    /// Without quotes, and at the anchor for an alias. `None` if escapes or line breaks hide the text.
    span: Option<Range<usize>>,
    line: usize,
    zone: Option<String>,
    is_catch_up: bool,
}

impl Triggers {
    /// `None` for a workflow with no schedule.
    pub fn read(text: &str) -> Option<Self> {
        let resumed = resumed(text);
        let places = places(resumed.as_deref().unwrap_or(text));
        let crons = places.iter().map(|place| place.cron.clone()).collect();
        Some(Self { line: places.first()?.line, crons, is_paused: resumed.is_some(), places })
    }

    pub fn is(&self, schedule: &Schedule) -> bool {
        self.is_paused != schedule.enabled && self.crons.join(CRON_SEPARATOR) == schedule.text
    }

    pub fn schedule(&self, file: &RepoPath, problems: &mut Problems) -> Schedule {
        let (mut crons, mut catch_ups) = (Vec::new(), Vec::new());
        for place in &self.places {
            let unknown = |zone: &str| {
                Problem::error(format!("`{}` is not a time zone", shorten(zone, 60)), "name one such as `Europe/Paris`")
            };
            let zone = place.zone.as_deref().map(|zone| zone.parse().map_err(|_| unknown(zone))).transpose();
            let cron = zone.and_then(|zone| Ok(parse_cron(&place.cron)?.in_zone(zone)));
            let Some(cron) = problems.tolerate(cron.map_err(|problem| problem.at(file, place.line))) else { continue };
            // A cron for other weekdays, or beside one that runs all day, is more than a second try.
            let repeats = |main: &Cron| main.times().count() == 1 && cron.fields()[4] == main.fields()[4];
            if place.is_catch_up && crons.first().is_some_and(repeats) { &mut catch_ups } else { &mut crons }
                .push(cron);
        }
        let text = self.crons.join(CRON_SEPARATOR);
        Schedule { file: file.clone(), line: self.line, enabled: !self.is_paused, text, crons, catch_ups }
    }
}

/// Where each cron stands. `None` if one of them cannot be found in the text.
pub fn cron_spans(text: &str) -> Option<Vec<Range<usize>>> {
    places(text).into_iter().map(|place| place.span).collect()
}

fn places(text: &str) -> Vec<Place> {
    if !text.contains("cron") {
        return Vec::new();
    }
    let lines = Lines::of(text);
    // GitHub forgives some indentation that the standard forbids, so a fault in another trigger must not hide this one.
    let alone = || {
        let block = schedule_block(text)?;
        Some((Reader::value_of(&text[block.clone()], "schedule")?, lines.number_at(block.start) - 1))
    };
    let found = Reader::value_of(text, "on").and_then(|on| Some((on.get("schedule")?, 0))).or_else(alone);
    let Some((schedule, lines_above)) = found else { return Vec::new() };
    let Node::List(items) = &*schedule else { return Vec::new() };
    let is_guarded = items.len() > 1 && DONE_TODAY.is_match(text);
    let mut previous: Option<usize> = None;
    let place = |item: &Rc<Node>| {
        let cron = item.get("cron")?;
        let Node::Text(value, mark) = &*cron else { return None };
        let line = mark.line() + lines_above;
        let whole = lines.span(line, line);
        let start = text[whole.clone()].char_indices().nth(mark.col()).map_or(whole.end, |(at, _)| whole.start + at);
        let near = &text[start..text.floor_char_boundary(start + value.len() + LONGEST_LEAD)];
        let span = near.find(value.trim()).map(|at| start + at..start + at + value.trim().len());
        let below_previous = previous.replace(whole.end).and_then(|from| text.get(from..whole.end));
        let mut comments = below_previous.into_iter().flat_map(str::lines).filter_map(|line| line.split_once('#'));
        let is_catch_up = is_guarded || comments.any(|(_, comment)| RETRY.is_match(comment));
        let zone = item.get("timezone").and_then(|zone| zone.text().map(str::to_owned));
        Some(Place { cron: one_line(value), span, line, zone, is_catch_up })
    };
    items.iter().filter_map(place).collect()
}

/// An alias shares its anchor's node, so that nothing expands.
enum Node {
    Text(String, Marker),
    List(Vec<Rc<Node>>),
    /// Keys and values in turn.
    Map(Vec<Rc<Node>>),
}

impl Node {
    fn text(&self) -> Option<&str> {
        if let Self::Text(text, _) = self { Some(text) } else { None }
    }

    fn get(&self, key: &str) -> Option<Rc<Self>> {
        let Self::Map(pairs) = self else { return None };
        pairs.chunks_exact(2).find(|pair| pair[0].text() == Some(key)).map(|pair| Rc::clone(&pair[1]))
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: FxHashMap<usize, Rc<Node>>,
}

impl<'a> Reader<'a> {
    /// That of a key at the top. It reads no further, since a compiled workflow is long.
    fn value_of(text: &'a str, key: &str) -> Option<Rc<Node>> {
        let mut reader = Self { parser: Parser::new_from_str(text), anchors: FxHashMap::default() };
        let is_lead = |event: &Event<'_>| matches!(event, Event::StreamStart | Event::DocumentStart(_));
        let (first, _) = reader.parser.by_ref().map_while(Result::ok).find(|(event, _)| !is_lead(event))?;
        matches!(first, Event::MappingStart(..)).then_some(())?;
        loop {
            let (name, value) = (reader.node(0).ok()??, reader.node(0).ok()??);
            if name.text() == Some(key) {
                return Some(value);
            }
        }
    }

    /// `None` at the end of a list or map.
    fn node(&mut self, depth: usize) -> Result<Option<Rc<Node>>, ()> {
        let (event, span) = self.parser.next().filter(|_| depth < DEEPEST).ok_or(())?.map_err(drop)?;
        let mut children = || std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<Vec<_>, ()>>();
        let (node, anchor) = match event {
            Event::Alias(anchor) => return self.anchors.get(&anchor).cloned().map(Some).ok_or(()),
            Event::Scalar(text, _, anchor, _) => (Node::Text(text.into_owned(), span.start), anchor),
            Event::SequenceStart(anchor, _) => (Node::List(children()?), anchor),
            Event::MappingStart(anchor, _) => (Node::Map(children()?), anchor),
            _ => return Ok(None),
        };
        let node = Rc::new(node);
        self.anchors.extend((anchor != 0).then(|| (anchor, Rc::clone(&node))));
        Ok(Some(node))
    }
}

pub fn schedule_block(text: &str) -> Option<Range<usize>> {
    block(text, below_first_line(text, block(text, 0..text.len(), "on")?), "schedule")
}

pub fn below_first_line(text: &str, lines: Range<usize>) -> Range<usize> {
    split_lines(&text[lines.clone()]).nth(1).map_or(lines.end, |(at, _)| lines.start + at)..lines.end
}

/// The lines of `key` and its value, where `key` is at the outermost level of the lines `within`.
/// The last line's ending is left out.
pub fn block(text: &str, within: Range<usize>, key: &str) -> Option<Range<usize>> {
    let mut lines = content_lines(text, within).skip_while(|(_, line)| line.starts_with("---")).peekable();
    let level = indent(lines.peek()?.1);
    let is_key =
        |line: &str| line.split_once(':').is_some_and(|(name, _)| name.trim().trim_matches(['"', '\'']) == key);
    let (start, first) = lines.find(|(_, line)| indent(line) == level && is_key(line))?;
    let continues = |line: &str| {
        indent(line) > level
            || indent(line) == level && ["- ", "]", "}"].iter().any(|mark| line[level..].starts_with(mark))
    };
    let (at, last) = lines.take_while(|(_, line)| continues(line)).last().unwrap_or((start, first));
    Some(start..at + last.len())
}

/// The lines that are neither blank nor comments, each with its offset in `text`.
pub fn content_lines(text: &str, within: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let lines = split_lines(&text[within.clone()]).map(move |(at, line)| (within.start + at, line));
    lines.filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The text as it was before its schedule was paused, if it was.
pub fn resumed(text: &str) -> Option<String> {
    let is_first = |line: &str| {
        line.trim_start()
            .strip_prefix(PAUSED)
            .is_some_and(|rest| rest.trim_start_matches(['"', '\'']).starts_with("schedule"))
    };
    // An owner who wrote a new schedule beside the paused one has resumed it already.
    let (start, _) = split_lines(text).find(|(_, line)| is_first(line)).filter(|_| schedule_block(text).is_none())?;
    let mut resumed = uncomment(text, start, PAUSED);
    let mut lines = (1..).zip(split_lines(text)).map(|(number, (_, line))| (number, line));
    if let Some((number, stand_in)) = lines.find(|(_, line)| line.trim() == STAND_IN) {
        let (spans, is_content) = (Lines::of(&resumed), |line: &str| content_lines(line, 0..line.len()).count() > 0);
        let own = spans.span(number, number);
        // An owner who gave the stand-in inputs has made it a trigger of their own, and it stays above them.
        let below = lines.find(|(_, line)| is_content(line)).filter(|(_, line)| indent(line) > indent(stand_in));
        if let Some(at) = below.map(|(number, _)| spans.span(number, number).start) {
            let kept = resumed[own.clone()].replace(STAND_IN, "workflow_dispatch:");
            resumed.insert_str(at, &kept);
        }
        resumed.replace_range(own, "");
    }
    schedule_block(&resumed).is_some().then_some(resumed)
}

/// Takes `marker` off the comments that start at `start`.
pub fn uncomment(text: &str, start: usize, marker: &str) -> String {
    let lines = split_lines(&text[start..]).map(|(at, line)| (start + at + indent(line), line.trim_start_matches(' ')));
    let comments = lines.take_while(|(_, line)| line.is_empty() || line.starts_with('#'));
    let marked: Vec<usize> = comments.filter(|(_, line)| line.starts_with(marker)).map(|(at, _)| at).collect();
    let mut text = text.to_owned();
    marked.into_iter().rev().for_each(|at| text.replace_range(at..at + marker.len(), ""));
    text
}

/// Turns `lines` into comments that [`uncomment`] restores exactly.
pub fn comment_out(text: &str, lines: Range<usize>, marker: &str) -> String {
    let lines: Vec<_> = content_lines(text, lines).collect();
    let level = lines.iter().map(|(_, line)| indent(line)).min().unwrap_or(0);
    let mut edited = text.to_owned();
    lines.into_iter().rev().for_each(|(at, _)| edited.insert_str(at + level, marker));
    edited
}
