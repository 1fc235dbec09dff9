//! The one check before any change: what in a job depends on its schedule, and who may write its file.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::Cron;
use super::agentic::imported;
use super::job::{FleetKind, Job, Schedule, ScheduleEdit};
use super::surroundings::{EditKind, Ties};
use super::timing::{self, Timing, cues};
use super::workflows::{FOLDER, LOCK_ENDING, block, cron_test, gate, schedule_block};
use crate::formats::limits::Limit;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{list, pattern, shorten, slug, split_lines};
use crate::problem::Problem;
use crate::repo::Snapshot;

/// In minutes. A gate lets one run of each through.
const WEEK: u64 = 7 * 24 * 60;
/// An alert that runs at least this often, in minutes, was meant to be prompt.
const PROMPT: u64 = 60;
/// GitHub calls no more workflows than this from one.
const MOST_CALLED: usize = 50;

static PROMPT_ALERT: LazyLock<Regex> = LazyLock::new(|| cues::any_of("prompt alert"));
static GENERATED: LazyLock<Regex> = LazyLock::new(|| cues::any_of("generated"));
static CALLED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"uses: *["']?\./([^\s"']*)"#));
/// Each way in which a run learns which cron started it.
static STARTING_CRON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?:event|payload)(?:\??\.schedule|\[ *["']schedule["'] *\]|\.get\(["']schedule["']\))"#,
        r"|schedule.*(?:EVENT_PATH|event_path)|(?:EVENT_PATH|event_path).*schedule",
    ))
});
static READS_PART_OF_THE_CRON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)(?:contains|startsWith|endsWith)\([^)]*event\.schedule|case .*event\.schedule|event\.schedule[ }"']*(?:=~|\| |==? *\*)|event\.schedule\??\.[a-z]+\("#,
    )
});

/// Why an edit cannot simply be made. Each holds a sentence for the owner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// The job would lose work, so the change is neither advised nor made.
    Breaks(String),
    /// The change is sound, but only a person or a generator may write it. This says what to edit, and where.
    ByHand(String),
}

impl super::Jobs {
    /// Ahead of need, since every job would wait for the first to compile the patterns.
    pub fn read_ties(&self) {
        self.iter()
            .filter(|job| job.schedule.as_ref().is_some_and(Schedule::starts_runs))
            .for_each(|job| drop(job.ties(None)));
    }
}

impl Job {
    /// Quick enough to ask of every option of every job. Where it finds none, [`Job::edit`] succeeds.
    pub fn obstacle(&self, edit: &ScheduleEdit) -> Option<Obstacle> {
        let ties = self.ties(edit.chain.as_ref());
        if let Some(loss) = self.loss(&ties, edit) {
            return Some(Obstacle::Breaks(loss));
        }
        let (Some(snapshot), true) = (&self.surroundings.snapshot, self.can_be_edited()) else {
            return Some(Obstacle::ByHand(
                "Its scheduler is not in this repository, so change it where it is started.".to_owned(),
            ));
        };
        let lines = self.gate_hint().filter(|_| edit.gate == Some(true)).unwrap_or_default();
        if let Some((file, notice)) = self.file.as_ref().zip(ties.generator.as_ref()) {
            return Some(Obstacle::ByHand(format!("{file} is generated, so change its source: “{notice}”{lines}")));
        }
        let kind = EditKind {
            crons: edit.schedule.as_ref().map_or(0, |crons| crons.split(';').count()),
            enabled: edit.enabled,
            gate: edit.gate,
            model: edit.model.clone(),
            chain: edit.chain.clone(),
        };
        let refusal = self.surroundings.rehearsals.get(kind, || self.adapter().rehearse(snapshot, self, edit).err());
        refusal.map(|refusal: Problem| Obstacle::ByHand(format!("{refusal}.{lines}")))
    }

    /// Whether it already skips a scheduled run on unchanged code, by our gate or its own.
    pub fn is_gated(&self) -> bool {
        self.ties(None).is_gated
    }

    /// What a person adds to gate it, where we may not write its file.
    pub fn gate_lines(&self) -> Option<String> {
        Some(gate::by_hand(self.file.as_ref()?, self.fleet == FleetKind::Agentic))
    }

    /// The sentence that ends an obstacle to a gate that must be added by hand.
    pub fn gate_hint(&self) -> Option<String> {
        self.file.as_ref().map(|_| format!(" `signal-verdict gate {}` gives the lines.", self.name))
    }

    fn loss(&self, ties: &Ties, edit: &ScheduleEdit) -> Option<String> {
        if edit.gate == Some(true) && !matches!(self.fleet, FleetKind::Workflow | FleetKind::Agentic) {
            return Some("Only a workflow can be gated.".to_owned());
        }
        let schedule = self.schedule_in(edit)?;
        let of_any = |lost: &dyn Fn(&Timing) -> Option<String>| {
            ties.timings.iter().find_map(|(name, timing)| {
                let subject = name.as_ref().map_or("It".to_owned(), |name| format!("`{name}` runs when it does, and"));
                Some(format!("{subject} {}.", lost(timing)?))
            })
        };
        let strands = || {
            (!ties.followers.is_empty())
                .then(|| format!("It starts work that has no schedule of its own: {}.", list(&ties.followers)))
        };
        let picks_its_work = || {
            let has_several = schedule.crons.len() + schedule.catch_ups.len() > 1;
            (has_several && ties.knows_its_cron)
                .then(|| "It has several crons, and asks which one started it.".to_owned())
        };
        if edit.enabled == Some(false) {
            return strands();
        }
        if edit.gate == Some(true) {
            let gaps = timing::gaps(&[&schedule.crons[..], &schedule.catch_ups].concat());
            if gaps.iter().min().is_some_and(|gap| *gap >= WEEK) {
                return Some("It runs once a week at most, and a gate never skips a week's first run.".to_owned());
            }
            let is_called = || {
                ties.can_be_called
                    .then(|| "Other workflows call it, and may lack the permission that a gate needs.".to_owned())
            };
            let gathers = || {
                (self.profile.input == super::Input::Outside && self.signature.commits).then(|| {
                    "It commits results that change while the code does not, and a gate would hold them back."
                        .to_owned()
                })
            };
            let is_own = |timing: &Timing| ties.timings.first().is_some_and(|(_, own)| std::ptr::eq(own, timing));
            let reads_code = self.profile.input == super::Input::Code;
            return of_any(&|timing| timing.lost_behind_a_gate(&schedule.crons, reads_code && is_own(timing)))
                .or_else(picks_its_work)
                .or_else(is_called)
                .or_else(gathers)
                .or_else(strands);
        }
        let text = edit.schedule.as_ref().filter(|text| **text != schedule.text)?;
        let first = schedule.crons.first()?;
        let Some(new) = text.split(';').map(|cron| first.sibling(cron)).collect::<Option<Vec<Cron>>>() else {
            return Some(format!("`{}` is not a cron.", shorten(text, 60)));
        };
        let needs_its_cron = "It repeats its cron in a step or in what it calls, or tests a part of `github.event.schedule`, so another cron could fail that test.";
        let catch_up =
            schedule.catch_ups.first().filter(|_| new.len() < schedule.crons.len() + schedule.catch_ups.len());
        picks_its_work()
            .or_else(|| ties.needs_its_cron.then(|| needs_its_cron.to_owned()))
            .or_else(|| of_any(&|timing| timing.lost_on(&schedule.crons, &new)))
            .or_else(|| {
                catch_up.map(|cron| format!("Its cron `{cron}` makes up for a missed run, and would be dropped."))
            })
            .or_else(|| {
                self.is_too_late(ties, schedule, &new).then(|| "It is an alert that must be prompt.".to_owned())
            })
    }

    /// Where it has a window of a few hours, that says how late it may be.
    fn is_too_late(&self, ties: &Ties, schedule: &Schedule, new: &[Cron]) -> bool {
        let shortest_gap = |crons: &[Cron]| timing::gaps(crons).into_iter().min().unwrap_or(u64::MAX);
        let mut labels = self.titles.iter().map(String::as_str).chain([self.name.as_str(), &self.description]);
        labels.any(|label| PROMPT_ALERT.is_match(&label.replace('_', " ")))
            && shortest_gap(&schedule.crons) <= PROMPT
            && shortest_gap(new) > shortest_gap(&schedule.crons)
            && !ties.timings.first().is_some_and(|(_, own)| own.spans_at_most(&schedule.crons, 6 * PROMPT))
    }

    fn ties(&self, chain: Option<&JobName>) -> Arc<Ties> {
        let gather = || self.surroundings.snapshot.as_ref().map(|snapshot| self.gather(snapshot, chain));
        self.surroundings.ties.get(chain.cloned(), || Arc::new(gather().unwrap_or_default()))
    }

    fn gather(&self, snapshot: &Snapshot, chain: Option<&JobName>) -> Ties {
        let read = |path: &RepoPath| snapshot.text(path, Limit::State).ok().flatten();
        let workflow =
            self.file.as_ref().filter(|_| self.fleet == FleetKind::Workflow).and_then(read).unwrap_or_default();
        let own = without_comments(&gate::without(&workflow).unwrap_or_else(|| workflow.clone()));
        let called = called_by(&own, snapshot);
        let source = self.source.as_ref().filter(|_| self.fleet == FleetKind::Agentic);
        let imported = source.map(|source| imported(snapshot, source, &self.instructions)).unwrap_or_default();
        let everything = format!("{}\n{own}\n{called}\n{imported}", self.instructions);
        let mut timings = vec![(None, Timing::read(&everything))];
        let mut followers = Vec::new();

        let members = self.chains.iter().filter(|it| Some(&it.name) == chain).flat_map(|chain| &chain.members);
        for name in members.chain(&self.profile.starts).filter(|name| **name != self.name) {
            if let Some(text) = self.adapter().framework().and_then(|framework| read(&framework.source_of(name))) {
                timings.push((Some(name.clone()), Timing::read(&text)));
            } else if let Some((text, instructions)) =
                workflow_named(name, snapshot).filter(|(text, _)| only_follows(text))
            {
                timings.push((Some(name.clone()), Timing::read(&instructions)));
                followers.extend((!waits_for_failures(&text)).then(|| name.clone()));
            }
        }

        let knows_its_cron = STARTING_CRON.is_match(&everything);
        let steps = without_schedule(&own);
        let is_tested_elsewhere = |cron: &Cron| {
            let (text, test) = (cron.to_string(), cron_test(&cron.to_string()));
            let is_left = |line: &str| before_comment(line).contains(&text);
            let in_a_script = |line: &str| is_left(line) && !own.contains(line.trim()) && !test.is_match(line);
            let in_a_prompt = self.fleet == FleetKind::Agentic && test.is_match(&self.instructions);
            called.lines().any(is_left)
                || in_a_prompt
                || test.replace_all(&steps, "").lines().any(is_left)
                || self.instructions.lines().filter(|line| !line.contains("cron:")).any(in_a_script)
        };
        let mut crons = self.schedule.iter().flat_map(|schedule| schedule.crons.iter().chain(&schedule.catch_ups));
        let reads_a_part =
            || READS_PART_OF_THE_CRON.is_match(&STARTING_CRON.replace_all(&everything, "event.schedule"));
        // A workflow has too many ways to learn its cron for us to know them all. A prompt may merely mention it.
        let may_test_it = knows_its_cron || self.fleet == FleetKind::Workflow;
        Ties {
            needs_its_cron: knows_its_cron && reads_a_part() || may_test_it && crons.any(is_tested_elsewhere),
            knows_its_cron,
            timings,
            followers,
            generator: generator_of(&workflow),
            is_gated: gate::is_in(&workflow, &self.instructions),
            can_be_called: triggers_of(&own).contains("workflow_call"),
        }
    }
}

fn without_comments(workflow: &str) -> String {
    let lines = split_lines(workflow).map(|(_, line)| line).filter(|line| !line.trim_start().starts_with('#'));
    lines.collect::<Vec<_>>().join("\n")
}

/// A `#` within quotes starts none.
fn before_comment(line: &str) -> &str {
    let is_outside_quotes =
        |code: &&str| ['"', '\''].iter().all(|quote| code.matches(*quote).count().is_multiple_of(2));
    line.find(" #").map(|at| &line[..at]).filter(is_outside_quotes).unwrap_or(line)
}

fn without_schedule(workflow: &str) -> String {
    let schedule = schedule_block(workflow).or_else(|| block(workflow, 0..workflow.len(), "on")).unwrap_or(0..0);
    [&workflow[..schedule.start], &workflow[schedule.end..]].concat()
}

/// A workflow, and what it is told to do. For a compiled one, that is its source.
fn workflow_at(path: &RepoPath, snapshot: &Snapshot) -> Option<(String, String)> {
    let read = |path: &RepoPath| snapshot.text(path, Limit::State).ok().flatten();
    let text = without_comments(&read(path)?);
    let source = path.as_str().strip_suffix(LOCK_ENDING).and_then(|stem| read(&format!("{stem}.md").parse().ok()?));
    Some((text.clone(), source.unwrap_or(text)))
}

fn workflow_named(name: &JobName, snapshot: &Snapshot) -> Option<(String, String)> {
    let is_it = |file: &str| {
        let stem = file.split('.').next().unwrap_or(file);
        (file.ends_with(".yml") || file.ends_with(".yaml")) && slug(stem) == slug(name.as_str())
    };
    snapshot.files(&RepoPath::fixed(FOLDER), is_it).ok()?.iter().find_map(|path| workflow_at(path, snapshot))
}

/// The workflows and actions of this repository that `workflow` calls, and those that they call.
fn called_by(workflow: &str, snapshot: &Snapshot) -> String {
    let file = |place: RepoPath| {
        let actions = [place.child("action.yml"), place.child("action.yaml")];
        actions.into_iter().find(|action| snapshot.exists(action)).unwrap_or(place)
    };
    let calls = |text: &str| {
        CALLED.captures_iter(text).filter_map(|found| found[1].parse().ok()).map(file).collect::<Vec<RepoPath>>()
    };
    let (mut open, mut seen, mut all) = (calls(workflow), Vec::new(), String::new());
    while let Some(path) = open.pop().filter(|_| seen.len() < MOST_CALLED) {
        if let Some((text, instructions)) = (!seen.contains(&path)).then(|| workflow_at(&path, snapshot)).flatten() {
            open.extend(calls(&text));
            all += &(instructions + "\n");
            seen.push(path);
        }
    }
    all
}

fn triggers_of(workflow: &str) -> &str {
    block(workflow, 0..workflow.len(), "on").map_or("", |on| &workflow[on])
}

fn only_follows(workflow: &str) -> bool {
    !triggers_of(workflow).contains("cron")
}

/// Such a workflow has nothing to do while the other rests.
fn waits_for_failures(workflow: &str) -> bool {
    ["conclusion == 'failure'", "conclusion != 'success'"].iter().any(|test| workflow.contains(test))
        && !workflow.contains("conclusion == 'success'")
}

/// The comment above the jobs that says that a program writes the file, with the next, which often names the source.
fn generator_of(workflow: &str) -> Option<String> {
    let head = split_lines(workflow).map(|(_, line)| line).take_while(|line| !line.starts_with("jobs:"));
    let comments =
        head.filter_map(|line| line.strip_prefix('#')).map(|comment| comment.trim_matches(['#', ' ', '~', '-', '=']));
    let notice: Vec<&str> =
        comments.filter(|it| !it.is_empty()).skip_while(|it| !GENERATED.is_match(it)).take(2).collect();
    (!notice.is_empty()).then(|| shorten(&notice.join(" "), 240))
}
