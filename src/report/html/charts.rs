//! Charts, drawn with plain elements so that they follow the page's width and colours.

use maud::{Markup, html};

use crate::fleet::Dollars;
use crate::formats::date::Date;
use crate::report::row::{Role, Row};
use crate::report::{Report, in_role, monthly};

const STRIP_WEEKS: usize = 26;

const ROLES: [(Role, &str); 5] = [
    (Role::Uncited, "Uncited trackers"),
    (Role::Cited, "Cited trackers"),
    (Role::Untested, "Trackers not yet judged"),
    (Role::Writer, "Writers"),
    (Role::Other, "Other skills"),
];

/// The class that gives an element its role's colour.
pub fn tone(role: Role) -> &'static str {
    match role {
        Role::Uncited => "uncited",
        Role::Cited => "cited",
        Role::Untested => "untested",
        Role::Writer => "writer",
        Role::Other => "other",
    }
}

/// Where a month's money goes: a block for each skill, coloured by its role.
pub fn shares(report: &Report) -> Markup {
    let Some(all) = report.totals.usd_a_month.filter(|all| all.0 > 0.0) else { return html! {} };
    let paid = |usd: Option<Dollars>| usd.filter(|usd| usd.0 > 0.0);
    html! {
        figure {
            div.shares role="img" aria-label="Each skill's share of a month's cost" {
                @for row in &report.skills {
                    @if let Some(usd) = paid(row.monthly.usd_a_month) {
                        i class=(tone(row.role)) style=(width(usd.0, all.0)) title={ (row.name) ": " (usd) " a month" } {}
                    }
                }
            }
            figcaption.legend {
                @for (role, label) in ROLES {
                    @if let Some(usd) = paid(monthly(in_role(&report.skills, role))) {
                        span class=(tone(role)) { i {} (label) " " b { (usd) } " " (format!("{:.0}%", usd.0 / all.0 * 100.0)) }
                    }
                }
            }
        }
    }
}

/// A skill's monthly cost against the fleet's dearest.
pub fn cost_bar(row: &Row, dearest: f64) -> Markup {
    html! {
        @if let Some(usd) = row.monthly.usd_a_month.filter(|usd| usd.0 > 0.0) { (meter(usd.0, dearest)) }
    }
}

pub fn meter(value: f64, most: f64) -> Markup {
    html! { span.meter aria-hidden="true" { i style=(width(value, most)) {} } }
}

/// A square for each of the latest weeks.
pub fn strip(mondays: &[Date], weeks: &[Option<bool>]) -> Markup {
    html! {
        span.strip aria-hidden="true" {
            @for (monday, cited) in mondays.iter().zip(weeks).skip(weeks.len().saturating_sub(STRIP_WEEKS)) {
                @let (class, word) = mark(*cited);
                i class=(class) title={ "Week to " (monday) ": " (word) } {}
            }
        }
    }
}

pub fn strip_legend(mondays: &[Date]) -> Markup {
    let shown = &mondays[mondays.len().saturating_sub(STRIP_WEEKS)..];
    html! {
        @if let (Some(first), Some(last)) = (shown.first(), shown.last()) {
            p.legend {
                @for (class, word) in [Some(true), Some(false), None].map(mark) { span { span.strip { i class=(class) {} } (word) } }
                span { (first) " to " (last) }
            }
        }
    }
}

fn mark(cited: Option<bool>) -> (&'static str, &'static str) {
    match cited {
        Some(true) => ("hit", "cited"),
        Some(false) => ("miss", "uncited"),
        None => ("idle", "not counted"),
    }
}

fn width(part: f64, whole: f64) -> String {
    format!("width:{:.2}%", (part / whole * 100.0).clamp(0.0, 100.0))
}
