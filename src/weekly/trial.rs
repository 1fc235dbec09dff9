//! The case against an uncited tracker, for its pull request.

use std::collections::BTreeSet;

use crate::document::{Block, Document, Phrase, codes, phrase, quote, text};
use crate::fleet::Audience;
use crate::formats::date::Period;
use crate::formats::name::JobName;
use crate::formats::text::{counted, shorten};
use crate::proposals::{Proposal, Reason};
use crate::trackers::file::PATH;
use crate::trackers::show::article;
use crate::trackers::week::OpenWeek;
use crate::usage::Dependents;
use crate::verdict::Verdict;

const MOST_MISSES: usize = 3;

/// What was searched, and for what.
pub fn facts(verdict: &Verdict, proposal: &Proposal) -> Vec<(&'static str, Phrase)> {
    let Some(tracker) = verdict.ledger.tracker(&proposal.job).filter(|_| proposal.reason == Reason::Uncited) else {
        return Vec::new();
    };
    let mut rows = Vec::new();
    if let Some(trial) = trial(verdict, &tracker.name) {
        let chances: Vec<_> = verdict.evidence.chances(&tracker.name, trial).collect();
        let from = tracker.first_run.map_or_else(|| chances.first().map_or(trial.to, |it| it.date), |_| trial.from);
        rows.push(("Period", text(format!("{from} to {}", trial.to))));
        rows.push(("Searched", text(counted(chances.len(), "outward article"))));
        // A new kind of essay that `articles.outward` does not list would otherwise go unnoticed.
        let articles = verdict.evidence.fleet.archive.articles.iter();
        let excluded = articles.filter(|it| trial.contains(it.date) && it.audience == Audience::Excluded);
        let families: BTreeSet<String> = excluded.map(|it| format!("{}-DATE", shorten(&it.family, 60))).collect();
        let patterns = families.iter().map(|family| family.trim_start_matches('-'));
        rows.extend((!families.is_empty()).then(|| ("Left out by the settings", codes(patterns))));
    }
    rows.push((
        "Weeks cited",
        text(format!("{} of {}", tracker.standing.citation_weeks, tracker.standing.total_weeks)),
    ));
    let traced = tracker.keywords.is_empty().then_some("none; articles were traced to its output");
    rows.push(("Keywords", phrase![codes(tracker.keywords.iter().map(|it| shorten(it, 80))), traced]));
    rows
}

pub fn nearest_misses(verdict: &Verdict, name: &JobName) -> Document {
    let (mut document, period) =
        (Document::default(), trial(verdict, name).unwrap_or(Period::until(verdict.repo().today)));
    let mut misses: Vec<_> = verdict.evidence.evidence(name, period).iter().filter(|it| !it.counted).collect();
    misses.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    if misses.is_empty() {
        document.say("No keyword, and no fact from its output, came up.");
        return document;
    }
    let web = verdict.repo().web.as_ref();
    let lines = misses
        .iter()
        .take(MOST_MISSES)
        .map(|it| phrase![article(web, it), ": ", quote(&it.excerpt, 160), " — ", text(&it.why)]);
    let remedy = format!(
        "`signal-verdict explain {name}` shows all {}. If one is a citation, add `- {name}: credit ARTICLE` under `## Corrections` in `{PATH}`.",
        misses.len()
    );
    document.section("Nearest misses, too weak to count", [Block::list(lines), Block::Paragraph(text(remedy))]);
    document
}

/// `: it is cited in ARTICLE, EXCERPT`, of the last article that did.
pub fn latest_citation(verdict: &Verdict, name: &JobName) -> Option<Phrase> {
    let last = verdict.evidence.citations(name, Period::until(verdict.repo().today)).last()?;
    Some(phrase![": it is cited in ", article(verdict.repo().web.as_ref(), last), ", ", quote(&last.excerpt, 200)])
}

pub fn dependents(verdict: &Verdict, name: &JobName) -> [Phrase; 3] {
    let Dependents { chains, readers, delivers_by_chat } = Dependents::of(name, &verdict.evidence.fleet);
    let named = |lead: &str, names: &[JobName], none: &str| {
        if names.is_empty() { text(none) } else { phrase![lead, codes(names), "."] }
    };
    [
        named("Chains that run it, which this edit does not stop: ", &chains, "No chain runs it."),
        named("Scheduled jobs that name its output: ", &readers, "No scheduled job names its output."),
        text(if delivers_by_chat {
            "It also delivers by chat, so someone may read it there."
        } else {
            "It shows no sign of delivering by chat."
        }),
    ]
}

fn trial(verdict: &Verdict, name: &JobName) -> Option<Period> {
    OpenWeek::new(&verdict.ledger, &verdict.repo().settings, verdict.repo().today).trial(verdict.ledger.tracker(name)?)
}
