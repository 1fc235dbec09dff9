//! Everything that a workflow runs: its steps, the local actions and workflows that they use, and their scripts.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_yaml::Value;

use super::LOCK_ENDING;
use super::agent::Agent;
use super::inputs::{WorkflowInputs, filled, scalar, with_defaults};
use super::matrix::{self, MOST_COPIES, UNKNOWN_RUNNER};
use super::sources::{compiled, imports};
use super::words::has_part;
use crate::formats::limits::{Limit, Limits};
use crate::formats::path::RepoPath;
use crate::formats::text::{one_line, pattern, split_lines};
use crate::formats::yaml;
use crate::problem::Problems;
use crate::repo::Snapshot;

/// A workflow calls an action, which runs a task, which calls a script, which imports another.
const DEEPEST_CALL: usize = 4;
const MOST_FILES: usize = 40;
const MOST_FOLDERS: usize = 4;
/// A larger script is a bundle.
const LARGEST_SCRIPT: usize = 300_000;

static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?-u)[\w./-]+\.(?:sh|bash|py|[cm]?[jt]s|rb|ps1|go|pl|php|[Rr])\b",
        r"|[\w./-]*(?:prompt|PROMPT)[\w./-]*\.(?:md|txt)\b|(?:\./|\bbin/|\bscripts?/)[\w/-]+\b",
    ))
});
static TASK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)\b(python[\d.]* -m|make|(?:npm|pnpm|yarn|bun)(?: run)?) +(\w[\w:.-]*)"));

static CHANGE_OF_FOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\bcd +([\w./-]+)"));
static SECRET: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\bsecrets\.([A-Z_a-z]\w*) *(?:\}\}|\|\|)"));

/// What a scheduled run does when all goes well.
#[derive(Default)]
pub struct Program {
    /// The workflow's `name`.
    pub title: Option<String>,
    /// Commands and scripts. An action is a line `uses: NAME`, a variable or an input is `NAME="VALUE"`, and a
    /// permission is `permission: NAME`.
    pub text: String,
    /// The same of the steps that run only after a failure, or on another event.
    pub aside: String,
    /// Other repositories' actions and workflows, in lower case and without their versions.
    pub actions: Vec<(String, WorkflowInputs)>,
    /// The agentic workflows that it calls.
    pub agents: Vec<Agent>,
    pub runners: Vec<String>,
    /// The values of its matrices, but for runners, and the images of its containers.
    pub choices: BTreeSet<String>,
    /// Where its commands run.
    pub folders: BTreeSet<RepoPath>,
}

impl Program {
    pub fn read(snapshot: &Snapshot, file: &RepoPath, text: &str, problems: &mut Problems) -> Self {
        let mut reader = Reader { snapshot, program: Self::default(), seen: BTreeSet::new(), is_scheduled: false };
        reader.program.folders.insert(RepoPath::default());
        match problems.tolerate(yaml::parse::<Value>(text, file, 1, &Limits::default())) {
            Some(workflow) => {
                reader.program.title = workflow["name"].as_str().map(one_line);
                reader.is_scheduled = !workflow["on"]["schedule"].is_null();
                reader.workflow(&workflow, &WorkflowInputs::new(), 0);
            }
            None => reader.commands(text, &RepoPath::default(), 0),
        }
        reader.program
    }

    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        SECRET.captures_iter(&self.text).filter_map(|found| Some(found.get(1)?.as_str()))
    }

    /// The inputs of each action that runs an agent.
    pub fn agent_actions(&self) -> impl Iterator<Item = &WorkflowInputs> {
        self.actions.iter().filter(|(action, _)| has_part(action, "agent actions")).map(|(_, inputs)| inputs)
    }

    /// All that tells it what to do.
    pub fn into_instructions(self) -> String {
        self.agents.iter().fold(self.text + &self.aside, |text, agent| text + &agent.text)
    }
}

/// The runners of a compiled agentic workflow, which is too long to parse for them.
pub fn runners_of_lock(text: &str) -> impl Iterator<Item = String> {
    let labels = text.lines().filter_map(|line| line.strip_prefix("    runs-on:")).map(str::trim);
    labels.map(|label| if label.starts_with(char::is_alphanumeric) { label } else { UNKNOWN_RUNNER }.to_owned())
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
    program: Program,
    /// Files and tasks, each read once.
    seen: BTreeSet<String>,
    is_scheduled: bool,
}

impl Reader<'_> {
    fn workflow(&mut self, workflow: &Value, inputs: &WorkflowInputs, depth: usize) {
        self.variables(&workflow["env"], inputs);
        for job in workflow["jobs"].as_mapping().into_iter().flat_map(|jobs| jobs.values()) {
            self.as_its_condition_says(job, |reader| reader.job(job, workflow, inputs, depth));
        }
    }

    fn job(&mut self, job: &Value, workflow: &Value, inputs: &WorkflowInputs, depth: usize) {
        let folder = [job, workflow].iter().find_map(|at| folder_of(&at["defaults"]["run"])).unwrap_or_default();
        let granted = [job, workflow].into_iter().find_map(|at| at["permissions"].as_mapping()).into_iter().flatten();
        for name in granted.filter(|(_, level)| level.as_str() != Some("none")).filter_map(|(name, _)| name.as_str()) {
            self.program.text += &format!("permission: {name}\n");
        }
        self.variables(&job["secrets"], inputs);
        // A job that calls a workflow has the keys of a step.
        let before = self.program.runners.len();
        self.step(job, &folder, inputs, depth);
        let called = self.program.runners.split_off(before);
        for copy in matrix::copies(job) {
            let runner = matrix::runner(job, &copy, inputs);
            let nested = copy.values().filter_map(Value::as_mapping).flat_map(|value| value.values());
            let values = copy.values().chain(nested).chain([&job["container"], &job["container"]["image"]]);
            let is_runner =
                |value: &str| ["ubuntu-", "windows-", "macos-"].iter().any(|os| value.to_lowercase().starts_with(os));
            self.program
                .choices
                .extend(values.filter_map(scalar).filter(|value| !is_runner(value) && !value.contains("${{")));
            self.program.runners.extend(if called.is_empty() { vec![runner] } else { called.clone() });
        }
        self.program.runners.truncate(4 * MOST_COPIES);
        self.steps(&job["steps"], &folder, inputs, depth);
    }

    fn steps(&mut self, steps: &Value, folder: &RepoPath, inputs: &WorkflowInputs, depth: usize) {
        for step in steps.as_sequence().into_iter().flatten() {
            self.as_its_condition_says(step, |reader| reader.step(step, folder, inputs, depth));
        }
    }

    /// Sets aside a step or a job that is no part of a scheduled run that goes well.
    fn as_its_condition_says(&mut self, step: &Value, read: impl FnOnce(&mut Self)) {
        if !(self.is_scheduled && step["if"].as_str().is_some_and(is_aside)) {
            return read(self);
        }
        let mut apart = Reader { program: Program::default(), seen: self.seen.clone(), is_scheduled: false, ..*self };
        read(&mut apart);
        self.program.aside += &apart.program.into_instructions();
    }

    fn step(&mut self, step: &Value, folder: &RepoPath, inputs: &WorkflowInputs, depth: usize) {
        self.variables(&step["env"], inputs);
        let with = self.variables(&step["with"], inputs);
        if let Some(run) = step["run"].as_str() {
            let folder = folder_of(step).unwrap_or_else(|| folder.clone());
            self.commands(&filled(run, inputs), &folder, depth);
            self.program.folders.insert(folder);
        }
        let Some(uses) = step["uses"].as_str() else { return };
        self.program.text += &format!("uses: {uses}\n");
        if uses.starts_with("./") {
            return self.local(uses, with, depth + 1);
        }
        let action = uses.split('@').next().unwrap_or(uses);
        if let Some((_, lock)) = action.rsplit_once('/').filter(|_| action.ends_with(LOCK_ENDING)) {
            self.program.agents.push(Agent::named(lock));
        }
        // Inline scripts and prompts.
        for value in with.values().filter(|value| value.trim().contains('\n')) {
            self.commands(value, folder, depth);
        }
        with.values().for_each(|value| self.calls(value, folder, depth));
        self.program.actions.push((action.to_lowercase(), with));
    }

    fn local(&mut self, uses: &str, inputs: WorkflowInputs, depth: usize) {
        let Some(place) = uses.parse::<RepoPath>().ok().filter(|_| depth <= DEEPEST_CALL) else { return };
        if uses.ends_with(LOCK_ENDING) {
            self.program.runners.extend(runners_of_lock(&self.text(&place).unwrap_or_default()));
            // Its faults are for its compiler to report.
            return self.program.agents.push(Agent::read(self.snapshot, &place, inputs, &mut Problems::default()));
        }
        let files = [place.child("action.yml"), place.child("action.yaml"), place.clone()];
        let Some((file, text)) = files.iter().find_map(|file| Some((file, self.text(file)?))) else { return };
        if self.seen.len() >= MOST_FILES || !self.seen.insert(format!("{file} {inputs:?}")) {
            return;
        }
        let Ok(called) = yaml::parse::<Value>(&text, file, 1, &Limits::default()) else { return };
        let inputs = with_defaults(inputs, &called);
        self.workflow(&called, &inputs, depth);
        self.steps(&called["runs"]["steps"], &place, &inputs, depth);
    }

    fn variables(&mut self, mapping: &Value, inputs: &WorkflowInputs) -> WorkflowInputs {
        let pair = |(name, value): (&Value, &Value)| Some((name.as_str()?.to_owned(), filled(&scalar(value)?, inputs)));
        let variables: WorkflowInputs = mapping.as_mapping().into_iter().flatten().filter_map(pair).collect();
        for (name, value) in &variables {
            self.program.text += &format!("{name}=\"{}\"\n", value.lines().next().unwrap_or_default());
        }
        variables
    }

    fn commands(&mut self, text: &str, folder: &RepoPath, depth: usize) {
        let is_comment = |line: &str| ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
        let lines: Vec<&str> = split_lines(text).map(|(_, line)| line).filter(|line| !is_comment(line)).collect();
        let text = lines.join("\n").replace("\\\n", " ") + "\n";
        self.program.text += &text;
        self.calls(&text, folder, depth);
    }

    fn calls(&mut self, text: &str, folder: &RepoPath, depth: usize) {
        if depth >= DEEPEST_CALL {
            return;
        }
        let mut scripts: Vec<String> = SCRIPT.find_iter(text).map(|found| found.as_str().to_owned()).collect();
        for (_, [runner, name]) in TASK.captures_iter(text).map(|found| found.extract()) {
            if runner.starts_with("python") {
                let module = name.replace('.', "/");
                scripts.extend([format!("{module}.py"), format!("{module}/__main__.py"), format!("src/{module}.py")]);
            } else if self.seen.len() < MOST_FILES
                && let Some(task) = self.task(runner, name, folder)
                && self.seen.insert(format!("{folder} {name}"))
            {
                self.commands(&task, folder, depth + 1);
            }
        }
        let entered = CHANGE_OF_FOLDER.captures_iter(text).filter_map(|found| folder.join(&found[1]).ok());
        let entered: Vec<RepoPath> = entered.take(MOST_FOLDERS).collect();
        for script in scripts {
            // What stands before a leading slash is a variable, such as `$GITHUB_WORKSPACE`.
            let below = script.split_once('/').filter(|(first, _)| *first == first.to_uppercase());
            let script = below.filter(|(first, _)| *first != "..").map_or(script.as_str(), |(_, below)| below);
            let places = [folder.join(script), script.parse()].into_iter();
            self.script(places.chain(entered.iter().map(|folder| folder.join(script))).flatten().collect(), depth + 1);
        }
        compiled(text, entered.last().unwrap_or(folder)).for_each(|(root, ending)| self.sources(&root, ending));
        self.program.folders.extend(entered);
    }

    /// Reads a small program. A large one is the project itself, of which a run uses only a part.
    fn sources(&mut self, root: &RepoPath, ending: &str) {
        let is_test = |stem: &str| ["_test", "tests", "Tests"].iter().any(|end| stem.ends_with(end));
        let is_source = |name: &str| name.strip_suffix(ending).is_some_and(|stem| !is_test(stem));
        let files = self.seen.insert(format!("{root} {ending}")).then(|| self.snapshot.files(root, is_source).ok());
        for file in files.flatten().filter(|files| files.len() < MOST_FILES).into_iter().flatten() {
            self.script(vec![file], DEEPEST_CALL);
        }
    }

    /// Reads the first of `places` that is a file, unless it has been read.
    fn script(&mut self, places: Vec<RepoPath>, depth: usize) {
        let Some(path) = places.into_iter().find(|path| self.seen.len() < MOST_FILES && self.snapshot.exists(path))
        else {
            return;
        };
        let Some(text) = self.seen.insert(path.to_string()).then(|| self.text(&path)).flatten() else { return };
        let folder = path.folder();
        self.commands(&text, &folder, depth);
        for files in imports(&path, &text).into_iter().filter(|_| depth < DEEPEST_CALL) {
            let places = files.iter().flat_map(|file| [folder.join(file), file.parse()]);
            self.script(places.flatten().collect(), depth + 1);
        }
    }

    /// The commands of a target in the Makefile, or of a script in `package.json`.
    fn task(&self, runner: &str, name: &str, folder: &RepoPath) -> Option<String> {
        let read = |file: &str| self.text(&folder.child(file)).or_else(|| self.text(&RepoPath::fixed(file)));
        if runner != "make" {
            return scalar(&serde_json::from_str::<Value>(&read("package.json")?).ok()?["scripts"][name]);
        }
        let (makefile, target) = (read("Makefile")?, format!("{name}:"));
        let below = makefile.lines().skip_while(|line| !line.starts_with(&target)).skip(1);
        Some(below.take_while(|line| line.starts_with('\t')).collect::<Vec<_>>().join("\n"))
    }

    /// Most of what looks like a script's name is no file of this repository, so a failure is no problem.
    fn text(&self, path: &RepoPath) -> Option<String> {
        self.snapshot.text(path, Limit::Content).ok().flatten().filter(|text| text.len() <= LARGEST_SCRIPT)
    }
}

fn folder_of(step: &Value) -> Option<RepoPath> {
    step["working-directory"].as_str()?.parse().ok()
}

/// Whether an `if` holds only after a failure, or on another event than the schedule.
fn is_aside(condition: &str) -> bool {
    let condition: String = condition.replace('"', "'").split_whitespace().collect();
    let is_rare = |part: &str| {
        let event = part.split_once("event_name=='").is_some_and(|(_, event)| !event.starts_with("schedule"));
        let signs = ["failure()", "cancelled()", "=='failure'", ",'failure')", "event_name!='schedule'"];
        (event || signs.iter().any(|sign| part.contains(sign))) && !part.replace("!=", "").contains('!')
    };
    !condition.contains("!(") && condition.split("||").all(|either| either.split("&&").any(is_rare))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_aside_if_no_good_scheduled_run_takes_it() {
        let cases = [
            ("failure()", true),
            ("${{ failure() || cancelled() }}", true),
            ("always() && steps.scrape.outcome == 'failure'", true),
            ("github.event_name == 'push' && !inputs.dry", true),
            ("github.event_name != 'schedule'", true),
            ("${{ !cancelled() }}", false),
            ("success() || failure()", false),
            ("!contains(needs.*.result, 'failure')", false),
            ("github.event_name == 'push' || github.event_name == 'schedule'", false),
            ("github.event_name != 'pull_request'", false),
        ];
        for (condition, expected) in cases {
            assert_eq!(is_aside(condition), expected, "{condition}");
        }
    }
}
