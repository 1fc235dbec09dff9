//! The report for a terminal.

use unicode_width::UnicodeWidthStr;

use super::job_table::JobTable;
use super::phrase::{Phrase, Piece};
use super::todo::{self, Todo};
use super::{Report, columns, notes, prices, testimonials, trackers};
use crate::assess::JobSummary;
use crate::change::Web;
use crate::checks::testimonials::Overview;
use crate::fleet::{Outcome, State};
use crate::formats::text::{one_line, shorten};
use crate::process::console::{self, BAD, BOLD, DIM, GOOD, WARY, paint, plain};

const QUOTE_WIDTH: usize = 60;
const PROSE_WIDTH: usize = 100;

pub fn render(report: &Report) -> String {
    let unseen = if report.has_advice() { unseen(report) } else { String::new() };
    let mut parts = vec![answer(report), jobs(report), unseen, tracker_table(report)];
    parts.extend(report.testimonials.iter().flat_map(quotes));
    parts.extend([list(notes::METHOD_TITLE, &notes::method(report)), price_table(report)]);
    paragraphs(parts)
}

/// The headline and what to do; or, with nothing to do, what could not be seen.
pub fn answer(report: &Report) -> String {
    let mut parts = vec![format!("{}\n{}", paint(BOLD, todo::headline(report)), wrap("", &show(&todo::lead(report))))];
    parts.extend(
        (1..).zip(todo::first(report)).map(|(number, it)| todo(&it, &format!("{number}. "), report.web.as_ref())),
    );
    parts.extend(todo::rest(report).iter().map(|phrase| wrap("", &show(phrase))));
    parts.extend((!report.has_advice()).then(|| unseen(report)));
    paragraphs(parts)
}

fn unseen(report: &Report) -> String {
    list(notes::UNSEEN_TITLE, &notes::unseen(report))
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
        todo.change(None).map(|change| wrap(&margin, &show(&change))),
        Some(format!("{margin}{how}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn paragraphs(parts: Vec<String>) -> String {
    parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn jobs(report: &Report) -> String {
    let words = |job: &JobSummary| [job.name.to_string(), shorten(&columns::schedule(job), 36), state(job.output)];
    let Some(table) = JobTable::of(report, words, paint_outcome) else { return String::new() };
    let footnotes: String = table.footnotes.iter().map(|note| format!("\n{}", wrap("", &show(note)))).collect();
    format!("{}\n{footnotes}", aligned(&table.titles, table.rows, &table.figures))
}

pub(super) fn paint_outcome(outcome: Outcome, text: impl std::fmt::Display) -> String {
    let style = match outcome {
        Outcome::Produced => GOOD,
        Outcome::Quiet | Outcome::Unknown => DIM,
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
    let (title, lead) = (paint(BOLD, trackers::TITLE), wrap("", &show(&trackers::lead(report))));
    format!("{title}\n{lead}\n\n{}", aligned(&trackers::COLUMNS, rows, &trackers::FIGURES))
}

fn price_table(report: &Report) -> String {
    let rows = report.prices.iter().map(|(model, price)| [vec![model.clone()], prices::cells(price.as_ref())].concat());
    if report.prices.is_empty() {
        return String::new();
    }
    format!("{}\n{}", paint(BOLD, prices::TITLE), aligned(&prices::COLUMNS, rows.collect(), &prices::FIGURES))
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
        Piece::Code { text, .. } => format!("`{text}`"),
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
