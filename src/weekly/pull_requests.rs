//! The pull requests that the open proposals call for, and those that none does any longer.

use super::trial;
use crate::assess::{Advice, Assessment, Trial, order};
use crate::change::{self, ChangeSet, FileEdit, Mode, ProposalKey, ReviewState, Withdrawal};
use crate::document::{Block, Document, Phrase, code, codes, phrase, quote, text};
use crate::fleet::{Outcome, Run, StaleComment};
use crate::formats::name::JobName;
use crate::formats::text::rounded;
use crate::problem::{Problem, Problems};
use crate::proposals::{Action, Proposal, Reason, Stage, job_of};
use crate::report::{answer, explain};
use crate::settings;
use crate::usage::{Use, UseKind};
use crate::verdict::{Observed, Verdict};

const RUNS_SHOWN: usize = 5;
const USES_SHOWN: usize = 3;
/// Each holds a whole file, so only this many are made beyond those that one run may open.
const MOST_WAITING: usize = 100;

/// Dearest first.
pub fn of(verdict: &Verdict, observed: &Observed, problems: &mut Problems) -> ChangeSet {
    if observed.dashboard.may_hide_a_decision() {
        return ChangeSet::default();
    }
    let (repo, is_ours) =
        (verdict.repo(), |of_trial: bool| if of_trial { verdict.week.is_some() } else { verdict.duties.proposes });
    let open = verdict.jobs.iter().filter_map(|job| Some((job, job.proposals.iter().find(|it| it.is_open())?)));
    let open: Vec<(&Assessment, &Proposal)> = open.filter(|(_, it)| is_ours(it.reason.is_of_trial())).collect();
    let (known, new): (Vec<_>, Vec<_>) = open.iter().partition(|(_, it)| repo.reviews.contains_key(&it.key()));
    let most_new = repo.settings.delivery.max_new_pull_requests.saturating_add(MOST_WAITING);
    if new.len() > most_new && matches!(repo.mode, Mode::Commit | Mode::Pr) {
        let cause = format!("{} more proposals wait for a later run", new.len() - most_new);
        problems.push(Problem::warning(cause, "run again, or raise `delivery.max-new-pull-requests`"));
    }
    let wanted = known.into_iter().chain(new.into_iter().take(most_new));
    let proposals = wanted.filter_map(|(job, _): (&Assessment, _)| pull_request(verdict, job, problems)).collect();

    let keys: Vec<ProposalKey> = open.iter().map(|(_, proposal)| proposal.key()).collect();
    let unwanted = repo.reviews.iter().filter(|(key, review)| review.state == ReviewState::Open && !keys.contains(key));
    // A fault in its file may be what hides a job.
    let is_unreadable = |name: &JobName| {
        problems.iter().filter_map(|it| it.file.as_ref()).any(|file| file.contains(&format!("/{name}.")))
    };
    let withdrawal = |(key, _): (&ProposalKey, _)| {
        let (name, of_trial) = job_of(key).filter(|(_, of_trial)| is_ours(*of_trial))?;
        let reason = match verdict.job(&name) {
            _ if of_trial && verdict.ledger.tracker(&name).is_none() => text("is no longer in the tracker file"),
            Some(job) => reason_to_close(verdict, job, key, of_trial)?,
            None if is_unreadable(&name) => return None,
            None => text("is no longer scheduled"),
        };
        Some(Withdrawal {
            key: key.clone(),
            comment: phrase!["Closing this: ", code(&name), " ", reason, "."].markdown(),
        })
    };
    ChangeSet { proposals, withdrawals: unwanted.filter_map(withdrawal).collect(), ..ChangeSet::default() }
}

/// `None` while too little is known. A failed request leaves no advice, and that is no reason to withdraw.
fn reason_to_close(verdict: &Verdict, job: &Assessment, key: &ProposalKey, of_trial: bool) -> Option<Phrase> {
    let lacks_evidence = job.is_scheduled() && (job.activity.lacks_runs || !job.activity.unseen_items.is_empty());
    Some(match job.trial {
        _ if job.pinned => text("is to be kept as it is"),
        _ if job.proposals.iter().any(|it| it.key() == *key && it.status == Stage::Declined) => {
            text("has this change marked as declined")
        }
        _ if job.proposals.iter().any(Proposal::is_open) => text("needs another change now"),
        Trial::Skipped if of_trial => return None,
        Trial::Passed if of_trial => phrase!["now passes", trial::latest_citation(verdict, &job.name)],
        Trial::Pending if of_trial => text("is pending again"),
        _ if lacks_evidence && job.proposals.is_empty() => return None,
        _ => text(format!("no longer needs this change. It {}", job.output_why)),
    })
}

/// A change that cannot be made gives a warning in place of a pull request.
fn pull_request(verdict: &Verdict, seen: &Assessment, problems: &mut Problems) -> Option<change::PullRequestDraft> {
    let job = verdict.evidence.fleet.jobs.get(&seen.name)?;
    let (proposal, advice) = seen.proposed(job)?;
    let edited = problems.tolerate(job.edit(&verdict.repo().snapshot, &advice.change.edit))?;
    let slowed_to = proposal.to.as_deref().filter(|_| proposal.action == Action::Slow);
    let stale =
        slowed_to.and_then(|to| StaleComment::beside(to, job.schedule_in(&advice.change.edit)?.line, edited.first()?));

    let mut body = Document::default();
    let cited = (proposal.reason == Reason::Cited).then(|| trial::latest_citation(verdict, &seen.name));
    body.say(match cited {
        Some(cited) => phrase![code(&seen.name), " passes again", cited, "."],
        None => phrase![code(&seen.name), ": ", answer::why(&advice.why)],
    });
    let files = ("File", codes(edited.iter().map(|file| file.path())));
    let on_trial = trial::facts(verdict, proposal);
    body.push(Block::Facts(on_trial.into_iter().chain(facts(seen, proposal, &advice)).chain([files]).collect()));
    body.say(stale.map(|it| {
        phrase!["The comment ", quote(&it.text, 80), " may describe the old schedule. It is yours to reword."]
    }));
    let web = verdict.repo().web.as_ref();
    if proposal.reason == Reason::Uncited {
        body = body.then(trial::nearest_misses(verdict, &seen.name));
        let uses = latest_uses(seen, verdict, |it| matches!(it.kind, UseKind::Person | UseKind::Reuse));
        body.section("Other uses", [Block::list(uses.chain(trial::dependents(verdict, &seen.name)))]);
    } else {
        let run = |run: &Run| {
            let reason = (!run.reason.is_empty() && run.outcome != Outcome::Produced)
                .then(|| phrase![": ", quote(&run.reason, 160)]);
            phrase![text(run.date).linked(run.address(web)), format!(", {}", run.outcome), reason]
        };
        let title = format!("Latest runs (`signal-verdict explain {}` shows all)", seen.name);
        body.section(title, [Block::list(seen.activity.runs.iter().rev().take(RUNS_SHOWN).map(run))]);
        body.section("Latest uses", [Block::list(latest_uses(seen, verdict, |_| true))]);
    }
    body.section("Your call", [your_call(proposal)]);
    Some(change::PullRequestDraft {
        key: proposal.key(),
        since: proposal.date,
        title: title(proposal),
        body: body.markdown(),
        edits: edited.iter().map(FileEdit::from).collect(),
        command: advice.change.command,
    })
}

fn title(Proposal { job, action, reason, .. }: &Proposal) -> String {
    let why = match (reason, action) {
        (Reason::Uncited, Action::Pause) => "still no article cites it",
        (Reason::Uncited, _) => return format!("Run {job} monthly: no article cites it"),
        (Reason::Recovered | Reason::Cited, _) => return order(job, *action),
        (Reason::Blocked, _) => "it cannot do its job",
        (Reason::Failing, _) => "it keeps failing",
        (Reason::Idle, _) => "it nearly always has nothing to report",
        (Reason::Sparse, _) => "fewer runs would find as much",
        (Reason::Unchanged, _) => "most runs are on unchanged code",
        (Reason::Unused, _) => "nobody uses its output",
    };
    format!("{}: {why}", order(job, *action))
}

fn facts(job: &Assessment, proposal: &Proposal, Advice { change, .. }: &Advice) -> Vec<(&'static str, Phrase)> {
    let crons = phrase![code(&proposal.from), " → ", proposal.to.as_ref().map_or_else(|| text("off"), code)];
    let crons = (proposal.action != Action::Gate).then(|| phrase![" (", crons, ")"]);
    let about = if change.basis == crate::assess::Basis::Due { "up to" } else { "about" };
    let basis = || job.spending.rests_on().map(|basis| format!(", {basis}"));
    let monthly = |amount: Option<String>| amount.map(|amount| text(format!("{about} {amount} a month")));
    let rows = [
        ("Schedule", Some(phrase![change.words.clone(), crons])),
        ("Also touches", (!change.also_touches.is_empty()).then(|| codes(&change.also_touches))),
        ("Cost", monthly(job.spending.usd_a_month.map(|usd| usd.to_string())).map(|cost| phrase![cost, basis()])),
        ("Runs saved", monthly(change.saves_runs.map(rounded))),
        ("Minutes saved", monthly(change.saves_minutes.map(rounded))),
        ("Saving", monthly(change.saves_usd.map(|usd| usd.to_string())).map(Phrase::strong)),
    ];
    rows.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

fn latest_uses<'a>(
    job: &'a Assessment,
    verdict: &'a Verdict,
    wanted: fn(&&Use) -> bool,
) -> impl Iterator<Item = Phrase> {
    job.usage.uses.iter().rev().filter(wanted).take(USES_SHOWN).map(|found| {
        let place = explain::place_of_use(found, verdict.repo().web.as_ref());
        phrase![text("Used").strong(), format!(" on {}, in ", found.date), place, ": ", quote(&found.why, 200)]
    })
}

fn your_call(proposal: &Proposal) -> Block {
    let effect = match proposal.action {
        Action::Restore => "put its old schedule back",
        Action::Gate => "skip a scheduled run when the code has not changed. It still runs once a week",
        Action::Pause if proposal.reason.is_trouble() => {
            "switch it off until it is repaired. Or repair it now, and this pull request closes by itself"
        }
        Action::Pause => "switch it off",
        _ => "run it less often. If it earns its old schedule back, another pull request restores it",
    };
    let pin = format!(
        " it so that it gets no advice: add `jobs: {{ {}: {{ pinned: true }} }}` to `{}`.",
        proposal.job,
        settings::PATH
    );
    let choices = [
        Some(("Merge", format!(" to {effect}."))),
        Some(("Close", " to decline. This will not be proposed again.".to_owned())),
        (proposal.action != Action::Restore).then_some(("Pin", pin)),
    ];
    Block::list(choices.into_iter().flatten().map(|(verb, rest)| phrase![text(verb).strong(), rest]))
}
