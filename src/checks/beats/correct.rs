//! The owner's corrections: striking a beat for good, and promoting a headline that was rejected.

use serde::Serialize;

use super::file::BeatFile;
use super::manual::find;
use super::start::questions;
use super::thread::{Beat, Thread};
use super::{NAME, PATH, observe};
use crate::change::{ChangeSet, Check, Decision, Repo};
use crate::formats::text::{list_with_more, shorten, slug};
use crate::problem::{Problem, Problems};
use crate::services::news::Replies;

pub struct Correction {
    pub change: Change,
    pub thread: String,
    /// Its date, its link, or words of it.
    pub headline: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Strike,
    Promote,
}

#[derive(Debug, Serialize)]
pub struct Corrected {
    pub thread: Thread,
    pub beat: Beat,
}

impl Check for Correction {
    type Observed = Replies;
    type Findings = Corrected;

    fn name(&self) -> &'static str {
        NAME
    }

    fn observe(&self, repo: &Repo, replies: &mut Replies) -> anyhow::Result<()> {
        if self.change == Change::Promote {
            let file = BeatFile::open(&repo.snapshot, &repo.settings, repo.today, &mut Problems::default())?;
            let thread = &file.threads[find(&file.threads, &self.thread)?];
            if self.matching(&thread.struck).is_empty() {
                observe::search(repo, &[thread], replies);
            }
        }
        Ok(())
    }

    fn decide(&self, repo: &Repo, replies: &Replies) -> anyhow::Result<Decision<Corrected>> {
        let mut warnings = Problems::default();
        let file = BeatFile::open(&repo.snapshot, &repo.settings, repo.today, &mut warnings)?;
        let (mut threads, at) = (file.threads.clone(), find(&file.threads, &self.thread)?);
        let thread = &mut threads[at];
        if thread.status.is_closed() {
            let cause = format!("the thread `{}` is closed", thread.name);
            return Err(Problem::error(cause, "reopen it with `beats add`").in_file(PATH).into());
        }
        let (verb, beat) = match self.change {
            Change::Strike => ("strike", self.strike(thread)?),
            Change::Promote => ("promote", self.promote(thread, repo, replies, &mut warnings)?),
        };
        thread.rate();
        let findings = Corrected { thread: thread.clone(), beat };
        let edits = file.edits_for(&threads, repo.today)?;
        let changes = ChangeSet { subject: format!("chore({NAME}): {verb} a beat"), edits, ..ChangeSet::default() };
        Ok(Decision { findings, changes, warnings })
    }
}

impl Correction {
    fn strike(&self, thread: &mut Thread) -> Result<Beat, Problem> {
        let found = [&thread.beats, &thread.struck].map(|beats| self.matching(beats));
        let beat = self.only_one(found.into_iter().find(|beats| !beats.is_empty()), "beat", "the beat file")?;
        thread.struck.extend(thread.beats.extract_if(.., |listed| *listed == beat));
        Ok(beat)
    }

    fn promote(
        &self,
        thread: &mut Thread,
        &Repo { ref snapshot, ref settings, today, .. }: &Repo,
        replies: &Replies,
        warnings: &mut Problems,
    ) -> Result<Beat, Problems> {
        let mut found = self.matching(&thread.struck);
        if found.is_empty() {
            let answers = replies.answers(snapshot, settings, &[questions(thread, today)], warnings);
            let dated = answers.iter().flat_map(|answer| answer.items()).filter_map(|item| Some((item, item.date()?)));
            let results = dated.filter(|(_, date)| *date <= today).map(|(item, date)| Beat::from_result(item, date));
            found = self.matching(&thread.beats.iter().cloned().chain(results).collect::<Vec<_>>());
        }
        // A search that failed is the likeliest reason for finding nothing, so its warning goes with the error.
        let beat = warnings.keep(self.only_one(Some(found), "result", "`beats --rejected --deliver dry-run`"));
        let beat = beat.ok_or_else(|| warnings.clone())?;
        thread.struck.retain(|struck| *struck != beat);
        if !thread.beats.iter().any(|listed| slug(&listed.summary) == slug(&beat.summary)) {
            thread.beats.insert(thread.beats.partition_point(|listed| listed.date <= beat.date), beat.clone());
        }
        Ok(beat)
    }

    /// Oldest first. Of copies of one headline, only the first is kept.
    fn matching(&self, beats: &[Beat]) -> Vec<Beat> {
        let (typed, words) = (self.headline.trim(), slug(&self.headline));
        let is_exact = |beat: &&Beat| {
            beat.link.as_deref() == Some(typed) || beat.date.to_string() == typed || slug(&beat.summary) == words
        };
        let mut found: Vec<&Beat> = beats.iter().filter(is_exact).collect();
        if found.is_empty() {
            found.extend(beats.iter().filter(|beat| slug(&beat.summary).contains(&words)));
        }
        found.sort_by_key(|beat| beat.date);
        let mut titles = rustc_hash::FxHashSet::default();
        found.into_iter().filter(|beat| titles.insert(slug(&beat.summary))).cloned().collect()
    }

    fn only_one(&self, found: Option<Vec<Beat>>, kind: &str, listing: &str) -> Result<Beat, Problem> {
        let (thread, typed) = (&self.thread, shorten(&self.headline, 80));
        match &found.unwrap_or_default()[..] {
            [beat] => Ok(beat.clone()),
            [] => Err(Problem::error(
                format!("`{thread}` has no {kind} that matches `{typed}`"),
                format!("give the date, the link or some words of one, as {listing} shows them"),
            )),
            several => {
                let titles: Vec<String> =
                    several.iter().map(|beat| format!("`{}`", shorten(&beat.summary, 80))).collect();
                let cause = format!("`{typed}` matches more than one {kind}: {}", list_with_more(&titles, 5));
                Err(Problem::error(cause, "give more words of one, or its link"))
            }
        }
    }
}
