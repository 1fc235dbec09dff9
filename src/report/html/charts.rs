//! Charts, drawn with plain elements so that they follow the page's width and colours. An open row has their figures.

use maud::{Markup, html};

use super::words;
use crate::fleet::{Dollars, Outcome, WeekSpent};
use crate::formats::date::{Date, days_before};
use crate::report::{JobReport, Report};

const DAYS: u64 = 56;
const CITED_WEEKS: usize = 16;

/// A mark for each day, of its best run. Height tells the outcomes apart where colour does not.
pub fn days(job: &JobReport, today: Date) -> Markup {
    let days = days_before(today, DAYS - 1).iter_days().take_while(|day| *day <= today);
    let best = |day: Date| job.runs.iter().filter(|it| it.run.date == day).map(|it| it.run.outcome).min();
    let outcomes: Vec<Option<Outcome>> = days.map(best).collect();
    let count = |outcome: Outcome| {
        let days = outcomes.iter().filter(|best| **best == Some(outcome)).count();
        (days > 0).then(|| format!("{outcome} on {days}"))
    };
    let counts: Vec<String> = Outcome::ALL.into_iter().filter_map(count).collect();
    let label = if counts.is_empty() { "no run on any".to_owned() } else { counts.join(", ") };
    html! {
        span.runs role="img" aria-label={ (label) " of the last " (DAYS) " days" } {
            @for outcome in outcomes { i class=[outcome] {} }
        }
    }
}

/// The one scale of every job's weeks.
pub fn dearest_week(report: &Report) -> Option<f64> {
    let weeks = report.summaries().flat_map(|job| &job.spending.weeks);
    weeks.filter_map(|week| week.spent.usd).map(|usd| usd.0).reduce(f64::max).filter(|usd| *usd > 0.0)
}

pub fn weeks(weeks: &[WeekSpent], dearest: f64) -> Markup {
    html! {
        span.costs aria-hidden="true" {
            @for week in weeks {
                @match week.spent.usd.filter(|usd| usd.0 > 0.0) {
                    Some(usd) => i.paid style={ "height:" (percent(usd.0, dearest)) } {},
                    None => i {},
                }
            }
        }
    }
}

pub fn legend(today: Date, dearest_week: Option<f64>) -> Markup {
    html! {
        p.legend {
            @for outcome in Outcome::ALL { span { span.runs { i class=(outcome) {} } (outcome) } }
            span { (words(&format!("{} to {today}", days_before(today, DAYS - 1)))) }
            @if let Some(dearest) = dearest_week { span { (words(&format!("The tallest week is {}, as recorded", Dollars(dearest)))) } }
        }
    }
}

pub fn meter(value: f64, most: f64) -> Markup {
    html! { span.meter aria-hidden="true" { i style={ "width:" (percent(value, most)) } {} } }
}

/// A square for each of the latest weeks, filled where it was cited.
pub fn cited_weeks(weeks: &[Option<bool>]) -> Markup {
    html! {
        span.strip aria-hidden="true" {
            @for cited in &weeks[weeks.len().saturating_sub(CITED_WEEKS)..] {
                i class=[cited.map(|cited| if cited { "hit" } else { "miss" })] {}
            }
        }
    }
}

fn percent(part: f64, whole: f64) -> String {
    format!("{:.1}%", (part / whole * 100.0).clamp(0.0, 100.0))
}
