//! The values of one thread's lines.

use rustc_hash::FxHashSet;

use super::entries::ListItem;
use super::field::{Field, REMARK, STATUSES};
use super::layout::{Part, ThreadBlock};
use super::{PATH, beat_line};
use crate::checks::beats::sift::infer_query;
use crate::checks::beats::thread::{Beat, Status, Thread};
use crate::formats::date::{DateError, find_numeric, parse_leading};
use crate::formats::text::{did_you_mean, nearest, shorten, slug};
use crate::problem::{Problem, Problems};

/// Where a merge has doubled a line, the later date and status win.
pub fn thread(block: &ThreadBlock, problems: &mut Problems) -> Thread {
    if slug(&block.name).is_empty() {
        problems.push(Problem::error("this thread has no name", "write one in its heading").at(PATH, block.line));
    }
    let filled = |field| block.all(field).filter(|entry| !entry.is_placeholder());
    let text = |field| filled(field).next().map(ListItem::text);
    let mut date = |field| {
        let read = |entry: &ListItem| {
            parse_leading(&entry.text()).map(|(date, _)| date).map_err(|error| at(error.into(), entry))
        };
        filled(field).filter_map(|entry| problems.keep(read(entry))).max()
    };
    let (added, last_checked, closed) = (date(Field::Added), date(Field::LastChecked), date(Field::Closed));
    let status = filled(Field::Status).filter_map(|entry| problems.keep(status(entry))).max().unwrap_or_default();
    let (beats, struck) = beats(block, problems);
    if let Some(entry) = filled(Field::Status).next().filter(|_| block.part == Part::Closed && !status.is_closed()) {
        let cause = "this thread stands among the closed ones, so it is not searched";
        problems.push(at(Problem::warning(cause, "reopen it with `beats add`, or move it"), entry));
    }
    let is_dated_row = |entry: &&ListItem| entry.source.starts_with('|') && find_numeric(&entry.source).is_some();
    if let Some(row) = block.entries.iter().find(is_dated_row) {
        problems.push(at(
            Problem::warning("beats in a table are not read", "list each as `- DATE: SOURCE — SUMMARY`"),
            row,
        ));
    }
    let query = text(Field::Query).and_then(|typed| Some(typed.split(REMARK).next()?.to_owned()));
    Thread {
        name: block.name.clone(),
        // The section decides: a thread that was moved to the closed ones is closed.
        status: if block.part == Part::Closed { status.max(Status::Stale) } else { status },
        query: query.unwrap_or_else(|| infer_query(&block.name, &beats)),
        topic: text(Field::Topic),
        added,
        last_checked,
        closed,
        reason: text(Field::Reason),
        final_count: text(Field::FinalBeatCount).and_then(|count| count.split([' ', '/']).next()?.parse().ok()),
        beats,
        struck,
    }
}

pub fn status(entry: &ListItem) -> Result<Status, Problem> {
    let typed = slug(&entry.text());
    let starts = |word: &str| typed.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    STATUSES.iter().find(|(word, _)| starts(word)).map(|(_, status)| *status).ok_or_else(|| {
        let suggestion = nearest(&typed, STATUSES.map(|(word, _)| word));
        let remedy = did_you_mean(suggestion, "write `active`, `article-ready`, `stale` or `converted`");
        at(Problem::error(format!("`{}` is not a status", shorten(&entry.text(), 40)), remedy), entry)
    })
}

/// Those that count, and those that are struck.
fn beats(block: &ThreadBlock, problems: &mut Problems) -> (Vec<Beat>, Vec<Beat>) {
    let (mut beats, mut struck, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for entry in block.beat_lines().into_iter().filter(|entry| !entry.is_placeholder()) {
        let text = entry.text();
        let problem = match beat_line::parse(entry) {
            Ok(beat) if beat_line::is_struck(entry) => {
                struck.push(beat);
                continue;
            }
            Err(_) if beat_line::is_struck(entry) => continue,
            Ok(beat) if seen.insert((beat.date, slug(&beat.source), slug(&beat.summary))) => {
                beats.push(beat);
                continue;
            }
            Ok(_) => Problem::warning("this beat is listed twice, and counts once", "delete one of the lines"),
            Err(DateError::Absent(_)) if text.starts_with('(') => continue,
            Err(DateError::Absent(_)) if !text.chars().take(12).any(|c| c.is_ascii_digit()) => {
                Problem::warning("this line has no date, so it is not a beat", "start it with YYYY-MM-DD")
            }
            Err(error) => error.into(),
        };
        problems.push(at(problem, entry));
    }
    beats.sort_by_key(|beat| beat.date);
    (beats, struck)
}

fn at(problem: Problem, entry: &ListItem) -> Problem {
    problem.at(PATH, entry.line)
}
