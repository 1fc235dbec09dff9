//! The report as one page. It loads nothing and reads well without its script, and `maud` escapes every value put
//! into it.

mod charts;
mod detail;
mod jobs;
mod passages;
mod quotes;

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use regex::Regex;
use sha2::{Digest, Sha256};

use super::phrase::{Phrase, Piece};
use super::todo::{self, Todo};
use super::{Report, notes, prices, trackers};
use crate::formats::path::RepoPath;
use crate::formats::text::{one_line, pattern, shorten};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

pub fn render(report: &Report, repository: &str) -> String {
    let repository = shorten(repository, 100);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy());
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (repository) ": fleet report, " (report.date) }
                // Without an icon of its own, a served page makes the browser ask for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    header {
                        p.masthead { b { (link(report.web.as_ref().map(|web| web.repository.as_str()), html! { (repository) })) } span { "Fleet report, " (words(&report.date.to_string())) } }
                        h1 { @for sentence in todo::headline(report).split_inclusive(". ") { span { (words(sentence)) } } }
                        p.lead { (todo::lead(report)) }
                    }
                    (things_to_do(report))
                    @let unseen = list(notes::UNSEEN_TITLE, &notes::unseen(report));
                    @if report.has_advice() { (jobs::section(report)) (unseen) } @else { (unseen) (jobs::section(report)) }
                    (tracker_table(report))
                    @if let Some(overview) = &report.testimonials { (quotes::section(report, overview)) }
                    (list(notes::METHOD_TITLE, &notes::method(report)))
                    (price_table(report))
                    footer { "Made by signal-verdict " (env!("CARGO_PKG_VERSION")) "." }
                }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}

/// Only our own script runs, and nothing is loaded.
fn policy() -> String {
    let script = BASE64_STANDARD.encode(Sha256::digest(SCRIPT));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    )
}

impl Render for Phrase {
    fn render(&self) -> Markup {
        html! {
            @for piece in self.pieces() {
                @match piece {
                    Piece::Plain(text) => (words(&text)),
                    Piece::Strong(text) => b { (words(&text)) },
                    Piece::Code { text, address } => (link(address.as_deref(), html! { code { (text) } })),
                }
            }
        }
    }
}

/// Text in which no figure or date breaks across lines.
fn words(text: &str) -> Markup {
    let is_figure = |word: &str| word.chars().count() <= 16 && word.contains(|c: char| c.is_ascii_digit());
    html! {
        @for (index, word) in text.split(' ').enumerate() {
            @if index > 0 { " " }
            @if is_figure(word) { span.figure { (word) } } @else { (long_word(word)) }
        }
    }
}

/// A word such as a timestamp or a path may break, but not inside its dates and amounts.
fn long_word(word: &str) -> Markup {
    static FIGURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|\$[0-9,.]{0,14}[0-9]"));
    let mut figures = FIGURE.find_iter(word);
    html! {
        @for text in FIGURE.split(word) {
            (text) @if let Some(figure) = figures.next() { span.figure { (figure.as_str()) } }
        }
    }
}

/// A link, if the address is a web page's.
fn link(address: Option<&str>, label: Markup) -> Markup {
    html! {
        @match address.filter(|address| address.starts_with("https://") || address.starts_with("http://")) {
            Some(address) => a href=(address) rel="noreferrer" { (label) },
            None => (label),
        }
    }
}

/// A file or one of its lines, linked to GitHub where the remote is known.
fn place(report: &Report, path: &RepoPath, line: Option<usize>) -> Markup {
    let label = line.map_or_else(|| path.to_string(), |line| format!("{path}:{line}"));
    link(report.web.as_ref().map(|web| web.file(path, line)).as_deref(), html! { code { (one_line(&label)) } })
}

fn things_to_do(report: &Report) -> Markup {
    let (first, rest) = (todo::first(report), todo::rest(report));
    html! {
        @if !(first.is_empty() && rest.is_empty()) {
            section aria-label="To do" {
                @if !first.is_empty() { ol.card.todo { @for todo in &first { li class=(todo.advice.action) { (advice(report, todo)) } } } }
                @for phrase in &rest { p.rest { (phrase) } }
            }
        }
    }
}

fn advice(report: &Report, todo: &Todo<'_>) -> Markup {
    let (lead_in, command) = todo.command();
    html! {
        p.title {
            a href={ "#job-" (todo.job.name) } { (todo.title()) }
            @if let Some(effect) = todo.effect() { span.effect { (words(&effect)) } }
        }
        p {
            (words(&one_line(&todo.advice.why.to_string())))
            @if let Some(address) = quoted_run(report, todo) { " " (link(Some(&address), html! { "Open the quoted run" })) "." }
        }
        p.how {
            @if let Some(change) = todo.change(report.web.as_ref()) { (change) " " }
            @if let Some(number) = todo.advice.pull_request {
                "Merge " (link(report.web.as_ref().map(|web| web.pull_request(number)).as_deref(), html! { "pull request #" (number) })) "."
            } @else {
                (lead_in) " " code.command { (command) }
            }
        }
    }
}

/// The address of the latest run whose words the advice quotes.
fn quoted_run(report: &Report, todo: &Todo<'_>) -> Option<String> {
    let runs = &report.jobs.iter().find(|job| job.summary.name == todo.job.name)?.runs;
    runs.iter().rfind(|it| todo.advice.why.quotes(&it.run.reason))?.run.address(report.web.as_ref())
}

fn list(title: &str, notes: &[Phrase]) -> Markup {
    html! { @if !notes.is_empty() { section { h2 { (title) } ul.notes { @for note in notes { li { (note) } } } } } }
}

fn tracker_table(report: &Report) -> Markup {
    let all = trackers::all(report);
    html! {
        @if !all.is_empty() {
            section {
                div.heading { h2 { (trackers::TITLE) } p { (trackers::lead(report)) } }
                div.card.padded {
                    table.trackers {
                        thead { tr { @for title in trackers::COLUMNS { th scope="col" { (title) } } } }
                        tbody {
                            @for (row, tracker) in all {
                                @let [weeks, last] = trackers::figures(tracker);
                                tr {
                                    th scope="row" { a href={ "#job-" (row.name) } { (row.name) } }
                                    td data-title=(trackers::COLUMNS[1]) { span.weeks { (charts::cited_weeks(&tracker.weeks)) (words(&weeks)) } }
                                    td data-title=(trackers::COLUMNS[2]) { (words(&last)) }
                                    td data-title=(trackers::COLUMNS[3]) { (words(&trackers::standing(report, tracker))) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn price_table(report: &Report) -> Markup {
    let rows = report.prices.iter().map(|(model, price)| (model.as_str(), prices::cells(price.as_ref())));
    html! { @if !report.prices.is_empty() { div.card.padded { (table(prices::TITLE, &prices::COLUMNS, rows)) } } }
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
                        th scope="row" { (words(name)) }
                        @for (title, cell) in header.iter().skip(1).zip(cells) { td data-title=(title) { (words(&cell)) } }
                    }
                }
            }
        }
    }
}
