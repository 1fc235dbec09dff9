//! The Demotion Queue: a bullet for each demoted tracker, with what became of it nested underneath.

use std::collections::BTreeMap;
use std::ops::Range;

use super::source::{Part, Source};
use super::table::Table;
use crate::formats::date::{Date, find_numeric, parse_leading};
use crate::formats::markdown::{BlockKind, Item, Splices};
use crate::formats::name::JobName;
use crate::ledger::demotion::{Demotion, Event, NoEdit, SCHEDULE_FILE, Stage, Step, ToMonthly};
use crate::trackers::week::Queue;

const LEFT: &str = "left the queue";

pub struct DemotionQueue {
    typed: Vec<TypedDemotion>,
}

struct TypedDemotion {
    name: JobName,
    /// `None` for a bullet that the prompt or a person wrote, and for one that has left.
    demotion: Option<Demotion>,
    has_left: bool,
    span: Range<usize>,
    marker: String,
    /// The line that says when it was demoted and to what, without its marker and ending, and whether it is the bullet's own.
    headline: Option<(Range<usize>, bool)>,
    events: Vec<TypedEvent>,
    has_notes: bool,
}

struct TypedEvent {
    line: Range<usize>,
    /// Where its words start, if a person's remark follows them.
    remarked_at: Option<usize>,
}

impl DemotionQueue {
    pub(super) fn read(source: &Source, table: &Table) -> Self {
        let items = source.sections(Part::Queue).flat_map(|section| section.lead().items());
        let typed = items.filter_map(|item| TypedDemotion::read(source, item));
        Self { typed: typed.filter(|typed| typed.demotion.is_some() || table.has(&typed.name)).collect() }
    }

    /// Of two bullets for one tracker, the one that has got further counts.
    fn leading(&self) -> BTreeMap<&JobName, &TypedDemotion> {
        let mut by_progress: Vec<_> = self.typed.iter().rev().collect();
        by_progress
            .sort_by_key(|typed| typed.demotion.as_ref().map(|demotion| (demotion.since, demotion.events.len())));
        by_progress.into_iter().map(|typed| (&typed.name, typed)).collect()
    }

    pub fn demotions(&self) -> BTreeMap<JobName, Demotion> {
        self.leading().into_iter().filter_map(|(name, typed)| Some((name.clone(), typed.demotion.clone()?))).collect()
    }

    pub(super) fn write(&self, source: &Source, queue: &Queue, today: Date, splices: &mut Splices<'_>) {
        let leading = self.leading();
        for typed in &self.typed {
            let leads = leading.get(&typed.name).is_some_and(|leader| leader.span == typed.span);
            match queue.demotions.get(&typed.name) {
                Some(demotion) if leads => typed.update(demotion, splices),
                _ if typed.demotion.is_some() || queue.released.contains(&typed.name) && !typed.has_left => {
                    typed.remove(today, splices)
                }
                _ => {}
            }
        }
        let marker = self.typed.last().map_or("- ", |typed| &typed.marker);
        let added = queue.demotions.iter().filter(|(name, _)| !leading.contains_key(name));
        let lines: String = added
            .map(|(name, demotion)| {
                format!("{marker}{name}: {}\n{}", headline(demotion), event_lines(&demotion.events, marker))
            })
            .collect();
        if lines.is_empty() {
            return;
        }
        match source.sections(Part::Queue).last().map(|section| section.lead()) {
            None => splices.insert_block(source.text().len(), &(source.heading(Part::Queue) + &lines)),
            Some(section) if section.blocks.last().is_none_or(|last| matches!(last.kind, BlockKind::List(_))) => {
                splices.insert_lines(section.span().end, &lines);
            }
            Some(section) => splices.insert_block(section.span().end, &lines),
        }
    }
}

impl TypedDemotion {
    fn read(source: &Source, item: &Item) -> Option<Self> {
        let text = source.text();
        let (name, rest) = item.text.split_once([':', ' ', ',']).unwrap_or((&item.text, ""));
        let own_words = |item: &Item| {
            let line = source.outline.lines.span(item.line, item.line);
            line.start + item.marker(text).len()..line.start + text[line].trim_end().len().max(item.marker(text).len())
        };
        // Without what a person added, where our own words can be told from it.
        let headline_in = |item: &Item, demotion: Option<&Demotion>| {
            let (span, head) = (own_words(item), text[item.head.clone()].trim_end());
            let end = demotion.and_then(|demotion| end_of(&headline(demotion), head)).map(|end| item.head.start + end);
            let end = end.unwrap_or(span.end);
            (span.start..end, end < item.head.start + head.len())
        };
        let mut typed = Self {
            name: name.parse().ok()?,
            demotion: read_headline(rest.trim()),
            has_left: rest.trim().starts_with(LEFT),
            span: item.span.clone(),
            marker: item.marker(text).to_owned(),
            headline: None,
            events: Vec::new(),
            has_notes: item.span.end > item.children.last().map_or(item.head.end, |last| last.span.end),
        };
        let departure_in = |item: &Item| {
            let span = own_words(item);
            span.start..find_numeric(&text[span.clone()]).map_or(span.end, |(_, date)| span.start + date.end)
        };
        let (span, has_remark) = headline_in(item, typed.demotion.as_ref());
        typed.has_notes |= has_remark;
        typed.headline =
            typed.demotion.as_ref().map(|_| (span, true)).or(typed.has_left.then(|| (departure_in(item), true)));
        for child in &item.children {
            let event = typed.demotion.as_ref().and_then(|demotion| read_event(&child.text, demotion.since));
            match (&mut typed.demotion, event) {
                (Some(demotion), Some((event, has_remark))) => {
                    demotion.events.push(event);
                    let has_remark =
                        has_remark || child.span != child.head || text[child.head.clone()].contains("<!--");
                    typed.has_notes |= has_remark;
                    typed.events.push(TypedEvent {
                        line: child.head.clone(),
                        remarked_at: has_remark.then(|| own_words(child).start),
                    });
                }
                (None, _) if read_headline(&child.text).is_some() => {
                    typed.demotion = read_headline(&child.text);
                    let (span, has_remark) = headline_in(child, typed.demotion.as_ref());
                    (typed.headline, typed.has_notes) = (Some((span, false)), typed.has_notes || has_remark);
                }
                _ if child.text.starts_with(LEFT) => {
                    (typed.has_left, typed.headline) = (true, Some((departure_in(child), false)))
                }
                _ => typed.has_notes = true,
            }
        }
        Some(typed)
    }

    fn update(&self, demotion: &Demotion, splices: &mut Splices<'_>) {
        let old = self.demotion.as_ref();
        if old.is_none_or(|old| (old.since, &old.to_monthly) != (demotion.since, &demotion.to_monthly)) {
            match self.headline {
                Some(_) => self.replace_headline(&headline(demotion), splices),
                // Someone else's words stay as they are, and ours go underneath.
                None => splices.insert_lines(self.span.end, &nested(&self.marker, &headline(demotion))),
            }
        }
        let kept =
            old.map_or(0, |old| old.events.iter().zip(&demotion.events).take_while(|(old, new)| old == new).count());
        self.events[kept..].iter().for_each(|event| event.retire(splices));
        splices.insert_lines(self.span.end, &event_lines(&demotion.events[kept..], &self.marker));
    }

    fn replace_headline(&self, words: &str, splices: &mut Splices<'_>) {
        match &self.headline {
            Some((span, true)) => splices.replace(span.clone(), &format!("{}: {words}", self.name)),
            Some((span, false)) => splices.replace(span.clone(), words),
            None => {}
        }
    }

    /// A bullet with a person's notes stays, and says that it no longer applies.
    fn remove(&self, today: Date, splices: &mut Splices<'_>) {
        if !self.has_notes {
            return splices.remove(self.span.clone());
        }
        let words = format!("{LEFT} {today}");
        match self.headline {
            Some(_) => self.replace_headline(&words, splices),
            None => splices.insert_lines(self.span.end, &nested(&self.marker, &words)),
        }
        self.events.iter().for_each(|event| event.retire(splices));
    }
}

impl TypedEvent {
    /// A line with a remark stays, in words that are no longer read as an event.
    fn retire(&self, splices: &mut Splices<'_>) {
        match self.remarked_at {
            Some(at) => splices.replace(at..at, "earlier: "),
            None => splices.remove(self.line.clone()),
        }
    }
}

fn headline(demotion: &Demotion) -> String {
    match &demotion.to_monthly {
        ToMonthly::Edit { file, from, to } => {
            format!("demoted {} — in `{file}`, change `schedule` from `{from}` to `{to}`", demotion.since)
        }
        ToMonthly::Note(reason) => format!("demoted {} — no edit: {reason}", demotion.since),
    }
}

/// Where `words` end in `typed`, however its lines are broken.
fn end_of(words: &str, typed: &str) -> Option<usize> {
    let mut rest = &typed[typed.find(words.split(' ').next()?)?..];
    for word in words.split(' ') {
        rest = rest.trim_start().strip_prefix(word)?;
    }
    Some(typed.len() - rest.len())
}

fn read_headline(text: &str) -> Option<Demotion> {
    let (since, rest) = parse_leading(text.strip_prefix("demoted ")?).ok()?;
    let five_fields =
        |text: &str| text.split(' ').take(5).collect::<Vec<_>>().join(" ").trim_end_matches(['.', ',', ';']).to_owned();
    let to_monthly = match rest.split_once("no edit: ") {
        Some((_, reason)) => {
            ToMonthly::Note(NoEdit::ALL.into_iter().find(|known| reason.starts_with(&known.to_string()))?)
        }
        None => {
            let (place, change) = rest.split_once(" from ")?;
            let (from, to) = change.split_once(" to ")?;
            let file = place.split_once(" in ").and_then(|(_, rest)| rest.split_once(", change"));
            ToMonthly::Edit {
                file: file.map_or(SCHEDULE_FILE, |(file, _)| file).to_owned(),
                from: from.to_owned(),
                to: five_fields(to),
            }
        }
    };
    Some(Demotion { since, to_monthly, events: Vec::new() })
}

fn nested(marker: &str, words: &str) -> String {
    format!("{}- {words}\n", marker.replace(|c: char| !c.is_whitespace(), " "))
}

fn event_lines(events: &[Event], marker: &str) -> String {
    let line = |event: &Event| {
        let request = event.pull_request.map(|number| format!(" (pull request #{number})")).unwrap_or_default();
        nested(marker, &format!("{} {}{request}", event_words(event.step, event.stage), event.date))
    };
    events.iter().map(line).collect()
}

fn event_words(step: Step, stage: Stage) -> String {
    if step == Step::Demote { stage.to_string() } else { format!("{step} {stage}") }
}

/// The event, and whether a remark follows it. A person may type `declined`, as well as close the pull request;
/// without a date it holds from the demotion on.
fn read_event(text: &str, since: Date) -> Option<(Event, bool)> {
    let text = text.to_lowercase();
    let mut kinds = Step::ALL
        .into_iter()
        .flat_map(|step| [Stage::Proposed, Stage::Declined, Stage::Done].map(|stage| (step, stage)));
    kinds.find_map(|(step, stage)| {
        let rest = text.strip_prefix(&event_words(step, stage))?;
        let dated = parse_leading(rest.trim_start_matches([':', ' ']).trim_start_matches("on ")).ok();
        let (date, rest) = dated.or((stage == Stage::Declined).then_some((since, rest)))?;
        let number =
            rest.split_once('#').and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let has_remark = rest.replace("(pull request #", "").contains(char::is_alphabetic);
        Some((Event { step, stage, date, pull_request: number }, has_remark))
    })
}
