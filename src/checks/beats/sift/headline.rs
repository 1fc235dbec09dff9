//! A headline that bears on a thread: a search result, or a beat that the thread lists.

use std::rc::Rc;

use super::topic::Relevance;
use super::vocabulary::Wording;
use crate::checks::beats::thread::Beat;
use crate::checks::beats::words::{Role, Term, Terms, Verb};

/// For this many days after a report, other outlets are still catching up with it.
pub const FOLLOW_UP_DAYS: i64 = 2;

pub struct Headline {
    /// As it would be listed.
    pub beat: Beat,
    pub terms: Terms,
    /// Its terms without the query's and the light ones.
    pub own: Terms,
    pub verb: Verb,
    pub wording: Rc<Wording>,
    pub relevance: Relevance,
    pub listed: Option<Listed>,
    /// False for a listed beat that the search did not find again.
    pub is_result: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listed {
    Beat,
    Struck,
}

impl Headline {
    /// `wording` and `terms` are those of the title in the query's spelling.
    pub fn new(beat: Beat, wording: Rc<Wording>, terms: Terms, query: &Terms) -> Self {
        let own = terms.iter().filter(|term| term.role != Role::Light && !query.has(term)).cloned().collect();
        let verb = wording.verbs.main(query);
        Self { beat, terms, own, verb, wording, relevance: Relevance::Clear, listed: None, is_result: true }
    }

    pub fn days_after(&self, other: &Self) -> i64 {
        (self.beat.date - other.beat.date).num_days()
    }

    pub fn words_shared_with(&self, other: &Self) -> usize {
        self.own.iter().filter(|term| other.own.has(term)).count()
    }

    /// Whether it reports a formal act, such as a lawsuit, that `other` lacks or only threatens.
    pub fn acts_beyond(&self, other: &Self) -> bool {
        let only_talks = other.verb_of(Role::Reaction).is_some();
        self.verb_of(Role::Act).is_some_and(|act| only_talks || !other.tells_of(act))
    }

    /// Whether it reports as done what `other` only looked forward to, as with a launch or a ruling.
    pub fn fulfils(&self, other: &Self) -> bool {
        let (days, earlier) = (self.days_after(other), &other.wording.verbs);
        let was_ahead = days > 0 && earlier.foresees || days > FOLLOW_UP_DAYS && earlier.is_announcement();
        was_ahead && self.wording.verbs.deed().is_some()
    }

    /// What it says was done, if the subject and the verb are both the query's: `Norvane launches Kestrel`.
    pub fn deed_of_query(&self, query: &Terms) -> Option<&Term> {
        let is_actor = matches!(self.verb, Verb::Absent | Verb::Action { .. })
            && self.terms.first().is_some_and(|first| query.has(first));
        self.wording.verbs.deed().filter(|deed| is_actor && query.has(deed))
    }

    fn tells_of(&self, act: &Term) -> bool {
        self.terms.has(act) || self.verb_of(Role::Act).is_some_and(|own| own.matches(act))
    }

    pub fn verb_of(&self, role: Role) -> Option<&Term> {
        match &self.verb {
            Verb::Action { term, .. } if term.role == role => Some(term),
            _ => None,
        }
    }

    /// Whether it goes on about what `other` reported, without a new action.
    pub fn follows_up(&self, other: &Self) -> bool {
        let has_same_subject = self.terms.first().zip(other.terms.first()).is_some_and(|(a, b)| a.matches(b));
        match &self.verb {
            Verb::Action { term, .. } => {
                other.terms.has(term) && (has_same_subject || self.words_shared_with(other) >= 2)
            }
            Verb::OfQuery | Verb::Absent => self.words_shared_with(other) >= 2,
            Verb::Foreign => false,
        }
    }

    /// Whether a third of its words are `other`'s and are among `young`, those that the story has only just gained.
    pub fn takes_up(&self, other: &Self, young: &Terms) -> bool {
        let does_more = self.verb_of(Role::Event).is_some_and(|event| !other.terms.has(event));
        let shared = young.iter().filter(|term| other.own.has(term)).count();
        !does_more && shared > 0 && shared * 3 >= self.own.iter().count()
    }
}
