//! One list of runs from three records, each of which misses some: the logs, the rows of tokens and the commits that
//! say how a run ended. Nothing ties them together but their days and their order.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveTime, Timelike, Utc};

use super::records::endings::Ending;
use crate::fleet::{Cost, Outcome, Run, Start};
use crate::formats::date::{Date, days_before};

const FAILED: &str = "The run failed, and its record does not say why.";
const UNTOLD: &str = "It left no word of how it went.";

/// What the records hold of one day, each in the order of the runs.
#[derive(Default)]
struct Day {
    told: Vec<Run>,
    costs: Vec<Cost>,
    endings: Vec<Ending>,
}

/// `told` are the runs that the logs and articles show. The result is oldest first.
pub fn runs(told: Vec<Run>, costs: Vec<(Date, Cost)>, endings: &[Ending]) -> Vec<Run> {
    let leaves_records = !told.is_empty() || !costs.is_empty();
    let mut days = BTreeMap::<Date, Day>::new();
    told.into_iter().for_each(|run| days.entry(run.date).or_default().told.push(run));
    costs.into_iter().for_each(|(date, cost)| days.entry(date).or_default().costs.push(cost));
    endings.iter().for_each(|ending| days.entry(ending.at.date_naive()).or_default().endings.push(*ending));
    let mut days: Vec<(Date, Day)> = days.into_iter().collect();
    for at in 1..days.len() {
        if let [(eve, before), (date, day)] = &mut days[at - 1..=at]
            && *eve == days_before(*date, 1)
        {
            before.take_late_run(day, *eve);
        }
    }
    let mut runs = Vec::new();
    for (date, day) in days {
        day.add_to(&mut runs, date, leaves_records);
    }
    runs
}

pub fn failure(date: Date, at: Option<DateTime<Utc>>) -> Run {
    Run { at, ..Run::new(date, Outcome::Failed, FAILED.to_owned()) }
}

impl Day {
    fn successes(&self) -> usize {
        self.endings.iter().filter(|ending| !ending.has_failed).count()
    }

    /// A run that crosses midnight logs under the day of its start, and leaves its other records on the next.
    fn take_late_run(&mut self, next: &mut Self, date: Date) {
        let just_after = next.endings.first().is_some_and(|first| !first.has_failed && first.at.hour() == 0);
        let has_crossed = just_after && self.successes() < self.told.len();
        if has_crossed {
            let last_second = date.and_hms_opt(23, 59, 59).unwrap_or_default().and_utc();
            self.endings.push(Ending { at: last_second, ..next.endings.remove(0) });
        }
        let has_spare_row = next.endings.is_empty() && next.costs.len() > next.told.len();
        if (has_crossed || has_spare_row) && self.costs.len() < self.told.len() && !next.costs.is_empty() {
            self.costs.push(next.costs.remove(0));
        }
    }

    fn add_to(self, runs: &mut Vec<Run>, date: Date, leaves_records: bool) {
        let untold = || Run::new(date, Outcome::Unknown, UNTOLD.to_owned());
        // Where some runs wrote nothing, those are the cheapest.
        let tokens = |cost: &Cost| cost.tokens.map_or(0, |tokens| tokens.total());
        let has_words = best(&self.costs, self.told.len(), |cost| std::cmp::Reverse(tokens(cost)));
        let mut told = self.told.into_iter();
        let paid = self
            .costs
            .into_iter()
            .zip(has_words)
            .map(|(cost, has_words)| Run { cost, ..has_words.then(|| told.next()).flatten().unwrap_or_else(untold) });
        let mut known: Vec<Run> = paid.collect();
        known.extend(told);

        let is_known = best(&self.endings, known.len(), |ending| (ending.has_failed, !ending.left_files));
        let mut known = known.into_iter();
        for (ending, is_known) in self.endings.into_iter().zip(is_known) {
            let (at, commit) = (Some(ending.at), Some(ending.commit.to_string()));
            if ending.has_failed {
                runs.push(Run { commit, ..failure(date, at) });
            } else if let Some(run) = is_known.then(|| known.next()).flatten() {
                runs.push(Run { at, ..run });
            // A success that changed no file has skipped its model. It matters only where it ends a run of failures.
            } else if ending.left_files
                || !leaves_records
                || runs.last().is_some_and(|last| last.outcome == Outcome::Failed)
            {
                runs.push(Run { at, commit, ..untold() });
            }
        }
        runs.extend(known);
    }
}

/// For each item, whether it is among the `count` of the least rank. Earlier ones win a tie.
fn best<T, Rank: Ord>(items: &[T], count: usize, rank: impl Fn(&T) -> Rank) -> Vec<bool> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|at| rank(&items[*at]));
    let mut chosen = vec![false; items.len()];
    order.into_iter().take(count).for_each(|at| chosen[at] = true);
    chosen
}

/// Of a day with more runs than were due, those that did the least are the reruns. `due` gives a day's moments, or
/// `None` if the job had no schedule then. Unless that `is_certain`, one run may have been due on any day.
pub fn mark_reruns(runs: &mut [Run], due: impl Fn(Date) -> Option<Vec<NaiveTime>>, is_certain: impl Fn(Date) -> bool) {
    let mut before = None;
    for day in runs.chunk_by_mut(|a, b| a.date == b.date) {
        let (date, eve) = (day[0].date, days_before(day[0].date, 1));
        let ran_on_eve = before.replace((date, day.len())).filter(|(last, _)| *last == eve).map_or(0, |(_, ran)| ran);
        let Some(mut moments) = due(date).filter(|moments| day.len() > moments.len()) else { continue };
        moments.sort();
        // A run may start late: on a day with none due, or before the first if the day before is one short.
        let is_early = moments.first().is_none_or(|first| day[0].at.is_some_and(|at| at.time() < *first));
        let is_owed = is_early && due(eve).is_some_and(|moments| ran_on_eve < moments.len());
        let merit = |run: &Run| match run.outcome {
            Outcome::Produced => 0,
            Outcome::Quiet | Outcome::Blocked => 1,
            Outcome::Unknown => 2,
            Outcome::Failed => 3,
        };
        // Of two that did as much, the rerun is the one for which no new moment had come.
        let mut served = None;
        let mut comes_again = |run: &Run| {
            let moment = run.at.map(|at| moments.partition_point(|due| *due <= at.time()));
            run.outcome != Outcome::Failed && std::mem::replace(&mut served, moment) == moment && moment.is_some()
        };
        let ranks: Vec<_> = day.iter().map(|run| (merit(run), comes_again(run))).collect();
        let known = moments.len() + usize::from(is_owed);
        let is_due = best(&ranks, if known == 0 && !is_certain(date) { 1 } else { known }, |rank| *rank);
        day.iter_mut().zip(is_due).filter(|(_, is_due)| !is_due).for_each(|(run, _)| run.start = Start::Rerun);
    }
}

/// Where the scheduler announced the latest due runs and not one beyond them, a person started that.
pub fn mark_runs_by_hand(runs: &mut [Run], endings: &[Ending]) {
    let was_announced = |run: &Run| {
        let at = endings.binary_search_by_key(&run.at?, |ending| ending.at).ok()?;
        Some(endings[at].follows_scheduler)
    };
    let mut announces = false;
    for day in runs.chunk_by_mut(|a, b| a.date == b.date) {
        let due = day.iter().filter(|run| run.start == Start::Schedule);
        announces = due.map(|run| was_announced(run) == Some(true)).max().unwrap_or(announces);
        if announces {
            let beyond = day.iter_mut().filter(|run| run.start == Start::Rerun && run.outcome != Outcome::Failed);
            beyond.filter(|run| was_announced(run) == Some(false)).for_each(|run| run.start = Start::Hand);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::Tokens;

    fn time(typed: &str) -> DateTime<Utc> {
        format!("2026-05-0{typed}:00Z").parse().unwrap()
    }

    /// Endings are `DAYThh:mm` with `+` for a success that left files, `=` for one that left none and `!` for a failure.
    /// Each run comes back as its day, outcome, tokens and time. The job is due daily at 06:00.
    fn paired(told: &[(u32, Outcome)], rows: &[(u32, u64)], endings: &[&str]) -> Vec<String> {
        let day = |day: u32| Date::from_ymd_opt(2026, 5, day).unwrap();
        let told = told.iter().map(|(on, outcome)| Run::new(day(*on), *outcome, String::new())).collect();
        let cost = |input| Cost { tokens: Some(Tokens { input, ..Tokens::default() }), ..Cost::default() };
        let ending = |typed: &&str| Ending {
            at: time(&typed[..7]),
            commit: git2::Oid::ZERO_SHA1,
            has_failed: typed.ends_with('!'),
            left_files: typed.ends_with('+'),
            follows_scheduler: true,
        };
        let endings: Vec<Ending> = endings.iter().map(ending).collect();
        let mut runs = runs(told, rows.iter().map(|(on, input)| (day(*on), cost(*input))).collect(), &endings);
        mark_reruns(&mut runs, |_| Some(vec![time("1T06:00").time()]), |_| true);
        let show = |run: &Run| {
            let tokens = run.cost.tokens.map_or(String::new(), |tokens| format!(" {}", tokens.input));
            let at = run.at.map_or(String::new(), |at| at.format(" %H:%M").to_string());
            let again = if run.start == Start::Rerun { " again" } else { "" };
            format!("{} {}{tokens}{at}{again}", run.date.format("%-d"), run.outcome)
        };
        runs.iter().map(show).collect()
    }

    #[test]
    fn a_section_goes_with_the_dearer_row_and_a_spare_row_is_a_run() {
        assert_eq!(paired(&[(1, Outcome::Produced)], &[(1, 5), (1, 90)], &[]), ["1 unknown 5 again", "1 produced 90"]);
        let told = [(1, Outcome::Blocked), (1, Outcome::Quiet)];
        assert_eq!(paired(&told, &[(1, 90)], &[]), ["1 blocked 90", "1 quiet again"]);
    }

    #[test]
    fn a_run_that_crosses_midnight_is_one_run() {
        assert_eq!(paired(&[(1, Outcome::Quiet)], &[(2, 7)], &[]), ["1 quiet 7"]);
        let told = [(1, Outcome::Quiet), (2, Outcome::Produced)];
        let nightly = paired(&told, &[(2, 7), (3, 8)], &["2T00:03+", "3T00:04+"]);
        assert_eq!(nightly, ["1 quiet 7 23:59", "2 produced 8 23:59"]);
    }

    #[test]
    fn a_late_run_is_no_rerun() {
        let told = [(2, Outcome::Quiet), (2, Outcome::Quiet)];
        assert_eq!(paired(&told, &[], &["2T02:00+", "2T07:00+"]), ["2 quiet 02:00", "2 quiet 07:00"]);
        assert_eq!(paired(&told, &[], &["2T06:10+", "2T07:00+"]), ["2 quiet 06:10", "2 quiet 07:00 again"]);
    }

    #[test]
    fn every_failure_is_a_run_and_a_skipped_model_is_none() {
        let endings = ["1T06:00!", "1T06:30+", "2T06:00=", "3T06:00!", "4T06:00=", "5T06:00=", "6T06:00+"];
        let expected =
            ["1 failed 06:00 again", "1 produced 9 06:30", "3 failed 06:00", "4 unknown 06:00", "6 unknown 06:00"];
        assert_eq!(paired(&[(1, Outcome::Produced)], &[(1, 9)], &endings), expected);
    }
}
