//! Finding the article that a ready thread has become.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use super::sift::Topic;
use super::thread::Thread;
use super::words::Terms;
use crate::change::Repo;
use crate::fleet::{Archive, Article, Jobs};
use crate::formats::date::{Date, Period};
use crate::formats::markdown::FrontMatter;
use crate::formats::path::RepoPath;
use crate::problem::Problems;

const ARTICLE_DAYS: u64 = 30;
/// The beats whose words may stand in for part of a thread's name.
const CONTEXT_BEATS: usize = 10;

pub struct Published {
    pub path: RepoPath,
    pub date: Date,
    /// The words of its file name, and of its title.
    names: [Terms; 2],
}

/// The outward articles of the last 30 days, oldest first. Whatever cannot be read is only a warning here.
pub fn recent_articles(repo: &Repo, problems: &mut Problems) -> Vec<Published> {
    let mut found = Problems::default();
    let jobs = Jobs::load(&repo.snapshot, &repo.settings, &[], &mut found);
    let period = Period::new(repo.today, repo.today).with_lead(ARTICLE_DAYS);
    let archive = Archive::load(&repo.snapshot, &repo.settings, &jobs, period, &mut found);
    let describe = |article: &Article| {
        let title = found.keep(repo.snapshot.content(&article.path)).and_then(|text| title_of(&text));
        let names = [subject_in_name(article), Terms::of(&title.unwrap_or_default())];
        Published { path: article.path.clone(), date: article.date, names }
    };
    let articles = archive.outward().map(describe).collect();
    problems.extend(found.into_iter().map(|problem| problem.into_warning()));
    articles
}

pub fn covering<'a>(thread: &Thread, articles: &'a [Published]) -> Option<&'a Published> {
    let beats = &thread.beats[thread.beats.len().saturating_sub(CONTEXT_BEATS)..];
    let topics = [&thread.name, &thread.query].map(|words| Topic::new(words, thread, beats));
    let first = thread.beats.first()?.date;
    let covers = |name: &Terms| topics.iter().any(|topic| topic.is_subject_of(name));
    articles.iter().find(|article| article.date >= first && article.names.iter().any(covers))
}

/// The skill's name, which starts the name of each of its articles, says nothing about this one.
fn subject_in_name(article: &Article) -> Terms {
    let name = article.path.file_name();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    Terms::of(article.owner.as_ref().and_then(|skill| stem.strip_prefix(skill.as_str())).unwrap_or(stem))
}

/// The first H1, or else the title in the front matter.
fn title_of(text: &str) -> Option<String> {
    let front = FrontMatter::of(text);
    let mut events = Parser::new(&text[front.map_or(0, |front| front.end)..]);
    let heading = events.find(|event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })));
    let words = events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))).map(|event| match event {
        Event::Text(words) | Event::Code(words) => words.into_string(),
        Event::SoftBreak => " ".to_owned(),
        _ => String::new(),
    });
    heading.map(|_| words.collect()).or_else(|| front?.value("title").map(str::to_owned))
}
