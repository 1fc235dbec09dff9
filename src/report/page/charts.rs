//! Charts, which follow the page's width and colours. An open row has their figures.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use crate::assess::WeekSpent;
use crate::document::html::words;
use crate::fleet::{Dollars, Outcome};
use crate::formats::date::{Date, days_before};
use crate::formats::text::counted;
use crate::report::{JobReport, Report};

const DAYS: u64 = 56;
const CITED_WEEKS: usize = 16;

pub fn first_day(today: Date) -> Date {
    days_before(today, DAYS - 1)
}

/// A bar for each day's runs, a dot under each day of use, and a band behind the days of trouble.
pub fn days(job: &JobReport, today: Date) -> Markup {
    let position = |day: Date| (day - first_day(today)).num_days();
    let mut runs = BTreeMap::<i64, Vec<Outcome>>::new();
    job.runs.iter().for_each(|it| runs.entry(position(it.run.date)).or_default().push(it.run.outcome));
    let mut bars = BTreeMap::<Outcome, Vec<i64>>::new();
    for (at, outcomes) in runs.range(0..) {
        bars.entry(of_the_day(outcomes)).or_default().push(*at);
    }
    let uses: BTreeSet<i64> = job.uses.iter().map(|found| position(found.date)).filter(|at| *at >= 0).collect();
    let counts = bars.iter().map(|(outcome, days)| format!("{outcome} on {}", counted(days.len(), "day")));
    let counts: Vec<String> = counts.chain([format!("a use on {}", counted(uses.len(), "day"))]).collect();
    html! {
        svg.runs viewBox={ "0 0 " (DAYS) " 32" } preserveAspectRatio="none" role="img"
            aria-label={ "In the last " (DAYS) " days: " (counts.join(", ")) } {
            @if let Some(since) = job.trouble_since().map(|day| position(day).max(0)) {
                path class={ "trouble " (job.summary.output) } d=(format!("M{since} 0H{DAYS}V25H{since}z")) {}
            }
            path.axis d=(format!("M0 24H{DAYS}v1H0z")) {}
            @for (outcome, days) in &bars {
                path class=(outcome) d=(days.iter().map(|at| bar(*outcome, *at)).collect::<String>()) {}
            }
            @if !uses.is_empty() { path.uses d=(uses.iter().map(|at| format!("M{at}.4 29.5h0")).collect::<String>()) {} }
        }
    }
}

/// The best outcome, unless most of the day's runs went wrong: a rerun that mends a failure is no bad day.
fn of_the_day(outcomes: &[Outcome]) -> Outcome {
    let wrong = || outcomes.iter().copied().filter(|outcome| *outcome >= Outcome::Blocked);
    let shown = if 2 * wrong().count() > outcomes.len() { wrong().max() } else { outcomes.iter().copied().min() };
    shown.unwrap_or(Outcome::Quiet)
}

/// Its shape tells the outcomes apart where colour does not.
fn bar(outcome: Outcome, at: i64) -> String {
    let pieces: &[(u8, u8)] = match outcome {
        Outcome::Produced => &[(2, 22)],
        Outcome::Quiet => &[(19, 5)],
        Outcome::Unknown => &[(12, 2)],
        Outcome::Blocked => &[(12, 12)],
        Outcome::Failed => &[(2, 9), (15, 9)],
    };
    pieces.iter().map(|(top, height)| format!("M{at} {top}h.8v{height}h-.8z")).collect()
}

/// The one scale of every job's weeks.
pub fn dearest_week(report: &Report) -> Option<f64> {
    let weeks = report.assessments.iter().flat_map(|job| &job.spending.weeks);
    weeks.filter_map(|week| week.spent.usd).map(|usd| usd.0).reduce(f64::max).filter(|usd| *usd > 0.0)
}

/// A week that is not over is paler, so that it does not look like a fall.
pub fn weeks(weeks: &[WeekSpent], dearest: f64, today: Date) -> Markup {
    html! {
        span.costs aria-hidden="true" {
            @for week in weeks {
                @match week.spent.usd.filter(|usd| usd.0 > 0.0) {
                    Some(usd) => i.paid.unfinished[is_unfinished(week, today)] style={ "height:" (percent(usd.0, dearest)) } {},
                    None => i {},
                }
            }
        }
    }
}

pub fn is_unfinished(week: &WeekSpent, today: Date) -> bool {
    week.monday > days_before(today, 6)
}

pub fn legend(today: Date, dearest_week: Option<f64>) -> Markup {
    html! {
        p.legend {
            span { (words(&format!("{} to {today}:", first_day(today)))) }
            @for outcome in Outcome::ALL {
                span {
                    svg.runs viewBox="0 2 .8 22" preserveAspectRatio="none" aria-hidden="true" { path class=(outcome) d=(bar(outcome, 0)) {} }
                    (outcome)
                }
            }
            span { i.dot {} "used" }
            @if let Some(dearest) = dearest_week {
                span { i.paid {} span { (words(&format!("a week's cost, up to {}", Dollars(dearest)))) } }
                span { i.paid.unfinished {} "this week so far" }
            }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::Outcome::{Blocked, Failed, Produced, Quiet};

    #[test]
    fn a_day_is_bad_when_most_of_its_runs_were() {
        assert_eq!(of_the_day(&[Failed, Produced]), Produced);
        assert_eq!(of_the_day(&[Quiet, Quiet, Produced]), Produced);
        assert_eq!(of_the_day(&[Produced, Failed, Failed]), Failed);
        assert_eq!(of_the_day(&[Blocked, Quiet, Blocked]), Blocked);
    }
}
