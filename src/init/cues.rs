//! What the words of a skill's name, description and tags say about its work.

use crate::formats::text::slug;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Gathers,
    Writes,
    /// Restates the project's own work, which may or may not be for readers.
    Recaps,
    /// Looks after the agent itself.
    Maintains,
    /// Changes something in the world.
    Acts,
}

#[derive(Debug, Clone)]
pub struct Cue {
    pub work: Work,
    pub weight: u32,
    /// As a reason quotes it.
    pub words: String,
}

// A description leads with what the skill does, and goes on to what it reads or where it delivers.
const FIRST_WORD: u32 = 4;
const IN_NAME: u32 = 3;
const IN_OPENING: u32 = 2;
pub const TAG: u32 = 2;
const LATER: u32 = 1;

#[rustfmt::skip]
const VOCABULARY: [(Work, &[&str]); 5] = [
    (Work::Gathers, &[
        "aggregate", "alert", "collect", "curate", "curated", "detect", "detector", "digest", "discover", "fetch",
        "find", "forecast", "gather", "headline", "idea", "leaderboard", "market", "mention", "monitor", "news",
        "overview", "poll", "popular", "price", "pulse", "radar", "rank", "ranking", "report", "research", "roundup",
        "scan", "scanner", "scout", "scrape", "search", "signal", "survey", "top", "track", "tracker", "trend",
        "trending", "watch", "watcher", "watchlist",
    ]),
    (Work::Writes, &[
        "article", "blog", "column", "compose", "draft", "editorial", "essay", "explainer", "explanation",
        "newsletter", "shiplog", "story", "thread", "write", "writer",
    ]),
    (Work::Recaps, &["changelog", "recap", "retrospective"]),
    (Work::Maintains, &[
        "audit", "backup", "cleanup", "config", "cost", "doctor", "eval", "goal", "health", "heartbeat",
        "housekeeping", "instance", "itself", "lint", "linter", "log", "memory", "priority", "prune", "reflect",
        "repair", "review", "self", "skill", "triage", "upgrade", "upstream", "validate", "workflow",
    ]),
    (Work::Acts, &[
        "announce", "build", "builder", "clone", "create", "deploy", "disclose", "dispatch", "distribute", "execute",
        "fix", "install", "merge", "pay", "provision", "publish", "render", "reply", "reward", "schedule",
        "send", "submit", "sync", "syndicate", "vote",
    ]),
];

/// Each telling word once, at its greatest weight, the heaviest first.
pub fn cues(name: &str, description: &str, tags: &[String]) -> Vec<Cue> {
    let opening = ["—", "–", " - ", ". ", "; ", ": ", " from "].iter().filter_map(|mark| description.find(mark)).min();
    let (opening, later) = description.split_at(opening.unwrap_or(description.len()));
    let opening = slug(opening);
    let first = opening.split('-').find(|word| !["daily", "weekly", "monthly", "automatically", "auto"].contains(word));
    let parts = [
        (first.unwrap_or_default(), FIRST_WORD),
        (&slug(name), IN_NAME),
        (&opening, IN_OPENING),
        (&slug(later), LATER),
    ];
    let mut found: Vec<Cue> = Vec::new();
    for (words, weight) in parts {
        for (work, word) in words.split('-').filter_map(known) {
            let words = format!("“{word}”");
            if !found.iter().any(|cue| cue.words == words) {
                found.push(Cue { work, weight, words });
            }
        }
    }
    let tagged = |tag: &String| Some(Cue { work: work_of_tag(tag)?, weight: TAG, words: format!("the tag {tag}") });
    found.extend(tags.iter().filter_map(tagged));
    found.sort_by_key(|cue| std::cmp::Reverse(cue.weight));
    found
}

/// The kind of work that a word in lower case names, and the word without its `s`.
pub fn known(word: &str) -> Option<(Work, &'static str)> {
    let is_form_of = |known: &&&str| word.strip_prefix(**known).is_some_and(|end| ["", "s", "es"].contains(&end));
    VOCABULARY.iter().find_map(|(work, words)| Some((*work, *words.iter().find(is_form_of)?)))
}

fn work_of_tag(tag: &str) -> Option<Work> {
    match tag {
        "news" | "research" | "community" | "growth" | "data" | "monitoring" | "tracker" => Some(Work::Gathers),
        "content" | "writing" => Some(Work::Writes),
        "meta" | "ops" => Some(Work::Maintains),
        "build" => Some(Work::Acts),
        _ => None,
    }
}
