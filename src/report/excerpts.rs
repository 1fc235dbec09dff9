//! What the log says of a job's latest runs, so that a reader can check their outcomes.

use std::collections::BTreeMap;

use super::JobReport;
use crate::formats::text::{shorten, split_lines};
use crate::repo::Snapshot;

/// The runs of a job that the page shows first.
pub const LATEST_RUNS: usize = 5;
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 300;

pub fn add(jobs: &mut [JobReport], snapshot: &Snapshot) {
    let mut by_log = BTreeMap::<_, Vec<_>>::new();
    for latest in jobs.iter_mut().flat_map(|job| job.runs.iter_mut().rev().take(LATEST_RUNS)) {
        if let (Some(path), Some(line)) = (&latest.run.path, latest.run.line) {
            by_log.entry(path).or_default().push((line, &mut latest.excerpt));
        }
    }
    for (path, runs) in by_log {
        // Whoever found the runs has read this log, and reported any trouble with it.
        let Ok(log) = snapshot.content(path) else { continue };
        let lines: Vec<&str> = split_lines(&log).map(|(_, line)| line).collect();
        for (heading, excerpt) in runs {
            *excerpt = section(lines.get(heading.saturating_sub(1)..).unwrap_or_default());
        }
    }
}

/// The start of what stands under the first line, which is a heading.
fn section(lines: &[&str]) -> Vec<String> {
    let level = |line: &str| line.split_once(' ').map(|(marks, _)| marks).filter(|marks| is_marks(marks)).map(str::len);
    let Some((heading, rest)) = lines.split_first() else { return Vec::new() };
    let own_level = level(heading).unwrap_or(usize::MAX);
    let body = rest.iter().take_while(|line| level(line).is_none_or(|level| level > own_level));
    let mut body = body.filter(|line| !line.trim().is_empty());
    let mut shown: Vec<String> =
        body.by_ref().take(MOST_LINES).map(|line| shorten(&line.replace("**", ""), LONGEST_LINE)).collect();
    shown.extend(body.next().map(|_| "…".to_owned()));
    shown
}

fn is_marks(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte == b'#')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_ends_at_the_next_heading_of_its_level() {
        let lines = ["## Tides", "- Read **3** gauges", "", "### Notes", "#12 is open", "## Winds", "- Calm"];
        assert_eq!(section(&lines), ["- Read 3 gauges", "### Notes", "#12 is open"]);
        let long = section(&[&["## Tides"][..], &["- A line"; 40]].concat());
        assert_eq!((long.len(), long[MOST_LINES].as_str()), (MOST_LINES + 1, "…"));
    }
}
