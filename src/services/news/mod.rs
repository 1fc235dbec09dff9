//! News providers: search services and feeds.

mod call;
mod feed;
mod item;
mod json;
mod pace;

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashMap;

use self::call::Call;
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

#[derive(Debug, Clone)]
pub struct Question {
    pub query: String,
    pub period: Period,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub items: Vec<NewsItem>,
    /// Whether every provider answered. Only then does finding nothing mean that nothing happened.
    pub is_complete: bool,
}

type Results = Result<Arc<[NewsItem]>, Problem>;

/// What the providers have replied so far, so that nothing is asked twice.
#[derive(Default)]
pub struct Replies(FxHashMap<Call, Results>);

impl Replies {
    /// One answer for each question, from the replies and from the feeds that are files. A failure is a warning.
    pub fn answers(
        &self,
        snapshot: &Snapshot,
        settings: &Settings,
        questions: &[Question],
        problems: &mut Problems,
    ) -> Vec<Answer> {
        let providers = &settings.beats.providers;
        let mut answers: Vec<Answer> =
            questions.iter().map(|_| Answer { items: Vec::new(), is_complete: !providers.is_empty() }).collect();
        if questions.is_empty() {
            return answers;
        }
        if providers.is_empty() {
            let remedy = "list a provider under `beats.providers`, or remove the key";
            problems.push(Problem::warning("no news was searched", remedy).in_file(settings::PATH));
        }
        for provider in providers {
            let results: Vec<Results> = match provider {
                Provider::File(path) => vec![read_feed_file(snapshot, path).map(Arc::from); questions.len()],
                Provider::Remote(remote) => {
                    questions.iter().map(|question| self.to(&Call::new(remote, question))).collect()
                }
            };
            for (answer, results) in answers.iter_mut().zip(results) {
                match problems.tolerate(results) {
                    Some(items) => answer.items.extend_from_slice(&items),
                    None => answer.is_complete = false,
                }
            }
        }
        answers
    }

    fn to(&self, call: &Call) -> Results {
        let unasked =
            || Err(Problem::warning(format!("{call} was not asked"), "the next run searches these days again"));
        self.0.get(call).cloned().unwrap_or_else(unasked)
    }

    /// Asks each provider the questions that it has not been asked yet.
    pub fn fetch_missing(&mut self, settings: &Settings, questions: &[Question]) {
        let replies = &mut self.0;
        let mut wanted = rustc_hash::FxHashSet::default();
        let remotes = settings.beats.providers.iter().filter_map(|provider| match provider {
            Provider::Remote(remote) => Some(remote),
            Provider::File(_) => None,
        });
        let mut queue_for = |remote: &Remote| {
            let calls = questions.iter().map(|question| Call::new(remote, question));
            let calls: Vec<Call> =
                calls.filter(|call| !replies.contains_key(call) && wanted.insert(call.clone())).collect();
            (Pace::new(call::interval(remote)), calls)
        };
        let queues: Vec<_> = remotes.map(&mut queue_for).collect();
        if !wanted.is_empty() {
            console::note(&format!("Searching the news for {}…", counted(questions.len(), "thread")));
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
            let outcome = results.as_ref().map_or_else(|_| "failed".to_owned(), |items| counted(items.len(), "result"));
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

pub fn read_feed_file(snapshot: &Snapshot, path: &RepoPath) -> Result<Vec<NewsItem>, Problem> {
    let problem = |cause: String| {
        let remedy =
            format!("save an RSS, Atom or JSON feed there, or correct `beats.providers` in {}", settings::PATH);
        Problem::error(cause, remedy).in_file(path)
    };
    let bytes = snapshot.bytes(path, Limit::Reply)?.ok_or_else(|| problem("there is no such feed".to_owned()))?;
    feed::parse(&bytes, None).map_err(problem)
}
