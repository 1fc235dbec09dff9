//! A comment beside a schedule that an edit has made untrue. It is the owner's text, so we tell and do not change it.

use crate::formats::path::RepoPath;
use crate::formats::text::{Document, shorten, slug, split_lines};

const PACES: [&str; 8] = ["hourly", "daily", "nightly", "weekly", "every", "each", "twice", "times"];
const COMMENT_LENGTH: usize = 60;

#[derive(Debug)]
pub struct StaleComment {
    pub file: RepoPath,
    pub line: usize,
    pub text: String,
}

impl StaleComment {
    /// The one that says how often the job runs: after `cron`, the first from line `from` on, or alone above `cron:`.
    pub fn beside(cron: &str, from: usize, edited: &Document) -> Option<Self> {
        let lines: Vec<&str> = split_lines(edited.text()).map(|(_, line)| line).collect();
        let at = (from.saturating_sub(1)..lines.len()).find(|at| lines[*at].contains(cron))?;
        let after = lines[at].rsplit_once(" # ").map(|(_, comment)| (at, comment));
        let above = at.checked_sub(1).filter(|_| lines[at].contains("cron:"));
        let above = above.and_then(|above| Some((above, lines[above].trim_start().strip_prefix('#')?)));
        let (at, comment) = after.into_iter().chain(above).find(|(_, comment)| tells_a_pace(comment))?;
        Some(Self { file: edited.path().clone(), line: at + 1, text: shorten(comment, COMMENT_LENGTH) })
    }
}

/// Also by naming a day of the week, or weekdays.
fn tells_a_pace(comment: &str) -> bool {
    let names_days = |word: &str| word != "today" && word.trim_end_matches('s').ends_with("day");
    slug(comment).split('-').any(|word| PACES.contains(&word) || names_days(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comment_on_how_often_the_job_runs_is_stale() {
        let cases = [
            ("a: { schedule: \"0 6 * * 1\" } # daily tide table\n", Some((1, "daily tide table"))),
            ("a: { schedule: \"0 6 * * 1\" } # Weekdays only\n", Some((1, "Weekdays only"))),
            ("a: { schedule: \"0 6 * * 1\" } # tide table, 06:00 UTC\n", None),
            ("# --- daily jobs ---\na: { schedule: \"0 6 * * 1\" }\n", None),
            ("schedule:\n  # every morning\n  - cron: '0 6 * * 1'\n", Some((2, "every morning"))),
        ];
        for (text, expected) in cases {
            let found = StaleComment::beside("0 6 * * 1", 1, &Document::new(RepoPath::fixed("jobs.yml"), text));
            assert_eq!(found.as_ref().map(|found| (found.line, found.text.as_str())), expected, "{text}");
        }
    }
}
