//! Five-field cron expressions.

use chrono::Datelike;

use crate::formats::date::Date;

/// Where schedulers read one expression differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// `*/2` means the even days, not the odd ones.
    pub steps_from_zero: bool,
    pub seven_is_sunday: bool,
    /// Where both a day and a weekday are given, one of them is enough.
    pub either_day_matches: bool,
}

/// Each field is a set of values, one bit each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cron {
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
        let field = |text, least, most| field(text, least, most, dialect);
        let weekdays = field(weekday, 0, 7)?;
        Some(Self {
            minutes: field(minute, 0, 59)?,
            hours: field(hour, 0, 23)?,
            days: field(day, 1, 31)?,
            months: field(month, 1, 12)?,
            weekdays: if dialect.seven_is_sunday { weekdays | weekdays >> 7 } else { weekdays },
            dialect,
            day_and_weekday_given: day != "*" && weekday != "*",
        })
    }

    /// Another expression, as this one's scheduler would read it.
    pub fn sibling(&self, expression: &str) -> Option<Self> {
        Self::parse(expression, self.dialect)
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

    /// Runs in an average month.
    pub fn runs_a_month(&self) -> f64 {
        // Weekdays and leap years repeat every 28 years; four are enough unless both fields are given.
        let years: u32 = if self.day_and_weekday_given { 28 } else { 4 };
        let days = Date::from_ymd_opt(2001, 1, 1).into_iter().flat_map(|start| start.iter_days());
        let runs: u32 = days.take(years as usize * 1461 / 4).map(|day| self.runs_on(day)).sum();
        f64::from(runs) / f64::from(years * 12)
    }

    /// `M H 1 * *` at the first minute and hour, or `None` if that would not run less often.
    pub fn monthly(&self) -> Option<String> {
        (self.runs_a_month() > 1.01)
            .then(|| format!("{} {} 1 * *", self.minutes.trailing_zeros(), self.hours.trailing_zeros()))
    }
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

    const STRICT: Dialect = Dialect { steps_from_zero: true, seven_is_sunday: false, either_day_matches: false };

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
            assert_eq!(Cron::parse(schedule, STRICT).unwrap().monthly().as_deref(), monthly, "{schedule}");
        }
        for not_cron in ["workflow_dispatch", "", "61 0 * * *", "0 0 * * * *", "*/0 0 * * *"] {
            assert_eq!(Cron::parse(not_cron, STRICT), None);
        }
    }
}
