//! What Aeon's runners, and not its scheduler, take from `aeon.yml`. They read it by line, and so does this.

use std::sync::LazyLock;

use regex::Regex;

use crate::fleet::{Chain, Schedule};
use crate::formats::name::JobName;
use crate::formats::text::{pattern, split_lines};

static STEP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\b(?:skill: *["']?([\w-]+)|parallel: *\[([ -\\^-~]*)\])"#));

pub struct RunnerSettings<'a> {
    lines: Vec<&'a str>,
    model: Option<&'a str>,
    harness: Option<&'a str>,
}

impl<'a> RunnerSettings<'a> {
    pub fn of(text: &'a str) -> Self {
        let lines: Vec<&str> = split_lines(text).map(|(_, line)| line).collect();
        let default = |key: &str| {
            let value = lines.iter().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?;
            Some(value.trim_matches(['"', '\''])).filter(|value| !value.is_empty() && !value.starts_with('#'))
        };
        Self { model: default("model:"), harness: default("harness:"), lines }
    }

    /// That on the first line of a skill's entry, and else the fleet's. `None` where the harness picks its own.
    pub fn model_of(&self, entry: Option<&Schedule>) -> Option<String> {
        let line = entry.and_then(|entry| self.lines.get(entry.line.checked_sub(1)?)).copied().unwrap_or_default();
        let own = |key: &str| {
            let value =
                line.rmatch_indices(key).find_map(|(at, _)| line[at + key.len()..].trim_start().strip_prefix('"'));
            Some(value?.split_once('"')?.0).filter(|value| !value.is_empty())
        };
        let (model, harness) = (own("model:").or(self.model)?, own("harness:").or(self.harness).unwrap_or("claude"));
        let is_passed_on = match harness {
            "claude" => true,
            "grok" => model.starts_with("grok-"),
            _ => !model.starts_with("claude-") && !model.starts_with("grok-"),
        };
        is_passed_on.then(|| model.to_owned())
    }

    /// The members whose every step has a `when`.
    pub fn conditional_in(&self, chain: &Chain) -> Vec<JobName> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let Some((head, below)) = self.lines.get(chain.schedule.line.saturating_sub(1)..).and_then(<[_]>::split_first)
        else {
            return Vec::new();
        };
        let content = below.iter().filter_map(|line| line.split('#').next()).filter(|line| !line.trim().is_empty());
        let body: Vec<&str> = content.take_while(|line| indent(line) > indent(head)).collect();
        let (mut sometimes, mut always) = (Vec::<JobName>::new(), Vec::new());
        for step in body.chunk_by(|_, next| !STEP.is_match(next)) {
            let Some(found) = STEP.captures(step[0]).and_then(|found| found.get(1).or(found.get(2))) else { continue };
            let names = found
                .as_str()
                .split(',')
                .filter_map(|name| name.trim().trim_matches(['"', '\'']).parse::<JobName>().ok());
            if step.iter().any(|line| line.contains("when:")) { sometimes.extend(names) } else { always.extend(names) }
        }
        sometimes.retain(|name| !always.contains(name));
        sometimes
    }
}
