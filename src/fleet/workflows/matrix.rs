//! The copies that a matrix makes of a job, and the runner that each takes.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_yaml::{Mapping, Value};

use super::inputs::{WorkflowInputs, filled, scalar};
use crate::formats::text::pattern;

/// For a runner that is chosen while the workflow runs, or in another repository.
pub const UNKNOWN_RUNNER: &str = crate::fleet::Profile::UNKNOWN_RUNNER;
/// GitHub refuses a larger matrix.
pub const MOST_COPIES: usize = 256;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\$\{\{\s*matrix\.([\w.-]+)\s*\}\}"));

/// The values of each copy of `job`. A list that is made while the workflow runs counts as one value.
pub fn copies(job: &Value) -> Vec<Mapping> {
    let matrix = &job["strategy"]["matrix"];
    let rows = |key: &str| matrix[key].as_sequence().into_iter().flatten().filter_map(Value::as_mapping);
    let is_axis = |key: &Value| !matches!(key.as_str(), Some("include" | "exclude"));
    let axes: Vec<_> = matrix.as_mapping().into_iter().flatten().filter(|(key, _)| is_axis(key)).collect();
    let mut copies = vec![Mapping::new(); usize::from(!axes.is_empty())];
    for (key, values) in &axes {
        let values = values.as_sequence().map_or(std::slice::from_ref(*values), Vec::as_slice);
        let with =
            |copy: &Mapping, value: &Value| copy.clone().into_iter().chain([((*key).clone(), value.clone())]).collect();
        let product = copies.iter().flat_map(|copy| values.iter().map(move |value| with(copy, value)));
        copies = product.take(4 * MOST_COPIES).collect();
    }
    copies.retain(|copy| !rows("exclude").any(|row| row.iter().all(|(key, value)| copy.get(key) == Some(value))));
    let original = copies.len();
    for row in rows("include").take(MOST_COPIES) {
        // It joins each copy whose own values it leaves as they are, or else is a copy itself.
        let fits = |copy: &Mapping| axes.iter().all(|(key, _)| row.get(key).is_none_or(|it| copy.get(key) == Some(it)));
        if copies[..original].iter_mut().filter(|copy| fits(copy)).map(|copy| copy.extend(row.clone())).count() == 0 {
            copies.push(row.clone());
        }
    }
    copies.resize(copies.len().clamp(1, MOST_COPIES), Mapping::new());
    copies
}

/// `text` as one copy reads it.
pub fn in_copy(text: &str, copy: &Mapping) -> String {
    let value = |found: &Captures<'_>| {
        let mut keys = found[1].split('.');
        let first = keys.next().and_then(|key| copy.get(key));
        first
            .and_then(|first| labels(keys.fold(first, |value, key| &value[key])))
            .unwrap_or_else(|| found[0].to_owned())
    };
    REFERENCE.replace_all(text, value).into_owned()
}

pub fn runner(job: &Value, copy: &Mapping, inputs: &WorkflowInputs) -> String {
    match labels(&job["runs-on"]).map(|labels| filled(&in_copy(&labels, copy), inputs)) {
        Some(labels) if labels.split(", ").any(|label| label == "self-hosted") => "self-hosted".to_owned(),
        Some(labels) if !labels.contains("${{") => labels,
        _ => UNKNOWN_RUNNER.to_owned(),
    }
}

fn labels(value: &Value) -> Option<String> {
    match value {
        Value::Sequence(all) => Some(all.iter().filter_map(scalar).collect::<Vec<_>>().join(", ")),
        Value::Mapping(group) => labels(group.get("labels").or(group.get("group"))?),
        one => scalar(one),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_copy_takes_a_runner() {
        let cases = [
            ("{ os: [a, b], node: [20, 22] }", "a a b b"),
            ("{ os: [a, b], node: [20, 22], exclude: [{ os: b, node: 20 }] }", "a a b"),
            ("{ os: [a], node: [20, 22], include: [{ node: 22, slow: true }, { os: c }] }", "a a c"),
            ("{ include: [{ os: a }, { os: [self-hosted, gpu] }, { node: 20 }] }", "a self-hosted unknown"),
            ("{ node: [20, 22], include: [{ os: a }] }", "a a"),
            ("{ os: [a, b], part: '${{ fromJson(needs.list.outputs.parts) }}' }", "a b"),
            ("'${{ fromJson(needs.list.outputs.all) }}'", "unknown"),
            ("{ os: [] }", "unknown"),
        ];
        for (matrix, expected) in cases {
            let job = format!("runs-on: ${{{{ matrix.os }}}}\nstrategy:\n  matrix: {matrix}");
            let job: Value = serde_yaml::from_str(&job).unwrap();
            let runners: Vec<String> =
                copies(&job).iter().map(|copy| runner(&job, copy, &WorkflowInputs::new())).collect();
            assert_eq!(runners.join(" "), expected, "{matrix}");
        }
    }
}
