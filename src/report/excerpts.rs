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
        if let (Some(path), Some(span)) = (&latest.run.path, latest.run.span.clone()) {
            by_log.entry(path).or_default().push((span, &mut latest.excerpt));
        }
    }
    for (path, runs) in by_log {
        // Whoever found the runs has read this log, and reported any trouble with it.
        let Ok(log) = snapshot.content(path) else { continue };
        for (span, excerpt) in runs {
            *excerpt = opening(log.get(span).unwrap_or_default());
        }
    }
}

fn opening(text: &str) -> Vec<String> {
    let mut lines = split_lines(text).map(|(_, line)| line).filter(|line| !line.trim().is_empty());
    let mut shown: Vec<String> =
        lines.by_ref().take(MOST_LINES).map(|line| shorten(&line.replace("**", ""), LONGEST_LINE)).collect();
    shown.extend(lines.next().map(|_| "…".to_owned()));
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_and_says_so() {
        assert_eq!(opening("- Read **3** gauges\n\n#12 is open"), ["- Read 3 gauges", "#12 is open"]);
        let long = opening(&"- A line\n".repeat(40));
        assert_eq!((long.len(), long[MOST_LINES].as_str()), (MOST_LINES + 1, "…"));
    }
}
