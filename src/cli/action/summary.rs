//! The job summary: the command's own page or else its text, what was delivered, and its problems.

use crate::change::Mode;
use crate::cli::Output;
use crate::deliver::{Commit, PullRequest, Receipt};
use crate::formats::markdown::escape;
use crate::formats::text::{list_with_more, shorten};
use crate::problem::{Problem, Problems, Severity};
use crate::process::console;

/// GitHub drops the whole summary of a step above 1 MiB.
const LARGEST_BYTES: usize = 1_000_000;
/// A longer diff is only in the log.
const LARGEST_DIFF_BYTES: usize = 100_000;
const FILES_SHOWN: usize = 10;
const PROBLEMS_SHOWN: usize = 50;
const PROBLEM_LENGTH: usize = 600;
const BY_HAND_NOTE: &str = "The token may not push a workflow, so make each change in a clone and push it. With a \
                            `token` that has the `workflows` permission, each arrives as a pull request.";
const CUT_NOTE: &str = "> [!NOTE]\n> This summary is cut short to fit. The step's `result` output has everything.\n\n";

pub fn render(command: &str, output: &Output) -> String {
    let page = output.summary.clone().unwrap_or_else(|| plain_page(command, &output.text));
    let sections = output.receipt.as_ref().map(changes).unwrap_or_default() + &problems(&output.problems);
    let whole = format!("{}\n{sections}", page.trim_end());
    if whole.len() <= LARGEST_BYTES {
        return whole;
    }
    // The page goes last, since the cut may leave one of its blocks open.
    let room = &page[..page.floor_char_boundary(LARGEST_BYTES.saturating_sub(sections.len() + CUT_NOTE.len() + 1))];
    format!("{CUT_NOTE}{sections}\n{}", room.rfind('\n').map_or("", |end| &room[..=end]))
}

fn plain_page(command: &str, text: &str) -> String {
    let heading = format!("## {}\n", escape::code(&shorten(&format!("signal-verdict {command}"), 80)));
    if text.is_empty() { heading } else { format!("{heading}\n{}", fenced("text", &console::plain(text))) }
}

fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn changes(receipt: &Receipt) -> String {
    let files: Vec<String> = receipt.changed.iter().map(|path| escape::code(path.as_str())).collect();
    let files = list_with_more(&files, FILES_SHOWN);
    let state = match &receipt.commit {
        _ if receipt.changed.is_empty() && !receipt.pull_requests.is_empty() => None,
        _ if receipt.changed.is_empty() => Some("Nothing changed.".to_owned()),
        _ if receipt.deliver == Mode::DryRun => Some(format!("Dry run: would change {files}.")),
        Some(Commit { sha, branch, url, pushed }) => {
            let commit = link(&escape::code(sha.get(..7).unwrap_or(sha)), url.as_deref());
            let verb = if *pushed { "Pushed" } else { "Committed" };
            Some(format!("{verb} {commit} to {}: {files}.", escape::code(branch)))
        }
        None if receipt.deliver == Mode::Write => Some(format!("Wrote {files} in the workspace.")),
        None => None,
    };
    let lines = state.into_iter().chain(receipt.pull_requests.iter().map(pull_request));
    let diff = receipt.diff.as_deref().filter(|diff| (1..=LARGEST_DIFF_BYTES).contains(&diff.len()));
    let diff = diff.map(|diff| format!("\n<details><summary>Diff</summary>\n\n{}\n</details>\n", fenced("diff", diff)));
    format!("\n### Changes\n\n{}", lines.map(|line| format!("- {line}\n")).chain(diff).collect::<String>())
        + &by_hand(receipt)
}

fn by_hand(receipt: &Receipt) -> String {
    let mut room = LARGEST_DIFF_BYTES;
    let section = |pull: &PullRequest| {
        let diff = pull.diff.as_deref()?;
        room = room.saturating_sub(diff.len());
        let command = pull.command.iter().map(|command| fenced("sh", command));
        let edit = pull.edit_url.as_deref().map(|url| format!("{}.\n", link("Edit the file on GitHub", Some(url))));
        let blocks: Vec<_> = command.chain((room > 0).then(|| fenced("diff", diff))).chain(edit).collect();
        Some(format!("\n#### {}\n\n{}", prose(&pull.title), blocks.join("\n")))
    };
    let sections: String = receipt.pull_requests.iter().filter_map(section).collect();
    if sections.is_empty() { sections } else { format!("\n### To apply by hand\n\n{BY_HAND_NOTE}\n{sections}") }
}

fn pull_request(pull: &PullRequest) -> String {
    let (outcome, title, url) = (pull.outcome, prose(&pull.title), pull.url.as_deref());
    match (pull.number, url) {
        (Some(number), _) => format!("{outcome}: {} {title}", link(&format!("#{number}"), url)),
        (None, Some(_)) => format!("{outcome}: {title}. {}.", link("Open its pull request", url)),
        (None, None) => format!("{outcome}: {title}"),
    }
}

fn link(markdown: &str, url: Option<&str>) -> String {
    url.map_or_else(|| markdown.to_owned(), |url| format!("[{markdown}]({})", escape::url(url)))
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

fn prose(text: &str) -> String {
    escape::inert(&shorten(text, PROBLEM_LENGTH))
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
        assert_eq!(prose("`a b`, <b>@octo</b> fixes #1 [x](y)`"), "`a b`, `<b>@octo</b>` fixes `#1` `[x](y)`");
    }

    #[test]
    fn text_cannot_leave_its_fence() {
        assert_eq!(plain_page("check", "a\n```\n<b>"), "## `signal-verdict check`\n\n````text\na\n```\n<b>\n````\n");
    }
}
