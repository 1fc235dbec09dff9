//! Judging a headline against all the coverage around it.
//!
//! Among dozens of rewordings of one event, some differ from every other by chance, so comparing pairs
//! is not enough. The more outlets cover a story, the more a headline must show to count as a development.

use rustc_hash::FxHashSet;

use super::story::Story;
use crate::checks::beats::words::{Role, Term, Terms};
use crate::formats::date::{Period, days_after};

/// How far back coverage is counted.
const WEEK: u64 = 7;
/// From this many headlines in a week, one must be mostly new words or name a new action.
const BUSY: usize = 5;
/// From this many, it must name a new formal act or be taken up by other outlets.
const SATURATED: usize = 20;
const FRESH_WORDS: usize = 3;
const WAVE_OUTLETS: usize = 3;

/// The reports of a storyline, and the terms of its listed beats.
pub struct Coverage<'a> {
    pub stories: &'a [&'a Story<'a>],
    pub listed: &'a [Terms],
    pub query: &'a Terms,
}

impl Coverage<'_> {
    pub fn stands_out(&self, story: &Story<'_>) -> bool {
        let volume = wordings(self.during(around(story).with_lead(WEEK)));
        if volume < BUSY {
            return true;
        }
        if story.is_forecast || self.listed.is_empty() {
            return !story.is_forecast;
        }
        let own: Vec<&Term> =
            story.terms.iter().filter(|term| term.role.is_telling() && !self.query.has(term)).collect();
        let unlisted = || own.iter().copied().filter(|term| !self.listed.iter().any(|beat| beat.has(term)));
        let fresh: Vec<&Term> = unlisted().filter(|term| !self.was_reported(term, story)).collect();
        let names = |role| fresh.iter().any(|term| term.role == role);
        let is_mostly_new = fresh.len() >= FRESH_WORDS && fresh.len() * 3 >= own.len() * 2;
        names(Role::Act)
            || volume < SATURATED && (names(Role::Event) || is_mostly_new)
            || unlisted().any(|term| self.starts_wave(term, story))
    }

    fn during(&self, period: Period) -> impl Iterator<Item = &Story<'_>> {
        self.stories.iter().copied().filter(move |story| period.contains(story.date))
    }

    fn before(&self, story: &Story<'_>) -> impl Iterator<Item = &Story<'_>> {
        let date = story.date;
        self.stories.iter().copied().filter(move |other| other.date < date)
    }

    fn was_reported(&self, term: &Term, story: &Story<'_>) -> bool {
        self.before(story).any(|other| other.is_report() && other.terms.has(term))
    }

    /// Whether several outlets, and a quarter of the coverage, take up a word that was all but absent before.
    fn starts_wave(&self, term: &Term, story: &Story<'_>) -> bool {
        let using = || self.during(around(story)).filter(|other| other.is_report() && other.terms.has(term));
        let outlets = using().map(|other| &other.outlet).collect::<FxHashSet<_>>().len().min(wordings(using()));
        let earlier = self.before(story).filter(|other| other.is_report() && other.terms.has(term)).count();
        term.role != Role::Reaction
            && outlets >= WAVE_OUTLETS
            && outlets * 4 >= wordings(self.during(around(story)))
            && earlier * 20 <= self.before(story).count()
            && earlier * WAVE_OUTLETS <= outlets
    }
}

/// A syndicated article is one voice, however many outlets carry it.
fn wordings<'a>(stories: impl Iterator<Item = &'a Story<'a>>) -> usize {
    stories.map(|story| &story.item.title).collect::<FxHashSet<_>>().len()
}

/// Its day and the next, when other outlets would follow.
fn around(story: &Story<'_>) -> Period {
    Period::new(story.date, days_after(story.date, 1))
}
