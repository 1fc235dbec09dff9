//! What a check decides: a change set. Deciding touches no file, clock or socket; `deliver` does.

use std::collections::BTreeMap;

use crate::formats::date::Date;
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

/// A command that changes files. After a lost push race it is asked again, with a newer snapshot.
pub trait Check {
    /// What it learns from outside the repository.
    type Observed: Default;
    type Findings;

    /// Names the check's notification file, its own log file and its branches.
    fn name(&self) -> &'static str;

    /// What a person asked to change, such as a job, if this is no record that gathers from run to run.
    fn request(&self) -> Option<&str> {
        None
    }

    /// Asks the outside for what `observed` still lacks, so that a second attempt asks nothing twice.
    fn observe(&self, _repo: &Repo, _observed: &mut Self::Observed) -> anyhow::Result<()> {
        Ok(())
    }

    fn decide(&self, repo: &Repo, observed: &Self::Observed) -> anyhow::Result<Decision<Self::Findings>>;

    /// What a run that pushes is to send. It is asked once, just before sending.
    fn message<'a>(&self, decision: &'a Decision<Self::Findings>) -> Option<&'a Message> {
        decision.changes.message.as_ref()
    }

    /// Both steps, for a decision that is made only once.
    fn observe_and_decide(&self, repo: &Repo) -> anyhow::Result<Decision<Self::Findings>> {
        let mut observed = Self::Observed::default();
        self.observe(repo, &mut observed)?;
        self.decide(repo, &observed)
    }
}

/// The repository as one run sees it, on one day.
#[derive(Clone)]
pub struct Repo {
    pub snapshot: Snapshot,
    pub settings: Settings,
    pub today: Date,
    /// The newest pull request for each of the check's proposals. Empty when GitHub was not asked.
    pub reviews: Reviews,
    /// How changes to it are delivered.
    pub mode: Mode,
    /// Where the snapshot's files can be read in a browser, if it is a commit on GitHub.
    pub web: Option<Web>,
}

impl Repo {
    /// With its own settings, and nothing from GitHub.
    pub fn open(snapshot: Snapshot, today: Date) -> Result<Self, Problem> {
        let settings = Settings::load(&snapshot)?;
        Ok(Self::new(snapshot, settings, today))
    }

    pub fn new(snapshot: Snapshot, settings: Settings, today: Date) -> Self {
        let snapshot = snapshot.with_limits(settings.limits);
        Self { snapshot, settings, today, reviews: Reviews::new(), mode: Mode::DryRun, web: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Print the diff and change nothing
    DryRun,
    /// Change the working tree only
    Write,
    /// Commit the changes to the remote branch, and open pull requests for what needs review
    Commit,
    /// Put the changes in one standing pull request
    Pr,
}

/// A commit's pages on GitHub.
#[derive(Debug, Clone)]
pub struct Web {
    /// Such as `https://github.com/OWNER/NAME`.
    pub repository: String,
    pub commit: String,
}

impl Web {
    pub fn pull_request(&self, number: u64) -> String {
        format!("{}/pull/{number}", self.repository)
    }

    /// The same repository at `commit`, if one is given.
    pub fn at(&self, commit: Option<&str>) -> Self {
        Self { commit: commit.unwrap_or(&self.commit).to_owned(), ..self.clone() }
    }

    /// A lasting link to a file, or to one of its lines.
    pub fn file(&self, path: &RepoPath, line: Option<usize>) -> String {
        // Rendered Markdown has no line anchors.
        let anchor = line.map_or_else(String::new, |line| format!("?plain=1#L{line}"));
        format!(
            "{}/blob/{}/{}{anchor}",
            self.repository,
            self.commit,
            crate::formats::markdown::escape::path(path.as_str())
        )
    }
}

pub struct Decision<F> {
    pub findings: F,
    pub changes: ChangeSet,
    pub warnings: Problems,
}

#[derive(Debug, Clone, Default)]
pub struct ChangeSet {
    /// The commit's subject.
    pub subject: String,
    /// An edit that leaves its file as it was is dropped.
    pub edits: Vec<FileEdit>,
    pub log: Option<LogSection>,
    /// Sent once, after the edits have landed.
    pub message: Option<Message>,
    /// What `log` becomes once the message is out. A run that is killed before then has told nothing.
    pub log_once_sent: Option<LogSection>,
    pub proposals: Vec<PullRequestDraft>,
    pub withdrawals: Vec<Withdrawal>,
}

/// A file's whole new content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileEdit {
    pub path: RepoPath,
    pub bytes: Vec<u8>,
}

impl From<&Document> for FileEdit {
    fn from(document: &Document) -> Self {
        Self { path: document.path().clone(), bytes: document.to_bytes() }
    }
}

/// A section of the day's log. It replaces the one that an earlier run wrote that day.
#[derive(Debug, Clone)]
pub struct LogSection {
    /// Where the daily logs are.
    pub folder: &'static str,
    pub title: &'static str,
    /// Each line's text, without its list marker.
    pub bullets: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Message {
    pub text: String,
    /// The text stays under this many characters.
    pub limit: usize,
    pub voiced: Voiced,
    /// In the order in which they stand in the text.
    pub links: Vec<PullLink>,
    pub when: SendWhen,
}

impl Message {
    pub fn new(text: String, limit: usize, voiced: Voiced) -> Self {
        Self { text, limit, voiced, links: Vec::new(), when: SendWhen::FilesChanged }
    }
}

/// Words of a message that give way to the address of a proposal's pull request, once there is one.
#[derive(Debug, Clone)]
pub struct PullLink {
    pub proposal: ProposalKey,
    /// What stands in the text meanwhile, such as the command that makes the change.
    pub in_place_of: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SendWhen {
    FilesChanged,
    FilesChangedOrPullOpened,
    /// It has news that a record will soon show as told.
    Always,
}

/// How much of a message may be reworded in the operator's voice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Voiced {
    Plain,
    Whole,
    /// Only these lines of the text, counted from 0.
    Lines(Vec<usize>),
}

/// Names a proposal among its check's, such as `demote/reg-monitor`. It is part of the branch's name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct ProposalKey(pub String);

/// Edits that need a person's review. It updates the open pull request with its key, or opens one.
#[derive(Debug, Clone)]
pub struct PullRequestDraft {
    pub key: ProposalKey,
    /// When the need arose. It comes back in [`Review::since`], to tell this round from an earlier one.
    pub since: Date,
    pub title: String,
    pub body: String,
    pub edits: Vec<FileEdit>,
    /// Makes the same edits in a clone, for where the token may not push them.
    pub command: Option<String>,
}

/// Closes the open pull request with this key, if there is one.
#[derive(Debug, Clone)]
pub struct Withdrawal {
    pub key: ProposalKey,
    pub comment: String,
}

pub type Reviews = BTreeMap<ProposalKey, Review>;

#[derive(Debug, Clone)]
pub struct Review {
    /// Zero for a branch that has no pull request. Such a review is always open.
    pub number: u64,
    pub since: Date,
    pub state: ReviewState,
    pub merged_on: Option<Date>,
}

impl Review {
    pub fn open_number(&self) -> Option<u64> {
        (self.state == ReviewState::Open && self.number > 0).then_some(self.number)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReviewState {
    Open,
    Merged,
    /// A person closed it unmerged.
    Declined,
    /// We closed it, or a bot did.
    Withdrawn,
}
