//! A document as HTML, and the page around it. It loads nothing, and `maud` escapes every value put into it.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use regex::Regex;
use sha2::{Digest, Sha256};

use super::{Block, Document, Phrase, Piece, Step, Table, between_spaces};
use crate::formats::text::{one_line, pattern};

const STYLE: &str = include_str!("page.css");

/// `script` is ours, and the only one that may run.
pub fn page(title: &str, body: &Markup, script: &str) -> String {
    let hash = BASE64_STANDARD.encode(Sha256::digest(script));
    let policy = format!(
        "default-src 'none'; script-src 'sha256-{hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (one_line(title)) }
                // Without an icon of its own, a served page makes the browser ask for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body {
                main { (body) footer { "Made by signal-verdict " (env!("CARGO_PKG_VERSION")) "." } }
                @if !script.is_empty() { script { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string()
}

impl Document {
    /// A section for each heading.
    pub fn html(&self) -> Markup {
        html! {
            @for blocks in self.0.chunk_by(|_, next| !matches!(next, Block::Heading(_))) {
                section { @for block in blocks { (block) } }
            }
        }
    }
}

impl Render for Block {
    fn render(&self) -> Markup {
        html! {
            @match self {
                Self::Title(title) => p.masthead { (words(&one_line(title))) },
                Self::Headline(answer) => h1 { @for sentence in one_line(answer).split_inclusive(". ") { span { (words(sentence)) } } },
                Self::Heading(heading) => h2 { (one_line(heading)) },
                Self::Paragraph(phrase) => p.lead { (phrase) },
                Self::List(items) => ul.notes { @for lines in items { li { @for line in lines { (line) " " } } } },
                Self::Steps(steps) => ol.card.todo { @for step in steps { li class=(step.tone) { (step) } } },
                Self::Table(table) => div.card.padded { (table) },
                Self::Facts(facts) => dl.sums { @for (label, value) in facts { dt { (label) } dd { (value) } } },
            }
        }
    }
}

impl Render for Step {
    fn render(&self) -> Markup {
        html! {
            p.title { span { (self.title) } @if let Some(effect) = &self.effect { span.effect { (words(effect)) } } }
            @if let Some((why, how)) = self.lines.split_first() {
                p { (why) }
                p.how { @for line in how { (line) " " } }
            }
        }
    }
}

/// Each cell carries its column's title, which a narrow screen shows in place of the header.
impl Render for Table {
    fn render(&self) -> Markup {
        html! {
            table {
                thead { tr { @for (at, title) in self.titles.iter().enumerate() { th.number[self.figures.contains(&at)] scope="col" { (title) } } } }
                tbody {
                    @for row in &self.rows {
                        tr {
                            @for (at, (title, cell)) in self.titles.iter().zip(row).enumerate() {
                                @if at == 0 { th scope="row" { (cell) } }
                                @else { td.number[self.figures.contains(&at)] data-title=(title) { (cell) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

impl Render for Phrase {
    fn render(&self) -> Markup {
        html! {
            @for piece in &self.0 {
                @match piece {
                    Piece::Text(text) => @for (at, part) in between_spaces(text, one_line).split('`').enumerate() {
                        @if at % 2 == 0 { (words(part)) } @else { code { (part) } }
                    },
                    Piece::Code(text) => code { (text) },
                    Piece::Quote(text) => q { (words(text)) },
                    Piece::Command(line) => code.command { (line) },
                    Piece::Strong(phrase) => b { (phrase) },
                    Piece::Toned(tone, phrase) => span class={ "toned " (tone) } { (phrase) },
                    Piece::Link(label, address) | Piece::Page(label, address) => a href=(one_line(address)) rel="noreferrer" { (label) },
                }
            }
        }
    }
}

/// Text in which no figure or date breaks across lines.
pub fn words(text: &str) -> Markup {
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
