//! What one line of a run's text says.

use super::Account;
use super::clause::{Clause, for_each_clause, split_word};
use super::signs::{
    Made, Nothing, Notice, Obstacle, declares_failure, is_empty_handed, is_finding, is_inability, is_own_trouble,
    lacks_a_file, made, nothing, notice, obstacle, went_smoothly,
};
use super::status::Status;
use super::words::*;
use crate::formats::text::{shorten, split_lines};

const STATUS_LABELS: [&str; 9] =
    ["status", "result", "verdict", "outcome", "exit", "mode", "code", "decision", "marker"];
const REASON_LABELS: [&str; 9] = ["reason", "note", "notes", "cause", "error", "blocker", "why", "action", "summary"];
/// A longer line is a paragraph, and each of its sentences is read as a line.
const LONGEST_LINE: usize = 400;
/// A text of more lines is a report, whatever one of them says.
pub const REPORT_LINES: usize = 6;
/// Of the material inside a report, only so many bytes a line are read. It is most of a log, and says little of the run.
const OPENING: usize = 72;
/// Where the run left a file, which shows its work, only a label or an end marker can still matter.
const OPENING_BESIDE_A_FILE: usize = 36;
const LONGEST_LABEL: usize = 32;
const LONGEST_QUOTE: usize = 240;

#[derive(Debug, Default)]
pub struct Line<'a> {
    text: &'a str,
    pub role: Role,
    pub clauses: usize,
    /// Its end marker.
    pub marker: Option<Status>,
    /// Its status, where that is in ordinary words.
    pub worded: Option<Status>,
    pub notice: Option<Notice>,
    pub shipped: bool,
    /// It gives the address of a pull request that the run opened.
    pub links_work: bool,
    pub wrote: bool,
    pub made: Option<Made>,
    pub nothing: Option<Nothing>,
    /// It tells of something that the run found.
    pub has_finding: bool,
    /// It says "no" or "none" of anything.
    pub denies: bool,
    pub obstacle: Option<Obstacle>,
    /// Its obstacle, or the work left undone, is the run's and not that of someone in the news.
    pub has_own_trouble: bool,
    /// It speaks of a request, or of where the run gets its material.
    pub names_source: bool,
    pub worked_around: bool,
    /// Its first word is that something failed.
    pub declares_failure: bool,
    /// It says that the work was not done.
    pub undone: bool,
    /// It says that finished work could not be pushed or published.
    pub undelivered: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    Status,
    Reason,
    /// Any other `Label: value`.
    Detail,
    #[default]
    Prose,
}

/// The lines in which the run speaks of itself. Nested lists, tables, quotations and code hold its material.
pub fn lines<'a>(Account { text, job, wrote_files, .. }: Account<'a>) -> Vec<Line<'a>> {
    let mut in_code = false;
    let is_own = |line: &&str| {
        let is_fence = line.starts_with("```");
        in_code ^= is_fence;
        !(in_code || is_fence || line.starts_with("  ") || line.starts_with(['\t', '|', '>']))
    };
    let own = split_lines(text).map(|(_, line)| line).filter(is_own).map(without_lead);
    let own: Vec<&str> = own.filter(|line| !line.is_empty()).collect();
    let mut lines = Vec::with_capacity(own.len());
    for (at, &line) in own.iter().enumerate() {
        let is_inside_report = own.len() > REPORT_LINES && at > 0 && at + 1 < own.len();
        let length = if wrote_files { OPENING_BESIDE_A_FILE } else { OPENING };
        if is_inside_report && line.len() > length && is_material(line, job) {
            let opening = &line[..line.floor_char_boundary(length)];
            lines.push(Line {
                text: line,
                ..Line::of(opening.rsplit_once(' ').map_or(opening, |(words, _)| words), job)
            });
            continue;
        } else if line.len() <= LONGEST_LINE {
            lines.push(Line::of(line, job));
            continue;
        }
        let first = lines.len();
        lines.extend(line.split_inclusive(". ").map(|sentence| Line::of(without_lead(sentence), job)));
        if lines[first].role == Role::Detail {
            lines[first..]
                .iter_mut()
                .filter(|rest| rest.role != Role::Status)
                .for_each(|rest| rest.role = Role::Detail);
        }
    }
    lines
}

/// Whether it is neither a status or reason, nor speaks of a notification or a pull request.
fn is_material(line: &str, job: &str) -> bool {
    let is_about_run = matches!(role_of(split_label(line).0, job), Role::Status | Role::Reason);
    !(is_about_run || line.contains("otif") || line.contains("/pull/"))
}

/// The label is empty where there is none.
fn split_label(text: &str) -> (&str, &str) {
    let colon =
        text.bytes().take(LONGEST_LABEL + 1).position(|byte| byte == b':').filter(|at| !text[*at..].starts_with("://"));
    colon.map_or(("", text), |at| (&text[..at], without_lead(&text[at + 1..])))
}

/// Without a bullet, emphasis or emoji in front.
fn without_lead(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '"' | '“' | '$' | '@' | '.'))
}

impl<'a> Line<'a> {
    fn of(text: &'a str, job: &str) -> Self {
        let (label, value) = split_label(text);
        let role = role_of(label, job);
        let mut line = Self { text, role, ..Self::default() };
        let (mut about_notice, mut about_input, mut has_no_channel) = (false, false, false);
        let (mut is_fruitless, mut says_none) = (role == Role::Prose, false);
        for_each_clause(text, |clause| {
            line.clauses += 1;
            let is_first = line.clauses == 1;
            line.declares_failure |= is_first && declares_failure(clause);
            if is_fruitless {
                let is_empty = is_empty_handed(clause);
                says_none |= is_empty;
                is_fruitless = is_empty || is_first && clause.opens_with(LOOKED) || went_smoothly(clause);
            }
            line.has_finding = line.has_finding || role != Role::Status && is_finding(clause);
            if !clause.is_plain() {
                about_input |= is_first && clause.label_has(INPUT);
                about_notice |= is_first && (clause.has(NOTICE) || clause.opens_with(TOLD));
                has_no_channel |= clause.has(CHANNEL) && obstacle(clause).is_some();
                // Later in a line, a missing file is an aside.
                if about_input && clause.affirms(EMPTY) || line.clauses <= 2 && lacks_a_file(clause) {
                    line.obstacle = line.obstacle.max(Some(Obstacle::NoInput));
                    line.has_own_trouble |= is_own_trouble(clause);
                }
                line.take_in(clause, is_first);
            }
        });
        line.nothing = line.nothing.max((is_fruitless && says_none).then_some(Nothing::OfOneKind));
        // After a label, it may be only the run's query or a reason.
        line.has_finding &= role == Role::Prose || line.nothing.is_some();
        // A chat channel that is out of order says nothing of the work.
        if about_notice && (has_no_channel || line.notice == Some(Notice::Sent)) {
            (line.obstacle, line.undone) = (None, false);
            line.notice = line.notice.map(|notice| if line.nothing.is_some() { notice } else { Notice::Sent });
        }
        let after_notice =
            || text.split(['(', '—']).skip(1).find_map(|part| Status::marked(without_lead(part), job, false));
        line.marker = Status::marked(text, job, false)
            .or_else(|| {
                Status::marked(value, job, role == Role::Status).filter(|_| role != Role::Detail || about_notice)
            })
            .or_else(|| (about_notice || role == Role::Status).then(after_notice).flatten());
        let is_outcry = role == Role::Prose && line.obstacle >= Some(Obstacle::NoInput);
        if line.marker.is_none() && (role == Role::Status || is_outcry) {
            line.worded = Status::worded(value);
        }
        let names_work = || line.shipped || split_word(label).0.eq_ignore_ascii_case("pr") || text.contains("PR: ");
        line.links_work = text.contains("/pull/") && names_work();
        line
    }

    fn take_in(&mut self, clause: Clause<'_>, is_first: bool) {
        let is_done = !clause.has(NO | OTHER_TIME);
        self.shipped |= is_done && clause.opens_with(SHIPPED) && clause.length() > 1;
        self.wrote |= is_done
            && !clause.has(BOOKKEEPING)
            && (clause.opens_with(WROTE)
                || is_first && (clause.has(WROTE | SHIPPED) || clause.has(TOLD) && !clause.has(NOTICE)));
        self.made = self.made.max(made(clause));
        self.notice = self.notice.max(notice(clause));
        self.nothing = self.nothing.max(nothing(clause));
        let obstacle = obstacle(clause);
        self.obstacle = self.obstacle.max(obstacle);
        self.denies |= clause.has(NO);
        self.names_source |= clause.has(SOURCE);
        self.worked_around |= clause.affirms(WORKAROUND) && !clause.has(FAILED | REFUSED | ABSENT);
        // `(May 6 had no run)` tells of another day.
        let is_aside = !is_first && self.role == Role::Detail && clause.pairs(COUNT | DATE, NO, 2);
        let is_undone = !clause.has(NOTICE)
            && !is_aside
            && (clause.opens_with(GAVE_UP) || clause.pairs(NO, WORK | SHIPPED | WROTE, 3) && !clause.has(NEWS));
        self.undone |= is_undone;
        self.has_own_trouble |= (is_undone || obstacle.is_some()) && is_own_trouble(clause);
        self.undelivered |= (is_first || self.role == Role::Status)
            && (clause.opens_with(DELIVERY)
                && clause.pairs(DELIVERY, REFUSED | FAILED, 2)
                && clause.affirms(REFUSED | FAILED)
                || is_inability(clause) && clause.pairs(NO, DELIVERY, 2));
    }

    /// A line that also tells of nothing shows work only if it counts some: `Closed 3 issues, no new ones`.
    pub fn shows_work(&self) -> bool {
        self.wrote && self.nothing.is_none() || self.made == Some(Made::Something)
    }

    /// The key that it says is missing, such as `SEARCH_KEY`.
    pub fn missing_key(&self) -> Option<&str> {
        let text = (self.obstacle == Some(Obstacle::NoAccess)).then_some(self.text)?;
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').find(|it| is_constant(it) && names_a_setting(it))
    }

    pub fn is_one_word(&self) -> bool {
        !self.text.trim_end().contains(' ')
    }

    /// As it can be shown to a reader.
    pub fn quote(&self) -> String {
        shorten(&self.text[..self.text.floor_char_boundary(4 * LONGEST_QUOTE)].replace("**", ""), LONGEST_QUOTE)
    }
}

fn role_of(label: &str, job: &str) -> Role {
    let label = label.trim_end_matches(['*', '`', '_', ' ']);
    let is_among = |labels: &[&str], word: &str| labels.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_qualifier = |word: &str| is_among(&["end", "final", "run", "overall"], word);
    if label.is_empty() {
        Role::Prose
    } else if label.eq_ignore_ascii_case(job)
        || label.split(' ').all(|word| is_among(&STATUS_LABELS, word) || is_qualifier(word))
    {
        Role::Status
    } else if label.split(' ').any(|word| is_among(&REASON_LABELS, word)) {
        Role::Reason
    } else {
        Role::Detail
    }
}
