//! The source of an agentic workflow, whether it has a schedule or another workflow calls it.

use serde_yaml::Value;

use super::LOCK_ENDING;
use super::inputs::{WorkflowInputs, filled, with_defaults};
use super::words::LISTS;
use crate::fleet::template::GAP;
use crate::fleet::{Signature, Template};
use crate::formats::limits::{Limit, Limits};
use crate::formats::markdown::FrontMatter;
use crate::formats::path::RepoPath;
use crate::formats::text::one_line;
use crate::formats::yaml;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Globs;

pub struct Agent {
    /// Its file's name, with which it marks its items.
    pub name: String,
    /// The whole file, with its inputs filled in. It is empty if the file is missing, or in another repository.
    pub text: String,
    front: Value,
    inputs: WorkflowInputs,
}

impl Agent {
    pub fn source_of(lock: &RepoPath) -> RepoPath {
        RepoPath::fixed(format!("{}.md", lock.as_str().trim_end_matches(LOCK_ENDING)))
    }

    pub fn read(snapshot: &Snapshot, lock: &RepoPath, inputs: WorkflowInputs, problems: &mut Problems) -> Self {
        let path = Self::source_of(lock);
        let text = problems.tolerate(snapshot.text(&path, Limit::State)).flatten().unwrap_or_default();
        let fenced = FrontMatter::of(&text).map_or("", |front| &text[..front.end]);
        let head = fenced.trim_end().trim_end_matches('-');
        let front: Value = problems.tolerate(yaml::parse(head, &path, 1, &Limits::default())).unwrap_or_default();
        let inputs = with_defaults(inputs, &front);
        Self { text: filled(&text, &inputs), front, inputs, ..Self::named(lock.file_name()) }
    }

    pub fn named(lock: &str) -> Self {
        let name = lock.trim_end_matches(LOCK_ENDING).to_owned();
        Self { name, text: String::new(), front: Value::Null, inputs: WorkflowInputs::new() }
    }

    pub fn description(&self) -> String {
        self.front["description"].as_str().map(one_line).unwrap_or_default()
    }

    pub fn prompt(&self) -> &str {
        &self.text[FrontMatter::of(&self.text).map_or(0, |front| front.end)..]
    }

    pub fn model(&self) -> Option<String> {
        let given = self.front["engine"]["model"].as_str().or(self.front["model"].as_str())?;
        Some(filled(given, &self.inputs)).filter(|model| !model.is_empty() && !model.contains("${{"))
    }

    /// The workflows that it may start.
    pub fn dispatches(&self) -> impl Iterator<Item = &str> {
        let given = &self.front["safe-outputs"]["dispatch-workflow"];
        given.as_sequence().or(given["workflows"].as_sequence()).into_iter().flatten().filter_map(Value::as_str)
    }

    /// Whether it works on issues and pull requests that are already there.
    pub fn tends_items(&self) -> bool {
        self.outputs().any(|kind| LISTS.get("tending outputs").words().any(|start| kind.starts_with(start)))
    }

    fn outputs(&self) -> impl Iterator<Item = &str> {
        self.front["safe-outputs"].as_mapping().into_iter().flat_map(|outputs| outputs.keys()).filter_map(Value::as_str)
    }

    /// An agent writes only through its safe outputs, and by default those open an issue.
    pub fn add_to(&self, signature: &mut Signature) {
        let outputs = &self.front["safe-outputs"];
        let title = |kind: &str| {
            Template::new(&format!("{}{GAP}", filled(outputs[kind]["title-prefix"].as_str()?, &self.inputs)))
        };
        let opens_pull_requests = outputs.get("create-pull-request").is_some();
        let leaves_github = |kind| ["jobs", "dispatch-workflow", "update-project", "update-release"].contains(&kind);
        signature.subjects.extend(title("create-pull-request"));
        signature
            .item_titles
            .extend(["create-pull-request", "create-issue", "create-discussion"].into_iter().filter_map(title));
        if let Some(allowed) = outputs["create-pull-request"]["allowed-files"].as_sequence() {
            signature.staged =
                Globs::new(&allowed.iter().filter_map(Value::as_str).collect::<Vec<_>>()).unwrap_or_default();
        }
        signature.commits |= opens_pull_requests;
        signature.opens_pull_requests |= opens_pull_requests;
        signature.opens_issues = true;
        signature.sends |= self.outputs().any(leaves_github);
        signature.delivers_elsewhere |= signature.sends;
        signature.has_unknown_steps |= self.text.is_empty();
        signature.agents.push(self.name.clone());
    }
}
