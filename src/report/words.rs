//! The report's sentences: the answer, the case of each tracker, and what the figures rest on.

use std::collections::BTreeSet;

use super::phrase::{Phrase, code, codes};
use super::row::{Role, Row};
use super::tracking::{Signal, Tracking};
use super::{Report, in_role};
use crate::checks::verdict::demotion::ToMonthly;
use crate::checks::verdict::ledger::Status;
use crate::checks::verdict::state::PATH;
use crate::fleet::aeon::{COUNTS_FILE, SCHEDULE_FILE, USAGE_FILE};
use crate::fleet::{Basis, Price, PriceSource};
use crate::formats::date::Date;
use crate::formats::text::{counted, list, rounded};

pub fn headline(report: &Report) -> String {
    let (all, uncited) = (report.trackers().len(), report.uncited.len());
    let cited = in_role(&report.skills, Role::Cited).count();
    let share = |part: usize| format!("{part} of {} {}", counted(all, "tracker"), if part == 1 { "is" } else { "are" });
    let so_far = if first_verdict(report).is_some() { " so far" } else { "" };
    match report.totals.demotion_saves_usd {
        _ if all == 0 => "No tracker is under review.".to_owned(),
        _ if cited + uncited == 0 => "No tracker has had a chance to be cited yet.".to_owned(),
        _ if cited == all => "Every tracker is cited.".to_owned(),
        _ if uncited == 0 => format!("{} cited, and the rest cannot be judged yet.", share(cited)),
        Some(saved) => format!("{} uncited{so_far}. Demotion would save about {saved} a month.", share(uncited)),
        None => format!("{} uncited{so_far}.", share(uncited)),
    }
}

/// The earliest Verdict Bar of the uncited trackers, if all of them still have time.
fn first_verdict(report: &Report) -> Option<Date> {
    let trackers = in_role(&report.skills, Role::Uncited).filter_map(|row| row.tracker.as_ref());
    let bars = trackers.map(|tracker| tracker.verdict_bar.filter(|_| tracker.status != Status::Demote));
    bars.min().flatten().filter(|bar| *bar > report.date)
}

/// What the headline rests on.
pub fn lead(report: &Report) -> Phrase {
    let totals = &report.totals;
    let period = report.weeks.first().zip(report.weeks.last()).map(|(first, last)| {
        let (articles, weeks) = (counted(report.articles_scanned, "outward article"), report.weeks.len());
        format!("Searched {articles} and replayed {}, {first} to {last}.", counted(weeks, "weekly run"))
    });
    let cost = totals.usd_a_month.map(|all| match totals.uncited_usd_a_month {
        Some(uncited) => format!("The fleet costs about **{all}** a month, **{uncited}** of it on uncited trackers."),
        None => format!("The fleet costs about **{all}** a month."),
    });
    let early = first_verdict(report).map(|bar| format!("No demotion is due before {bar}."));
    let unknown = unpriced(in_role(&report.skills, Role::Uncited)).len();
    let unknown = (unknown > 0 && cost.is_some())
        .then(|| format!("The cost of {} is not known.", counted(unknown, "uncited tracker")));
    let (file, init) = (code(PATH), code("signal-verdict init"));
    let source = match report.trackers().is_empty() {
        true => Some(format!("There is no {file}, and {init} would find no tracker.")),
        false => report.suggested.then(|| {
            format!(
                "There is no tracker file, so these trackers and their keywords are a **suggestion**; {init} writes it."
            )
        }),
    };
    Phrase::of_sentences([
        period.filter(|_| !report.trackers().is_empty()),
        early,
        cost,
        unknown,
        dearest(report),
        source,
    ])
}

/// Where the money goes, if not to a tracker.
fn dearest(report: &Report) -> Option<String> {
    let priced = report.skills.iter().filter_map(|row| Some((row, row.monthly.usd_a_month.filter(|usd| usd.0 > 0.0)?)));
    let (row, usd) = priced.max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0)).filter(|(row, _)| row.tracker.is_none())?;
    Some(format!("The dearest skill, {}, is not a tracker and costs {usd}.", code(&row.name)))
}

/// Whether a tracker's case needs a reader's attention.
pub fn is_notable(row: &Row) -> bool {
    row.tracker.as_ref().is_some_and(|tracker| tracker.signal != Signal::Cited || tracker.status == Status::Demote)
}

/// What was found of a tracker, where it stands, and for an uncited one what a demotion would do.
pub fn case(row: &Row, tracker: &Tracking, today: Date) -> Phrase {
    let chances = counted(tracker.chances, "article");
    let last = tracker.last_citation.map(|day| day.to_string()).unwrap_or_default();
    let found = match tracker.signal {
        Signal::Cited => format!("Cited in {} of {chances}, last on {last}.", tracker.citations.len()),
        Signal::Uncited => format!("Not cited in {chances}."),
        Signal::Lapsed => format!("Not cited since {last}, which is longer than the rolling window."),
        Signal::OnRecord => {
            "The tracker file counts citations that today's articles and keywords do not show.".to_owned()
        }
        Signal::NoKeywords => "It has no keywords, so it is skipped.".to_owned(),
        Signal::NoArticles => "No outward article has appeared in its time.".to_owned(),
    };
    let effect = (row.role == Role::Uncited && !tracker.pinned).then(|| demotion(row));
    Phrase::of_sentences([Some(found), standing(row, tracker, today), effect, other_uses(tracker)])
}

fn standing(row: &Row, tracker: &Tracking, today: Date) -> Option<String> {
    let waits = tracker.verdict_bar.filter(|bar| *bar > today && row.role == Role::Uncited);
    Some(match (tracker.spared, waits) {
        _ if tracker.pinned => "It is pinned, so it is never demoted.".to_owned(),
        _ if tracker.demotion_declined => "Its demotion was declined.".to_owned(),
        (_, Some(bar)) if tracker.status != Status::Demote => format!("It has until {bar}."),
        (Some(reason), _) if tracker.status != Status::Demote => format!("It is spared: {reason}."),
        _ if tracker.backtest_status != tracker.status && tracker.signal != Signal::NoKeywords => {
            format!("The tracker file says {}; the backtest gives {}.", tracker.status, tracker.backtest_status)
        }
        _ => return None,
    })
}

pub fn demotion(row: &Row) -> String {
    let chained = row.monthly.chained_runs_a_month;
    let edit = match (&row.demotion, row.monthly.demotion_saves_usd) {
        (ToMonthly::Edit { .. }, Some(saved)) => format!("Running it monthly would save about **{saved}** a month."),
        (ToMonthly::Edit { .. }, None) => {
            format!("Running it monthly would save {} runs a month.", rounded(row.monthly.runs_a_month - chained - 1.0))
        }
        (ToMonthly::Note(reason), _) => format!("A demotion would save nothing: {reason}."),
    };
    if chained == 0.0 {
        return edit;
    }
    let cost = row.cost.of_runs(chained).map(|cost| format!(" (about {cost})")).unwrap_or_default();
    format!("{edit} Chains run it {} times a month{cost}, which no demotion stops.", rounded(chained))
}

fn other_uses(tracker: &Tracking) -> Option<String> {
    let uses = tracker.other_uses.as_ref()?;
    let kinds = [
        uses.delivers_by_chat.then(|| "it delivers by chat".to_owned()),
        (!uses.readers.is_empty()).then(|| format!("its output is named by {}", codes(&uses.readers))),
        (!uses.chains.is_empty()).then(|| format!("it is part of the chain {}", codes(&uses.chains))),
    ];
    let kinds: Vec<String> = kinds.into_iter().flatten().collect();
    (!kinds.is_empty()).then(|| format!("It may have other uses: {}.", kinds.join("; ")))
}

/// How far the figures can be trusted.
pub fn notes(report: &Report) -> Vec<Phrase> {
    let has_basis = |basis| report.skills.iter().any(|row| row.cost.runs.basis == basis && row.cost.runs.recorded > 0);
    let is_past = report.skills.iter().any(|row| row.cost.runs.basis == Basis::Prorated);
    let (counter, left_out) = (code(COUNTS_FILE), unpriced(&report.skills));
    let unknown: Vec<_> = report.prices.iter().filter(|(_, price)| price.is_none()).map(|(model, _)| model).collect();
    let notes = [
        Some(coverage(report)),
        price_dates(report),
        (!unknown.is_empty()).then(|| {
            let key = code("report.prices");
            format!("No price is known for {}, so those runs show tokens only, and + marks dollars that leave them out. Set one under {key}.", codes(unknown))
        }),
        (!left_out.is_empty() && report.totals.usd_a_month.is_some()).then(|| {
            format!("Monthly totals leave out {} with no priced run: {}.", counted(left_out.len(), "scheduled skill"), codes(left_out))
        }),
        has_basis(Basis::Rows).then(|| format!("Runs marked + have no count in {counter}, so only the recorded ones are known.")),
        is_past.then(|| {
            format!("{counter} has only totals, which go past {}: runs marked ≈ are cut in proportion to the recorded ones. Schedules are those in the file now.", report.date)
        }),
        report.skills.iter().any(|row| row.judgments.is_some()).then(|| {
            "Applied counts the judged sessions that applied the skill. It is advice, and changes no verdict.".to_owned()
        }),
    ];
    notes.into_iter().flatten().map(Phrase).collect()
}

fn coverage(report: &Report) -> String {
    let Some(since) = report.runs_since else {
        return format!("No run is recorded in {}, so tokens and dollars are not known.", code(USAGE_FILE));
    };
    format!(
        "Tokens are recorded for {} of {} runs since {since}. Tokens and Spent are a skill's mean recorded run times its real number of runs. \
         Monthly figures are its mean on the model that it uses now, times the runs that {} schedules.",
        report.totals.recorded_runs,
        report.totals.runs,
        code(SCHEDULE_FILE)
    )
}

fn price_dates(report: &Report) -> Option<String> {
    let sources: BTreeSet<String> = report.prices.values().flatten().map(price_source).collect();
    let sources: Vec<String> = sources.into_iter().collect();
    (!sources.is_empty())
        .then(|| format!("Prices: {}. A subscription or a gateway may charge otherwise.", list(&sources)))
}

pub fn price_source(price: &Price) -> String {
    let source = match price.source {
        PriceSource::BuiltIn => "Anthropic's API list",
        PriceSource::Settings => "your settings",
    };
    price.as_of.map_or_else(|| source.to_owned(), |day| format!("{source} as of {day}"))
}

/// The skills that will run at a cost that is not known.
fn unpriced<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<&'a str> {
    let unknown = rows.into_iter().filter(|row| row.is_scheduled() && row.monthly.usd_a_month.is_none());
    unknown.map(|row| row.name.as_str()).collect()
}
