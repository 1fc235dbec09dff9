//! Whether a run's result depends on the repository's code alone. It does only if everything that it runs says so.

use std::sync::LazyLock;

use regex::Regex;

use super::agent::Agent;
use super::inputs::WorkflowInputs;
use super::program::Program;
use super::words::{LISTS, Words, any_of, has_part};
use crate::fleet::{Input, Signature};
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::repo::Snapshot;

static OUTSIDE: LazyLock<Regex> = LazyLock::new(|| any_of("outside patterns"));
static REACHING: LazyLock<Regex> = LazyLock::new(|| any_of("reaching patterns"));
static ROAMING: LazyLock<Regex> = LazyLock::new(|| any_of("roaming patterns"));
static BUILD: LazyLock<Regex> = LazyLock::new(|| any_of("build patterns"));
static UNLOCKED: LazyLock<Regex> = LazyLock::new(|| any_of("unlocked patterns"));

/// `name` is the job's name with its title.
pub fn of_workflow(
    name: &str,
    program: &Program,
    signature: &Signature,
    uses_model: bool,
    snapshot: &Snapshot,
) -> Input {
    let prompt = program.agent_actions().find_map(|inputs| inputs.get("prompt").or(inputs.get("direct_prompt")));
    let words = Words::of(name);
    let alone = match (program.agents.first(), prompt) {
        // Those after the first work on what it found.
        (Some(agent), _) => of_agent(name, agent),
        (None, Some(prompt)) => of_prompt(&format!("{name} {}", opening(prompt)), prompt),
        _ if words.has("outside") || OUTSIDE.is_match(&program.text) || has_moving_version(program) => Input::Outside,
        _ if checks_out_another(program) => Input::Outside,
        _ if signature.commits => {
            if REACHING.is_match(&program.text) {
                Input::Outside
            } else {
                Input::Unknown
            }
        }
        _ if !uses_model && !words.has("doubtful") && is_locked_build(program, snapshot) => Input::Code,
        _ => Input::Unknown,
    };
    let looks_further = || {
        let is_elsewhere = |key: &String| key == "ref" || key == "repository";
        checkouts(program).any(|inputs| inputs.keys().any(is_elsewhere))
            || REACHING.is_match(&program.text)
            || OUTSIDE.is_match(&program.text)
    };
    if alone == Input::Code && looks_further() { Input::Unknown } else { alone }
}

pub fn of_agent(name: &str, agent: &Agent) -> Input {
    let purpose = Some(agent.description()).filter(|it| !it.is_empty()).unwrap_or_else(|| opening(agent.prompt()));
    match of_prompt(&format!("{name} {} {purpose}", agent.name), &agent.text) {
        Input::Code if agent.tends_items() => Input::Unknown,
        input => input,
    }
}

/// A long prompt mentions issues and the web in passing, so its purpose decides, and the rest can only cast doubt.
fn of_prompt(purpose: &str, whole: &str) -> Input {
    let purpose = Words::of(purpose);
    if purpose.has("outside") {
        Input::Outside
    } else if purpose.has("code")
        && !purpose.before("delivering").without("commits").has("doubtful")
        && !ROAMING.is_match(whole)
    {
        Input::Code
    } else {
        Input::Unknown
    }
}

/// Its headings, up to and with the first paragraph.
fn opening(prompt: &str) -> String {
    let (headings, mut rest) =
        (|line: &&str| line.is_empty() || line.starts_with('#'), prompt.lines().map(str::trim).peekable());
    let mut lines: Vec<&str> = std::iter::from_fn(|| rest.next_if(headings)).collect();
    lines.extend(rest.take_while(|line| !line.is_empty()));
    lines.join(" ")
}

fn checkouts(program: &Program) -> impl Iterator<Item = &WorkflowInputs> {
    program.actions.iter().filter(|(action, _)| action.contains("checkout")).map(|(_, inputs)| inputs)
}

/// Another repository, unless at a fixed commit.
fn checks_out_another(program: &Program) -> bool {
    let is_commit = |name: &String| name.len() == 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    checkouts(program).any(|inputs| {
        inputs.get("repository").is_some_and(|name| !name.contains("github."))
            && !inputs.get("ref").is_some_and(is_commit)
    })
}

fn has_moving_version(program: &Program) -> bool {
    let inputs = program.actions.iter().flat_map(|(_, inputs)| inputs);
    let is_version = |key: &str| key.ends_with("version") || ["toolchain", "channel", "sdk"].contains(&key);
    let versions = inputs.filter(|(key, value)| is_version(key) && !value.contains("${{")).map(|(_, value)| value);
    versions.chain(&program.choices).any(|version| Words::of(version).has("moving versions"))
}

fn is_locked_build(program: &Program, snapshot: &Snapshot) -> bool {
    let is_known = |action: &str| has_part(action, "preparing actions") || has_part(action, "building actions");
    let commands =
        Words::of(&program.text.lines().filter(|line| !line.starts_with("uses: ")).collect::<Vec<_>>().join(" "));
    let below = snapshot.folders(&RepoPath::default()).unwrap_or_default();
    let is_locked = |line: &str| {
        let (command, files) = line.split_once(' ').unwrap_or((line, ""));
        let is_there = |file| program.folders.iter().chain(&below).any(|folder| snapshot.exists(&folder.child(file)));
        files.is_empty() || !commands.says(command) || files.split(' ').any(is_there)
    };
    BUILD.is_match(&program.text)
        && program.actions.iter().all(|(action, _)| is_known(action) && !action.contains("/.github/workflows/"))
        && program.secrets().all(|secret| Words::of(secret).has("building secrets"))
        && LISTS.get("installers").lines().all(is_locked)
        && UNLOCKED.find_iter(&program.text).all(|found| is_pinned(found.as_str(), snapshot))
}

/// Whether a command such as `pip install -r requirements.txt` gives an exact version for all that it names.
fn is_pinned(command: &str, snapshot: &Snapshot) -> bool {
    let pins_all = |file: &str| {
        let text = file.parse::<RepoPath>().ok().and_then(|file| snapshot.text(&file, Limit::State).ok()?);
        text.is_some_and(|text| {
            text.lines().all(|line| !line.starts_with(char::is_alphanumeric) || line.contains("=="))
        })
    };
    let Some((_, given)) = command.split_once(" install") else { return false };
    let mut named = given.split_whitespace().take_while(|word| *word != "&&").filter(|word| !word.starts_with('-'));
    named.all(|word| word == "pip" || word.contains("==") || word.ends_with(".txt") && pins_all(word))
}
