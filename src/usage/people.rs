//! What people did with the issues, pull requests and discussions that a job opened. Pure.

use chrono::{DateTime, TimeDelta, Utc};

use super::{Place, Usage, Use, UseKind};
use crate::fleet::Activity;
use crate::formats::date::{Date, days_after};
use crate::formats::text::shorten;
use crate::services::github::{Actor, ActorKind, CloseReason, Emoji, Event, EventKind, Item, ItemKind, Nodes};

/// An item that nobody has touched for this long is a missed chance.
const DAYS_TO_ACT: u64 = 14;
/// A merge or a close that comes sooner is a script's, whoever's token it has.
const TIME_TO_READ: TimeDelta = TimeDelta::seconds(90);
const REPORT_ENDINGS: [&str; 8] = [".md", ".mdx", ".txt", ".csv", ".json", ".jsonl", ".html", ".xml"];

pub fn add(activity: &Activity, today: Date, usage: &mut Usage) {
    usage.unseen.extend(activity.unseen_items.iter().cloned());
    for item in &activity.items {
        match first_act(item, &activity.items).filter(|(date, ..)| *date <= today) {
            Some((date, person, act)) => usage.uses.push(Use {
                date,
                kind: UseKind::Person,
                place: Place::Url(item.url.clone()),
                why: format!(
                    "{} {act} its {} “{}”.",
                    person.as_deref().unwrap_or("A person"),
                    item.kind.noun(),
                    shorten(&item.title, 100)
                ),
                by: None,
                person,
            }),
            None if was_passed_over(item, today) => usage.missed_chances.push(item.date()),
            None => {}
        }
    }
}

/// Its day, and who did what, such as `ana` and `commented on`.
fn first_act(item: &Item, all: &[Item]) -> Option<(Date, Option<String>, &'static str)> {
    // Whoever refuses a pull request may well say why, and that is no use of it.
    let is_closed_by_a_person =
        events(item).any(|event| event.kind == EventKind::Closed && event.actor.as_ref().is_some_and(is_user));
    if is_refused(item) && is_closed_by_a_person {
        return None;
    }
    let events =
        events(item).filter_map(|event| Some((event.created_at?, event.actor.as_ref()?, verb(event, item, all)?)));
    let reactions =
        item.reactions.iter().flat_map(Nodes::iter).filter(|reaction| reaction.content != Emoji::ThumbsDown);
    let reactions = reactions.filter_map(|reaction| Some((reaction.created_at, reaction.user.as_ref()?, "reacted to")));
    let first = events.chain(reactions).filter(|(_, actor, _)| is_person(actor, item)).min_by_key(|(time, ..)| *time);
    // An agentic workflow writes this box ticked, and only a person unticks it.
    let kept = item.body.contains("- [ ] expires").then(|| (item.date(), None, "stopped the expiry of"));
    first.map(|(time, actor, verb)| (time.date_naive(), Some(shorten(&actor.login, 40)), verb)).or(kept)
}

/// `None` for an event that shows no use.
fn verb(event: &Event, item: &Item, all: &[Item]) -> Option<&'static str> {
    let is_considered = event.created_at.is_some_and(|time: DateTime<Utc>| time - item.created_at >= TIME_TO_READ);
    match event.kind {
        EventKind::Comment => Some("commented on"),
        EventKind::Assigned => Some("assigned"),
        // A merge commit names its pull request, and that is no second act.
        EventKind::Linked => (!item.merged).then_some("linked to"),
        EventKind::Closed => {
            let is_completed = item.kind == ItemKind::Issue && event.state_reason == Some(CloseReason::Completed);
            (is_completed && is_considered).then_some("completed")
        }
        EventKind::Merged => {
            let is_automatic = events(item).any(|event| event.kind == EventKind::AutoMergeEnabled);
            (is_considered && !is_automatic && !only_files_a_report(item, all)).then_some("merged")
        }
        EventKind::AutoMergeEnabled | EventKind::Other => None,
    }
}

fn events(item: &Item) -> impl Iterator<Item = &Event> {
    item.events.iter().flat_map(Nodes::iter)
}

/// Machine accounts are users too, and most say so in their names.
fn is_user(actor: &Actor) -> bool {
    let login = actor.login.to_lowercase();
    let is_machine = ["[bot]", "-bot", "_bot", "-ci", "-automation"].iter().any(|ending| login.ends_with(ending))
        || login == "copilot";
    actor.kind != ActorKind::Other && !is_machine
}

fn is_person(actor: &Actor, item: &Item) -> bool {
    is_user(actor) && item.author.as_ref().is_none_or(|author| author.login != actor.login)
}

fn is_refused(item: &Item) -> bool {
    item.kind == ItemKind::PullRequest && item.closed && !item.merged
}

/// Whether it holds only text and data, under dated names or in the files that the job's pull requests keep changing.
fn only_files_a_report(item: &Item, all: &[Item]) -> bool {
    let paths = |item: &Item| -> Vec<String> {
        item.files.iter().flat_map(Nodes::iter).map(|file| file.path.to_lowercase()).collect()
    };
    let pulls: Vec<Vec<String>> = all.iter().map(paths).filter(|paths| !paths.is_empty()).collect();
    let is_report = |path: &String| {
        let is_dated =
            path.as_bytes().windows(4).any(|year| year.starts_with(b"20") && year.iter().all(u8::is_ascii_digit));
        let times = pulls.iter().filter(|paths| paths.contains(path)).count();
        REPORT_ENDINGS.iter().any(|ending| path.ends_with(ending))
            && (is_dated || times >= 3 && 2 * times > pulls.len())
    };
    let own = paths(item);
    !own.is_empty() && own.iter().all(is_report)
}

/// Whether we saw all that happened to it, and nobody took it up.
fn was_passed_over(item: &Item, today: Date) -> bool {
    let saw_all =
        item.events.as_ref().is_some_and(Nodes::is_whole) && item.reactions.as_ref().is_some_and(Nodes::is_whole);
    // Where a job posts with its owner's token, the owner's acts cannot be told from the job's.
    let reactors = item.reactions.iter().flat_map(Nodes::iter).filter_map(|reaction| reaction.user.as_ref());
    let mut actors = events(item).filter_map(|event| event.actor.as_ref()).chain(reactors);
    let may_be_the_owners = actors.any(|actor| is_user(actor) && !is_person(actor, item));
    is_refused(item) || saw_all && !item.merged && !may_be_the_owners && days_after(item.date(), DAYS_TO_ACT) <= today
}
