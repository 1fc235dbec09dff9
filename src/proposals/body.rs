//! The text of a pull request: the case for it, in one screen.

use std::collections::BTreeSet;

use super::Inputs;
use crate::assess::StaleComment;
use crate::fleet::{Audience, Prices};
use crate::formats::date::Period;
use crate::formats::markdown::escape::{self, code};
use crate::formats::markdown::labelled_table;
use crate::formats::name::JobName;
use crate::formats::text::{compact, counted, list, list_with_more, rounded, shorten};
use crate::settings;
use crate::trackers::demotion::{Demotion, Stage, Step, ToMonthly};
use crate::trackers::file::PATH;
use crate::trackers::ledger::Tracker;
use crate::usage::{Dependents, Place, Use, UseKind};
use crate::weekly::render::article_link;

const MOST_KEYWORDS: usize = 20;
const MOST_FAMILIES: usize = 12;
const MOST_MISSES: usize = 3;
const MOST_USES: usize = 3;
const MOST_DEPENDENTS: usize = 12;

pub fn render(
    inputs: Inputs<'_>,
    tracker: &Tracker,
    demotion: &Demotion,
    step: Step,
    stale: Option<StaleComment>,
) -> String {
    let name = &tracker.name;
    let file = inputs.survey.fleet.jobs.schedule(name).map_or("", |schedule| schedule.file.as_str());
    let parts = match step {
        Step::Demote => {
            let trial = inputs.week().trial(tracker);
            vec![
                format!(
                    "No outward article has cited `{name}`{}. This changes its `schedule` in `{file}`, and nothing else.",
                    since(trial)
                ),
                facts(inputs, tracker, demotion, trial),
                stale.as_ref().map(StaleComment::in_markdown).unwrap_or_default(),
                nearest_misses(inputs, name, trial),
                dependents(inputs, name),
                your_call(name, "run it monthly. If it is cited again, another pull request restores today's schedule"),
            ]
        }
        Step::Disable => vec![
            format!(
                "`{name}` was demoted on {}, and three more months have passed with no citation. This sets its `enabled` to `false` in `{file}`, and nothing else.",
                demotion.since
            ),
            facts(inputs, tracker, demotion, None),
            nearest_misses(inputs, name, Some(Period::until(inputs.repo.today))),
            dependents(inputs, name),
            your_call(name, "stop running it"),
        ],
        Step::Restore => {
            let reason = if inputs.is_pinned(name) {
                " is pinned".to_owned()
            } else {
                format!(" passes again{}", latest_citation(inputs, name).unwrap_or_default())
            };
            let schedule = match &demotion.to_monthly {
                ToMonthly::Edit { from, .. } => format!("- Its schedule goes back to {}.\n", code(from)),
                ToMonthly::Note(_) => String::new(),
            };
            let enabled =
                if demotion.stage(Step::Disable) == Some(Stage::Done) { "- It is enabled again.\n" } else { "" };
            vec![
                format!("`{name}`{reason}. This undoes its demotion of {} in `{file}`.", demotion.since),
                format!("{schedule}{enabled}").trim_end().to_owned(),
                "**Merge** to restore it. **Close** to leave it as it is: this will not be proposed again.".to_owned(),
            ]
        }
    };
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// `: it is cited in ARTICLE, EXCERPT`, of the last article that did.
pub fn latest_citation(inputs: Inputs<'_>, name: &JobName) -> Option<String> {
    let best = inputs.survey.citations(name, Period::until(inputs.repo.today)).last()?;
    Some(format!(
        ": it is cited in {}, {}",
        article_link(inputs.repo.web.as_ref(), best),
        code(&shorten(&best.excerpt, 200))
    ))
}

fn since(trial: Option<Period>) -> String {
    trial
        .filter(|trial| trial.from > crate::formats::date::Date::MIN)
        .map(|trial| format!(" since {}", trial.from))
        .unwrap_or_default()
}

fn facts(inputs: Inputs<'_>, tracker: &Tracker, demotion: &Demotion, trial: Option<Period>) -> String {
    let (name, mut rows) = (&tracker.name, Vec::new());
    if let Some(trial) = trial {
        let chances: Vec<_> = inputs.survey.chances(name, trial).collect();
        let from =
            tracker.first_run.map_or_else(|| chances.first().map_or(trial.to, |article| article.date), |_| trial.from);
        rows.push(("Period", format!("{from} to {}", trial.to)));
        rows.push(("Searched", counted(chances.len(), "outward article")));
        rows.extend(left_out(inputs, trial).map(|families| ("Left out by the settings", families)));
    }
    rows.push(("Weeks cited", format!("{} of {}", tracker.standing.citation_weeks, tracker.standing.total_weeks)));
    let keywords: Vec<String> = tracker.keywords.iter().map(|keyword| code(&shorten(keyword, 80))).collect();
    let traced = "none; articles were traced to its output";
    rows.push((
        "Keywords",
        if keywords.is_empty() { traced.to_owned() } else { list_with_more(&keywords, MOST_KEYWORDS) },
    ));
    let schedule = inputs.survey.fleet.jobs.schedule(name);
    let (current, cron) = schedule.map_or(("", None), |schedule| (&schedule.text, schedule.crons.first()));
    let runs = |text: &str| cron.and_then(|cron| cron.sibling(text)).map_or(0.0, |cron| cron.runs_a_month());
    let after = match &demotion.to_monthly {
        ToMonthly::Edit { to, .. } if demotion.awaits(Step::Demote) => {
            rows.push(("Schedule", format!("{} → {}", code(current), code(to))));
            runs(to)
        }
        _ => 0.0,
    };
    rows.push(("Runs a month", format!("{} → {}", rounded(runs(current)), rounded(after))));
    rows.extend(cost(inputs, name, runs(current) - after));
    labelled_table(rows)
}

/// A new kind of essay that `articles.outward` does not list would otherwise go unnoticed.
fn left_out(inputs: Inputs<'_>, trial: Period) -> Option<String> {
    let articles = inputs.survey.fleet.archive.articles.iter().filter(|article| trial.contains(article.date));
    let excluded = articles.filter(|article| article.audience == Audience::Excluded);
    let families: BTreeSet<&str> = excluded.map(|article| article.family.as_str()).collect();
    let pattern = |family: &&str| code(format!("{}-DATE", shorten(family, 60)).trim_start_matches('-'));
    (!families.is_empty()).then(|| list_with_more(&families.iter().map(pattern).collect::<Vec<_>>(), MOST_FAMILIES))
}

/// The rows on what it costs, and on what `fewer_runs` a month would save. There are none without records.
fn cost(inputs: Inputs<'_>, name: &JobName, fewer_runs: f64) -> Vec<(&'static str, String)> {
    let prices = Prices::new(&inputs.repo.settings.report);
    let cost = inputs.survey.cost(name, &prices);
    let Some(used) = cost.current() else { return Vec::new() };
    let model = code(&shorten(&used.model, 80));
    let Some(price) = prices.get(&used.model) else {
        let tokens = compact(used.tokens.total() / used.runs);
        return vec![("Cost", format!("about {tokens} tokens a run on {model}, whose price is not known"))];
    };
    let Some((each, due)) = cost.usd_a_run.zip(cost.of_runs(1.0)) else { return Vec::new() };
    if due.0 == 0.0 && each.0 > 0.0 {
        return vec![("Cost", format!("nothing now, since it has stopped (it was about {each} a run)"))];
    }
    let (own, chained) = inputs.survey.fleet.jobs.runs_a_month(name);
    let dated = price.as_of.map_or_else(|| "your prices".to_owned(), |day| format!("the prices of {day}"));
    let left = if chained > 0.0 { format!("; chains go on spending {}", due.times(chained)) } else { String::new() };
    let monthly = due.times(own + chained);
    let basis = format!("{each} a run, the mean of {}, on {model} at {dated}", counted(cost.recent_runs, "recent run"));
    vec![
        ("Cost", format!("about {monthly} a month ({basis})")),
        ("Saving", format!("**about {} a month**{left}", due.times(fewer_runs))),
    ]
}

fn nearest_misses(inputs: Inputs<'_>, name: &JobName, period: Option<Period>) -> String {
    let Some(period) = period else { return String::new() };
    let mut misses: Vec<_> = inputs.survey.evidence(name, period).iter().filter(|evidence| !evidence.counted).collect();
    misses.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    if misses.is_empty() {
        return "**Nearest misses:** none. No keyword, and no fact from its output, came up.".to_owned();
    }
    let line = |miss: &&crate::usage::citations::Sighting| {
        format!(
            "\n- {}: {} — {}",
            article_link(inputs.repo.web.as_ref(), miss),
            code(&shorten(&miss.excerpt, 160)),
            escape::inert(&miss.why)
        )
    };
    let lines: String = misses.iter().take(MOST_MISSES).map(line).collect();
    format!(
        "**Nearest misses**, too weak to count (`signal-verdict explain {name}` shows all {}):{lines}\n\n\
         If one is a citation, add `- {name}: credit ARTICLE` under `## Corrections` in `{PATH}`.",
        misses.len()
    )
}

fn dependents(inputs: Inputs<'_>, name: &JobName) -> String {
    let Dependents { chains, readers, delivers_by_chat } = Dependents::of(name, &inputs.survey.fleet);
    let quoted = |names: &[JobName]| names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>();
    let chains = match chains.as_slice() {
        [] => "No chain runs it.".to_owned(),
        chains => format!("Chains that run it, which this edit does not stop: {}.", list(&quoted(chains))),
    };
    let readers = match readers.as_slice() {
        [] => "No scheduled job names its output.".to_owned(),
        readers => {
            format!("Scheduled jobs that name its output: {}.", list_with_more(&quoted(readers), MOST_DEPENDENTS))
        }
    };
    let chat = if delivers_by_chat {
        "It also delivers by chat, so someone may read it there."
    } else {
        "It shows no sign of delivering by chat."
    };
    format!("**Other uses**{}\n- {chains}\n- {readers}\n- {chat}", uses_seen(inputs, name))
}

/// The latest times that a person acted on its output, or that it was reused.
fn uses_seen(inputs: Inputs<'_>, name: &JobName) -> String {
    let all = inputs.jobs.jobs.get(name).into_iter().flat_map(|job| &job.usage.uses);
    let seen: Vec<&Use> = all.filter(|found| matches!(found.kind, UseKind::Person | UseKind::Reuse)).collect();
    let line = |found: &&Use| {
        let address = match &found.place {
            Place::Url(url) => Some(url.clone()),
            Place::File { path, line, .. } => inputs.repo.web.as_ref().map(|web| web.file(path, *line)),
        };
        let place = code(&found.place.to_string());
        let place = address.map_or(place.clone(), |address| format!("[{place}]({})", escape::url(&address)));
        format!("\n- **Used** on {}, in {place}: {}", found.date, code(&shorten(&found.why, 200)))
    };
    let more = (seen.len() > MOST_USES)
        .then(|| format!("\n- And {} more, which `signal-verdict explain {name}` shows.", seen.len() - MOST_USES));
    seen.iter().rev().take(MOST_USES).map(line).chain(more).collect()
}

fn your_call(name: &JobName, effect: &str) -> String {
    format!(
        "**Your call**\n- **Merge** to {effect}.\n- **Close** to decline. This will not be reopened.\n\
         - **Pin** it so that it is never demoted: add `trackers: {{ {name}: {{ pinned: true }} }}` to `{}`.",
        settings::PATH
    )
}
