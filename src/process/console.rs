//! The terminal: results on stdout, and problems on stderr. Colour is dropped where it would not show.

use std::borrow::Cow;
use std::io::Write;
use std::sync::LazyLock;

use anstyle::{AnsiColor, Style};
use regex::Regex;
use unicode_width::UnicodeWidthStr;

use crate::formats::secret::redact;
use crate::formats::text::{one_line, pattern};
use crate::problem::{Problem, Severity};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARY: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Results, for people.
pub fn print(text: &str) -> std::io::Result<()> {
    print_verbatim(&for_log(&redact(text.trim_end())))
}

/// For text that holds nobody else's words unescaped.
pub fn print_verbatim(text: &str) -> std::io::Result<()> {
    write_line(anstream::stdout(), text)
}

/// It can be long, and has no colours to take out.
pub fn print_json(text: &str) -> std::io::Result<()> {
    write_line(std::io::stdout(), text)
}

/// A closed pipe, as under `| head`, is not a failure.
fn write_line(mut out: impl Write, text: &str) -> std::io::Result<()> {
    match writeln!(out, "{text}") {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// A line of progress.
pub fn note(text: &str) {
    print_aside(&one_line(text));
}

pub fn report(problem: &Problem) {
    let style = if problem.severity == Severity::Error { BAD } else { WARY };
    let mut text = format!("{}: {}", paint(style.bold(), problem.severity), one_line(&problem.headline()));
    if !problem.remedy.is_empty() {
        text += &format!("\n  {} {}", paint(BOLD, "help:"), one_line(&problem.remedy));
    }
    print_aside(&text);
}

fn print_aside(text: &str) {
    crate::process::progress::make_way(|| drop(writeln!(anstream::stderr(), "{}", for_log(text))));
}

/// Whether a workflow runner reads what we print, from the action or from a `run` step.
pub fn in_workflow() -> bool {
    super::environment::variable("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

fn for_log(text: &str) -> Cow<'_, str> {
    if in_workflow() { defuse(text).into() } else { text.into() }
}

/// Plain text that a workflow runner cannot take for a command: it obeys `::` at the start of a line, and `##[`
/// anywhere. Colours and invisible characters between the marks are no protection.
pub fn defuse(text: &str) -> String {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        let unseen = r"[\p{Cf}\p{Cc}\p{Mn}--\r\n]";
        pattern(&format!(r"(?mR)^([[\s--\r\n]{unseen}]*:){unseen}*(:)|(#{unseen}*#){unseen}*(\[)"))
    });
    COMMAND.replace_all(&plain(text), "$1$3 $2$4").into_owned()
}

/// `text` without its colours.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Columns padded to line up, under a bold header. Cells may be painted.
pub fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let width = |cell: &str| plain(cell).width();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defuses_both_forms_of_workflow_command() {
        assert_eq!(defuse("::error::a\n \t::b::\r::c::"), ": :error::a\n \t: :b::\r: :c::");
        assert_eq!(defuse("a ###[error]b ##\u{1b}[0m[c] #\u{200b}#[d]"), "a ### [error]b ## [c] #\u{200b}# [d]");
        assert_eq!(defuse("std::io\n## Heading\n#[test]"), "std::io\n## Heading\n#[test]");
    }
}
