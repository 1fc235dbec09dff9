//! The events of a story so far, each with the headlines that report it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::headline::{FOLLOW_UP_DAYS, Headline, Listed};
use super::pair::{Likeness, is_reversal};
use super::score::Signals;
use super::topic::Relevance;
use crate::checks::beats::words::{Role, Term, Terms, Verb};

/// No event takes in follow-ups for longer, or a chain of them would swallow the rest of the story.
const WEEK: i64 = 7;
/// For this many days, a report is recent and its new words are young.
const RECENT_DAYS: i64 = 3;
/// A headline with this many words that nobody has used is no rewording, unless it shares [`MANY_WORDS`].
const NEW_WORDS: usize = 2;
const MANY_WORDS: usize = 3;
/// With this many headlines in a week a story is everywhere, and with [`TAKEN_UP`] of them an event stands out.
const EVERYWHERE: usize = 25;
const TAKEN_UP: usize = 3;
/// A headline is compared with this many reports: those that share the most words with it.
const MOST_COMPARED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EventId(usize);

pub struct Event<'a> {
    pub first: &'a Headline,
    /// The headline by which the thread lists it.
    pub listed: Option<(&'a Headline, Listed)>,
    reports: usize,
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
    uses: Uses<'a>,
    by_link: FxHashMap<&'a str, EventId>,
    /// Where the newest day starts in `reports`, and the week that ends with it.
    day_start: usize,
    week_start: usize,
    is_everywhere: bool,
    latest_beat: Option<EventId>,
    /// The first report of the deed that the query names.
    first_deed: Option<usize>,
}

impl<'a> Events<'a> {
    pub fn new(query: &'a Terms) -> Self {
        let (events, reports, uses, by_link) = Default::default();
        Self {
            query,
            events,
            reports,
            uses,
            by_link,
            day_start: 0,
            week_start: 0,
            is_everywhere: false,
            latest_beat: None,
            first_deed: None,
        }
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
                self.events.push(Event { first: headline, listed: None, reports: 0 });
                EventId(self.events.len() - 1)
            });
            self.events[event.0].reports += 1;
            if headline.wording.verbs.deed().is_some_and(|deed| self.query.has(deed)) {
                self.first_deed.get_or_insert(self.reports.len());
            }
            self.uses.add(self.reports.len(), &headline.terms);
            self.by_link.extend(headline.beat.link.as_deref().map(|link| (link, event)));
            self.reports.push(Report { headline, event });
        }
        self.week_start = day.first().map_or(self.week_start, |headline| self.start_of(headline, WEEK - 1));
        self.is_everywhere = has_wordings(self.reports[self.week_start..].iter(), EVERYWHERE);
        let reports = self.reports[self.day_start..].to_vec();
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

    /// The first report that is at most `days` older than `headline`.
    fn start_of(&self, headline: &Headline, days: i64) -> usize {
        self.reports.partition_point(|report| headline.days_after(report.headline) > days)
    }

    /// The reports from number `start` on that have `term`.
    fn using(&self, term: &Term, start: usize) -> impl Iterator<Item = &Report<'a>> {
        self.uses
            .of(term)
            .flat_map(move |all| &all[all.partition_point(|at| *at < start)..])
            .map(|at| &self.reports[*at])
    }

    /// Whether no other event had `term` before the newest day.
    fn is_new(&self, term: &Term, event: EventId) -> bool {
        let is_old = |all: &[usize]| {
            all.iter().take_while(|at| **at < self.day_start).any(|at| self.reports[*at].event != event)
        };
        !self.uses.of(term).any(is_old)
    }

    /// Whether it reports the very deed that the query waits for, such as a launch, and no earlier day did.
    fn is_first_deed(&self, headline: &Headline) -> bool {
        headline.relevance == Relevance::Clear
            && headline.deed_of_query(self.query).is_some()
            && self.first_deed.is_none_or(|at| at >= self.day_start)
    }

    /// Of the reports with these numbers, those that share the most words with `headline`, and then the newest.
    fn nearest(&self, headline: &Headline, numbers: std::ops::Range<usize>) -> Vec<Report<'a>> {
        let mut sharing: Vec<usize> = numbers.clone().rev().take(MOST_COMPARED).collect();
        for all in headline.own.iter().flat_map(|term| self.uses.of(term)) {
            let within =
                &all[all.partition_point(|at| *at < numbers.start)..all.partition_point(|at| *at < numbers.end)];
            // A common word says little, so it brings only its first use and its latest ones.
            let (older, latest) = within.split_at(within.len().saturating_sub(MOST_COMPARED));
            sharing.extend(older.first());
            sharing.extend_from_slice(latest);
        }
        let mut best: Vec<(u32, usize)> = Vec::with_capacity(MOST_COMPARED + 1);
        for at in sharing {
            let rank = (headline.own.likely_shared(&self.reports[at].headline.own), at);
            if best.len() == MOST_COMPARED && rank <= best[MOST_COMPARED - 1] {
                continue;
            }
            if let Err(place) = best.binary_search_by(|other| rank.cmp(other)) {
                best.insert(place, rank);
                best.truncate(MOST_COMPARED);
            }
        }
        best.iter().map(|(_, at)| self.reports[*at]).collect()
    }

    /// An earlier day's event that it repeats, a listed one first, or else one that began on its own day.
    fn event_of(&self, headline: &Headline, is_pair: bool) -> Option<EventId> {
        if let Some(event) = headline.beat.link.as_deref().and_then(|link| self.by_link.get(link)) {
            return Some(*event);
        }
        let first_use = |term| self.uses.of(term).map(|all| all[0]).min().filter(|at| *at < self.day_start);
        let firsts: Vec<(&Term, Option<usize>)> = headline.own.iter().map(|term| (term, first_use(term))).collect();
        let says_more = !is_pair && firsts.iter().filter(|(_, first)| first.is_none()).count() >= NEW_WORDS;
        let recent = self.start_of(headline, RECENT_DAYS);
        let young = firsts.iter().filter(|(_, first)| first.is_none_or(|at| at >= recent));
        let young: Terms = young.map(|(term, _)| (*term).clone()).collect();
        let is_first_deed = self.is_first_deed(headline);
        let likeness = |Report { headline: other, event }: Report<'_>| {
            let days = headline.days_after(other);
            let may_reword = days == 0 || !says_more || headline.words_shared_with(other) >= MANY_WORDS;
            let is_fresh = (days == 0 || !is_first_deed)
                && days <= FOLLOW_UP_DAYS
                && headline.days_after(self.get(event).first) <= WEEK;
            let follows_up = !is_pair && is_fresh && (headline.follows_up(other) || headline.takes_up(other, &young));
            let score =
                (may_reword || follows_up).then(|| Likeness::of(&headline.terms, &other.terms, self.query).score())?;
            let is_same = (follows_up || score >= 0.0)
                && !is_reversal(&headline.terms, &other.terms, self.query)
                && !headline.fulfils(other)
                && !(headline.acts_beyond(other) && (!is_pair || other.verb_of(Role::Act).is_some()));
            is_same.then_some((event, score))
        };
        let is_listed = |event: EventId| self.get(event).listed.is_some();
        let latest = self.latest_beat.and_then(|event| Some(Report { headline: self.get(event).listed?.0, event }));
        let earlier = self.nearest(headline, 0..self.day_start).into_iter().chain(latest).filter_map(likeness);
        let best = earlier.max_by(|(a, x), (b, y)| is_listed(*a).cmp(&is_listed(*b)).then(x.total_cmp(y)));
        let began_today = |report: &Report<'_>| headline.days_after(self.get(report.event).first) == 0;
        let today = || self.nearest(headline, self.day_start..self.reports.len()).into_iter().filter(began_today);
        best.or_else(|| today().find_map(likeness)).map(|(event, _)| event)
    }

    /// Among dozens of rewordings and reactions, some differ from all others by chance. So while a story is everywhere,
    /// a headline of the newest day must report a formal act, or be the first with a word that others take up.
    pub fn stands_out(&self, Report { headline, event }: Report<'_>) -> bool {
        let is_taken_up =
            |term| has_wordings(self.using(term, self.week_start).filter(|report| report.event == event), TAKEN_UP);
        headline.verb_of(Role::Act).is_some()
            || !self.is_everywhere
            || headline.days_after(self.get(event).first) == 0
                && headline.own.iter().any(|term| self.is_new(term, event) && is_taken_up(term))
    }

    /// For a report of the newest day.
    pub fn signals(&self, Report { headline, event }: Report<'_>) -> Signals {
        let new_words: Vec<&Term> = headline.own.iter().filter(|term| self.is_new(term, event)).collect();
        let mut beside = new_words.iter().flat_map(|term| self.using(term, self.day_start));
        let shares_word =
            beside.any(|report| !std::ptr::eq(report.headline, headline) && self.get(report.event).listed.is_none());
        let recent = self.start_of(headline, RECENT_DAYS);
        let of_latest_beat =
            |term: &&Term| self.using(term, recent).any(|report| Some(report.event) == self.latest_beat);
        let share = |words: usize| words as f64 / headline.own.iter().count().max(1) as f64;
        let is_subject = |term: &&Term| headline.terms.first().is_some_and(|first| first.matches(term));
        let is_first_deed = self.is_first_deed(headline);
        // A deed is told in the words that foresaw it.
        let latest = self.latest_beat.and_then(|event| self.get(event).listed);
        let fulfils_latest = latest.is_some_and(|(latest, _)| headline.fulfils(latest));
        Signals {
            has_verb: f64::from(is_first_deed || matches!(headline.verb, Verb::Action { .. } | Verb::Foreign)),
            verb_follows_subject: f64::from(
                is_first_deed || matches!(headline.verb, Verb::Action { follows_subject: true, .. } | Verb::Foreign),
            ),
            musing: headline.wording.musings.min(3) as f64 / 3.0,
            new_subject: f64::from(new_words.first().is_some_and(is_subject)),
            corroborated: f64::from(self.get(event).reports > 1 || shares_word),
            late: f64::from(headline.days_after(self.get(event).first) > 0),
            like_latest_beat: if fulfils_latest {
                0.0
            } else {
                share(headline.own.iter().filter(of_latest_beat).count())
            },
            names_only: f64::from(matches!(headline.relevance, Relevance::NamesOnly | Relevance::Unsure)),
        }
    }
}

/// Whether they are worded in at least so many ways. A syndicated article is one voice, however many outlets carry it.
fn has_wordings<'a>(mut reports: impl Iterator<Item = &'a Report<'a>>, least: usize) -> bool {
    let mut wordings = FxHashSet::default();
    reports.any(|report| wordings.insert(&report.headline.beat.summary) && wordings.len() >= least)
}

/// The numbers of the reports that have each term, by the term's head, so that a headline need not be held against
/// every other.
#[derive(Default)]
struct Uses<'a>(FxHashMap<u32, Vec<(&'a Term, Vec<usize>)>>);

impl<'a> Uses<'a> {
    pub fn add(&mut self, report: usize, terms: &'a Terms) {
        for term in terms.iter() {
            let alike = self.0.entry(term.head()).or_default();
            match alike.iter_mut().find(|(known, _)| known.key() == term.key()) {
                Some((_, reports)) => reports.push(report),
                None => alike.push((term, vec![report])),
            }
        }
    }

    /// One list for each spelling, oldest first.
    pub fn of(&self, term: &Term) -> impl Iterator<Item = &[usize]> {
        let alike = self.0.get(&term.head()).map_or(&[][..], Vec::as_slice);
        alike.iter().filter(|(known, _)| known.matches(term)).map(|(_, reports)| reports.as_slice())
    }
}
