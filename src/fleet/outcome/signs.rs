//! What a clause may say of a run: that it told someone, found nothing, made something, or was hindered.

use super::clause::Clause;
use super::words::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notice {
    Withheld,
    /// Or written for a channel that is out of order.
    Sent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nothing {
    /// "No new forks", which a run with other news may say too.
    OfOneKind,
    /// "Nothing to report".
    AtAll,
}

/// A run's count of its own output or finds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Made {
    Nothing,
    Something,
}

/// The later the kind, the better it tells an owner what to repair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    Refusal,
    /// "I could not".
    Inability,
    NoInput,
    NoAccess,
}

pub fn notice(clause: Clause<'_>) -> Option<Notice> {
    let is_notice = clause.has(NOTICE);
    if is_notice
        && (clause.has(HELD) || clause.has(NO) && (clause.has(SENT) || clause.length() <= 3 && !clause.has(ELSE)))
        || clause.pairs(NOTHING, SENT, 2)
        || clause.opens_with(SILENT) && clause.length() <= 2
    {
        Some(Notice::Withheld)
    } else {
        let is_sent = clause.has(SENT) && (is_notice || clause.opens_with(TOLD) && clause.length() > 1);
        (is_sent && !clause.has(NO | OTHER_TIME | HELD) && !clause.pairs(SENT, DATE, 2)).then_some(Notice::Sent)
    }
}

pub fn nothing(clause: Clause<'_>) -> Option<Nothing> {
    let is_all_well = clause.pairs(NOTHING, ELSE | HELD | FAILED | REFUSED | ABSENT, 2);
    if clause.has(NOTHING) && clause.has(NO) && !clause.ends_in_denial() && !is_all_well
        || clause.pairs(NO, NEEDED, 3) && !clause.has(WORKAROUND | ELSE | ACCESS | INPUT)
        || clause.pairs(ALL, CLEAR, 4) && !clause.has(NO)
        || clause.pairs(ALREADY, HANDLED, 2)
            && (clause.has(ALL) || clause.opens_with(ALREADY))
            && !clause.label_has(HANDLED)
    {
        Some(Nothing::AtAll)
    } else {
        let is_nothing = clause.pairs(NO, NEWS, 3)
            || clause.has(NEWS) && clause.ends_in_denial()
            || clause.affirms(SAME)
            || clause.opens_with(AGAIN) && clause.ends_with(OTHER_TIME) && clause.length() <= 3
            || clause.pairs(ALREADY, HANDLED, 2)
            || clause.pairs(UNDER, LIMIT, 3) && !clause.affirms(MOVED)
            || clause.has(GAVE_UP) && clause.length() == 1;
        is_nothing.then_some(Nothing::OfOneKind)
    }
}

pub fn made(clause: Clause<'_>) -> Option<Made> {
    let counts_some = clause.pairs(COUNT, NEW, 1) || clause.opens_with(WROTE) && clause.pairs(WROTE, COUNT, 2);
    if counts_some && !clause.has(NO | OTHER_TIME | BOOKKEEPING) {
        Some(Made::Something)
    } else if !clause.has(MADE) || clause.has(BOOKKEEPING | OTHER_TIME) {
        None
    } else if clause.opens_with(NO) || clause.ends_in_denial() {
        Some(Made::Nothing)
    } else {
        clause.affirms(MADE).then_some(Made::Something)
    }
}

pub fn obstacle(clause: Clause<'_>) -> Option<Obstacle> {
    let is_absent = clause.affirms(ABSENT | REFUSED) || clause.pairs(NO, PROVIDED | SET_UP, 1);
    if clause.has(ACCESS | TOKEN) && is_absent || clause.pairs(NO, ACCESS, 2) && !clause.has(NEWS | ABSENT) {
        Some(Obstacle::NoAccess)
    } else if clause.has(INPUT)
        && (is_absent || clause.affirms(EMPTY) || clause.pairs(NO, INPUT, 4) && !clause.has(NEWS | WROTE))
        || clause.pairs(NO, SET_UP, 4) && !clause.has(NEWS)
        || clause.pairs(ALL, SOURCE, 2) && clause.affirms(FAILED)
    {
        Some(Obstacle::NoInput)
    } else if is_inability(clause) {
        Some(Obstacle::Inability)
    } else {
        (clause.affirms(REFUSED) || clause.has(SOURCE) && clause.affirms(FAILED)).then_some(Obstacle::Refusal)
    }
}

/// It opens as `Blocked:`, `FAILED —` or `Same error` do, and counts nothing.
pub fn declares_failure(clause: Clause<'_>) -> bool {
    let (head, failure) = (clause.head(), FAILED | REFUSED);
    (head.length() == 1 && head.has(failure) || head.opens_with(AGAIN) && head.pairs(AGAIN, failure, 1))
        && !clause.opens_with(NO | COUNT)
        && (clause.topic_words() <= 2 || clause.value_has(SOURCE | ACCESS | TOKEN | REFUSED))
}

pub fn is_inability(clause: Clause<'_>) -> bool {
    (clause.has(UNABLE) || clause.pairs(COULD, NO, 1) || clause.pairs(NO, COULD, 1)) && !clause.has(NEWS)
}

/// "No stale branches", whatever the run was looking for.
pub fn is_empty_handed(clause: Clause<'_>) -> bool {
    clause.opens_with(NO)
        && !clause.has(UNABLE | FAILED | REFUSED | WORKAROUND | NOTICE | MISHAP)
        && clause.topic_words() <= 4
        && obstacle(clause).is_none()
}

/// "No errors", which a run may say with news or without.
pub fn went_smoothly(clause: Clause<'_>) -> bool {
    clause.opens_with(NO) && clause.has(MISHAP | FAILED)
}

/// "3 match our profile" or "Halden cut its rates": neither the search, nor that it was in vain.
pub fn is_finding(clause: Clause<'_>) -> bool {
    let routine = NO | LOOKED | ALREADY | BOOKKEEPING | HELD | GAVE_UP | NOTICE | FILE | ALL | OK;
    let least = match clause.has(SAME | CLEAR | LIMIT | OTHER_TIME) || clause.has_label() {
        true => 3,
        false if clause.has(COUNT | WROTE | SHIPPED) && !clause.has(SOURCE) => 1,
        false => 2,
    };
    !clause.has(routine) && clause.topic_words() >= least
}

/// Whether the trouble that it names is the run's. "The new rule requires token issuers to hold reserves" is news.
pub fn is_own_trouble(clause: Clause<'_>) -> bool {
    let most = if clause.opens_with(NO) {
        3
    } else if clause.has(SOURCE | INPUT | FILE) || clause.opens_with(ACCESS | ABSENT | REFUSED | FAILED) {
        2
    } else {
        1
    };
    !clause.label_has(STORY)
        && !clause.opens_with(COUNT)
        && (clause.topic_words() <= most || clause.has(OWN) || clause.opens_with(UNABLE | COULD | GAVE_UP))
}

/// A file that is missing in 3 of 12 places, or from an index, is a finding.
pub fn lacks_a_file(clause: Clause<'_>) -> bool {
    let is_lacking = clause.pairs(FILE, ABSENT | EMPTY, 2) && !clause.has(NO)
        || clause.pairs(FILE, NO, 2) && clause.pairs(NO, PROVIDED, 1);
    is_lacking && !clause.has(COUNT) && !clause.pairs(ABSENT, FROM, 1)
}
