//! The daily logs, cut into the sections that each skill wrote.

use std::ops::Range;

use rayon::prelude::*;

use super::files::{self, DayOfLog};
use super::{Log, LogSection};
use crate::fleet::family::is_ours;
use crate::fleet::{Jobs, Work};
use crate::formats::date::{Date, Period, find_numeric};
use crate::formats::name::JobName;
use crate::formats::text::{slug, split_lines};
use crate::problem::Problems;
use crate::repo::Snapshot;

/// What one run wrote in a log.
pub struct RunLog<'a> {
    pub log: &'a Log,
    pub skill: &'a JobName,
    /// That of its heading.
    pub line: usize,
    /// Without the heading, unless that is all there is.
    pub text: &'a str,
    /// Where `text` stands in the log.
    pub span: Range<usize>,
}

impl Log {
    /// With the days of the logs that could not be read.
    pub(in crate::fleet) fn load_all(
        snapshot: &Snapshot,
        jobs: &Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> (Vec<Self>, Vec<Date>) {
        let (days, unread) = files::read(snapshot, period, problems);
        let cut = |DayOfLog { mut log, stem, lines_above }| {
            // `DATE-skill.md` is that skill's until a heading says otherwise.
            log.sections = sections(log.of_the_day(), jobs.meant_by(&title_of(&stem)).cloned(), jobs);
            for section in &mut log.sections {
                section.span = log.span.start + section.span.start..log.span.start + section.span.end;
                section.line += lines_above;
            }
            log
        };
        (days.into_par_iter().map(cut).collect(), unread)
    }

    pub(in crate::fleet) fn runs(&self) -> Vec<RunLog<'_>> {
        let parts = self.sections.chunk_by(|one, next| next.continues && one.skill == next.skill);
        let entries = parts.filter(|parts| !parts[0].bookkeeping).filter_map(|parts| {
            let (start, end) = (parts[0].span.start, parts.last()?.span.end);
            let whole = &self.text[start..end];
            let (heading, body) = whole.split_at(if whole.starts_with('#') {
                whole.find(['\n', '\r']).unwrap_or(whole.len())
            } else {
                0
            });
            // A heading alone is a title or was doubled by a merge, unless it has the run's words after a colon or dash.
            let in_heading =
                || heading.split_once([':', '—']).map(|(_, words)| words).filter(|words| !title_of(words).is_empty());
            let (words, end) =
                if body.trim().is_empty() { (in_heading()?, start + heading.len()) } else { (body, end) };
            let (text, from) = (words.trim(), end - words.trim_start().len());
            let span = from..from + text.len();
            Some(RunLog { log: self, skill: parts[0].skill.as_ref()?, line: parts[0].line, text, span })
        });
        let mut entries: Vec<RunLog<'_>> = entries.collect();
        entries.dedup_by(|next, before| next.skill == before.skill && next.is_stamp() && !before.is_stamp());
        entries
    }
}

impl RunLog<'_> {
    /// A runner may add `Ran TIME UTC.` after a read-only skill's run, even where the run wrote a section itself.
    fn is_stamp(&self) -> bool {
        self.text
            .strip_prefix("Ran ")
            .and_then(|rest| rest.strip_suffix(" UTC."))
            .is_some_and(|time| !time.contains(' '))
    }
}

/// Cut by line, since one unclosed fence in a log would hide every later section from a parser.
fn sections(text: &str, author: Option<JobName>, jobs: &Jobs) -> Vec<LogSection> {
    let opening =
        LogSection { skill: author.clone(), bookkeeping: false, span: 0..text.len(), line: 1, continues: false };
    let mut found = vec![opening];
    let mut open_level = 0;
    for (index, (start, line)) in split_lines(text).enumerate().filter(|(_, (_, line))| line.starts_with('#')) {
        let (level, heading) = match line.split_once(' ') {
            Some((marks @ ("#" | "##" | "###"), heading)) => (marks.len(), heading.trim()),
            _ => continue,
        };
        let title = title_of(heading);
        // Under a title-case section, `### Article` is a subsection, while `### repo-pulse` starts another skill's.
        let typed_as_name = heading.starts_with(|c: char| c.is_ascii_lowercase());
        let skill = match level {
            1 => jobs.named(&title),
            3 if open_level != 3 && !typed_as_name => {
                jobs.named(&title).filter(|name| title.contains('-') || is_running_watchdog(name, jobs))
            }
            _ => signed_by(&text[start + line.len()..], jobs)
                .or_else(|| jobs.meant_by(&title))
                .or_else(|| Some(&jobs.get(&title.parse().ok()?)?.name))
                .or_else(|| reworded(&title, jobs)),
        };
        if skill.is_none() && (level == 1 || level == 3 && !typed_as_name) {
            continue;
        }
        let bookkeeping = heading.to_lowercase().contains("under the hood") || is_ours(&title);
        let Some(last) = found.last_mut() else { continue };
        last.span.end = start;
        // In one skill's file, or under its `# Title`, the other headings are parts of its run.
        let inherited = if open_level == 1 && !typed_as_name { last.skill.clone() } else { author.clone() };
        let continues = skill.is_none() && !bookkeeping && !last.span.is_empty() && !title.is_empty();
        if !(continues && open_level == 1) {
            open_level = level;
        }
        let skill = skill.cloned().or(inherited);
        found.push(LogSection { skill, bookkeeping, span: start..text.len(), line: index + 1, continues });
    }
    found.retain(|section| !section.span.is_empty());
    found
}

/// No run has a part called `Heartbeat`.
fn is_running_watchdog(name: &JobName, jobs: &Jobs) -> bool {
    jobs.get(name).is_some_and(|job| job.is_enabled() && job.work == Work::Watchdog)
}

/// The skill that a section names in its first line, as `- **Skill:** repo-pulse`.
fn signed_by<'a>(body: &str, jobs: &'a Jobs) -> Option<&'a JobName> {
    let (_, first) = split_lines(body).take(4).find(|(_, line)| !line.trim().is_empty())?;
    let (label, value) = first.split_once(':')?;
    let name = value
        .split(['|', '(', ','])
        .next()
        .filter(|_| label.trim_matches(['-', '*', ' ']).eq_ignore_ascii_case("skill"))?;
    jobs.named(&slug(name))
}

/// The one running skill whose every word is in the title in some form: `Weekly Link Checker` for check-links.
fn reworded<'a>(title: &str, jobs: &'a Jobs) -> Option<&'a JobName> {
    let is_in_title =
        |word: &str| title.split('-').any(|typed| typed.starts_with(word.strip_suffix(['s', 'e']).unwrap_or(word)));
    let running = jobs.iter().filter(|job| job.is_enabled()).map(|job| &job.name);
    let mut fitting = running.filter(|name| name.as_str().contains('-') && name.as_str().split('-').all(is_in_title));
    fitting.next().filter(|_| fitting.next().is_none() && title.split('-').count() <= 4)
}

/// The slug of a heading's first part that is not a date or a time.
fn title_of(heading: &str) -> String {
    let mut heading = heading.replace(" - ", "—");
    if let Some((_, date)) = find_numeric(&heading) {
        heading.replace_range(date, "—");
    }
    let parts = heading.split(['—', '–', ':', '(', ')', '|', '·']).map(slug);
    let is_words = |part: &String| part.split('-').any(|word| word != "utc" && word.contains(char::is_alphabetic));
    parts.into_iter().find(is_words).unwrap_or_default()
}
