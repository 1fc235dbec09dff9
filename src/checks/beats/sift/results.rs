//! From search results to the headlines that bear on a thread.

use rustc_hash::{FxHashMap, FxHashSet};

use super::filler;
use super::headline::{Headline, Listed};
use super::rejected::{Reason, Rejected};
use super::topic::{Context, Relevance, Topic};
use super::vocabulary::Vocabulary;
use crate::checks::beats::thread::{Beat, Thread};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::text::slug;
use crate::services::news::{NewsItem, outlet_key};

/// Reports of this many days before today show that a result is old news. Listed beats always do.
pub const MEMORY_DAYS: u64 = 45;
/// Only this many of the newest headlines on the topic are read.
const MOST_HEADLINES: usize = 600;
/// A large feed would otherwise be listed whole under every thread.
const MOST_UNRELATED: usize = 500;

/// What a search found for one thread.
pub struct Results<'a> {
    /// Oldest first, each once.
    items: Vec<&'a NewsItem>,
    /// The days in which a result can be a beat.
    pub window: Period,
    vocabulary: &'a Vocabulary,
}

impl<'a> Results<'a> {
    /// Items dated after the window do not exist for the run.
    pub fn new(items: impl Iterator<Item = &'a NewsItem>, window: Period, vocabulary: &'a Vocabulary) -> Self {
        let mut items: Vec<&NewsItem> = items.filter(|item| item.date().is_none_or(|date| date <= window.to)).collect();
        items.sort_by_key(|item| (item.published, &item.title, &item.source));
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert((&item.link, &item.title, outlet_key(&item.source))));
        Self { items, window, vocabulary }
    }

    /// The thread's beats and the reports on its topic, oldest first. The other results go to `rejected`.
    pub fn headlines(&self, thread: &Thread, topic: &Topic, rejected: &mut Vec<Rejected>) -> Vec<Headline> {
        let (mut listed, mut context) = (ListedBeats::of(thread), Context::default());
        let (mut headlines, mut unrelated) = (Vec::new(), Vec::new());
        for &item in &self.items {
            match self.read(item, topic, &mut listed, &mut context) {
                Ok(headline) => headlines.push(headline),
                Err(reason @ (Reason::OffTopic | Reason::BeforeWindow)) => unrelated.push((item, reason)),
                Err(reason) => rejected.push(Rejected::result(item, reason)),
            }
        }
        let shown = &unrelated[unrelated.len().saturating_sub(MOST_UNRELATED)..];
        rejected.extend(shown.iter().map(|(item, reason)| Rejected::result(item, *reason)));
        let surplus = headlines.len().saturating_sub(MOST_HEADLINES);
        let dropped = headlines.extract_if(..surplus, |headline| headline.listed.is_none());
        rejected.extend(dropped.map(|headline| Rejected::headline(&headline.beat, Reason::TooMany)));
        headlines.extend(listed.not_found().map(|(beat, listed)| headline_of(beat, listed, topic, self.vocabulary)));
        headlines.sort_by_key(|headline| (headline.beat.date, headline.is_result));
        headlines
    }

    fn read(
        &self,
        item: &NewsItem,
        topic: &Topic,
        listed: &mut ListedBeats<'_>,
        context: &mut Context,
    ) -> Result<Headline, Reason> {
        let oldest = days_before(self.window.to, MEMORY_DAYS).min(self.window.from);
        if item.date().is_some_and(|date| date < oldest) {
            return Err(Reason::BeforeWindow);
        }
        let title = topic.respell(&item.title);
        let terms = self.vocabulary.terms(&title);
        // A summary can complete a headline that names part of the storyline, but a passing mention makes no beat.
        let relevance = if !item.snippet.is_empty() && topic.terms.iter().any(|term| terms.has(term)) {
            let text = format!("{title} {}", topic.respell(&item.snippet));
            topic.relevance(&text, &self.vocabulary.terms(&text), context)
        } else {
            topic.relevance(&title, &terms, context)
        };
        let listed = listed.take(item);
        if listed.is_none() && (matches!(relevance, Relevance::Unrelated | Relevance::Stray) || terms.is_empty()) {
            if relevance == Relevance::Stray {
                context.note_stray();
            }
            return Err(Reason::OffTopic);
        }
        let date = item.date().ok_or(Reason::Undated)?;
        if relevance == Relevance::Clear {
            context.learn(&terms);
        }
        let wording = self.vocabulary.wording(&title);
        let is_opinion = item.link.as_deref().is_some_and(filler::is_in_opinion_pages);
        if let Some(kind) = is_opinion.then_some(Reason::Commentary).or(wording.filler).filter(|_| listed.is_none()) {
            return Err(if date < self.window.from { Reason::BeforeWindow } else { kind });
        }
        let headline = Headline::new(Beat::from_result(item, date), wording, terms, &topic.terms);
        Ok(Headline { relevance, listed, ..headline })
    }
}

fn headline_of(beat: &Beat, listed: Listed, topic: &Topic, vocabulary: &Vocabulary) -> Headline {
    let sentence = beat.sentence();
    let text = topic.respell(&sentence);
    Headline {
        listed: Some(listed),
        is_result: false,
        ..Headline::new(beat.clone(), vocabulary.wording(&text), vocabulary.terms(&text), &topic.terms)
    }
}

/// The beats of a thread that no result has been matched with yet.
/// A beat takes its result's place among the headlines, so that a re-run groups them as the first run did.
struct ListedBeats<'a>(FxHashMap<Date, Vec<(&'a Beat, Listed)>>);

impl<'a> ListedBeats<'a> {
    fn of(thread: &'a Thread) -> Self {
        let mut by_day = FxHashMap::<_, Vec<_>>::default();
        for (beats, listed) in [(&thread.beats, Listed::Beat), (&thread.struck, Listed::Struck)] {
            beats.iter().for_each(|beat| by_day.entry(beat.date).or_default().push((beat, listed)));
        }
        Self(by_day)
    }

    fn take(&mut self, item: &NewsItem) -> Option<Listed> {
        let beats = self.0.get_mut(&item.date()?)?;
        let is_it = |beat: &Beat| {
            beat.link.is_some() && beat.link == item.link
                || [beat.summary.as_str(), beat.headline()].map(slug).contains(&slug(&item.title))
                    && outlet_key(&beat.source) == outlet_key(&item.source)
        };
        let at = beats.iter().position(|(beat, _)| is_it(beat))?;
        Some(beats.remove(at).1)
    }

    /// The newest of them.
    fn not_found(self) -> impl Iterator<Item = (&'a Beat, Listed)> {
        let mut beats: Vec<_> = self.0.into_values().flatten().collect();
        beats.sort_by_key(|(beat, _)| beat.date);
        beats.split_off(beats.len().saturating_sub(MOST_HEADLINES)).into_iter()
    }
}
