//! What one word tells of an outcome, given its clause and its time.

use super::lexicon::{Cue, GRAMMAR};
use super::outcome::{Outcome, Span};
use super::timeline::When;
use super::words::Word;
use super::{comparison, number};
use crate::formats::lists::WordSet;

static MULTIPLES: WordSet = GRAMMAR.set("multiples");
static SPENDING: WordSet = GRAMMAR.set("spending");
static BEFORE_A_DIRECTION: WordSet = GRAMMAR.set("before a direction");
static SPANS_OF_TIME: WordSet = GRAMMAR.set("spans of time");
static ADDITIONS: WordSet = GRAMMAR.set("additions");
static WELCOME_LOSSES: WordSet = GRAMMAR.set("welcome losses");
static GETTING_BACK: WordSet = GRAMMAR.set("getting back");
static RESERVATIONS: WordSet = GRAMMAR.set("reservations");
static CEASING: WordSet = GRAMMAR.set("ceasing");
static EXPECTED_OF_A_PRODUCT: WordSet = GRAMMAR.set("expected of a product");
static INABILITY: WordSet = GRAMMAR.set("inability");
static NO_INABILITY: WordSet = GRAMMAR.set("no inability");
static DISBELIEF: WordSet = GRAMMAR.set("disbelief");

pub struct Reader<'w, 'a> {
    pub words: &'w [Word<'a>],
    pub times: &'w [When],
    /// For each clause, whether it holds an amount, and whether that is one of a compared pair.
    pub measured: Vec<bool>,
    pub compared: Vec<bool>,
    /// The position of the last "now", or of a word like it.
    pub turn: usize,
}

impl Reader<'_, '_> {
    pub fn read(&self, at: usize, outcome: &mut Outcome, troubles: &mut Vec<usize>) {
        let (word, when) = (&self.words[at], self.times[at]);
        let negated = negator(self.words, at, 6);
        let span = negated.unwrap_or(at)..at + 1;
        if word.is(Cue::Complaint) {
            troubles.extend(negated.is_none().then_some(at));
            return;
        }
        if when == When::Unreal {
            return;
        }
        let good = if word.is(Cue::Gain) || self.is_gain_in_context(at) { Some(true) } else { self.movement(at) };
        match good {
            Some(true) if negated.is_some() || self.came_to_nothing(at) => troubles.push(at),
            Some(true) if self.is_purpose(at) => {}
            Some(true) if word.is(Cue::Counted) && !self.words[at..].iter().take(3).any(Word::is_figure) => {}
            Some(true) if when == When::Before => {}
            Some(true)
                if self.measured[word.clause] && (when == When::After || !word.is(Cue::Everyday))
                    || word.is_in(&MULTIPLES) =>
            {
                // The pair has already been counted, whichever way it points.
                outcome.measured.extend((!self.compared[word.clause]).then(|| self.around(at)));
            }

            Some(true) => outcome.gained.push(self.around(at)),
            Some(false) if negated.is_some() => {}
            Some(false) if when == When::After && !self.compared[word.clause] => {
                outcome.grievances.push(self.around(at))
            }
            Some(false) => troubles.push(at),
            None if word.is(Cue::Trouble) && when != When::Before && self.has_ended(at, negated) => {
                outcome.relieved.push(span)
            }
            None if word.is(Cue::Trouble) => troubles.extend((negated.is_none() && !self.is_spared(at)).then_some(at)),
            // Time or money that is spent, and not set against another amount, is a burden.
            None if word.is_in(&SPENDING) && self.is_burden(at) => troubles.push(at),
            None if self.is_chore_dropped(at) => outcome.relieved.push(self.around(at)),
            None if self.is_lack(at, negated) => troubles.push(at),
            None => {}
        }
    }

    /// Whether a rise or a fall is welcome.
    fn movement(&self, at: usize) -> Option<bool> {
        let word = &self.words[at];
        if !word.is_any(&[Cue::Up, Cue::Down]) || self.compared[word.clause] {
            return None;
        }
        let next = self.words.get(at + 1).filter(|next| next.clause == word.clause);
        let previous = at.checked_sub(1).map(|at| &self.words[at]);
        // Not "signed up", "sat down" or "more than happy".
        let is_particle = word.among(&["up", "down"])
            && !previous.is_some_and(|previous| {
                previous.is_in(&BEFORE_A_DIRECTION)
                    || previous.is_any(&[Cue::Wanted, Cue::Unwanted])
                    || previous.is_contraction()
            });
        if is_particle || word.among(&["more", "less"]) && next.is_some_and(|next| next.key == "than") {
            return None;
        }
        let counts_time = self.words[at.saturating_sub(1)..]
            .iter()
            .take(5)
            .any(|near| near.is_in(&SPANS_OF_TIME) && near.clause == word.clause);
        // "More" and "less" count the words after them, where there are any.
        let counts_next = word.among(&["more", "less"]) && next.is_some_and(|next| !next.is(Cue::Function));
        let from = if counts_next { at } else { 0 };
        match comparison::subject(&self.words[from..], at - from..at - from + 1) {
            // To have more time is welcome, and to spend more on a task is not.
            _ if word.key == "more" && next.is_some_and(|next| next.key == "time") => {
                let is_chore = self.words.get(at + 2).is_some_and(|next| !next.among(&["with", "for", "to"]));
                Some(!is_chore || !previous.is_some_and(|previous| previous.is(Cue::Unwanted)))
            }
            Some(wanted) => Some(wanted == word.is(Cue::Up)),
            None if word.is_in(&ADDITIONS) => counts_time.then_some(false),
            None => word.is(Cue::Deliberate).then_some(true),
        }
    }

    /// "Lost ten pounds" and "got six hours back".
    fn is_gain_in_context(&self, at: usize) -> bool {
        let word = &self.words[at];
        let ahead = |reach: usize| self.words[at..].iter().take(reach).take_while(|next| next.clause == word.clause);
        word.key == "lost" && ahead(4).any(|next| next.is_in(&WELCOME_LOSSES))
            || word.is_in(&GETTING_BACK)
                && ahead(9).skip_while(|next| number::unit(&next.key).is_none()).any(|next| next.key == "back")
    }

    /// "Less manual work" and "it solves our problem" are no complaints.
    fn is_spared(&self, at: usize) -> bool {
        let in_clause = |other: &usize| self.words[*other].clause == self.words[at].clause;
        let spares = |other: usize| {
            let word = &self.words[other];
            let removes = word.is(Cue::Spares) || word.is(Cue::Down) && self.movement(other) == Some(true);
            removes && self.times[other] != When::Unreal && negator(self.words, other, 6).is_none()
        };
        (at.saturating_sub(5)..at).rev().take_while(in_clause).any(spares)
    }

    fn came_to_nothing(&self, at: usize) -> bool {
        self.words[at + 1..self.around(at).end].iter().take(2).any(|word| word.among(&["nothing", "nobody", "no one"]))
    }

    /// "We signed up to save time" does not say that they did.
    fn is_purpose(&self, at: usize) -> bool {
        let succeeds = |word: &Word<'_>| word.is(Cue::Enables) || word.among(&["managed", "us", "me"]);
        matches!(&self.words[..at], [lead @ .., to] if to.key == "to" && !lead.iter().rev().take(3).any(succeeds))
    }

    /// "I stopped checking the servers", but not "it stopped syncing" or "we stopped getting leads".
    fn is_chore_dropped(&self, at: usize) -> bool {
        static WELCOME: WordSet = GRAMMAR.set("no chores");
        let is_chore = |word: &Word<'_>| word.key.ends_with("ing") && !word.is_in(&WELCOME) && !word.is(Cue::Trouble);
        let [who, verb, chore, ..] = &self.words[at.saturating_sub(1)..] else { return false };
        who.among(&["i", "we"]) && verb.key == "stopped" && is_chore(chore)
    }

    /// In "we saved 30 hours, mostly on chasing timesheets", no "but" or figure makes the trouble a reservation.
    pub fn is_aside(&self, at: usize) -> bool {
        let mut leading =
            self.words[..at].iter().rev().take(20).take_while(|word| word.sentence == self.words[at].sentence);
        !self.measured[self.words[at].clause] && !leading.any(|word| word.is_in(&RESERVATIONS))
    }

    fn is_burden(&self, at: usize) -> bool {
        let costs = self.words[self.around(at)].iter().any(|word| number::unit(&word.key).is_some());
        let is_past = self.times[at] == When::Before
            || self.times[at] == When::Unsaid && self.words[at].key != "take" && at < self.turn;
        let goes_on = self.times[at] == When::After
            && self.words[at].among(&["spend", "spending"])
            && self.measured[self.words[at].clause];
        costs && (is_past || goes_on) && !self.compared[self.words[at].clause]
    }

    /// "No longer late" tells of a change, and "not late" alone does not.
    fn has_ended(&self, at: usize, negated: Option<usize>) -> bool {
        let is_over = |(other, word): (usize, &Word<'_>)| word.is(Cue::Ended) || word.key == "stopped" && other > at;
        // A bug that has not been fixed goes on.
        let negated = negated.filter(|negator| !self.words[*negator..at].iter().any(|word| word.is(Cue::Mended)));
        negated.is_some_and(|negator| self.times[at] == When::After || self.words[negator].is_in(&CEASING))
            || self.around(at).map(|other| (other, &self.words[other])).any(is_over)
    }

    /// "Doesn't work", "no customers", "can't log in", "still".
    fn is_lack(&self, at: usize, negated: Option<usize>) -> bool {
        let word = &self.words[at];
        let is_missed = word.is_any(&[Cue::Wanted, Cue::Help, Cue::Praise]) || word.is_in(&EXPECTED_OF_A_PRODUCT);
        let cannot = word.is_in(&INABILITY) && !self.words.get(at + 1).is_some_and(|next| next.is_in(&NO_INABILITY));
        cannot
            || is_missed
                && negated.is_some_and(|negator| {
                    at - negator <= 2 && !self.words[negator + 1..].iter().take(3).any(|word| word.is(Cue::Trouble))
                })
    }

    /// The word with its neighbours in its clause.
    pub fn around(&self, at: usize) -> Span {
        let in_clause = |word: &&Word<'_>| word.clause == self.words[at].clause;
        let before = self.words[..at].iter().rev().take(2).take_while(in_clause).count();
        at - before..at + self.words[at..].iter().take(5).take_while(in_clause).count()
    }
}

/// The position of a "not", "never" or "stopped" shortly before `at` in its clause.
pub fn negator(words: &[Word<'_>], at: usize, reach: usize) -> Option<usize> {
    let earlier = (at.saturating_sub(2 * reach)..at).rev().take_while(|other| words[*other].clause == words[at].clause);
    // A denial that is moved to the front of its clause reaches further.
    let earlier = earlier.filter(|other| at - other <= reach || words[*other].key == "not once");
    let denies = |other: &usize| {
        // Not "can't believe we saved" or "never been faster".
        words[*other].is(Cue::Negator) && !words[*other + 1].is_in(&DISBELIEF)
    };
    earlier.into_iter().find(denies)
}
