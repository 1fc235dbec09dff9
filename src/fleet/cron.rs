//! Five-field cron expressions.

use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;

use crate::formats::date::{Date, Period, days_after, days_before};

const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Where schedulers read one expression differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// `*/2` means the even days, not the odd ones.
    pub steps_from_zero: bool,
    /// A run that is due sooner than this after the last is dropped.
    pub least_minutes_apart: u32,
    /// Where both a day and a weekday are given, one of them is enough.
    pub either_day_matches: bool,
    /// Whether every version of the scheduler reads `MON`, `JAN`, `08` and weekday 7. We do in any case.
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
    /// Without one, its times are in UTC.
    zone: Option<Tz>,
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
            minutes: thinned(field(minute, 0, 59)?, dialect.least_minutes_apart),
            hours: field(hour, 0, 23)?,
            days: field(day, 1, 31)?,
            months: field(&with_numbers(month, &MONTHS, 1), 1, 12)?,
            weekdays: (weekdays | weekdays >> 7) & 0x7f,
            dialect,
            zone: None,
            day_and_weekday_given: day != "*" && weekday != "*",
        })
    }

    pub(super) fn in_zone(self, zone: Option<Tz>) -> Self {
        Self { zone, ..self }
    }

    pub(super) fn zone(&self) -> Option<Tz> {
        self.zone
    }

    /// Another expression, as this one's scheduler would read it, and in the same time zone.
    pub fn sibling(&self, expression: &str) -> Option<Self> {
        Some(Self::parse(expression, self.dialect)?.in_zone(self.zone))
    }

    /// The same times, spelled so that every version of its scheduler reads them.
    pub fn portable(&self) -> Self {
        let sets = [self.minutes, self.hours, self.days, self.months, self.weekdays];
        let spelled = |(index, (text, set)): (usize, (&str, u64))| {
            let mut words = text.split([',', '-', '/']);
            let is_modern = |word: &str| word.contains(char::is_alphabetic) || word.len() > 1 && word.starts_with('0');
            let is_doubtful =
                words.any(|word| index == 4 && word == "7" || !self.dialect.reads_names && is_modern(word));
            if is_doubtful { as_field(values(set)) } else { text.to_owned() }
        };
        let fields: Vec<String> = self.fields().into_iter().zip(sets).enumerate().map(spelled).collect();
        Self { expression: fields.join(" "), ..self.clone() }
    }

    pub(super) fn fields(&self) -> [&str; 5] {
        let mut fields = self.expression.split(' ');
        std::array::from_fn(|_| fields.next().unwrap_or("*"))
    }

    /// Each hour and minute of a day on which it runs, in its own zone.
    pub(super) fn times(&self) -> impl Iterator<Item = (u32, u32)> {
        values(self.hours).flat_map(|hour| values(self.minutes).map(move |minute| (hour, minute)))
    }

    /// From Sunday, which is 0.
    pub(super) fn weekdays(&self) -> Vec<u32> {
        values(self.weekdays).collect()
    }

    /// Whether every version of its scheduler would start it.
    pub fn is_runnable(&self) -> bool {
        (self.dialect.reads_names || self.portable() == *self) && self.runs_a_month() > 0.0
    }

    pub(super) fn sample_days() -> impl Iterator<Item = Date> {
        Date::from_ymd_opt(2001, 1, 1).into_iter().flat_map(|start| start.iter_days())
    }

    /// The runs of a day in UTC.
    pub fn runs_on(&self, day: Date) -> u32 {
        self.zone.map_or_else(|| self.local_runs_on(day), |_| self.due_in(Period::new(day, day)).count() as u32)
    }

    pub(super) fn local_runs_on(&self, day: Date) -> u32 {
        let has = |set: u64, value: u32| set >> value & 1;
        let fires = self.both_ways(has(self.days, day.day()), has(self.weekdays, day.weekday().num_days_from_sunday()));
        (has(self.months, day.month()) & fires) as u32 * self.runs_a_day()
    }

    /// The days on which it runs, from those that its day and its weekday allow.
    fn both_ways(&self, by_day: u64, by_weekday: u64) -> u64 {
        if self.day_and_weekday_given && self.dialect.either_day_matches {
            by_day | by_weekday
        } else {
            by_day & by_weekday
        }
    }

    fn runs_a_day(&self) -> u32 {
        self.minutes.count_ones() * self.hours.count_ones()
    }

    /// The moments of `period` at which it is due, in order.
    pub fn due_in(&self, period: Period) -> impl Iterator<Item = DateTime<Utc>> {
        let margin = u64::from(self.zone.is_some());
        let local = self.local_moments(Period::new(days_before(period.from, margin), days_after(period.to, margin)));
        let mut latest = None;
        let moments = local.filter_map(|local| self.in_utc(local)).filter(move |at| period.contains(at.date_naive()));
        moments.filter(move |at| latest < Some(*at) && latest.insert(*at) == at)
    }

    /// As the clock on the wall of its zone shows them.
    pub(super) fn local_moments(&self, period: Period) -> impl Iterator<Item = NaiveDateTime> {
        let days = period.from.iter_days().take_while(move |day| *day <= period.to);
        let days = days.filter(|day| self.local_runs_on(*day) > 0);
        days.flat_map(|day| self.times().filter_map(move |(hour, minute)| day.and_hms_opt(hour, minute, 0)))
    }

    /// A time that summer time skips comes an hour later.
    fn in_utc(&self, local: NaiveDateTime) -> Option<DateTime<Utc>> {
        let Some(zone) = self.zone else { return Some(local.and_utc()) };
        let at = |local| zone.from_local_datetime(&local).earliest();
        Some(at(local).or_else(|| at(local.checked_add_signed(TimeDelta::hours(1))?))?.to_utc())
    }

    /// Runs in an average month.
    pub fn runs_a_month(&self) -> f64 {
        // Weekdays and leap years repeat every 28 years; four are enough unless both fields are given.
        let years: u32 = if self.day_and_weekday_given { 28 } else { 4 };
        let six_weeks = (0..6).fold(0, |days, week| days | self.weekdays << (7 * week));
        // From 2001, which starts on a Monday.
        let (mut days, mut weekday) = (0, 1);
        for year in 1..=years {
            for (month, length) in
                (1..).zip([31, 28 + u32::from(year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
            {
                let due = self.both_ways(self.days >> 1, six_weeks >> weekday) & ((1 << length) - 1);
                days += (self.months >> month & 1) as u32 * due.count_ones();
                weekday = (weekday + length) % 7;
            }
        }
        f64::from(days * self.runs_a_day()) / f64::from(years * 12)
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
    let without_least = |set: &u64| Some(set & set.wrapping_sub(1));
    std::iter::successors(Some(set), without_least).take_while(|set| *set != 0).map(u64::trailing_zeros)
}

fn thinned(minutes: u64, apart: u32) -> u64 {
    let is_far_enough = |kept: u64, minute: u32| kept == 0 || minute - kept.ilog2() >= apart;
    values(minutes).fold(0, |kept, minute| kept | u64::from(is_far_enough(kept, minute)) << minute)
}

/// Rising numbers as a field, such as `1-5` or `7,22`.
pub(super) fn as_field(numbers: impl IntoIterator<Item = u32>) -> String {
    let numbers: Vec<u32> = numbers.into_iter().collect();
    let part = |row: &[u32]| match row {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => row.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(part).collect::<Vec<_>>().join(",")
}

fn with_numbers(field: &str, names: &[&str], first: usize) -> String {
    let names = if field.contains(char::is_alphabetic) { names } else { &[] };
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
            // A week may end on Sunday, as in `SAT-SUN`.
            Some((first, "0")) if most == 7 && first != "0" => (number(first)?, 7),
            Some((first, last)) => (number(first)?, number(last)?),
            None => (number(range)?, if step.is_some() { most - u32::from(most == 7) } else { number(range)? }),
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
        Dialect { steps_from_zero: true, least_minutes_apart: 1, either_day_matches: false, reads_names: false };

    const GITHUB: Dialect =
        Dialect { steps_from_zero: false, least_minutes_apart: 5, either_day_matches: true, reads_names: true };

    #[test]
    fn what_we_write_is_read_by_every_version() {
        let cases = [
            ("0 9 * * 7", STRICT, "0 9 * * 0"),
            ("05 08 * JAN MON-FRI", STRICT, "5 8 * 1 1-5"),
            ("0 9 * * SAT-SUN", STRICT, "0 9 * * 0,6"),
            ("0 9 * * 5-7", GITHUB, "0 9 * * 0,5,6"),
            ("7 07 7 * MON", GITHUB, "7 07 7 * MON"),
        ];
        for (typed, dialect, written) in cases {
            let cron = Cron::parse(typed, dialect).unwrap();
            assert_eq!(cron.portable(), Cron::parse(written, dialect).unwrap());
        }
    }

    #[test]
    fn a_months_runs_are_those_of_the_calendar() {
        for text in ["0 9 * * *", "0 9,12 29-31 * *", "0 9 * 2,3 1-5", "0 9 13 * 5", "0 9 */2 1-6 0,6", "0 9 30 2 *"] {
            for cron in [STRICT, GITHUB].map(|dialect| Cron::parse(text, dialect).unwrap()) {
                let years = if cron.day_and_weekday_given { 28 } else { 4 };
                let runs: u32 = Cron::sample_days().take(years * 1461 / 4).map(|day| cron.runs_on(day)).sum();
                assert_eq!(cron.runs_a_month(), f64::from(runs) / (years * 12) as f64, "{text}");
            }
        }
    }

    #[test]
    fn runs_keep_the_schedulers_least_distance() {
        let day = Date::from_ymd_opt(2026, 1, 1).unwrap();
        let runs = |text, dialect| Cron::parse(text, dialect).unwrap().runs_on(day);
        assert_eq!([runs("* * * * *", GITHUB), runs("*/7 1 * * *", GITHUB), runs("* * * * *", STRICT)], [288, 9, 1440]);
    }

    #[test]
    fn a_zone_moves_the_moments_and_follows_summer_time() {
        let due = |text, zone, from, to| {
            let day = |day| Date::from_ymd_opt(2026, 3, day).unwrap();
            let cron = Cron::parse(text, GITHUB).unwrap().in_zone(Some(zone));
            cron.due_in(Period::new(day(from), day(to))).map(|at| at.format("%a %R").to_string()).collect::<Vec<_>>()
        };
        assert_eq!(due("0 6 * * 1", Tz::Asia__Seoul, 1, 7), ["Sun 21:00"]);
        assert_eq!(due("30 2 * * *", Tz::America__New_York, 7, 9), ["Sat 07:30", "Sun 07:30", "Mon 06:30"]);
        assert_eq!(due("0 2,3 * * *", Tz::America__New_York, 8, 8), ["Sun 07:00"]);
    }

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
            ("0 9 * * 7", Some("0 9 1 * *")),
        ];
        for (schedule, monthly) in cases {
            assert_eq!(Cron::parse(schedule, STRICT).unwrap().monthly().as_deref(), monthly, "{schedule}");
        }
        for not_cron in ["workflow_dispatch", "", "61 0 * * *", "0 0 * * * *", "*/0 0 * * *"] {
            assert_eq!(Cron::parse(not_cron, STRICT), None);
        }
    }
}
