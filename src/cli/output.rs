//! A command's result in each form, and how it becomes output and an exit code.

use std::process::ExitCode;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::deliver::{Delivered, PullRequest, Receipt};
use crate::formats::secret::redact_json;
use crate::formats::text::{list, one_line, steers_display};
use crate::problem::{MOST_LISTED, MOST_PRINTED, Problem, Problems, Severity};
use crate::process::console::{self, BAD, DIM, GOOD, paint};

const SCHEMA_VERSION: u8 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Debug, Default)]
pub struct Output {
    /// JSON objects whose fields add up to the result. As text, a long backtest takes a quarter of the memory.
    objects: Vec<String>,
    /// Nobody will ask for the objects, which can take long to write out.
    is_only_text: bool,
    pub text: String,
    /// Markdown for a job summary. Without it, the summary shows the text.
    pub summary: Option<String>,
    /// What was done with the changes, if the command makes any.
    pub receipt: Option<Receipt>,
    /// Any error among these makes the exit code 1.
    pub problems: Problems,
}

impl Output {
    /// `fields` must serialize as an object, with no key that the result has already.
    pub fn new(fields: &impl Serialize, text: String) -> anyhow::Result<Self> {
        Self::default().with_text(text).with_fields(fields)
    }

    pub fn wanted_as(format: Format) -> Self {
        Self { is_only_text: format == Format::Text, ..Self::default() }
    }

    pub fn delivered<F: Serialize>(delivered: Delivered<F>, text: impl FnOnce(&F) -> String) -> anyhow::Result<Self> {
        Self::default().with_delivered(delivered, text)
    }

    /// The findings of a job, followed by what was done with its changes.
    pub fn with_delivered<F: Serialize>(
        self,
        delivered: Delivered<F>,
        text: impl FnOnce(&F) -> String,
    ) -> anyhow::Result<Self> {
        let Delivered { findings, receipt, warnings } = delivered;
        let text = format!("{}\n\n{}", text(&findings).trim_end(), describe(&receipt));
        let output = self.with_text(text).with_fields(&findings)?.with_fields(&receipt)?.with_problems(warnings);
        Ok(Self { receipt: Some(receipt), ..output })
    }

    pub fn with_text(self, text: String) -> Self {
        Self { text, ..self }
    }

    pub fn with_fields(mut self, fields: &impl Serialize) -> anyhow::Result<Self> {
        if self.is_only_text {
            return Ok(self);
        }
        let object = serde_json::to_string_pretty(fields)?;
        anyhow::ensure!(object.starts_with('{'), "a result is not a JSON object");
        self.objects.push(object);
        Ok(self)
    }

    pub fn with_summary(self, markdown: String) -> Self {
        Self { summary: Some(markdown), ..self }
    }

    pub fn with_problems(mut self, problems: impl IntoIterator<Item = Problem>) -> Self {
        self.problems.extend(problems);
        self
    }

    pub fn failure(error: anyhow::Error) -> Self {
        let problems = match error.downcast_ref::<Problems>() {
            Some(problems) => problems.iter().cloned().collect(),
            None => vec![Problem::of(error)],
        };
        Self::default().with_problems(problems)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.json_text()).unwrap_or_default()
    }

    /// The objects' fields stand at one depth, so their lines join into one object as they are.
    pub fn json_text(&self) -> String {
        let (first, last) =
            (json!({ "schema_version": SCHEMA_VERSION }), json!({ "problems": self.problems.condensed(MOST_LISTED) }));
        let (first, last) = (format!("{first:#}"), format!("{last:#}"));
        let objects = [&first].into_iter().chain(&self.objects).chain([&last]);
        let fields: Vec<&str> = objects.filter_map(|object| object.strip_prefix("{\n")?.strip_suffix("\n}")).collect();
        let parts = fields
            .iter()
            .enumerate()
            .flat_map(|(at, fields)| (at > 0).then_some(",\n").into_iter().chain(in_parts(fields)));
        let parts: Vec<&str> = ["{\n"].into_iter().chain(parts).chain(["\n}"]).collect();
        let cleared = parts.into_par_iter().map(redact_json);
        // The escape reads as the same string, and cannot start a workflow command.
        cleared
            .map(|part| if part.contains("##[") { part.replace("##[", "##\\u005b").into() } else { part })
            .collect::<Vec<_>>()
            .concat()
    }
}

/// Runs of whole lines, one for each core to take at a time. No JSON string goes past the end of its line.
fn in_parts(mut json: &str) -> impl Iterator<Item = &str> {
    const BYTES: usize = 1 << 18;
    std::iter::from_fn(move || {
        let least = json.ceil_char_boundary(BYTES);
        let part;
        (part, json) = json.split_at(json[least..].find('\n').map_or(json.len(), |at| least + at));
        (!part.is_empty()).then_some(part)
    })
}

fn describe(receipt: &Receipt) -> String {
    let changed = list(&receipt.changed);
    let files = match (&receipt.diff, &receipt.commit) {
        _ if receipt.changed.is_empty() && receipt.pull_requests.is_empty() => paint(DIM, "Nothing changed."),
        _ if receipt.changed.is_empty() => paint(DIM, "No file changed."),
        (Some(diff), _) => painted(diff) + "\n" + &paint(DIM, "Dry run: nothing was written."),
        (None, Some(commit)) => {
            let place = if commit.pushed { "pushed it to" } else { "left it, with no remote to push to, on" };
            paint(DIM, format!("Committed {changed} as {:.7} and {place} {}.", commit.sha, commit.branch))
        }
        (None, None) => paint(DIM, format!("Wrote {changed}.")),
    };
    receipt.pull_requests.iter().fold(files, |text, pull| text + "\n" + &describe_pull(pull))
}

fn painted(diff: &str) -> String {
    let diff_line = |line: &str| {
        let line = line.replace(|c| c != '\t' && steers_display(c), "");
        match line.as_bytes().first() {
            Some(b'+') => paint(GOOD, line) + "\n",
            Some(b'-') => paint(BAD, line) + "\n",
            _ => line + "\n",
        }
    };
    diff.lines().map(diff_line).collect()
}

fn describe_pull(pull: &PullRequest) -> String {
    if let Some(diff) = &pull.diff {
        let how = pull
            .command
            .as_deref()
            .map_or_else(|| "Make this change".to_owned(), |run| format!("Run `{}`", one_line(run)));
        let remedy = paint(DIM, format!("The token may not push a workflow. {how} in a clone, and push."));
        let edit = pull.edit_url.as_deref().map(|url| paint(DIM, format!("\nOr edit the file at {}", one_line(url))));
        let remedy = remedy + &edit.unwrap_or_default();
        return format!("{}: {}\n{}{remedy}", pull.outcome, one_line(&pull.title), painted(diff));
    }
    let name = pull.number.map_or_else(|| pull.branch.clone(), |number| format!("#{number}"));
    let url = pull.url.as_deref().map_or_else(String::new, |url| paint(DIM, format!(" {}", one_line(url))));
    format!("{} {name}: {}{url}", pull.outcome, one_line(&pull.title))
}

pub fn finish(result: anyhow::Result<Output>, format: Format) -> ExitCode {
    let output = result.unwrap_or_else(Output::failure);
    output.problems.condensed(MOST_PRINTED).iter().for_each(console::report);
    let printed = match format {
        Format::Json => console::print_json(&output.json_text()),
        Format::Text if output.text.is_empty() => Ok(()),
        Format::Text => console::print(&output.text),
    };
    if let Err(error) = &printed {
        console::report(&Problem::error(format!("cannot print the result: {error}"), "check where stdout leads"));
    }
    if printed.is_ok() && output.problems.count(Severity::Error) == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
