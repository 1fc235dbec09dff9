//! The beat tracker's section of the day's log.

use super::PATH;
use super::findings::{Findings, Outcome, ThreadReport};
use super::thread::Status;
use crate::change::LogSection;
use crate::fleet::aeon::{LOG_FOLDER, log_files};
use crate::formats::date::{Date, Period};
use crate::formats::markdown::escape;
use crate::formats::text::{list_or_none, slug, split_lines};
use crate::problem::Problems;
use crate::repo::Snapshot;

const TITLE: &str = "Beat Tracker";
const OK: &str = "BEAT_TRACKER_OK";
const SKIP: &str = "BEAT_TRACKER_SKIP: no threads to track — check memory injection";
const NEW_BEATS: &str = "**New beats found:**";
const INJECTED: &str = "**Newly injected:**";
const PRUNED: &str = "**Pruned stale:**";

pub fn is_our_heading(title: &str) -> bool {
    let title = slug(title);
    [super::NAME, "signal-verdict", "testimonial-scan"].iter().any(|ours| title.contains(ours))
}

/// The bullets of the section that an earlier run wrote today.
pub struct EarlierSection(Vec<String>);

impl EarlierSection {
    pub fn find(snapshot: &Snapshot, today: Date) -> Option<Self> {
        // A log that cannot be read is reported by the search for notes.
        let logs = log_files(snapshot, Period::new(today, today), &mut Problems::default());
        logs.iter().filter_map(|(_, path)| snapshot.content(path).ok()).find_map(|text| {
            let (start, _) =
                split_lines(&text).filter(|(_, line)| line.trim_end().strip_prefix("## ") == Some(TITLE)).last()?;
            let bullets = split_lines(&text[start..]).skip(1).map_while(|(_, line)| line.strip_prefix("- "));
            Some(Self(bullets.map(str::to_owned).collect()))
        })
    }

    pub fn had(&self, outcome: Outcome) -> bool {
        self.0.iter().any(|bullet| bullet == OK) == (outcome == Outcome::Ok)
    }

    fn value(&self, label: &str) -> Option<&str> {
        self.0.iter().find_map(|bullet| bullet.strip_prefix(label)).map(str::trim).filter(|value| *value != "none")
    }
}

/// The section replaces the day's earlier one, so it carries on what that one recorded.
pub fn section(findings: &Findings, earlier: Option<&EarlierSection>) -> LogSection {
    if findings.outcome == Outcome::Skip {
        return LogSection { folder: LOG_FOLDER, title: TITLE, bullets: vec![SKIP.to_owned()] };
    }
    let recorded = |label| earlier.and_then(|earlier| earlier.value(label));
    let names = |known: Option<&str>, wanted: fn(&ThreadReport) -> bool| {
        let now =
            findings.threads.iter().filter(|report| wanted(report)).map(|report| escape::text(&report.thread.name));
        let is_new = |name: &String| !format!(", {}, ", known.unwrap_or_default()).contains(&format!(", {name}, "));
        list_or_none(&known.map(str::to_owned).into_iter().chain(now.filter(is_new)).collect::<Vec<_>>())
    };
    let found = recorded(NEW_BEATS).and_then(|value| value.strip_suffix(')')?.split_once(" ("));
    let (count, known) =
        found.and_then(|(count, names)| Some((count.parse::<u16>().ok().filter(|count| *count > 0)?, names))).unzip();
    let count = usize::from(count.unwrap_or(0)) + findings.threads.iter().map(|report| report.new_beats).sum::<usize>();
    let bullets = vec![
        format!("**Threads tracked:** {}", findings.open().count()),
        format!("{NEW_BEATS} {count} ({})", names(known, |report| report.new_beats > 0)),
        format!("**Article-ready:** {}", names(None, |report| report.thread.status == Status::ArticleReady)),
        format!("{INJECTED} {}", names(recorded(INJECTED), |report| report.injected)),
        format!(
            "{PRUNED} {}",
            names(recorded(PRUNED), |report| report.just_closed && report.thread.status == Status::Stale)
        ),
        format!("**Updated:** {PATH}"),
        OK.to_owned(),
    ];
    LogSection { folder: LOG_FOLDER, title: TITLE, bullets }
}
