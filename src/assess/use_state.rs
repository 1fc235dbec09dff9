//! Whether a job's output is used.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::fleet::State;
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::usage::{Usage, Use, UseKind};

/// The outputs in a row that must go unused before that says anything, for a job that runs more often than weekly
/// and for a rarer one.
const FAIR_CHANCES: usize = 8;
const FAIR_CHANCES_IF_RARE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum UseState {
    Used,
    Unused,
    Unknown,
}

pub struct UseFacts<'a> {
    pub state: State,
    pub usage: &'a Usage,
    /// Weekly or rarer.
    pub is_rare: bool,
    /// A tracker whose trial ended with no citation.
    pub lost_its_trial: bool,
}

/// A use counts from `since` on. A job that reads another's output counts while it is working and not unused.
pub fn use_states(jobs: &BTreeMap<&JobName, UseFacts<'_>>, since: Date) -> BTreeMap<JobName, UseState> {
    // Each round may find readers that are used after all, so the set only grows.
    let mut live = BTreeSet::new();
    loop {
        let states = jobs.iter().map(|(name, facts)| ((*name).clone(), facts.use_state(since, &live)));
        let states: BTreeMap<JobName, UseState> = states.collect();
        let is_live = |name: &&JobName| jobs[*name].state == State::Working && states[*name] != UseState::Unused;
        let now_live: BTreeSet<JobName> = states.keys().filter(is_live).cloned().collect();
        if now_live == live {
            return states;
        }
        live = now_live;
    }
}

/// Whether `found` is a use, given which jobs are live.
pub fn counts(found: &Use, is_live: impl Fn(&JobName) -> bool) -> bool {
    found.kind != UseKind::Reader || found.by.as_ref().is_some_and(is_live)
}

impl UseFacts<'_> {
    fn use_state(&self, since: Date, live: &BTreeSet<JobName>) -> UseState {
        let is_used = self.usage.uses.iter().any(|found| found.date >= since && counts(found, |by| live.contains(by)));
        let fair = if self.is_rare { FAIR_CHANCES_IF_RARE } else { FAIR_CHANCES };
        let had_its_chance = self.lost_its_trial || self.usage.missed_chances.len() >= fair;
        match () {
            () if is_used => UseState::Used,
            () if had_its_chance && self.usage.unseen.is_empty() => UseState::Unused,
            () => UseState::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::UseState::*;
    use super::*;
    use crate::usage::Place;

    fn day(text: &str) -> Date {
        text.parse().unwrap()
    }

    fn usage(used: Option<(&str, UseKind, &str)>, missed: usize, unseen: bool) -> Usage {
        let found = used.map(|(date, kind, by)| Use {
            date: day(date),
            kind,
            place: Place::Url(String::new()),
            why: String::new(),
            by: by.parse().ok(),
            person: None,
        });
        Usage {
            uses: found.into_iter().collect(),
            missed_chances: vec![day("2026-05-01"); missed],
            unseen: unseen.then(|| "chat".to_owned()).into_iter().collect(),
        }
    }

    #[test]
    fn use_needs_evidence_and_unused_needs_a_fair_chance() {
        let read_by = |reader| Some(("2026-05-01", UseKind::Reader, reader));
        let cases = [
            ("discussed", State::Working, usage(Some(("2026-05-01", UseKind::Person, "")), 30, false), Used),
            ("long-ago", State::Working, usage(Some(("2025-05-01", UseKind::Person, "")), 30, false), Unused),
            ("ignored", State::Working, usage(None, 8, false), Unused),
            ("young", State::Working, usage(None, 7, false), Unknown),
            ("hidden", State::Working, usage(None, 30, true), Unknown),
            ("idle", State::Idle, usage(None, 0, false), Unknown),
            ("feeds-young", State::Working, usage(read_by("young"), 8, false), Used),
            ("feeds-feeder", State::Working, usage(read_by("feeds-young"), 8, false), Used),
            ("feeds-ignored", State::Working, usage(read_by("ignored"), 8, false), Unused),
            ("feeds-idle", State::Working, usage(read_by("idle"), 0, false), Unknown),
            ("ping", State::Working, usage(read_by("pong"), 8, false), Unused),
            ("pong", State::Working, usage(read_by("ping"), 8, false), Unused),
        ];
        let names: Vec<JobName> = cases.iter().map(|case| case.0.parse().unwrap()).collect();
        let facts = cases.iter().map(|(_, state, usage, _)| UseFacts {
            state: *state,
            usage,
            is_rare: false,
            lost_its_trial: false,
        });
        let states = use_states(&names.iter().zip(facts).collect(), day("2026-03-01"));
        for (name, _, _, expected) in &cases {
            assert_eq!(states[*name], *expected, "{name}");
        }
    }
}
