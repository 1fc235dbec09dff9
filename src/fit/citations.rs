//! Fitting the citation weights to labelled pairs of tracker and article.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;

use super::regression::{Curve, Example, Regression, each_group_left_out};
use super::tally::Tally;
use super::{Fitted, Weight, table};
use crate::checks::verdict::state::{self, TrackerFile};
use crate::fleet::{Archive, Fleet};
use crate::formats::date::{Period, find_numeric};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;
use crate::usage::citations::score::{Signals, WEIGHTS, Weights};
use crate::usage::citations::{Keep, LEAD_DAYS, Search, Subject};

const REGRESSION: Regression = Regression { curve: Curve::Logistic, penalty: 1.0 };
/// How often the passage that stands for each pair is chosen again, by the weights so far.
const ROUNDS: usize = 8;

#[derive(Deserialize)]
struct Row {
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
}

/// Each of `labels` is `NAME.tsv`, with `NAME.tracked-skills.md` beside it and a folder `NAME` in `repositories`.
pub fn fit(repositories: &Path, labels: &[PathBuf]) -> anyhow::Result<Fitted> {
    let mut pairs = Vec::new();
    for labels in labels {
        pairs.extend(read_pairs(repositories, labels)?);
    }
    let figures_of = |others: &[&Pair], own: &[&Pair]| {
        let mut lines = vec![format!("shipped weights: {}", summary(own, &WEIGHTS))];
        if !others.is_empty() {
            lines.push(format!("fitted to the other repositories: {}", summary(own, &weights_for(others))));
        }
        lines.extend(by_tracker(own, &WEIGHTS).iter().map(|(name, tally)| format!("{name}: {tally}")));
        lines
    };
    let figures = each_group_left_out(&pairs, |pair| pair.repository.clone(), figures_of);
    let titled = |(name, lines): (String, Vec<String>)| lines.into_iter().map(move |line| format!("{name}, {line}"));
    let fitted = weights_for(&pairs.iter().collect::<Vec<_>>());
    let weight = |((input, fitted), (_, shipped)): ((_, f32), (_, f32))| Weight {
        name: format!("{input:?}"),
        fitted: fitted.into(),
        shipped: shipped.into(),
    };
    let weights = fitted.into_iter().zip(WEIGHTS).map(weight).collect();
    Ok(Fitted { weights, figures: figures.into_iter().flat_map(titled).collect() })
}

fn read_pairs(repositories: &Path, labels: &Path) -> anyhow::Result<Vec<Pair>> {
    let rows: Vec<Row> = table::read(labels)?;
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
    let jobs = &Fleet::load(snapshot, &settings, &ledger.names(), problems).jobs;
    let archive = &Archive::load(snapshot, &settings, jobs, period.with_lead(LEAD_DAYS), problems);
    problems.stop_on_error()?;
    let subjects = ledger.trackers.iter().map(|it| Subject { name: it.name.clone(), keywords: it.keywords.clone() });
    let subjects = &subjects.collect::<Vec<_>>();
    let search = Search { snapshot, jobs, archive, subjects, period, keep: Keep::EveryPassage };
    let findings = search.run_to_depth(usize::MAX, problems);
    let pair = |Row { tracker, article, label }: Row| {
        let evidence = findings.by_tracker.get(&tracker).into_iter().flatten();
        let passages = evidence.filter(|it| it.article == article).map(|it| it.signals).collect();
        Pair { repository: repository.clone(), tracker, is_cited: label == Label::Cited, passages }
    };
    Ok(rows.into_iter().map(pair).collect())
}

/// A label is of a whole article, so its strongest passage stands for it, and which that is depends on the weights.
fn weights_for(pairs: &[&Pair]) -> Weights {
    (0..ROUNDS).fold(WEIGHTS.map(|(input, _)| (input, 1.0)), |weights, _| {
        let examples: Vec<Example> = pairs.iter().filter_map(|pair| pair.example(&weights)).collect();
        let model = REGRESSION.fit(&examples);
        let mut fitted = weights;
        for ((input, weight), found) in fitted.iter_mut().zip(model.weights) {
            *weight = (found + if input.is_kind() { model.bias } else { 0.0 }) as f32;
        }
        fitted
    })
}

impl Pair {
    fn example(&self, weights: &Weights) -> Option<Example> {
        let weighed = self.passages.iter().filter(|passage| !passage.is_hopeless());
        let strongest = weighed.max_by(|a, b| a.log_odds(weights).total_cmp(&b.log_odds(weights)))?;
        let inputs = weights.iter().map(|(input, _)| strongest.value_of(*input).into()).collect();
        Some(Example { inputs, target: self.is_cited.into() })
    }

    fn answer(&self, weights: &Weights) -> (bool, bool) {
        (self.passages.iter().any(|passage| passage.log_odds(weights) > 0.0), self.is_cited)
    }
}

fn by_tracker<'a>(pairs: &[&'a Pair], weights: &Weights) -> BTreeMap<&'a JobName, Tally> {
    let tally =
        |name: &JobName| Tally::of(pairs.iter().filter(|pair| pair.tracker == *name).map(|pair| pair.answer(weights)));
    pairs.iter().map(|pair| &pair.tracker).collect::<BTreeSet<_>>().into_iter().map(|it| (it, tally(it))).collect()
}

/// A verdict is wrong where a tracker is cited by one side and never by the other.
fn summary(pairs: &[&Pair], weights: &Weights) -> String {
    let is_wrong = |tally: &&Tally| tally.found == 0 && (tally.wrongly_found == 0) != (tally.missed == 0);
    let wrong = by_tracker(pairs, weights).values().filter(is_wrong).count();
    format!("{wrong} wrong verdicts, {}", Tally::of(pairs.iter().map(|pair| pair.answer(weights))))
}
