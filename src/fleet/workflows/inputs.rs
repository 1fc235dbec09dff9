//! The inputs that a workflow hands to what it calls.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_yaml::Value;

use crate::formats::text::pattern;

static INPUT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\$\{\{\s*inputs\.([\w-]+)\s*\}\}"));

pub type WorkflowInputs = BTreeMap<String, String>;

/// Adds the defaults of the action or workflow that is `called`.
pub fn with_defaults(mut inputs: WorkflowInputs, called: &Value) -> WorkflowInputs {
    let declared = [&called["inputs"], &called["on"]["workflow_call"]["inputs"]];
    for (name, input) in declared.into_iter().filter_map(Value::as_mapping).flatten() {
        if let Some((name, default)) = name.as_str().zip(scalar(&input["default"])) {
            inputs.entry(name.to_owned()).or_insert(default);
        }
    }
    inputs
}

pub fn filled(text: &str, inputs: &WorkflowInputs) -> String {
    if inputs.is_empty() {
        return text.to_owned();
    }
    let value = |found: &Captures<'_>| inputs.get(&found[1]).map_or(&found[0], String::as_str).to_owned();
    INPUT.replace_all(text, value).into_owned()
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(value) => Some(value.to_string()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
