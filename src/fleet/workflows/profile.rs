//! Which model a workflow calls, and which other workflows it starts.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::agent::Agent;
use super::program::Program;
use super::words::any_of;
use crate::formats::text::pattern;

static MAKER: LazyLock<Regex> = LazyLock::new(|| any_of("model maker patterns"));
static CALL: LazyLock<Regex> = LazyLock::new(|| any_of("model call patterns"));
static MODEL: LazyLock<Regex> = LazyLock::new(|| any_of("model name patterns"));
static DISPATCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)\bgh workflow run +(?:["']([\w. -]+)["']|(\w[\w.-]*))|\bcreateWorkflowDispatch\([\s!-(*-~]*?["']([\w.-]+\.ya?ml)|actions/workflows/([\w.-]+)/dispatches"#,
    )
});

pub fn is_model_maker(name: &str) -> bool {
    MAKER.is_match(name)
}

pub fn uses_model(program: &Program) -> bool {
    let installs = program.text.lines().filter(|line| line.contains(" install ") || line.contains("npx "));
    let actions = program.actions.iter().map(|(action, _)| action.as_str());
    !program.agents.is_empty()
        || actions.chain(program.secrets()).chain(installs).any(is_model_maker)
        || CALL.is_match(&program.text)
}

/// None where it names several, since which of them does the work cannot be told.
pub fn model(program: &Program) -> Option<String> {
    let named = || {
        let names: BTreeSet<&str> =
            MODEL.captures_iter(&program.text).filter_map(|it| Some(it.get(1)?.as_str())).collect();
        names.first().filter(|_| names.len() == 1).map(|name| (*name).to_owned())
    };
    program.agents.first().and_then(Agent::model).or_else(named)
}

/// The workflows that it dispatches, each by its file or its title.
pub fn dispatches(program: &Program) -> impl Iterator<Item = &str> {
    let calls = DISPATCH.captures_iter(&program.text);
    let actions = program.actions.iter().filter(|(action, _)| action.contains("dispatch"));
    calls
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
        .chain(actions.filter_map(|(_, inputs)| inputs.get("workflow").map(String::as_str)))
        .chain(program.agents.iter().flat_map(Agent::dispatches))
}
