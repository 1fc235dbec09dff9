//! The steps by which a schedule slows, and a schedule in words.

use std::collections::BTreeSet;

use chrono::Datelike;

use super::cron::as_field;
use super::{Cron, Schedule};
use crate::formats::text::{list, rounded};

const WEEKDAYS: [&str; 7] = ["Sundays", "Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays"];
const MONDAY: u32 = 1;
const MOST_TIMES_NAMED: usize = 3;

impl Schedule {
    pub fn runs_several_times_a_day(&self) -> bool {
        let runs_on = |day| self.crons.iter().map(|cron| cron.local_runs_on(day)).sum::<u32>();
        self.crons.iter().flat_map(Cron::times).nth(1).is_some()
            && Cron::sample_days().take(366).any(|day| runs_on(day) > 1)
    }

    /// The next stride down: once a day, weekly or monthly. `None` below monthly.
    pub fn one_step_slower(&self) -> Option<Cron> {
        let is_a_stride =
            |step: &Cron| step.times().count() == 1 && (step.weekdays().len() != 2 || self.keeps_days(step));
        self.slower_steps().into_iter().find(is_a_stride)
    }

    fn keeps_days(&self, step: &Cron) -> bool {
        self.crons.iter().any(|cron| cron.weekdays() == step.weekdays())
    }

    /// A cron for the days that slower steps keep to: every day if the job runs on each, and else the days of the
    /// cron that has most, in all the months in which the job runs.
    fn kept_days(&self) -> Option<Cron> {
        let first = self.crons.first()?;
        if self.crons.iter().all(|cron| cron.fields()[2..] == first.fields()[2..]) {
            return Some(first.clone());
        }
        // Whole weeks, so that no weekday counts for more.
        let year = || Cron::sample_days().take(52 * 7);
        let days: Vec<_> = year().filter(|day| self.crons.iter().any(|cron| cron.local_runs_on(*day) > 0)).collect();
        if days.len() == year().count() {
            return first.sibling("0 0 * * *");
        }
        let widest =
            self.crons.iter().rev().max_by_key(|it| year().filter(|day| it.local_runs_on(*day) > 0).count())?;
        let [_, _, day, _, weekday] = widest.fields();
        let months: BTreeSet<u32> = days.iter().map(Datelike::month).collect();
        let month = if months.len() == 12 { "*".to_owned() } else { as_field(months) };
        first.sibling(&format!("0 0 {day} {month} {weekday}"))
    }

    /// Every step that runs less often, fastest first. Each keeps the first minute and hour, and a job that rests
    /// at night or on some days goes on doing so.
    pub fn slower_steps(&self) -> Vec<Cron> {
        let Some(first) = self.crons.first() else { return Vec::new() };
        let Some((hour, minute)) = first.times().next() else { return Vec::new() };
        let Some(days) = self.kept_days() else { return Vec::new() };
        let [_, _, day, month, weekday] = days.fields();
        let weekdays: BTreeSet<u32> = days.weekdays().into_iter().collect();

        let has_the_days = |cron: &&Cron| weekdays.len() == 7 || weekdays.iter().all(|it| cron.weekdays().contains(it));
        let crons = self.crons.iter().filter(has_the_days).chain([first]);
        let hours: BTreeSet<u32> = crons.flat_map(Cron::times).map(|(hour, _)| hour).collect();
        let never_rests = even_gap(&hours.iter().copied().collect::<Vec<_>>(), 24).is_some();
        let hours_apart = |step| every(hour, step, 24, |hour| never_rests || hours.contains(hour));
        let by_minutes = [15, 30].map(|step| format!("{} {}", every(minute, step, 60, |_| true), hours_apart(1)));
        let by_hours = [1, 2, 3, 6, 12, 24].map(|step| format!("{minute} {}", hours_apart(step)));
        let within_a_day =
            by_minutes.into_iter().chain(by_hours).map(|times| format!("{times} {day} {month} {weekday}"));

        let one = weekdays.first().copied().filter(|_| weekdays.len() < 7).unwrap_or(MONDAY);
        let twice = weekdays.range(one + 3..).next().map(|other| format!("* {month} {one},{other}"));
        let first_day = day.split([',', '-']).next().and_then(|day| day.parse::<u8>().ok()).filter(|day| *day <= 28);
        let rarer =
            twice.into_iter().chain([format!("* {month} {one}"), format!("{} {month} *", first_day.unwrap_or(1))]);

        let mut steps = Vec::from_iter(within_a_day.chain(rarer.map(|days| format!("{minute} {hour} {days}"))));
        steps.dedup();
        let mut most: f64 = self.crons.iter().map(Cron::runs_a_month).sum();
        let is_rarer = |step: &Cron| {
            let runs = step.runs_a_month();
            (runs > 0.0 && runs < most * 0.99).then(|| most = runs).is_some()
        };
        steps.iter().filter_map(|step| first.sibling(step)).filter(is_rarer).map(|step| step.portable()).collect()
    }

    pub fn in_words(&self) -> String {
        match self.crons.as_slice() {
            _ if !self.enabled => "switched off".to_owned(),
            [] => "no schedule".to_owned(),
            crons => Cron::all_in_words(crons),
        }
    }
}

/// The field for every `step`th of `end` values, through `first`. Old schedulers know lists and `*/N`, but no `7-59/N`.
fn every(first: u32, step: u32, end: u32, is_wanted: impl Fn(&u32) -> bool) -> String {
    let values: Vec<u32> = (first % step..end).step_by(step as usize).filter(is_wanted).collect();
    match values.as_slice() {
        all if all.len() == end as usize => "*".to_owned(),
        [0, _, ..] if values.len() == (end / step) as usize => format!("*/{step}"),
        _ => as_field(values),
    }
}

/// The distance between rising `values`, if they are spread evenly around a circle of `round`.
fn even_gap(values: &[u32], round: u32) -> Option<u32> {
    steady_gap(values).filter(|gap| gap * values.len() as u32 == round)
}

fn steady_gap(values: &[u32]) -> Option<u32> {
    let gap = values.get(1)? - values[0];
    values.windows(2).all(|pair| pair[1] - pair[0] == gap).then_some(gap)
}

impl Cron {
    /// Such as `every 3 hours` or `Mondays at 06:30 (Asia/Seoul)`.
    pub fn in_words(&self) -> String {
        self.in_words_at(&self.times().collect())
    }

    /// Those for the same days are told as one.
    pub fn all_in_words(crons: &[Self]) -> String {
        let mut groups: Vec<(&Self, BTreeSet<(u32, u32)>)> = Vec::new();
        for cron in crons {
            let days = cron.days_in_words();
            let is_alike =
                |other: &Self| days.is_some() && other.days_in_words() == days && other.zone() == cron.zone();
            match groups.iter_mut().find(|(other, _)| is_alike(other)) {
                Some((_, times)) => times.extend(cron.times()),
                None => groups.push((cron, cron.times().collect())),
            }
        }
        groups.iter().map(|(cron, times)| cron.in_words_at(times)).collect::<Vec<_>>().join(" and ")
    }

    fn in_words_at(&self, times: &BTreeSet<(u32, u32)>) -> String {
        let Some(days) = self.days_in_words() else { return format!("{} times a month", rounded(self.runs_a_month())) };
        let zone = self.zone().map(|zone| format!(" ({zone})")).unwrap_or_default();
        let minutes: Vec<u32> = times.iter().map(|(hour, minute)| hour * 60 + minute).collect();
        let times: Vec<String> = times.iter().map(|(hour, minute)| format!("{hour:02}:{minute:02}")).collect();
        let pace = |gap: u32| match gap {
            1 => "every minute".to_owned(),
            60 => "hourly".to_owned(),
            _ if gap.is_multiple_of(60) => format!("every {} hours", gap / 60),
            _ => format!("every {gap} minutes"),
        };
        let often = match (steady_gap(&minutes), times.as_slice()) {
            _ if times.len() <= MOST_TIMES_NAMED => return format!("{days} at {}{zone}", in_a_row(&times)),
            (Some(gap), _) if even_gap(&minutes, 24 * 60).is_some() => pace(gap),
            (Some(gap), [first, .., last]) => format!("{} from {first} to {last}{zone}", pace(gap)),
            _ => format!("{} times a day", times.len()),
        };
        if days == "daily" { often } else { format!("{often}, {days}") }
    }

    fn days_in_words(&self) -> Option<String> {
        let ([_, _, day, month, _], weekdays) = (self.fields(), self.weekdays());
        Some(match (day, weekdays.as_slice()) {
            _ if month != "*" => return None,
            ("*", [_, _, _, _, _, _, _]) => "daily".to_owned(),
            ("*", [1, 2, 3, 4, 5]) => "weekdays".to_owned(),
            ("*", [first, _, _, .., last]) if (last - first) as usize + 1 == weekdays.len() => {
                format!("{} to {}", WEEKDAYS[*first as usize], WEEKDAYS[*last as usize])
            }
            ("*", [_, ..]) => in_a_row(&weekdays.iter().map(|day| WEEKDAYS[*day as usize]).collect::<Vec<_>>()),
            ("*/2" | "1/2" | "2/2" | "1-31/2" | "2-30/2", [_, _, _, _, _, _, _]) => "every other day".to_owned(),
            (_, [_, _, _, _, _, _, _]) => format!("monthly on day {}", day.parse::<u8>().ok()?),
            _ => return None,
        })
    }
}

/// `a, b and c`.
fn in_a_row<T: ToString>(items: &[T]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {}", list(most), last.to_string()),
        _ => list(items),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_stay_within_the_jobs_hours_and_days() {
        let cases = [
            (
                "*/5 * * * *",
                "*/15 * * * *|*/30 * * * *|0 * * * *|0 */2 * * *|0 */3 * * *|0 */6 * * *|0 */12 * * *|0 0 * * *\
                 |0 0 * * 1,4|0 0 * * 1|0 0 1 * *",
            ),
            ("7 1-23/4 * * *", "7 1,7,13,19 * * *|7 1,13 * * *|7 1 * * *|7 1 * * 1,4|7 1 * * 1|7 1 1 * *"),
            (
                "7-59/15 9-17 * * 1-5",
                "7,37 9-17 * * 1-5|7 9-17 * * 1-5|7 9,11,13,15,17 * * 1-5|7 9,12,15 * * 1-5|7 9,15 * * 1-5\
                 |7 9 * * 1-5|7 9 * * 1,4|7 9 * * 1|7 9 1 * *",
            ),
            ("0 8,14,20 * * 7", "0 8,20 * * 0|0 8 * * 0|0 8 1 * *"),
            ("0 6 10,25 * *", "0 6 10 * *"),
            ("0 6 15 * *", ""),
        ];
        for (text, expected) in cases {
            let steps: Vec<String> = Schedule::example(text).slower_steps().iter().map(Cron::to_string).collect();
            assert_eq!(steps.join("|"), expected, "{text}");
        }
    }

    fn several(texts: &str) -> Schedule {
        Schedule {
            crons: texts.split("; ").flat_map(|it| Schedule::example(it).crons).collect(),
            ..Schedule::example("")
        }
    }

    #[test]
    fn several_crons_gain_no_day_and_lose_no_season() {
        let cases = [
            ("0 9 * * 1; 0 6 * * *", "0 9 * * *"),
            ("*/30 22-23 * * 0-4; */30 0-6 * * 1-5", "0 22 * * 0-4"),
            ("0 9 * * 6; 0 6,18 * * 1-5", "0 9 * * 1-5"),
            ("0 6 * * 1; 0 6 * * 4", "0 6 * * 1"),
            ("0 * * 4-10 1-5; 0 */6 * 1-3,11,12 1-5", "0 0 * * 1-5"),
        ];
        for (texts, slower) in cases {
            assert_eq!(several(texts).one_step_slower().unwrap().to_string(), slower, "{texts}");
        }
    }

    #[test]
    fn crons_for_the_same_days_are_told_as_one() {
        assert_eq!(several("0 4 * * *; 0 15 * * *; 0 9 * * *").in_words(), "daily at 04:00, 09:00 and 15:00");
        assert_eq!(several("0 4 * * *; 0 9 * * 1").in_words(), "daily at 04:00 and Mondays at 09:00");
    }

    #[test]
    fn each_step_keeps_the_first_minute_and_hour() {
        let cases = [
            ("0 8,14,20 * * *", "daily at 08:00, 14:00 and 20:00", Some("0 8 * * *")),
            ("*/15 9-17 * * MON-FRI", "every 15 minutes from 09:00 to 17:45, weekdays", Some("0 9 * * MON-FRI")),
            ("0 9,15 * * 2,6", "Tuesdays and Saturdays at 09:00 and 15:00", Some("0 9 * * 2,6")),
            ("10 1-23/3 * * *", "every 3 hours", Some("10 1 * * *")),
            ("0 1,2,9,20 * * *", "4 times a day", Some("0 1 * * *")),
            ("0 6 * * 1,4", "Mondays and Thursdays at 06:00", Some("0 6 * * 1")),
            ("5 * * * *", "hourly", Some("5 0 * * *")),
            ("0 6 * * *", "daily at 06:00", Some("0 6 * * 1")),
            ("30 6 * * 3,5", "Wednesdays and Fridays at 06:30", Some("30 6 * * 3")),
            ("0 6 * * 0-4", "Sundays to Thursdays at 06:00", Some("0 6 * * 0")),
            ("0 6 * * 1-3,5", "Mondays, Tuesdays, Wednesdays and Fridays at 06:00", Some("0 6 * * 1")),
            ("0 6 */2 * *", "every other day at 06:00", Some("0 6 * * 1")),
            ("0 6 * * 0", "Sundays at 06:00", Some("0 6 1 * *")),
            ("0 6 1,15 * *", "2 times a month", Some("0 6 1 * *")),
            ("0 6 * 6-8 *", "7.7 times a month", Some("0 6 * 6-8 1")),
            ("0 6 15 * *", "monthly on day 15 at 06:00", None),
        ];
        for (text, words, slower) in cases {
            let schedule = Schedule::example(text);
            assert_eq!(schedule.in_words(), words, "{text}");
            assert_eq!(schedule.one_step_slower().map(|cron| cron.to_string()).as_deref(), slower, "{text}");
        }
    }
}
