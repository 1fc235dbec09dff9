//! The report as one page. It has no script and loads nothing, and `maud` escapes every value put into it.

mod charts;
mod detail;
mod quotes;
mod skills;

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use super::columns::{self, NONE};
use super::phrase::{Phrase, Piece};
use super::{Report, words};
use crate::fleet::Dollars;
use crate::formats::text::{counted, shorten};

const STYLE: &str = include_str!("page.css");
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

pub fn render(report: &Report, repository: &str) -> String {
    let repository = shorten(repository, 100);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (repository) ": fleet report, " (report.date) }
                // Without an icon of its own, a served page makes the browser ask for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    header {
                        p.masthead { b { (repository) } span { "Fleet report, " (report.date) } }
                        h1 { @for sentence in words::headline(report).split_inclusive(". ") { span { (sentence) } } }
                        p.lead { (words::lead(report)) }
                    }
                    (overview(report))
                    @for table in columns::tables(report) { (skills::section(report, &table)) }
                    @if let Some(overview) = &report.testimonials { (quotes::section(overview)) }
                    (method(report))
                    footer { "Made by signal-verdict " (env!("CARGO_PKG_VERSION")) " from the repository's own files." }
                }
            }
        }
    };
    page.into_string()
}

impl Render for Phrase {
    fn render(&self) -> Markup {
        html! {
            @for piece in self.pieces() {
                @match piece {
                    Piece::Plain(text) => (text),
                    Piece::Strong(text) => b { (text) },
                    Piece::Code(text) => code { (text) },
                }
            }
        }
    }
}

fn overview(report: &Report) -> Markup {
    let totals = &report.totals;
    let amount = |usd: Option<Dollars>| usd.map_or_else(|| NONE.to_owned(), |usd| usd.to_string());
    let if_uncited = |usd| if report.uncited.is_empty() { Some(Dollars(0.0)) } else { usd };
    let scheduled = report.skills.iter().filter(|row| row.is_scheduled()).count();
    let tiles = [
        ("Fleet, a month", amount(totals.usd_a_month), counted(scheduled, "scheduled skill")),
        ("Uncited, a month", amount(if_uncited(totals.uncited_usd_a_month)), counted(report.uncited.len(), "tracker")),
        ("Demotion would save", amount(if_uncited(totals.demotion_saves_usd)), "a month".to_owned()),
        ("Spent so far", amount(totals.usd), format!("from {} of {} runs", totals.recorded_runs, totals.runs)),
    ];
    html! {
        @if totals.usd.is_some() {
            section.card.overview aria-label="Estimated cost" {
                dl.tiles { @for (label, value, note) in tiles { div { dt { (label) } dd { b { (value) } (note) } } } }
                (charts::shares(report))
            }
        }
    }
}

fn method(report: &Report) -> Markup {
    let prices = report.prices.iter().map(|(model, price)| (model.as_str(), columns::price_cells(price.as_ref())));
    html! {
        section {
            h2 { "Behind the figures" }
            ul.notes { @for note in words::notes(report) { li { (note) } } }
            @if !report.prices.is_empty() {
                div.card.padded { (table(columns::PRICE_TITLE, &columns::PRICE_COLUMNS, prices)) }
            }
        }
    }
}

/// Each cell carries its column's title, which a narrow screen shows in place of the header.
fn table<'a>(caption: &str, header: &[&str], rows: impl Iterator<Item = (&'a str, Vec<String>)>) -> Markup {
    html! {
        table {
            caption { (caption) }
            thead { tr { @for title in header { th scope="col" { (title) } } } }
            tbody {
                @for (name, cells) in rows {
                    tr {
                        th scope="row" { (name) }
                        @for (title, cell) in header.iter().skip(1).zip(cells) { td data-title=(title) { (cell) } }
                    }
                }
            }
        }
    }
}
