//! News providers: search services and feeds.

mod call;
mod feed;
mod gdelt;
mod hacker_news;
mod item;
mod json;
mod pace;
mod time;

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashMap;

use self::call::Call;
use self::item::Found;
pub use self::item::{NewsItem, host_of, outlet_key};
use self::pace::Pace;
use crate::formats::date::Period;
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::text::counted;
use crate::problem::{Problem, Problems};
use crate::process::console;
use crate::repo::Snapshot;
use crate::services::http::Client;
use crate::settings::beats::{Provider, Remote};
use crate::settings::{self, Settings};

/// Requests that may be under way at one provider.
const WORKERS: usize = 4;
const REDIRECTS: u32 = 5;
const UNDATED: &str = "such an item is never a beat; add one that matters to the beat file by hand";

#[derive(Debug, Clone)]
pub struct Question {
    pub query: String,
    pub period: Period,
}

/// What the providers found for one thread.
#[derive(Debug)]
pub struct Answer {
    /// Shared, since a feed may answer every thread.
    found: Vec<Arc<Found>>,
    /// Whether every provider answered. Only then does finding nothing mean that nothing happened.
    pub is_complete: bool,
    /// Whether a feed has items that could not be dated.
    pub has_unread_dates: bool,
}

impl Answer {
    /// `None` stands for a provider that failed.
    fn of(replies: Vec<Option<Arc<Found>>>) -> Self {
        let is_complete = !replies.is_empty() && replies.iter().all(Option::is_some);
        let mut found: Vec<Arc<Found>> = replies.into_iter().flatten().collect();
        found.dedup_by(|a, b| Arc::ptr_eq(a, b));
        Self { is_complete, has_unread_dates: found.iter().any(|found| found.unread_dates.is_some()), found }
    }

    pub fn items(&self) -> impl Iterator<Item = &NewsItem> {
        self.found.iter().flat_map(|found| &found.items)
    }
}

type Results = Result<Arc<Found>, Problem>;

/// What the providers have replied so far, so that nothing is asked twice.
#[derive(Default)]
pub struct Replies(FxHashMap<Call, Results>);

impl Replies {
    /// One answer for the questions of each thread, from the replies and from the feeds that are files.
    /// A failure is a warning.
    pub fn answers(
        &self,
        snapshot: &Snapshot,
        settings: &Settings,
        threads: &[Vec<Question>],
        problems: &mut Problems,
    ) -> Vec<Answer> {
        if threads.is_empty() {
            return Vec::new();
        }
        if settings.beats.providers.is_empty() {
            let remedy = "list a provider under `beats.providers`, or remove the key";
            problems.push(Problem::warning("no news was searched", remedy).in_file(settings::PATH));
        }
        let mut replies = vec![Vec::new(); threads.len()];
        for provider in &settings.beats.providers {
            match provider {
                Provider::File(path) => {
                    let found = read_feed_file(snapshot, path, problems).map(Arc::new);
                    replies.iter_mut().for_each(|replies| replies.push(found.clone()));
                }
                Provider::Remote(remote) => replies.iter_mut().zip(threads).for_each(|(replies, questions)| {
                    replies.extend(questions.iter().map(|question| self.to(&Call::new(remote, question), problems)));
                }),
            }
        }
        replies.into_iter().map(Answer::of).collect()
    }

    fn to(&self, call: &Call, problems: &mut Problems) -> Option<Arc<Found>> {
        let found = problems.tolerate(self.0.get(call)?.clone())?;
        problems.extend(found.unread_dates.iter().map(|cause| Problem::warning(format!("{call}: {cause}"), UNDATED)));
        Some(found)
    }

    /// Asks each provider the questions that it has not been asked yet.
    pub fn fetch_missing(&mut self, settings: &Settings, threads: &[Vec<Question>]) {
        let replies = &mut self.0;
        let mut wanted = rustc_hash::FxHashSet::default();
        let remotes = settings.beats.providers.iter().filter_map(|provider| match provider {
            Provider::Remote(remote) => Some(remote),
            Provider::File(_) => None,
        });
        let mut queue_for = |remote: &Remote| {
            let calls = threads.iter().flatten().map(|question| Call::new(remote, question));
            let calls: Vec<Call> =
                calls.filter(|call| !replies.contains_key(call) && wanted.insert(call.clone())).collect();
            (Pace::new(call::interval(remote)), calls)
        };
        let queues: Vec<_> = remotes.map(&mut queue_for).collect();
        if !wanted.is_empty() {
            console::note(&format!("Searching the news for {}…", counted(threads.len(), "thread")));
            replies.extend(fetch(&queues, settings, wanted.len()));
        }
    }
}

/// Every provider is asked at once, each at its own pace.
fn fetch(queues: &[(Pace, Vec<Call>)], settings: &Settings, total: usize) -> Vec<(Call, Results)> {
    let timeout = Duration::from_secs(settings.beats.timeout_seconds.get().into());
    let keyless = Client::with_redirects(timeout, settings.limits, REDIRECTS);
    let keyed = Client::new(timeout, settings.limits);
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} requests, {elapsed}");
    let progress = ProgressBar::new(total as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let ask = |pace: &Pace, call: &Call| {
        let results = call.send(if call.needs_key() { &keyed } else { &keyless }, pace);
        progress.inc(1);
        if progress.is_hidden() {
            let outcome =
                results.as_ref().map_or_else(|_| "failed".to_owned(), |found| counted(found.items.len(), "result"));
            console::note(&format!("{call}: {outcome}"));
        }
        (call.clone(), results.map(Arc::from))
    };
    let replies = std::thread::scope(|scope| {
        let shares = queues.iter().flat_map(|queue| (0..WORKERS.min(queue.1.len())).map(move |first| (queue, first)));
        let workers: Vec<_> = shares
            .map(|((pace, calls), first)| {
                scope.spawn(move || {
                    calls.iter().skip(first).step_by(WORKERS).map(|call| ask(pace, call)).collect::<Vec<_>>()
                })
            })
            .collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    progress.finish_and_clear();
    replies
}

/// Whatever is wrong with it is a warning.
pub fn read_feed_file(snapshot: &Snapshot, path: &RepoPath, problems: &mut Problems) -> Option<Found> {
    let problem = |cause: String| {
        let remedy =
            format!("save an RSS, Atom or JSON feed there, or correct `beats.providers` in {}", settings::PATH);
        Problem::error(cause, remedy).in_file(path)
    };
    let bytes = problems.tolerate(snapshot.bytes(path, Limit::Reply))?;
    let found = bytes.ok_or_else(|| "there is no such feed".to_owned()).and_then(|bytes| feed::parse(&bytes, None));
    let found = problems.tolerate(found.map_err(problem))?;
    problems.extend(found.unread_dates.iter().map(|cause| Problem::warning(cause, UNDATED).in_file(path)));
    Some(found)
}
