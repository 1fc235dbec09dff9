//! The Weekly Log: one entry a week, with our evidence and notes nested under it.

use std::ops::Range;

use super::source::{PATH, Part, Source};
use super::table::Table;
use crate::checks::verdict::ledger::{ArticleRef, Entry, LoggedCitation, Status};
use crate::formats::date::{Date, DateError, monday_of, parse_leading};
use crate::formats::markdown::{BlockKind, Item, Splices, escape, plain_text};
use crate::formats::name::JobName;
use crate::formats::text::{list, split_lines};
use crate::problem::{Problem, Problems};

const PLACEHOLDER: &str = "(populated on each run)";
/// From the tracker file's folder to the repository's root.
const TO_ROOT: &str = "../../";
const LINE_ANCHOR: &str = "?plain=1#L";
const NOTE_OPEN: &str = "<!-- signal-verdict:";

pub struct WeeklyLog {
    /// Oldest first.
    typed: Vec<TypedEntry>,
}

struct TypedEntry {
    entry: Entry,
    line: usize,
    span: Range<usize>,
    /// The list marker with its spaces.
    marker: String,
    /// From the date to the count of articles. What a person added after that stays.
    summary: Range<usize>,
    /// Where the nested lines start.
    body: usize,
    /// The nested lines that we wrote.
    ours: Vec<Range<usize>>,
    /// Whether its `[n/m cited]` counts trackers that it does not name.
    is_incomplete: bool,
}

impl WeeklyLog {
    pub(super) fn read(source: &Source, table: &Table, problems: &mut Problems) -> Self {
        let items = source.sections(Part::Log).flat_map(|section| section.items());
        let mut typed: Vec<_> =
            items.filter_map(|item| problems.keep(TypedEntry::read(source.text(), item, table)).flatten()).collect();
        typed.sort_by_key(|typed| (typed.entry.date, typed.line));
        typed.dedup_by_key(|typed| typed.line);
        let latest = typed.last().map(|typed| typed.entry.date);
        problems.extend(unlisted_entries(source).filter(|(date, _)| Some(*date) > latest).map(|(_, line)| {
            Problem::error("this entry is not a list item, so its week would be counted again", "start it with `- `")
                .at(PATH, line)
        }));
        Self { typed }
    }

    /// The line of an entry of that week which does not name all that it counted.
    pub fn incomplete_in_week_of(&self, day: Date) -> Option<usize> {
        let is_in_week = |typed: &&TypedEntry| monday_of(typed.entry.date) == monday_of(day);
        self.typed.iter().filter(is_in_week).find(|typed| typed.is_incomplete).map(|typed| typed.line)
    }

    /// One entry for each week.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        for entry in self.typed.iter().map(|typed| typed.entry.clone()) {
            match entries.last_mut().filter(|last| monday_of(last.date) == monday_of(entry.date)) {
                Some(last) => last.absorb(entry),
                None => entries.push(entry),
            }
        }
        entries
    }

    /// The latest entry's date and line.
    pub fn latest(&self) -> Option<(Date, usize)> {
        self.typed.last().map(|typed| (typed.entry.date, typed.line))
    }

    pub(super) fn write(&self, source: &Source, entry: &Entry, splices: &mut Splices<'_>) {
        let this_week = self.typed.partition_point(|typed| monday_of(typed.entry.date) < monday_of(entry.date));
        match (&self.typed[..this_week], &self.typed[this_week..]) {
            (_, [only]) if only.entry == *entry => {}
            (_, [first, doubles @ ..]) => {
                splices.replace(first.summary.clone(), &summary(entry));
                splices.insert_lines(first.body, &nested_lines(entry, &first.marker));
                first.ours.iter().for_each(|span| splices.remove(span.clone()));
                doubles.iter().for_each(|double| double.remove(source.text(), splices));
            }
            ([.., before, latest], []) if latest.line < before.line => {
                splices.insert_lines(latest.span.start, &render(entry, &latest.marker))
            }
            ([.., latest], []) => splices.insert_lines(latest.span.end, &render(entry, &latest.marker)),
            ([], []) => start_log(source, &render(entry, "- "), splices),
        }
    }
}

/// The date and line of each entry that stands in a paragraph.
fn unlisted_entries(source: &Source) -> impl Iterator<Item = (Date, usize)> {
    let blocks = source.sections(Part::Log).flat_map(|section| section.blocks);
    let paragraphs = blocks.filter(|block| matches!(block.kind, BlockKind::Paragraph));
    let lines = paragraphs.flat_map(|block| (block.line..).zip(split_lines(&source.text()[block.span.clone()])));
    lines.filter_map(|(line, (_, text))| {
        let text = plain_text(text).to_lowercase();
        let (date, rest) = parse_leading(&text).ok()?;
        total_in(rest).map(|_| (date, line))
    })
}

/// The `m` of `[n/m cited]`.
fn total_in(summary: &str) -> Option<usize> {
    let (_, total) = summary.split_once("cited]")?.0.rsplit_once('/')?;
    total.trim().parse().ok()
}

fn start_log(source: &Source, lines: &str, splices: &mut Splices<'_>) {
    let Some(section) = source.sections(Part::Log).next().map(|section| section.lead()) else {
        return splices.insert_block(source.text().len(), &(source.heading(Part::Log) + lines));
    };
    let is_placeholder = |span: &Range<usize>| {
        source.text()[span.clone()].trim().trim_matches(['*', '_']).eq_ignore_ascii_case(PLACEHOLDER)
    };
    match (section.blocks.iter().find(|block| is_placeholder(&block.span)), section.blocks.last()) {
        (Some(placeholder), _) => splices.replace(placeholder.span.clone(), lines),
        (None, Some(last)) if !matches!(last.kind, BlockKind::List(_)) => splices.insert_block(last.span.end, lines),
        (None, _) => splices.insert_lines(section.span().end, lines),
    }
}

impl TypedEntry {
    /// `None` for a bullet that is somebody's note.
    fn read(text: &str, item: &Item, table: &Table) -> Result<Option<Self>, Problem> {
        let words = item.text.to_lowercase();
        let (date, rest) = match parse_leading(&words) {
            _ if !words.contains("cited") => return Ok(None),
            Ok(found) => found,
            Err(DateError::Absent(_)) => return Ok(None),
            Err(error) => return Err(Problem::from(error).at(PATH, item.line)),
        };
        let (lists, scanned) = rest.split_once("articles scanned:").unwrap_or((rest, ""));
        let total = total_in(lists);
        let Some((cited, uncited)) = lists.split_once("uncited:").or(total.map(|_| (lists, ""))) else {
            return Ok(None);
        };
        let running = || table.rows.iter().filter(|row| row.first_run <= Some(date)).map(|row| row.name.clone());
        let listed = |typed: &str| match names(typed) {
            all if matches!(&all[..], [only] if only.as_str() == "all" && !table.has(only)) => running().collect(),
            names => names,
        };
        let mut entry = Entry {
            date,
            cited: listed(cited.split_once("cited:").map_or("", |(_, names)| names)),
            uncited: listed(uncited),
            articles_scanned: scanned.split_whitespace().next().and_then(|count| count.parse().ok()).unwrap_or(0),
            ..Entry::default()
        };
        let mut ours: Vec<_> = item
            .children
            .iter()
            .filter(|child| read_bullet(child, &mut entry).is_some())
            .map(|child| first_line(text, child))
            .collect();
        for (at, line) in split_lines(&text[item.span.clone()]) {
            if let Some(note) = line.trim().strip_prefix(NOTE_OPEN).and_then(|rest| rest.strip_suffix("-->")) {
                read_note(note, &mut entry);
                ours.push(whole_line(text, item.span.start + at));
            }
        }
        let head = &text[item.head.clone()];
        let marker = item.marker(text);
        let summary = item.head.start + marker.len()..item.head.start + summary_length(head).max(marker.len());
        let body = whole_line(text, summary.end).end.max(item.head.end);
        Ok(Some(Self {
            is_incomplete: total.is_some_and(|total| total > entry.cited.len() + entry.uncited.len()),
            entry,
            line: item.line,
            span: item.span.clone(),
            marker: marker.to_owned(),
            summary,
            body,
            ours,
        }))
    }

    /// Removes our lines, and leaves a person's.
    fn remove(&self, text: &str, splices: &mut Splices<'_>) {
        let end = whole_line(text, self.summary.end).end;
        let has_remark = !text[self.summary.end..end].trim().is_empty();
        splices.remove(if has_remark { self.summary.clone() } else { self.span.start..end });
        self.ours.iter().for_each(|span| splices.remove(span.clone()));
    }
}

fn summary_length(head: &str) -> usize {
    const LABEL: &str = "scanned:";
    let first_line = split_lines(head).next().map_or(0, |(_, line)| line.len());
    let Some(after) = head.to_ascii_lowercase().find(LABEL).map(|at| &head[at + LABEL.len()..]) else {
        return first_line;
    };
    head.len() - after.trim_start_matches([' ', '*']).trim_start_matches(|c: char| c.is_ascii_digit()).len()
}

fn first_line(text: &str, item: &Item) -> Range<usize> {
    whole_line(text, item.head.start)
}

/// From `start` to the end of its line, with the line ending.
fn whole_line(text: &str, start: usize) -> Range<usize> {
    start..split_lines(&text[start..]).nth(1).map_or(text.len(), |(at, _)| start + at)
}

fn names(typed: &str) -> Vec<JobName> {
    let listed = typed.split(['|', ']']).next().unwrap_or_default().split([',', ';', '[']);
    let listed = listed.flat_map(|names| names.split(" and ")).map(str::trim);
    listed.filter(|name| *name != "none").filter_map(|name| name.split(" (").next()?.parse().ok()).collect()
}

/// Takes in a nested bullet if it is one of ours.
fn read_bullet(item: &Item, entry: &mut Entry) -> Option<()> {
    let (name, rest) = item.text.split_once(": ")?;
    let name: JobName = name.parse().ok()?;
    if let Some((article, line)) =
        item.links.first().and_then(|link| link.strip_prefix(TO_ROOT)?.split_once(LINE_ANCHOR))
    {
        let article = ArticleRef(article.to_owned());
        let line = line.parse().ok()?;
        let excerpt = rest.strip_prefix(&label(&article, line))?.trim_start_matches([' ', '—']).to_owned();
        entry.citations.insert(name, LoggedCitation { article, line, excerpt });
        return Some(());
    }
    let (from, to) = rest.split_once(" → ")?;
    entry.changes.insert(name, (Status::from_word(from)?, Status::from_word(to)?));
    Some(())
}

fn read_note(note: &str, entry: &mut Entry) {
    for (key, value) in note.split_whitespace().filter_map(|field| field.split_once('=')) {
        match key {
            "from" => entry.from = value.parse().ok(),
            "seen" => drop(entry.seen.insert(ArticleRef(value.to_owned()))),
            _ => {}
        }
    }
}

fn render(entry: &Entry, marker: &str) -> String {
    format!("{marker}{}\n{}", summary(entry), nested_lines(entry, marker))
}

fn summary(entry: &Entry) -> String {
    let Entry { date, cited, uncited, articles_scanned, .. } = entry;
    let (count, total) = (cited.len(), cited.len() + uncited.len());
    format!(
        "{date}: [{count}/{total} cited] — cited: [{}] | uncited: [{}] | articles scanned: {articles_scanned}",
        list(cited),
        list(uncited)
    )
}

fn label(article: &ArticleRef, line: usize) -> String {
    format!("{}:{line}", article.file_name())
}

fn nested_lines(entry: &Entry, marker: &str) -> String {
    let citations = entry.cited.iter().filter_map(|name| {
        let LoggedCitation { article, line, excerpt } = entry.citations.get(name)?;
        let (label, excerpt) = (escape::text(&label(article, *line)), escape::text(excerpt));
        Some(format!("- {name}: [{label}]({TO_ROOT}{}{LINE_ANCHOR}{line}) — {excerpt}", article.0))
    });
    let changes = entry.changes.iter().map(|(name, (from, to))| format!("- {name}: {from} → {to}"));
    let from = entry.from.iter().map(|date| format!(" from={date}"));
    let fields: String = from.chain(entry.seen.iter().map(|article| format!(" seen={}", article.0))).collect();
    let note = (!fields.is_empty()).then(|| format!("{NOTE_OPEN}{fields} -->"));
    let indent = marker.replace(|c: char| !c.is_whitespace(), " ");
    citations.chain(changes).chain(note).map(|line| format!("{indent}{line}\n")).collect()
}
