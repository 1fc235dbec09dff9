//! The settings that `init` adds.

use super::essays::Patterns;
use super::yaml_key::{Entry, Key};
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::PATH;

pub const ROLLING_WINDOW_DAYS: u64 = 28;
const OPENING: &str = "# Settings for signal-verdict. Every key is optional; `signal-verdict schema` lists them all.\n";

/// The file with each key that it lacks, and those keys' names. The rolling window is not added once a tracker
/// `has_passed`, since the next run could take that pass back.
pub fn completed(
    snapshot: &Snapshot,
    patterns: &Patterns,
    has_passed: bool,
    problems: &mut Problems,
) -> Result<(Document, Vec<String>), Problem> {
    let path = RepoPath::fixed(PATH);
    let mut file = snapshot.document(&path)?.unwrap_or_else(|| Document::new(path, OPENING));
    let mut added = Vec::new();
    for key in keys(patterns) {
        let is_set = key.is_in(&file);
        let is_safe = !(has_passed && key.section == "verdict");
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

fn keys(patterns: &Patterns) -> impl Iterator<Item = Key<'static>> {
    let list = |name, comment, patterns: &[String]| {
        let items = patterns.iter().map(|pattern| serde_json::Value::from(pattern.as_str()).to_string()).collect();
        (!patterns.is_empty()).then_some(Key { section: "articles", name, comment, value: Entry::List(items) })
    };
    let window = Key {
        section: "verdict",
        name: "rolling-window-days",
        comment: "A tracker that has passed is demoted once it goes uncited for this long.",
        value: Entry::Scalar(ROLLING_WINDOW_DAYS.to_string()),
    };
    let exclude = list("exclude", "Machine reports, which repeat the trackers' figures.", &patterns.exclude);
    let outward =
        list("outward", "Only these can cite a tracker. Add a line for each new kind of essay.", &patterns.outward);
    [exclude, outward, Some(window)].into_iter().flatten()
}
