//! A document for a terminal.

use std::io::Write;

use anstyle::Style;
use tabwriter::TabWriter;
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

use super::{Block, Document, Phrase, Piece, Step, Table, Tone, between_spaces};
use crate::formats::text::one_line;
use crate::process::console::{BAD, BOLD, DIM, GOOD, WARY, paint};

const WIDTH: usize = 99;

impl Document {
    pub fn terminal(&self) -> String {
        let (mut text, mut gap) = (String::new(), "");
        for block in &self.0 {
            let shown = match block {
                Block::Title(_) => continue,
                Block::Headline(words) | Block::Heading(words) => paint(BOLD, one_line(words)),
                Block::Paragraph(phrase) => wrapped("", phrase),
                Block::List(items) => lines(items.iter().flat_map(|item| item_lines("- ", item))),
                Block::Steps(steps) => (1..).zip(steps).map(|(at, it)| step(at, it)).collect::<Vec<_>>().join("\n\n"),
                Block::Table(table) => aligned(table),
                Block::Facts(facts) => {
                    lines(facts.iter().map(|(label, it)| wrapped("  ", &super::phrase![*label, ": ", it.clone()])))
                }
            };
            text.extend([gap, &shown]);
            gap = if matches!(block, Block::Headline(_) | Block::Heading(_)) { "\n" } else { "\n\n" };
        }
        text
    }
}

impl Phrase {
    pub fn terminal(&self) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => between_spaces(text, one_line),
            Piece::Code(text) => format!("`{text}`"),
            Piece::Quote(text) => format!("“{text}”"),
            Piece::Command(line) => paint(BOLD, line),
            Piece::Strong(phrase) => paint(BOLD, phrase.terminal()),
            Piece::Toned(tone, phrase) => paint(style(*tone), phrase.terminal()),
            Piece::Link(label, _) => label.terminal(),
            Piece::Page(label, address) => format!("{} ({})", label.terminal(), one_line(address)),
        };
        self.0.iter().map(piece).collect()
    }
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Good => GOOD,
        Tone::Wary => WARY,
        Tone::Bad => BAD,
        Tone::Soft => DIM,
    }
}

fn step(number: usize, step: &Step) -> String {
    let effect = step.effect.as_ref().map(|effect| format!(": {effect}"));
    let title = super::phrase![step.title.clone().strong(), effect];
    lines(item_lines(&format!("{number}. "), &[&[title], step.lines.as_slice()].concat()))
}

fn item_lines(marker: &str, item: &[Phrase]) -> impl Iterator<Item = String> + use<> {
    let margin = " ".repeat(marker.len());
    let shown = item.iter().enumerate().map(|(at, line)| wrapped(if at == 0 { marker } else { &margin }, line));
    shown.collect::<Vec<_>>().into_iter()
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

/// Later lines hang under the first one's `marker`.
fn wrapped(marker: &str, phrase: &Phrase) -> String {
    let ends_in_command = matches!(phrase.0.last(), Some(Piece::Command(_)));
    let (margin, width) = (" ".repeat(marker.len()), if ends_in_command { usize::MAX } else { WIDTH });
    let options = Options::new(width).initial_indent(marker).subsequent_indent(&margin);
    textwrap::fill(&phrase.terminal(), options.break_words(false).word_splitter(WordSplitter::NoHyphenation))
}

fn aligned(table: &Table) -> String {
    let cell = |phrase: &Phrase| match phrase.0.as_slice() {
        [Piece::Code(text)] => text.clone(),
        _ => phrase.terminal(),
    };
    let titles = table.titles.iter().map(|title| paint(BOLD, title)).collect();
    let mut rows: Vec<Vec<String>> =
        [titles].into_iter().chain(table.rows.iter().map(|row| row.iter().map(cell).collect())).collect();
    // The writer has one alignment for all columns, so figures come padded.
    for &column in &table.figures {
        let widest = rows.iter().map(|row| display_width(&row[column])).max().unwrap_or(0);
        for row in &mut rows {
            row[column] = " ".repeat(widest - display_width(&row[column])) + &row[column];
        }
    }
    let mut writer = TabWriter::new(Vec::new()).ansi(true).minwidth(0);
    rows.iter().for_each(|row| drop(writeln!(writer, "{}", row.join("\t"))));
    let bytes = writer.into_inner().unwrap_or_default();
    lines(String::from_utf8_lossy(&bytes).lines().map(|line| line.trim_end().to_owned()))
}
