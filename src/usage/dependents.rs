//! Who else may be using a tracker that no article cites.

use std::collections::BTreeSet;

use crate::formats::name::JobName;
use crate::formats::text::split_lines;
use crate::usage::survey::Survey;

#[derive(serde::Serialize)]
pub struct Dependents {
    pub chains: Vec<JobName>,
    /// Enabled skills whose instructions name one of its output files.
    pub readers: Vec<JobName>,
    pub delivers_by_chat: bool,
}

impl Dependents {
    pub fn of(name: &JobName, survey: &Survey) -> Self {
        let own = survey
            .archive
            .articles
            .iter()
            .filter(|article| article.owner.as_ref() == Some(name) && !article.family.is_empty());
        let mut families: BTreeSet<&str> = own.map(|article| article.family.as_str()).collect();
        families.insert(name.as_str());
        let reads = |instructions: &str| families.iter().any(|family| names_output(instructions, family));
        let readers = survey
            .fleet
            .jobs
            .iter()
            .filter(|other| other.name != *name && other.is_enabled() && reads(&other.instructions));
        Self {
            chains: survey
                .fleet
                .jobs
                .get(name)
                .iter()
                .flat_map(|job| &job.chains)
                .map(|chain| chain.name.clone())
                .collect(),
            readers: readers.map(|other| other.name.clone()).collect(),
            delivers_by_chat: delivers_by_chat(name, survey),
        }
    }
}

/// Whether `text` holds `family.md`, or `family-` followed by a date or a stand-in for one.
fn names_output(text: &str, family: &str) -> bool {
    text.match_indices(family).any(|(at, _)| {
        let after = &text[at + family.len()..];
        let dated =
            after.strip_prefix('-').is_some_and(|rest| rest.starts_with(['*', '$', '{', '<', '2', 'Y', 'D', '[']));
        (dated || after.starts_with(".md")) && !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '-')
    })
}

fn delivers_by_chat(name: &JobName, survey: &Survey) -> bool {
    let instructions = survey.fleet.jobs.get(name).map_or("", |skill| &skill.instructions);
    let says_sent = |line: &str| {
        let line = line.to_lowercase();
        let has = |cues: &[&str]| line.split(|c: char| !c.is_alphabetic()).any(|word| cues.contains(&word));
        line.contains("notif") && has(&["sent", "yes"]) && !has(&["no", "not", "skipped", "none", "false"])
    };
    let sections = survey.archive.logs.iter().rev().flat_map(|log| {
        log.sections
            .iter()
            .filter(|section| section.skill.as_ref() == Some(name))
            .map(|section| &log.text[section.span.clone()])
    });
    ["./notify", "sends_notifications"].iter().any(|mark| instructions.contains(mark))
        || sections.flat_map(split_lines).any(|(_, line)| says_sent(line))
}
