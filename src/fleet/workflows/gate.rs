//! A first job that skips the others when the code is as it was at the last scheduled run.
//!
//! A run that was skipped counts as passed, so the gate trusts only a run of the same week. Each week's first run is
//! thus a real one, and no record is needed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_yaml::Value;

use super::triggers::{below_first_line, block, comment_out, content_lines, indent};
use crate::fleet::ScheduleEdit;
use crate::fleet::timing::cues;
use crate::formats::limits::Limits;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, Lines, pattern, shorten, split_lines};
use crate::formats::yaml;
use crate::problem::Problem;

const JOB: &str = "schedule-gate";
const TEMPLATE: &str = include_str!("gate.yml");
const CHEAPEST_RUNNER: &str = "ubuntu-slim";
/// A person who runs it again wants it to run.
const WHEN: &str = "github.event_name == 'schedule' && github.run_attempt == '1'";
const IS_OPEN: &str = "needs.schedule-gate.outputs.skip != 'true'";
/// After each line that we add to another job, and before each that it stands in for.
const ADDED: &str = " # gate";
const REPLACED: &str = "# before the gate: ";

/// These make a job run although one that it needs was skipped.
static RUNS_ANYWAY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)always\(|cancelled\(|! *(?:failure|success)\("));
static ASKS_FOR_STATUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)\b(?:always|cancelled|failure|success)\("));
static NEW_CODE: LazyLock<Regex> = LazyLock::new(|| cues::any_of("new code"));
static GATING_ACTION: LazyLock<Regex> = LazyLock::new(|| cues::any_of("gating action"));

/// The file with the gate added or taken out, as `edit` asks.
pub fn edited(file: &Document, edit: &ScheduleEdit) -> Result<Document, Problem> {
    if let Some(model) = &edit.model {
        let remedy = format!("name `{model}` where its steps or scripts choose one");
        return Err(Problem::error("a workflow has no one place for its model", remedy).in_file(file.path()));
    }
    let refusal = |remedy: &'static str| move |cause: String| Problem::error(cause, remedy).in_file(file.path());
    match (edit.gate, without(file.text())) {
        (Some(true), None) => {
            yaml::parse::<Value>(file.text(), file.path(), 1, &Limits::default())?;
            with(file).map_err(refusal("add the gate by hand"))
        }
        (Some(false), Some(text)) => {
            taken_out(file, file.with_text(text)).map_err(refusal("take the gate out by hand"))
        }
        _ => Ok(file.clone()),
    }
}

/// The text as it was before our gate, if it has one.
pub fn without(text: &str) -> Option<String> {
    let gate = text.contains(JOB).then(|| block(text, jobs_in(text)?, JOB))??;
    let lines = Lines::of(text);
    let (first, last) = (lines.number_at(gate.start), lines.number_at(gate.end - 1));
    let kept = (1..).zip(split_lines(text)).filter(|(number, (_, line))| {
        let is_gate = (first..=last).contains(number) || *number == last + 1 && line.is_empty();
        !(is_gate || line.ends_with(ADDED) && line.contains(JOB))
    });
    Some(kept.map(|(number, _)| text[lines.span(number, number)].replacen(REPLACED, "", 1)).collect())
}

/// Whether the workflow has our gate or one of its own. `program` holds the scripts that it calls.
pub fn is_in(text: &str, program: &str) -> bool {
    let Some(workflow) = parse(text) else { return false };
    let jobs = || workflow["jobs"].as_mapping().into_iter().flat_map(|jobs| jobs.values());
    let steps = || jobs().flat_map(|job| job["steps"].as_sequence().into_iter().flatten());
    let conditions: String = jobs().chain(steps()).filter_map(|it| it["if"].as_str()).collect();
    let decides = |step: &Value| {
        let code = step["run"].as_str().or(step["with"]["script"].as_str()).unwrap_or_default();
        let calls_a_check = code.trim().lines().count() == 1 && code.contains("commit") && !code.contains("git ");
        let is_heeded = step["id"].as_str().is_some_and(|id| text.contains(&format!("steps.{id}.outputs.")));
        let is_heeded =
            is_heeded && conditions.contains("outputs.") || code.contains("GITHUB_ENV") && conditions.contains("env.");
        let asks = NEW_CODE.is_match(code) || calls_a_check && NEW_CODE.is_match(program);
        asks && (is_heeded || code.contains("gh run cancel"))
            || step["uses"].as_str().is_some_and(|uses| GATING_ACTION.is_match(uses))
    };
    workflow["jobs"].get(JOB).is_some() || steps().any(decides)
}

/// The lines and their places, for a file that only a generator or a compiler may write.
pub fn by_hand(file: &RepoPath, is_compiled: bool) -> String {
    // A gate that always passes is safe whatever else the jobs need.
    let job = gate_job(file, CHEAPEST_RUNNER, true, ("  ", 2), "\n");
    let job = format!("  {JOB}:\n{}", job.split_once('\n').map_or("", |(_, rest)| rest));
    if is_compiled {
        return format!("# In the front matter:\nif: {IS_OPEN}\njobs:\n{job}");
    }
    format!(
        "# Under `jobs:`\n{job}# In each job that needs no other, or that runs `always()`, beside its own `needs` and `if`:\n    \
         needs: {JOB}\n    if: {IS_OPEN}\n"
    )
}

fn parse(text: &str) -> Option<Value> {
    yaml::parse(text, &RepoPath::default(), 1, &Limits::default()).ok()
}

fn jobs_in(text: &str) -> Option<Range<usize>> {
    Some(below_first_line(text, block(text, 0..text.len(), "jobs")?))
}

fn needs_of(job: &Value) -> Vec<&str> {
    let listed = job["needs"].as_sequence().into_iter().flatten().filter_map(Value::as_str);
    job["needs"].as_str().into_iter().chain(listed).collect()
}

fn with(file: &Document) -> Result<Document, String> {
    let unusual = || "its jobs are in a form that cannot be edited safely".to_owned();
    let (mut text, newline) = (file.text().to_owned(), file.newline());
    let workflow = parse(&text).ok_or_else(unusual)?;
    let jobs: Vec<(&str, &Value)> =
        workflow["jobs"].as_mapping().into_iter().flatten().filter_map(|(id, job)| Some((id.as_str()?, job))).collect();
    let condition =
        |job: &Value| job["if"].as_str().map(str::to_owned).or(job["if"].as_bool().map(|it| it.to_string()));
    // GitHub skips whatever comes after a skipped job, however far after. So unless every job is told otherwise,
    // the gate's job must pass on other triggers too, and only its step is skipped.
    let must_pass = jobs
        .iter()
        .any(|(_, job)| !needs_of(job).is_empty() || condition(job).is_some_and(|it| it.contains("success(")));

    let mut gated = Vec::new();
    let mut step = 2;
    for &(id, job) in &jobs {
        let (needs, own) = (needs_of(job), condition(job));
        if !needs.is_empty() && !own.as_ref().is_some_and(|own| RUNS_ANYWAY.is_match(own)) {
            continue;
        }
        let refusal = || format!("the job `{}` is in a form that cannot be gated safely", shorten(id, 60));
        let whole = block(&text, jobs_in(&text).ok_or_else(unusual)?, id).ok_or_else(refusal)?;
        let body = below_first_line(&text, whole.clone());
        let level = indent(content_lines(&text, body.clone()).next().ok_or_else(refusal)?.1);
        step = level.saturating_sub(indent(&text[whole])).max(2);
        let needs = if needs.is_empty() { JOB.to_owned() } else { format!("[{}, {JOB}]", needs.join(", ")) };
        let (margin, test) = (" ".repeat(level), joined(own.as_deref()).ok_or_else(refusal)?);
        let mut replaced: Vec<_> = ["needs", "if"].iter().filter_map(|key| block(&text, body.clone(), key)).collect();
        replaced.sort_by_key(|lines| lines.start);
        let at = replaced.first().map_or(body.start, |lines| lines.start);
        text = replaced.into_iter().rev().fold(text, |text, lines| comment_out(&text, lines, REPLACED));
        text.insert_str(at, &format!("{margin}needs: {needs}{ADDED}{newline}{margin}if: {test}{ADDED}{newline}"));
        gated.push(id);
    }

    let body = jobs_in(&text).ok_or_else(unusual)?;
    let margin = " ".repeat(indent(content_lines(&text, body.clone()).next().ok_or_else(unusual)?.1));
    text.insert_str(
        body.start,
        &(gate_job(file.path(), &runner_for(&jobs), must_pass, (&margin, step), newline) + newline),
    );
    let after = parse(&text).ok_or_else(unusual)?;
    // An anchor would hand our lines on to other jobs.
    let is_as_meant = jobs.iter().all(|(id, _)| needs_of(&after["jobs"][id]).contains(&JOB) == gated.contains(id));
    let can_be_undone = without(&text).is_some_and(|before| before == file.text());
    if !gated.is_empty() && is_as_meant && can_be_undone { Ok(file.with_text(text)) } else { Err(unusual()) }
}

/// The gate's test with a job's own, as a YAML value. It holds where the gate was skipped or failed.
fn joined(own: Option<&str>) -> Option<String> {
    let own = own.map(|own| own.lines().map(str::trim).collect::<Vec<_>>().join(" "));
    let own = own
        .as_deref()
        .map(str::trim)
        .map(|own| own.strip_prefix("${{").and_then(|own| own.strip_suffix("}}")).unwrap_or(own).trim());
    let test = match own {
        // The first is always true, and the gate's own success would satisfy the second.
        Some(own) if own.contains("${{") || own.contains("needs.*.result, 'success'") => return None,
        Some(own) if ASKS_FOR_STATUS.is_match(own) => format!("${{{{ {IS_OPEN} && ({own}) }}}}"),
        Some(own) => format!("${{{{ !cancelled() && {IS_OPEN} && ({own}) }}}}"),
        None => format!("${{{{ !cancelled() && {IS_OPEN} }}}}"),
    };
    Some(if test.contains(": ") || test.contains(" #") { serde_json::Value::from(test).to_string() } else { test })
}

/// Where every job runs on the owner's machines, GitHub's may not be on offer, and the owner's cost nothing.
fn runner_for(jobs: &[(&str, &Value)]) -> String {
    let labels = jobs.iter().filter_map(|(_, job)| serde_json::to_string(job.get("runs-on")?).ok());
    let labels: Vec<String> = labels.collect();
    let own =
        labels.iter().find(|it| !it.contains("${{")).filter(|_| labels.iter().all(|it| it.contains("self-hosted")));
    own.map_or(CHEAPEST_RUNNER, String::as_str).to_owned()
}

/// `margin` is that of the job's name, and `step` what its keys add to it.
fn gate_job(file: &RepoPath, runner: &str, must_pass: bool, (margin, step): (&str, usize), newline: &str) -> String {
    let name: String = url::form_urlencoded::byte_serialize(file.file_name().as_bytes()).collect();
    let unwanted = if must_pass { "  if: WHEN" } else { "      if: WHEN" };
    let line = |(number, line): (usize, &str)| {
        let line = match line.split_once("FILE") {
            Some((before, after)) => format!("{before}{}{after}", name.replace('+', "%20")),
            None => line.replace("WHEN", WHEN).replace("RUNNER", runner),
        };
        format!("{margin}{}{line}{newline}", " ".repeat(if number == 0 { 0 } else { step - 2 }))
    };
    TEMPLATE.lines().filter(|line| *line != unwanted).enumerate().map(line).collect()
}

/// Refuses where the owner has since changed one of our lines, or made another job rest on the gate.
fn taken_out(gated: &Document, plain: Document) -> Result<Document, String> {
    let ours = |file: &Document| {
        let lines = split_lines(file.text()).map(|(_, line)| line.to_owned());
        lines.filter(|line| line.ends_with(ADDED) && line.contains(JOB)).collect::<Vec<_>>()
    };
    let expected = with(&plain).map(|again| ours(&again)).unwrap_or_default();
    if plain.text().contains(JOB) || !ours(gated).iter().all(|line| expected.contains(line)) {
        return Err("the lines of its gate were changed by hand".to_owned());
    }
    Ok(plain)
}
