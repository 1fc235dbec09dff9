//! Five-field cron expressions, as Aeon's scheduler reads them.

use chrono::Datelike;

use crate::date::Date;

/// Each field is a set of values, one bit each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cron {
    minutes: u64,
    hours: u64,
    days: u64,
    months: u64,
    weekdays: u64,
    day_and_weekday_given: bool,
}

impl Cron {
    /// `None` for what is not cron, such as `workflow_dispatch` or `reactive`.
    pub fn parse(expression: &str) -> Option<Self> {
        let [minute, hour, day, month, weekday] = expression.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            minutes: field(minute, 0, 59)?,
            hours: field(hour, 0, 23)?,
            days: field(day, 1, 31)?,
            months: field(month, 1, 12)?,
            weekdays: field(weekday, 0, 7)?,
            day_and_weekday_given: day != "*" && weekday != "*",
        })
    }

    /// Runs in an average month. Forks disagree on whether a day and a weekday must both match;
    /// this takes the rarer reading, so that an edit based on it never adds runs.
    pub fn runs_a_month(&self) -> f64 {
        let has = |set: u64, value: u32| set >> value & 1 == 1;
        // Weekdays and leap years repeat every 28 years; four are enough unless both fields are given.
        let years: u32 = if self.day_and_weekday_given { 28 } else { 4 };
        let days = Date::from_ymd_opt(2001, 1, 1)
            .into_iter()
            .flat_map(|start| start.iter_days())
            .take(years as usize * 1461 / 4);
        let fires = |day: &Date| {
            has(self.months, day.month())
                && has(self.days, day.day())
                && has(self.weekdays, day.weekday().num_days_from_sunday())
        };
        let runs = days.filter(fires).count() as f64 * f64::from(self.minutes.count_ones() * self.hours.count_ones());
        runs / f64::from(years * 12)
    }

    /// `M H 1 * *` at the first minute and hour, or `None` if that would not run less often.
    pub fn monthly(&self) -> Option<String> {
        (self.runs_a_month() > 1.01)
            .then(|| format!("{} {} 1 * *", self.minutes.trailing_zeros(), self.hours.trailing_zeros()))
    }
}

fn field(text: &str, least: u32, most: u32) -> Option<u64> {
    let number = |text: &str| text.parse().ok().filter(|value| (least..=most).contains(value));
    let mut set = 0_u64;
    for part in text.split(',') {
        let (range, step) = match part.split_once('/') {
            Some((range, step)) => (range, Some(step.parse::<u32>().ok().filter(|step| *step > 0)?)),
            None => (part, None),
        };
        // `*/2` counts from zero even for days, so it means the even ones.
        let (first, last) = match range.split_once('-') {
            _ if range == "*" => (0, most),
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

    #[test]
    fn the_monthly_form_is_always_rarer() {
        let cases = [
            ("30 15,9 1/2 * *", Some("30 9 1 * *")),
            ("*/15 */6 * * 1-5", Some("0 0 1 * *")),
            ("05 08 1,15 * *", Some("5 8 1 * *")),
            ("0 9 15 * *", None),
            ("0 9 1 1,7 *", None),
            ("0 9 1-7 * 1", None),
            ("0 9 * * 7", None),
        ];
        for (schedule, monthly) in cases {
            assert_eq!(Cron::parse(schedule).unwrap().monthly().as_deref(), monthly, "{schedule}");
        }
        for not_cron in ["workflow_dispatch", "", "61 0 * * *", "0 0 * * * *", "*/0 0 * * *"] {
            assert_eq!(Cron::parse(not_cron), None);
        }
    }
}
