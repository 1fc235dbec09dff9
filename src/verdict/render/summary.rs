//! The verdict and the backtest as Markdown for a job summary.

use super::{Mark, article_link, latest, remark};
use crate::change::Web;
use crate::markdown::escape::{code, inert};
use crate::text::{counted, shorten};
use crate::verdict::backtest::Backtest;
use crate::verdict::ledger::{Ledger, Status};
use crate::verdict::queue::Advice;
use crate::verdict::state::PATH;
use crate::verdict::survey::strongest;
use crate::verdict::week::Score;
use crate::verdict::{Outcome, Verdict};

const STRIP_WEEKS: usize = 12;

pub fn verdict(verdict: &Verdict) -> String {
    let body = match verdict.outcome {
        Outcome::Seeded => format!("There was no tracker file, so `{PATH}` starts as a template.\n\n{}", next_steps()),
        Outcome::NoArticles => {
            "There are no articles yet, so no week was counted. If yours are not in `articles/` or `output/articles/`, \
                                name their folder under `articles.folders` in `.github/signal-verdict.yml`."
                .to_owned()
        }
        Outcome::Ok if verdict.trackers.is_empty() => format!("No tracker is under review yet.\n\n{}", next_steps()),
        Outcome::Ok => format!(
            "**{} of {}** trackers cited this week, {} demoted, {} scanned.\n\n{}",
            verdict.cited.len(),
            verdict.trackers.len(),
            verdict.demoted.len(),
            counted(verdict.articles_scanned, "article"),
            table(&verdict.ledger, &verdict.trackers, verdict.web.as_ref())
        ),
    };
    format!("## Signal verdict, {}\n\n{body}\n", verdict.date)
}

pub fn backtest(backtest: &Backtest) -> String {
    format!(
        "## Backtest of {}\n\n{}\n",
        counted(backtest.weeks.len(), "week"),
        table(&backtest.ledger, &backtest.trackers, None)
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

fn table(ledger: &Ledger, scores: &[Score], web: Option<&Web>) -> String {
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
        format!(
            "| `{}` | {} | {strip} | {tally} | {} |\n",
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
        "| Tracker | Status | Week by week | Cited | Best evidence |\n|---|---|---|--:|---|\n{}\n{legend}",
        scores.iter().map(row).collect::<String>()
    )
}

fn status(score: &Score, ledger: &Ledger) -> String {
    let remark = match ledger
        .queue
        .get(&score.name)
        .filter(|demotion| demotion.events.is_empty())
        .map(|demotion| &demotion.advice)
    {
        Some(Advice::Edit { from, to }) => Some(format!("{} → {}", code(from), code(to))),
        _ => remark(score, ledger).map(|remark| inert(&remark)),
    };
    let sign = match score.standing.status {
        Status::Pass => "✅",
        Status::Pending => "⏳",
        Status::Demote => "🔻",
    };
    format!("{sign} {}{}", score.standing.status, remark.map(|remark| format!(" ({remark})")).unwrap_or_default())
}
