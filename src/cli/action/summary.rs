//! The job summary: the command's own page or else its text, and then its problems.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::cli::Output;
use crate::console;
use crate::markdown::escape;
use crate::problem::{Problem, Problems, Severity};
use crate::text::{pattern, shorten};

/// GitHub drops the whole summary of a step above 1 MiB.
const LARGEST_BYTES: usize = 1_000_000;
const PROBLEMS_SHOWN: usize = 50;
const PROBLEM_LENGTH: usize = 600;
const CUT_NOTE: &str = "> [!NOTE]\n> This summary is cut short to fit. The step's `result` output has everything.\n\n";

pub fn render(command: &str, output: &Output) -> String {
    let page = output.summary.clone().unwrap_or_else(|| plain_page(command, &output.text));
    let problems = problems(&output.problems);
    let whole = format!("{}\n{problems}", page.trim_end());
    if whole.len() <= LARGEST_BYTES {
        return whole;
    }
    // The page goes last, since the cut may leave one of its blocks open.
    let room = &page[..page.floor_char_boundary(LARGEST_BYTES.saturating_sub(problems.len() + CUT_NOTE.len() + 1))];
    format!("{CUT_NOTE}{problems}\n{}", room.rfind('\n').map_or("", |end| &room[..=end]))
}

fn plain_page(command: &str, text: &str) -> String {
    let heading = format!("## {}\n", escape::code(&shorten(&format!("signal-verdict {command}"), 80)));
    let text = console::plain(text.trim_end());
    if text.is_empty() {
        return heading;
    }
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{heading}\n{fence}text\n{text}\n{fence}\n")
}

fn problems(problems: &Problems) -> String {
    let section = |(severity, title): (Severity, &str)| {
        let count = problems.count(severity);
        if count == 0 {
            return String::new();
        }
        let found = problems.iter().filter(|problem| problem.severity == severity);
        let more = (count > PROBLEMS_SHOWN).then(|| format!("- and {} more in the log\n", count - PROBLEMS_SHOWN));
        format!("\n### {title}\n\n{}", found.take(PROBLEMS_SHOWN).map(item).chain(more).collect::<String>())
    };
    [(Severity::Error, "Errors"), (Severity::Warning, "Warnings")].map(section).concat()
}

fn item(problem: &Problem) -> String {
    let remedy = if problem.remedy.is_empty() { String::new() } else { format!("  - {}\n", prose(&problem.remedy)) };
    format!("- {}\n{remedy}", prose(&problem.headline()))
}

/// A problem may quote anyone's text. Its own code spans stay, and a word that could mention someone becomes one.
fn prose(text: &str) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"`([^`]+)`|([^\s`]*[@#][^\s`]*)|[^\s`]+|`"));
    let escaped = |word: &Captures<'_>| match word.get(1).or(word.get(2)) {
        Some(code) => escape::code(code.as_str()),
        None => escape::text(&word[0]),
    };
    WORD.replace_all(&shorten(text, PROBLEM_LENGTH), escaped).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_page_is_cut_at_a_line_and_keeps_its_problems() {
        let problems = (0..500).map(|number| Problem::warning(format!("{number} {}", "é`".repeat(900)), "mend it"));
        let output = Output::default().with_summary("| é | row |\n".repeat(200_000)).with_problems(problems);
        let summary = render("verdict", &output);
        assert!((900_000..=LARGEST_BYTES).contains(&summary.len()));
        assert!(summary.starts_with(CUT_NOTE) && summary.ends_with("| é | row |\n"));
        assert!(summary.contains("- and 450 more in the log"));
    }

    #[test]
    fn a_problem_adds_no_markup_and_mentions_nobody() {
        assert_eq!(prose("`a` is <b>@octo</b>, fixes #1 [x](y) `"), r"`a` is `<b>@octo</b>,` fixes `#1` \[x\](y) \`");
    }

    #[test]
    fn text_cannot_leave_its_fence() {
        assert_eq!(plain_page("check", "a\n```\n<b>"), "## `signal-verdict check`\n\n````text\na\n```\n<b>\n````\n");
    }
}
