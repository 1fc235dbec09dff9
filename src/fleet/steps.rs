//! The steps by which a schedule slows, and a schedule in words.

use super::{Cron, Schedule};
use crate::formats::text::{list, rounded};

const WEEKDAYS: [&str; 7] = ["Sundays", "Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays"];
const MONDAY: u32 = 1;
const MOST_TIMES_NAMED: usize = 3;

impl Schedule {
    pub fn runs_several_times_a_day(&self) -> bool {
        Cron::sample_days().take(366).any(|day| self.crons.iter().map(|cron| cron.runs_on(day)).sum::<u32>() > 1)
    }

    /// The next step down: once a day, weekly or monthly, at the first minute and hour. `None` below monthly.
    pub fn one_step_slower(&self) -> Option<Cron> {
        let first = self.crons.first()?;
        let (hour, minute) = first.times().next()?;
        let share_days = self.crons.iter().all(|cron| cron.fields()[2..] == first.fields()[2..]);
        let [_, _, day, month, weekday] = if share_days { first.fields() } else { ["*"; 5] };
        let weekdays = first.weekdays();
        let first_weekday = if weekdays.len() < 7 { weekdays.first().copied().unwrap_or(MONDAY) } else { MONDAY };
        let steps = [
            self.runs_several_times_a_day().then(|| format!("{minute} {hour} {day} {month} {weekday}")),
            Some(format!("{minute} {hour} * {month} {first_weekday}")),
            Some(format!("{minute} {hour} 1 {month} *")),
        ];
        let now: f64 = self.crons.iter().map(Cron::runs_a_month).sum();
        steps.iter().flatten().filter_map(|step| first.sibling(step)).find(|step| step.runs_a_month() < now * 0.99)
    }

    /// Every step that runs less often, fastest first. Each keeps the first minute and hour.
    pub fn slower_steps(&self) -> Vec<Cron> {
        let Some((first, (hour, minute))) = self.crons.first().and_then(|cron| Some((cron, cron.times().next()?)))
        else {
            return Vec::new();
        };
        let share_days = self.crons.iter().all(|cron| cron.fields()[2..] == first.fields()[2..]);
        let [_, _, day, month, weekday] = if share_days { first.fields() } else { ["*"; 5] };
        let every = |first: u32, step: u32, end: u32| match first % step {
            _ if step == 1 => "*".to_owned(),
            0 => format!("*/{step}"),
            start => format!("{start}-{}/{step}", end - 1),
        };
        let minutes = [15, 30].map(|step| format!("{} *", every(minute, step, 60)));
        let hours = [1, 2, 3, 6, 12].map(|step| format!("{minute} {}", every(hour, step, 24)));
        let within_a_day = minutes.into_iter().chain(hours).chain([format!("{minute} {hour}")]);
        let weekdays = first.weekdays();
        let one = if weekdays.len() < 7 { weekdays.first().copied().unwrap_or(MONDAY) } else { MONDAY };
        let other = weekdays.iter().find(|day| **day >= one + 3);
        let steps = within_a_day
            .map(|times| format!("{times} {day} {month} {weekday}"))
            .chain(other.map(|other| format!("{minute} {hour} * {month} {one},{other}")))
            .chain([format!("{minute} {hour} * {month} {one}"), format!("{minute} {hour} 1 {month} *")]);
        let now: f64 = self.crons.iter().map(Cron::runs_a_month).sum();
        steps.filter_map(|step| first.sibling(&step)).filter(|step| step.runs_a_month() < now * 0.99).collect()
    }

    pub fn in_words(&self) -> String {
        match self.crons.as_slice() {
            _ if !self.enabled => "switched off".to_owned(),
            [] => "no schedule".to_owned(),
            crons => crons.iter().map(Cron::in_words).collect::<Vec<_>>().join(" and "),
        }
    }
}

impl Cron {
    /// Such as `daily at 12:00` or `Mondays at 06:30`.
    pub fn in_words(&self) -> String {
        let Some(days) = self.days_in_words() else { return format!("{} times a month", rounded(self.runs_a_month())) };
        let times: Vec<String> = self.times().map(|(hour, minute)| format!("{hour:02}:{minute:02}")).collect();
        let often = match times.len() {
            ..=MOST_TIMES_NAMED => return format!("{days} at {}", in_a_row(&times)),
            24 if self.fields()[1] == "*" => "hourly".to_owned(),
            count => format!("{count} times a day"),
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
    fn each_step_keeps_the_first_minute_and_hour() {
        let cases = [
            ("0 8,14,20 * * *", "daily at 08:00, 14:00 and 20:00", Some("0 8 * * *")),
            ("*/15 9-17 * * MON-FRI", "36 times a day, weekdays", Some("0 9 * * MON-FRI")),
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
        let mixed = Schedule {
            crons: ["0 9 * * 1", "0 6 * * *"].into_iter().flat_map(|text| Schedule::example(text).crons).collect(),
            ..Schedule::example("")
        };
        assert_eq!(mixed.one_step_slower().unwrap().to_string(), "0 9 * * *");
        for (text, words, slower) in cases {
            let schedule = Schedule::example(text);
            assert_eq!(schedule.in_words(), words, "{text}");
            assert_eq!(schedule.one_step_slower().map(|cron| cron.to_string()).as_deref(), slower, "{text}");
        }
    }
}
