//! YAML with errors that name file and line, and with bounds on nesting and aliases.

use serde::de::DeserializeOwned;

use crate::formats::limits::{Limit, Limits};
use crate::formats::path::RepoPath;
use crate::formats::text::{did_you_mean, nearest, split_lines};
use crate::problem::Problem;

/// Parses `text`, which starts on `first_line` of the file at `path`.
pub fn parse<T: DeserializeOwned>(
    text: &str,
    path: &RepoPath,
    first_line: usize,
    limits: &Limits,
) -> Result<T, Problem> {
    check_bounds(text, limits).map_err(|(line, problem)| problem.at(path, first_line + line))?;
    serde_yaml::from_str(text).map_err(|error| {
        let line = error.location().map_or(0, |place| place.line().saturating_sub(1));
        let message = error.to_string();
        // The parser's own positions count from the start of a fenced block, not of the file.
        let cause = message.split(" at line ").next().unwrap_or(&message);
        let source = split_lines(text).nth(line).map_or("", |(_, source)| source);
        let told = match cause.split_once("unknown field") {
            Some((section, rest)) => format!("{section}unknown key{rest}"),
            None => format!("invalid YAML: {cause}"),
        };
        Problem::error(told, remedy(cause, source)).at(path, first_line + line)
    })
}

/// What to do about `cause`, given the line on which it was found.
pub fn remedy(cause: &str, source: &str) -> String {
    if cause.contains("unknown field") || cause.contains("unknown variant") {
        let mut quoted = cause.split('`').skip(1).step_by(2);
        let typed = quoted.next().unwrap_or_default();
        did_you_mean(nearest(typed, quoted), "remove it or use one of the names listed")
    } else if source.contains('\t') {
        "indent with spaces, not tabs".to_owned()
    } else if source.contains('\u{a0}') {
        "replace the no-break space in this line with an ordinary one".to_owned()
    } else if source.trim_start().starts_with("```") {
        "delete the Markdown fence".to_owned()
    } else if cause.contains("invalid type") || cause.contains("invalid value") {
        "give the kind of value that is expected; numbers, `true` and `false` take no quotes".to_owned()
    } else if cause.contains("duplicate") {
        "join the two into one".to_owned()
    } else {
        "check the indentation, and put double quotes around text that holds `:`, `#`, `@`, `*` or brackets".to_owned()
    }
}

/// The parser is quadratic in bracket depth and expands aliases freely, so both are judged first.
fn check_bounds(text: &str, limits: &Limits) -> Result<(), (usize, Problem)> {
    let has_anchors = marks(text, '&') > 0;
    let (mut depth, mut expanded) = (0_usize, text.len() as u64);
    for (index, (_, line)) in split_lines(text).enumerate() {
        // A block nests by indentation, which the size limit bounds, or by `- - -` on one line.
        if line.split_whitespace().take_while(|word| ["-", "?"].contains(word)).nth(limits.nesting).is_some() {
            return Err((index, limits.too_deep()));
        }
        for byte in line.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => continue,
            }
            if depth > limits.nesting {
                return Err((index, limits.too_deep()));
            }
        }
        if has_anchors {
            expanded = expanded.saturating_add((marks(line, '*') as u64).saturating_mul(text.len() as u64));
        }
        if expanded > limits.bytes(Limit::State) {
            let remedy = "write the values out, or raise `limits.state-mib` in the settings";
            return Err((index, Problem::error("YAML aliases could expand past the size limit", remedy)));
        }
    }
    Ok(())
}

/// How many words start with `sign` and a name, as anchors and aliases do.
fn marks(text: &str, sign: char) -> usize {
    let words = text.split([' ', '\t', '\r', '\n', ',', '[', '{']);
    words
        .filter_map(|word| word.strip_prefix(sign))
        .filter(|name| name.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '-'))
        .count()
}
