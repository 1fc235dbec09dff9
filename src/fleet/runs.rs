//! The records that Aeon keeps of runs: `memory/cron-state.json` and `memory/token-usage.csv`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::SkillName;
use crate::date::{Date, parse_leading};
use crate::problem::{Problem, Problems};
use crate::repo::{RepoPath, Snapshot};
use crate::settings::Limit;
use crate::text::{slug, split_lines};

const COUNTS_FILE: &str = "memory/cron-state.json";
const USAGE_FILE: &str = "memory/token-usage.csv";

#[derive(Debug, Default)]
pub struct RunRecords {
    /// Whether either file exists. One that cannot be read shows no runs, which blocks a demotion.
    pub kept: bool,
    pub counts: BTreeMap<SkillName, RunCounts>,
    /// The recorded runs of each skill up to today. Many real runs leave no row.
    pub usage: BTreeMap<SkillName, Vec<Usage>>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct RunCounts {
    pub total_runs: Option<u64>,
    pub total_successes: Option<u64>,
    pub total_failures: Option<u64>,
}

impl RunCounts {
    pub fn successes(&self) -> u64 {
        self.total_successes
            .unwrap_or_else(|| self.total_runs.unwrap_or(0).saturating_sub(self.total_failures.unwrap_or(0)))
    }
}

#[derive(Debug, Clone)]
pub struct Usage {
    pub date: Date,
    pub model: String,
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_creation: u64,
}

impl RunRecords {
    pub fn load(snapshot: &Snapshot, today: Date, problems: &mut Problems) -> Self {
        let mut records = Self::default();
        let mut read = |name: &str| {
            let text = snapshot.text(&RepoPath::fixed(name), Limit::State);
            records.kept |= !matches!(text, Ok(None));
            problems.tolerate(text).flatten().filter(|text| !text.trim().is_empty())
        };
        let (counts, usage) = (read(COUNTS_FILE), read(USAGE_FILE));
        records.counts = counts.and_then(|text| problems.tolerate(parse_counts(&text))).unwrap_or_default();
        for (skill, run) in usage.map(|text| parse_usage(&text, problems)).unwrap_or_default() {
            if run.date <= today {
                records.usage.entry(skill).or_default().push(run);
            }
        }
        records
    }

    /// The most successful runs that either file shows.
    pub fn successes(&self, skill: &SkillName, until: Date) -> u64 {
        let counted = self.counts.get(skill).map_or(0, RunCounts::successes);
        counted.max(self.usage.get(skill).map_or(0, |runs| runs.iter().filter(|run| run.date <= until).count() as u64))
    }
}

fn parse_counts(text: &str) -> Result<BTreeMap<SkillName, RunCounts>, Problem> {
    let entries: BTreeMap<String, serde_json::Value> = serde_json::from_str(text).map_err(|error| {
        Problem::error(format!("its run counts cannot be read: {error}"), "repair the JSON")
            .at(COUNTS_FILE, error.line())
    })?;
    // Chains and bookkeeping keys sit beside the skills.
    Ok(entries
        .into_iter()
        .filter_map(|(name, entry)| Some((name.parse().ok()?, serde_json::from_value(entry).ok()?)))
        .collect())
}

fn parse_usage(text: &str, problems: &mut Problems) -> Vec<(SkillName, Usage)> {
    const COLUMNS: [&str; 7] =
        ["date", "skill", "model", "input-tokens", "output-tokens", "cache-read", "cache-creation"];
    let is_header = |line: &str| ["date", "skill"].iter().all(|name| slug(line).split('-').any(|word| word == *name));
    let Some((above, (start, header))) = split_lines(text).take(20).enumerate().find(|(_, (_, line))| is_header(line))
    else {
        problems.push(
            Problem::warning("no header names a `date` and a `skill` column", "restore the header row")
                .at(USAGE_FILE, 1),
        );
        return Vec::new();
    };
    let separator =
        [b'|', b'\t', b';', b','].into_iter().max_by_key(|mark| header.bytes().filter(|byte| byte == mark).count());
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator.unwrap_or(b','));
    let mut rows = builder.from_reader(&text.as_bytes()[start..]).into_records().flatten();
    let header = rows.next().unwrap_or_default();
    let places = COLUMNS.map(|name| header.iter().position(|title| slug(title) == name));
    let mut runs = Vec::new();
    for row in rows.filter(|row| *row != header && row.iter().any(|cell| !cell.is_empty())) {
        let cells = places.map(|place| place.and_then(|place| row.get(place)).unwrap_or_default());
        let line = above + row.position().map_or(1, |position| position.line() as usize);
        runs.extend(problems.tolerate(parse_run(cells).map_err(|problem| problem.at(USAGE_FILE, line))));
    }
    runs
}

fn parse_run(
    [date, skill, model, input, output, cache_read, cache_creation]: [&str; 7],
) -> Result<(SkillName, Usage), Problem> {
    let skipped = |cause: String| Problem::error(format!("row skipped: {cause}"), "correct or delete the row");
    let tokens = |cell: &str| {
        let whole = cell.strip_suffix(".0").or_else(|| cell.strip_suffix(".00")).unwrap_or(cell);
        let mut groups = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
        let first = groups.next().unwrap_or_default().to_owned();
        let digits = groups.try_fold(first, |digits, group| (group.len() == 3).then(|| digits + group));
        let count = if matches!(cell, "" | "null") { Some(0) } else { digits.and_then(|digits| digits.parse().ok()) };
        count.ok_or_else(|| skipped(format!("`{cell}` is not a number of tokens")))
    };
    let usage = Usage {
        date: parse_leading(date).map_err(|error| skipped(error.to_string()))?.0,
        model: model.to_lowercase(),
        input: tokens(input)?,
        output: tokens(output)?,
        cache_read: tokens(cache_read)?,
        cache_creation: tokens(cache_creation)?,
    };
    Ok((skill.parse().map_err(|error| skipped(format!("{error}")))?, usage))
}
