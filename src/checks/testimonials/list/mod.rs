//! The list of testimonials that people already have: a file in the repository, or a table behind a SQL proxy.

mod file;
mod nested;
mod row;
mod status;
mod tree;

pub use file::{is_data, is_list, parse};
pub use row::{ListRow, ListRows};
pub use status::Standing;

use self::row::Inherited;
use super::quote::Place;
use crate::formats::limits::Limit;
use crate::formats::lists::Lists;
use crate::formats::path::RepoPath;
use crate::formats::text::decode_exact;
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::settings;
use crate::settings::testimonials::TestimonialSettings;

const COLUMNS: Lists = Lists::new(include_str!("columns.txt"));
const USUAL_ENDINGS: [&str; 5] = ["jsonl", "csv", "json", "yml", "yaml"];

pub fn of_table(records: Vec<serde_json::Value>, settings: &TestimonialSettings) -> ListRows {
    let source = format!("sql:{}", settings.sql.table);
    let mut rows = ListRows::of(&source);
    for (index, record) in records.into_iter().enumerate() {
        rows.admit(Place::new(&source, index + 1), Ok(record), Inherited::default(), &settings.columns);
    }
    rows
}

pub fn in_repository(snapshot: &Snapshot, settings: &TestimonialSettings) -> Result<ListRows, Problem> {
    let usual = || {
        USUAL_ENDINGS
            .iter()
            .map(|ending| RepoPath::fixed(format!("memory/testimonials.{ending}")))
            .find(|path| snapshot.exists(path))
    };
    let Some(path) = settings.file.clone().or_else(usual) else { return Ok(ListRows::default()) };
    let remedy = format!("create it, or correct `testimonials.file` in {}", settings::PATH);
    let missing = || Problem::error("the list of testimonials is missing", remedy).in_file(&path);
    let bytes = snapshot.bytes(&path, Limit::State)?.ok_or_else(missing)?;
    parse(path.as_str(), &decode_exact(&path, &bytes)?, &settings.columns)
}
