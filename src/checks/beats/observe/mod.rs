//! Asking the news providers about each open thread, and the model about what the rules leave open.

mod doubts;
mod hook;

use super::count::{Count, Observed};
use super::start::{Start, questions};
use super::thread::Thread;
use crate::change::Repo;
use crate::problem::{Problem, Problems};
use crate::services::model::{Model, Prompt};
use crate::services::news::Replies;

/// For this many threads, a run asks about doubts, and for as many it asks for hooks.
const MOST_THREADS: usize = 20;
/// The model is shown this many of a thread's newest beats.
const MOST_BEATS: usize = 12;

/// Deciding reads the same files and reports their warnings, so they are dropped here.
pub fn ask(repo: &Repo, observed: &mut Observed) -> anyhow::Result<()> {
    let start = Start::read(repo, &mut Problems::default())?;
    let open: Vec<&Thread> = start.open().collect();
    search(repo, &open, &mut observed.replies);
    let is_wanted = repo.settings.beats.ask_model && !open.is_empty();
    let model = is_wanted.then(|| observed.warnings.tolerate(Model::configured(&repo.settings))).flatten().flatten();
    let Some(model) = model else { return Ok(()) };
    observed.has_model = true;
    let mut model = Asking { model, has_failed: false };

    let count = Count::make(repo, observed, &mut Problems::default())?;
    for report in count.findings.threads.iter().filter(|report| !report.doubtful.is_empty()).take(MOST_THREADS) {
        let ask = || doubts::ask(&mut model, report, &mut observed.warnings).unwrap_or_default();
        observed.opinions.entry(report.thread.key()).or_insert_with(ask);
    }
    let count = Count::make(repo, observed, &mut Problems::default())?;
    for report in count.findings.threads.iter().filter(|report| report.just_ready).take(MOST_THREADS) {
        let ask = || hook::ask(&mut model, report, &mut observed.warnings);
        observed.hooks.entry(report.thread.key()).or_insert_with(ask);
    }
    Ok(())
}

pub fn search(repo: &Repo, threads: &[&Thread], replies: &mut Replies) {
    let asked: Vec<_> = threads.iter().map(|thread| questions(thread, repo.today)).collect();
    replies.fetch_missing(&repo.settings, &asked);
}

/// A model that is not asked again once its server has failed.
struct Asking {
    model: Model,
    has_failed: bool,
}

impl Asking {
    fn reply(&mut self, prompt: &Prompt, warnings: &mut Problems) -> Option<String> {
        let reply = (!self.has_failed).then(|| self.model.ask(prompt))?;
        self.has_failed = reply.as_ref().is_err_and(|error| !error.is_of_one_prompt());
        warnings.tolerate(reply.map_err(Problem::from))
    }
}
