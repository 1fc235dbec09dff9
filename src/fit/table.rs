//! Labelled data: tab-separated, with a line of titles and no quoting.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::problem::Problem;

/// The fields of `Row` are found by their columns' titles. Other columns are skipped.
pub fn read<Row: DeserializeOwned>(path: &Path) -> Result<Vec<Row>, Problem> {
    rows(path, true)
}

/// For data that was published without titles. The fields of `Row` are its columns, in order.
pub fn read_untitled<Row: DeserializeOwned>(path: &Path) -> Result<Vec<Row>, Problem> {
    rows(path, false)
}

fn rows<Row: DeserializeOwned>(path: &Path, has_titles: bool) -> Result<Vec<Row>, Problem> {
    let problem = |cause: String| Problem::error(cause, "see docs/maintaining/weights.md").in_file(path.display());
    let fault = |error: csv::Error| {
        let line = error.position().map(|position| position.line() as usize);
        let cause = match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => err.kind().to_string(),
            _ => error.to_string(),
        };
        Problem { line, ..problem(cause) }
    };
    let reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .has_headers(has_titles)
        .quoting(false)
        .flexible(true)
        .from_path(path);
    let rows: Vec<Row> = reader.map_err(fault)?.deserialize().collect::<Result<_, _>>().map_err(fault)?;
    if rows.is_empty() { Err(problem("there are no rows".to_owned())) } else { Ok(rows) }
}
