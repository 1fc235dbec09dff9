//! The weekly message, in whichever of its three forms fits the week.

use std::collections::BTreeMap;

use crate::change::{Message, PullLink, Voiced};
use crate::evidence::strongest;
use crate::formats::date::{Date, monday_of};
use crate::formats::name::JobName;
use crate::formats::text::{cut_to, list_with_more, one_line};
use crate::ledger::demotion::Step;
use crate::ledger::{Ledger, Standing, Status};
use crate::trackers::file::PATH;
use crate::trackers::rules::Spared;
use crate::trackers::show::running_label;
use crate::trackers::week::{Score, Week};

pub const LIMIT: usize = 700;

/// How much of each list and excerpt a draft shows.
#[derive(Clone, Copy)]
struct Room {
    lines: usize,
    names: usize,
    excerpt: usize,
}

/// `news` is a last paragraph, for which the rest makes room.
pub fn message(ledger: &Ledger, week: &Week, news: &str, is_on_github: bool) -> Message {
    // No message has room for more names than this.
    let all = week.scores.len().min(LIMIT / 3);
    // Excerpts give way first, then whole lines, and last the names within a line.
    let shorter_excerpts = [120, 90, 65, 45].map(|excerpt| Room { lines: all, names: all, excerpt });
    let fewer_lines = (1..all.min(LIMIT / 30)).rev().map(|lines| Room { lines, names: all, excerpt: 45 });
    let fewer_names = (0..all).rev().map(|names| Room { lines: names.min(1), names, excerpt: 45 });
    let excerpts = &week.entry.citations.iter().map(|(name, citation)| (name, one_line(&citation.excerpt))).collect();
    let mut text = String::new();
    for room in shorter_excerpts.into_iter().chain(fewer_lines).chain(fewer_names) {
        text = Draft { ledger, week, excerpts, room, is_on_github }.text();
        if !news.is_empty() {
            text = format!("{text}\n\n{news}");
        }
        // Counted as chat services count, and with the line ending that the file adds.
        if text.encode_utf16().count() + 1 < LIMIT {
            break;
        }
    }
    let asked = [Step::Demote, Step::Restore].into_iter().flat_map(|step| {
        awaiting(week, step, Date::MIN).into_iter().map(move |name| PullLink {
            proposal: step.key(&name),
            in_place_of: edit(step, file_of(week, &name), name.as_str()),
        })
    });
    let links = asked.filter(|link| text.contains(&link.in_place_of)).collect();
    Message { links, ..Message::new(text, LIMIT, Voiced::Whole) }
}

/// The trackers that have awaited `step` since `from` or later.
fn awaiting(week: &Week, step: Step, from: Date) -> Vec<JobName> {
    let open = |score: &Score| week.queue.demotions.get(&score.name).and_then(|demotion| demotion.open_step());
    week.names(|score| open(score).is_some_and(|(open, since)| open == step && since >= from))
}

/// Where the schedule of a tracker in the queue is.
fn file_of<'a>(week: &'a Week, name: &JobName) -> &'a str {
    let path = week.queue.demotions[name].file();
    path.rsplit('/').next().unwrap_or(path)
}

fn edit(step: Step, file: &str, names: &str) -> String {
    match step {
        Step::Restore => format!("put back the {file} schedule for {names}"),
        Step::Demote | Step::Disable => format!("update {file} schedule for {names} to monthly"),
    }
}

struct Draft<'a> {
    ledger: &'a Ledger,
    week: &'a Week,
    excerpts: &'a BTreeMap<&'a JobName, String>,
    room: Room,
    /// Each edit then gets a line of its own, which gives way to its pull request.
    is_on_github: bool,
}

impl Draft<'_> {
    fn text(&self) -> String {
        let (today, total) = (self.week.entry.date, self.week.scores.len());
        let paragraphs = if !self.week.entry.changes.is_empty() {
            self.verdict_form()
        } else if self.week.scores.iter().all(|score| score.cited) {
            vec![
                format!("signal verdict — {today}"),
                format!("all {total} trackers cited this week. tracker fleet earning its schedule."),
            ]
        } else {
            self.normal_form()
        };
        paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    fn verdict_form(&self) -> Vec<String> {
        let (passed, demoted, total) =
            (self.week.with_status(Status::Pass), self.week.with_status(Status::Demote), self.week.scores.len());
        let lists = [format!("pass: {}", self.names(&passed)), format!("demote → monthly: {}", self.names(&demoted))];
        let waiting = self.week.scores.iter().filter(|score| score.standing.status == Status::Pending);
        let requests =
            [self.request("demotion", Step::Demote), self.request("restore", Step::Restore), self.disable_request()];
        vec![
            "signal verdict — verdict run".to_owned(),
            format!("{}/{total} trackers pass. {}/{total} demoted.", passed.len(), demoted.len()),
            lists.into_iter().chain(self.pending(waiting)).collect::<Vec<_>>().join("\n"),
            requests.into_iter().flatten().collect::<Vec<_>>().join("\n"),
        ]
    }

    fn normal_form(&self) -> Vec<String> {
        let (today, scores) = (self.week.entry.date, &self.week.scores);
        let (cited, uncited): (Vec<&Score>, Vec<&Score>) = scores.iter().partition(|score| score.cited);
        let bar = match self.week.bar(self.ledger) {
            Some(bar) if bar >= today => format!(" {} weeks to verdict bar ({bar}).", weeks_between(today, bar)),
            Some(bar) => format!(" verdict bar passed ({bar})."),
            None => String::new(),
        };
        let pending = || scores.iter().filter(|score| score.standing.status == Status::Pending);
        let on_trial = pending()
            .filter(|score| score.standing.citation_weeks == 0)
            .filter_map(|score| Some((score, score.verdict_bar.filter(|bar| *bar > today)?)));
        let (at_risk, untried): (Vec<_>, Vec<_>) = on_trial.partition(|(score, _)| score.is_at_risk());
        let mut warnings = self.lines(&at_risk, "⚠️", |(Score { name, .. }, bar)| {
            format!("{name}: at risk — {} weeks to deadline, 0 citations so far", weeks_between(today, *bar))
        });
        if at_risk.is_empty() && !untried.is_empty() && self.week.entry.articles_scanned == 0 {
            warnings.push("no outward article yet, so no tracker is at risk".to_owned());
        }
        let notes = warnings
            .into_iter()
            .chain(self.pending(pending().filter(|score| score.spared.is_some())))
            .chain(self.disable_request());
        let block = |title: &str, lines: Vec<String>| {
            if lines.is_empty() { String::new() } else { format!("{title}:\n{}", lines.join("\n")) }
        };
        vec![
            format!("signal verdict — {today}"),
            format!("{}/{} trackers cited this week.{bar}", cited.len(), scores.len()),
            block("cited", self.lines(&cited, "-", |score| self.cited_line(score))),
            block("uncited", self.lines(&uncited, "-", |score| self.uncited_line(score))),
            notes.collect::<Vec<_>>().join("\n"),
            format!("state: {PATH}"),
        ]
    }

    fn cited_line(&self, score: &Score) -> String {
        let entry = &self.week.entry;
        let date = strongest(&score.citations)
            .map(|best| best.date)
            .or_else(|| entry.cited_on(&score.name))
            .unwrap_or(entry.date);
        let signal = self.excerpts.get(&score.name).map(|excerpt| cut_to(excerpt, self.room.excerpt));
        // The cut goes into a first word that is longer than the room.
        let whole_words =
            |signal: &String| signal.contains(' ') || !signal.ends_with('…') || !signal.trim_matches('…').is_ascii();
        let signal = signal.filter(whole_words).unwrap_or_else(|| "cited".to_owned());
        format!("{}: {date} — {signal}{}", score.name, running_score(score.standing))
    }

    fn uncited_line(&self, score: &Score) -> String {
        let tracker = self.ledger.trackers.iter().find(|tracker| tracker.name == score.name);
        let topic = tracker.and_then(|tracker| tracker.keywords.first()).map(|keyword| format!("“{keyword}” "));
        format!(
            "{}: no article cited its {}data this week{}",
            score.name,
            topic.unwrap_or_default(),
            running_score(score.standing)
        )
    }

    /// One `pending: NAMES (why)` line for each reason.
    fn pending<'s>(&self, scores: impl Iterator<Item = &'s Score>) -> Vec<String> {
        let mut groups: BTreeMap<Wait, Vec<JobName>> = BTreeMap::new();
        for score in scores {
            let until = score.verdict_bar.filter(|bar| *bar > self.week.entry.date).map_or(Wait::NoBar, Wait::Until);
            groups.entry(score.spared.map_or(until, Wait::Spared)).or_default().push(score.name.clone());
        }
        let line = |(wait, names): (&Wait, &Vec<JobName>)| {
            let why = match wait {
                Wait::Spared(reason) => reason.to_string(),
                Wait::Until(bar) => format!("verdict bar is {bar}"),
                Wait::NoBar => "no verdict bar applies".to_owned(),
            };
            format!("pending: {} ({why})", self.names(names))
        };
        let left_out: usize = groups.values().skip(self.room.lines).map(Vec::len).sum();
        groups
            .iter()
            .take(self.room.lines)
            .map(line)
            .chain((left_out > 0).then(|| format!("pending: +{left_out} more")))
            .collect()
    }

    fn disable_request(&self) -> Option<String> {
        let names = awaiting(self.week, Step::Disable, monday_of(self.week.entry.date));
        (!names.is_empty()).then(|| format!("disable: {} stayed uncited for 3 more months", self.names(&names)))
    }

    fn request(&self, label: &str, step: Step) -> Option<String> {
        let mut names = Some(awaiting(self.week, step, Date::MIN)).filter(|names| !names.is_empty())?;
        let file = |name: &JobName| file_of(self.week, name);
        names.sort_by_key(file);
        let mut groups = names.chunk_by(|a, b| !self.is_on_github && file(a) == file(b));
        let line = |names: &[JobName]| {
            let listed = if self.is_on_github { names[0].to_string() } else { self.names(names) };
            format!("{label}: {}", edit(step, file(&names[0]), &listed))
        };
        let mut lines: Vec<String> = groups.by_ref().take(self.room.lines.max(1)).map(line).collect();
        let left_out = groups.flatten().count();
        lines.extend((left_out > 0).then(|| format!("{label}: +{left_out} more")));
        Some(lines.join("\n"))
    }

    fn names(&self, names: &[JobName]) -> String {
        if names.is_empty() { "none".to_owned() } else { list_with_more(names, self.room.names) }
    }

    fn lines<T>(&self, items: &[T], marker: &str, line: impl Fn(&T) -> String) -> Vec<String> {
        let more = (items.len() > self.room.lines).then(|| format!("+{} more", items.len() - self.room.lines));
        items.iter().take(self.room.lines).map(line).chain(more).map(|line| format!("{marker} {line}")).collect()
    }
}

/// Why a tracker is pending, the most telling reason first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Wait {
    Spared(Spared),
    Until(Date),
    NoBar,
}

/// A tracker with no citation gets a warning line of its own instead.
fn running_score(standing: Standing) -> String {
    match standing {
        Standing { status: Status::Pending, citation_weeks: cited @ 1.., total_weeks } => {
            format!(" ({cited}/{total_weeks}, {})", running_label(standing))
        }
        _ => String::new(),
    }
}

fn weeks_between(from: Date, to: Date) -> u64 {
    (to - from).num_days().unsigned_abs().div_ceil(7)
}
