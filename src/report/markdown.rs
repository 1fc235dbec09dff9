//! The report as Markdown, for a file or a job summary.

use super::columns::{self, Column, Table};
use super::phrase::code;
use super::row::Row;
use super::{Report, testimonials, words};
use crate::checks::testimonials::Overview;
use crate::checks::verdict::render::article_link;
use crate::formats::markdown::escape;
use crate::formats::text::shorten;

pub fn render(report: &Report) -> String {
    let case = |row: &Row| {
        Some(format!("- {}: {}\n", code(&row.name), words::case(row, row.tracker.as_ref()?, report.date).0))
    };
    let mut parts = vec![
        format!("## Fleet report, {}", report.date),
        format!("**{}**", words::headline(report)),
        words::lead(report).0,
        report.skills.iter().filter(|row| words::is_notable(row)).filter_map(case).collect(),
    ];
    parts.extend(columns::tables(report).iter().map(skills));
    parts.push(section("Latest citations", report.skills.iter().filter_map(latest_citation).collect()));
    parts.extend(report.testimonials.iter().flat_map(quotes));
    parts.push(section(
        "Behind the figures",
        words::notes(report).iter().map(|note| format!("- {}\n", note.0)).collect(),
    ));
    parts.push(prices(report));
    parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// Nothing, if there is no body.
fn section(title: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("### {title}\n\n{body}") }
}

fn skills(skills: &Table<'_>) -> String {
    let line = |row: &&Row| {
        [code(&row.name)].into_iter().chain(skills.columns.iter().map(|column| column.cell(row))).collect()
    };
    section(
        skills.title,
        table(&skills.header(Column::title), skills.rows.iter().map(line).collect(), &skills.figures()),
    )
}

fn latest_citation(row: &Row) -> Option<String> {
    let last = row.tracker.as_ref()?.citations.last()?;
    Some(format!(
        "- {} in {}: {}\n",
        code(&row.name),
        article_link(None, last),
        escape::code(&shorten(&last.excerpt, 200))
    ))
}

fn quotes(overview: &Overview) -> [String; 3] {
    let quotes = testimonials::quote_rows(overview, escape::code);
    let evals = testimonials::eval_rows(overview, escape::code);
    let history = table(&testimonials::EVAL_COLUMNS, evals, &testimonials::EVAL_FIGURES);
    [
        section(testimonials::TITLE, testimonials::summary(overview)),
        table(&testimonials::QUOTE_COLUMNS, quotes, &testimonials::QUOTE_FIGURES),
        section(&testimonials::eval_title(overview), history),
    ]
}

fn prices(report: &Report) -> String {
    let rows =
        report.prices.iter().map(|(model, price)| [vec![code(model)], columns::price_cells(price.as_ref())].concat());
    section(columns::PRICE_TITLE, table(&columns::PRICE_COLUMNS, rows.collect(), &columns::PRICE_FIGURES))
}

/// Nothing, if there are no rows.
fn table(header: &[&str], rows: Vec<Vec<String>>, figures: &[usize]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let rule: String =
        (0..header.len()).map(|column| if figures.contains(&column) { "--:|" } else { "---|" }).collect();
    let body: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("| {} |\n|{rule}\n{body}", header.join(" | "))
}
