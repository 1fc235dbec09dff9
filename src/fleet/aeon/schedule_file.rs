//! `aeon.yml`, read by line as Aeon's scheduler reads it. Real files repeat keys and hold chain steps
//! that no YAML parser accepts, and an edit may change only the bytes of one value.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::DIALECT;
use crate::fleet::{Chain, Cron, Job, Schedule, ScheduleEdit};
use crate::formats::markdown::Splices;
use crate::formats::name::JobName;
use crate::formats::text::{Document, split_lines};
use crate::problem::Problem;
use crate::repo::Snapshot;

pub const SCHEDULE_FILE: &str = "aeon.yml";
/// After an `enabled` that a pause had to add.
const ADDED: &str = " # while paused";
/// At the end of a paused chain's line, before the schedule that it had.
const PAUSED: &str = " # paused: ";
const BY_HAND: &str = "workflow_dispatch";

/// What stands in the way of an edit, found without parsing the file again.
pub fn refusal(snapshot: &Snapshot, job: &Job, edit: &ScheduleEdit) -> Result<(), Problem> {
    let Some(schedule) = job.schedule_in(edit) else { return Err(no_schedule(&job.name)) };
    let refuse = |cause: String, remedy: &str| Err(Problem::error(cause, remedy).at(&schedule.file, schedule.line));
    if edit.gate == Some(true) {
        return refuse(
            "Aeon's scheduler has no way to skip a run on unchanged code".to_owned(),
            "slow the skill instead",
        );
    }
    let Some(model) = &edit.model else {
        return if schedule.text.is_empty() { Err(no_schedule(&job.name)) } else { Ok(()) };
    };
    let file = snapshot.document(&schedule.file)?;
    let line =
        file.as_ref().and_then(|file| split_lines(file.text()).nth(schedule.line - 1)).map_or("", |(_, line)| line);
    let entry = without_comment(line);
    // The runner takes the last `model: "…"` of that line, even from a comment.
    if edit.chain.is_some() || !entry.ends_with('}') || line[entry.len()..].contains("model: \"") {
        let cause = format!("Aeon reads the model of `{}` only from the first line of its entry", job.name);
        return refuse(cause, &format!("write the entry on one line, in braces, with `model: \"{model}\"`"));
    }
    Ok(())
}

pub fn no_schedule(name: &JobName) -> Problem {
    Problem::error(format!("`{name}` has no `schedule` to change"), "give its entry one, in double quotes")
        .in_file(SCHEDULE_FILE)
}

#[derive(Debug)]
pub struct ScheduleFile {
    file: Document,
    entries: BTreeMap<JobName, ScheduleEntry>,
    chains: BTreeMap<JobName, ChainEntry>,
}

#[derive(Debug)]
struct ChainEntry {
    entry: ScheduleEntry,
    runs: BTreeSet<JobName>,
    consumes: BTreeSet<JobName>,
}

#[derive(Debug)]
struct ScheduleEntry {
    line: usize,
    enabled: bool,
    schedule: String,
    schedule_span: Option<Range<usize>>,
    enabled_span: Option<Range<usize>>,
    schedule_key: Option<usize>,
    enabled_key: Option<usize>,
    /// Empty, and behind the colon, for a `model:` with no value.
    model_span: Option<Range<usize>>,
    /// The end of the last value, where another can follow.
    last_value: Option<usize>,
}

impl ScheduleFile {
    pub fn parse(file: Document) -> Self {
        let text = file.text();
        // The last of two entries with one name wins, as it does in the scheduler.
        let entries = members(text, "skills").map(|member| (member.name.clone(), member.entry(text))).collect();
        let chains = members(text, "chains").map(|member| (member.name.clone(), member.chain(text))).collect();
        Self { file, entries, chains }
    }

    pub fn schedules(&self) -> impl Iterator<Item = (&JobName, Schedule)> {
        self.entries.iter().map(|(name, entry)| (name, self.schedule(entry)))
    }

    /// Each chain, with the skills that it runs or whose output it consumes.
    pub fn chains(&self) -> impl Iterator<Item = (Chain, impl Iterator<Item = &JobName>)> {
        self.chains.iter().map(|(name, ChainEntry { entry, runs, consumes })| {
            // The scheduler reads no `enabled` in a chain.
            let schedule = Schedule { enabled: true, ..self.schedule(entry) };
            let [members, consumed] = [runs, consumes].map(|names| names.iter().cloned().collect());
            (Chain { name: name.clone(), schedule, members, consumed, conditional: Vec::new() }, runs.union(consumes))
        })
    }

    fn schedule(&self, entry: &ScheduleEntry) -> Schedule {
        Schedule {
            file: self.file.path().clone(),
            line: entry.line,
            enabled: entry.enabled,
            text: entry.schedule.clone(),
            crons: Cron::parse(&entry.schedule, DIALECT).into_iter().collect(),
            catch_ups: Vec::new(),
        }
    }

    /// `None` if the skill's entry has no place for the edit.
    pub fn edited(&self, skill: &JobName, edit: &ScheduleEdit) -> Option<Document> {
        let mut file = self.file.clone();
        if let Some(enabled) = edit.enabled {
            file = self.with_enabled(skill, enabled)?;
        }
        if let Some(schedule) = &edit.schedule {
            file = Self::parse(file).with_schedule(skill, schedule)?;
        }
        match &edit.model {
            Some(model) => Self::parse(file).with_model(skill, model),
            None => Some(file),
        }
    }

    /// A chain has no `enabled`, so it is paused by leaving it to be started by hand. A comment keeps its schedule.
    pub fn edited_chain(&self, chain: &JobName, edit: &ScheduleEdit) -> Option<Document> {
        let (text, entry) = (self.file.text(), &self.chains.get(chain)?.entry);
        let span = entry.schedule_span.clone()?;
        let rest = split_lines(&text[span.end..]).next().map_or("", |(_, rest)| rest);
        let note = rest.rsplit_once(PAUSED).filter(|_| entry.schedule == BY_HAND);
        let (kept, earlier) = note.map_or((rest, None), |(kept, earlier)| (kept, Some(earlier)));
        let running = Some(entry.schedule.as_str()).filter(|schedule| *schedule != BY_HAND);
        let schedule = edit.schedule.as_deref().or(earlier).or(running);
        let line = match (edit.enabled, schedule) {
            (Some(false), None) => return Some(self.file.clone()),
            (Some(false), Some(schedule)) => format!("{BY_HAND}{kept}{PAUSED}{schedule}"),
            (_, schedule) => format!("{}{kept}", schedule?),
        };
        let mut splices = Splices::new(&self.file);
        splices.replace(span.start..span.end + rest.len(), &line);
        Some(splices.apply())
    }

    /// The runner reads a model only in double quotes.
    fn with_model(&self, skill: &JobName, model: &str) -> Option<Document> {
        let (entry, mut splices) = (self.entries.get(skill)?, Splices::new(&self.file));
        match (entry.model_span.clone(), entry.last_value) {
            (Some(span), _) if span.is_empty() => splices.replace(span, &format!(" \"{model}\"")),
            (Some(span), _) => splices.replace(span, &format!("\"{model}\"")),
            (None, end) => splices.replace(end?..end?, &format!(", model: \"{model}\"")),
        }
        Some(splices.apply())
    }

    /// The file with one skill's schedule changed, inside whatever quotes it has.
    fn with_schedule(&self, skill: &JobName, schedule: &str) -> Option<Document> {
        let mut splices = Splices::new(&self.file);
        splices.replace(self.entries.get(skill)?.schedule_span.clone()?, schedule);
        Some(splices.apply())
    }

    /// The file with one skill switched on or off.
    fn with_enabled(&self, skill: &JobName, enabled: bool) -> Option<Document> {
        let (file, entry) = (&self.file, self.entries.get(skill)?);
        let mut splices = Splices::new(file);
        if let Some(span) = entry.enabled_span.clone() {
            let after = file.text()[span.end..].trim_start_matches(',').strip_prefix(ADDED);
            match entry.enabled_key.zip(after).filter(|(_, after)| enabled && after.starts_with(['\r', '\n'])) {
                Some((key, after)) => splices.remove(key..file.text().len() - after.trim_start().len()),
                None => splices.replace(span, &enabled.to_string()),
            }
            return Some(splices.apply());
        }
        if entry.enabled == enabled {
            return Some(file.clone());
        }
        let key = entry.schedule_key?;
        let before = &file.text()[..key];
        let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
        let starts_line = before[..key - indent.len()].ends_with(['\n', '\r']);
        let in_braces = split_lines(before).skip(entry.line - 1).any(|(_, line)| without_comment(line).contains('{'));
        let comma = if in_braces { "," } else { "" };
        let note = if enabled { "" } else { ADDED };
        let gap = if starts_line { format!("{note}\n{indent}") } else { " ".to_owned() };
        splices.replace(key..key, &format!("enabled: {enabled}{comma}{gap}"));
        Some(splices.apply())
    }
}

/// An entry of a top-level map: its name, and the text after its colon.
struct Member {
    name: JobName,
    line: usize,
    body: Range<usize>,
}

fn members(text: &str, section: &str) -> impl Iterator<Item = Member> {
    let (mut found, mut inside, mut open, mut entry_indent) = (Vec::<Member>::new(), false, false, None);
    for (index, (start, line)) in split_lines(text).enumerate() {
        let content = without_comment(line).trim();
        let indent = line.len() - line.trim_start().len();
        let key = content.split_once(':').filter(|_| !content.starts_with(['{', '}']));
        let key = key.map(|(key, _)| (key.trim().trim_matches(['"', '\'']), indent + key.len() + 1));
        match key {
            _ if content.is_empty() => {}
            Some((key, _)) if indent == 0 => (inside, open, entry_indent) = (key == section, false, None),
            Some((key, after)) if inside && indent <= *entry_indent.get_or_insert(indent) => {
                let member =
                    key.parse().map(|name| Member { name, line: index + 1, body: start + after..start + line.len() });
                open = member.is_ok();
                found.extend(member);
            }
            _ => found.last_mut().filter(|_| open).into_iter().for_each(|member| member.body.end = start + line.len()),
        }
    }
    found.into_iter()
}

fn without_comment(line: &str) -> &str {
    &line[..tokens(line, 0).last().map_or(0, |token| token.end)]
}

impl Member {
    fn tokens(&self, text: &str) -> Vec<Range<usize>> {
        split_lines(&text[self.body.clone()]).flat_map(|(at, line)| tokens(line, self.body.start + at)).collect()
    }

    fn entry(&self, text: &str) -> ScheduleEntry {
        let tokens = self.tokens(text);
        // The key's start and the value's span. The shallowest wins, since nested maps may reuse a name.
        let field = |name: &str| {
            let matches =
                tokens.windows(3).filter(|run| &text[unquoted(text, &run[0])] == name && &text[run[1].clone()] == ":");
            let run = matches.min_by_key(|run| depth_at(&text[self.body.start..run[0].start]))?;
            let on_same_line = !text[run[1].end..run[2].start].contains(['\n', '\r']);
            (on_same_line && !matches!(&text[run[2].clone()], "," | "}")).then(|| (run[0].start, run[2].clone()))
        };
        let bare = |name: &str| field(name).map(|(key, span)| (key, unquoted(text, &span)));
        let (schedule, (enabled_key, enabled_span)) = (bare("schedule"), bare("enabled").unzip());
        let closed = tokens.split_last().filter(|(last, _)| &text[(*last).clone()] == "}");
        let last_value = closed.and_then(|(_, before)| before.iter().rfind(|token| &text[(*token).clone()] != ","));
        let blank_model = (1..tokens.len()).find_map(|index| {
            let [before, last] = [index - 1, index].map(|index| &text[unquoted(text, &tokens[index])]);
            let end = tokens[index].end;
            let is_key = last == "model:" || (before, last) == ("model", ":");
            (is_key && depth_at(&text[self.body.start..end]).0 == 1).then_some(end..end)
        });
        let several_lines = text[self.body.clone()].contains(['\n', '\r']);
        ScheduleEntry {
            line: self.line,
            enabled: enabled_span.clone().map_or(several_lines, |span| text[span].eq_ignore_ascii_case("true")),
            schedule: schedule.clone().map_or("", |(_, span)| &text[span]).to_owned(),
            schedule_key: schedule.as_ref().map(|(key, _)| *key),
            schedule_span: schedule.map(|(_, span)| span),
            enabled_span,
            enabled_key,
            model_span: field("model").map(|(_, span)| span).or(blank_model),
            last_value: last_value.map(|token| token.end),
        }
    }

    fn chain(&self, text: &str) -> ChainEntry {
        ChainEntry {
            entry: self.entry(text),
            runs: self.named_under(&["steps", "skill", "parallel"], text),
            consumes: self.named_under(&["consume"], text),
        }
    }

    fn named_under(&self, keys: &[&str], text: &str) -> BTreeSet<JobName> {
        let words: Vec<&str> =
            self.tokens(text).iter().map(|token| text[unquoted(text, token)].trim_start_matches("- ")).collect();
        let (mut steps, mut names_skills) = (BTreeSet::new(), false);
        for (index, word) in words.iter().enumerate() {
            if words.get(index + 1) == Some(&":") {
                names_skills = keys.contains(word);
            } else if names_skills {
                steps.extend(word.parse::<JobName>());
            }
        }
        steps
    }
}

/// How deep the end of `before` lies: its open braces, then its indentation.
fn depth_at(before: &str) -> (isize, usize) {
    let marks = split_lines(before).flat_map(|(_, line)| tokens(line, 0).into_iter().map(move |token| &line[token]));
    let braces = marks.map(|mark| isize::from(mark == "{") - isize::from(mark == "}")).sum();
    (braces, before.len() - before.trim_end_matches([' ', '\t']).len())
}

fn unquoted(text: &str, token: &Range<usize>) -> Range<usize> {
    match text[token.clone()].as_bytes() {
        [open @ (b'"' | b'\''), .., close] if open == close => token.start + 1..token.end - 1,
        _ => token.clone(),
    }
}

/// Splits one line into punctuation, quoted strings and bare values, up to its comment.
fn tokens(line: &str, offset: usize) -> Vec<Range<usize>> {
    let (bytes, mut found, mut at) = (line.as_bytes(), Vec::new(), 0);
    let next_is = |at: usize, test: fn(&u8) -> bool| bytes.get(at + 1).is_some_and(test);
    let ends_bare = |at: &usize| match bytes[*at] {
        b'{' | b'}' | b'[' | b']' => true,
        // A comma before a digit belongs to a cron list.
        b',' => !next_is(*at, u8::is_ascii_digit),
        b':' => !next_is(*at, |next| !b" \t\"'{[".contains(next)),
        b' ' | b'\t' => next_is(*at, |next| *next == b'#'),
        _ => false,
    };
    while let Some(&byte) = bytes.get(at).filter(|byte| **byte != b'#') {
        let end = match byte {
            b' ' | b'\t' | b'{' | b'}' | b'[' | b']' | b',' | b':' => at + 1,
            b'"' | b'\'' => {
                let mut escaped = false;
                let closes = |at: &usize| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = byte == b'"' && bytes[*at] == b'\\';
                        bytes[*at] == byte
                    }
                };
                (at + 1..bytes.len()).find(closes).map_or(bytes.len(), |close| close + 1)
            }
            _ => (at + 1..bytes.len()).find(ends_bare).unwrap_or(bytes.len()),
        };
        let length = line[at..end].trim_end().len();
        found.extend((length > 0).then_some(offset + at..offset + at + length));
        at = end;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::path::RepoPath;

    const FILE: &str = r#"channels:
  flow: { enabled: false }
skills:
  # flow: { schedule: "1 1 * * *" }
  flow: { var: "é \" schedule: 'x' #", enabled: true, schedule: "0 10 * * *" } # schedule: "2 2 * * *" ${var}
  twice: { enabled: true, schedule: "3 3 * * *" }
  split:
    {
      schedule: '30 9,15 1/2 * *',
    } # it's split
  block:
    retry:
      schedule: "4 4 * * *"
    schedule: 5 5,6 * * 1 # bare
  off: { schedule: "6 6 * * *" }
  twice: { enabled: false, schedule: "7 7 * * *" }
chains:
  morning:
    schedule: "0 7 * * *"
    steps:
      - parallel: [flow, split]
      - skill: block, consume: [flow]
"#;

    fn parse(text: &str) -> ScheduleFile {
        ScheduleFile::parse(Document::new(RepoPath::fixed(SCHEDULE_FILE), text))
    }

    #[test]
    fn edits_one_value_in_every_shape_and_line_ending() {
        let expected = [
            ("flow", true, "0 10 * * *"),
            ("split", true, "30 9,15 1/2 * *"),
            ("block", true, "5 5,6 * * 1"),
            ("off", false, "6 6 * * *"),
            ("twice", false, "7 7 * * *"),
        ];
        for text in [FILE.to_owned(), FILE.replace('\n', "\r\n")] {
            let schedules = parse(&text);
            assert_eq!(schedules.schedules().count(), expected.len());
            for (name, enabled, schedule) in expected {
                let name = name.parse().unwrap();
                let entry = &schedules.entries[&name];
                assert_eq!((entry.enabled, entry.schedule.as_str()), (enabled, schedule), "{name}");
                assert_eq!(
                    schedules.with_schedule(&name, "0 0 1 * *").unwrap().text(),
                    text.replace(schedule, "0 0 1 * *")
                );
                let flipped = parse(schedules.with_enabled(&name, !enabled).unwrap().text());
                let flipped = &flipped.entries[&name];
                assert_eq!((flipped.enabled, flipped.schedule.as_str()), (!enabled, schedule), "{name}");
            }
        }
    }

    #[test]
    fn finds_the_chains_that_run_a_skill() {
        let chains = |name: &str| {
            parse(FILE).chains().flat_map(|(_, skills)| skills).filter(|skill| skill.as_str() == name).count()
        };
        assert_eq!(["flow", "split", "block", "off"].map(chains), [1, 1, 1, 0]);
    }
}
