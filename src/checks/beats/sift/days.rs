//! Going through a thread's results day by day: each becomes a beat, or is rejected with a reason.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::coverage::Coverage;
use super::headline::{is_commentary, is_forecast, is_speculation, same_event};
use super::story::{Reason, Rejected, Story};
use super::topic::{Relevance, Topic};
use crate::checks::beats::thread::{Beat, Thread};
use crate::checks::beats::words::Terms;
use crate::formats::date::Period;
use crate::services::news::{NewsItem, outlet_key};

/// Results are compared in pairs, so only this many of the newest on the topic are.
const MOST_STORIES: usize = 600;
/// Reports from this long before the search window still show that a result is old news.
const MEMORY_DAYS: u64 = 30;
/// A headline's subject is taken to be within this many words of its start.
const SUBJECT_WORDS: usize = 4;

/// Adds the new developments among `items` to `thread`, and returns the rest.
/// Items dated after the window do not exist for the run.
pub fn sift(thread: &mut Thread, items: &[NewsItem], window: Period) -> Vec<Rejected> {
    let mut seen = FxHashSet::default();
    let exists = |item: &&NewsItem| item.date().is_none_or(|date| date <= window.to);
    let mut items: Vec<&NewsItem> = items.iter().filter(exists).collect();
    items.sort_by_key(|item| (item.published, &item.title, &item.source));
    items.retain(|item| seen.insert((&item.link, &item.title, outlet_key(&item.source))));
    let had_beats = !thread.beats.is_empty();
    let mut rejected = pass(thread, &items, window);
    // The first beat widens the topic. Using it now leaves nothing for a re-run to find.
    if let (false, [first, ..]) = (had_beats, &thread.beats[..]) {
        let first = first.clone();
        thread.beats.truncate(1);
        rejected = pass(thread, &items, window);
        rejected.retain(|result| {
            (result.date, &result.title, &result.link) != (Some(first.date), &first.summary, &first.link)
        });
    }
    rejected.sort_by_key(|result| result.date);
    rejected
}

fn pass(thread: &mut Thread, items: &[&NewsItem], window: Period) -> Vec<Rejected> {
    let topic = Topic::new(&thread.query, thread, &thread.beats[..thread.beats.len().min(1)]);
    let (stories, mut rejected) = stories_among(items, &topic, window);
    let stories: Vec<&Story<'_>> = stories.iter().collect();
    let mut listed: Vec<Terms> = thread.beats.iter().map(terms_of).collect();
    for day in stories.chunk_by(|a, b| a.date == b.date) {
        let sifter =
            Sifter { thread, window, coverage: Coverage { stories: &stories, listed: &listed, query: &topic.terms } };
        let (new, old): (Vec<_>, Vec<_>) =
            day.iter().map(|story| (*story, sifter.objection(story))).partition(|(_, objection)| objection.is_none());
        rejected.extend(old.into_iter().filter_map(|(_, objection)| objection));
        // The day's beat is the wording that most outlets agree with, and of those the earliest.
        let echoes = |story: &Story<'_>| day.iter().filter(|other| sifter.same(&story.terms, &other.terms)).count();
        let new = new.into_iter().map(|(story, _)| story);
        let Some(best) = new.clone().min_by_key(|story| (story.is_forecast, Reverse(echoes(story)))) else { continue };
        for other in new.filter(|story| !std::ptr::eq(*story, best)) {
            let is_repost = sifter.same(&other.terms, &best.terms);
            rejected.push(if is_repost {
                repost(other, &best.item.title)
            } else {
                reject(other.item, Reason::SameDay)
            });
        }
        listed.push(best.terms.clone());
        let NewsItem { title, source, link, .. } = best.item.clone();
        thread.beats.push(Beat { date: best.date, source, summary: title, link });
    }
    rejected
}

fn stories_among<'a>(items: &[&'a NewsItem], topic: &Topic, window: Period) -> (Vec<Story<'a>>, Vec<Rejected>) {
    let (mut stories, mut rejected) = (Vec::new(), Vec::new());
    for &item in items.iter().rev() {
        match story_of(item, topic, window) {
            Ok(story) if stories.len() < MOST_STORIES => stories.push(story),
            Ok(_) => rejected.push(reject(item, Reason::TooMany)),
            Err(reason) => rejected.push(reject(item, reason)),
        }
    }
    stories.reverse();
    rejected.reverse();
    (stories, rejected)
}

fn story_of<'a>(item: &'a NewsItem, topic: &Topic, window: Period) -> Result<Story<'a>, Reason> {
    let date = item.date().ok_or(Reason::Undated)?;
    if !window.with_lead(MEMORY_DAYS).contains(date) {
        return Err(Reason::BeforeWindow);
    }
    let terms = Terms::of(&item.title);
    let mut relevance = topic.relevance(&terms);
    // A summary can complete a headline that names part of the storyline, but a passing mention makes no beat.
    if !item.snippet.is_empty() && topic.terms.iter().any(|term| terms.has(term)) {
        relevance = topic.relevance(&Terms::of(&format!("{} {}", item.title, item.snippet)));
    }
    if relevance == Relevance::Unrelated || terms.is_empty() {
        return Err(Reason::OffTopic);
    }
    let commentary = is_commentary(&item.title, item.link.as_deref()).then_some(Reason::Commentary);
    let genre = commentary.or_else(|| is_speculation(&item.title).then_some(Reason::Speculation));
    Ok(Story {
        item,
        date,
        terms,
        outlet: outlet_key(&item.source),
        is_forecast: is_forecast(&item.title),
        genre,
        relevance,
    })
}

/// In `State auditor — finds cracks`, the source is the subject of the sentence.
fn terms_of(beat: &Beat) -> Terms {
    let subject = if beat.summary.starts_with(char::is_lowercase) { beat.source.as_str() } else { "" };
    Terms::of(format!("{subject} {}", beat.summary).trim_start())
}

struct Sifter<'a> {
    thread: &'a Thread,
    window: Period,
    coverage: Coverage<'a>,
}

impl Sifter<'_> {
    fn objection(&self, story: &Story<'_>) -> Option<Rejected> {
        let is_listed = |beat: &Beat| beat.summary == story.item.title && beat.source == story.item.source;
        let reason = if story.relevance != Relevance::About {
            Reason::OffTopic
        } else if self.thread.beats.iter().any(is_listed) {
            Reason::AlreadyListed
        } else if Some(story.date) <= self.thread.latest() {
            Reason::NotAfterLatestBeat
        } else if story.date < self.window.from {
            Reason::BeforeWindow
        } else if let Some(genre) = story.genre {
            genre
        } else if let Some(original) = self.original(story) {
            return Some(repost(story, original));
        } else if self.adds_no_voice(story) {
            Reason::SameSource
        } else if !self.coverage.stands_out(story) {
            Reason::SameCoverage
        } else {
            return None;
        };
        Some(reject(story.item, reason))
    }

    fn same(&self, a: &Terms, b: &Terms) -> bool {
        same_event(a, b, self.coverage.query)
    }

    /// The listed beat, or else the report of an earlier day, that `story` repeats.
    fn original(&self, story: &Story<'_>) -> Option<&str> {
        let mut beats = self.thread.beats.iter().zip(self.coverage.listed);
        let same_link = |beat: &Beat| beat.link.is_some() && beat.link == story.item.link;
        let beat = beats.find(|(beat, terms)| same_link(beat) || self.same(terms, &story.terms));
        // Before its first beat, a thread has nothing to repeat.
        let earlier =
            self.coverage.stories.iter().filter(|other| other.date < story.date && !self.thread.beats.is_empty());
        let mut repeated =
            earlier.filter(|other| other.is_report() && other.relevance == Relevance::About).filter(|other| {
                // A report that could not count for its source alone leaves the news to the next outlet.
                self.same(&other.terms, &story.terms)
                    && !(Some(other.date) > self.thread.latest() && self.adds_no_voice(other))
            });
        beat.map(|(beat, _)| beat.summary.as_str()).or_else(|| repeated.next().map(|other| other.item.title.as_str()))
    }

    /// Whether both its outlet and its subject are listed already.
    fn adds_no_voice(&self, story: &Story<'_>) -> bool {
        let action = story.terms.iter().position(|term| term.role.is_action() && !self.coverage.query.has(term));
        let length = action.filter(|at| *at <= SUBJECT_WORDS).unwrap_or(1);
        let is_known = |term| self.coverage.query.has(term) || self.coverage.listed.iter().any(|beat| beat.has(term));
        self.thread.beats.iter().any(|beat| outlet_key(&beat.source) == story.outlet)
            && story.terms.iter().take(length).filter(|term| term.role.is_telling()).all(is_known)
    }
}

fn reject(item: &NewsItem, reason: Reason) -> Rejected {
    let NewsItem { title, source, link, .. } = item.clone();
    Rejected { date: item.date(), source, title, link, reason, repeats: None }
}

fn repost(story: &Story<'_>, original: &str) -> Rejected {
    Rejected { repeats: Some(original.to_owned()), ..reject(story.item, Reason::Repost) }
}
