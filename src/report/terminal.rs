//! The report for a terminal.

use unicode_width::UnicodeWidthStr;

use super::columns::{self, Column, Table};
use super::phrase::{Phrase, Piece};
use super::row::{Role, Row};
use super::{Report, testimonials, words};
use crate::checks::testimonials::Overview;
use crate::formats::text::shorten;
use crate::process::console::{self, BAD, BOLD, DIM, GOOD, paint, plain};

const QUOTE_WIDTH: usize = 60;
const PROSE_WIDTH: usize = 100;

pub fn render(report: &Report) -> String {
    let mut parts = vec![answer(report)];
    parts.extend(columns::tables(report).iter().map(table));
    parts.extend(report.testimonials.iter().flat_map(quotes));
    let prices =
        report.prices.iter().map(|(model, price)| [vec![model.clone()], columns::price_cells(price.as_ref())].concat());
    let prices: Vec<_> = prices.collect();
    if !prices.is_empty() {
        parts.push(format!(
            "{}\n{}",
            columns::PRICE_TITLE,
            aligned(&columns::PRICE_COLUMNS, prices, &columns::PRICE_FIGURES)
        ));
    }
    parts.push(words::notes(report).iter().map(|note| wrap("- ", &show(note))).collect::<Vec<_>>().join("\n"));
    parts.join("\n\n")
}

/// The headline, and the trackers that need a look.
pub fn answer(report: &Report) -> String {
    let case = |row: &Row| {
        let case = words::case(row, row.tracker.as_ref()?, report.date);
        Some(wrap("- ", &format!("{}: {}", name(row), show(&case))))
    };
    let cases: Vec<_> = report.skills.iter().filter(|row| words::is_notable(row)).filter_map(case).collect();
    let lead = format!("{}\n{}", paint(BOLD, words::headline(report)), wrap("", &show(&words::lead(report))));
    format!("{lead}\n\n{}", cases.join("\n")).trim_end().to_owned()
}

fn name(row: &Row) -> String {
    match row.role {
        Role::Uncited => paint(BAD, &row.name),
        Role::Cited => paint(GOOD, &row.name),
        _ => row.name.to_string(),
    }
}

fn table(table: &Table<'_>) -> String {
    let line = |row: &&Row| {
        let cell = |column: &Column| match column {
            Column::Saving if row.role != Role::Uncited => paint(DIM, column.cell(row)),
            _ => column.cell(row),
        };
        [name(row)].into_iter().chain(table.columns.iter().map(cell)).collect()
    };
    aligned(&table.header(short_title), table.rows.iter().map(line).collect(), &table.figures())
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

fn short_title(column: Column) -> &'static str {
    match column {
        Column::Cited => "Weeks",
        Column::PerCitation => "/citation",
        Column::Monthly => "/month",
        Column::Saving => "Saving",
        _ => column.title(),
    }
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
fn wrap(marker: &str, text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| marker.len() + width(line) + width(word) < PROSE_WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    format!("{marker}{}", lines.join(&format!("\n{}", " ".repeat(marker.len()))))
}
