//! The events of a story so far, each with the headlines that report it.

use rustc_hash::FxHashSet;

use super::filler::musings;
use super::headline::{Headline, Listed};
use super::pair::{Likeness, is_reversal};
use super::score::Signals;
use crate::checks::beats::words::{Role, Term, Terms, Verb};

/// For this many days after a report, other outlets are still catching up with it.
pub const FOLLOW_UP_DAYS: i64 = 2;
/// For this many days, a report is recent and its new words are young.
const RECENT_DAYS: i64 = 3;
/// A headline with this many words that nobody has used is no rewording, unless it shares [`MANY_WORDS`].
const NEW_WORDS: usize = 2;
const MANY_WORDS: usize = 3;
/// With this many headlines in a week a story is everywhere, and with [`TAKEN_UP`] of them an event stands out.
const EVERYWHERE: usize = 25;
const TAKEN_UP: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EventId(usize);

pub struct Event<'a> {
    pub first: &'a Headline,
    /// The headline by which the thread lists it.
    pub listed: Option<(&'a Headline, Listed)>,
}

#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub headline: &'a Headline,
    pub event: EventId,
}

pub struct Events<'a> {
    query: &'a Terms,
    events: Vec<Event<'a>>,
    /// Oldest first.
    reports: Vec<Report<'a>>,
    /// Where the newest day starts in `reports`.
    day_start: usize,
    latest_beat: Option<EventId>,
}

impl<'a> Events<'a> {
    pub fn new(query: &'a Terms) -> Self {
        Self { query, events: Vec::new(), reports: Vec::new(), day_start: 0, latest_beat: None }
    }

    pub fn get(&self, id: EventId) -> &Event<'a> {
        &self.events[id.0]
    }

    /// Gives each headline of the next day its event.
    pub fn add_day(&mut self, day: &'a [Headline]) -> Vec<Report<'a>> {
        self.day_start = self.reports.len();
        let is_pair = self.day_start + day.len() <= 2;
        for headline in day {
            let known = headline.is_result.then(|| self.event_of(headline, is_pair)).flatten();
            let event = known.unwrap_or_else(|| {
                self.events.push(Event { first: headline, listed: None });
                EventId(self.events.len() - 1)
            });
            self.reports.push(Report { headline, event });
        }
        let reports = self.day().to_vec();
        for report in &reports {
            report.headline.listed.into_iter().for_each(|listed| self.list(*report, listed));
        }
        reports
    }

    pub fn list(&mut self, Report { headline, event }: Report<'a>, listed: Listed) {
        self.events[event.0].listed = Some((headline, listed));
        if listed == Listed::Beat {
            self.latest_beat = Some(event);
        }
    }

    /// With two headlines there is no coverage to learn from, so their likeness alone tells them apart.
    pub fn is_pair(&self) -> bool {
        self.reports.len() <= 2
    }

    fn earlier(&self) -> &[Report<'a>] {
        &self.reports[..self.day_start]
    }

    fn day(&self) -> &[Report<'a>] {
        &self.reports[self.day_start..]
    }

    /// An earlier day's event that it repeats, a listed one first, or else one that began on its own day.
    fn event_of(&self, headline: &Headline, is_pair: bool) -> Option<EventId> {
        let first_use = |term: &Term| self.earlier().iter().find(|report| report.headline.terms.has(term));
        let ages =
            headline.own.iter().map(|term| (term, first_use(term).map(|first| headline.days_after(first.headline))));
        let ages: Vec<(&Term, Option<i64>)> = ages.collect();
        let says_more = !is_pair && ages.iter().filter(|(_, age)| age.is_none()).count() >= NEW_WORDS;
        let young: Terms =
            ages.iter().filter(|(_, age)| *age <= Some(RECENT_DAYS)).map(|(term, _)| (*term).clone()).collect();
        let likeness = |report: &Report<'_>| {
            let other = report.headline;
            let (days, score) =
                (headline.days_after(other), Likeness::of(&headline.terms, &other.terms, self.query).score());
            let rewords = score >= 0.0 && (days == 0 || !says_more || headline.words_shared_with(other) >= MANY_WORDS);
            let follows_up =
                !is_pair && days <= FOLLOW_UP_DAYS && (headline.follows_up(other) || headline.takes_up(other, &young));
            let is_same_page = headline.beat.link.is_some() && headline.beat.link == other.beat.link;
            let is_same = (rewords || follows_up)
                && !is_reversal(&headline.terms, &other.terms, self.query)
                && (is_pair || !headline.acts_beyond(other));
            (is_same || is_same_page).then_some((report.event, score))
        };
        let is_listed = |event: EventId| self.get(event).listed.is_some();
        let earlier = self.earlier().iter().filter_map(likeness);
        let best = earlier.max_by(|(a, x), (b, y)| is_listed(*a).cmp(&is_listed(*b)).then(x.total_cmp(y)));
        let began_today = |report: &&Report<'_>| headline.days_after(self.get(report.event).first) == 0;
        best.or_else(|| self.day().iter().filter(began_today).find_map(likeness)).map(|(event, _)| event)
    }

    /// Among dozens of rewordings and reactions, some differ from all others by chance. So while a story is everywhere,
    /// a headline of the newest day must report a formal act, or bring a new word that others take up.
    pub fn stands_out(&self, Report { headline, event }: Report<'_>) -> bool {
        let week = self.reports.iter().rev().take_while(|report| headline.days_after(report.headline) < 7);
        let is_new = |term: &&Term| {
            let mut before = self.earlier().iter().filter(|report| report.event != event);
            !before.any(|report| report.headline.terms.has(term))
        };
        let using = |term: &Term| {
            wordings(week.clone().filter(|report| report.event == event && report.headline.terms.has(term)))
        };
        headline.verb_of(Role::Act).is_some()
            || wordings(week.clone()) < EVERYWHERE
            || headline.own.iter().filter(is_new).any(|term| using(term) >= TAKEN_UP)
    }

    /// For a report of the newest day.
    pub fn signals(&self, Report { headline, event }: Report<'_>) -> Signals {
        let others = || self.earlier().iter().filter(|report| report.event != event).map(|report| report.headline);
        let is_new = |term: &Term| !others().any(|other| other.terms.has(term));
        let new_words: Vec<&Term> = headline.own.iter().filter(|term| is_new(term)).collect();
        let beside = || self.day().iter().filter(|report| !std::ptr::eq(report.headline, headline));
        let shares_event = self.reports.iter().filter(|report| report.event == event).count() > 1;
        let shares_word = beside().any(|report| {
            self.get(report.event).listed.is_none() && new_words.iter().any(|term| report.headline.terms.has(term))
        });
        let is_recent = |other: &Headline| headline.days_after(other) <= RECENT_DAYS;
        let of_latest_beat = |term: &&Term| {
            let mut recent = self.reports.iter().rev().take_while(|report| is_recent(report.headline));
            recent.any(|report| Some(report.event) == self.latest_beat && report.headline.terms.has(term))
        };
        let like_latest = headline.own.iter().filter(of_latest_beat).count() as f64;
        Signals {
            has_verb: f64::from(matches!(headline.verb, Verb::Action { .. } | Verb::Foreign)),
            verb_follows_subject: f64::from(matches!(
                headline.verb,
                Verb::Action { follows_subject: true, .. } | Verb::Foreign
            )),
            musing: musings(&headline.beat.summary).min(3) as f64 / 3.0,
            new_subject: f64::from(
                headline.own.iter().zip(headline.terms.first()).any(|(a, b)| a.matches(b) && is_new(a)),
            ),
            corroborated: f64::from(shares_event || shares_word),
            late: f64::from(headline.days_after(self.get(event).first) > 0),
            like_latest_beat: like_latest / headline.own.iter().count().max(1) as f64,
            names_only: f64::from(headline.has_names_only),
        }
    }
}

/// A syndicated article is one voice, however many outlets carry it.
fn wordings<'a>(reports: impl Iterator<Item = &'a Report<'a>>) -> usize {
    reports.map(|report| &report.headline.beat.summary).collect::<FxHashSet<_>>().len()
}
