//! The beat tracker's section of the day's log.

use rustc_hash::FxHashSet;

use super::PATH;
use super::findings::{Findings, Outcome, ThreadReport};
use super::thread::Status;
use crate::change::LogSection;
use crate::fleet::{LOG_FOLDER, daily_logs};
use crate::formats::date::{Date, Period};
use crate::formats::markdown::{LoggedSection, escape};
use crate::formats::text::{list_or_none, slug};
use crate::problem::Problems;
use crate::repo::Snapshot;

const TITLE: &str = "Beat Tracker";
const OK: &str = "BEAT_TRACKER_OK";
const SKIP: &str = "BEAT_TRACKER_SKIP: no threads to track — check memory injection";
const NEW_BEATS: &str = "New beats found:";
const INJECTED: &str = "Newly injected:";
const PRUNED: &str = "Pruned stale:";

pub fn is_our_heading(title: &str) -> bool {
    let title = slug(title);
    [super::NAME, "signal-verdict", "testimonial-scan"].iter().any(|ours| title.contains(ours))
}

/// The section that an earlier run wrote today, as a reader sees its bullets.
pub struct EarlierSection(Vec<String>);

impl EarlierSection {
    pub fn find(snapshot: &Snapshot, today: Date) -> Option<Self> {
        // A log that cannot be read is reported by the search for notes.
        let logs = daily_logs(snapshot, Period::new(today, today), &mut Problems::default());
        let section = logs.iter().find_map(|log| LoggedSection::find(log.of_the_day(), TITLE))?;
        Some(Self(section.bullets.into_iter().map(|bullet| bullet.text).collect()))
    }

    pub fn had(&self, outcome: Outcome) -> bool {
        self.0.iter().any(|bullet| bullet.starts_with(OK)) == (outcome == Outcome::Ok)
    }

    fn value(&self, label: &str) -> Option<&str> {
        self.0.iter().find_map(|bullet| bullet.strip_prefix(label))
    }
}

/// A list of names between its marks, so that a remark after the last name does not hide that name.
fn pieces(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '(', ')', '—']).map(str::trim).filter(|piece| !piece.is_empty())
}

/// The section replaces the day's earlier one, so it carries on what that one recorded.
pub fn section(findings: &Findings, earlier: Option<&EarlierSection>) -> LogSection {
    if findings.outcome == Outcome::Skip {
        return LogSection { folder: LOG_FOLDER, title: TITLE, bullets: vec![SKIP.to_owned()] };
    }
    let recorded = |label| earlier.and_then(|earlier| earlier.value(label)).unwrap_or_default();
    let names = |recorded: &str, wanted: fn(&ThreadReport) -> bool| {
        let known: FxHashSet<&str> = pieces(recorded).collect();
        let is_known = |report: &ThreadReport| pieces(&report.thread.name).all(|piece| known.contains(piece));
        let named = findings.threads.iter().filter(|report| wanted(report) || is_known(report));
        list_or_none(&named.map(|report| escape::text(&report.thread.name)).collect::<Vec<_>>())
    };
    let found_earlier = pieces(recorded(NEW_BEATS)).next().and_then(|count| count.parse::<u16>().ok()).unwrap_or(0);
    let count = usize::from(found_earlier) + findings.threads.iter().map(|report| report.new_beats).sum::<usize>();
    let bullets = vec![
        format!("**Threads tracked:** {}", findings.open().count()),
        format!("**{NEW_BEATS}** {count} ({})", names(recorded(NEW_BEATS), |report| report.new_beats > 0)),
        format!("**Article-ready:** {}", names("", |report| report.thread.status == Status::ArticleReady)),
        format!("**{INJECTED}** {}", names(recorded(INJECTED), |report| report.injected)),
        format!(
            "**{PRUNED}** {}",
            names(recorded(PRUNED), |report| report.just_closed && report.thread.status == Status::Stale)
        ),
        format!("**Updated:** {PATH}"),
        OK.to_owned(),
    ];
    LogSection { folder: LOG_FOLDER, title: TITLE, bullets }
}
