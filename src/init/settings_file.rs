//! The settings that `init` adds.

use super::essays::Patterns;
use super::yaml_key::{Key, KeyValue};
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::PATH;

pub const ROLLING_WINDOW_DAYS: u64 = 28;
const ROLLING_WINDOW: &str = "rolling-window-days";
const OPENING: &str = "# Settings for signal-verdict. Every key is optional; `signal-verdict schema` lists them all.\n";

#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub patterns: &'a Patterns,
    pub rolling_window: RollingWindow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RollingWindow {
    Wanted,
    /// A tracker has passed, and the next run could take that pass back.
    Unsafe,
    /// There is no tracker.
    Unneeded,
}

/// The file with each key that it lacks, and those keys' names.
pub fn completed(
    snapshot: &Snapshot,
    wanted: Wanted<'_>,
    problems: &mut Problems,
) -> Result<(Document, Vec<String>), Problem> {
    let path = RepoPath::fixed(PATH);
    let mut file = snapshot.document(&path)?.unwrap_or_else(|| Document::new(path, OPENING));
    let mut added = Vec::new();
    for key in keys(wanted) {
        let is_set = key.is_in(&file);
        let is_safe = !(wanted.rolling_window == RollingWindow::Unsafe && key.name == ROLLING_WINDOW);
        match (is_safe && !is_set).then(|| key.add_to(&file)).flatten() {
            Some(edited) => {
                file = edited;
                added.push(format!("{}.{}", key.section, key.name));
            }
            None if is_set && key.name != "exclude" => {}
            None => problems.push(
                Problem::warning(
                    format!("`{}.{}` is left as it is", key.section, key.name),
                    format!("add `{}` under `{}` by hand", key.flow(), key.section),
                )
                .in_file(PATH),
            ),
        }
    }
    Ok((file, added))
}

fn keys(Wanted { patterns, rolling_window }: Wanted<'_>) -> impl Iterator<Item = Key<'static>> {
    let list = |name, comment, patterns: &[String]| {
        let items = patterns.iter().map(|pattern| serde_json::Value::from(pattern.as_str()).to_string()).collect();
        (!patterns.is_empty()).then_some(Key { section: "articles", name, comment, value: KeyValue::List(items) })
    };
    let window = Key {
        section: "verdict",
        name: ROLLING_WINDOW,
        comment: "A tracker that has passed is demoted once it goes uncited for this long.",
        value: KeyValue::Scalar(ROLLING_WINDOW_DAYS.to_string()),
    };
    let exclude = list("exclude", "Machine reports, which repeat the trackers' figures.", &patterns.exclude);
    let outward =
        list("outward", "Only these can cite a tracker. Add a line for each new kind of essay.", &patterns.outward);
    let propose = Key {
        section: "verdict",
        name: "propose",
        comment: "Open a pull request to slow or pause any job that is idle, unused or broken.",
        value: KeyValue::Scalar("true".to_owned()),
    };
    [exclude, outward, Some(propose), (rolling_window != RollingWindow::Unneeded).then_some(window)]
        .into_iter()
        .flatten()
}
