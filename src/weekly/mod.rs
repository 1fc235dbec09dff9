//! The weekly run: a verdict becomes files, pull requests, a message and the dashboard.

pub mod dashboard;
mod log;
mod message;
mod news;
mod pull_requests;
mod summary;
mod told;
mod trial;

use std::sync::OnceLock;

use self::news::News;
pub use self::summary::{Outcome, Summary};
use self::told::{Claim, Telling, Told};
use crate::change::{ChangeSet, Check, Decision, FileEdit, Message, Repo, SendWhen};
use crate::formats::path::RepoPath;
use crate::init;
use crate::problem::Problems;
use crate::services::github::Client;
use crate::trackers::file::{PATH, TEMPLATE};
use crate::trackers::week::OpenWeek;
use crate::verdict::dashboard::Dashboard;
use crate::verdict::{Depth, Observed, Verdict};

/// Names the weekly run's branches, commits and files.
pub const NAME: &str = "signal-verdict";

#[derive(Default)]
pub struct Weekly<'a> {
    /// `None` offline.
    pub github: Option<&'a Client>,
}

/// Rebuilds the pull requests of the same verdict. It writes no week and edits no state.
#[derive(Default)]
pub struct SyncProposals<'a>(pub Weekly<'a>);

impl Check for Weekly<'_> {
    type Observed = Observed;
    type Findings = Summary;

    fn name(&self) -> &'static str {
        NAME
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) -> anyhow::Result<()> {
        observed.complete(self.github, repo);
        Ok(())
    }

    fn decide(&self, repo: &Repo, observed: &Observed) -> anyhow::Result<Decision<Summary>> {
        let (mut warnings, today) = (Problems::default(), repo.today);
        let verdict = Verdict::reach(repo, observed, Depth::Week, &mut warnings)?;
        let mut changes = pull_requests::of(&verdict, observed, &mut warnings);
        changes.subject = format!("chore({NAME}): verdict {today}");
        let outcome = write_files(&verdict, &mut changes)?;

        let (fleet, duties) = (&verdict.evidence.fleet, verdict.duties);
        let (mut skipped, mut unreviewed) = (Vec::new(), Vec::new());
        if let Some(file) = &verdict.file {
            let open = OpenWeek::new(&file.ledger, &repo.settings, today);
            skipped.extend(open.skipped(&verdict.evidence).map(|tracker| tracker.name.clone()));
            warnings.extend(skipped.iter().filter_map(|name| file.warning_of_skipping(name)));
            unreviewed.extend(init::unreviewed(&repo.snapshot, &fleet.jobs, &fleet.archive, file));
        }

        let (new, telling) = untold(News::of(&verdict, &unreviewed), &verdict, &observed.dashboard, &mut changes);
        let counted = verdict.file.as_ref().zip(verdict.week.as_ref().filter(|week| !week.scores.is_empty()));
        let word = |news: &News| {
            let message = match counted {
                Some((file, week)) => message::message(&file.ledger, week, &news.paragraph(), repo.web.is_some()),
                None => news.message(today)?,
            };
            Some(news.with_links(message, &changes.proposals))
        };
        let claim = (telling.is_some() && !duties.keeps_files && !new.is_empty())
            .then(|| Claim { otherwise: word(&new.clone().newly_proposed(repo)), written: OnceLock::new() });
        changes.message = word(&new);
        if let Some(message) = changes.message.as_mut().filter(|_| telling.is_some() && !new.is_empty()) {
            message.when = SendWhen::Always;
        }
        let telling = telling.filter(|_| !duties.keeps_files);
        let findings = Summary { telling, claim, ..Summary::of(verdict, observed, outcome, skipped, unreviewed) };
        Ok(Decision { findings, changes, warnings })
    }

    fn message<'a>(&self, decision: &'a Decision<Summary>) -> Option<&'a Message> {
        let (summary, whole) = (&decision.findings, decision.changes.message.as_ref());
        let Some((claim, client)) = summary.claim.as_ref().zip(self.github) else { return whole };
        // The run's last step writes the dashboard in full, and reports a refusal.
        let write = || match &summary.dashboard {
            Dashboard::Found(issue) => client.touch_dashboard(issue).ok(),
            _ => client.open_dashboard(dashboard::TITLE, &dashboard::body(summary, &[], true)).ok(),
        };
        if claim.written.get_or_init(write).is_some() { whole } else { claim.otherwise.as_ref() }
    }
}

/// What is new in `news`, and its record if one is kept. Where that is the log, `changes` gets it.
fn untold<'a>(
    news: News<'a>,
    verdict: &Verdict,
    dashboard: &Dashboard,
    changes: &mut ChangeSet,
) -> (News<'a>, Option<Telling>) {
    let (repo, keeps_files) = (verdict.repo(), verdict.duties.keeps_files);
    if !keeps_files && !dashboard.is_kept() {
        return (news.newly_proposed(repo), None);
    }
    let logged = keeps_files.then(|| Told::in_log(&verdict.evidence.fleet.archive, log::TITLE)).flatten();
    let told = logged.or_else(|| Told::in_dashboard(dashboard.body())).unwrap_or_else(|| news.proposed(repo));
    let telling = news.record(&told, verdict);
    if keeps_files && !telling.after.0.is_empty() {
        let section = log::with_jobs(changes.log.take(), news.log_lines());
        changes.log = Some(log::with_told(section.clone(), &telling.before));
        changes.log_once_sent =
            Some(log::with_told(section, &telling.after)).filter(|_| telling.after != telling.before);
    }
    (news.without(&told), Some(telling))
}

/// The tracker file with its log section, and the table of schedule changes.
fn write_files(verdict: &Verdict, changes: &mut ChangeSet) -> anyhow::Result<Outcome> {
    if verdict.duties.keeps_files && verdict.duties.proposes {
        changes.edits.extend(verdict.edited_table().as_ref().map(Into::into));
    }
    let Some(file) = &verdict.file else {
        if !verdict.duties.seeds {
            return Ok(Outcome::Ok);
        }
        changes.subject = format!("chore({NAME}): add the tracker file");
        changes.edits.push(FileEdit { path: RepoPath::fixed(PATH), bytes: TEMPLATE.into() });
        return Ok(Outcome::Seeded);
    };
    file.can_count(verdict.repo().today)?;
    changes.log = Some(match &verdict.week {
        None => log::idle("no articles yet"),
        Some(week) if week.scores.is_empty() => log::idle("no trackers to review"),
        Some(week) => {
            changes.edits.insert(0, (&file.with_week(week)?).into());
            log::section(&file.ledger, week)
        }
    });
    Ok(if verdict.week.is_some() { Outcome::Ok } else { Outcome::NoArticles })
}

impl Check for SyncProposals<'_> {
    type Observed = Observed;
    type Findings = ();

    fn name(&self) -> &'static str {
        NAME
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) -> anyhow::Result<()> {
        self.0.observe(repo, observed)
    }

    fn decide(&self, repo: &Repo, observed: &Observed) -> anyhow::Result<Decision<()>> {
        let mut warnings = Problems::default();
        let verdict = Verdict::reach(repo, observed, Depth::Week, &mut warnings)?;
        Ok(Decision { findings: (), changes: pull_requests::of(&verdict, observed, &mut warnings), warnings })
    }
}
