//! Where a job tests the clock. A time that it only prints, or puts in a name, ties it to nothing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cues::{any_of, each_of};
use crate::formats::text::pattern;

static NOW: LazyLock<Regex> = LazyLock::new(|| any_of("now"));
static FORMATS: LazyLock<Vec<Regex>> = LazyLock::new(|| each_of("format"));
static PROPERTY: LazyLock<Regex> = LazyLock::new(|| any_of("property"));
static TESTED_AFTER: LazyLock<Regex> = LazyLock::new(|| any_of("tested after"));
static TESTED_BEFORE: LazyLock<Regex> = LazyLock::new(|| any_of("tested before"));
static PLAIN_TESTS: LazyLock<[(Part, Regex); 2]> =
    LazyLock::new(|| [(Part::Day, any_of("day test")), (Part::Hour, any_of("hour test"))]);
static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)(\w[\w-]*)(?: *:?=[\s\w$`(\x22']|::|: +\$\{\{)"));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)[A-Za-z_]\w*(?:-[A-Za-z]\w*)*"));

/// What a test needs to stay as it is. `Day` stands for the weekday, week and month too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Minute,
    Hour,
    Day,
}

struct ClockRead {
    part: Part,
    span: Range<usize>,
    /// A weekday's number has no use but to be tested, if only by a program that we cannot see.
    is_a_test: bool,
}

/// The first line that tests each part.
pub fn tests<'a>(lines: &[&'a str]) -> BTreeMap<Part, &'a str> {
    let mut found = BTreeMap::new();
    let mut moments = FxHashSet::default();
    let mut holders: FxHashMap<&str, Vec<Part>> = FxHashMap::default();
    for &line in lines {
        let tells_now = NOW.is_match(line);
        let assigned = |at: usize| assigned_in(&line[..line.ceil_char_boundary(at + 1)]);
        moments.extend(tells_now.then(|| NOW.find(line)).flatten().and_then(|now| assigned(now.start())));
        let mut held: Vec<(usize, Part)> = Vec::new();
        for ClockRead { part, span, is_a_test } in readings(line, tells_now, &moments) {
            if is_a_test || is_tested(line, &span) {
                found.entry(part).or_insert(line);
            }
            held.push((span.start, part));
        }
        if !holders.is_empty() && line.contains(['=', ':']) {
            let copied = NAME.find_iter(line).filter_map(|name| Some((name.start(), holders.get(name.as_str())?)));
            held.extend(copied.flat_map(|(at, parts)| parts.iter().map(move |part| (at, *part))));
        }
        for (name, part) in held.into_iter().filter_map(|(at, part)| Some((assigned(at)?, part))) {
            let parts = holders.entry(name).or_default();
            parts.extend((!parts.contains(&part)).then_some(part));
        }
        // A day that only picks a look-back window is that window's matter.
        for (part, _) in PLAIN_TESTS.iter().filter(|(_, test)| test.is_match(line) && !line.contains("--since")) {
            found.entry(*part).or_insert(line);
        }
    }
    for &line in lines.iter().filter(|_| !holders.is_empty()) {
        let names = NAME.find_iter(line).filter_map(|name| Some((name.range(), holders.get(name.as_str())?)));
        for part in names.filter(|(span, _)| is_tested(line, span)).flat_map(|(_, parts)| parts) {
            found.entry(*part).or_insert(line);
        }
    }
    found
}

/// The variable that takes what follows.
fn assigned_in(start: &str) -> Option<&str> {
    let names = ASSIGNED.captures_iter(start).filter_map(|found| found.get(1)).map(|name| name.as_str());
    names.filter(|name| !["TZ", "name"].contains(name)).last()
}

fn is_tested(line: &str, span: &Range<usize>) -> bool {
    TESTED_AFTER.is_match(&line[span.end..]) || TESTED_BEFORE.is_match(&line[..span.start])
}

fn readings(line: &str, tells_now: bool, moments: &FxHashSet<&str>) -> Vec<ClockRead> {
    let mut found = Vec::new();
    for reading in FORMATS.iter().filter(|_| line.contains('%')).flat_map(|format| format.captures_iter(line)) {
        let letters =
            reading["format"].split('%').skip(1).filter_map(|rest| rest.chars().find(char::is_ascii_alphabetic));
        let letters: String = letters.collect();
        let is_a_test = ["u", "w"].contains(&letters.as_str());
        let part = |letter| match letter {
            'M' | 'R' | 'T' => Some(Part::Minute),
            'H' | 'k' | 'I' | 'l' | 'p' => Some(Part::Hour),
            _ => "aAuwdejmbBUVW".contains(letter).then_some(Part::Day),
        };
        // With a year or seconds since 1970, it is a stamp.
        let parts = letters.chars().filter(|_| !letters.contains(['Y', 'y', 'G', 'g', 'F', 'D', 's'])).filter_map(part);
        found.extend(parts.map(|part| ClockRead { part, span: reading.get_match().range(), is_a_test }));
    }
    for reading in (tells_now || !moments.is_empty()).then(|| PROPERTY.captures_iter(line)).into_iter().flatten() {
        let (whole, owner, name) = (reading.get_match(), &reading["owner"], reading["part"].to_lowercase());
        let is_now = moments.contains(owner) || NOW.is_match(owner) || owner == ")" && tells_now;
        let is_getter = whole.as_str().contains(".get");
        // Python's `.date()` is the whole date, where JavaScript's `getDate()` is the day of the month.
        if !is_now || name == "date" && !is_getter || line[whole.end()..].starts_with(char::is_alphanumeric) {
            continue;
        }
        let part = match name.as_str() {
            "minute" | "minutes" | "min" => Part::Minute,
            "hour" | "hours" => Part::Hour,
            _ => Part::Day,
        };
        let is_a_test =
            ["weekday", "wday"].contains(&name.as_str()) || name.ends_with('?') || is_getter && name == "day";
        found.push(ClockRead { part, span: whole.range(), is_a_test });
    }
    found
}
