//! Going through a thread's headlines day by day: each becomes a beat, or is rejected with a reason.
//!
//! A day is judged by itself and the days before it, so a weekly run finds what seven daily runs would.

use super::events::{Events, Report};
use super::headline::FOLLOW_UP_DAYS;
use super::headline::{Headline, Listed};
use super::rejected::{Reason, Rejected};
use super::results::Results;
use super::score::Signals;
use super::topic::{Relevance, Topic};
use crate::checks::beats::thread::{Beat, Thread};
use crate::checks::beats::words::Role;
use crate::formats::date::Period;

/// A headline of an event that the thread lacks.
pub struct Candidate<'a> {
    pub beat: &'a Beat,
    pub signals: Signals,
    /// With the beats of the days before.
    pub thread: &'a Thread,
}

/// Adds the new developments among `results` to `thread`, and returns the rest, oldest first.
/// `rate` gives a candidate its chance, or the reason why it is no beat.
pub fn sift(
    thread: &mut Thread,
    results: &Results<'_>,
    mut rate: impl FnMut(&Candidate<'_>) -> Result<f64, Reason>,
) -> Vec<Rejected> {
    let had_beats = !thread.beats.is_empty();
    let mut rejected = go_through(thread, results, &mut rate);
    // The first beat widens the topic. Using it now leaves nothing for a re-run to find.
    if !had_beats && !thread.beats.is_empty() {
        thread.beats.truncate(1);
        rejected = go_through(thread, results, &mut rate);
        rejected.retain(|result| result.reason != Reason::AlreadyListed);
    }
    rejected.sort_by_key(|result| result.date);
    rejected
}

fn go_through(
    thread: &mut Thread,
    results: &Results<'_>,
    rate: &mut impl FnMut(&Candidate<'_>) -> Result<f64, Reason>,
) -> Vec<Rejected> {
    let topic = Topic::new(&thread.query, thread, &thread.beats[..thread.beats.len().min(1)]);
    let mut rejected = Vec::new();
    let headlines = results.headlines(thread, &topic, &mut rejected);
    let mut events = Events::new(&topic.terms);
    thread.rate();
    for day in headlines.chunk_by(|a, b| a.beat.date == b.beat.date) {
        let mut passed = Vec::new();
        for report in events.add_day(day).into_iter().filter(|report| report.headline.is_result) {
            let Headline { beat, relevance, .. } = report.headline;
            let chance = match objection(report, &events, thread, results.window) {
                Some(objection) => Err(objection),
                None if events.is_pair() && *relevance == Relevance::Clear => Ok(1.0),
                None => rate(&Candidate { beat, signals: events.signals(report), thread })
                    .map_err(|reason| Rejected::headline(beat, reason)),
            };
            chance.map_or_else(|objection| rejected.push(objection), |chance| passed.push((report, chance)));
        }
        // A formal act comes first. Of equals, the earliest wins.
        let is_act = |report: &Report<'_>| report.headline.verb_of(Role::Act).is_some();
        passed.sort_by(|(a, x), (b, y)| is_act(b).cmp(&is_act(a)).then(y.total_cmp(x)));
        let Some(((best, _), others)) = passed.split_first() else { continue };
        rejected.extend(others.iter().map(|(other, _)| match other.event == best.event {
            true => Rejected::headline(&other.headline.beat, Reason::Repost).repeating(&best.headline.beat),
            false => Rejected::headline(&other.headline.beat, Reason::SameDay),
        }));
        events.list(*best, Listed::Beat);
        thread.beats.push(best.headline.beat.clone());
        thread.rate();
    }
    rejected
}

/// Why a headline is no beat, whatever its wording.
fn objection(report: Report<'_>, events: &Events<'_>, thread: &Thread, window: Period) -> Option<Rejected> {
    let (headline, event) = (report.headline, events.get(report.event));
    let rejected = |reason| Rejected::headline(&headline.beat, reason);
    match (headline.listed, event.listed) {
        (Some(Listed::Beat), _) => Some(rejected(Reason::AlreadyListed)),
        (Some(Listed::Struck), _) => Some(rejected(Reason::Struck)),
        (_, Some((original, Listed::Struck))) => Some(rejected(Reason::Struck).repeating(&original.beat)),
        (_, Some((original, Listed::Beat))) => Some(rejected(Reason::Repost).repeating(&original.beat)),
        _ if Some(headline.beat.date) <= thread.latest() => Some(rejected(Reason::NotAfterLatestBeat)),
        _ if headline.beat.date < window.from => Some(rejected(Reason::BeforeWindow)),
        // Before its first beat, a thread has nothing to repeat.
        _ if !thread.beats.is_empty() && headline.days_after(event.first) > FOLLOW_UP_DAYS => {
            Some(rejected(Reason::Repost).repeating(&event.first.beat))
        }
        // Nothing shows that it is about this story, unless others take it up.
        _ if headline.relevance == Relevance::Unsure && events.signals(report).corroborated == 0.0 => {
            Some(rejected(Reason::Doubtful))
        }
        _ => (!events.stands_out(report)).then(|| rejected(Reason::SameCoverage)),
    }
}
