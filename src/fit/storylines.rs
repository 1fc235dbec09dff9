//! Fitting the rating of headlines to storylines whose events are labelled.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use chrono::{NaiveTime, TimeDelta};
use serde::Deserialize;

use super::regression::{Curve, Example, Model, Regression, each_group_left_out};
use super::tally::Tally;
use super::{Fitted, table};
use crate::checks::beats::scoring::{BIAS, Candidate, Rating, Reason, Results, Vocabulary, WEIGHTS, sift};
use crate::checks::beats::{Beat, Status, Thread};
use crate::formats::date::{Date, Period, days_after};
use crate::services::news::NewsItem;

const REGRESSION: Regression = Regression { curve: Curve::Logistic, penalty: 1.0 };

#[derive(Deserialize)]
struct LabelledHeadline {
    storyline: String,
    query: String,
    date: Date,
    outlet: String,
    headline: String,
    event: String,
}

impl LabelledHeadline {
    fn event(&self) -> Option<&str> {
        Some(self.event.as_str()).filter(|event| !["filler", "off-topic"].contains(event))
    }
}

struct Storyline<'a> {
    /// Oldest first, by the link that each is given here.
    rows: BTreeMap<String, (&'a LabelledHeadline, NewsItem)>,
    /// As it starts, with the first report of an event as its beat.
    thread: Thread,
    examples: Vec<Example>,
}

pub fn fit(path: &Path) -> anyhow::Result<Fitted> {
    let mut rows: Vec<LabelledHeadline> = table::read(path)?;
    rows.sort_by(|a, b| (&a.storyline, a.date).cmp(&(&b.storyline, b.date)));
    let storylines: Vec<_> = rows.chunk_by(|a, b| a.storyline == b.storyline).filter_map(Storyline::new).collect();
    let fit =
        |storylines: &[&Storyline<'_>]| REGRESSION.fit(storylines.iter().flat_map(|storyline| &storyline.examples));
    let judge = |others: &[&Storyline<'_>], own: &[&Storyline<'_>]| (own[0].score(&fit(others)), own[0].recordable());
    let scores = each_group_left_out(&storylines, |storyline| storyline.thread.name.clone(), judge);
    let mut tally = Tally::default();
    for (_, (beats, recordable)) in &scores {
        let right = beats.iter().filter(|is_right| **is_right).count();
        tally.found += right;
        tally.wrongly_found += beats.len() - right;
        tally.missed += recordable.saturating_sub(right);
    }
    // The first of a thread's three beats is given.
    let ready: Vec<&[bool]> = scores.iter().filter_map(|(_, (beats, _))| beats.get(..2)).collect();
    let sound = ready.iter().filter(|beats| beats.iter().all(|is_right| *is_right)).count();
    let figures = vec![
        format!("Each of {} storylines left out in turn: {tally}", storylines.len()),
        format!("{} reach three beats, {sound} of them with no false one", ready.len()),
    ];
    Ok(Fitted::of(&fit(&storylines.iter().collect::<Vec<_>>()), BIAS, &WEIGHTS.named(), figures))
}

impl<'a> Storyline<'a> {
    fn new(rows: &'a [LabelledHeadline]) -> Option<Self> {
        let entry = |(at, row): (usize, &'a LabelledHeadline)| {
            let link = format!("https://news.example/{at:09}");
            let time = row.date.and_time(NaiveTime::MIN).and_utc() + TimeDelta::milliseconds(at as i64);
            (link.clone(), (row, NewsItem::new(&row.headline, Some(&row.outlet), Some(&link), Some(time))))
        };
        let rows: BTreeMap<_, _> = rows.iter().enumerate().map(entry).collect();
        let (first, item) = rows.values().find(|(row, _)| row.event().is_some())?;
        let beats = vec![Beat::from_result(item, first.date)];
        let thread = Thread { name: first.query.clone(), query: first.query.clone(), beats, ..Thread::default() };
        let mut storyline = Self { rows, thread, examples: Vec::new() };
        storyline.examples = storyline.examples();
        Some(storyline)
    }

    fn event_of(&self, beat: &Beat) -> Option<&str> {
        self.rows.get(beat.link.as_ref()?)?.0.event()
    }

    fn is_new(&self, beat: &Beat, earlier: &[Beat]) -> bool {
        self.event_of(beat).is_some_and(|event| earlier.iter().all(|other| self.event_of(other) != Some(event)))
    }

    /// The thread's beats after a run on each day that has a headline.
    fn replay(&self, mut rate: impl FnMut(&Candidate<'_>) -> Result<f64, Reason>) -> Vec<Beat> {
        let (mut thread, vocabulary) = (self.thread.clone(), Vocabulary::default());
        let days: BTreeSet<Date> = self.rows.values().map(|(row, _)| row.date).collect();
        for day in days.range(days_after(thread.beats[0].date, 1)..) {
            let items = self.rows.values().map(|(_, item)| item);
            sift(&mut thread, &Results::new(items, Period::new(*day, *day), &vocabulary), &mut rate);
        }
        thread.beats
    }

    /// The headlines that come to be rated when each is rated by its label.
    fn examples(&self) -> Vec<Example> {
        let mut examples = Vec::new();
        self.replay(|candidate| {
            let is_new = self.is_new(candidate.beat, &candidate.thread.beats);
            examples.push(Example { inputs: inputs(candidate), target: f64::from(is_new) });
            if is_new { Ok(1.0) } else { Err(Reason::NoDevelopment) }
        });
        examples
    }

    /// For each beat that `model` adds, whether it is right.
    fn score(&self, model: &Model) -> Vec<bool> {
        let beats = self.replay(|candidate| {
            Rating::new(model.score(&inputs(candidate)), candidate.thread.status == Status::ArticleReady).by_rules()
        });
        (1..beats.len()).map(|at| self.is_new(&beats[at], &beats[..at])).collect()
    }

    /// A day has at most one beat, so this is the most events that can each be given a day on which they were reported.
    fn recordable(&self) -> usize {
        let (first, mut days) = (&self.thread.beats[0], BTreeMap::<&str, Vec<Date>>::new());
        for (row, _) in
            self.rows.values().filter(|(row, _)| row.date > first.date && row.event() != self.event_of(first))
        {
            row.event().into_iter().for_each(|event| days.entry(event).or_default().push(row.date));
        }
        let mut taken = BTreeMap::new();
        days.keys().filter(|event| give_day(event, &days, &mut taken, &mut BTreeSet::new())).count()
    }
}

/// Finds a free day for `event`, moving other events where that frees one.
fn give_day<'a>(
    event: &'a str,
    days: &BTreeMap<&str, Vec<Date>>,
    taken: &mut BTreeMap<Date, &'a str>,
    tried: &mut BTreeSet<Date>,
) -> bool {
    for day in &days[event] {
        if tried.insert(*day) && taken.get(day).copied().is_none_or(|other| give_day(other, days, taken, tried)) {
            taken.insert(*day, event);
            return true;
        }
    }
    false
}

fn inputs(candidate: &Candidate<'_>) -> Vec<f64> {
    candidate.signals.named().map(|(_, value)| value).to_vec()
}
