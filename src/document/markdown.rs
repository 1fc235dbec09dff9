//! A document as Markdown for GitHub, where a stray `@name` or `#1` would notify or link.

use super::{Block, Document, Phrase, Piece, Step, between_spaces};
use crate::formats::markdown::{self, escape, labelled_table};

impl Document {
    pub fn markdown(&self) -> String {
        let block = |block: &Block| match block {
            Block::Title(words) => format!("## {}", escape::inert(words)),
            Block::Headline(words) => format!("**{}**", escape::inert(words)),
            Block::Heading(words) => format!("### {}", escape::inert(words)),
            Block::Paragraph(phrase) => phrase.markdown(),
            Block::List(items) => items.iter().map(|lines| format!("- {}\n", in_one(lines))).collect(),
            Block::Steps(steps) => (1..).zip(steps).map(|(number, it)| step(number, it)).collect(),
            Block::Table(table) => {
                let rows = table.rows.iter().map(|row| row.iter().map(Phrase::markdown).collect::<Vec<_>>());
                markdown::table(&table.titles.iter().map(String::as_str).collect::<Vec<_>>(), &table.figures, rows)
            }
            Block::Facts(facts) => labelled_table(facts.iter().map(|(label, value)| (*label, value.markdown()))),
        };
        self.0.iter().map(|it| block(it).trim_end().to_owned() + "\n").collect::<Vec<_>>().join("\n")
    }
}

impl Phrase {
    pub fn markdown(&self) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => between_spaces(text, escape::inert),
            Piece::Code(text) | Piece::Quote(text) | Piece::Command(text) => escape::code(text),
            Piece::Strong(phrase) => format!("**{}**", phrase.markdown()),
            Piece::Toned(_, phrase) => phrase.markdown(),
            Piece::Link(label, address) if address.starts_with('#') => label.markdown(),
            Piece::Link(label, address) | Piece::Page(label, address) => {
                format!("[{}]({})", label.markdown(), escape::url(address))
            }
        };
        self.0.iter().map(piece).collect()
    }
}

fn in_one(lines: &[Phrase]) -> String {
    Phrase::joined(lines.iter().cloned(), " ").markdown()
}

fn step(number: usize, step: &Step) -> String {
    let marker = format!("{number}. ");
    let effect = step.effect.as_ref().map(|effect| format!(": {}", escape::inert(effect))).unwrap_or_default();
    // A comment would hide the rest, and could pass for one of the dashboard's marks.
    let diff = step.diff.as_ref().filter(|diff| !diff.contains("<!--")).map(|diff| {
        let fence = "`".repeat(diff.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        let fenced = format!("\n{fence}diff\n{}\n{fence}\n\n", diff.trim_end());
        textwrap::indent(&fenced, &" ".repeat(marker.len()))
    });
    format!("{marker}**{}**{effect}. {}\n{}", step.title.markdown(), in_one(&step.lines), diff.unwrap_or_default())
}
