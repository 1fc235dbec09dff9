//! What has become of each quote. Every quote has a file of its own, so that each ask takes exactly one, and so that
//! pull requests for two quotes never conflict.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cuts::Cuts;
use super::quote::{Quote, QuoteId};
use crate::change::FileEdit;
use crate::formats::date::Date;
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;

const QUEUE: &str = "memory/testimonials/queue";
const REVIEW: &str = "memory/testimonials/review";
const DECLINED: &str = "memory/testimonials/declined";
/// The ids of the quotes that a model has read, one on each line, so that none is paid for twice.
pub const SECOND_READINGS: &str = "memory/testimonials/second-readings.txt";
/// Everything that a scan files.
pub const LEDGER_PATHS: [&str; 4] = [QUEUE, REVIEW, DECLINED, SECOND_READINGS];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It waits for a person's call.
    Review,
    /// Its speaker is to be asked.
    Queued,
    Asked,
    Granted,
    Declined,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredQuote {
    pub status: Status,
    /// The day on which it was first found.
    pub found: Date,
    #[serde(flatten)]
    pub quote: Quote,
    /// Whatever other tools have added.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

impl StoredQuote {
    pub fn new(quote: Quote, status: Status, found: Date) -> Self {
        Self { status, found, quote, rest: serde_json::Map::new() }
    }

    pub fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    /// The file that puts this quote in the hand-off queue.
    pub fn queued(&self) -> FileEdit {
        edit(path(QUEUE, &self.quote.id), &self.clone().with_status(Status::Queued))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Decline {
    pub text: String,
    pub speaker: Option<String>,
    pub date: Option<Date>,
    pub reason: Option<String>,
}

#[derive(Default)]
pub struct Ledger {
    queue: BTreeMap<RepoPath, StoredQuote>,
    review: BTreeMap<RepoPath, StoredQuote>,
    declined: BTreeMap<RepoPath, Decline>,
    edits: BTreeMap<RepoPath, FileEdit>,
}

impl Ledger {
    pub fn load(snapshot: &Snapshot, problems: &mut Problems) -> Self {
        Self {
            queue: folder(snapshot, QUEUE, problems),
            review: folder(snapshot, REVIEW, problems),
            declined: folder(snapshot, DECLINED, problems),
            edits: BTreeMap::new(),
        }
    }

    /// For a run that goes on to queue quotes: a refusal that cannot be read might be asked for again.
    pub fn load_whole(snapshot: &Snapshot) -> Result<Self, Problem> {
        let mut problems = Problems::default();
        let ledger = Self::load(snapshot, &mut problems);
        problems.into_iter().next().map_or(Ok(ledger), Err)
    }

    pub fn declined(&self) -> Cuts {
        let marked =
            self.entries().filter(|entry| entry.status == Status::Declined).map(|entry| entry.quote.text.as_str());
        self.declined.values().map(|decline| decline.text.as_str()).chain(marked).collect()
    }

    pub fn declined_count(&self) -> usize {
        self.declined.len()
    }

    fn entries(&self) -> impl Iterator<Item = &StoredQuote> {
        self.queue.values().chain(self.review.values())
    }

    pub fn find(&self, id: &QuoteId) -> Option<&StoredQuote> {
        self.entries().find(|entry| entry.quote.id == *id)
    }

    /// Of every quote that has a file.
    pub fn ids(&self) -> BTreeSet<QuoteId> {
        let declined = self.declined.values().map(|decline| QuoteId::of(&decline.text));
        self.entries().map(|entry| entry.quote.id.clone()).chain(declined).collect()
    }

    /// Whether it has a file in the queue or among the refusals, though a person may have reworded its text there.
    pub fn has_closed(&self, id: &QuoteId) -> bool {
        self.queue.contains_key(&path(QUEUE, id)) || self.declined.contains_key(&path(DECLINED, id))
    }

    /// Every quote that was ever handed off, or asked for straight from review.
    pub fn handed_off(&self) -> Cuts {
        let asked = self.review.values().filter(|entry| matches!(entry.status, Status::Asked | Status::Granted));
        self.queue.values().chain(asked).map(|entry| entry.quote.text.as_str()).collect()
    }

    /// The queue, the best first, without what has been declined since.
    pub fn queue(&self) -> Vec<StoredQuote> {
        let declined = self.declined();
        ranked(self.queue.values().filter(|entry| !declined.holds(&entry.quote.text)))
    }

    /// The quotes that still wait for a person's call, the best first.
    pub fn waiting(&self) -> Vec<StoredQuote> {
        let (declined, handed_off) = (self.declined(), self.handed_off());
        ranked(
            self.review
                .values()
                .filter(|entry| !self.has_closed(&entry.quote.id))
                .filter(|entry| !declined.holds(&entry.quote.text) && !handed_off.holds(&entry.quote.text)),
        )
    }

    pub fn add(&mut self, entry: StoredQuote) {
        let (folder, entries) =
            if entry.status == Status::Review { (REVIEW, &mut self.review) } else { (QUEUE, &mut self.queue) };
        let path = path(folder, &entry.quote.id);
        self.edits.insert(path.clone(), edit(path.clone(), &entry));
        entries.insert(path, entry);
    }

    /// Records a refusal. One that is on record already keeps its day and its reason.
    pub fn decline(&mut self, decline: Decline) {
        let path = path(DECLINED, &QuoteId::of(&decline.text));
        if !self.declined.contains_key(&path) {
            self.edits.insert(path.clone(), edit(path.clone(), &decline));
            self.declined.insert(path, decline);
        }
    }

    /// Marks every queued cut of `declined` as such, so that nobody asks for it. Returns their ids.
    pub fn withdraw(&mut self, declined: &Cuts) -> Vec<QuoteId> {
        let entries = self
            .queue
            .iter_mut()
            .filter(|(_, entry)| entry.status != Status::Declined && declined.holds(&entry.quote.text));
        let mark = |(path, entry): (&RepoPath, &mut StoredQuote)| {
            entry.status = Status::Declined;
            self.edits.insert(path.clone(), edit(path.clone(), entry));
            entry.quote.id.clone()
        };
        entries.map(mark).collect()
    }

    pub fn into_edits(self) -> Vec<FileEdit> {
        self.edits.into_values().collect()
    }
}

fn ranked<'a>(entries: impl Iterator<Item = &'a StoredQuote>) -> Vec<StoredQuote> {
    let mut entries: Vec<StoredQuote> = entries.cloned().collect();
    entries.sort_by_key(|entry| (entry.quote.rank(), entry.found));
    entries
}

fn path(folder: &str, id: &QuoteId) -> RepoPath {
    RepoPath::fixed(format!("{folder}/{id}.json"))
}

fn edit(path: RepoPath, record: &impl Serialize) -> FileEdit {
    FileEdit { path, bytes: format!("{:#}\n", serde_json::json!(record)).into_bytes() }
}

fn folder<T: DeserializeOwned>(snapshot: &Snapshot, folder: &str, problems: &mut Problems) -> BTreeMap<RepoPath, T> {
    let paths =
        problems.keep(snapshot.files(&RepoPath::fixed(folder), |name| name.ends_with(".json"))).unwrap_or_default();
    let read = |path: RepoPath| {
        let record = serde_json::from_str(&snapshot.content(&path)?).map_err(|error| {
            let cause = format!(
                "this is not a quote's record: {}",
                error.to_string().split(" at line").next().unwrap_or_default()
            );
            Problem::error(cause, "correct it, or restore it from the history").at(&path, error.line().max(1))
        })?;
        Ok((path, record))
    };
    paths.into_iter().filter_map(|path| problems.keep(read(path))).collect()
}
