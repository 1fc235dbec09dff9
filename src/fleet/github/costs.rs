//! The cost of each listed run: a sampled run's own, and for any other that of the samples most like it.

use std::collections::{BTreeMap, BTreeSet};

use super::billing::Bill;
use super::credits::was_agent_skipped;
use super::owners::{Opened, run_id};
use super::runs_an_agent;
use super::sample::{Sample, Stratum, size};
use crate::fleet::agentic::footer;
use crate::fleet::{Cost, Dollars, Fleet, Job, Prices, Tokens};
use crate::formats::date::Date;
use crate::formats::text::{list_with_more, shorten};
use crate::services::github::{Conclusion, Item, WorkflowRun};

/// What a stratum's runs of known cost add up to.
#[derive(Default)]
struct Pool {
    size: f64,
    amount: f64,
}

/// One part of the cost, in each stratum where it is known.
#[derive(Default)]
struct Pools(BTreeMap<Stratum, Pool>);

impl Pools {
    fn add(&mut self, run: &WorkflowRun, today: Date, amount: f64) {
        let pool = self.0.entry(Stratum::of(run, today)).or_default();
        pool.size += size(run);
        pool.amount += amount;
    }

    /// From the nearest stratum that `may_stand_for` the run's own.
    fn estimate(
        &self,
        run: &WorkflowRun,
        today: Date,
        may_stand_for: impl Fn(Stratum, Stratum, &Pool) -> bool,
    ) -> Option<f64> {
        let own = Stratum::of(run, today);
        let fit = self.0.iter().filter(|(other, pool)| may_stand_for(**other, own, pool));
        fit.min_by_key(|(other, _)| own.distance(**other)).map(|(_, pool)| pool.amount * size(run) / pool.size)
    }
}

/// A run that did no work says nothing of a longer one.
fn did_as_much(other: Stratum, own: Stratum, pool: &Pool) -> bool {
    pool.amount > 0.0 || other.length >= own.length
}

pub struct Costs {
    today: Date,
    is_agentic: bool,
    prices_models: bool,
    /// What is on record, by run.
    known: BTreeMap<u64, Cost>,
    minutes: Pools,
    minutes_usd: Pools,
    models: Pools,
    /// Of the runs that posted nothing, which may well be the cheaper ones.
    models_unposted: Pools,
    /// The latest that is on record.
    model: Option<String>,
    /// The tokens of the samples, and the dollars that they cost.
    bought: (Tokens, f64),
    unpriced: BTreeSet<String>,
}

impl Costs {
    /// `runs` are oldest first.
    pub fn of(
        job: &Job,
        runs: &[&WorkflowRun],
        samples: &BTreeMap<u64, Sample>,
        opened: &Opened<'_>,
        fleet: &Fleet,
    ) -> Self {
        let (settings, today) = (&fleet.repo.settings.report, fleet.period.to);
        let (is_agentic, posted) = (runs_an_agent(job), footers(opened));
        let prices = is_agentic.then(|| Prices::new(settings));
        let mut costs = Self {
            today,
            is_agentic,
            prices_models: is_agentic,
            known: BTreeMap::new(),
            minutes: Pools::default(),
            minutes_usd: Pools::default(),
            models: Pools::default(),
            models_unposted: Pools::default(),
            model: None,
            bought: Default::default(),
            unpriced: BTreeSet::new(),
        };
        for run in runs {
            let (sample, mut cost) = (samples.get(&run.id), Cost::default());
            if let Some(sample) = sample {
                let bill = Bill::of(&sample.jobs, run.repository.private, settings);
                (cost.minutes, cost.minutes_usd) = (Some(bill.minutes), bill.usd());
                costs.minutes.add(run, today, bill.minutes);
                costs.minutes_usd.add(run, today, bill.usd().unwrap_or_default().0);
                costs.unpriced.extend(bill.unpriced);
            }
            match sample.zip(prices.as_ref()) {
                Some((Sample { usage: Some(usage), .. }, prices)) => {
                    (cost.model_usd, cost.tokens) =
                        (usage.usd(prices), Some(usage.tokens()).filter(|it| it.total() > 0));
                    if let Some((tokens, usd)) = cost.tokens.zip(cost.model_usd) {
                        costs.bought = (costs.bought.0.plus(tokens), costs.bought.1 + usd.0);
                    }
                    cost.model = usage.model().map(|model| shorten(model, 80));
                    costs.model = cost.model.clone().or(costs.model);
                }
                Some((sample, _)) if was_agent_skipped(&sample.jobs) => cost.model_usd = Some(Dollars(0.0)),
                _ => {}
            }
            cost.model_usd = cost.model_usd.or(posted.get(&run.id).copied());
            if let Some(usd) = cost.model_usd {
                costs.models.add(run, today, usd.0);
                if !posted.contains_key(&run.id) {
                    costs.models_unposted.add(run, today, usd.0);
                }
            }
            costs.known.insert(run.id, cost);
        }
        // Were only its skipped runs priced, a working agent would seem free.
        let has_run = |run: &&WorkflowRun| samples.get(&run.id).is_some_and(|it| !was_agent_skipped(&it.jobs));
        let is_priced = |run: &&WorkflowRun| costs.known[&run.id].model_usd.is_some();
        costs.prices_models &=
            !runs.iter().any(has_run) || !posted.is_empty() || runs.iter().any(|run| has_run(run) && is_priced(run));
        costs
    }

    pub fn of_run(&self, run: &WorkflowRun) -> Cost {
        let (mut cost, today) = (self.known.get(&run.id).cloned().unwrap_or_default(), self.today);
        cost.estimated = if self.prices_models { cost.model_usd.is_none() } else { cost.minutes.is_none() };
        // A run that could not start took no runner and called no model.
        let share = if run.conclusion == Some(Conclusion::StartupFailure) { 0.0 } else { 1.0 };
        if cost.minutes.is_none() {
            cost.minutes = self.minutes.estimate(run, today, did_as_much).map(|minutes| minutes * share);
            let has_minutes =
                |other, own, _: &Pool| self.minutes.0.get(&other).is_some_and(|it| did_as_much(other, own, it));
            cost.minutes_usd = self.minutes_usd.estimate(run, today, has_minutes).map(|usd| Dollars(usd * share));
        }
        // A mean of only those runs that missed the unknown runner would be too low.
        cost.minutes_usd.take_if(|_| !self.unpriced.is_empty());
        if self.prices_models {
            let unposted = || self.models_unposted.estimate(run, today, |other, own, _| other == own);
            let estimate = || unposted().or_else(|| self.models.estimate(run, today, did_as_much));
            cost.model_usd = cost.model_usd.or_else(|| estimate().map(|usd| Dollars(usd * share)));
            cost.model = cost.model.or_else(|| self.model.clone());
            cost.tokens = cost.tokens.or_else(|| self.tokens_for(cost.model_usd?));
        } else {
            cost.model_usd = None;
        }
        cost
    }

    /// In the mix that the samples show.
    fn tokens_for(&self, usd: Dollars) -> Option<Tokens> {
        let (tokens, paid) = Some(self.bought).filter(|(tokens, paid)| tokens.total() > 0 && *paid > 0.0)?;
        let [input, output, cache_read, cache_write] = tokens.kinds().map(|count| (count as f64 * usd.0 / paid) as u64);
        Some(Tokens { input, output, cache_read, cache_write })
    }

    pub fn has_samples(&self) -> bool {
        !self.minutes.0.is_empty()
    }

    /// Why a part of the cost is missing, though there are samples.
    pub fn unseen(&self) -> impl Iterator<Item = String> {
        let labels: Vec<String> = self.unpriced.iter().map(|label| format!("`{}`", shorten(label, 60))).collect();
        let runners = (!labels.is_empty()).then(|| {
            format!("No price is known for the runner {}; `report.runners` can give one.", list_with_more(&labels, 3))
        });
        let lacks_models = self.is_agentic && !self.prices_models;
        let models = "No `usage` artifact or footer tells what its model cost; `usd-a-run` can say.";
        runners.into_iter().chain(lacks_models.then(|| models.to_owned()))
    }
}

/// Every item of a run has that run's cost in its footer.
pub fn in_footer(item: &Item) -> Option<Dollars> {
    footer::dollars(&item.body).map(Dollars)
}

/// By run.
fn footers(opened: &Opened<'_>) -> BTreeMap<u64, Dollars> {
    opened.notices.iter().chain(&opened.own).filter_map(|item| run_id(&item.body).zip(in_footer(item))).collect()
}
