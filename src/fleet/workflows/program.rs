//! Everything that a workflow runs: its steps, the local actions and workflows that they use, and their scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_yaml::Value;

use super::LOCK_ENDING;
use crate::formats::limits::{Limit, Limits};
use crate::formats::path::RepoPath;
use crate::formats::text::{one_line, pattern, split_lines};
use crate::formats::yaml;
use crate::problem::Problems;
use crate::repo::Snapshot;

/// A workflow calls an action, which calls a script, which calls another.
const DEEPEST_CALL: usize = 3;
const MOST_FILES: usize = 40;
/// A larger script is a bundle.
const LARGEST_SCRIPT: usize = 300_000;

static INPUT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{\{\s*inputs\.([0-9A-Za-z_-]+)\s*\}\}"));
static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?-u)[\w./-]+\.(?:sh|bash|py|[cm]?[jt]s|rb|ps1|go|pl|php|[Rr])\b",
        r"|[\w./-]*(?:prompt|PROMPT)[\w./-]*\.(?:md|txt)\b|(?:\./|\bbin/|\bscripts?/)[\w/-]+\b",
    ))
});
static TASK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)\b(python[\d.]* -m|make|(?:npm|pnpm|yarn|bun)(?: run)?) +(\w[\w:.-]*)"));

pub type Inputs = BTreeMap<String, String>;

#[derive(Default)]
pub struct Program {
    /// The workflow's `name`.
    pub title: Option<String>,
    /// Commands and scripts. An action is a line `uses: NAME`, and a variable or an input is `NAME="VALUE"`.
    pub text: String,
    /// Other repositories' actions and workflows, in lower case and without their versions.
    pub actions: Vec<(String, Inputs)>,
}

impl Program {
    pub fn read(snapshot: &Snapshot, file: &RepoPath, text: &str, problems: &mut Problems) -> Self {
        let mut reader = Reader { snapshot, program: Self::default(), seen: BTreeSet::new() };
        let root = RepoPath::default();
        match problems.tolerate(yaml::parse::<Value>(text, file, 1, &Limits::default())) {
            Some(workflow) => {
                reader.program.title = workflow["name"].as_str().map(one_line);
                reader.workflow(&workflow, &Inputs::new(), 0);
            }
            None => reader.commands(text, &root, 0),
        }
        reader.program
    }
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
    program: Program,
    /// Files and tasks, each read once.
    seen: BTreeSet<String>,
}

impl Reader<'_> {
    fn workflow(&mut self, workflow: &Value, inputs: &Inputs, depth: usize) {
        self.variables(&workflow["env"], inputs);
        for job in workflow["jobs"].as_mapping().into_iter().flat_map(|jobs| jobs.values()) {
            let folder = [job, workflow].iter().find_map(|at| folder_of(&at["defaults"]["run"])).unwrap_or_default();
            self.variables(&job["secrets"], inputs);
            // A job that calls a workflow has the keys of a step.
            for step in std::iter::once(job).chain(job["steps"].as_sequence().into_iter().flatten()) {
                self.step(step, &folder, inputs, depth);
            }
        }
    }

    fn step(&mut self, step: &Value, folder: &RepoPath, inputs: &Inputs, depth: usize) {
        self.variables(&step["env"], inputs);
        let with = self.variables(&step["with"], inputs);
        if let Some(run) = step["run"].as_str() {
            self.commands(&filled(run, inputs), folder_of(step).as_ref().unwrap_or(folder), depth);
        }
        let Some(uses) = step["uses"].as_str() else { return };
        self.program.text += &format!("uses: {uses}\n");
        // An agentic workflow is a job of its own.
        if uses.starts_with("./") && !uses.ends_with(LOCK_ENDING) {
            return self.local(uses, with, depth + 1);
        }
        // Inline scripts and prompts.
        for value in with.values().filter(|value| value.trim().contains('\n')) {
            self.commands(value, folder, depth);
        }
        with.values().for_each(|value| self.calls(value, folder, depth));
        self.program.actions.push((uses.split('@').next().unwrap_or(uses).to_lowercase(), with));
    }

    fn local(&mut self, uses: &str, mut inputs: Inputs, depth: usize) {
        let Some(place) = uses.parse::<RepoPath>().ok().filter(|_| depth <= DEEPEST_CALL) else { return };
        let files = [place.child("action.yml"), place.child("action.yaml"), place.clone()];
        let Some((file, text)) = files.iter().find_map(|file| Some((file, self.text(file)?))) else { return };
        if self.seen.len() >= MOST_FILES || !self.seen.insert(format!("{file} {inputs:?}")) {
            return;
        }
        let Ok(called) = yaml::parse::<Value>(&text, file, 1, &Limits::default()) else { return };
        let declared = [&called["inputs"], &called["on"]["workflow_call"]["inputs"]];
        for (name, input) in declared.into_iter().filter_map(Value::as_mapping).flatten() {
            if let Some((name, default)) = name.as_str().zip(scalar(&input["default"])) {
                inputs.entry(name.to_owned()).or_insert(default);
            }
        }
        self.workflow(&called, &inputs, depth);
        for step in called["runs"]["steps"].as_sequence().into_iter().flatten() {
            self.step(step, &place, &inputs, depth);
        }
    }

    fn variables(&mut self, mapping: &Value, inputs: &Inputs) -> Inputs {
        let pair = |(name, value): (&Value, &Value)| Some((name.as_str()?.to_owned(), filled(&scalar(value)?, inputs)));
        let variables: Inputs = mapping.as_mapping().into_iter().flatten().filter_map(pair).collect();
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
        for script in scripts {
            // What stands before a leading slash is a variable, such as `$GITHUB_WORKSPACE`.
            let below = script.split_once('/').filter(|(first, _)| *first == first.to_uppercase());
            let script = below.filter(|(first, _)| *first != "..").map_or(script.as_str(), |(_, below)| below);
            let places = [folder.join(script), script.parse()].into_iter().flatten();
            let mut unseen = places.filter(|path| self.seen.len() < MOST_FILES && !self.seen.contains(path.as_str()));
            if let Some((path, text)) = unseen.find_map(|path| self.text(&path).map(|text| (path, text))) {
                self.seen.insert(path.to_string());
                self.commands(&text, &path.folder(), depth + 1);
            }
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

fn scalar(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_bool().map(|value| value.to_string()))
}

fn filled(text: &str, inputs: &Inputs) -> String {
    let value = |found: &Captures<'_>| inputs.get(&found[1]).map_or(&found[0], String::as_str).to_owned();
    INPUT.replace_all(text, value).into_owned()
}
