//! `memory/skill-health/SKILL.json`: the marks from 1 to 5 that Aeon's own reviewer gave a skill's runs.

use serde_json::Value;

use crate::formats::date::{Date, parse_leading};
use crate::formats::limits::Limit;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::repo::Snapshot;

const LATEST_MARKS: usize = 10;

/// The mean of its latest marks. A file that a merge has torn gives none, and Aeon starts it anew.
pub fn of(snapshot: &Snapshot, skill: &JobName, today: Date) -> Option<f64> {
    let text = snapshot.text(&RepoPath::fixed(format!("memory/skill-health/{skill}.json")), Limit::State).ok()??;
    let health: Value = serde_json::from_str(&text).ok()?;
    // A run that could not be marked has 0.
    let mark = |value: &Value| value.as_f64().filter(|mark| (1.0..=5.0).contains(mark));
    let is_later =
        |day: &Value| day.as_str().and_then(|day| parse_leading(day).ok()).is_some_and(|(day, _)| day > today);
    let Some(history) = health["history"].as_array().filter(|history| !history.is_empty()) else {
        return mark(&health["avg_score"])
            .or_else(|| mark(&health["quality_score"]))
            .filter(|_| !is_later(&health["last_analyzed"]));
    };
    let marks = history.iter().rev().filter(|run| !is_later(&run["date"])).filter_map(|run| mark(&run["score"]));
    let marks: Vec<f64> = marks.take(LATEST_MARKS).collect();
    (!marks.is_empty()).then(|| marks.iter().sum::<f64>() / marks.len() as f64)
}
