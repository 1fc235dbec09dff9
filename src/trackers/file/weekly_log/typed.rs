//! One entry as it is typed, and how to change it without losing a person's words.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::wording::{self, Bullet};
use crate::formats::date::{DateError, parse_leading};
use crate::formats::markdown::{Item, Splices};
use crate::formats::text::split_lines;
use crate::ledger::{Ledger, LoggedWeek};
use crate::problem::Problem;
use crate::trackers::file::source::PATH;
use crate::trackers::file::table::Table;

pub struct TypedEntry {
    pub entry: LoggedWeek,
    pub line: usize,
    pub span: Range<usize>,
    /// The list marker with its spaces.
    pub marker: String,
    /// Whether its `[n/m cited]` counts trackers that it does not name.
    pub is_incomplete: bool,
    /// From the date to the count of articles. What a person added after that stays.
    summary: Range<usize>,
    /// Where the nested lines start.
    body: usize,
    bullets: Vec<TypedBullet>,
    /// The lines of our comments.
    notes: Vec<Range<usize>>,
}

struct TypedBullet {
    says: Bullet,
    marker: String,
    /// Its lines, with what is nested under it.
    span: Range<usize>,
    has_remark: bool,
}

impl TypedEntry {
    /// `None` for a bullet that is somebody's note.
    pub fn read(text: &str, item: &Item, table: &Table) -> Result<Option<Self>, Problem> {
        let Some((mut entry, total)) = read_summary(item, table)? else { return Ok(None) };
        let bullets: Vec<_> = item.children.iter().filter_map(|child| TypedBullet::read(text, child)).collect();
        bullets.iter().for_each(|bullet| bullet.says.clone().add_to(&mut entry));
        let notes = split_lines(&text[item.span.clone()])
            .filter_map(|(at, line)| {
                wording::read_note(line, &mut entry).map(|()| whole_line(text, item.span.start + at))
            })
            .collect();
        let marker = item.marker(text);
        let length = summary_length(&text[item.head.clone()]).max(marker.len());
        let summary = item.head.start + marker.len()..item.head.start + length;
        Ok(Some(Self {
            is_incomplete: total.is_some_and(|total| total > entry.cited.len() + entry.uncited.len()),
            entry,
            line: item.line,
            span: item.span.clone(),
            marker: marker.to_owned(),
            body: whole_line(text, summary.end).end.max(item.head.end),
            summary,
            bullets,
            notes,
        }))
    }

    /// Makes it say `entry`. A nested line that still holds stays as it is typed.
    pub fn rewrite(&self, entry: &LoggedWeek, ledger: &Ledger, splices: &mut Splices<'_>) {
        splices.replace(self.summary.clone(), &wording::summary(entry));
        let indent = indent_under(&self.marker);
        let marker = self.bullets.first().map_or_else(|| format!("{indent}- "), |bullet| bullet.marker.clone());
        let ends: FxHashMap<&Bullet, usize> = self.bullets.iter().map(|it| (&it.says, it.span.end)).collect();
        let (wanted, mut at) = (Vec::from_iter(Bullet::all_of(entry)), self.body);
        for bullet in &wanted {
            match ends.get(bullet) {
                Some(end) => at = at.max(*end),
                None => splices.insert_lines(at, &format!("{marker}{}\n", bullet.text())),
            }
        }
        let wanted: FxHashSet<&Bullet> = wanted.iter().collect();
        self.bullets.iter().filter(|it| !wanted.contains(&it.says)).for_each(|it| it.retire(ledger, splices));
        self.notes.iter().for_each(|span| splices.remove(span.clone()));
        if let Some(note) = wording::note(entry) {
            splices.insert_lines(self.bullets.last().map_or(at, |last| last.span.end), &format!("{indent}{note}\n"));
        }
    }

    /// Removes our lines, and leaves a person's.
    pub fn remove(&self, text: &str, ledger: &Ledger, splices: &mut Splices<'_>) {
        let end = whole_line(text, self.summary.end).end;
        let has_remark = !text[self.summary.end..end].trim().is_empty();
        splices.remove(if has_remark { self.summary.clone() } else { self.span.start..end });
        self.bullets.iter().for_each(|bullet| bullet.retire(ledger, splices));
        self.notes.iter().for_each(|span| splices.remove(span.clone()));
    }
}

impl TypedBullet {
    fn read(text: &str, item: &Item) -> Option<Self> {
        let says = Bullet::read(item)?;
        let has_more_words = matches!(says, Bullet::Change { .. }) && item.text.split(' ').count() > 4;
        let has_remark = has_more_words || item.span != item.head || text[item.head.clone()].contains(" <!--");
        Some(Self { says, marker: item.marker(text).to_owned(), span: item.span.clone(), has_remark })
    }

    /// A line with a remark stays, and so does a rejected citation, in words that are no longer read as ours.
    fn retire(&self, ledger: &Ledger, splices: &mut Splices<'_>) {
        let words = self.span.start + self.marker.len();
        match &self.says {
            Bullet::Citation { name, article, .. } if ledger.rejects(name, article) => {
                splices.replace(words..words, "rejected: ");
            }
            _ if self.has_remark => splices.replace(words..words, "earlier: "),
            _ => splices.remove(self.span.clone()),
        }
    }
}

/// A new entry.
pub fn lines(entry: &LoggedWeek, marker: &str) -> String {
    let indent = indent_under(marker);
    let nested = Bullet::all_of(entry).map(|bullet| format!("- {}", bullet.text())).chain(wording::note(entry));
    format!("{marker}{}\n", wording::summary(entry))
        + &nested.map(|line| format!("{indent}{line}\n")).collect::<String>()
}

fn indent_under(marker: &str) -> String {
    marker.replace(|c: char| !c.is_whitespace(), " ")
}

/// The entry without its nested lines, and the `m` of its `[n/m cited]`.
fn read_summary(item: &Item, table: &Table) -> Result<Option<(LoggedWeek, Option<usize>)>, Problem> {
    let words = item.text.to_lowercase();
    let (date, rest) = match parse_leading(&words) {
        _ if !words.contains("cited") => return Ok(None),
        Ok(found) => found,
        Err(DateError::Absent(_)) => return Ok(None),
        Err(error) => return Err(Problem::from(error).at(PATH, item.line)),
    };
    let (lists, scanned) = rest.split_once("articles scanned:").unwrap_or((rest, ""));
    let total = wording::total_in(lists);
    let Some((cited, uncited)) = lists.split_once("uncited:").or(total.map(|_| (lists, ""))) else {
        return Ok(None);
    };
    let running = || table.rows.iter().filter(|row| row.first_run <= Some(date)).map(|row| row.name.clone());
    let listed = |typed: &str| match wording::names(typed) {
        all if matches!(&all[..], [only] if only.as_str() == "all" && !table.has(only)) => running().collect(),
        names => names.into_iter().collect(),
    };
    let count = scanned.trim_start().split(|c: char| !c.is_ascii_digit()).next();
    let entry = LoggedWeek {
        date,
        cited: listed(cited.split_once("cited:").map_or("", |(_, names)| names)),
        uncited: listed(uncited),
        articles_scanned: count.and_then(|count| count.parse().ok()).unwrap_or(0),
        ..LoggedWeek::default()
    };
    Ok(Some((entry, total)))
}

fn summary_length(head: &str) -> usize {
    const LABEL: &str = "scanned:";
    let first_line = split_lines(head).next().map_or(0, |(_, line)| line.len());
    let Some(after) = head.to_ascii_lowercase().find(LABEL).map(|at| &head[at + LABEL.len()..]) else {
        return first_line;
    };
    let count = after.trim_start_matches(|c: char| c.is_whitespace() || "*_".contains(c));
    let rest = count.trim_start_matches(|c: char| c.is_ascii_digit());
    head.len() - if rest.len() < count.len() { rest.len() } else { after.len() }
}

/// From `start` to the end of its line, with the line ending.
fn whole_line(text: &str, start: usize) -> Range<usize> {
    start..split_lines(&text[start..]).nth(1).map_or(text.len(), |(at, _)| start + at)
}
