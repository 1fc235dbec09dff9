//! The list of testimonials that people already have: a file in the repository, or a table behind a SQL proxy.

mod file;
mod row;
mod sql;

use std::cell::OnceCell;

pub use file::{is_list, parse};
pub use row::{Row, Rows};
pub use sql::statement;

use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::settings::testimonials::TestimonialSettings;
use crate::settings::{self, Settings};

const USUAL_FILES: [&str; 2] = ["memory/testimonials.jsonl", "memory/testimonials.csv"];

/// Reads the list. The database is asked once, however often a run has to decide.
#[derive(Default)]
pub struct Store {
    fetched: OnceCell<Result<Rows, Problem>>,
}

impl Store {
    pub fn rows(&self, snapshot: &Snapshot, settings: &Settings) -> Result<Rows, Problem> {
        match &settings.testimonials.sql.url {
            Some(url) => self.fetched.get_or_init(|| sql::fetch(url, &settings.testimonials, settings.limits)).clone(),
            None => in_repository(snapshot, &settings.testimonials),
        }
    }
}

pub fn in_repository(snapshot: &Snapshot, settings: &TestimonialSettings) -> Result<Rows, Problem> {
    let usual = || USUAL_FILES.map(RepoPath::fixed).into_iter().find(|path| snapshot.exists(path));
    let Some(path) = settings.file.clone().or_else(usual) else { return Ok(Rows::default()) };
    let remedy = format!("create it, or correct `testimonials.file` in {}", settings::PATH);
    let missing = || Problem::error("the list of testimonials is missing", remedy).in_file(&path);
    parse(path.as_str(), &snapshot.text(&path, Limit::State)?.ok_or_else(missing)?, &settings.columns)
}
