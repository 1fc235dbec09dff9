//! The notification.

use std::cmp::Reverse;

use super::findings::{Findings, ThreadReport};
use super::main_event;
use super::thread::{Beat, Thread};
use crate::change::{Message, Voiced};
use crate::formats::date::Date;
use crate::formats::text::{counted, list_with_more, shorten};

const LIMIT: usize = 500;
const LONGEST_NAME: usize = 60;
/// Room for a thread's line, tried in turn before any thread is left out.
const WIDTHS: [usize; 4] = [270, 180, 130, 90];
const MOST_SHOWN: usize = 5;

/// `None` unless a thread has just become ready, has just come within one beat of it, or is new.
pub fn compose(findings: &Findings, today: Date) -> Option<Message> {
    let mut ready: Vec<_> = findings.open().filter(|report| report.just_ready).collect();
    ready.sort_by_key(|report| Reverse(report.beat_count));
    let warming = findings.open().filter(|report| report.warming && report.new_beats > 0);
    let news = News {
        ready,
        warming: warming.map(|report| &report.thread).collect(),
        injected: findings.open().filter(|report| report.injected).count(),
        today,
    };
    if news.ready.is_empty() && news.warming.is_empty() && news.injected == 0 {
        return None;
    }
    let drafts = (1..=MOST_SHOWN).rev().flat_map(|shown| WIDTHS.map(|width| (shown, width)));
    drafts.map(|(shown, width)| news.draft(shown, width)).find(|message| message.text.chars().count() < LIMIT)
}

struct News<'a> {
    ready: Vec<&'a ThreadReport>,
    warming: Vec<&'a Thread>,
    injected: usize,
    today: Date,
}

impl News<'_> {
    fn draft(&self, shown: usize, width: usize) -> Message {
        let line = |thread: &Thread, about: &str| {
            shorten(&format!("→ {}: {about}", shorten(&thread.name, LONGEST_NAME)), width)
        };
        let more = |threads: usize| (threads > shown).then(|| format!("+{} more", threads - shown));
        let (mut lines, mut hooks) = (vec![format!("beat tracker — {}", self.today)], Vec::new());
        for group in self.ready[..shown.min(self.ready.len())].chunk_by(|a, b| a.beat_count == b.beat_count) {
            lines.extend([String::new(), format!("ARTICLE READY — {} beats:", group[0].beat_count)]);
            hooks.extend(lines.len()..lines.len() + group.len());
            lines.extend(
                group
                    .iter()
                    .map(|report| line(&report.thread, &report.hook.clone().unwrap_or_else(|| plain_hook(report)))),
            );
        }
        lines.extend(more(self.ready.len()));
        if !self.warming.is_empty() {
            lines.extend([String::new(), "one beat away:".to_owned()]);
            lines.extend(self.warming.iter().take(shown).map(|thread| line(thread, latest_summary(thread))));
            lines.extend(more(self.warming.len()));
        }
        if self.injected > 0 {
            lines.extend([String::new(), format!("tracking {} new threads", self.injected)]);
        }
        let voiced = if hooks.is_empty() { Voiced::Plain } else { Voiced::Lines(hooks) };
        Message::new(lines.join("\n"), LIMIT, voiced)
    }
}

fn latest_summary(thread: &Thread) -> &str {
    thread.beats.last().map_or("", |beat| &beat.summary)
}

/// The pace of the story, its main event, and who has weighed in: the last part is the first to be cut.
fn plain_hook(report: &ThreadReport) -> String {
    let thread = &report.thread;
    let days = thread.beats.first().zip(thread.latest()).map_or(0, |(first, last)| (last - first.date).num_days()) + 1;
    let mut sources: Vec<&str> = Vec::new();
    for beat in thread.beats.iter().filter(|beat| !beat.source.is_empty()).take(50) {
        sources.extend((!sources.contains(&beat.source.as_str())).then_some(beat.source.as_str()));
    }
    let pace = format!("{} in {}", counted(thread.beat_count(), "development"), counted(days as usize, "day"));
    let credit = if sources.is_empty() { String::new() } else { format!(" ({})", list_with_more(&sources, 3)) };
    format!("{pace}, above all: {}{credit}", main_event::of(report).map(Beat::sentence).unwrap_or_default())
}
