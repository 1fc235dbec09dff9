//! The report for a terminal.

use unicode_width::UnicodeWidthStr;

use super::phrase::{Phrase, Piece};
use super::todo::{self, Todo};
use super::{JobReport, Report, columns, notes, prices, testimonials, trackers};
use crate::change::Web;
use crate::checks::testimonials::Overview;
use crate::fleet::{Outcome, State};
use crate::formats::text::{counted, one_line, shorten};
use crate::process::console::{self, BAD, BOLD, DIM, GOOD, WARY, paint, plain};

const QUOTE_WIDTH: usize = 60;
const PROSE_WIDTH: usize = 100;
const RUNS_DRAWN: usize = 10;
const MARKS: [(Outcome, char); 4] =
    [(Outcome::Produced, '●'), (Outcome::Quiet, '·'), (Outcome::Blocked, '!'), (Outcome::Failed, '×')];

pub fn render(report: &Report) -> String {
    let mut parts =
        vec![answer(report), jobs(report), list(notes::UNSEEN_TITLE, &notes::unseen(report)), tracker_table(report)];
    parts.extend(report.testimonials.iter().flat_map(quotes));
    parts.extend([list(notes::METHOD_TITLE, &notes::method(report)), price_table(report)]);
    paragraphs(parts)
}

/// The headline, and what to do.
pub fn answer(report: &Report) -> String {
    let mut parts = vec![format!("{}\n{}", paint(BOLD, todo::headline(report)), wrap("", &show(&todo::lead(report))))];
    parts.extend(
        (1..).zip(todo::first(report)).map(|(number, it)| todo(&it, &format!("{number}. "), report.web.as_ref())),
    );
    parts.extend(todo::rest(report).iter().map(|phrase| wrap("", &show(phrase))));
    paragraphs(parts)
}

pub(super) fn todo(todo: &Todo<'_>, marker: &str, web: Option<&Web>) -> String {
    let margin = " ".repeat(marker.len().max(2));
    let effect = todo.effect().map(|effect| format!(": {effect}")).unwrap_or_default();
    let (lead_in, command) = todo.command();
    let how = match todo.advice.pull_request {
        Some(number) => {
            format!("Merge {}", web.map_or_else(|| format!("pull request #{number}"), |web| web.pull_request(number)))
        }
        None => format!("{lead_in}: {}", paint(BOLD, command)),
    };
    let lines = [
        Some(format!("{marker}{}{effect}", paint(BOLD, todo.title()))),
        Some(wrap(&margin, &one_line(&todo.advice.why.to_string()))),
        todo.change().map(|change| wrap(&margin, &show(&change))),
        Some(format!("{margin}{how}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn paragraphs(parts: Vec<String>) -> String {
    parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn jobs(report: &Report) -> String {
    let ((jobs, left_out), columns) = (report.current_jobs(), columns::shown(&report.totals));
    if jobs.is_empty() {
        return String::new();
    }
    let line = |job: &&JobReport| {
        let summary = &job.summary;
        let words = [
            summary.name.to_string(),
            shorten(&columns::schedule(summary), 28),
            state(summary.output),
            summary.use_state.to_string(),
            marks(job),
        ];
        words
            .into_iter()
            .chain(columns.iter().map(|column| column.cell(summary)))
            .chain([columns::advice(summary)])
            .collect()
    };
    let total = ["All jobs", "", "", "", ""]
        .map(str::to_owned)
        .into_iter()
        .chain(columns.iter().map(|column| column.total(&report.totals)));
    let titles = ["Job", "Schedule", "Output", "Use", "Last runs"]
        .into_iter()
        .chain(columns.iter().map(|column| column.title()));
    let rows = jobs.iter().map(line).chain([total.collect()]).collect();
    let table = aligned(&titles.chain(["Advice"]).collect::<Vec<_>>(), rows, &Vec::from_iter(5..5 + columns.len()));
    let legend = MARKS.map(|(outcome, mark)| format!("{} {outcome}", paint_outcome(outcome, mark))).join("  ");
    let left_out = if left_out > 0 {
        format!("\nNot shown: {} with no schedule and no recent run.", counted(left_out, "job"))
    } else {
        String::new()
    };
    format!("{table}\n{legend}{left_out}")
}

fn marks(job: &JobReport) -> String {
    let latest = &job.runs[job.runs.len().saturating_sub(RUNS_DRAWN)..];
    let marks = latest.iter().filter_map(|it| MARKS.into_iter().find(|(outcome, _)| *outcome == it.run.outcome));
    marks.map(|(outcome, mark)| paint_outcome(outcome, mark)).collect()
}

pub(super) fn paint_outcome(outcome: Outcome, text: impl std::fmt::Display) -> String {
    let style = match outcome {
        Outcome::Produced => GOOD,
        Outcome::Quiet => DIM,
        Outcome::Blocked => WARY,
        Outcome::Failed => BAD,
    };
    paint(style, text)
}

fn state(state: State) -> String {
    let style = match state {
        State::Working => GOOD,
        State::Idle | State::Stopped => WARY,
        State::Blocked | State::Failing => BAD,
        State::Unknown => DIM,
    };
    paint(style, state)
}

fn list(title: &str, notes: &[Phrase]) -> String {
    let items: String = notes.iter().map(|note| format!("\n{}", wrap("- ", &show(note)))).collect();
    if items.is_empty() { items } else { paint(BOLD, title) + &items }
}

fn tracker_table(report: &Report) -> String {
    let rows = trackers::all(report).into_iter().map(|(row, tracker)| {
        [row.name.to_string()]
            .into_iter()
            .chain(trackers::figures(tracker))
            .chain([trackers::standing(report, tracker)])
            .collect()
    });
    let rows: Vec<Vec<String>> = rows.collect();
    if rows.is_empty() {
        return String::new();
    }
    format!("{}\n{}", wrap("", &show(&trackers::lead(report))), aligned(&trackers::COLUMNS, rows, &trackers::FIGURES))
}

fn price_table(report: &Report) -> String {
    let rows = report.prices.iter().map(|(model, price)| [vec![model.clone()], prices::cells(price.as_ref())].concat());
    if report.prices.is_empty() {
        return String::new();
    }
    format!("{}\n{}", prices::TITLE, aligned(&prices::COLUMNS, rows.collect(), &prices::FIGURES))
}

fn quotes(overview: &Overview) -> Vec<String> {
    let mut parts = vec![format!("{}: {}", paint(BOLD, testimonials::TITLE), testimonials::summary(overview))];
    let rows = testimonials::quote_rows(overview, |text| shorten(text, QUOTE_WIDTH));
    if !rows.is_empty() {
        parts.push(aligned(&testimonials::QUOTE_COLUMNS, rows, &testimonials::QUOTE_FIGURES));
    }
    let rows = testimonials::eval_rows(overview, str::to_owned);
    if !rows.is_empty() {
        let table = aligned(&testimonials::EVAL_COLUMNS, rows, &testimonials::EVAL_FIGURES);
        parts.push(format!("{}\n{table}", testimonials::eval_title(overview)));
    }
    parts
}

/// A table whose figures line up on the right.
fn aligned(header: &[&str], mut rows: Vec<Vec<String>>, figures: &[usize]) -> String {
    rows.insert(0, header.iter().map(|title| (*title).to_owned()).collect());
    for &column in figures {
        let widest = rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
        for row in &mut rows {
            row[column] = " ".repeat(widest - width(&row[column])) + &row[column];
        }
    }
    let header: Vec<&str> = rows[0].iter().map(String::as_str).collect();
    console::table(&header, &rows[1..]).trim_end().to_owned()
}

fn width(text: &str) -> usize {
    plain(text).width()
}

fn show(phrase: &Phrase) -> String {
    let piece = |piece| match piece {
        Piece::Plain(text) => text,
        Piece::Strong(text) => paint(BOLD, text),
        Piece::Code(text) => format!("`{text}`"),
    };
    phrase.pieces().map(piece).collect()
}

/// Breaks `text` between words, and hangs later lines under the first one's `marker`.
pub(super) fn wrap(marker: &str, text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| marker.len() + width(line) + width(word) < PROSE_WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    format!("{marker}{}", lines.join(&format!("\n{}", " ".repeat(marker.len()))))
}
