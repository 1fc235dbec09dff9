//! `memory/cron-state.json`: a running total for each skill, with no history.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::fleet::records::Counter;
use crate::formats::date::parse_leading;
use crate::formats::name::JobName;
use crate::formats::text::shorten;
use crate::problem::{Problem, Problems};

pub const FILE: &str = "memory/cron-state.json";

pub fn parse(text: &str, problems: &mut Problems) -> BTreeMap<JobName, Counter> {
    let entries = serde_json::from_str::<Map<String, Value>>(text).map_err(|error| {
        Problem::error(format!("its run counts cannot be read: {error}"), "repair the JSON").at(FILE, error.line())
    });
    let entries = problems.tolerate(entries).unwrap_or_default();
    // Chains and bookkeeping keys sit beside the skills.
    let skills = entries.iter().filter_map(|(name, entry)| Some((name.parse().ok()?, entry.as_object()?)));
    skills.map(|(name, entry)| (counter(&name, entry, problems), name)).map(|(counter, name)| (name, counter)).collect()
}

fn counter(name: &JobName, entry: &Map<String, Value>, problems: &mut Problems) -> Counter {
    let mut count = |key: &str| {
        let value = entry.get(key).filter(|value| !value.is_null())?;
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        let count = number.filter(|number| (0.0..1e15).contains(number) && number.fract() == 0.0);
        if count.is_none() {
            let cause = format!("`{key}` of `{name}` is {}, which is not a count", shorten(&value.to_string(), 40));
            problems.push(Problem::warning(cause, "make it a whole number").in_file(FILE));
        }
        count.map(|count| count as u64)
    };
    let day = |key: &str| parse_leading(entry.get(key)?.as_str()?).ok().map(|(day, _)| day);
    let error = entry.get("last_error").and_then(Value::as_str).filter(|text| !text.trim().is_empty());
    Counter {
        runs: count("total_runs"),
        successes: count("total_successes"),
        failures: count("total_failures"),
        failures_in_a_row: count("consecutive_failures").unwrap_or(0),
        last_success: day("last_success"),
        last_failed: day("last_failed"),
        failed_at: entry.get("last_failed").and_then(Value::as_str).and_then(|time| time.parse().ok()),
        last_error: error.and_then(readable),
        raw_error: error.map(str::to_owned),
    }
}

/// Aeon keeps a slice of the failed run's output, which is mostly JSON cut at both ends.
fn readable(error: &str) -> Option<String> {
    let message =
        ["\"result\":\"", "\"message\":\""].into_iter().find_map(|key| error.split_once(key)?.1.split('"').next());
    let text = message.or((!error.contains("\":")).then_some(error))?;
    Some(shorten(text, 240)).filter(|text| !text.is_empty())
}
