//! The verdict and the backtest as Markdown for a job summary.

use std::collections::BTreeMap;

use super::{Mark, article_link, latest, remark};
use crate::change::Web;
use crate::evidence::strongest;
use crate::fleet::Dollars;
use crate::formats::markdown::escape::{code, inert};
use crate::formats::name::JobName;
use crate::formats::text::{counted, shorten};
use crate::trackers::backtest::Backtest;
use crate::trackers::demotion::{Step, ToMonthly};
use crate::trackers::file::PATH;
use crate::trackers::ledger::{Ledger, Status};
use crate::trackers::week::Score;
use crate::weekly::Outcome;
use crate::weekly::Verdict;
use crate::weekly::monthly_cost::MonthlyCost;

const STRIP_WEEKS: usize = 12;

pub fn verdict(verdict: &Verdict) -> String {
    let trackers = match verdict.outcome {
        Outcome::Ok if !verdict.has_tracker_file => String::new(),
        Outcome::Seeded => format!("There was no tracker file, so `{PATH}` starts as a template.\n\n{}", next_steps()),
        Outcome::NoArticles => {
            "There are no articles yet, so no week was counted. If yours are not in `articles/` or `output/articles/`, \
                                name their folder under `articles.folders` in `.github/signal-verdict.yml`."
                .to_owned()
        }
        Outcome::Ok if verdict.trackers.is_empty() => format!("No tracker is under review yet.\n\n{}", next_steps()),
        Outcome::Ok => format!(
            "**{} of {}** trackers cited this week, {} demoted, {} scanned.{}\n\n{}",
            verdict.cited.len(),
            verdict.trackers.len(),
            verdict.demoted.len(),
            counted(verdict.articles_scanned, "article"),
            saving(verdict),
            table(&verdict.ledger, &verdict.trackers, &verdict.monthly_costs, verdict.web.as_ref())
        ),
    };
    let parts = [format!("## Signal verdict, {}", verdict.date), trackers, super::advice::markdown(verdict)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

pub fn backtest(backtest: &Backtest) -> String {
    format!(
        "## Backtest of {}\n\n{}\n",
        counted(backtest.weeks.len(), "week"),
        table(&backtest.ledger, &backtest.trackers, &BTreeMap::new(), None)
    )
}

fn next_steps() -> String {
    format!(
        "### What to do next\n\n\
         1. Under **Settings → Actions → General**, turn on **Allow GitHub Actions to create and approve pull requests**. \
         Every demotion is a pull request, and new repositories forbid them.\n\
         2. Fill in `{PATH}`: a deadline, and for each tracker a row and some keywords. \
         Or run this action once with `command: init`, which finds your trackers and proposes the file as a pull request.\n\
         3. Run this workflow again, or wait for Monday."
    )
}

fn saving(verdict: &Verdict) -> String {
    let savings =
        verdict.monthly_costs.iter().filter_map(|(name, monthly)| open_saving(name, monthly, &verdict.ledger));
    Dollars::total(savings)
        .map(|saved| format!(" The proposed changes would save about **{saved} a month**."))
        .unwrap_or_default()
}

/// What the change that awaits a decision would save.
fn open_saving(name: &JobName, monthly: &MonthlyCost, ledger: &Ledger) -> Option<Dollars> {
    match ledger.queue.get(name)?.open_step()? {
        (Step::Demote, _) => monthly.demotion_saves_usd,
        (Step::Disable, _) => monthly.disabling_saves_usd,
        (Step::Restore, _) => None,
    }
}

fn monthly_cost(name: &JobName, monthly: &MonthlyCost, ledger: &Ledger) -> Option<String> {
    let saved = open_saving(name, monthly, ledger).map(|saved| format!(" (save {saved})"));
    Some(format!("{}{}", monthly.usd_a_month?, saved.unwrap_or_default()))
}

/// It has a column for cost only where some cost is known.
fn table(
    ledger: &Ledger,
    scores: &[Score],
    monthly_costs: &BTreeMap<JobName, MonthlyCost>,
    web: Option<&Web>,
) -> String {
    let priced = monthly_costs.values().any(|monthly| monthly.usd_a_month.is_some());
    let if_priced = |cell: &str| if priced { cell.to_owned() } else { String::new() };
    let weeks = latest(&ledger.entries, STRIP_WEEKS);
    let row = |score: &Score| {
        let square = |entry| match Mark::of(&score.name, entry) {
            Mark::Cited => "🟩",
            Mark::Uncited => "⬜",
            Mark::NotCounted => "➖",
        };
        let strip: String = weeks.iter().map(square).collect();
        let evidence = strongest(&score.citations)
            .map(|best| format!("{}: {}", article_link(web, best), code(&shorten(&best.excerpt, 160))));
        let tally = format!("{}/{}", score.standing.citation_weeks, score.standing.total_weeks);
        let cost = monthly_costs.get(&score.name).and_then(|monthly| monthly_cost(&score.name, monthly, ledger));
        let cost = if_priced(&format!(" {} |", cost.as_deref().unwrap_or("–")));
        format!(
            "| `{}` | {} | {strip} | {tally} |{cost} {} |\n",
            score.name,
            status(score, ledger),
            evidence.unwrap_or_default()
        )
    };
    let legend = match (weeks.first(), weeks.last()) {
        (Some(first), Some(last)) => format!("🟩 cited, ⬜ uncited, ➖ not counted; {} to {}.", first.date, last.date),
        _ => String::new(),
    };
    format!(
        "| Tracker | Status | Week by week | Cited |{} Best evidence |\n|---|---|---|--:|{}---|\n{}\n{legend}{}",
        if_priced(" Cost a month |"),
        if_priced("--:|"),
        scores.iter().map(row).collect::<String>(),
        if_priced(" Costs are estimates; `signal-verdict report` shows the runs and prices behind them.")
    )
}

fn status(score: &Score, ledger: &Ledger) -> String {
    let remark = match ledger
        .queue
        .get(&score.name)
        .filter(|demotion| demotion.events.is_empty())
        .map(|demotion| &demotion.to_monthly)
    {
        Some(ToMonthly::Edit { from, to }) => Some(format!("{} → {}", code(from), code(to))),
        _ => remark(score, ledger).map(|remark| inert(&remark)),
    };
    let sign = match score.standing.status {
        Status::Pass => "✅",
        Status::Pending => "⏳",
        Status::Demote => "🔻",
    };
    format!("{sign} {}{}", score.standing.status, remark.map(|remark| format!(" ({remark})")).unwrap_or_default())
}
