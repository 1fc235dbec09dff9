//! Fitting the citation weights to labelled pairs of tracker and article.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;

use super::regression::{Curve, Example, Regression, each_group_left_out};
use super::tally::Tally;
use super::{Fitted, Weight, table};
use crate::fleet::{Archive, Jobs};
use crate::formats::date::{Period, find_numeric};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::counted;
use crate::ledger::Tracker;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;
use crate::trackers::file::{self as state, TrackerFile};
use crate::usage::citations::score::{Signals, WEIGHTS, Weights};
use crate::usage::citations::{Keep, LEAD_DAYS, Search, Subject};

const REGRESSION: Regression = Regression { curve: Curve::Logistic, penalty: 1.0 };
/// How often the passage that stands for each pair is chosen again, by the weights so far.
const ROUNDS: usize = 8;
/// The most cited trackers are easy to judge and face no demotion, so the rest also get a figure of their own.
const EASY_TRACKERS: usize = 2;

#[derive(Deserialize)]
struct LabelledPair {
    tracker: JobName,
    article: RepoPath,
    label: Label,
}

#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Label {
    Cited,
    Passing,
    None,
}

/// One tracker and one article.
struct Pair {
    repository: String,
    tracker: JobName,
    is_cited: bool,
    passages: Vec<Signals>,
    /// As they would be if the tracker had no keywords.
    traces: Vec<Signals>,
}

/// Each of `labels` is `NAME.tsv`, with `NAME.tracked-skills.md` beside it and a folder `NAME` in `repositories`.
pub fn fit(repositories: &Path, labels: &[PathBuf]) -> anyhow::Result<Fitted> {
    let mut pairs = Vec::new();
    for labels in labels {
        pairs.extend(read_pairs(repositories, labels)?);
    }
    let figures = figures(&pairs);
    let fitted = weights_for(&pairs.iter().collect::<Vec<_>>());
    let weight = |((input, fitted), (_, shipped)): ((_, f32), (_, f32))| Weight {
        name: format!("{input:?}"),
        fitted: fitted.into(),
        shipped: shipped.into(),
    };
    let weights = fitted.into_iter().zip(WEIGHTS).map(weight).collect();
    Ok(Fitted { weights, figures })
}

fn figures(pairs: &[Pair]) -> Vec<String> {
    let mut rare = Vec::new();
    let figures_of = |others: &[&Pair], own: &[&Pair]| {
        let mut lines = summaries("shipped weights", own, &WEIGHTS).to_vec();
        if !others.is_empty() {
            lines.extend(summaries("fitted to the others", own, &weights_for(others)));
        }
        let mut trackers: Vec<_> = by_tracker(own, &WEIGHTS, with_keywords).into_iter().collect();
        trackers.sort_by_key(|(_, tally)| Reverse(tally.found + tally.missed));
        lines.extend(trackers.iter().map(|(name, tally)| match tally.found + tally.wrongly_found + tally.missed {
            0 => format!("{name}: never cited, by either side"),
            _ => format!("{name}: {tally}"),
        }));
        let is_rare = |pair: &&&Pair| trackers.iter().skip(EASY_TRACKERS).any(|(name, _)| pair.tracker == **name);
        rare.extend(own.iter().filter(is_rare).map(|pair| answer(pair, &WEIGHTS, with_keywords)));
        lines
    };
    let titled = |(name, lines): (String, Vec<String>)| lines.into_iter().map(move |line| format!("{name}, {line}"));
    let by_repository = each_group_left_out(pairs, |pair| pair.repository.clone(), figures_of);
    let together = format!("all but the {EASY_TRACKERS} most cited trackers of each: {}", Tally::of(rare));
    by_repository.into_iter().flat_map(titled).chain([together]).collect()
}

fn read_pairs(repositories: &Path, labels: &Path) -> anyhow::Result<Vec<Pair>> {
    let rows: Vec<LabelledPair> = table::read(labels)?;
    let repository = labels.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (mut dates, mut families) = (BTreeSet::new(), BTreeSet::new());
    for article in rows.iter().map(|row| row.article.as_str()) {
        let undated = || Problem::error(format!("`{article}` has no date in its name"), "label only such articles");
        let (date, span) = find_numeric(article).ok_or_else(|| undated().in_file(labels.display()))?;
        dates.insert(date);
        families.insert(format!("{}*", &article[..span.start]));
    }
    let period = dates.first().zip(dates.last()).map(|(from, to)| Period::new(*from, *to)).context("no labels")?;
    let settings: Settings = serde_json::from_value(serde_json::json!({ "articles": { "outward": families } }))?;
    let (root, trackers) = (repositories.join(&repository), labels.with_extension("tracked-skills.md"));
    anyhow::ensure!(root.is_dir(), "there is no folder {}", root.display());
    let trackers = std::fs::read(&trackers).with_context(|| format!("cannot read {}", trackers.display()))?;
    let snapshot = &Snapshot::on_disk(&root).with_file(RepoPath::fixed(state::PATH), trackers);
    let problems = &mut Problems::default();
    let ledger = TrackerFile::require(snapshot, &settings, problems)?.ledger;
    let jobs = &Jobs::load(snapshot, &settings, &ledger.names(), problems);
    let archive = &Archive::load(snapshot, &settings, jobs, period.with_lead(LEAD_DAYS), problems);
    problems.stop_on_error()?;
    let mut search = |keywords: fn(&Tracker) -> Vec<String>| {
        let subject = |tracker: &Tracker| Subject { keywords: keywords(tracker), ..tracker.subject() };
        let subjects = &ledger.trackers.iter().map(subject).collect::<Vec<_>>();
        Search { snapshot, jobs, archive, subjects, period, keep: Keep::EveryPassage }.run(problems)
    };
    let findings = [search(|tracker| tracker.keywords.clone()), search(|_| Vec::new())];
    let pair = |LabelledPair { tracker, article, label }: LabelledPair| {
        let [passages, traces] = findings.each_ref().map(|findings| {
            let evidence = findings.by_tracker.get(&tracker).into_iter().flatten().flat_map(|it| it.passages());
            evidence.filter(|it| it.article == article && !it.signals.is_hopeless()).map(|it| it.signals).collect()
        });
        Pair { repository: repository.clone(), tracker, is_cited: label == Label::Cited, passages, traces }
    };
    Ok(rows.into_iter().map(pair).collect())
}

/// Which of a pair's two lists of passages is judged.
type View = fn(&Pair) -> &[Signals];

fn with_keywords(pair: &Pair) -> &[Signals] {
    &pair.passages
}

fn without_keywords(pair: &Pair) -> &[Signals] {
    &pair.traces
}

/// A label is of a whole article, so its strongest passage stands for it, and which that is depends on the weights.
fn weights_for(pairs: &[&Pair]) -> Weights {
    (0..ROUNDS).fold(WEIGHTS.map(|(input, _)| (input, if input.is_kind() { 0.0 } else { 1.0 })), |mut weights, _| {
        let examples =
            pairs.iter().flat_map(|pair| [with_keywords, without_keywords].map(|view| example(pair, view, &weights)));
        let model = REGRESSION.fit(&examples.flatten().collect::<Vec<_>>());
        for ((input, weight), found) in weights.iter_mut().zip(model.weights) {
            *weight = (found + if input.is_kind() { model.bias } else { 0.0 }) as f32;
        }
        weights
    })
}

/// `None` where rules decide the pair, whatever the weights.
fn example(pair: &Pair, view: View, weights: &Weights) -> Option<Example> {
    view(pair).iter().all(|passage| passage.ruling() != Some(true)).then_some(())?;
    let weighed = view(pair).iter().filter(|passage| passage.ruling().is_none() && passage.lack_of_comparison() < 0.5);
    let (_, strongest) = weighed.map(|it| (it.log_odds(weights), it)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let inputs = weights.iter().map(|(input, _)| strongest.value_of(*input).into()).collect();
    Some(Example { inputs, target: pair.is_cited.into() })
}

fn tally<'a>(pairs: impl Iterator<Item = &'a &'a Pair>, weights: &Weights, view: View) -> Tally {
    Tally::of(pairs.map(|pair| answer(pair, weights, view)))
}

fn answer(pair: &Pair, weights: &Weights, view: View) -> (bool, bool) {
    (view(pair).iter().any(|passage| passage.log_odds(weights) > 0.0), pair.is_cited)
}

fn by_tracker<'a>(pairs: &[&'a Pair], weights: &Weights, view: View) -> BTreeMap<&'a JobName, Tally> {
    let of_tracker = |name: &JobName| tally(pairs.iter().filter(|pair| pair.tracker == *name), weights, view);
    pairs.iter().map(|pair| &pair.tracker).collect::<BTreeSet<_>>().into_iter().map(|it| (it, of_tracker(it))).collect()
}

/// A verdict is wrong where a tracker is cited by one side and never by the other.
fn summaries(title: &str, pairs: &[&Pair], weights: &Weights) -> [String; 2] {
    let is_wrong = |tally: &&Tally| tally.found == 0 && (tally.wrongly_found == 0) != (tally.missed == 0);
    [("", with_keywords as View), (", no keywords", without_keywords)].map(|(note, view)| {
        let wrong = counted(by_tracker(pairs, weights, view).values().filter(is_wrong).count(), "wrong verdict");
        format!("{title}{note}: {wrong}, {}", tally(pairs.iter(), weights, view))
    })
}
