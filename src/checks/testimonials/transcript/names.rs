//! Telling a speaker's name, and the time beside it, from what is said.

use std::sync::LazyLock;

use regex::Regex;

use crate::checks::testimonials::rubric::is_ordinary_word;
use crate::checks::testimonials::speaker::Operators;
use crate::formats::lists::{Lists, WordSet};
use crate::formats::text::pattern;

const CLOCK: &str = r"[\[(]?[0-9]{1,3}:[0-9]{1,2}(?::[0-9]{1,2})?(?:[.,][0-9]+)?(?: ?[AaPp][Mm])?[\])]?";

static LEADING_CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{CLOCK}(?: [-–|])?(?: |$)")));
static NAME_AND_CLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("^([^:]+?)(?: [-–|])? {CLOCK}(?:$|: ?(.*))")));

const WORDS: Lists = Lists::new(include_str!("words.txt"));
static NO_NAMES: WordSet = WORDS.set("no names");
static SOUNDS: WordSet = WORDS.set("sounds");
static ROLES: WordSet = WORDS.set("roles");
static PARTICLES: WordSet = WORDS.set("particles");

pub fn is_timing(line: &str) -> bool {
    line.split_once("-->")
        .is_some_and(|(start, _)| LEADING_CLOCK.find(start).is_some_and(|clock| clock.end() == start.len()))
}

/// "9:30 was when we finished" keeps its time.
pub fn without_clock(line: &str) -> &str {
    let Some(rest) = LEADING_CLOCK.find(line).map(|clock| &line[clock.end()..]) else { return line };
    if rest.is_empty() || line.starts_with(['[', '(']) || label(rest).is_some() { rest } else { line }
}

/// A line that holds nothing but a name, with any role or firm. "Next Steps" is none, since all its words are ordinary.
pub fn bare_name<'a>(line: &'a str, operators: Operators<'_>) -> Option<&'a str> {
    let line = line.trim_matches(['*', '_', ' ']);
    let name = line.split(['(', ',', '|', '–', '—']).next()?.split(" - ").next()?.to_lowercase();
    let is_a_name = |word: &str| ROLES.contains(word) || !is_ordinary_word(word);
    let is_label = line.starts_with(char::is_uppercase)
        && !line.ends_with(['.', ',', '!', '?', '…'])
        && !line.contains([':', '"', '“']);
    let is_short = line.split(' ').count() <= 8
        && line.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count() <= 2;
    (is_label
        && is_short
        && is_name(line)
        && !name.split(' ').any(is_stock)
        && (name.split_whitespace().any(is_a_name) || operators.are_named_in(line)))
    .then_some(line)
}

fn is_stock(word: &str) -> bool {
    let word = word.split(['\'', '’']).next().unwrap_or(word);
    NO_NAMES.contains(&word.to_ascii_lowercase())
}

/// A line that only says who speaks next: `0:03 - Dana` or `(Dana)`.
pub fn lone_name(line: &str) -> Option<&str> {
    let clock = LEADING_CLOCK.find(line).filter(|clock| clock.as_str().trim_end().ends_with(['-', '–', '|']));
    let name = clock.map(|clock| &line[clock.end()..]).or_else(|| line.strip_prefix('(')?.strip_suffix(')'))?;
    let is_speech = name.contains(':') || name.ends_with(['.', ',']) || SOUNDS.contains(&name.to_lowercase());
    Some(name).filter(|name| name.starts_with(char::is_uppercase) && !is_speech && is_name(name))
}

/// The name that opens a turn, and the rest of the line.
pub fn label(line: &str) -> Option<(&str, &str)> {
    let timed = || {
        let found = NAME_AND_CLOCK.captures(line)?;
        Some((found.get(1)?.as_str(), found.get(2).map_or("", |said| said.as_str())))
    };
    let with_colon = || {
        let (name, said) = line.split_once([':', '：'])?;
        let is_time_or_link = name.ends_with(|c: char| c.is_ascii_digit())
            && said.starts_with(|c: char| c.is_ascii_digit())
            || said.starts_with("//");
        (!is_time_or_link).then_some((name, said))
    };
    let bracketed = || {
        line.strip_prefix('[')?
            .split_once(']')
            .filter(|(name, said)| name.starts_with(char::is_uppercase) && !said.is_empty())
    };
    let trimmed = [timed().filter(|(name, _)| !name.starts_with(char::is_lowercase)), with_colon(), bracketed()]
        .into_iter()
        .flatten()
        .map(|(name, said)| {
            (name.trim_matches(['*', '_', '[', ']', ' ']), said.trim_start_matches(['*', '_', ':']).trim_start())
        });
    trimmed.into_iter().find(|(name, _)| is_name(name))
}

pub fn is_name(label: &str) -> bool {
    // What follows a bracket, a comma or a dash is a role or a firm.
    let name = label.split(['(', ',', '|', '–', '—']).next().and_then(|name| name.split(" - ").next()).unwrap_or(label);
    let words: Vec<&str> = name.split_whitespace().collect();
    let is_stock = |word: &&str| is_stock(word);
    let is_capitalised = |word: &&str| {
        !word.starts_with(char::is_lowercase) || word.contains(char::is_uppercase) || PARTICLES.contains(word)
    };
    let is_full_name = words.len() >= 3 && !words[1..].iter().any(is_stock);
    let is_prose = name.contains(['?', '!', '"', '“']) || words.first().is_none_or(is_stock) && !is_full_name;
    !is_prose
        && label.len() <= 80
        && name.contains(char::is_alphabetic)
        && (words.len() <= 5 && words.iter().all(is_capitalised)
            || words.len() <= 2 && !name.contains(char::is_uppercase) && !words.iter().any(is_stock))
}
