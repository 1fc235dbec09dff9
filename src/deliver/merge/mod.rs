//! Merging our changes to a file with a person's, where git would leave conflict markers.
//!
//! Git gives up on neighbouring lines, and on two appends. Here lines are merged one by one, a table's rows
//! cell by cell, and both appends are kept. Where both sides changed the very same thing, the person's stands.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

const DIFF_TIME: Duration = Duration::from_secs(5);

#[derive(Debug, PartialEq, Eq)]
pub struct Merged {
    pub text: String,
    /// The first line of the result at which a change of ours gave way.
    pub overruled: Option<usize>,
}

pub fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    let base: Vec<_> = base.lines().collect();
    let (our_side, their_side) = (Side::new(&base, ours), Side::new(&base, theirs));
    let mut merger = Merger { lines: Vec::new(), overruled: None, moved: moved_lines(&base, &our_side, &their_side) };
    let mut section_is_gone = false;
    for index in 0..=base.len() {
        merger.insert(&our_side.before[index], &their_side.before[index], section_is_gone);
        let Some(line) = base.get(index) else { break };
        let (our_line, their_line) = (our_side.fates[index], their_side.fates[index]);
        if is_heading(line) {
            section_is_gone = their_line.is_none() && !their_side.added.contains_key(identity(line));
        }
        merger.keep(line, our_line, their_line);
    }
    Merged { text: with_endings(&merger.lines, ours, theirs), overruled: merger.overruled }
}

/// What one side did to the base.
struct Side<'a> {
    /// What each line became. `None` is deleted.
    fates: Vec<Option<&'a str>>,
    /// The lines inserted before each line, and after the last.
    before: Vec<Vec<&'a str>>,
    /// How often each [`identity`] occurs among the inserted lines.
    added: HashMap<&'a str, usize>,
}

impl<'a> Side<'a> {
    fn new(base: &[&str], text: &'a str) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let (mut fates, mut before) = (vec![None; base.len()], vec![Vec::<&str>::new(); base.len() + 1]);
        let (old_keys, new_keys): (Vec<_>, Vec<_>) =
            (base.iter().map(|line| identity(line)).collect(), lines.iter().map(|line| identity(line)).collect());
        let deadline = Some(Instant::now() + DIFF_TIME);
        let (mut old_at, mut new_at) = (0, 0);
        for operation in capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline) {
            let (tag, old, new) = operation.as_tag_tuple();
            let (old, new) = (old_at..old_at + old.len(), new_at..new_at + new.len());
            (old_at, new_at) = (old.end, new.end);
            let mut rest = &lines[new];
            for index in old.clone() {
                let position = |line: &&str| tag == DiffTag::Equal || is_edit_of(base[index], line);
                if let Some(found) = rest.iter().take(50).position(position) {
                    before[index].extend(&rest[..found]);
                    (fates[index], rest) = (Some(rest[found]), &rest[found + 1..]);
                }
            }
            before[old.end].extend(rest);
        }
        let mut added = HashMap::new();
        before.iter().flatten().for_each(|line| *added.entry(identity(line)).or_default() += 1);
        Self { fates, before, added }
    }
}

/// What makes a line the same line after an edit: for a table's row, its first cell.
fn identity(line: &str) -> &str {
    match line.trim().strip_prefix('|').and_then(|row| row.split_once('|')) {
        Some((first, _)) => first.trim(),
        None => line.trim_end(),
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

/// Whether the two share a label, or half of their words. Rows and records that differ in identity never do.
fn is_edit_of(old: &str, new: &str) -> bool {
    if [old, new].iter().any(|line| line.trim_start().starts_with(['|', '{'])) {
        return false;
    }
    let label = |line: &str| line.split_once(':').map(|(label, _)| label.to_owned());
    let (old_words, new_words): (HashSet<_>, HashSet<_>) = (old.split(' ').collect(), new.split(' ').collect());
    let shared = old_words.intersection(&new_words).count();
    (label(old).is_some() && label(old) == label(new)) || 2 * shared > old_words.len().max(new_words.len())
}

/// A line that one side edited and the other moved.
enum Moved<'a> {
    ByThem { base: &'a str, ours: &'a str },
    ByUs { base: &'a str, theirs: &'a str },
}

fn moved_lines<'a>(base: &[&'a str], ours: &Side<'a>, theirs: &Side<'a>) -> HashMap<&'a str, Moved<'a>> {
    let moved = |(index, &base): (usize, &&'a str)| {
        let reappears = |side: &Side<'_>| side.added.get(identity(base)) == Some(&1);
        match (ours.fates[index], theirs.fates[index]) {
            (Some(line), None) if line != base && reappears(theirs) => {
                Some((identity(base), Moved::ByThem { base, ours: line }))
            }
            (None, Some(line)) if line != base && reappears(ours) => {
                Some((identity(base), Moved::ByUs { base, theirs: line }))
            }
            _ => None,
        }
    };
    base.iter().enumerate().filter_map(moved).collect()
}

struct Merger<'a> {
    lines: Vec<String>,
    overruled: Option<usize>,
    moved: HashMap<&'a str, Moved<'a>>,
}

impl Merger<'_> {
    fn keep(&mut self, base: &str, ours: Option<&str>, theirs: Option<&str>) {
        match (ours, theirs) {
            (Some(ours), Some(theirs)) => self.push_merged(base, ours, theirs),
            _ if ours.or(theirs).is_none_or(|line| line == base) || self.moved.contains_key(identity(base)) => {}
            _ => {
                self.give_way();
                self.lines.extend(theirs.map(str::to_owned));
            }
        }
    }

    /// Their lines and then ours, less a beginning that both share.
    fn insert(&mut self, ours: &[&str], theirs: &[&str], section_is_gone: bool) {
        for line in theirs {
            match self.moved.get(identity(line)) {
                Some(&Moved::ByThem { base, ours }) => self.push_merged(base, ours, line),
                _ => self.lines.push((*line).to_owned()),
            }
        }
        let shared = ours.iter().zip(theirs).take_while(|(ours, theirs)| ours == theirs).count();
        let is_spacing = shared < ours.len().min(theirs.len()) && ours[..shared].iter().all(|line| line.is_empty());
        let mut ours = if is_spacing { ours } else { &ours[shared..] };
        if section_is_gone {
            let orphans = ours.iter().take_while(|line| !is_heading(line)).count();
            if ours[..orphans].iter().any(|line| !line.is_empty()) {
                self.give_way();
                ours = &ours[orphans..];
            }
        }
        for line in ours {
            match self.moved.get(identity(line)) {
                Some(&Moved::ByUs { base, theirs }) => self.push_merged(base, line, theirs),
                _ => self.lines.push((*line).to_owned()),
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
