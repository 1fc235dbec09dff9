//! How far back a job reads, as in `date -d '24 hours ago'` or "the last 7 days".

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::cues::{any_of, each_of};
use crate::formats::text::pattern;

pub const HOUR: u64 = 60;
pub const DAY: u64 = 24 * HOUR;
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

static HINT: LazyLock<Regex> = LazyLock::new(|| any_of("window hint"));
static WINDOWS: LazyLock<Vec<Regex>> = LazyLock::new(|| each_of("window"));
static NO_WINDOW: LazyLock<Regex> = LazyLock::new(|| any_of("no window"));
static NO_WINDOW_AFTER: LazyLock<Regex> = LazyLock::new(|| any_of("no window after"));
/// A number that a name is given, or has by default.
static CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?m-u)(\w+)["']?(?: *[:=] *|: *int *= *|:-|, *(?:default=)?| *\|\| *| *[:=][ -~]*?(?:\|\||\?\?|:-|["'],) *)"#,
        r#"["']?(\d+(?: *\* *\d+)*)["']? *(?:$|[,;#)}/])"#,
    ))
});

/// Each length in minutes, with the first words that give it.
pub fn windows<'a>(lines: &[&'a str]) -> BTreeMap<u64, &'a str> {
    let constants = LazyCell::new(|| {
        let found = lines.iter().rev().flat_map(|line| CONSTANT.captures_iter(line)).map(|found| found.extract().1);
        found.map(|[name, value]| (name, value)).collect::<FxHashMap<_, _>>()
    });
    let term = |term: &str| {
        let name = term.trim_matches([' ', '$', '}']);
        let spelled = || (1..).zip(NUMBERS).find(|(_, word)| word.eq_ignore_ascii_case(name)).map(|(number, _)| number);
        let constant = || product(constants.get(name)?, |number| number.trim().parse().ok());
        name.parse().ok().or_else(spelled).or_else(constant)
    };
    let mut windows = BTreeMap::new();
    for &line in lines.iter().filter(|line| HINT.is_match(line)) {
        for found in WINDOWS.iter().filter(|window| window.is_match(line)).flat_map(|window| window.captures_iter(line))
        {
            let Some(minutes) = length(&found, line, term).filter(|minutes| *minutes > 0) else { continue };
            let Some(at) = found.iter().skip(1).flatten().map(|group| group.start()).min() else { continue };
            let (before, after) = clause_around(line, at);
            if !(NO_WINDOW.is_match(before) || NO_WINDOW.is_match(after) || NO_WINDOW_AFTER.is_match(before)) {
                windows.entry(minutes).or_insert(found.get_match().as_str());
            }
        }
    }
    windows
}

fn product(text: &str, term: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    text.split('*').try_fold(1_u64, |product, factor| product.checked_mul(term(factor)?))
}

fn length(found: &Captures<'_>, line: &str, term: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    if let Some(epoch) = found.name("epoch") {
        let in_milliseconds = ["Date", "getTime", "1000"].iter().any(|sign| line.contains(sign));
        return Some(product(epoch.as_str(), term)? / if in_milliseconds { 60_000 } else { 60 });
    }
    let amount = found.name("amount").map_or(Some(1), |amount| product(amount.as_str(), term))?;
    let unit = found.name("unit").map(|unit| unit.as_str().to_lowercase()).unwrap_or_default();
    let minutes = match unit.chars().next() {
        Some('m') if unit.starts_with("mo") => 31 * DAY,
        Some('m') => 1,
        Some('h' | '小' | '時') => HOUR,
        Some('w') => 7 * DAY,
        _ => DAY,
    };
    amount.checked_mul(minutes)
}

fn clause_around(line: &str, at: usize) -> (&str, &str) {
    let ends = [", ", ". ", "; ", " — ", " and "];
    let start = ends.iter().filter_map(|end| Some(line[..at].rfind(end)? + end.len())).max().unwrap_or(0);
    let end = ends.iter().filter_map(|end| line[at..].find(end)).min().map_or(line.len(), |length| at + length);
    (&line[start..at], &line[at..end])
}
