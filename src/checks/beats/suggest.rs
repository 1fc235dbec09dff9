//! Storylines that the logs keep coming back to, for the operator to add.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use url::Url;

use super::file::{BeatFile, first_link};
use super::notes::{WORDS, prose_lines, same_storyline};
use super::sift::infer_query;
use super::words::{Role, Terms, role_of};
use crate::fleet::{Jobs, daily_logs};
use crate::formats::date::{Date, Period};
use crate::formats::lists::WordSet;
use crate::formats::markdown::plain_text;
use crate::formats::path::RepoPath;
use crate::formats::text::{shorten, slug};
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::services::news::host_of;
use crate::settings::Settings;

const LEAST_DAYS: usize = 2;
const MOST_SUGGESTIONS: usize = 10;
/// A headline is short. A longer line is an agent's account of its own work.
const LONGEST_LINE: usize = 600;

#[derive(Debug, Serialize)]
pub struct Suggestion {
    pub name: String,
    pub query: String,
    /// One for each day on which it came with a new link.
    pub mentions: Vec<Mention>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Mention {
    pub date: Date,
    pub log: RepoPath,
    pub link: String,
    pub excerpt: String,
}

/// The names that come with a new link on several days of `period`, and that no thread has. The most frequent is first.
pub fn suggest(snapshot: &Snapshot, settings: &Settings, period: Period, problems: &mut Problems) -> Vec<Suggestion> {
    let threads = BeatFile::load(snapshot, settings, problems).map(|file| file.threads).unwrap_or_default();
    let jobs = Jobs::load(snapshot, settings, &[], &mut Problems::default());
    let mut tally = Tally::default();
    for log in daily_logs(snapshot, period, problems) {
        let text = log.of_the_day();
        let above = std::iter::once("").chain(prose_lines(text));
        prose_lines(text).zip(above).for_each(|(line, above)| tally.read(line, above, log.date, &log.path));
    }
    let mut taken: Vec<Terms> = threads.iter().map(|thread| Terms::of(&thread.name)).collect();
    let (mut found, mut used) = (Vec::new(), FxHashSet::default());
    for (name, mentions) in tally.recurring().into_iter().filter(|(name, _)| jobs.named(&slug(name)).is_none()) {
        let terms = Terms::of(&name);
        // Names that share their lines are one storyline.
        let own = mentions.iter().filter(|mention| used.insert(mention.link.clone())).count();
        let is_part = |known: &Terms| same_storyline(known, &terms) || terms.iter().all(|term| known.has(term));
        if own >= LEAST_DAYS && found.len() < MOST_SUGGESTIONS && !taken.iter().any(is_part) {
            taken.push(terms);
            found.push(Suggestion { query: infer_query(&name, &[]), name, mentions });
        }
    }
    found
}

#[derive(Default)]
struct Tally {
    links: FxHashSet<String>,
    by_name: FxHashMap<String, (String, BTreeMap<Date, Mention>)>,
    /// Words that the logs write in lower case, and so are no names when they start a sentence.
    common: FxHashSet<String>,
}

impl Tally {
    fn read(&mut self, line: &str, above: &str, date: Date, log: &RepoPath) {
        let lower = line.split_whitespace().filter(|word| word.chars().all(char::is_lowercase));
        self.common.extend(lower.map(str::to_owned));
        let Some(link) = first_link(line).filter(|link| line.len() <= LONGEST_LINE && is_news(link)) else { return };
        if !self.links.insert(link.split(['#']).next().unwrap_or(link).trim_end_matches('/').to_owned()) {
            return;
        }
        // A link on a line of its own belongs to the line above.
        let is_alone = !line.replace(link, "").contains(char::is_alphabetic) && !is_heading(above);
        let text = plain_text(without_label(if is_alone && above.len() <= LONGEST_LINE { above } else { line }));
        let text = text
            .split(' ')
            .filter(|word| !word.contains("://") && !word.contains(".com/"))
            .collect::<Vec<_>>()
            .join(" ");
        let excerpt = shorten(text.trim_matches([' ', '—', '-', ':']), 100);
        for name in names_in(&text) {
            let mention = || Mention { date, log: log.clone(), link: link.to_owned(), excerpt: excerpt.clone() };
            self.by_name.entry(slug(&name)).or_insert((name, BTreeMap::new())).1.entry(date).or_insert_with(mention);
        }
    }

    /// Longer names come before their parts.
    fn recurring(self) -> Vec<(String, Vec<Mention>)> {
        let is_name =
            |name: &str| name.split(' ').any(|word| !self.common.contains(&word.to_lowercase())) || name.contains(' ');
        let recurring = self.by_name.into_values().filter(|(name, days)| days.len() >= LEAST_DAYS && is_name(name));
        let mut found: Vec<_> = recurring.map(|(name, days)| (name, days.into_values().collect::<Vec<_>>())).collect();
        found.sort_by_key(|(name, mentions)| (Reverse(mentions.len()), Reverse(name.split(' ').count()), name.clone()));
        found
    }
}

/// Links to commits, pull requests, wallets and charts record the fleet's own work.
fn is_news(link: &str) -> bool {
    let Some(host) = Url::parse(link).ok().as_ref().and_then(host_of) else { return false };
    let is_record = ["/pull/", "/commit/", "/blob/", "/issues/", "/actions/", "/tx/", "/address/"]
        .iter()
        .any(|part| link.contains(part));
    !is_record && host.contains('.') && !host.starts_with("api.")
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') || line.trim_end_matches(['*', ' ']).ends_with(':')
}

/// Drops a bullet, and a label such as `**Source:**`, which recurs because the skill does.
fn without_label(line: &str) -> &str {
    let body = line.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit() || "-.+".contains(c));
    let labelled =
        body.split_once(':').filter(|(label, rest)| label.split(' ').count() <= 3 && !rest.starts_with("//"));
    let is_label = |label: &str| {
        label.split(' ').skip(1).all(|word| !word.starts_with(char::is_uppercase)) || label.contains("URL")
    };
    labelled.filter(|(label, _)| is_label(label)).map_or(body, |(_, rest)| rest.trim_start_matches('*'))
}

/// Each run of up to three capitalised words.
fn names_in(text: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for clause in text.split([',', ':', ';', '(', ')', '—', '"', '|', '/', '[', ']']).flat_map(|part| part.split(". "))
    {
        let words: Vec<&str> = clause
            .split_whitespace()
            .map(|word| word.trim_end_matches(['.', '!', '?']).trim_end_matches("'s"))
            .collect();
        for run in words.split(|word| !is_name_part(word)) {
            let parts = (1..=3).flat_map(|length| run.windows(length));
            names.extend(parts.filter(|part| part.len() > 1 || can_stand_alone(part[0])).map(|part| part.join(" ")));
        }
    }
    names
}

fn is_name_part(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && !word.contains('_') && matches!(role_of(word), Role::Plain | Role::Name)
}

/// A word in capitals is more often a marker or a unit than a name, and one with digits a user's handle.
fn can_stand_alone(word: &str) -> bool {
    static VENUES: WordSet = WORDS.set("venues");
    word.matches(char::is_lowercase).count() >= 2
        && !word.contains(|c: char| c.is_ascii_digit())
        && !VENUES.contains(&slug(word))
}
