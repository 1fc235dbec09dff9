//! The weekly workflow: a new one, unless the repository runs the verdict already.

use serde_yaml::Value;

use super::choices::{FileChoice, FileState};
use super::yaml_key::{self, Key, KeyValue};
use crate::fleet::framework_of;
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;

const FOLDER: &str = ".github/workflows";
const NAMES: [&str; 2] = ["signal-verdict.yml", "signal-verdict-weekly.yml"];
const WITHOUT_FRAMEWORK: &str = include_str!("../../examples/workflows/jobs.yml");

pub fn choose(snapshot: &Snapshot, problems: &mut Problems) -> Result<FileChoice, Problem> {
    let paths = snapshot.files(&RepoPath::fixed(FOLDER), |name| name.ends_with(".yml") || name.ends_with(".yaml"))?;
    let files = paths.iter().filter_map(|path| problems.tolerate(snapshot.document(path)).flatten());
    let ours =
        files.filter(|file| file.text().contains("signal-verdict") && yaml_key::read(file).is_some_and(runs_verdict));
    let schedule = Key {
        section: "on",
        name: "schedule",
        comment: "Mondays, off the hour, when GitHub drops fewer runs",
        value: KeyValue::List(vec![r#"{ cron: "17 8 * * 1" }"#.to_owned()]),
    };
    let Some(file) = ours.max_by_key(|file| schedule.is_in(file)) else { return Ok(fresh(snapshot)) };
    if schedule.is_in(&file) {
        return Ok(FileChoice::new(file, FileState::Kept, "it runs the verdict on a schedule already"));
    }
    // Another workflow may have other jobs, which a schedule would start too.
    let is_alone =
        yaml_key::read(&file).is_some_and(|root| root["jobs"].as_mapping().is_some_and(|jobs| jobs.len() == 1));
    Ok(match schedule.add_to(&file).filter(|_| is_alone && NAMES.contains(&file.path().file_name())) {
        Some(edited) => FileChoice::new(edited, FileState::Extended, "it had no schedule, and now runs on Mondays"),
        None => {
            let remedy = format!("add `{}` under `on`", schedule.flow());
            problems.push(Problem::warning("it runs the verdict, but on no schedule", remedy).in_file(file.path()));
            FileChoice::new(file, FileState::Kept, "it runs the verdict already")
        }
    })
}

fn fresh(snapshot: &Snapshot) -> FileChoice {
    let [first, second] = NAMES.map(|name| RepoPath::fixed(format!("{FOLDER}/{name}")));
    let path = if snapshot.exists(&first) { second } else { first };
    let (state, reason) = match snapshot.exists(&path) {
        true => (FileState::Kept, "this name is taken, though no workflow runs the verdict"),
        false => (FileState::Created, "runs the verdict on Mondays"),
    };
    let text = framework_of(snapshot).map_or(WITHOUT_FRAMEWORK, |framework| framework.weekly_workflow());
    FileChoice::new(Document::new(path, text), state, reason)
}

fn runs_verdict(workflow: Value) -> bool {
    let says_verdict = |text: &str| text.split([' ', '\n', '\'', '"']).any(|word| word == "verdict");
    // An expression may come out as `verdict` or as nothing, which means the same.
    let may_be_verdict =
        |command: &str| says_verdict(command) || command.contains("${{") && command.contains("inputs.");
    let is_verdict = |step: &Value| {
        let names_us = |key: &str| step[key].as_str().filter(|text| text.contains("signal-verdict"));
        names_us("uses").is_some() && step["with"]["command"].as_str().is_none_or(may_be_verdict)
            || names_us("run").is_some_and(says_verdict)
    };
    let jobs = workflow["jobs"].as_mapping().into_iter().flat_map(|jobs| jobs.values());
    jobs.filter_map(|job| job["steps"].as_sequence()).flatten().any(is_verdict)
}
