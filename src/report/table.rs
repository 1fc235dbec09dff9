//! The table of jobs. One title means one figure, in every form.

use super::figures::{NONE, estimate, percent, recorded, takes, use_in_short};
use crate::assess::{Assessment, Basis, Totals, UseState};
use crate::change::Web;
use crate::document::{Block, Phrase, Tone, code, phrase, text};
use crate::fleet::{Outcome, State};
use crate::formats::text::{counted, rounded, shorten};
use crate::proposals::Action;

const RUNS_DRAWN: usize = 10;

/// A column of figures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
pub enum Column {
    Due,
    New,
    Unchanged,
    Runs,
    Reruns,
    Spent,
    #[strum(serialize = "A month")]
    Monthly,
    Saving,
}

/// The table and what its marks mean.
pub fn blocks(all: &[Assessment], totals: &Totals, web: Option<&Web>) -> [Block; 2] {
    let jobs: Vec<&Assessment> = all.iter().filter(|job| job.is_current()).collect();
    let has = |wanted: fn(&Assessment) -> bool| jobs.iter().any(|job| wanted(job));
    let has_runs = has(|job| last_outcomes(job).any(|outcome| outcome != Outcome::Unknown));
    let (has_use, has_advice) = (has(|job| job.use_state != UseState::Unknown), has(|job| !advice(job).is_empty()));
    let has_takes = has(|job| job.timeline.basis == Basis::Due && takes(job).is_some());
    let columns = shown(all);
    let words = [
        Some("Job"),
        Some("Schedule"),
        has_takes.then_some("Takes"),
        Some("State"),
        has_use.then_some("Use"),
        has_runs.then_some("Last runs"),
    ];
    let mut titles: Vec<&str> = words.into_iter().flatten().collect();
    let figures = Vec::from_iter(titles.len()..titles.len() + columns.len());
    titles.extend(columns.iter().map(|column| column.title()).chain(has_advice.then_some("Advice")));

    let row = |job: &&Assessment| {
        let file = web.zip(job.schedule.as_ref()).map(|(web, it)| web.file(&it.file, Some(it.line)));
        let mut cells = vec![code(&job.name), text(shorten(&schedule(job), 44)).linked(file)];
        cells.extend(has_takes.then(|| takes(job).into()));
        cells.push(text(job.output).toned(tone(job.output)));
        cells.extend(has_use.then(|| text(use_in_short(job))));
        cells.extend(has_runs.then(|| last_outcomes(job).map(mark).collect()));
        cells.extend(columns.iter().map(|column| text(column.cell(job))).chain(has_advice.then(|| text(advice(job)))));
        cells
    };
    let mut rows: Vec<Vec<Phrase>> = jobs.iter().map(row).collect();
    if rows.len() > 1 && columns.iter().any(|column| column.total(totals).is_some()) {
        let mut total = vec![Phrase::default(); titles.len()];
        total[0] = text("All jobs");
        figures.iter().zip(&columns).for_each(|(at, column)| total[*at] = column.total(totals).into());
        rows.push(total);
    }
    let drawn =
        Outcome::ALL.into_iter().filter(|outcome| jobs.iter().any(|job| last_outcomes(job).any(|it| it == *outcome)));
    let legend = Phrase::joined(drawn.map(|outcome| phrase![mark(outcome), format!(" {outcome}")]), ", ");
    let left_out = Some(all.len() - jobs.len()).filter(|count| *count > 0);
    let footnotes = [
        has_runs.then(|| phrase![text("Last runs").strong(), ", oldest first: ", legend, "."]),
        Some(meanings(&columns, totals)),
        left_out.map(|count| text(format!("Not shown: {} with no schedule and no recent run.", counted(count, "job")))),
    ];
    [Block::table(&titles, &figures, rows), Block::Paragraph(Phrase::joined(footnotes, " "))]
}

/// Those that hold anything.
pub fn shown(jobs: &[Assessment]) -> Vec<Column> {
    let has_figures =
        |column: &Column| jobs.iter().any(|job| !matches!(column.cell(job).as_str(), NONE | "0" | "$0" | "≈$0"));
    <Column as strum::VariantArray>::VARIANTS.iter().copied().filter(has_figures).collect()
}

/// It stands under the table.
pub fn meanings(columns: &[Column], totals: &Totals) -> Phrase {
    let recent = &totals.last_30_days;
    let partly = recent.priced_runs.zip(recent.runs).filter(|(priced, runs)| priced < runs);
    let sentence = |column: &Column| {
        let known = partly
            .filter(|_| *column == Column::Spent)
            .map(|(priced, runs)| format!(", known for {priced} of the {runs} (≥ means at least)"));
        phrase![text(column.title()).strong(), " ", column.meaning(), known, "."]
    };
    Phrase::joined(columns.iter().map(sentence), " ")
}

impl Column {
    pub fn title(self) -> &'static str {
        self.into()
    }

    pub fn cell(self, job: &Assessment) -> String {
        let (recent, is_due) = (job.spending.last_30_days, job.is_scheduled() && job.timeline.basis == Basis::Due);
        // A repair saves nothing: it buys something for the money.
        let saving =
            job.advice.as_ref().filter(|it| it.change.action != Action::Repair).and_then(|it| it.change.saves_usd);
        let figure = match self {
            Self::Due => is_due.then(|| rounded(job.spending.runs_a_month)),
            Self::New => job.findings_share.filter(|_| is_due).map(percent),
            Self::Unchanged => job.unchanged_share.map(percent),
            Self::Runs => recent.runs.map(|runs| runs.to_string()),
            Self::Reruns => recent.reruns.map(|reruns| reruns.to_string()),
            Self::Spent => recorded(&recent),
            Self::Monthly => job.spending.usd_a_month.map(estimate),
            Self::Saving => saving.map(estimate),
        };
        figure.unwrap_or_else(|| NONE.to_owned())
    }

    pub fn total(self, totals: &Totals) -> Option<String> {
        let recent = &totals.last_30_days;
        match self {
            Self::Due | Self::New | Self::Unchanged => None,
            Self::Runs => recent.runs.map(|runs| format!("{}{runs}", if totals.misses_runs { "≥" } else { "" })),
            Self::Reruns => recent.reruns.map(|reruns| reruns.to_string()),
            Self::Spent => recorded(recent),
            Self::Monthly => totals.usd_a_month.map(estimate),
            Self::Saving => totals.saves_usd.map(estimate),
        }
    }

    /// It follows the title.
    fn meaning(self) -> &'static str {
        match self {
            Self::Due => "counts a month's runs by the schedule; GitHub may start fewer",
            Self::New => "is the share of due runs that committed something new",
            Self::Unchanged => "is the share of runs with no commit since the run before",
            Self::Runs => "counts those on record in the last 30 days",
            Self::Reruns => "are runs beyond the schedule",
            Self::Spent => "is what the runs cost",
            Self::Monthly => "is an estimate (≈) from what really runs, reruns included",
            Self::Saving => "is what the advice would take off that",
        }
    }
}

pub fn advice(job: &Assessment) -> String {
    job.advice
        .as_ref()
        .map(|it| it.change.action.to_string())
        .or(job.pinned.then(|| "pinned".to_owned()))
        .unwrap_or_default()
}

pub fn schedule(job: &Assessment) -> String {
    let Some(schedule) = &job.schedule else { return "no schedule".to_owned() };
    let words = &schedule.words;
    match (&schedule.chain, schedule.other_chains.len()) {
        (None, 0) => words.clone(),
        (None, 1) => format!("{words}, and in a chain"),
        (None, others) => format!("{words}, and in {others} chains"),
        (Some(_), 0) => format!("{words}, in a chain"),
        (Some(_), others) => format!("{words} and more, in {} chains", others + 1),
    }
}

/// Oldest first. Where only the deliveries are known, the runs that were due stand in, or else none.
fn last_outcomes(job: &Assessment) -> impl Iterator<Item = Outcome> {
    let latest = |all: usize| all.saturating_sub(RUNS_DRAWN);
    let (runs, slots) = match job.timeline.basis {
        Basis::Ran => (job.activity.runs.as_slice(), &[][..]),
        Basis::Due => (&[][..], job.timeline.slots.as_slice()),
    };
    runs[latest(runs.len())..]
        .iter()
        .map(|run| run.outcome)
        .chain(slots[latest(slots.len())..].iter().map(|it| it.outcome))
}

fn mark(outcome: Outcome) -> Phrase {
    let sign = match outcome {
        Outcome::Produced => "●",
        Outcome::Quiet => "·",
        Outcome::Unknown => "○",
        Outcome::Blocked => "▲",
        Outcome::Failed => "×",
    };
    text(sign).toned(outcome_tone(outcome))
}

pub fn outcome_tone(outcome: Outcome) -> Tone {
    match outcome {
        Outcome::Produced => Tone::Good,
        Outcome::Quiet | Outcome::Unknown => Tone::Soft,
        Outcome::Blocked => Tone::Wary,
        Outcome::Failed => Tone::Bad,
    }
}

fn tone(state: State) -> Tone {
    match state {
        State::Working => Tone::Good,
        State::Idle | State::Stopped => Tone::Wary,
        State::Blocked | State::Failing => Tone::Bad,
        State::Unknown => Tone::Soft,
    }
}
