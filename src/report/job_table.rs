//! The table of jobs as the terminal and Markdown share it.

use super::columns::{self, last_outcomes, mark};
use super::phrase::Phrase;
use super::{JobReport, Report, notes};
use crate::assess::JobSummary;
use crate::fleet::Outcome;
use crate::formats::text::counted;

pub struct JobTable {
    pub titles: Vec<&'static str>,
    /// The columns that hold figures.
    pub figures: Vec<usize>,
    /// With the total last, if there is anything to add up.
    pub rows: Vec<Vec<String>>,
    pub footnotes: Vec<Phrase>,
}

impl JobTable {
    /// A form writes a job's name, schedule and state with `words`, and an outcome's mark with `paint`.
    pub fn of(
        report: &Report,
        words: impl Fn(&JobSummary) -> [String; 3],
        paint: impl Fn(Outcome, char) -> String,
    ) -> Option<Self> {
        let (jobs, left_out): (Vec<&JobReport>, Vec<_>) = report.jobs.iter().partition(|job| job.summary.is_current());
        let columns = columns::shown(&report.totals);
        let has_runs = jobs.iter().any(|job| !job.runs.is_empty());
        let has_advice = jobs.iter().any(|job| !columns::advice(&job.summary).is_empty());
        let row = |job: &&JobReport| {
            let mut cells = Vec::from(words(&job.summary));
            cells.push(job.summary.use_state.to_string());
            cells.extend(has_runs.then(|| last_outcomes(job).map(|outcome| paint(outcome, mark(outcome))).collect()));
            cells.extend(columns.iter().map(|column| column.cell(&job.summary)));
            cells.extend(has_advice.then(|| columns::advice(&job.summary)));
            cells
        };
        let mut titles = vec!["Job", "Schedule", "State", "Use"];
        titles.extend(has_runs.then_some("Last runs"));
        let figures = Vec::from_iter(titles.len()..titles.len() + columns.len());
        titles.extend(columns.iter().map(|column| column.title()));
        titles.extend(has_advice.then_some("Advice"));

        let mut rows: Vec<Vec<String>> = jobs.iter().map(row).collect();
        if !columns.is_empty() {
            let mut total = vec![String::new(); titles.len()];
            "All jobs".clone_into(&mut total[0]);
            figures.iter().zip(&columns).for_each(|(at, column)| total[*at] = column.total(&report.totals));
            rows.push(total);
        }
        let legend = Outcome::ALL.map(|outcome| format!("{} {outcome}", mark(outcome))).join(", ");
        let footnotes = [
            has_runs.then(|| Phrase(format!("**Last runs**, oldest first: {legend}."))),
            notes::columns(report),
            (!left_out.is_empty()).then(|| {
                Phrase(format!("Not shown: {} with no schedule and no recent run.", counted(left_out.len(), "job")))
            }),
        ];
        (!jobs.is_empty()).then(|| Self { titles, figures, rows, footnotes: footnotes.into_iter().flatten().collect() })
    }
}
