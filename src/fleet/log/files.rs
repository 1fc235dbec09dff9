//! Where each day's log is: in a file of its own, or in the archive of its month.

use std::sync::Arc;

use chrono::Months;
use rayon::prelude::*;

use super::Log;
use crate::formats::date::{Date, Period, days_before, find_numeric};
use crate::formats::markdown::markdown_stem;
use crate::formats::path::RepoPath;
use crate::formats::text::split_lines;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;

pub const LOG_FOLDER: &str = "memory/logs";

/// A log that is not yet cut into sections.
pub(super) struct DayOfLog {
    pub log: Log,
    /// Of the name that its own file has, or had before it was archived.
    pub stem: String,
    pub lines_above: usize,
}

/// The logs of `period`, oldest first and without their sections.
pub fn daily_logs(snapshot: &Snapshot, period: Period, problems: &mut Problems) -> Vec<Log> {
    read(snapshot, period, problems).0.into_iter().map(|day| day.log).collect()
}

/// Those of the last `days` days that have any. Counting days keeps a day's several logs from crowding out others.
pub fn latest_logs(snapshot: &Snapshot, today: Date, days: usize, problems: &mut Problems) -> Vec<Log> {
    let first_of_last = |mut dates: Vec<Date>| {
        dates.dedup();
        dates.get(dates.len().saturating_sub(days)).copied().unwrap_or(today)
    };
    let files = list(snapshot, Period::until(today), &mut Problems::default());
    let from = first_of_last(files.iter().map(|(held, _)| held.from).collect());
    let mut logs = daily_logs(snapshot, Period::new(from, today), problems);
    let from = first_of_last(logs.iter().map(|log| log.date).collect());
    logs.retain(|log| log.date >= from);
    logs
}

/// With the days of the files that could not be read.
pub(super) fn read(snapshot: &Snapshot, period: Period, problems: &mut Problems) -> (Vec<DayOfLog>, Vec<Date>) {
    let days_in = |(held, path): &(Period, RepoPath)| {
        let text: Arc<str> = snapshot.content(path)?.into();
        if held.from < held.to {
            return archived_days(path, &text);
        }
        let stem = markdown_stem(path.file_name()).unwrap_or_default().to_owned();
        let log = Log { path: path.clone(), date: held.from, span: 0..text.len(), text, sections: Vec::new() };
        Ok(vec![DayOfLog { log, stem, lines_above: 0 }])
    };
    let files = list(snapshot, period, problems);
    let (mut days, mut unread) = (Vec::new(), Vec::new());
    for ((held, _), found) in files.iter().zip(files.par_iter().map(days_in).collect::<Vec<_>>()) {
        match problems.tolerate(found) {
            Some(found) => days.extend(found.into_iter().filter(|day| period.contains(day.log.date))),
            None => unread
                .extend(held.from.iter_days().take_while(|day| *day <= held.to).filter(|day| period.contains(*day))),
        }
    }
    // Where a file was archived and not removed, the day is there twice, or is archived again.
    let order = |day: &DayOfLog| (day.log.date, format!("{}.md", day.stem), day.lines_above);
    days.sort_by_cached_key(order);
    days.dedup_by(|next, kept| {
        next.stem == kept.stem && next.lines_above > 0 && kept.log.of_the_day().contains(next.log.of_the_day().trim())
    });
    (days, unread)
}

/// The files that may hold a day of `period`, each with the days that its name gives, oldest first.
fn list(snapshot: &Snapshot, period: Period, problems: &mut Problems) -> Vec<(Period, RepoPath)> {
    let held_by = |name: &str| {
        let stem = markdown_stem(name)?;
        let month = || {
            let first =
                Some(stem).filter(|stem| stem.len() == 7).and_then(|stem| format!("{stem}-01").parse::<Date>().ok())?;
            Some(Period::new(first, days_before(first.checked_add_months(Months::new(1))?, 1)))
        };
        let held = find_numeric(stem).map(|(day, _)| Period::new(day, day)).or_else(month);
        held.filter(|held| held.from <= period.to && period.from <= held.to)
    };
    let paths = snapshot.files(&RepoPath::fixed(LOG_FOLDER), |name| held_by(name).is_some());
    let paths = problems.tolerate(paths).unwrap_or_default();
    let mut files: Vec<_> = paths.into_iter().filter_map(|path| Some((held_by(path.file_name())?, path))).collect();
    files.sort_by_key(|(held, _)| held.from);
    files
}

/// An archive starts each day with `<!-- DATE.md -->`. Where a skill joined the files itself, their titles tell.
fn archived_days(path: &RepoPath, text: &Arc<str>) -> Result<Vec<DayOfLog>, Problem> {
    let marked: fn(&str) -> Option<&str> = |line| markdown_stem(line.strip_prefix("<!--")?.strip_suffix("-->")?.trim());
    let titled: fn(&str) -> Option<&str> = |line| {
        let title = line.strip_prefix("# ").or_else(|| line.strip_prefix("## ").filter(|title| title.len() == 10))?;
        find_numeric(title).map(|(_, date)| &title[date])
    };
    for stem_in in [marked, titled] {
        let mut days = Vec::<DayOfLog>::new();
        for (lines_above, (start, line)) in split_lines(text).enumerate() {
            let Some((stem, (date, _))) = stem_in(line.trim_end()).and_then(|stem| Some((stem, find_numeric(stem)?)))
            else {
                continue;
            };
            days.last_mut().into_iter().for_each(|before| before.log.span.end = start);
            let below = split_lines(&text[start..]).nth(1).map_or(text.len(), |(at, _)| start + at);
            let log =
                Log { path: path.clone(), date, text: Arc::clone(text), span: below..text.len(), sections: Vec::new() };
            days.push(DayOfLog { log, stem: stem.to_owned(), lines_above: lines_above + 1 });
        }
        if !days.is_empty() {
            return Ok(days);
        }
    }
    let remedy = "start each day with a line such as `<!-- 2026-04-01.md -->`";
    let fault = Problem::error("this month's log does not say where its days begin", remedy).at(path, 1);
    if text.trim().is_empty() { Ok(Vec::new()) } else { Err(fault) }
}
