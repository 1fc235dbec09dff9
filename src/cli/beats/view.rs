//! The beat tracker's results for a terminal and for a job summary.

use std::fmt::Write;

use crate::checks::beats::{
    Beat, Change, Corrected, Findings, Outcome, Rejected, Status, Suggestion, Thread, ThreadReport,
};
use crate::formats::markdown::{self, escape};
use crate::formats::text::{counted, shorten};
use crate::process::console::{BOLD, DIM, GOOD, WARY, paint, table};

/// How many of a thread's rejected results the terminal shows, and how many a job summary.
const NEAREST_MISSES: usize = 3;
const MISSES_IN_SUMMARY: usize = 15;
const NOTHING: &str =
    "No threads to track. Add one with `signal-verdict beats add NAME`, or see `signal-verdict beats suggest`.";

pub fn findings(findings: &Findings, all_rejected: bool) -> String {
    if findings.outcome == Outcome::Skip {
        return NOTHING.to_owned();
    }
    let row = |report: &ThreadReport| {
        vec![shorten(&report.thread.name, 40), status(report), report.beat_count.to_string(), events(report)]
    };
    let mut text = table(&["Thread", "Status", "Beats", "This run"], &current(findings).map(row).collect::<Vec<_>>());
    let mut has_rejected = false;
    for report in current(findings) {
        let rejected = report.newly_rejected();
        has_rejected |= !rejected.is_empty();
        if report.new_beats > 0 || !rejected.is_empty() {
            let _ = writeln!(text, "\n{}", paint(BOLD, &report.thread.name));
        }
        text.extend(new_beats(report).iter().map(|beat| format!("  {}\n", added(beat))));
        let shown = if all_rejected { rejected.len() } else { rejected.len().min(NEAREST_MISSES) };
        text.extend(rejected[..shown].iter().map(|result| format!("  {}\n", not_added(result))));
        if shown < rejected.len() {
            let _ = writeln!(text, "  {}", paint(DIM, format!("and {} more; see --rejected", rejected.len() - shown)));
        }
    }
    if has_rejected && all_rejected {
        text += "\nTo count a rejected one: signal-verdict beats promote THREAD WORDS\n";
    }
    text + "\n" + &standing(findings, str::to_owned)
}

pub fn summary(findings: &Findings) -> String {
    if findings.outcome == Outcome::Skip {
        return format!("## Beat tracker\n\n{NOTHING}\n");
    }
    let mut text = format!("## Beat tracker\n\n{}\n\n", standing(findings, escape::code));
    let linked = |beat: &Beat| {
        let link = beat.link.as_ref().map(|link| format!(" ([link]({}))", escape::url(link))).unwrap_or_default();
        format!("{}: {}{link}", beat.date, escape::code(&beat.summary))
    };
    let row = |report: &ThreadReport| {
        let (name, latest) =
            (escape::code(&report.thread.name), report.thread.beats.last().map(linked).unwrap_or_default());
        [name, status_word(report).to_string(), report.beat_count.to_string(), escape::text(&events(report)), latest]
    };
    text +=
        &markdown::table(&["Thread", "Status", "Beats", "This run", "Latest beat"], &[2], current(findings).map(row));
    text.extend(current(findings).map(rejected_details));
    text
}

fn rejected_details(report: &ThreadReport) -> String {
    let rejected = report.newly_rejected();
    if rejected.is_empty() {
        return String::new();
    }
    let row = |result: &&Rejected| {
        [day_of(result).to_string(), escape::code(&result.title), format!("It {}", result.reason.in_words())]
    };
    let rows = rejected.iter().take(MISSES_IN_SUMMARY).map(row);
    let (name, count) = (escape::code(&report.thread.name), counted(rejected.len(), "result"));
    let table = markdown::table(&["Date", "Nearest misses", "Why"], &[], rows);
    format!("\n<details><summary>\n\n{name}: {count} rejected\n\n</summary>\n\n{table}\n</details>\n")
}

/// The open threads, and those that this run closed.
fn current(findings: &Findings) -> impl Iterator<Item = &ThreadReport> {
    findings.threads.iter().filter(|report| !report.thread.status.is_closed() || report.just_closed)
}

pub fn new_beats(report: &ThreadReport) -> &[Beat] {
    &report.thread.beats[report.thread.beats.len() - report.new_beats..]
}

pub fn added(beat: &Beat) -> String {
    format!("{} {}  {} {}", paint(GOOD, "+"), beat.date, beat.summary, paint(DIM, format!("({})", beat.source)))
}

pub fn not_added(result: &Rejected) -> String {
    let why = match &result.repeats {
        Some(original) => format!("repeats “{}”", shorten(original, 50)),
        None => result.reason.in_words().to_owned(),
    };
    paint(DIM, format!("· {}  {} (it {why})", day_of(result), result.title))
}

fn day_of(result: &Rejected) -> String {
    result.date.map_or_else(|| "no date".to_owned(), |date| date.to_string())
}

fn status_word(report: &ThreadReport) -> String {
    if report.warming { "warming".to_owned() } else { report.thread.status.to_string() }
}

pub fn status(report: &ThreadReport) -> String {
    match report.thread.status {
        Status::ArticleReady | Status::Converted => paint(GOOD, status_word(report)),
        Status::Stale => paint(DIM, status_word(report)),
        Status::Active if report.warming => paint(WARY, status_word(report)),
        Status::Active => status_word(report),
    }
}

pub fn events(report: &ThreadReport) -> String {
    let events = [
        report.injected.then(|| "injected".to_owned()),
        (report.new_beats > 0).then(|| counted(report.new_beats, "new beat")),
        report.search_failed.then(|| "a search failed".to_owned()),
        report.thread.reason.clone().filter(|_| report.just_closed),
    ];
    let events: Vec<String> = events.into_iter().flatten().collect();
    if events.is_empty() { "nothing new".to_owned() } else { events.join(", ") }
}

fn standing(findings: &Findings, quote: fn(&str) -> String) -> String {
    let tracked = format!("{} tracked.", counted(findings.open().count(), "thread"));
    let ready = findings.open().filter(|report| report.thread.status == Status::ArticleReady).count();
    match findings.open().max_by_key(|report| report.beat_count) {
        None => tracked,
        Some(_) if ready > 0 => format!("{tracked} {ready} article-ready."),
        Some(ThreadReport { beat_count, thread, .. }) => {
            format!(
                "{tracked} highest: {} on {}. nothing article-ready yet.",
                counted(*beat_count, "beat"),
                quote(&thread.name)
            )
        }
    }
}

pub fn edited(thread: &Thread) -> String {
    match &thread.reason {
        Some(reason) if thread.status.is_closed() => {
            format!("{} is {}: {reason}.", paint(BOLD, &thread.name), thread.status)
        }
        _ if thread.status.is_closed() => format!("{} is {}.", paint(BOLD, &thread.name), thread.status),
        _ => format!("Tracking {}, with the query `{}`.", paint(BOLD, &thread.name), thread.query),
    }
}

pub fn corrected(change: Change, Corrected { thread, beat }: &Corrected) -> String {
    let done = if change == Change::Strike { "Struck" } else { "Listed" };
    let (name, beats) = (paint(BOLD, &thread.name), counted(thread.beat_count(), "beat"));
    format!("{done} {}: {}\n{name} is {}, with {beats}.", beat.date, beat.summary, thread.status)
}

pub fn suggestions(suggestions: &[Suggestion], days: u16) -> String {
    if suggestions.is_empty() {
        return format!("No storyline recurs with new links in the logs of the last {}.", counted(days.into(), "day"));
    }
    let mut text = String::new();
    for Suggestion { name, mentions, .. } in suggestions {
        let _ =
            writeln!(text, "{} {}", paint(BOLD, name), paint(DIM, format!("on {}", counted(mentions.len(), "day"))));
        for mention in &mentions[mentions.len().saturating_sub(3)..] {
            let _ = writeln!(text, "  {}  {}", mention.date, mention.excerpt);
        }
        text.push('\n');
    }
    text + "Track one with `signal-verdict beats add NAME`."
}
