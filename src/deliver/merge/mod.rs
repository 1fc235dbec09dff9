//! Merging our changes to a file with a person's, where git would leave conflict markers.
//!
//! Git gives up on neighbouring lines, and on two appends. Here lines are merged one by one, a table's rows
//! cell by cell, and both appends are kept. Where both sides changed the very same thing, the person's stands.

mod side;

use std::collections::HashMap;

use self::side::{Identity, Line, Side, lines_of};

#[derive(Debug, PartialEq, Eq)]
pub struct Merged {
    pub text: String,
    /// The first line of the result at which a change of ours gave way.
    pub overruled: Option<usize>,
}

pub fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    let base = lines_of(base);
    let (mut our_side, their_side) = (Side::new(&base, ours), Side::new(&base, theirs));
    let (moved, followers) = (moved_lines(&base, &our_side, &their_side), our_side.take_followers(&base, &their_side));
    let mut merger = Merger { lines: Vec::new(), overruled: None, moved, followers };
    let their_sections = their_side.surviving_sections(&base);
    let mut section_is_gone = false;
    for index in 0..=base.len() {
        merger.insert(&our_side.before[index], &their_side.before[index], section_is_gone);
        let Some(&line) = base.get(index) else { break };
        section_is_gone = !line.section.is_empty() && !their_sections.contains(line.section);
        merger.keep(line, our_side.fates[index], their_side.fates[index]);
    }
    Merged { text: with_endings(&merger.lines, ours, theirs), overruled: merger.overruled }
}

/// A line that one side edited and the other moved.
enum Moved<'a> {
    ByThem { base: &'a str, ours: &'a str },
    ByUs { base: &'a str, theirs: &'a str },
}

fn moved_lines<'a>(base: &[Line<'a>], ours: &Side<'a>, theirs: &Side<'a>) -> HashMap<Identity<'a>, Moved<'a>> {
    let moved = |(index, line): (usize, &Line<'a>)| {
        let (base, identity) = (line.text, line.identity());
        let how = match (ours.fates[index], theirs.fates[index]) {
            (Some(ours), None) if ours != base && theirs.adds_once(identity) => Moved::ByThem { base, ours },
            (None, Some(theirs)) if theirs != base && ours.adds_once(identity) => Moved::ByUs { base, theirs },
            _ => return None,
        };
        Some((identity, how))
    };
    base.iter().enumerate().filter_map(moved).collect()
}

struct Merger<'a> {
    lines: Vec<String>,
    overruled: Option<usize>,
    moved: HashMap<Identity<'a>, Moved<'a>>,
    /// Our new lines in a section that they moved, by the line that they come after.
    followers: HashMap<Identity<'a>, Vec<Line<'a>>>,
}

impl<'a> Merger<'a> {
    fn keep(&mut self, base: Line<'a>, ours: Option<&str>, theirs: Option<&str>) {
        match (ours, theirs) {
            (Some(ours), Some(theirs)) => self.push_merged(base.text, ours, theirs),
            _ if ours.or(theirs).is_none_or(|line| line == base.text) || self.moved.contains_key(&base.identity()) => {}
            _ => {
                self.give_way();
                self.lines.extend(theirs.map(str::to_owned));
            }
        }
    }

    /// Their lines and then ours, less a beginning that both share. Their new sections come last, so that our
    /// lines stay under their own heading.
    fn insert(&mut self, ours: &[Line<'a>], theirs: &[Line<'a>], section_is_gone: bool) {
        let shared = ours.iter().zip(theirs).take_while(|(ours, theirs)| ours.text == theirs.text).count();
        let is_spacing = shared < ours.len().min(theirs.len()) && ours[..shared].iter().all(Line::is_blank);
        let shared = if is_spacing { 0 } else { shared };
        let ((our_lines, our_sections), (their_lines, their_sections)) =
            (split_at_heading(&ours[shared..]), split_at_heading(&theirs[shared..]));
        self.push_theirs(&theirs[..shared]);
        self.push_theirs(their_lines);
        if section_is_gone && !our_lines.iter().all(Line::is_blank) {
            self.give_way();
        } else {
            self.push_ours(our_lines);
        }
        self.push_theirs(their_sections);
        self.push_ours(our_sections);
    }

    fn push_theirs(&mut self, lines: &[Line<'a>]) {
        for line in lines {
            match self.moved.get(&line.identity()) {
                Some(&Moved::ByThem { base, ours }) => self.push_merged(base, ours, line.text),
                _ => self.lines.push(line.text.to_owned()),
            }
            let followers = self.followers.remove(&line.identity()).unwrap_or_default();
            self.push_ours(&followers);
        }
    }

    fn push_ours(&mut self, lines: &[Line<'a>]) {
        for line in lines {
            match self.moved.get(&line.identity()) {
                Some(&Moved::ByUs { base, theirs }) => self.push_merged(base, line.text, theirs),
                _ => self.lines.push(line.text.to_owned()),
            }
        }
    }

    fn push_merged(&mut self, base: &str, ours: &str, theirs: &str) {
        let line = match choose(base, ours, theirs) {
            Some(line) => line.to_owned(),
            None if base.trim_start().starts_with('|') => self.merge_parts([base, ours, theirs], "|"),
            None => self.merge_parts([base, ours, theirs], " "),
        };
        self.lines.push(line);
    }

    /// Merges cell by cell, or word by word. Parts are matched from the left, so one added at the end does no harm.
    fn merge_parts(&mut self, lines: [&str; 3], separator: &str) -> String {
        let [base, ours, mut theirs] = lines.map(|line| line.split(separator).collect::<Vec<_>>());
        let is_shifted = theirs.len() != base.len();
        if ours.len() != base.len() {
            self.give_way();
            return lines[2].to_owned();
        }
        let is_unchanged = |index: &usize| theirs.get(*index).is_some_and(|part| part.trim() == base[*index].trim());
        let aligned = if is_shifted { (0..base.len()).take_while(is_unchanged).count() } else { base.len() };
        for index in (0..base.len()).filter(|&index| base[index].trim() != ours[index].trim()) {
            let chosen =
                (index < aligned).then(|| choose(base[index].trim(), ours[index].trim(), theirs[index].trim()));
            match chosen.flatten() {
                Some(_) => theirs[index] = ours[index],
                None => self.give_way(),
            }
        }
        theirs.join(separator)
    }

    fn give_way(&mut self) {
        self.overruled.get_or_insert(self.lines.len() + 1);
    }
}

/// The lines that continue a section, and the sections after them with the blank lines that lead up to them.
fn split_at_heading<'a, 'b>(lines: &'b [Line<'a>]) -> (&'b [Line<'a>], &'b [Line<'a>]) {
    let Some(heading) = lines.iter().position(Line::is_heading) else { return (lines, &[]) };
    lines.split_at(lines[..heading].iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1))
}

/// `None` if both changed it, in different ways.
fn choose<'a>(base: &str, ours: &'a str, theirs: &'a str) -> Option<&'a str> {
    if theirs == base { Some(ours) } else { (ours == base || ours == theirs).then_some(theirs) }
}

/// Each line ends as it does in their file, and a new one as their first line does.
fn with_endings(lines: &[String], ours: &str, theirs: &str) -> String {
    fn split(line: &str) -> (&str, &str) {
        line.split_at(line.strip_suffix('\n').map_or(line.len(), |line| line.strip_suffix('\r').unwrap_or(line).len()))
    }
    let ended = || theirs.split_inclusive('\n').map(split).filter(|(_, ending)| !ending.is_empty());
    let (usual, endings): (_, HashMap<_, _>) = (ended().next().map_or("\n", |(_, ending)| ending), ended().collect());
    let text: String =
        lines.iter().flat_map(|line| [line, endings.get(line.as_str()).copied().unwrap_or(usual)]).collect();
    let ends_open = |side: &str| !side.ends_with('\n') && side.lines().last() == lines.last().map(String::as_str);
    if ends_open(theirs) || (ends_open(ours) && !theirs.ends_with('\n')) { split(&text).0.to_owned() } else { text }
}

#[cfg(test)]
mod tests;
