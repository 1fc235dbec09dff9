//! The options that bring a month down to a budget with the least loss. Pure.

use std::collections::BTreeMap;

use serde::Serialize;

use super::todo::sum;
use super::{Assessment, Change, UseState};
use crate::fleet::{Dollars, Input, State, Work};
use crate::formats::name::JobName;
use crate::proposals::{Action, Stage};

/// A loss that nothing measures, such as a cheaper model's, counts as this share of a job's findings.
const UNMEASURED_LOSS: f64 = 0.5;

#[derive(Debug, Serialize)]
pub struct Budget {
    pub usd: Dollars,
    pub reached: bool,
    /// After the changes. `None` where no cost is known.
    pub usd_a_month: Option<Dollars>,
    pub changes: Vec<Chosen>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Chosen {
    pub job: JobName,
    #[serde(flatten)]
    pub change: Change,
}

/// Whose loss it is, in the order in which a budget draws on them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Advised,
    Unused,
    UseUnknown,
    /// People use it, or rely on it to test or to watch.
    Used,
}

/// One edit. That of a chain changes each of its members.
struct Cut {
    /// The job or chain. A later cut of the same one takes an earlier one's place.
    of: (JobName, bool),
    changes: Vec<Chosen>,
    tier: Tier,
    saves: f64,
    loss: f64,
}

impl Budget {
    pub fn of(usd: Dollars, jobs: &[Assessment]) -> Self {
        Self::from_cuts(usd, sum(jobs.iter().map(|job| job.spending.usd_a_month)), &cuts(jobs))
    }

    fn from_cuts(usd: Dollars, now: Option<Dollars>, cuts: &[Cut]) -> Self {
        let mut chosen: Vec<&Cut> = Vec::new();
        let over =
            |chosen: &[&Cut]| now.unwrap_or_default().0 - usd.0 - chosen.iter().map(|cut| cut.saves).sum::<f64>();
        while over(&chosen) > 0.0 {
            let Some(next) = next_cut(cuts, &chosen, over(&chosen)) else { break };
            chosen.retain(|cut| !cut.overlaps(next));
            chosen.push(next);
        }
        // A deep cut at the end may make earlier ones needless.
        for at in (0..chosen.len()).rev() {
            if chosen[at].tier != Tier::Advised && over(&chosen) + chosen[at].saves <= 0.0 {
                chosen.remove(at);
            }
        }
        Self {
            usd,
            reached: now.is_some() && over(&chosen) <= 0.0,
            usd_a_month: now.map(|_| Dollars((usd.0 + over(&chosen)).max(0.0))),
            changes: chosen.iter().flat_map(|cut| cut.changes.clone()).collect(),
        }
    }

    /// The answers to ever smaller budgets, down to the least that can be reached, for a page that cannot ask again.
    pub fn ladder(jobs: &[Assessment]) -> Vec<Self> {
        let Some(now) = sum(jobs.iter().map(|job| job.spending.usd_a_month)).filter(|usd| usd.0 > 0.0) else {
            return Vec::new();
        };
        let cuts = cuts(jobs);
        // Each rung lists its changes, so a large fleet gets fewer.
        let step = (now.0 / (2000 / jobs.len()).clamp(4, 100) as f64).max(0.01);
        let below = |usd: Dollars| Self::from_cuts(Dollars((usd.0 - step).max(0.0)), Some(now), &cuts);
        let next = |rung: &Self| rung.usd_a_month.filter(|_| rung.reached && rung.usd.0 > 0.0).map(below);
        std::iter::successors(Some(below(now)), next).collect()
    }
}

/// Of the lowest tier that still saves anything, the one that loses least for each dollar that is still wanted.
fn next_cut<'a>(cuts: &'a [Cut], chosen: &[&Cut], wanted: f64) -> Option<&'a Cut> {
    let mut standing = BTreeMap::new();
    standing.extend(chosen.iter().flat_map(|cut| cut.changes.iter().map(move |it| (&it.job, *cut))));
    let price = |cut: &'a Cut| {
        let mut replaced: Vec<&Cut> = cut.changes.iter().filter_map(|it| standing.get(&it.job).copied()).collect();
        replaced.dedup_by_key(|it| &it.of);
        let (saves, loss) =
            replaced.iter().fold((cut.saves, cut.loss), |(saves, loss), it| (saves - it.saves, loss - it.loss));
        (saves >= 0.005).then(|| ((cut.tier, loss.max(1e-6) / saves.min(wanted)), cut))
    };
    cuts.iter().filter_map(price).min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, cut)| cut)
}

fn cuts(jobs: &[Assessment]) -> Vec<Cut> {
    let by_name: BTreeMap<&JobName, &Assessment> = jobs.iter().map(|job| (&job.name, job)).collect();
    let fellows =
        |change: &Change| change.also_touches.iter().filter_map(|name| by_name.get(name).copied()).collect::<Vec<_>>();
    let mut cuts = BTreeMap::new();
    for job in jobs.iter().filter(|job| !job.pinned) {
        let advised = job.advice.iter().map(|advice| &advice.change).filter(|change| change.command.is_some());
        for change in advised.chain(&job.options).filter(|change| !fellows(change).iter().any(|it| it.pinned)) {
            let Some(saves) = sum([change.saves_usd].into_iter()) else { continue };
            let of = (change.chain.clone().unwrap_or_else(|| job.name.clone()), change.chain.is_some());
            let edit = (of.clone(), change.action, change.schedule.clone(), change.model.clone());
            let cut =
                cuts.entry(edit).or_insert(Cut { of, changes: Vec::new(), tier: Tier::Advised, saves: 0.0, loss: 0.0 });
            if cut.changes.iter().all(|it| it.job != job.name) {
                cut.changes.push(Chosen { job: job.name.clone(), change: change.clone() });
                (cut.tier, cut.saves, cut.loss) = (
                    fellows(change).into_iter().chain([job]).map(|it| tier(it, change)).fold(cut.tier, Tier::max),
                    cut.saves + saves.0,
                    cut.loss + loss(job, change),
                );
            }
        }
    }
    cuts.into_values().collect()
}

impl Cut {
    fn overlaps(&self, other: &Self) -> bool {
        self.changes.iter().any(|ours| other.changes.iter().any(|theirs| theirs.job == ours.job))
    }
}

fn tier(job: &Assessment, change: &Change) -> Tier {
    let is_advised = job.is_advised(change);
    let was_declined = job.proposals.iter().any(|it| it.status == Stage::Declined && it.action == change.action);
    match job.use_state {
        _ if is_advised => Tier::Advised,
        _ if was_declined || job.work != Work::Content => Tier::Used,
        _ if matches!(job.output, State::Blocked | State::Failing) => Tier::Unused,
        UseState::Unused => Tier::Unused,
        UseState::Unknown => Tier::UseUnknown,
        UseState::Used => Tier::Used,
    }
}

/// As a share of the job's worth. Findings that are merged still arrive, so only a pause loses all.
fn loss(job: &Assessment, change: &Change) -> f64 {
    let runs_lost = change.replay.saves_runs / job.spending.pace.runs_a_month.max(f64::MIN_POSITIVE);
    let findings_lost = change.findings_kept.map(|kept| 1.0 - kept);
    match change.action {
        Action::Pause => 2.0 + job.dependents.len() as f64,
        Action::Gate if job.profile.input == Input::Code && change.replay.results_changed == 0 => {
            findings_lost.unwrap_or(0.0)
        }
        Action::Gate | Action::Slow => findings_lost.unwrap_or(runs_lost) + 0.1 * runs_lost,
        Action::Model | Action::Repair | Action::Restore => UNMEASURED_LOSS,
    }
}
