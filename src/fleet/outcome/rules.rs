//! The rules that weigh a run's lines against each other.

use super::Account;
use super::line::{Line, REPORT_LINES, Role};
use super::no_news::{counts_only_zeros, is_repeat, names_its_items, only_signs_the_log};
use super::signs::{Made, Nothing, Notice, Obstacle};
use super::status::Status;
use crate::fleet::Outcome;

/// In a text of so few lines and clauses, every line speaks for the whole run.
const SHORT: (usize, usize) = (4, 14);

type Shown<'a> = (Outcome, &'a Line<'a>);

fn produced<'a>(line: &'a Line<'a>) -> Shown<'a> {
    (Outcome::Produced, line)
}

fn quiet<'a>(line: &'a Line<'a>) -> Shown<'a> {
    (Outcome::Quiet, line)
}

fn blocked<'a>(line: &'a Line<'a>) -> Shown<'a> {
    (Outcome::Blocked, line)
}

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub account: Account<'a>,
    pub lines: &'a [Line<'a>],
}

impl<'a> Text<'a> {
    /// The first rule that applies decides. `None` only if it has no line of its own.
    pub fn outcome(self) -> Option<Shown<'a>> {
        let Account { text, job, wrote_files, .. } = self.account;
        if !wrote_files && only_signs_the_log(text, job) {
            return Some((Outcome::Unknown, self.lines.first()?));
        }
        self.undelivered()
            .or_else(|| self.by_status())
            .or_else(|| self.stopped_by_obstacle())
            .or_else(|| self.opens_with_failure().map(blocked))
            .or_else(|| self.counts_only_zeros())
            .or_else(|| self.repeats_itself())
            .or_else(|| self.delivered().map(produced))
            .or_else(|| self.kept_silent().map(quiet))
            .or_else(|| self.found_nothing().map(quiet))
            .or_else(|| self.made_nothing().map(quiet))
            .or_else(|| self.first(|line| line.wrote).or(self.lines.first()).map(produced))
    }

    /// The key without which the run still delivered, or looked and found nothing. `shown` is its outcome.
    pub fn did_without(self, shown: Shown<'a>) -> Option<&'a str> {
        let found_nothing = || self.has(|line| line.nothing.is_some() || line.marker == Some(Status::Empty));
        match shown {
            (Outcome::Produced, _) => {
                self.lines.iter().find_map(Line::missing_key).filter(|_| self.delivered().is_some())
            }
            (Outcome::Blocked, cause) => {
                cause.missing_key().filter(|_| found_nothing() && !self.has(|line| line.undone || line.undelivered))
            }
            _ => None,
        }
    }

    /// Work that was built and could not be delivered is blocked.
    fn undelivered(self) -> Option<Shown<'a>> {
        let line = self.first(|line| line.undelivered)?;
        let got_out = self.account.is_watchdog || self.has(|line| line.links_work);
        (!got_out).then(|| blocked(line))
    }

    /// The run's own summing-up, where the rest of its text bears that out.
    fn by_status(self) -> Option<Shown<'a>> {
        let (status, line) = self.status().filter(|_| !self.has(|line| line.links_work))?;
        let Account { wrote_files, is_watchdog, .. } = self.account;
        let (is_marker, sent) = (line.marker.is_some(), self.sent().is_some());
        let cause = self.cause();
        match status {
            Status::Error | Status::Unconfigured if is_watchdog && (sent || !is_marker) => None,
            Status::Error if sent && cause.is_none() && (wrote_files || !is_marker) => None,
            Status::Unconfigured if sent && wrote_files || self.lines.len() > REPORT_LINES && !self.gave_up() => None,
            Status::Error | Status::Unconfigured => Some(blocked(cause.unwrap_or(line))),
            // "Quiet" may be what the report says of its subject.
            Status::Unchanged | Status::Empty if sent && wrote_files => None,
            Status::Unchanged | Status::Empty if !is_marker && (sent || wrote_files && !is_watchdog) => None,
            Status::Empty => Some(cause.map_or(quiet(line), blocked)),
            Status::Unchanged if !is_marker && !is_watchdog && !self.is_short() => None,
            Status::Unchanged => Some(quiet(line)),
            Status::Ok | Status::Other => None,
        }
    }

    /// It names an obstacle where it sums up, and shows no work.
    fn stopped_by_obstacle(self) -> Option<Shown<'a>> {
        let stops = |line: &&Line<'_>| match self.account.is_watchdog {
            true => line.obstacle.is_some() && line.undone && self.lines.len() <= 2,
            false if line.role == Role::Detail && line.notice.is_none() => {
                line.obstacle >= Some(Obstacle::NoInput) && !line.worked_around
            }
            // "The court blocked the sale" is news.
            false if line.obstacle == Some(Obstacle::Refusal) => {
                (line.names_source || line.undone && line.role == Role::Prose) && !line.worked_around
            }
            false => line.obstacle.is_some() && !line.worked_around,
        };

        let line =
            self.telling().chain(self.withheld()).filter(stops).min_by_key(|line| std::cmp::Reverse(line.obstacle))?;
        let shows_work = self.account.wrote_files || self.has(|line| line.shipped || line.links_work || line.wrote);
        let has_no_other_reason = line.obstacle >= Some(Obstacle::NoInput) && !self.has(|line| line.nothing.is_some());
        let says_undone = self.withheld().any(|silence| silence.obstacle.is_some() || has_no_other_reason)
            || self.telling().any(|line| line.undone);

        let says_no_more = self.is_short() && (self.lines.len() == 1 || self.has(|line| line.nothing.is_some()));
        let is_stopped = match self.sent() {
            Some(_) => says_undone && self.is_short() && line.obstacle >= Some(Obstacle::NoInput),
            None => says_undone || says_no_more,
        };
        let is_own = matches!(line.role, Role::Status | Role::Reason)
            || self.has(|line| line.has_own_trouble || line.notice == Some(Notice::Withheld));
        (is_stopped && is_own && !shows_work).then(|| blocked(line))
    }

    fn delivered(self) -> Option<&'a Line<'a>> {
        let is_news = |line: &&Line<'_>| !(self.account.is_watchdog && line.nothing == Some(Nothing::AtAll));
        let shipped = || self.first(|line| line.shipped).filter(|_| !self.account.is_watchdog);
        self.first(|line| line.links_work).or_else(|| self.sent().filter(is_news)).or_else(shipped)
    }

    /// It chose to tell no one.
    fn kept_silent(self) -> Option<&'a Line<'a>> {
        let for_want_of_news = |line: &Line<'_>| line.nothing.is_some() || line.marker == Some(Status::Ok);
        let line = self.withheld().max_by_key(|line| for_want_of_news(line))?;
        let shows_work = self.account.wrote_files || self.has(|line| line.wrote);

        let is_bare = self.is_short() || self.has(|line| line.nothing.is_some());
        let opens_with_nothing = self.lines.first().is_some_and(|line| line.nothing.is_some() && !line.shows_work());
        (self.account.is_watchdog || for_want_of_news(line) || opens_with_nothing || is_bare && !shows_work)
            .then_some(line)
    }

    fn found_nothing(self) -> Option<&'a Line<'a>> {
        let ended_well = self.status().filter(|(status, _)| *status == Status::Ok).map(|(_, line)| line);
        if self.account.is_watchdog {
            let says_so = self.telling().find(|line| line.nothing == Some(Nothing::AtAll));
            let has_no_findings = !self.account.wrote_files && (self.is_short() || self.has(|line| line.denies));
            if let Some(line) = says_so.or(ended_well.filter(|_| has_no_findings)) {
                return Some(line);
            }
        }
        let has_finding = self.is_short() && ended_well.is_none() && self.has(|line| line.has_finding);
        if self.account.wrote_files || has_finding || self.has(|line| line.shows_work()) {
            return None;
        }
        let empty = self.lines.iter().filter(|line| line.nothing.is_some()).count();
        let is_whole = |line: &&Line<'_>| match line.nothing {
            // That all its sources are healthy says nothing of what they gave.
            Some(Nothing::AtAll) if line.names_source && !line.denies => false,
            Some(Nothing::AtAll) => {
                self.lines.len() <= REPORT_LINES || line.role == Role::Status || 3 * empty >= self.lines.len()
            }
            Some(Nothing::OfOneKind) => {
                !line.wrote && (line.marker.is_some() || 2 * empty >= self.lines.len() && 4 * empty >= self.clauses())
            }
            None => false,
        };
        let is_bare_marker = |line: &&Line<'_>| self.lines.len() == 1 && line.is_one_word();
        self.telling().find(is_whole).or(ended_well.filter(is_bare_marker))
    }

    /// However long its text, it counts both its finds and its output as none.
    fn made_nothing(self) -> Option<&'a Line<'a>> {
        let line = self.first(|line| line.made == Some(Made::Nothing))?;
        let shows_work = self.account.wrote_files || self.has(|line| line.wrote || line.made == Some(Made::Something));
        (!shows_work && self.has(|line| line.nothing.is_some())).then_some(line)
    }

    /// The first thing that it says is that it failed, and nothing after that shows work.
    fn opens_with_failure(self) -> Option<&'a Line<'a>> {
        let (first, rest) = self.lines.split_first().filter(|_| self.lines.len() <= REPORT_LINES)?;
        let tells_more =
            |line: &Line<'_>| line.has_finding || line.role == Role::Prose && line.notice == Some(Notice::Sent);
        let shows_work =
            self.account.wrote_files || self.has(|line| line.shipped || line.shows_work() || line.worked_around);
        (first.declares_failure && !self.account.is_watchdog && !shows_work && !rest.iter().any(tells_more))
            .then_some(first)
    }

    fn counts_only_zeros(self) -> Option<Shown<'a>> {
        let line =
            self.first(|line| line.denies).or(self.lines.first()).filter(|_| counts_only_zeros(self.account.text))?;
        Some(self.cause().filter(|_| !self.account.is_watchdog).map_or(quiet(line), blocked))
    }

    /// In any language, a run that says what the last one said has no news, and is stuck if that is an error. The
    /// same words can also tell of new work, as `Sent the digest` does, unless they name it or are a watchdog's alarm.
    fn repeats_itself(self) -> Option<Shown<'a>> {
        let Account { text, previous, wrote_files, is_watchdog, .. } = self.account;
        let first =
            self.lines.first().filter(|_| !wrote_files && previous.is_some_and(|last| is_repeat(text, last)))?;
        let trouble = self.first(|line| line.obstacle.is_some() && !line.worked_around);
        if self.delivered().is_some() || self.has(|line| line.wrote) {
            return (names_its_items(text) || is_watchdog && trouble.is_some()).then(|| quiet(first));
        }
        Some(
            trouble
                .filter(|line| line.has_own_trouble && self.is_short() && !is_watchdog)
                .map_or(quiet(first), blocked),
        )
    }

    /// The last end marker, and else the last status in words.
    fn status(self) -> Option<(Status, &'a Line<'a>)> {
        let last =
            |of: fn(&Line<'_>) -> Option<Status>| self.lines.iter().rev().find_map(|line| Some((of(line)?, line)));
        last(|line| line.marker.filter(|status| *status != Status::Other)).or_else(|| last(|line| line.worded))
    }

    /// The line that best says why there is no result. Among the details, a source that refused is routine.
    fn cause(self) -> Option<&'a Line<'a>> {
        let explains = |line: &&Line<'_>| match line.obstacle {
            Some(Obstacle::NoAccess) => true,
            Some(Obstacle::NoInput) => line.role != Role::Detail || line.nothing.is_none(),
            // One figure that was unavailable, beside a threshold that was not met.
            Some(Obstacle::Refusal) if line.nothing.is_some() && !line.names_source => false,
            Some(_) => {
                line.role == Role::Status || line.marker.is_some() || line.role != Role::Detail && !line.worked_around
            }
            None => false,
        };
        self.lines.iter().filter(explains).min_by_key(|line| std::cmp::Reverse(line.obstacle))
    }

    /// The lines that speak for the whole run: its first, its last, and those that give a status or reason.
    fn telling(self) -> impl Iterator<Item = &'a Line<'a>> {
        let (count, is_short) = (self.lines.len(), self.is_short());
        let tells = move |(at, line): &(usize, &Line<'_>)| match line.role {
            _ if is_short || line.marker.is_some() => true,
            Role::Status | Role::Reason => true,
            Role::Prose => *at == 0 || at + 1 == count,
            Role::Detail => false,
        };
        self.lines.iter().enumerate().filter(tells).map(|(_, line)| line)
    }

    fn gave_up(self) -> bool {
        self.has(|line| line.undone || line.notice == Some(Notice::Withheld))
    }

    fn is_short(self) -> bool {
        self.lines.len() <= SHORT.0 && self.clauses() <= SHORT.1
    }

    fn clauses(self) -> usize {
        self.lines.iter().map(|line| line.clauses).sum()
    }

    fn withheld(self) -> impl Iterator<Item = &'a Line<'a>> {
        self.lines.iter().filter(|line| line.notice == Some(Notice::Withheld))
    }

    fn sent(self) -> Option<&'a Line<'a>> {
        self.first(|line| line.notice == Some(Notice::Sent))
    }

    fn first(self, such: impl Fn(&Line<'_>) -> bool) -> Option<&'a Line<'a>> {
        self.lines.iter().find(|line| such(line))
    }

    fn has(self, such: impl Fn(&Line<'_>) -> bool) -> bool {
        self.first(such).is_some()
    }
}
