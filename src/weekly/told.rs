//! What the weekly messages have told so far. The log keeps it in a marker, or else the dashboard in a comment.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use crate::change::Message;
use crate::fleet::Archive;
use crate::formats::name::JobName;
use crate::formats::text::split_lines;
use crate::services::github::DashboardIssue;

const MARKER: &str = "SIGNAL_VERDICT_TOLD";
pub const COMMENT: &str = "<!-- signal-verdict: told ";
pub const STOPPED: &str = "stopped";
pub const UNREVIEWED: &str = "unreviewed";

/// One thing about one job. It is a digest, so that hundreds fit in an issue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Topic(u32);

impl Topic {
    /// `what` is an action, [`STOPPED`] or [`UNREVIEWED`].
    pub fn new(what: impl fmt::Display, job: &JobName) -> Self {
        let digest = Sha256::digest(format!("{what} {job}"));
        Self(u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Told(pub BTreeSet<Topic>);

/// The record on either side of a run's message.
#[derive(Debug)]
pub struct Telling {
    pub before: Told,
    pub after: Told,
}

/// Reading the dashboard does not show whether it can be written. So that is tried before news is told.
#[derive(Debug)]
pub struct Claim {
    /// What is sent if it cannot be: only the new pull requests, which are their own record.
    pub(super) otherwise: Option<Message>,
    /// Once it has been tried: the issue, if GitHub took the write.
    pub(super) written: OnceLock<Option<DashboardIssue>>,
}

impl Claim {
    pub fn issue(&self) -> Option<&DashboardIssue> {
        self.written.get()?.as_ref()
    }
}

impl Told {
    /// By our newest section, if there is one.
    pub fn in_log(archive: &Archive, title: &str) -> Option<Self> {
        let logs = archive.logs.iter().rev();
        let mut sections =
            logs.flat_map(|log| log.sections.iter().rev().map(|section| &log.text[section.span.clone()]));
        let newest = sections.find(|text| text.trim_start_matches(['#', ' ']).starts_with(title))?;
        // A formatter may have escaped the underscores.
        let newest = newest.replace('\\', "");
        Some(Self::after(MARKER, &newest).unwrap_or_else(|| Self::in_old_section(&newest)))
    }

    pub fn in_dashboard(body: &str) -> Option<Self> {
        Self::after(COMMENT, body)
    }

    fn after(mark: &str, text: &str) -> Option<Self> {
        let line = text.split_once(mark)?.1.lines().next()?;
        let digests = line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() == 8);
        Some(Self(digests.filter_map(|word| u32::from_str_radix(word, 16).ok()).map(Topic).collect()))
    }

    /// Version 0.2 wrote no marker, and had told whatever its section lists.
    fn in_old_section(section: &str) -> Self {
        let mut told = Self::default();
        for (label, what) in [("Advice:", None), ("Stopped:", Some(STOPPED)), ("Not under review:", Some(UNREVIEWED))] {
            let lists = split_lines(section).filter_map(|(_, line)| line.split_once(label));
            let items = lists.flat_map(|(_, items)| items.split(',')).map(|item| item.trim_matches(['*', '_', ' ']));
            told.0.extend(items.filter_map(|item| {
                let (what, job) = what.map(|what| (what, item)).or_else(|| item.split_once(' '))?;
                Some(Topic::new(what, &job.parse().ok()?))
            }));
        }
        told
    }

    pub fn marker(&self) -> String {
        format!("{MARKER}: {self}")
    }

    pub fn comment(&self) -> String {
        format!("{COMMENT}{self} -->")
    }
}

impl fmt::Display for Told {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digests: Vec<String> = self.0.iter().map(|topic| format!("{:08x}", topic.0)).collect();
        f.write_str(&if digests.is_empty() { "none".to_owned() } else { digests.join(",") })
    }
}
