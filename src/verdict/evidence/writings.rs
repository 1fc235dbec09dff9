//! Everything that the fleet wrote, by whom and in which order: log sections, articles and chain outputs.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::date::{Date, Period, find_numeric, parse_leading};
use crate::fleet::{Article, COUNTS_FILE, Log, Shelf, SkillName, Skills};
use crate::problem::{Problem, Problems};
use crate::repo::{RepoPath, Snapshot};
use crate::settings::Limit;
use crate::text::split_lines;

pub const CHAIN_FOLDERS: [&str; 2] = [".outputs", "output/.chains"];
/// A chain output gives its date in a title, if at all. A later date in it is about something else.
const TITLE_LINES: usize = 2;

#[derive(Debug)]
pub struct Writing<'a> {
    pub author: Option<&'a SkillName>,
    pub moment: Moment,
    body: Body<'a>,
}

/// Runs append to the day's log, so the order of its sections is the order of the day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub date: Date,
    turn: usize,
}

#[derive(Debug)]
enum Body<'a> {
    Section(&'a Log, Range<usize>),
    Article(&'a Article),
    Chain(RepoPath, String),
}

/// The writings of `period`, oldest first. What this program wrote quotes the articles, and is left out.
pub fn writings<'a>(
    snapshot: &Snapshot,
    skills: &'a Skills,
    shelf: &'a Shelf,
    period: Period,
    problems: &mut Problems,
) -> Vec<Writing<'a>> {
    let mut found = Vec::new();
    // The first and the last turn of each skill on each day.
    let mut turns: FxHashMap<(Date, &SkillName), (usize, usize)> = FxHashMap::default();
    for log in shelf.logs.iter().filter(|log| period.contains(log.date)) {
        for section in log.sections.iter().filter(|section| !section.bookkeeping) {
            let (author, turn) = (section.skill.as_ref(), found.len() + 1);
            if let Some(author) = author {
                turns.entry((log.date, author)).or_insert((turn, turn)).1 = turn;
            }
            let body = Body::Section(log, section.span.clone());
            found.push(Writing { author, moment: Moment { date: log.date, turn }, body });
        }
    }
    // Where the log does not tell, an outward article is taken to follow the day's other work.
    let place = |author: Option<&'a SkillName>, date, is_outward: bool, body| {
        let (first, last) = author.and_then(|author| turns.get(&(date, author)).copied()).unwrap_or((0, usize::MAX));
        Writing { author, moment: Moment { date, turn: if is_outward { last } else { first } }, body }
    };
    for article in shelf.articles.iter().filter(|article| period.contains(article.date) && !article.is_ours()) {
        found.push(place(article.owner.as_ref(), article.date, article.is_outward(), Body::Article(article)));
    }
    for (author, date, body) in chain_outputs(snapshot, skills, problems) {
        found.extend(period.contains(date).then(|| place(Some(author), date, false, body)));
    }
    found.sort_by_key(|writing| writing.moment);
    found
}

impl Writing<'_> {
    pub fn path(&self) -> &RepoPath {
        match &self.body {
            Body::Section(log, _) => &log.path,
            Body::Article(article) => &article.path,
            Body::Chain(path, _) => path,
        }
    }

    pub fn outward(&self) -> Option<&Article> {
        match self.body {
            Body::Article(article) if article.is_outward() => Some(article),
            _ => None,
        }
    }

    /// The text of its file, and the part of it that is this writing, without a log section's heading.
    pub fn read(&self, snapshot: &Snapshot) -> Result<(Cow<'_, str>, Range<usize>), Problem> {
        let text = match &self.body {
            Body::Section(log, span) => {
                let heading = split_lines(&log.text[span.clone()]).next().filter(|(_, line)| line.starts_with('#'));
                let start = span.start + heading.map_or(0, |(_, line)| line.len());
                return Ok((Cow::Borrowed(&log.text), start..span.end));
            }
            Body::Article(article) => Cow::Owned(snapshot.content(&article.path)?),
            Body::Chain(_, text) => Cow::Borrowed(text.as_str()),
        };
        let whole = 0..text.len();
        Ok((text, whole))
    }
}

/// Each run overwrites these files, so one is used only when its title or the run records date it.
fn chain_outputs<'a>(
    snapshot: &Snapshot,
    skills: &'a Skills,
    problems: &mut Problems,
) -> Vec<(&'a SkillName, Date, Body<'a>)> {
    let tracker_of = |name: &str| {
        let name = skills.named(name.strip_suffix(".md")?)?;
        skills.get(name)?.under_review.then_some(name)
    };
    let list = |folder| snapshot.files(&RepoPath::fixed(folder), |name| tracker_of(name).is_some());
    let paths: Vec<RepoPath> =
        CHAIN_FOLDERS.into_iter().filter_map(|at| problems.tolerate(list(at))).flatten().collect();
    let runs = std::cell::LazyCell::new(|| run_records(snapshot));
    let dated = |path: RepoPath| {
        let (author, text) = (tracker_of(path.file_name())?, problems.tolerate(snapshot.content(&path))?);
        let last_run = runs[author.as_str()]["last_success"].as_str().and_then(|time| parse_leading(time).ok());
        let lines = split_lines(&text).map(|(_, line)| line).filter(|line| !line.trim().is_empty());
        let titled = lines.take(TITLE_LINES).find_map(find_numeric);
        let date = titled.map(|(date, _)| date).into_iter().chain(last_run.map(|(date, _)| date)).min()?;
        Some((author, date, Body::Chain(path, text)))
    };
    paths.into_iter().filter_map(dated).collect()
}

/// A fault in this file is reported where runs are counted.
fn run_records(snapshot: &Snapshot) -> serde_json::Value {
    let text = snapshot.text(&RepoPath::fixed(COUNTS_FILE), Limit::State).ok().flatten();
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}
