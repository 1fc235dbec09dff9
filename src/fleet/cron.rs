//! Five-field cron expressions.

use chrono::Datelike;

use crate::formats::date::Date;
use crate::formats::date::Period;
use chrono::{DateTime, Utc};

const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Where schedulers read one expression differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// `*/2` means the even days, not the odd ones.
    pub steps_from_zero: bool,
    pub seven_is_sunday: bool,
    /// Where both a day and a weekday are given, one of them is enough.
    pub either_day_matches: bool,
    /// Whether the scheduler itself reads `MON` and `JAN`. We do in any case, to know what was meant.
    pub reads_names: bool,
}

/// Each field is a set of values, one bit each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cron {
    /// As written, with single spaces.
    expression: String,
    minutes: u64,
    hours: u64,
    days: u64,
    months: u64,
    weekdays: u64,
    day_and_weekday_given: bool,
    dialect: Dialect,
}

impl Cron {
    /// `None` for what is not cron, such as `workflow_dispatch` or `reactive`.
    pub fn parse(expression: &str, dialect: Dialect) -> Option<Self> {
        let [minute, hour, day, month, weekday] = expression.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let field = |text: &str, least, most| field(text, least, most, dialect);
        let weekdays = field(&with_numbers(weekday, &WEEKDAYS, 0), 0, 7)?;
        Some(Self {
            expression: [minute, hour, day, month, weekday].join(" "),
            minutes: field(minute, 0, 59)?,
            hours: field(hour, 0, 23)?,
            days: field(day, 1, 31)?,
            months: field(&with_numbers(month, &MONTHS, 1), 1, 12)?,
            weekdays: if dialect.seven_is_sunday { weekdays | weekdays >> 7 } else { weekdays },
            dialect,
            day_and_weekday_given: day != "*" && weekday != "*",
        })
    }

    /// Another expression, as this one's scheduler would read it.
    pub fn sibling(&self, expression: &str) -> Option<Self> {
        Self::parse(expression, self.dialect)
    }

    pub(super) fn fields(&self) -> [&str; 5] {
        let mut fields = self.expression.split(' ');
        std::array::from_fn(|_| fields.next().unwrap_or("*"))
    }

    /// Each hour and minute of a day on which it runs.
    pub(super) fn times(&self) -> impl Iterator<Item = (u32, u32)> {
        values(self.hours).flat_map(|hour| values(self.minutes).map(move |minute| (hour, minute)))
    }

    /// From Sunday, which is 0.
    pub(super) fn weekdays(&self) -> Vec<u32> {
        values(self.weekdays).filter(|day| *day < 7).collect()
    }

    /// Whether its scheduler would ever start it.
    pub fn is_runnable(&self) -> bool {
        (self.dialect.reads_names || !self.expression.contains(char::is_alphabetic)) && self.runs_a_month() > 0.0
    }

    pub(super) fn sample_days() -> impl Iterator<Item = Date> {
        Date::from_ymd_opt(2001, 1, 1).into_iter().flat_map(|start| start.iter_days())
    }

    pub fn runs_on(&self, day: Date) -> u32 {
        let has = |set: u64, value: u32| set >> value & 1 == 1;
        let (by_day, by_weekday) =
            (has(self.days, day.day()), has(self.weekdays, day.weekday().num_days_from_sunday()));
        let is_either = self.day_and_weekday_given && self.dialect.either_day_matches;
        let fires =
            has(self.months, day.month()) && if is_either { by_day || by_weekday } else { by_day && by_weekday };
        u32::from(fires) * self.minutes.count_ones() * self.hours.count_ones()
    }

    /// The moments of `period` at which it is due, in order.
    pub fn due_in(&self, period: Period) -> impl Iterator<Item = DateTime<Utc>> {
        let days =
            period.from.iter_days().take_while(move |day| *day <= period.to).filter(|day| self.runs_on(*day) > 0);
        days.flat_map(|day| {
            self.times().filter_map(move |(hour, minute)| Some(day.and_hms_opt(hour, minute, 0)?.and_utc()))
        })
    }

    /// Runs in an average month.
    pub fn runs_a_month(&self) -> f64 {
        // Weekdays and leap years repeat every 28 years; four are enough unless both fields are given.
        let years: u32 = if self.day_and_weekday_given { 28 } else { 4 };
        let days = years as usize * 1461 / 4;
        let runs_in = |days| Self::sample_days().take(days).map(|day| self.runs_on(day)).sum::<u32>();
        let runs = if self.fields()[2..4] == ["*"; 2] {
            runs_in(7) * (days / 7) as u32 + runs_in(days % 7)
        } else {
            runs_in(days)
        };
        f64::from(runs) / f64::from(years * 12)
    }

    /// `M H 1 * *` at the first minute and hour, or `None` if that would not run less often.
    pub fn monthly(&self) -> Option<String> {
        // Newer schedulers run on the day or the weekday, where older ones wait for both.
        let at_most = Self { dialect: Dialect { either_day_matches: true, ..self.dialect }, ..self.clone() };
        (at_most.runs_a_month() > 1.01)
            .then(|| format!("{} {} 1 * *", self.minutes.trailing_zeros(), self.hours.trailing_zeros()))
    }
}

impl std::fmt::Display for Cron {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.expression)
    }
}

fn values(set: u64) -> impl Iterator<Item = u32> {
    (0..64).filter(move |value| set >> value & 1 == 1)
}

fn with_numbers(field: &str, names: &[&str], first: usize) -> String {
    (first..).zip(names).fold(field.to_lowercase(), |field, (number, name)| field.replace(name, &number.to_string()))
}

fn field(text: &str, least: u32, most: u32, dialect: Dialect) -> Option<u64> {
    let number = |text: &str| text.parse().ok().filter(|value| (least..=most).contains(value));
    let mut set = 0_u64;
    for part in text.split(',') {
        let (range, step) = match part.split_once('/') {
            Some((range, step)) => (range, Some(step.parse::<u32>().ok().filter(|step| *step > 0)?)),
            None => (part, None),
        };
        let (first, last) = match range.split_once('-') {
            _ if range == "*" => (if dialect.steps_from_zero { 0 } else { least }, most),
            Some((first, last)) => (number(first)?, number(last)?),
            None => (number(range)?, if step.is_some() { most } else { number(range)? }),
        };
        let values = (first..=last).step_by(step.unwrap_or(1) as usize).filter(|value| *value >= least);
        set |= values.fold(0, |bits, value| bits | 1 << value);
    }
    (set != 0).then_some(set)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRICT: Dialect =
        Dialect { steps_from_zero: true, seven_is_sunday: false, either_day_matches: false, reads_names: false };

    #[test]
    fn the_monthly_form_is_always_rarer() {
        let cases = [
            ("30 15,9 1/2 * *", Some("30 9 1 * *")),
            ("*/15 */6 * * 1-5", Some("0 0 1 * *")),
            ("05 08 1,15 * *", Some("5 8 1 * *")),
            ("0 9 * * MON-FRI", Some("0 9 1 * *")),
            ("0 9 15 * *", None),
            ("0 9 1 1,7 *", None),
            ("0 9 1-7 * 1", Some("0 9 1 * *")),
            ("0 9 * * 7", None),
        ];
        for (schedule, monthly) in cases {
            assert_eq!(Cron::parse(schedule, STRICT).unwrap().monthly().as_deref(), monthly, "{schedule}");
        }
        for not_cron in ["workflow_dispatch", "", "61 0 * * *", "0 0 * * * *", "*/0 0 * * *"] {
            assert_eq!(Cron::parse(not_cron, STRICT), None);
        }
    }
}
