//! What people did with the issues, pull requests and discussions that a job opened. Pure.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, TimeDelta, Utc};

use super::{Place, Usage, Use, UseKind};
use crate::fleet::Activity;
use crate::formats::date::{Period, days_after};
use crate::formats::lists::{Lists, WordSet};
use crate::formats::text::shorten;
use crate::services::github::{
    Actor, ActorKind, CloseReason, Closer, Emoji, Event, EventKind, Item, ItemKind, Nodes, ReviewState,
};

static MACHINE_WORDS: WordSet = Lists::new(include_str!("people.txt")).set("machine");

/// An item that nobody has touched for this long is a missed chance.
const DAYS_TO_ACT: u64 = 14;
/// An act that comes sooner is a script's, whoever's token it has.
const TIME_TO_READ: TimeDelta = TimeDelta::seconds(90);
/// So is the same act on this many items, if it mostly comes within the first time and varies by less than the second.
const HABIT: (usize, TimeDelta, TimeDelta) = (5, TimeDelta::minutes(15), TimeDelta::minutes(1));
/// Whoever does the same to this many items in this time has not read them.
const SWEEP: (usize, TimeDelta) = (8, TimeDelta::minutes(2));
/// A script that lands a pull request closes it this soon after the commit.
const TIME_TO_LAND: TimeDelta = TimeDelta::minutes(10);
const REPORT_ENDINGS: [&str; 8] = [".md", ".mdx", ".txt", ".csv", ".json", ".jsonl", ".html", ".xml"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Deed {
    #[strum(to_string = "commented on")]
    Commented,
    #[strum(to_string = "reacted to")]
    Reacted,
    #[strum(to_string = "linked to")]
    Linked,
    #[strum(to_string = "stopped the expiry of")]
    Kept,
    Upvoted,
    Approved,
    Assigned,
    Completed,
    /// Completed by a commit or a pull request, of which one may close many.
    Resolved,
    Merged,
    /// Put on the branch by a script, so that GitHub shows it as closed.
    Landed,
}

#[derive(Clone, Copy)]
struct Act<'a> {
    /// Its place among the job's items.
    item: usize,
    time: DateTime<Utc>,
    /// Since the item was opened.
    delay: TimeDelta,
    login: &'a str,
    deed: Deed,
}

pub fn add(activity: &Activity, period: Period, usage: &mut Usage) {
    usage.unseen.extend(activity.unseen_items.iter().cloned());
    let (items, reports) = (&activity.items, Reports::of(&activity.items));
    let acts = items.iter().enumerate().flat_map(|(at, item)| acts_on(item, at, &reports));
    let mut attended = attention(acts.filter(|act| act.time.date_naive() <= period.to));
    attended.sort_by_key(|act| (act.time.date_naive() < period.from, act.time));
    let mut firsts = BTreeMap::new();
    attended.into_iter().for_each(|act| _ = firsts.entry(act.item).or_insert(act));
    let mut is_any_cut = false;
    for (at, item) in items.iter().enumerate() {
        let acted = firsts.get(&at).map(|act| (act.time.date_naive(), Some(shorten(act.login, 40)), act.deed));
        match acted.or_else(|| Some((item.date(), None, unsigned_deed(item)?))) {
            Some((date, person, deed)) => {
                let (who, title) = (person.as_deref().unwrap_or("A person"), shorten(&item.title, 100));
                let why = format!("{who} {deed} its {} “{title}”.", item.kind.noun());
                let place = Place::Url(item.url.clone());
                usage.uses.push(Use { date, kind: UseKind::Person, place, why, by: None, person });
            }
            None if !item.is_whole() => is_any_cut = true,
            None if period.contains(item.date()) && was_passed_over(item, period) => {
                usage.missed_chances.push(item.date());
            }
            None => {}
        }
    }
    usage.unseen.extend(is_any_cut.then(|| "GitHub did not list all that was done to its items.".to_owned()));
}

/// Every act that would be a use, if a person gave it thought.
fn acts_on<'a>(item: &'a Item, at: usize, reports: &Reports) -> Vec<Act<'a>> {
    // Whoever refuses a pull request may well say why, and that is no use of it.
    let is_refused_by_a_person = is_refused(item)
        && item.events().any(|event| event.kind == EventKind::Closed && event.actor.as_ref().is_some_and(is_user));
    let events = item.events().filter_map(|it| Some((it.created_at?, it.actor.as_ref()?, deed(it, item, reports)?)));
    let reactions = item.reactions.iter().flat_map(Nodes::iter).filter(|it| it.content != Emoji::ThumbsDown);
    let reactions = reactions.filter_map(|it| Some((it.created_at, it.user.as_ref()?, Deed::Reacted)));
    let counts = |(_, actor, deed): &(_, &Actor, Deed)| match deed {
        Deed::Landed => true,
        Deed::Approved => is_person(actor, item),
        _ => is_person(actor, item) && !is_refused_by_a_person,
    };
    let act = |(time, actor, deed): (DateTime<Utc>, &'a Actor, Deed)| Act {
        item: at,
        time,
        delay: time - item.created_at,
        login: &actor.login,
        deed,
    };
    events.chain(reactions).filter(counts).map(act).collect()
}

/// One of which GitHub tells neither who nor when.
fn unsigned_deed(item: &Item) -> Option<Deed> {
    // An agentic workflow writes this box ticked, and only a person unticks it.
    item.body.contains("- [ ] expires").then_some(Deed::Kept).or((item.upvote_count > 1).then_some(Deed::Upvoted))
}

fn deed(event: &Event, item: &Item, reports: &Reports) -> Option<Deed> {
    match event.kind {
        EventKind::Comment if event.state == Some(ReviewState::Approved) => Some(Deed::Approved),
        EventKind::Comment => Some(Deed::Commented),
        EventKind::Assigned => Some(Deed::Assigned),
        // A merge commit names its pull request, and that is no second act.
        EventKind::Linked | EventKind::NamedInCommit => (!item.merged && !was_landed(item)).then_some(Deed::Linked),
        EventKind::Closed if item.kind == ItemKind::PullRequest => {
            (was_landed(item) && !reports.are_all_of(item)).then_some(Deed::Landed)
        }
        EventKind::Closed => (event.state_reason == Some(CloseReason::Completed)).then_some(match event.closer {
            Some(Closer::Commit | Closer::PullRequest) => Deed::Resolved,
            Some(Closer::Other) | None => Deed::Completed,
        }),
        EventKind::Merged => {
            let is_automatic = item.events().any(|event| event.kind == EventKind::AutoMergeEnabled);
            (!is_automatic && !reports.are_all_of(item)).then_some(Deed::Merged)
        }
        EventKind::AutoMergeEnabled | EventKind::Other => None,
    }
}

/// Without the acts of scripts and sweeps. An account may be a script for one deed, and a person for another.
fn attention<'a>(acts: impl Iterator<Item = Act<'a>>) -> Vec<Act<'a>> {
    let mut alike = BTreeMap::<(&str, Deed), Vec<Act<'a>>>::new();
    acts.for_each(|act| alike.entry((act.login, act.deed)).or_default().push(act));
    let mut attended = Vec::new();
    for ((_, deed), mut acts) in alike {
        // A script's slowest answers are still its own, but an owner who lends it a token answers much later.
        let scripted = if is_habit(&acts) { HABIT.1 } else { TIME_TO_READ };
        acts.retain(|act| act.delay >= scripted);
        acts.sort_by_key(|act| act.time);
        let mut swept = vec![false; acts.len()];
        if matches!(deed, Deed::Commented | Deed::Assigned | Deed::Completed) {
            let is_sweep = |some: &[Act<'_>]| {
                some[SWEEP.0 - 1].time - some[0].time <= SWEEP.1
                    && some.iter().map(|act| act.item).collect::<BTreeSet<_>>().len() == SWEEP.0
            };
            for (at, _) in acts.windows(SWEEP.0).enumerate().filter(|(_, some)| is_sweep(some)) {
                swept[at..at + SWEEP.0].fill(true);
            }
        }
        attended.extend(acts.into_iter().zip(swept).filter_map(|(act, is_swept)| (!is_swept).then_some(act)));
    }
    attended
}

fn is_habit(acts: &[Act<'_>]) -> bool {
    let (fewest, latest, spread) = HABIT;
    let mut delays: Vec<TimeDelta> = acts.iter().map(|act| act.delay).collect();
    delays.sort();
    let quartile = |which: usize| delays[which * delays.len() / 4];
    delays.len() >= fewest && (quartile(3) < TIME_TO_READ || quartile(3) < latest && quartile(3) - quartile(1) < spread)
}

fn is_user(actor: &Actor) -> bool {
    let login = actor.login.to_lowercase();
    let last_word = login.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    actor.kind != ActorKind::Other && !last_word.is_some_and(|word| MACHINE_WORDS.contains(word))
}

fn is_person(actor: &Actor, item: &Item) -> bool {
    is_user(actor) && item.author.as_ref().is_none_or(|author| author.login != actor.login)
}

fn is_closed_unmerged(item: &Item) -> bool {
    item.kind == ItemKind::PullRequest && item.closed && !item.merged
}

/// Whether a commit closed it, or named it just before it was closed.
fn was_landed(item: &Item) -> bool {
    let Some(close) = item.events().filter(|event| event.kind == EventKind::Closed).last() else { return false };
    let is_just_before = |event: &Event| {
        event.created_at.zip(close.created_at).is_some_and(|(named, closed)| (closed - named).abs() <= TIME_TO_LAND)
    };
    let was_named = || item.events().any(|event| event.kind == EventKind::NamedInCommit && is_just_before(event));
    is_closed_unmerged(item) && (close.closer == Some(Closer::Commit) || was_named())
}

fn is_refused(item: &Item) -> bool {
    is_closed_unmerged(item) && !was_landed(item)
}

/// Tells the files of text and data that have dated names, or that most of the job's pull requests change.
struct Reports(BTreeSet<String>);

impl Reports {
    fn of(items: &[Item]) -> Self {
        let mut times = BTreeMap::<String, usize>::new();
        items.iter().flat_map(paths).for_each(|path| *times.entry(path).or_default() += 1);
        let pulls = items.iter().filter(|item| paths(item).next().is_some()).count();
        Self(times.into_iter().filter(|(_, times)| *times >= 3 && 2 * times > pulls).map(|(path, _)| path).collect())
    }

    fn are_all_of(&self, pull: &Item) -> bool {
        let is_report = |path: String| {
            let is_year = |year: &[u8]| year.starts_with(b"20") && year.iter().all(u8::is_ascii_digit);
            REPORT_ENDINGS.iter().any(|ending| path.ends_with(ending))
                && (path.as_bytes().windows(4).any(is_year) || self.0.contains(&path))
        };
        paths(pull).next().is_some() && paths(pull).all(is_report)
    }
}

fn paths(item: &Item) -> impl Iterator<Item = String> {
    item.files.iter().flat_map(Nodes::iter).map(|file| file.path.to_lowercase())
}

fn was_passed_over(item: &Item, period: Period) -> bool {
    // Where a job posts with its owner's token, the owner's acts cannot be told from the job's.
    let reactors = item.reactions.iter().flat_map(Nodes::iter).filter_map(|reaction| reaction.user.as_ref());
    let mut actors = item.events().filter_map(|event| event.actor.as_ref()).chain(reactors);
    let may_be_the_owners = actors.any(|actor| is_user(actor) && !is_person(actor, item));
    let is_old = days_after(item.date(), DAYS_TO_ACT) <= period.to;
    is_refused(item) || !item.merged && !was_landed(item) && !may_be_the_owners && is_old
}
