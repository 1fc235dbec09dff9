//! Workflows that start a chain or a skill on a cron of their own, past Aeon's scheduler.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::schedule_file::SCHEDULE_FILE;
use crate::fleet::{Chain, Cron, FleetKind, Job, Schedule, ScheduleEdit};
use crate::formats::name::JobName;
use crate::formats::text::{pattern, split_lines};
use crate::problem::{Problem, Problems};

const CHAIN_RUNNER: &str = "chain-runner.yml";
/// Their cron is the scheduler's own tick.
const SCHEDULERS: [&str; 2] = ["scheduler.yml", "messages.yml"];
/// A script names what a cron starts within so many lines of testing for it.
const LINES_OF_A_TEST: usize = 3;

static DISPATCH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)(?:-[fF]|-field) +["']?(?:skill|chain)=["']?([\w-]+)"#));

/// `timed` are the workflows that have a schedule, each with its own text.
pub fn add_starters(jobs: &mut [Job], timed: &[Job], problems: &mut Problems) {
    let chains: BTreeMap<JobName, Chain> =
        jobs.iter().flat_map(|job| &job.chains).map(|chain| (chain.name.clone(), chain.clone())).collect();
    let skills: BTreeSet<JobName> =
        jobs.iter().filter(|job| job.fleet == FleetKind::Aeon).map(|job| job.name.clone()).collect();
    for workflow in timed {
        let Some(schedule) = workflow.schedule.as_ref().filter(|schedule| schedule.starts_runs()) else { continue };
        let (file, text) = (schedule.file.file_name(), workflow.instructions.as_str());
        let named: BTreeSet<&JobName> = if file == CHAIN_RUNNER {
            let code: BTreeSet<&str> =
                lines(text).flat_map(|line| words(line.split(" #").next().unwrap_or(line))).collect();
            chains.keys().filter(|name| chains.len() == 1 || code.contains(name.as_str())).collect()
        } else if !SCHEDULERS.contains(&file)
            && file != SCHEDULE_FILE
            && [CHAIN_RUNNER, SCHEDULE_FILE].iter().any(|runner| text.contains(runner))
        {
            let typed =
                lines(text).flat_map(|line| DISPATCH.captures_iter(line)).filter_map(|found| found[1].parse().ok());
            typed.filter_map(|name: JobName| chains.get(&name).map(|chain| &chain.name).or(skills.get(&name))).collect()
        } else {
            continue;
        };
        let started = crons_by_name(schedule, text, &named, file == CHAIN_RUNNER);
        if started.is_empty() && file == CHAIN_RUNNER {
            let remedy = "name the chain in this workflow, or move the cron to the chain in `aeon.yml`";
            problems.push(
                Problem::warning("which chain this cron starts cannot be told", remedy)
                    .at(&schedule.file, schedule.line),
            );
        }
        for (name, crons) in started {
            let text = crons.iter().map(Cron::to_string).collect::<Vec<_>>().join("; ");
            let schedule = Schedule { text, crons, ..schedule.clone() };
            match chains.get(name) {
                Some(chain) if !chain.schedule.starts_runs() => {
                    let copies = jobs.iter_mut().flat_map(|job| &mut job.chains).filter(|chain| chain.name == *name);
                    copies.for_each(|chain| chain.schedule = schedule.clone());
                }
                // Beside the schedule that it has, the workflow is one more chain.
                chain => {
                    let (members, conditional) = chain
                        .map_or((vec![name.clone()], Vec::new()), |it| (it.members.clone(), it.conditional.clone()));
                    let chain =
                        Chain { name: workflow.name.clone(), schedule, members, consumed: Vec::new(), conditional };
                    jobs.iter_mut()
                        .filter(|job| chain.members.contains(&job.name))
                        .for_each(|job| job.chains.push(chain.clone()));
                }
            }
        }
    }
}

/// Such a workflow may pick its work by the text of its cron, so only a person changes that.
pub fn refusal(job: &Job, edit: &ScheduleEdit) -> Result<(), Problem> {
    job.schedule_in(edit).filter(|schedule| schedule.file.as_str() != SCHEDULE_FILE).map_or(Ok(()), |schedule| {
        let cause = format!("`{}` is started by this workflow's own cron", job.name);
        Err(Problem::error(cause, "change the cron here, and wherever the workflow tests for it")
            .at(&schedule.file, schedule.line))
    })
}

/// A cron starts what is named beside it, and else what no other cron does. `picks_one` if a run can start only one.
fn crons_by_name<'a>(
    schedule: &Schedule,
    text: &str,
    named: &BTreeSet<&'a JobName>,
    picks_one: bool,
) -> BTreeMap<&'a JobName, Vec<Cron>> {
    let lines: Vec<&str> = lines(text).collect();
    let name_in = |line: &&str| words(line).find_map(|word| named.iter().copied().find(|name| name.as_str() == word));
    let beside = |cron: &Cron| {
        let typed = cron.to_string();
        let is_whole = |line: &str, at: usize| !line[..at].ends_with(|c: char| c.is_ascii_digit());
        let mut mentions = lines.iter().enumerate().rev().filter_map(|(at, line)| {
            Some((at, &line[line.match_indices(&typed).find(|(at, _)| is_whole(line, *at))?.0..]))
        });
        mentions.find_map(|(at, rest)| {
            let below = if lines[at].contains("cron:") { 0 } else { LINES_OF_A_TEST };
            name_in(&rest).or_else(|| lines[at + 1..].iter().take(below).find_map(name_in))
        })
    };
    let own: Vec<Option<&JobName>> =
        schedule.crons.iter().map(|cron| beside(cron).filter(|_| picks_one || schedule.crons.len() > 1)).collect();
    let mut rest: Vec<&JobName> =
        named.iter().copied().filter(|name| named.len() == 1 || !own.contains(&Some(name))).collect();
    if picks_one && rest.len() > 1 {
        // Among the choices for a run by hand, the one that stands in for a missing choice.
        let fallbacks =
            lines.iter().filter_map(|line| Some(line.rsplit_once("||").or_else(|| line.rsplit_once(":-"))?.1));
        rest = fallbacks.filter_map(|after| name_in(&after)).take(1).collect();
    }
    let mut started = BTreeMap::<_, Vec<Cron>>::new();
    for (cron, own) in schedule.crons.iter().zip(own) {
        own.map_or(rest.clone(), |name| vec![name])
            .into_iter()
            .for_each(|name| started.entry(name).or_default().push(cron.clone()));
    }
    started
}

/// All but those that are only a comment.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    split_lines(text).map(|(_, line)| line).filter(|line| !line.trim_start().starts_with('#'))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').map(|word| word.trim_start_matches('-'))
}
