//! What is asked of the outside: the rows of a database, and a model's grades.

use super::auditor::Opinions;
use super::gate::Refusal;
use super::list::{self, ListRows};
use super::second_reading::SecondReadings;
use crate::change::Repo;
use crate::problem::Problem;
use crate::services::sql;
use crate::settings::Settings;

/// Each part is asked for once, however often a run has to decide.
#[derive(Default)]
pub struct Observed {
    table: Option<Result<ListRows, Problem>>,
    pub opinions: Option<Result<Opinions, Refusal>>,
    pub second_readings: Option<SecondReadings>,
}

impl Observed {
    /// Asks the database for the list, if the settings keep it there.
    pub fn fetch_list(&mut self, settings: &Settings) {
        let testimonials = &settings.testimonials;
        if let Some(url) = testimonials.sql.url.as_ref().filter(|_| self.table.is_none()) {
            let records = sql::fetch(url, &testimonials.sql, settings.limits);
            self.table = Some(records.map(|records| list::of_table(records, testimonials)));
        }
    }

    /// The database's rows, or else the repository's.
    pub fn list(&self, repo: &Repo) -> Result<ListRows, Problem> {
        self.table.clone().unwrap_or_else(|| list::in_repository(&repo.snapshot, &repo.settings.testimonials))
    }
}
