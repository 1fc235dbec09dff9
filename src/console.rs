//! The terminal: results on stdout, and problems on stderr. Colour is dropped where it would not show.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::problem::{Problem, Severity};
use crate::text::one_line;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARY: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A closed pipe, as under `| head`, is not a failure.
pub fn print(text: &str) -> std::io::Result<()> {
    match writeln!(anstream::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// A line of progress.
pub fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", one_line(text));
}

pub fn report(problem: &Problem) {
    let style = if problem.severity == Severity::Error { BAD } else { WARY };
    let mut text = format!("{}: {}", paint(style.bold(), problem.severity), one_line(&problem.headline()));
    if !problem.remedy.is_empty() {
        text += &format!("\n  {} {}", paint(BOLD, "help:"), one_line(&problem.remedy));
    }
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Columns padded to line up, under a bold header. Cells may be painted.
pub fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let width = |cell: &str| anstream::adapter::strip_str(cell).to_string().width();
    let header: Vec<String> = header.iter().map(|title| paint(BOLD, title)).collect();
    let all = || std::iter::once(&header).chain(rows);
    let widest = |column: usize| all().filter_map(|row| row.get(column)).map(|cell| width(cell)).max().unwrap_or(0);
    let widths: Vec<usize> = (0..header.len()).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, room)| format!("{cell}{}", " ".repeat(room - width(cell) + 2)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    all().map(line).collect()
}
