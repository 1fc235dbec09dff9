//! What a job's steps, scripts and prompts assume about when it runs, and whether another schedule would suit them.

mod clock;
pub mod cues;
#[cfg(test)]
mod tests;
mod window;

use std::collections::{BTreeMap, BTreeSet};

use self::clock::Part;
use self::window::{DAY, HOUR, Windows};
use super::Cron;
use crate::formats::date::{Period, days_after};
use crate::formats::text::{counted, shorten, split_lines};

/// A longer line is data, or a program that a machine has packed.
const LONGEST_LINE: usize = 2000;
const LONGEST_QUOTE: usize = 70;

#[derive(Debug, Default)]
pub struct Timing {
    /// Each with the words that show it.
    clock_tests: BTreeMap<Part, String>,
    windows: Windows,
    reads_commits: bool,
}

struct Window {
    minutes: u64,
    /// The start of a sentence about the job.
    misses: String,
}

impl Timing {
    pub fn read(text: &str) -> Self {
        let mut seen = rustc_hash::FxHashSet::default();
        let joined = window::with_spans_on_one_line(text);
        let lines = split_lines(&joined).map(|(_, line)| line.trim());
        let lines: Vec<&str> = lines.filter(|line| line.len() <= LONGEST_LINE && seen.insert(*line)).collect();
        let quote = |words: &str| shorten(&words.replace('`', ""), LONGEST_QUOTE);
        Self {
            clock_tests: clock::tests(&lines).into_iter().map(|(part, line)| (part, quote(line))).collect(),
            windows: window::windows(&lines, quote),
            reads_commits: text.contains("git log") || text.contains("git rev-list"),
        }
    }

    /// The work that would be lost on `new`, as the rest of a sentence about the job.
    pub fn lost_on(&self, old: &[Cron], new: &[Cron]) -> Option<String> {
        if let Some((part, quote)) = self.clock_tests.iter().find(|(part, _)| !self.keeps(**part, old, new)) {
            let what = if *part == Part::Day { "days" } else { "times of day" };
            return Some(format!(
                "tests the clock (`{quote}`), and would no longer run on all the {what} that it may wait for"
            ));
        }
        let (before, Window { minutes, misses }) = self.window_for(old)?;
        // Thirty days stand for a month.
        let window = if (30 * DAY..31 * DAY).contains(&minutes) { 31 * DAY } else { minutes };
        let unread = |gaps: &[u64]| {
            let unread: u64 = gaps.iter().map(|gap| gap.saturating_sub(window)).sum();
            if gaps.is_empty() { 1.0 } else { unread as f64 / gaps.iter().sum::<u64>() as f64 }
        };
        (unread(&gaps(new)) > unread(&before) + 1e-9).then(|| format!("{misses} what happens between runs"))
    }

    /// The work that would be lost if runs on unchanged code were skipped. The window of a job that `reads_code` alone
    /// is empty on those days.
    pub fn lost_behind_a_gate(&self, crons: &[Cron], reads_code: bool) -> Option<String> {
        if let Some(quote) = self.clock_tests.values().next() {
            return Some(format!("tests the clock (`{quote}`), and a gate could skip the run that it waits for"));
        }
        let (_, Window { minutes, misses }) = self.window_for(crons).filter(|_| !(self.reads_commits || reads_code))?;
        (minutes < 7 * DAY).then(|| format!("{misses} what happens on skipped days"))
    }

    /// Whether it has a window of no more than `minutes`.
    pub fn spans_at_most(&self, crons: &[Cron], minutes: u64) -> bool {
        self.window_for(crons).is_some_and(|(_, window)| window.minutes <= minutes)
    }

    /// The gaps between runs, and the shortest window that is there to span them. One that is far shorter than any
    /// gap has another purpose. One that we could not read may be just long enough for today's gaps.
    fn window_for(&self, crons: &[Cron]) -> Option<(Vec<u64>, Window)> {
        let Windows { known, open } = &self.windows;
        known.first_key_value().or(open.first_key_value())?;
        let gaps = gaps(crons);
        let (shortest, longest) = (*gaps.iter().min()?, *gaps.iter().max()?);
        let read = known.range(shortest * 3 / 4..).next().map(|(&minutes, quote)| Window {
            minutes,
            misses: format!("looks back {} (`{quote}`), so it would miss", in_words(minutes)),
        });
        let unread = open.first_key_value().map(|(&least, quote)| Window {
            minutes: least.max(longest),
            misses: format!("subtracts a time whose length could not be read (`{quote}`), so it may miss"),
        });
        Some((gaps, read.into_iter().chain(unread).min_by_key(|window| window.minutes)?))
    }

    /// We cannot tell which value a test waits for, so every value that came up before must still come up.
    fn keeps(&self, part: Part, old: &[Cron], new: &[Cron]) -> bool {
        let times = |crons: &[Cron], part: Part| -> BTreeSet<(u32, u32)> {
            let times = crons.iter().flat_map(Cron::times);
            times.map(|(hour, minute)| (hour, if part == Part::Minute { minute } else { 0 })).collect()
        };
        let keeps_times = |part| times(old, part).is_subset(&times(new, part));
        if part != Part::Day {
            return keeps_times(part);
        }
        let runs = |crons: &[Cron], day| crons.iter().any(|cron| cron.local_runs_on(day) > 0);
        let days = || Cron::sample_days().take(2 * 365);
        // In the zone of the test, an hour that is dropped may lie in another day.
        days().all(|day| runs(new, day) || !runs(old, day))
            && (keeps_times(Part::Hour) || days().all(|day| runs(new, day)))
    }
}

/// The minutes from each run to the next, over one round of the schedule: a week, or else a year.
pub fn gaps(crons: &[Cron]) -> Vec<u64> {
    let days = if crons.iter().all(|cron| cron.fields()[2..4] == ["*"; 2]) { 7 } else { 365 };
    let round = Cron::sample_days().take(1).map(|start| Period::new(start, days_after(start, days - 1)));
    let moments = round.flat_map(|round| crons.iter().flat_map(move |cron| cron.local_moments(round)));
    let mut minutes: Vec<u64> = moments.map(|at| at.and_utc().timestamp().unsigned_abs() / 60).collect();
    minutes.sort_unstable();
    minutes.dedup();
    minutes.extend(minutes.first().map(|first| first + days * DAY));
    minutes.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn in_words(minutes: u64) -> String {
    let units = [(DAY, "day"), (HOUR, "hour")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| minutes > *size && minutes.is_multiple_of(*size)).unwrap_or((1, "minute"));
    counted((minutes / size) as usize, unit)
}
