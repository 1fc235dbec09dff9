//! The Markdown table of schedule changes. People edit it, so only the cells that change are rewritten.

use std::ops::Range;

use super::{Action, Proposal, Reason, Stage};
use crate::fleet::Jobs;
use crate::formats::markdown::escape::code;
use crate::formats::markdown::{Splices, plain_text, table_head};
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, did_you_mean, list, nearest, shorten, slug, split_lines};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::trackers::file::cells;
use strum::VariantArray;

pub const PATH: &str = "memory/topics/schedule-changes.md";
const INTRODUCTION: &str = "# Schedule changes\n\nsignal-verdict keeps a row for each change of schedule that it proposes. \
Set a row's Status to `declined` to keep that job as it is.\n";

const TITLES: [&str; 8] = ["Job", "Change", "Why", "From", "To", "Status", "Date", "Pull request"];
const STATUSES: [(Stage, &[&str]); 3] = [
    (Stage::Proposed, &["proposed", "open", "pending"]),
    (Stage::Declined, &["declined", "decline", "rejected", "closed", "keep", "no"]),
    (Stage::Done, &["done", "merged", "applied"]),
];

pub struct Table {
    document: Document,
    /// Where each of our columns stands, and how many there are in all.
    columns: Option<([usize; 8], usize)>,
    rows: Vec<TypedProposal>,
    /// Where the next row goes.
    end: usize,
}

struct TypedProposal {
    change: Proposal,
    number: usize,
    /// With its line ending.
    line: Range<usize>,
    cells: Vec<Range<usize>>,
}

impl Table {
    pub fn load(snapshot: &Snapshot, problems: &mut Problems) -> Self {
        let path = RepoPath::fixed(PATH);
        let document = problems.keep(snapshot.document(&path)).flatten();
        Self::parse(document.unwrap_or_else(|| Document::new(path, INTRODUCTION)), problems)
    }

    /// A row that is not understood is an error, since it may be a refusal.
    pub fn parse(document: Document, problems: &mut Problems) -> Self {
        let text = document.text();
        let (mut columns, mut rows, mut end, mut is_inside) = (None, Vec::new(), text.len(), false);
        let mut lines = split_lines(text).zip(1..).peekable();
        while let Some(((start, line), number)) = lines.next() {
            let next = lines.peek().map_or(text.len(), |((next, _), _)| *next);
            let cells: Vec<_> =
                cells::split(line).into_iter().map(|cell| start + cell.start..start + cell.end).collect();
            let titles: Vec<String> = cells.iter().map(|cell| slug(&text[cell.clone()])).collect();
            if titles.contains(&"job".to_owned()) && titles.contains(&"status".to_owned()) {
                columns = problems.keep(header(&titles).map_err(|problem| problem.at(document.path(), number)));
                is_inside = true;
            } else if line.matches('|').count() < 2 {
                is_inside &= !line.starts_with('#');
                continue;
            } else if !is_inside {
                continue;
            } else if let Some((places, _)) = columns.filter(|_| line.contains(char::is_alphanumeric)) {
                let typed = places.map(|place| cells.get(place).map_or("", |cell| &text[cell.clone()]));
                let change = problems.keep(change(typed).map_err(|problem| problem.at(document.path(), number)));
                rows.extend(change.flatten().map(|change| TypedProposal { change, number, line: start..next, cells }));
            }
            end = next;
        }
        drop(lines);
        Self { document, columns, rows, end }
    }

    /// A merge that keeps both sides doubles rows, and then a person's decision wins over our proposal.
    pub fn proposals(&self) -> Vec<Proposal> {
        let mut changes: Vec<Proposal> = Vec::new();
        for TypedProposal { change, .. } in &self.rows {
            match changes.iter_mut().find(|kept| is_same_row(kept, change)) {
                Some(kept) if kept.status == Stage::Proposed => *kept = change.clone(),
                Some(_) => {}
                None => changes.push(change.clone()),
            }
        }
        changes.sort_by_key(|change| change.date);
        changes
    }

    /// A refusal under a mistyped name holds nothing back. One with no likely name is that of a job since removed.
    pub fn stray_names(&self, jobs: &Jobs) -> Vec<Problem> {
        let is_stray =
            |row: &&TypedProposal| row.change.status == Stage::Declined && jobs.get(&row.change.job).is_none();
        let warning = |row: &TypedProposal| {
            let meant = nearest(row.change.job.as_str(), jobs.iter().map(|job| job.name.as_str()))?;
            let cause = format!("there is no job `{}`, so this row declines nothing", row.change.job);
            Some(
                Problem::warning(cause, did_you_mean(Some(meant), "delete the row"))
                    .at(self.document.path(), row.number),
            )
        };
        self.rows.iter().filter(is_stray).filter_map(warning).collect()
    }

    pub fn is_blank(&self) -> bool {
        self.columns.is_none() && [INTRODUCTION.trim(), ""].contains(&self.document.text().trim())
    }

    pub fn with_proposals(&self, changes: &[Proposal]) -> Document {
        let (mut splices, mut new) = (Splices::new(&self.document), changes.iter().collect::<Vec<_>>());
        let (places, width) = self.columns.unwrap_or((std::array::from_fn(|place| place), TITLES.len()));
        for row in &self.rows {
            match new.iter().position(|change| is_same_row(change, &row.change)).map(|index| new.remove(index)) {
                Some(change) => self.update(row, change, places, &mut splices),
                None => self.remove(row, places, &mut splices),
            }
        }
        let line = |change: &&Proposal| {
            let mut row = vec![String::new(); width];
            places.into_iter().zip(texts(change)).for_each(|(place, text)| row[place] = text);
            format!("| {} |\n", row.join(" | "))
        };
        let lines: String = new.iter().map(line).collect();
        match self.columns {
            Some(_) => splices.insert_lines(self.end, &lines),
            None if lines.is_empty() => {}
            None => splices.insert_block(self.end, &(table_head(&TITLES, &[]) + &lines)),
        }
        splices.apply()
    }

    fn update(&self, row: &TypedProposal, change: &Proposal, places: [usize; 8], splices: &mut Splices<'_>) {
        for ((place, before), after) in places.into_iter().zip(texts(&row.change)).zip(texts(change)) {
            if let Some(cell) = row.cells.get(place).filter(|_| before != after) {
                splices.replace(cell.clone(), &format!(" {after} "));
            }
        }
    }

    /// A row with a person's remark in a column of their own is struck through, not deleted.
    fn remove(&self, row: &TypedProposal, places: [usize; 8], splices: &mut Splices<'_>) {
        let is_remark = |(place, cell): (usize, &Range<usize>)| {
            !places.contains(&place) && !self.document.text()[cell.clone()].trim().is_empty()
        };
        match row.cells.get(places[0]).filter(|_| row.cells.iter().enumerate().any(is_remark)) {
            Some(name) => splices.replace(name.clone(), &format!(" ~~{}~~ ", row.change.job)),
            None => splices.remove(row.line.clone()),
        }
    }
}

fn is_same_row(a: &Proposal, b: &Proposal) -> bool {
    (&a.job, a.action, &a.from) == (&b.job, b.action, &b.from)
}

fn header(titles: &[String]) -> Result<([usize; 8], usize), Problem> {
    let mut places = [0; 8];
    for (place, title) in places.iter_mut().zip(TITLES) {
        let lacking = || Problem::error(format!("the table has no `{title}` column"), "add that column");
        *place = titles.iter().position(|typed| *typed == slug(title)).ok_or_else(lacking)?;
    }
    Ok((places, titles.len()))
}

fn texts(change: &Proposal) -> [String; 8] {
    let status = STATUSES.iter().find(|(status, _)| *status == change.status).map_or("", |(_, words)| words[0]);
    [
        change.job.to_string(),
        change.action.to_string(),
        change.reason.to_string(),
        code(&change.from),
        change.to.as_deref().map_or_else(|| "paused".to_owned(), code),
        status.to_owned(),
        change.date.to_string(),
        change
            .pull_request
            .map(|number| format!("#{number}{}", if change.was_closed { ", closed" } else { "" }))
            .unwrap_or_default(),
    ]
}

/// `None` for a row that is struck through.
fn change([job, action, finding, from, to, status, date, pull]: [&str; 8]) -> Result<Option<Proposal>, Problem> {
    if cells::unstruck(job).trim().is_empty() && job.contains("~~") {
        return Ok(None);
    }
    let name = plain_text(job).parse().map_err(|_| unknown("Job", job, "the job's name".to_owned()))?;
    let actions = Action::PROPOSED;
    let action = one_of("Change", action, actions.map(|action| (action, action.to_string())))?;
    let statuses = STATUSES.iter().flat_map(|(status, words)| words.iter().map(|word| (*status, (*word).to_owned())));
    let status = one_of("Status", status, statuses)
        .map_err(|_| unknown("Status", status, "proposed, declined or done".to_owned()))?;
    let reasons = Reason::VARIANTS.iter().filter(|reason| !reason.is_of_trial());
    let digits = pull.rsplit(['#', '/']).next().unwrap_or_default().trim_matches(|c: char| !c.is_ascii_digit());
    Ok(Some(Proposal {
        job: name,
        action,
        reason: one_of("Why", finding, reasons.map(|reason| (*reason, reason.to_string())))?,
        from: schedule(from),
        to: (action != Action::Pause).then(|| schedule(to)),
        status,
        date: cells::date(date)?.ok_or_else(|| unknown("Date", date, "a day as YYYY-MM-DD".to_owned()))?,
        pull_request: digits.parse().ok(),
        was_closed: pull.contains("closed"),
    }))
}

/// Not read as Markdown, to which a cron's stars are emphasis.
fn schedule(cell: &str) -> String {
    crate::formats::text::one_line(&cell.replace(['`', '\\', '"', '\''], ""))
}

/// By the cell's first word, so that a remark may follow.
fn one_of<T>(title: &str, cell: &str, known: impl IntoIterator<Item = (T, String)>) -> Result<T, Problem> {
    let (typed, known): (_, Vec<_>) = (slug(&cells::unstruck(cell)), known.into_iter().collect());
    let words = list(&known.iter().map(|(_, word)| word).collect::<Vec<_>>());
    let found = known.into_iter().find(|(_, word)| typed.split('-').next() == Some(word));
    found.map(|(value, _)| value).ok_or_else(|| unknown(title, cell, format!("one of {words}")))
}

fn unknown(title: &str, cell: &str, expected: String) -> Problem {
    Problem::error(format!("the {title} `{}` is not understood", shorten(cell, 40)), format!("write {expected}"))
}
